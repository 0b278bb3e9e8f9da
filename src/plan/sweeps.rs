//! Policy evaluation, value iteration and policy iteration as a textbook gives them, one sweep at a time.
//!
//! A sweep backs every state up from the values of the sweep before, so a reward reaches one step further back with each.

use super::{Policy, Unsolved, Values};
use crate::mdp::Model;

/// The most sweeps before giving up.
const MAX_SWEEPS: u64 = 1_000_000;
/// The most backups before giving up, which a large world reaches first.
const MAX_BACKUPS: u64 = 200_000_000;
/// The values have settled when none changes by more than this share of the largest.
const SETTLED: f64 = 1e-14;
/// An action within this share of the largest value from the best counts as best, so that policy iteration
/// cannot cycle among equally good actions.
const TIE: f64 = 1e-10;

/// What a sweep does.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Method {
    /// V(s) ← Σ π(a | s) Q(s, a), for a fixed policy.
    PolicyEvaluation,
    /// V(s) ← max Q(s, a).
    ValueIteration,
    /// Evaluate the policy until its values settle, make it greedy, and repeat until it stays the same.
    PolicyIteration,
}

/// One of the methods, under way from V = 0.
#[derive(Clone, Debug)]
pub struct Sweeps {
    /// What a sweep does.
    pub method: Method,
    /// The values after the last whole sweep.
    pub values: Values,
    /// The policy being evaluated. Value iteration has no use for it.
    pub policy: Policy,
    /// Whole sweeps so far.
    pub count: u64,
    /// How often policy iteration has changed the policy.
    pub improvements: u32,
    /// The largest change of a value in the last sweep.
    pub change: f64,
    /// Whether the values settled, once that is known.
    pub end: Option<Result<(), Unsolved>>,
    /// About how many outcomes have been followed.
    pub work: u64,
    /// The new values of the sweep under way.
    fresh: Vec<f64>,
}

impl Sweeps {
    /// Begins with every state worth 0.
    pub fn new(model: &Model, gamma: f64, method: Method, policy: Policy) -> Self {
        let values = Values::zero(model, gamma);
        Self { method, values, policy, count: 0, improvements: 0, change: 0.0, end: None, work: 0, fresh: Vec::new() }
    }

    /// Sweeps until the values settle.
    pub fn finish(mut self, model: &Model) -> Result<Values, Unsolved> {
        self.advance(model, u64::MAX, u64::MAX);
        self.end.unwrap_or(Ok(())).map(|()| self.values)
    }

    /// Follows about `work` outcomes towards sweep number `until`. Says whether it is there, or at the end.
    pub fn advance(&mut self, model: &Model, until: u64, work: u64) -> bool {
        let stop = self.work.saturating_add(work);
        while self.count < until && self.end.is_none() {
            if self.work >= stop {
                return false;
            }
            let state = self.fresh.len() as u32;
            self.fresh.push(match self.method {
                Method::ValueIteration => self.values.max(model, state),
                Method::PolicyEvaluation | Method::PolicyIteration => self.values.expected(model, &self.policy, state),
            });
            let followed = match self.method {
                Method::ValueIteration => model.outcome_count(state),
                _ => self.policy.taken(state).map(|(action, _)| model.outcomes(state, action).len()).sum(),
            };
            self.work += (model.actions() + followed) as u64;
            if self.fresh.len() == model.states() {
                self.close_sweep(model);
            }
        }
        true
    }

    fn close_sweep(&mut self, model: &Model) {
        let changes = self.fresh.iter().zip(&self.values.states).map(|(new, old)| (new - old).abs());
        self.change = changes.fold(0.0, f64::max);
        let largest = self.fresh.iter().fold(0.0, |largest, value| value.abs().max(largest));
        std::mem::swap(&mut self.values.states, &mut self.fresh);
        self.fresh.clear();
        self.count += 1;

        let settled = self.change <= SETTLED * largest;
        if settled && self.method == Method::PolicyIteration && self.improve(model, TIE * largest) {
            self.improvements += 1;
        } else if settled {
            self.end = Some(Ok(()));
        } else if self.count >= MAX_SWEEPS || self.count * model.states() as u64 >= MAX_BACKUPS {
            self.end = Some(Err(Unsolved::Unsettled(self.count)));
        }
    }

    /// Makes the policy greedy wherever it is not yet, and says whether that changed it.
    fn improve(&mut self, model: &Model, tie: f64) -> bool {
        let mut changed = false;
        for state in 0..model.states() as u32 {
            let max = self.values.max(model, state);
            let is_within = |action: usize, gap: f64| self.values.q(model, state, action) >= max - gap;
            if self.policy.taken(state).any(|(action, _)| !is_within(action, tie)) {
                let best = model.legal(state).iter().filter(|&action| is_within(action, tie / 100.0));
                self.policy.choose(state, best.collect());
                changed = true;
            }
        }
        changed
    }
}
