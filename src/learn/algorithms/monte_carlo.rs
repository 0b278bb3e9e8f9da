//! Every-visit Monte Carlo control with a step size: wait for the end, then move each value towards the real return.

use super::LearnerState;
use crate::learn::{Context, Experience, Learner, QTable, Update, update::temporal_difference};

#[derive(Debug)]
pub struct MonteCarlo {
    /// The steps of the episode so far.
    trajectory: Vec<Experience>,
}

impl MonteCarlo {
    pub fn resume(state: LearnerState) -> Self {
        Self { trajectory: state.trajectory }
    }
}

impl Learner for MonteCarlo {
    #[inline(always)]
    fn learn(&mut self, _: &mut QTable, step: Experience, _: Context) -> Option<Update> {
        self.trajectory.push(step);
        None
    }

    fn end_episode(&mut self, q: &mut QTable, Context { rates, behaviour, .. }: Context) -> Option<Update> {
        // An episode that was cut short has no real return beyond the cut, so the table stands in for it.
        let mut later_return = self.trajectory.last()?.next.map_or(0.0, |next| behaviour.expected_value(q, next));
        let mut of_last_step = None;
        for step in self.trajectory.drain(..).rev() {
            let update = temporal_difference(q.get(step.row, step.action), step.reward, later_return, rates);
            q.set(step.row, step.action, update.new);
            of_last_step.get_or_insert(update);
            later_return = step.reward + rates.gamma * later_return;
        }
        of_last_step
    }

    fn save(&self) -> LearnerState {
        LearnerState { trajectory: self.trajectory.clone(), ..LearnerState::default() }
    }
}
