//! n-step TD and n-step Sarsa: the target is the next n rewards, and then the estimate of what follows them.

use super::{Estimator, LearnerState};
use crate::{
    learn::{
        Behaviour, Choice, Context, Experience, Learner, QTable, Settings, Update,
        update::{Rates, temporal_difference},
    },
    mdp::Draw,
    plan::ActionDistribution,
};

/// The n-step form of the one-step rule `E`.
#[derive(Debug)]
pub struct NStep<E> {
    one_step: E,
    /// The steps of the episode so far.
    trajectory: Vec<Experience>,
    /// How many of them have had their update.
    updated: usize,
}

impl<E: Estimator> NStep<E> {
    pub fn resume(one_step: E, state: LearnerState) -> Self {
        Self { one_step, trajectory: state.trajectory, updated: 0 }
    }

    /// Moves the earliest step that waits towards r₁ + γ r₂ + … + γⁿ⁻¹ rₙ + γⁿ · `next_value`.
    #[inline(always)]
    fn update_earliest(&mut self, q: &mut QTable, next_value: f64, context: &Context) -> Update {
        let (first, later) = (self.trajectory[self.updated], &self.trajectory[self.updated + 1..]);
        let rates = context.rates_for(|| {
            let waiting = later.iter().filter(|it| E::key(it.row, it.action) == E::key(first.row, first.action));
            (self.one_step.updates(q, first.row, first.action) as u64).saturating_sub(waiting.count() as u64)
        });
        let (mut rewards, mut discount) = (first.reward, rates.gamma);
        for step in later {
            rewards += discount * step.reward;
            discount *= rates.gamma;
        }
        let rates = Rates { gamma: discount, ..rates };
        let update = temporal_difference(q.get(first.row, first.action), rewards, next_value, rates);
        self.one_step.store(q, first.row, first.action, update.new);
        self.updated += 1;
        update
    }
}

impl<E: Estimator> Learner for NStep<E> {
    #[inline(always)]
    fn act(&mut self, q: &QTable, observation: u32, behaviour: Behaviour, draw: Draw) -> Choice {
        self.one_step.act(q, observation, behaviour, draw)
    }

    /// Gives the update of the step n − 1 before this one, once there is such a step.
    #[inline(always)]
    fn learn(&mut self, q: &mut QTable, step: Experience, context: Context) -> Option<Update> {
        self.trajectory.push(step);
        let next_value = self.one_step.value_after(q, step, &context);
        let is_due = self.trajectory.len() - self.updated >= context.settings.n_steps as usize;
        if is_due { Some(self.update_earliest(q, next_value, &context)) } else { None }
    }

    /// The last steps have fewer than n rewards after them, and take those that there are.
    #[inline(always)]
    fn end_episode(&mut self, q: &mut QTable, context: Context) -> Option<Update> {
        let mut of_last_step = None;
        if let Some(&last) = self.trajectory[self.updated..].last() {
            let next_value = self.one_step.value_after(q, last, &context);
            while self.updated < self.trajectory.len() {
                of_last_step = Some(self.update_earliest(q, next_value, &context));
            }
        }
        self.trajectory.clear();
        self.updated = 0;
        self.one_step.end_episode(q, context);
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
        LearnerState { trajectory: self.trajectory[self.updated..].to_vec(), ..self.one_step.save() }
    }

    fn work_per_step(&self, settings: &Settings) -> u64 {
        1 + u64::from(settings.n_steps.min(settings.max_steps)) / 4
    }
}
