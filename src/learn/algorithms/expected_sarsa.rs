//! Expected Sarsa: the next value is the average over the actions that might be taken.

use super::Estimator;
use crate::learn::{Context, Experience, Learner, QTable, Update};

#[derive(Debug)]
pub struct ExpectedSarsa;

impl Estimator for ExpectedSarsa {
    #[inline(always)]
    fn next_value(&mut self, q: &QTable, next: u32, context: &Context) -> f64 {
        context.behaviour.expected_value(q, next)
    }
}

impl Learner for ExpectedSarsa {
    #[inline(always)]
    fn learn(&mut self, q: &mut QTable, step: Experience, context: Context) -> Option<Update> {
        let update = self.update(q, step, &context);
        q.set(step.row, step.action, update.new);
        Some(update)
    }
}
