//! Sarsa(λ) and TD(λ): each TD error also reaches the steps that led up to it, by their eligibility traces.

use super::{Estimator, LearnerState, has_entry};
use crate::{
    learn::{Behaviour, Choice, Context, Experience, Learner, MAX_STEPS, QTable, Settings, Update},
    mdp::Draw,
    plan::ActionDistribution,
};

/// A trace is dropped once it has faded below this.
pub const FADED: f64 = 1e-4;

/// The row, action and eligibility of each recent step.
pub type Traces = Vec<(u32, usize, f64)>;

/// The one-step rule `E`, with traces. A visit sets an action's trace to 1, and adds 1 to a state's.
#[derive(Debug)]
pub struct WithTraces<E> {
    one_step: E,
    traces: Traces,
}

impl<E: Estimator> WithTraces<E> {
    pub fn resume(one_step: E, state: LearnerState) -> Self {
        Self { one_step, traces: state.traces }
    }
}

impl<E: Estimator> Learner for WithTraces<E> {
    #[inline(always)]
    fn act(&mut self, q: &QTable, observation: u32, behaviour: Behaviour, draw: Draw) -> Choice {
        self.one_step.act(q, observation, behaviour, draw)
    }

    /// Shares the TD error among all eligible entries, then lets their traces fade by γλ.
    fn learn(&mut self, q: &mut QTable, step: Experience, context: Context) -> Option<Update> {
        let update = self.one_step.update(q, step, &context);
        let fading = context.rates.gamma * context.settings.lambda;
        let is_own = |&(row, action, _): &(u32, usize, f64)| E::key(row, action) == E::key(step.row, step.action);
        let earlier = self.traces.iter().position(is_own).map_or(0.0, |place| self.traces.remove(place).2);
        self.traces.push((step.row, step.action, if E::OF_STATES { earlier + 1.0 } else { 1.0 }));
        self.traces.retain_mut(|(row, action, trace)| {
            let change = context.rates_for(|| self.one_step.updates(q, *row, *action) as u64).alpha * update.error;
            // Unlike the one-step rules, this one can diverge when α and λ are both large.
            let value = q.get(*row, *action) + change * *trace;
            self.one_step.store(q, *row, *action, value.clamp(-QTable::MAX_VALUE, QTable::MAX_VALUE));
            *trace *= fading;
            *trace >= FADED
        });
        Some(Update { new: q.get(step.row, step.action), ..update })
    }

    fn end_episode(&mut self, q: &mut QTable, context: Context) -> Option<Update> {
        self.traces.clear();
        self.one_step.end_episode(q, context)
    }

    fn policy(&self, q: &QTable, observation: u32, tie_order: &[usize]) -> ActionDistribution {
        self.one_step.policy(q, observation, tie_order)
    }

    #[inline(always)]
    fn updates(&self, q: &QTable, row: u32, action: usize) -> f64 {
        self.one_step.updates(q, row, action)
    }

    fn save(&self) -> LearnerState {
        LearnerState { traces: self.traces.clone(), ..self.one_step.save() }
    }

    fn work_per_step(&self, settings: &Settings) -> u64 {
        (10.0 / (1.0 - settings.gamma * settings.lambda)).min(settings.max_steps.into()) as u64
    }
}

pub fn fits(traces: &Traces, q: &QTable) -> bool {
    traces.iter().all(|&(row, action, trace)| has_entry(q, row, action) && (0.0..=MAX_STEPS.into()).contains(&trace))
}
