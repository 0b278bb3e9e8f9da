//! Sarsa(λ) with replacing traces: each TD error also reaches the steps that led up to it.

use std::mem;

use super::{LearnerState, Sarsa, has_entry};
use crate::{
    learn::{Behaviour, Choice, Context, Experience, Learner, QTable, Settings, Update},
    mdp::Draw,
};

/// A trace is dropped once it has faded below this.
const FADED: f64 = 1e-4;

/// The row, action and eligibility of each recent step.
pub type Traces = Vec<(u32, usize, f64)>;

#[derive(Debug)]
pub struct SarsaLambda {
    sarsa: Sarsa,
    traces: Traces,
}

impl SarsaLambda {
    pub fn resume(mut state: LearnerState) -> Self {
        Self { traces: mem::take(&mut state.traces), sarsa: Sarsa::resume(state) }
    }
}

impl Learner for SarsaLambda {
    #[inline(always)]
    fn act(&mut self, q: &QTable, observation: u32, behaviour: Behaviour, draw: Draw) -> Choice {
        self.sarsa.act(q, observation, behaviour, draw)
    }

    /// Shares Sarsa's TD error among all eligible entries, then lets their traces fade by γλ.
    fn learn(&mut self, q: &mut QTable, step: Experience, context: Context) -> Option<Update> {
        let update = self.sarsa.update(q, step, &context);
        let (change, fading) = (context.rates.alpha * update.error, context.rates.gamma * context.settings.lambda);
        self.traces.retain(|&(row, action, _)| (row, action) != (step.row, step.action));
        self.traces.push((step.row, step.action, 1.0));
        self.traces.retain_mut(|(row, action, trace)| {
            // Unlike the one-step rules, this one can diverge when α and λ are both large.
            let value = q.get(*row, *action) + change * *trace;
            q.set(*row, *action, value.clamp(-QTable::MAX_VALUE, QTable::MAX_VALUE));
            *trace *= fading;
            *trace >= FADED
        });
        Some(update)
    }

    fn end_episode(&mut self, q: &mut QTable, context: Context) -> Option<Update> {
        self.traces.clear();
        self.sarsa.end_episode(q, context)
    }

    fn save(&self) -> LearnerState {
        LearnerState { traces: self.traces.clone(), ..self.sarsa.save() }
    }

    fn work_per_step(&self, settings: &Settings) -> u64 {
        (10.0 / (1.0 - settings.gamma * settings.lambda)).min(settings.max_steps.into()) as u64
    }
}

pub fn fits(traces: &Traces, q: &QTable) -> bool {
    traces.iter().all(|&(row, action, trace)| has_entry(q, row, action) && (0.0..=1.0).contains(&trace))
}
