//! Q-learning: the next value is that of the best next action.

use crate::learn::{
    Context, Experience, Learner, QTable, Update,
    update::{Rates, temporal_difference},
};

#[derive(Debug)]
pub struct QLearning;

impl QLearning {
    /// Q(s, a) ← Q(s, a) + α [r + γ max Q(s′, ·) − Q(s, a)]
    #[inline(always)]
    pub fn update(q: &QTable, step: Experience, rates: Rates) -> Update {
        let next_value = step.next.map_or(0.0, |next| q.max(next));
        temporal_difference(q.get(step.row, step.action), step.reward, next_value, rates)
    }
}

impl Learner for QLearning {
    #[inline(always)]
    fn learn(&mut self, q: &mut QTable, step: Experience, context: Context) -> Option<Update> {
        let update = Self::update(q, step, context.rates);
        q.set(step.row, step.action, update.new);
        Some(update)
    }
}
