//! Expected Sarsa: the next value is the average over the actions that might be taken.

use crate::learn::{Context, Experience, Learner, QTable, Update, update::temporal_difference};

#[derive(Debug)]
pub struct ExpectedSarsa;

impl Learner for ExpectedSarsa {
    #[inline(always)]
    fn learn(&mut self, q: &mut QTable, step: Experience, context: Context) -> Option<Update> {
        let next_value = match step.next {
            Some(next) => context.behaviour.expected_value(q, next),
            None => 0.0,
        };
        let update = temporal_difference(q.get(step.row, step.action), step.reward, next_value, context.rates);
        q.set(step.row, step.action, update.new);
        Some(update)
    }
}
