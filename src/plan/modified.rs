//! Modified policy iteration, in place. It settles most discounted worlds in few sweeps.
//!
//! One sweep picks each state's best action, and several follow that back up only that action, on a compact copy of its
//! outcomes. They run back and forth, so that a change of value crosses the world quickly in either direction.

use std::hint::select_unpredictable;

use super::{Policy, Values};
use crate::mdp::Model;

/// One sweep in so many looks at every action. The number is odd, so that those sweeps run in both directions.
const ROUND: u64 = 17;
/// Values that have not settled after so many sweeps are better found by elimination.
const MOST_SWEEPS: u64 = 60 * ROUND;

/// Whether a `change` is only rounding, in a value whose terms have this `size`.
#[inline]
pub(super) fn is_rounding(change: f64, size: f64) -> bool {
    // Without the absolute part, a value that tends to 0 would never converge.
    change.abs() <= 4.0 * f64::EPSILON * size + 1e-40
}

/// The sweeps under way.
pub(super) struct Modified {
    /// The action that each state's equation is for. A policy that is given has none, since it may mix several.
    chosen: Vec<Option<u8>>,
    /// Each state's mean reward.
    rewards: Vec<f64>,
    /// Where the transitions of each state begin, and after those where the last one's end. A state has room for its
    /// widest action, and what is left over has probability 0.
    firsts: Vec<u32>,
    next_states: Vec<u32>,
    probabilities: Vec<f64>,
    sweeps: u64,
    /// The states done in this sweep, and whether any of their values moved.
    done: usize,
    moved: bool,
}

impl Modified {
    pub fn new() -> Self {
        let (chosen, rewards, next_states, probabilities) = Default::default();
        Self { chosen, rewards, firsts: vec![0], next_states, probabilities, sweeps: 0, done: 0, moved: false }
    }

    /// Works on the `values` of a `policy` or, with none, on the optimal ones, and adds to `work` until that reaches
    /// `stop`. Once it is over, says whether the values settled.
    pub fn advance(
        &mut self,
        model: &Model,
        policy: Option<&Policy>,
        values: &mut Values,
        work: &mut u64,
        stop: u64,
    ) -> Option<bool> {
        let (states, gamma, values) = (model.states(), values.gamma, &mut values.states[..]);
        while *work < stop {
            if self.rewards.len() < states {
                *work += self.add_state(model, policy);
                continue;
            }
            let is_judged = self.sweeps.is_multiple_of(ROUND);
            let improves = is_judged && policy.is_none();
            let each = (1 + self.next_states.len() / states) * if improves { model.actions() } else { 1 };
            let count = (stop - *work).div_ceil(each as u64).min((states - self.done) as u64) as usize;
            let is_backwards = self.sweeps.is_multiple_of(2);
            let order = (self.done..self.done + count).map(|done| if is_backwards { states - 1 - done } else { done });
            if is_judged {
                for state in order {
                    let value = if improves {
                        self.improve(model, values, gamma, state)
                    } else {
                        self.backup(values, gamma, state)
                    };
                    self.moved |= !is_rounding(value - values[state], self.rewards[state].abs() + value.abs());
                    values[state] = value;
                }
            } else {
                self.evaluate(values, gamma, order);
            }
            (self.done, *work) = (self.done + count, *work + (count * each) as u64);
            if self.done == states {
                if is_judged && (!self.moved || self.sweeps >= MOST_SWEEPS) {
                    return Some(!self.moved);
                }
                (self.sweeps, self.done, self.moved) = (self.sweeps + 1, 0, false);
            }
        }
        None
    }

    /// Makes room for the next state's equation, and says how much work that was.
    fn add_state(&mut self, model: &Model, policy: Option<&Policy>) -> u64 {
        let state = self.rewards.len();
        let width = |action: usize| model.outcomes(state as u32, action).len();
        let room = match policy {
            Some(policy) => policy.taken(state as u32).map(|taken| width(taken.0)).sum(),
            None => (0..model.actions()).map(width).max().unwrap_or(0),
        };
        let end = self.next_states.len() + room;
        self.next_states.resize(end, 0);
        self.probabilities.resize(end, 0.0);
        self.firsts.push(end as u32);
        self.rewards.push(0.0);
        self.chosen.push(None);
        policy.into_iter().for_each(|policy| self.write(model, state, policy.taken(state as u32)));
        4 * (1 + room as u64)
    }

    /// Makes the equation of `state` that of taking these `actions`, each with its probability.
    fn write(&mut self, model: &Model, state: usize, actions: impl Iterator<Item = (usize, f64)>) {
        let (mut place, mut reward) = (self.firsts[state] as usize, 0.0);
        for (action, share) in actions {
            for outcome in model.outcomes(state as u32, action) {
                (self.next_states[place], self.probabilities[place]) = (outcome.next, share * outcome.probability);
                (place, reward) = (place + 1, reward + share * outcome.probability * outcome.reward);
            }
        }
        self.probabilities[place..self.firsts[state + 1] as usize].fill(0.0);
        self.rewards[state] = reward;
    }

    /// Chooses the best action of `state`, and gives its value with the same rounding as [`Self::backup`].
    #[inline(always)]
    fn improve(&mut self, model: &Model, values: &[f64], gamma: f64, state: usize) -> f64 {
        let (mut best, mut chosen) = (f64::NEG_INFINITY, None);
        for action in 0..model.actions() {
            let (outcomes, mut reward, mut later) = (model.outcomes(state as u32, action), 0.0, 0.0);
            for outcome in outcomes {
                reward += outcome.probability * outcome.reward;
                later += outcome.probability * values[outcome.next as usize];
            }
            let value = if outcomes.is_empty() { f64::NEG_INFINITY } else { reward + gamma * later };
            chosen = select_unpredictable(value > best, Some(action as u8), chosen);
            best = if value > best { value } else { best };
        }
        let Some(action) = chosen else { return 0.0 };
        if self.chosen[state].replace(action) != chosen {
            self.write(model, state, [(action.into(), 1.0)].into_iter());
        }
        best
    }

    /// In a function of its own, the compiler knows that writing a value changes no equation.
    #[inline(never)]
    fn evaluate(&self, values: &mut [f64], gamma: f64, order: impl Iterator<Item = usize>) {
        for state in order {
            values[state] = self.backup(values, gamma, state);
        }
    }

    #[inline(always)]
    fn backup(&self, values: &[f64], gamma: f64, state: usize) -> f64 {
        let own = self.firsts[state] as usize..self.firsts[state + 1] as usize;
        let term = |next: &u32, probability: &f64| probability * values[*next as usize];
        // A slippery grid's number of outcomes is spelled out, because a loop over so few costs more than its sums.
        let later = match (&self.next_states[own.clone()], &self.probabilities[own]) {
            ([a, b, c], [p, q, r]) => term(a, p) + term(b, q) + term(c, r),
            (states, probabilities) => states.iter().zip(probabilities).fold(0.0, |sum, (a, p)| sum + term(a, p)),
        };
        self.rewards[state] + gamma * later
    }
}
