//! Where a run stands: its counts, its episode under way and its random streams.

use crate::mdp::{Environment, Limit, Outcome, Situation, Stream, Streams};

/// How far training has come. With the table and [`super::LearnerState`], this is all that resuming needs.
#[derive(Clone, Debug, PartialEq)]
pub struct Progress {
    /// Episodes finished.
    pub episodes: u64,
    /// Steps taken in them.
    pub steps: u64,
    /// The sum of their returns.
    pub earned: f64,
    /// The episode under way.
    pub episode: Episode,
    /// The draws that pick starts.
    pub starts: Stream,
    /// The draws of steps.
    pub draws: Stream,
    /// The draws of imagined steps.
    pub planning: Stream,
}

/// An episode so far.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Episode {
    /// Where the agent is.
    pub situation: Situation,
    /// Steps taken.
    pub steps: u32,
    /// Successes.
    pub hits: u32,
    /// The sum of rewards.
    pub earned: f64,
}

impl Episode {
    /// An episode that begins in `situation`.
    #[inline(always)]
    pub fn at(situation: Situation) -> Self {
        Self { situation, ..Self::default() }
    }

    /// Moves on to `outcome`, and says whether the episode is then over: ended, or cut short by `limit`.
    #[inline(always)]
    pub fn follow(&mut self, outcome: &Outcome<Situation>, limit: Limit) -> bool {
        self.situation = outcome.next;
        self.steps += 1;
        self.earned += outcome.reward;
        if outcome.ended | outcome.scored {
            self.hits += u32::from(outcome.scored);
            return outcome.ended || limit.reached(self.steps, self.hits);
        }
        self.steps >= limit.steps
    }
}

impl Progress {
    /// The start of the first episode under `seed`.
    pub(super) fn new(world: &(impl Environment + ?Sized), seed: u64) -> Self {
        let (mut starts, draws, planning) =
            (Streams::Starts.of(seed), Streams::Steps.of(seed), Streams::Planning.of(seed));
        Self {
            episodes: 0,
            steps: 0,
            earned: 0.0,
            episode: Episode::at(world.start(starts.draw())),
            starts,
            draws,
            planning,
        }
    }

    /// Counts the episode that is over, and begins the next.
    #[inline(always)]
    pub(super) fn next_episode(&mut self, world: &(impl Environment + ?Sized)) {
        self.episodes += 1;
        self.steps += u64::from(self.episode.steps);
        self.earned += self.episode.earned;
        self.episode = Episode::at(world.start(self.starts.draw()));
    }
}
