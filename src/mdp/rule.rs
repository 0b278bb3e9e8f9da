//! A world's rule: one pure function from a state and an action to what may happen.

use std::{fmt::Debug, hash::Hash};

use serde::{Deserialize, Serialize};

use super::{ActionSet, Chance, Description, Invalid};

/// The largest size of a reward, which keeps every sum of rewards finite.
pub const MAX_REWARD: f64 = 1e9;

/// One thing that may follow an action.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Outcome<S> {
    /// How likely it is.
    pub probability: f64,
    /// The state it leads to.
    pub next: S,
    /// What it pays: on average, if it has a [deviation](Rule::deviation).
    pub reward: f64,
    /// Whether the episode truly ends. Being cut short by a limit is no part of a world.
    pub ended: bool,
    /// Whether it counts as a success: a goal reached, a ball hit, a game won.
    pub scored: bool,
}

impl<S> Outcome<S> {
    /// A sure outcome after which the episode goes on.
    #[inline]
    pub fn sure(next: S, reward: f64) -> Self {
        Self { probability: 1.0, next, reward, ended: false, scored: false }
    }

    /// The same outcome, with its next state told another way.
    #[inline]
    pub fn leading_to<T>(&self, next: T) -> Outcome<T> {
        Outcome { probability: self.probability, next, reward: self.reward, ended: self.ended, scored: self.scored }
    }
}

/// How a world behaves.
pub trait Rule {
    /// Everything about the world that changes.
    type State: Copy + Debug + PartialEq + Send + Sync;

    /// The world's names for things.
    fn describe(&self) -> Description;

    /// What may follow a legal `action` in `state`. The probabilities sum to 1.
    fn outcomes(&self, state: Self::State, action: usize) -> Vec<Outcome<Self::State>>;

    /// Those [`Self::outcomes`] that can happen, which are all that the lab ever reads.
    fn possible_outcomes(&self, state: Self::State, action: usize) -> Vec<Outcome<Self::State>> {
        let mut outcomes = self.outcomes(state, action);
        outcomes.retain(|outcome| outcome.probability != 0.0);
        outcomes
    }

    /// The standard deviation of the reward of the outcome at an index among [`Self::possible_outcomes`]. Sampled
    /// rewards are normal around the outcome's own, which is the one that exact answers use.
    fn deviation(&self, _state: Self::State, _action: usize, _outcome: usize) -> f64 {
        0.0
    }
}

/// A world with finitely many states, which therefore compiles to a [`super::Model`].
pub trait Finite: Rule<State: Eq + Hash> {
    /// The states that episodes start in, each with a weight in proportion to its probability.
    fn starts(&self) -> Vec<(f64, Self::State)>;

    /// The value of each feature in `state`.
    fn features(&self, state: Self::State) -> Vec<u32>;

    /// The actions on offer in `state`. `None` means all of them.
    fn legal(&self, _state: Self::State) -> Option<ActionSet> {
        None
    }

    /// Refuses bad settings from a scene file, before any other method is called.
    fn check(&self) -> Result<(), Invalid> {
        Ok(())
    }
}

/// For each of some `probabilities`, the chance below which it or an earlier one is drawn.
pub(super) fn bounds(probabilities: impl ExactSizeIterator<Item = f64>) -> impl Iterator<Item = Chance> {
    let count = probabilities.len();
    probabilities.enumerate().scan(0.0, move |sum, (index, probability)| {
        *sum += probability;
        Some(if index + 1 == count { Chance::CERTAIN } else { Chance::bound(*sum) })
    })
}

/// The index that `chance` draws, given those [`bounds`]. Rules and models both sample here, so they always agree.
#[inline]
pub(super) fn drawn(bounds: impl Iterator<Item = Chance>, chance: Chance) -> usize {
    bounds.filter(|&bound| bound <= chance).count()
}

/// The index of the outcome that `chance` draws.
pub fn sample<S>(outcomes: &[Outcome<S>], chance: Chance) -> usize {
    drawn(bounds(outcomes.iter().map(|outcome| outcome.probability)), chance)
}

/// Refuses a standard `deviation` of rewards that is negative or beyond [`MAX_REWARD`].
pub fn check_deviation(deviation: f64) -> Result<(), Invalid> {
    Invalid::unless((0.0..=MAX_REWARD).contains(&deviation), "deviation", || {
        format!("deviation must be from 0 to {MAX_REWARD:e}, not {deviation:?}")
    })
}

/// Refuses a `reward`, given under `key`, that is not a number within [`MAX_REWARD`].
pub fn check_reward(key: &str, reward: f64) -> Result<(), Invalid> {
    Invalid::unless(reward.abs() <= MAX_REWARD, key, || format!("{key} must be within ±{MAX_REWARD:e}, not {reward:?}"))
}
