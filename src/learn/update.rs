//! The one-step update rules, as the textbook writes them.
//!
//! Each is Q(s, a) ← Q(s, a) + α [r + γ · *next value* − Q(s, a)], and they differ only in the next value.

use serde::{Deserialize, Serialize};

use super::{Behaviour, QTable};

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

/// Q-learning: the next value is that of the best next action.
#[inline(always)]
pub fn q_learning(q: &mut QTable, step: Experience, rates: Rates) -> Update {
    let next_value = step.next.map_or(0.0, |next| q.max(next));
    back_up(q, step, next_value, rates)
}

/// Sarsa: the next value is that of the action that will really be taken.
#[inline(always)]
pub fn sarsa(q: &mut QTable, step: Experience, next_action: usize, rates: Rates) -> Update {
    let next_value = step.next.map_or(0.0, |next| q.get(next, next_action));
    back_up(q, step, next_value, rates)
}

/// Expected Sarsa: the next value is the average over the actions that might be taken.
#[inline(always)]
pub fn expected_sarsa(q: &mut QTable, step: Experience, behaviour: Behaviour, rates: Rates) -> Update {
    let next_value = step.next.map_or(0.0, |next| behaviour.expected_value(q, next));
    back_up(q, step, next_value, rates)
}

/// Updates the entry of `step` in the table.
#[inline(always)]
pub fn back_up(q: &mut QTable, step: Experience, next_value: f64, rates: Rates) -> Update {
    let update = temporal_difference(q.get(step.row, step.action), step.reward, next_value, rates);
    q.set(step.row, step.action, update.new);
    update
}
