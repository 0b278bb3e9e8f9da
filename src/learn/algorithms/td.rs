//! TD(0) prediction: follow a fixed policy, and learn what each observation is worth under it.

use std::sync::Arc;

use super::{Estimator, LearnerState};
use crate::{
    learn::{Behaviour, Choice, Context, Experience, Learner, QTable, Update},
    mdp::Draw,
    plan::{ActionDistribution, Policy},
};

/// The table holds V(s) in every entry of its row.
#[derive(Debug)]
pub struct Td {
    /// By observation. With none, every legal action is equally likely.
    policy: Option<Arc<Policy>>,
}

impl Td {
    pub fn resume(state: &LearnerState) -> Self {
        Self { policy: state.policy.clone() }
    }
}

impl Estimator for Td {
    const OF_STATES: bool = true;

    #[inline(always)]
    fn next_value(&mut self, q: &QTable, next: u32, _: &Context) -> f64 {
        q.max(next)
    }

    #[inline(always)]
    fn store(&mut self, q: &mut QTable, row: u32, _: usize, value: f64) {
        q.set_row(row, value);
    }

    #[inline(always)]
    fn draft(&mut self, q: &mut QTable, row: u32, _: usize, value: f64) {
        q.set_max(row, value);
    }

    #[inline(always)]
    fn drafting(&mut self, q: &mut QTable) -> impl FnMut(usize, f64) {
        q.adding_to_max()
    }

    #[inline(always)]
    fn commit(q: &mut QTable, row: u32) {
        q.set_row(row, q.max(row));
    }
}

impl Learner for Td {
    #[inline(always)]
    fn act(&mut self, q: &QTable, observation: u32, _: Behaviour, draw: Draw) -> Choice {
        let action = match &self.policy {
            Some(policy) => policy.draw(observation, draw.exploration()).unwrap_or_default(),
            None => q.pick_uniformly(observation, draw.pick()),
        };
        Choice { action, explored: false }
    }

    /// V(s) ← V(s) + α [r + γ V(s′) − V(s)]
    #[inline(always)]
    fn learn(&mut self, q: &mut QTable, step: Experience, context: Context) -> Option<Update> {
        let update = self.update(q, step, &context);
        self.store(q, step.row, step.action, update.new);
        Some(update)
    }

    fn policy(&self, q: &QTable, observation: u32, _: &[usize]) -> ActionDistribution {
        match &self.policy {
            Some(policy) => policy.distribution(observation),
            None => ActionDistribution::among(q.legal(observation)),
        }
    }

    #[inline(always)]
    fn updates(&self, q: &QTable, row: u32, _: usize) -> f64 {
        q.row_visits(row) as f64
    }

    fn save(&self) -> LearnerState {
        LearnerState { policy: self.policy.clone(), ..LearnerState::default() }
    }
}
