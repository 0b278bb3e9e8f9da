//! What the training loop asks of an algorithm.

use super::{Behaviour, Choice, Experience, LearnerState, QTable, Queued, Settings, Update, update::Rates};
use crate::{
    mdp::{Draw, Stream},
    plan::ActionDistribution,
};

/// A learning algorithm, with all its state but the Q-table, which the window keeps in a resource.
///
/// Only [`Self::learn`] is required. Mark what runs at every step `#[inline(always)]`: the web export is compiled for
/// size, and inlines little by itself.
pub trait Learner {
    /// Chooses the action to take on `observation` in training.
    #[inline(always)]
    fn act(&mut self, q: &QTable, observation: u32, behaviour: Behaviour, draw: Draw) -> Choice {
        behaviour.choose(q, observation, draw)
    }

    /// Counts the visit that `step` made.
    #[inline(always)]
    fn count(&self, q: &mut QTable, step: Experience) {
        q.visit(step.row, step.action, 1);
    }

    /// Learns from one `step`. Gives the update of that step's own value, if there was one.
    fn learn(&mut self, q: &mut QTable, step: Experience, context: Context) -> Option<Update>;

    /// Called after learning from the last step of an episode, whether it ended or was cut short. Gives the update
    /// of that step's value, if it is made only now.
    #[inline(always)]
    fn end_episode(&mut self, _q: &mut QTable, _context: Context) -> Option<Update> {
        None
    }

    /// Called before anyone else reads the table, for a learner that leaves it unfinished between its own steps.
    #[inline(always)]
    fn pause(&mut self, _q: &mut QTable) {}

    /// The policy that has been learned, which is the one scored. Unless overridden it is greedy, and breaks ties in
    /// `tie_order`.
    fn policy(&self, q: &QTable, observation: u32, tie_order: &[usize]) -> ActionDistribution {
        q.greedy(observation, tie_order).into()
    }

    /// How often the value of `action` in `row` has been updated. Under α = 1/n, its next update has n one more.
    #[inline(always)]
    fn updates(&self, q: &QTable, row: u32, action: usize) -> f64 {
        q.visits(row, action) as f64
    }

    /// What a saved agent must hold for this learner to resume.
    fn save(&self) -> LearnerState {
        LearnerState::default()
    }

    /// The first replays that wait in its queue, at `most` so many, and how many wait in all.
    fn queue(&self, _q: &QTable, _settings: &Settings, _most: usize) -> (Vec<Queued>, usize) {
        (Vec::new(), 0)
    }

    /// About how many of Q-learning's steps one step takes as long as. The window sizes its slices of work by this.
    fn work_per_step(&self, _settings: &Settings) -> u64 {
        1
    }
}

/// What the loop gives a learner to learn with.
pub struct Context<'a> {
    /// The agent's settings.
    pub settings: &'a Settings,
    /// α and γ in this episode.
    pub rates: Rates,
    /// How actions are picked in this episode.
    pub behaviour: Behaviour,
    /// The draw of the step just taken.
    pub draw: Draw,
    /// The stream of the steps to come, to [peek](Stream::peek) at.
    pub next_draws: &'a Stream,
    /// A stream of the learner's own, for imagined steps.
    pub planning: &'a mut Stream,
}

impl Context<'_> {
    /// The rates for another value than that of the step just taken. Under α = 1/n, this is its `n`-th update.
    #[inline(always)]
    pub fn rates_for(&self, n: impl FnOnce() -> u64) -> Rates {
        if self.settings.averages() { Rates { alpha: 1.0 / n().max(1) as f64, ..self.rates } } else { self.rates }
    }
}
