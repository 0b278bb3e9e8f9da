//! The temporal-difference update, as the textbook writes it:
//!
//! Q(s, a) ← Q(s, a) + α [r + γ · *next value* − Q(s, a)]
//!
//! Each algorithm in `algorithms/` has its own *next value*. Q-learning's is max Q(s′, ·).

use serde::{Deserialize, Serialize};

/// One step, as the agent experienced it.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Experience {
    /// What it observed.
    pub row: u32,
    /// What it did.
    pub action: usize,
    /// What it was paid.
    pub reward: f64,
    /// What it observed next. `None` only at a true end: an episode that is cut short still has a future.
    pub next: Option<u32>,
}

/// One update, with all its numbers.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Update {
    /// The value before.
    pub old: f64,
    /// The reward.
    pub reward: f64,
    /// The estimate of all that follows: 0 at a true end.
    pub next_value: f64,
    /// The TD error: how much better things went than `old` foresaw.
    pub error: f64,
    /// The value after.
    pub new: f64,
}

/// The step size α and the discount γ.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Rates {
    /// How far a value moves towards its target.
    pub alpha: f64,
    /// What a reward one step later is worth now.
    pub gamma: f64,
}

/// Moves `old` towards `reward + γ · next_value`.
#[inline(always)]
pub fn temporal_difference(old: f64, reward: f64, next_value: f64, Rates { alpha, gamma }: Rates) -> Update {
    let error = reward + gamma * next_value - old;
    Update { old, reward, next_value, error, new: old + alpha * error }
}
