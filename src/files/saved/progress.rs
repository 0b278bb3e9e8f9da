//! A run's progress, as version 1 of saved agents lays it out: Sarsa's next action is stored with the episode.

use serde::{Deserialize, Serialize};

use crate::{
    learn::{Choice, Episode, Progress},
    mdp::{Situation, Stream},
};

#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields, rename = "Progress")]
pub struct SavedProgress {
    episodes: u64,
    steps: u64,
    earned: f64,
    episode: SavedEpisode,
    starts: Stream,
    draws: Stream,
    planning: Stream,
}

#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields, rename = "Episode")]
struct SavedEpisode {
    situation: Situation,
    steps: u32,
    hits: u32,
    earned: f64,
    committed: Option<Choice>,
}

impl SavedProgress {
    pub fn new(progress: &Progress, next_action: Option<Choice>) -> Self {
        let Episode { situation, steps, hits, earned } = progress.episode;
        let episode = SavedEpisode { situation, steps, hits, earned, committed: next_action };
        let Progress { episodes, steps, earned, starts, draws, planning, .. } = progress.clone();
        Self { episodes, steps, earned, episode, starts, draws, planning }
    }

    /// The progress, and the next action.
    pub fn into_parts(self) -> (Progress, Option<Choice>) {
        let SavedEpisode { situation, steps, hits, earned, committed } = self.episode;
        let episode = Episode { situation, steps, hits, earned };
        let Self { episodes, steps, earned, starts, draws, planning, .. } = self;
        (Progress { episodes, steps, earned, episode, starts, draws, planning }, committed)
    }
}
