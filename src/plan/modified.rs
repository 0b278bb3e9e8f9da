//! Modified policy iteration, in place and on a compact copy of the model. It settles most discounted worlds in moments.
//!
//! One sweep picks each state's best action, and several follow that back up only that action. They run back and forth,
//! so that news crosses the world quickly in either direction.

use super::{Policy, Values};
use crate::mdp::Model;

/// One sweep in so many looks at every action.
const ROUND: u64 = 9;
/// Values that have not settled after so many sweeps are better found by elimination.
const MOST_SWEEPS: u64 = 100 * ROUND;

/// Whether a `change` is only rounding, in a value whose terms have this `size`.
#[inline]
pub(super) fn is_rounding(change: f64, size: f64) -> bool {
    // Without the absolute part, a value that tends to 0 would never converge.
    change.abs() <= 4.0 * f64::EPSILON * size + 1e-40
}

/// The sweeps under way.
pub(super) struct Modified {
    /// Where the choices of each state begin, and after those where the last one's end.
    first_choices: Vec<u32>,
    /// A choice is an action or, for a policy that is given, its mixture of actions. This is its mean reward.
    rewards: Vec<f64>,
    /// Where the transitions of each choice begin, and after those where the last one's end.
    first_transitions: Vec<u32>,
    /// Each transition's next state, and its probability times γ.
    next_states: Vec<u32>,
    weights: Vec<f64>,
    /// The best choice of each state, when all were last looked at.
    chosen: Vec<u32>,
    sweeps: u64,
    /// The states done in this sweep, and whether any of their values moved.
    done: usize,
    moved: bool,
}

impl Modified {
    pub fn new() -> Self {
        Self {
            first_choices: vec![0],
            rewards: Vec::new(),
            first_transitions: vec![0],
            next_states: Vec::new(),
            weights: Vec::new(),
            chosen: Vec::new(),
            sweeps: 0,
            done: 0,
            moved: false,
        }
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
        while *work < stop {
            if self.chosen.len() < model.states() {
                *work += self.copy_next_state(model, policy, values.gamma);
                continue;
            }
            let looks_at_all = self.sweeps.is_multiple_of(ROUND);
            *work += self.sweep(&mut values.states, looks_at_all, stop - *work);
            if self.done == model.states() {
                if looks_at_all && (!self.moved || self.sweeps >= MOST_SWEEPS) {
                    return Some(!self.moved);
                }
                (self.sweeps, self.done, self.moved) = (self.sweeps + 1, 0, false);
            }
        }
        None
    }

    /// Says how much work that was.
    fn copy_next_state(&mut self, model: &Model, policy: Option<&Policy>, gamma: f64) -> u64 {
        let (state, before) = (self.chosen.len() as u32, self.weights.len());
        self.chosen.push(self.rewards.len() as u32);
        let mut add_choice = |actions: &mut dyn Iterator<Item = (usize, f64)>| {
            let mut reward = 0.0;
            for (action, share) in actions {
                let outcomes = model.outcomes(state, action);
                reward += share * outcomes.iter().map(|it| it.probability * it.reward).sum::<f64>();
                self.next_states.extend(outcomes.iter().map(|it| it.next));
                self.weights.extend(outcomes.iter().map(|it| share * it.probability * gamma));
            }
            self.rewards.push(reward);
            self.first_transitions.push(self.weights.len() as u32);
        };
        match policy {
            Some(policy) => add_choice(&mut policy.taken(state)),
            None if model.legal(state).is_empty() => add_choice(&mut std::iter::empty()),
            None => model.legal(state).iter().for_each(|action| add_choice(&mut [(action, 1.0)].into_iter())),
        }
        self.first_choices.push(self.rewards.len() as u32);
        4 * (1 + self.weights.len() - before) as u64
    }

    /// Goes on with this sweep for about so much work as is `allowed`, and says how much it did.
    fn sweep(&mut self, values: &mut [f64], looks_at_all: bool, allowed: u64) -> u64 {
        let (states, is_backwards) = (values.len(), self.sweeps.is_multiple_of(2));
        let each = 1 + self.weights.len() / if looks_at_all { states } else { self.rewards.len() };
        let count = allowed.div_ceil(each as u64).min((states - self.done) as u64) as usize;
        let order = (self.done..self.done + count).map(|done| if is_backwards { states - 1 - done } else { done });
        if looks_at_all {
            order.for_each(|state| self.improve(values, state));
        } else {
            order.for_each(|state| values[state] = self.backup(values, self.chosen[state]));
        }
        self.done += count;
        (count * each) as u64
    }

    #[inline(always)]
    fn improve(&mut self, values: &mut [f64], state: usize) {
        let (mut best, mut chosen) = (f64::NEG_INFINITY, 0);
        for choice in self.first_choices[state]..self.first_choices[state + 1] {
            let value = self.backup(values, choice);
            (best, chosen) = if value > best { (value, choice) } else { (best, chosen) };
        }
        self.moved |= !is_rounding(best - values[state], self.rewards[chosen as usize].abs() + best.abs());
        (values[state], self.chosen[state]) = (best, chosen);
    }

    #[inline(always)]
    fn backup(&self, values: &[f64], choice: u32) -> f64 {
        let choice = choice as usize;
        let own = self.first_transitions[choice] as usize..self.first_transitions[choice + 1] as usize;
        let transitions = self.next_states[own.clone()].iter().zip(&self.weights[own]);
        transitions.fold(self.rewards[choice], |sum, (&next, weight)| sum + weight * values[next as usize])
    }
}
