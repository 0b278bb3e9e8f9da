//! Sarsa: the next value is that of the action that will really be taken.

use super::{Estimator, LearnerState};
use crate::{
    learn::{Behaviour, Choice, Context, Experience, Learner, QTable, Update},
    mdp::Draw,
};

#[derive(Debug)]
pub struct Sarsa {
    /// Chosen before the last update, and still to be taken.
    next_action: Option<Choice>,
}

impl Sarsa {
    pub fn resume(state: &LearnerState) -> Self {
        Self { next_action: state.next_action }
    }
}

impl Estimator for Sarsa {
    /// Chooses a′, and gives Q(s′, a′).
    #[inline(always)]
    fn next_value(&mut self, q: &QTable, next: u32, context: &Context) -> f64 {
        let choice = context.behaviour.choose(q, next, context.next_draws.peek());
        self.next_action = Some(choice);
        q.get(next, choice.action)
    }
}

impl Learner for Sarsa {
    #[inline(always)]
    fn act(&mut self, q: &QTable, observation: u32, behaviour: Behaviour, draw: Draw) -> Choice {
        match self.next_action {
            Some(choice) => choice,
            None => behaviour.choose(q, observation, draw),
        }
    }

    /// Q(s, a) ← Q(s, a) + α [r + γ Q(s′, a′) − Q(s, a)]
    #[inline(always)]
    fn learn(&mut self, q: &mut QTable, step: Experience, context: Context) -> Option<Update> {
        let update = self.update(q, step, &context);
        q.set(step.row, step.action, update.new);
        Some(update)
    }

    #[inline(always)]
    fn end_episode(&mut self, _: &mut QTable, _: Context) -> Option<Update> {
        self.next_action = None;
        None
    }

    fn save(&self) -> LearnerState {
        LearnerState { next_action: self.next_action, ..LearnerState::default() }
    }
}
