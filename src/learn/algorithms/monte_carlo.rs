//! Every-visit Monte Carlo with a step size: wait for the end, then move each value towards the real return.

use std::collections::BTreeMap;

use super::{Estimator, LearnerState};
use crate::{
    learn::{Behaviour, Choice, Context, Experience, Learner, QTable, Update, update::temporal_difference},
    mdp::Draw,
    plan::ActionDistribution,
};

/// Acts as the one-step rule `E` does, and estimates the same values from whole returns.
#[derive(Debug)]
pub struct MonteCarlo<E> {
    one_step: E,
    /// The steps of the episode so far.
    trajectory: Vec<Experience>,
}

impl<E: Estimator> MonteCarlo<E> {
    pub fn resume(one_step: E, state: LearnerState) -> Self {
        Self { one_step, trajectory: state.trajectory }
    }
}

impl<E: Estimator> Learner for MonteCarlo<E> {
    #[inline(always)]
    fn act(&mut self, q: &QTable, observation: u32, behaviour: Behaviour, draw: Draw) -> Choice {
        self.one_step.act(q, observation, behaviour, draw)
    }

    #[inline(always)]
    fn learn(&mut self, _: &mut QTable, step: Experience, _: Context) -> Option<Update> {
        self.trajectory.push(step);
        None
    }

    fn end_episode(&mut self, q: &mut QTable, context: Context) -> Option<Update> {
        // An episode that was cut short has no real return beyond the cut, so the table stands in for it.
        let mut later_return = self.one_step.value_after(q, *self.trajectory.last()?, &context);
        let mut of_last_step = None;
        // Under α = 1/n, the table has counted every visit of the episode already, updated or not.
        let mut waiting = BTreeMap::new();
        if context.settings.averages() {
            self.trajectory.iter().for_each(|step| *waiting.entry(E::key(step.row, step.action)).or_insert(0u64) += 1);
        }
        for step in self.trajectory.drain(..).rev() {
            let rates = context.rates_for(|| {
                let later = waiting.entry(E::key(step.row, step.action)).and_modify(|count| *count -= 1).or_default();
                (self.one_step.updates(q, step.row, step.action) as u64).saturating_sub(*later)
            });
            let update = temporal_difference(q.get(step.row, step.action), step.reward, later_return, rates);
            self.one_step.store(q, step.row, step.action, update.new);
            of_last_step.get_or_insert(update);
            later_return = step.reward + context.rates.gamma * later_return;
        }
        of_last_step
    }

    fn policy(&self, q: &QTable, observation: u32, tie_order: &[usize]) -> ActionDistribution {
        self.one_step.policy(q, observation, tie_order)
    }

    #[inline(always)]
    fn updates(&self, q: &QTable, row: u32, action: usize) -> f64 {
        self.one_step.updates(q, row, action)
    }

    fn save(&self) -> LearnerState {
        LearnerState { trajectory: self.trajectory.clone(), ..self.one_step.save() }
    }
}
