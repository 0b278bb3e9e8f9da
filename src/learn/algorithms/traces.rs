//! Sarsa(λ) and TD(λ): each TD error also reaches the steps that led up to it, by their eligibility traces.
//!
//! A step changes many values, and the next step reads only one row of them. So the values are *drafted*, which is
//! quick, and a row is *committed* only before it is read, or when training pauses.

use std::hint::{cold_path, select_unpredictable};

use super::{Estimator, LearnerState, has_entry};
use crate::{
    learn::{Behaviour, Choice, Context, Experience, Learner, MAX_STEPS, QTable, Settings, Update},
    mdp::Draw,
    plan::ActionDistribution,
};

/// A trace becomes 0 once it has faded below this.
pub const FADED: f64 = 1e-4;
/// Added to [`QTable::MAX_VALUE`], a smaller change is lost in rounding, so it cannot take a value past that.
const HARMLESS: f64 = 1e70;
/// Traces of 0 are taken out of the list whenever it has grown by so many.
const TIDY_EVERY: usize = 8;

/// The row, action and eligibility of each recent step.
pub type Traces = Vec<(u32, usize, f64)>;

/// The one-step rule `E`, with traces. A visit sets an action's trace to 1, and adds 1 to a state's.
#[derive(Debug)]
pub struct WithTraces<E> {
    one_step: E,
    traces: Traces,
    /// The length at which the list is next tidied.
    tidy_at: usize,
}

impl<E: Estimator> WithTraces<E> {
    pub fn resume(one_step: E, state: LearnerState) -> Self {
        Self { one_step, traces: state.traces, tidy_at: 0 }
    }

    /// Marks `step` as visited, calls `apply` with each row, action and trace, and lets the traces fade.
    #[inline(always)]
    fn spread(
        traces: &mut Traces,
        step: Experience,
        actions: usize,
        fading: f64,
        mut apply: impl FnMut(u32, usize, f64),
    ) {
        let fade = |trace: f64| select_unpredictable(trace * fading >= FADED, trace * fading, 0.0);
        let (own, mut is_listed) = (Self::place(step.row, step.action, actions), false);
        for &mut (row, action, ref mut listed) in traces.iter_mut() {
            let mut trace = *listed;
            if Self::place(row, action, actions) == own {
                cold_path();
                (trace, is_listed) = (if E::OF_STATES { trace + 1.0 } else { 1.0 }, true);
            }
            apply(row, action, trace);
            *listed = fade(trace);
        }
        if !is_listed {
            apply(step.row, step.action, 1.0);
            traces.push((step.row, step.action, fade(1.0)));
        }
    }

    /// Where the estimate lies among the table's rows or, for Q, among its entries.
    #[inline(always)]
    fn place(row: u32, action: usize, actions: usize) -> usize {
        if E::OF_STATES { row as usize } else { row as usize * actions + action }
    }

    #[inline(always)]
    fn drop_faded(&mut self, q: &mut QTable) {
        self.traces.retain(|&(row, _, trace)| {
            if trace == 0.0 {
                E::commit(q, row);
            }
            trace > 0.0
        });
        self.tidy_at = (self.traces.len() + TIDY_EVERY).max(4 * TIDY_EVERY);
    }
}

impl<E: Estimator> Learner for WithTraces<E> {
    #[inline(always)]
    fn act(&mut self, q: &QTable, observation: u32, behaviour: Behaviour, draw: Draw) -> Choice {
        self.one_step.act(q, observation, behaviour, draw)
    }

    /// Shares the TD error among all eligible values, then lets their traces fade by γλ.
    #[inline(always)]
    fn learn(&mut self, q: &mut QTable, step: Experience, context: Context) -> Option<Update> {
        if let Some(next) = step.next.filter(|_| !E::OF_STATES) {
            E::commit(q, next);
        }
        let update = self.one_step.update(q, step, &context);
        let (alpha, fading) = (context.rates.alpha, context.rates.gamma * context.settings.lambda);
        let (Self { one_step, traces, .. }, actions, change) = (&mut *self, q.actions(), alpha * update.error);
        if change.abs() < HARMLESS && !context.settings.averages() {
            let mut add = one_step.drafting(q);
            Self::spread(traces, step, actions, fading, |row, action, trace| {
                add(Self::place(row, action, actions), change * trace);
            });
        } else {
            cold_path();
            Self::spread(traces, step, actions, fading, |row, action, trace| {
                let alpha =
                    if context.settings.averages() { 1.0 / one_step.updates(q, row, action).max(1.0) } else { alpha };
                let value = E::value(q, row, action) + alpha * update.error * trace;
                // Unlike the one-step rules, this one can diverge when α and λ are both large.
                one_step.draft(q, row, action, value.clamp(-QTable::MAX_VALUE, QTable::MAX_VALUE));
            });
        }
        if self.traces.len() >= self.tidy_at {
            self.drop_faded(q);
        }
        Some(Update { new: E::value(q, step.row, step.action), ..update })
    }

    #[inline(always)]
    fn end_episode(&mut self, q: &mut QTable, context: Context) -> Option<Update> {
        self.pause(q);
        self.traces.clear();
        self.tidy_at = 0;
        self.one_step.end_episode(q, context)
    }

    #[inline(always)]
    fn pause(&mut self, q: &mut QTable) {
        self.traces.iter().for_each(|&(row, ..)| E::commit(q, row));
    }

    fn policy(&self, q: &QTable, observation: u32, tie_order: &[usize]) -> ActionDistribution {
        self.one_step.policy(q, observation, tie_order)
    }

    #[inline(always)]
    fn updates(&self, q: &QTable, row: u32, action: usize) -> f64 {
        self.one_step.updates(q, row, action)
    }

    fn save(&self) -> LearnerState {
        let traces = self.traces.iter().copied().filter(|trace| trace.2 > 0.0).collect();
        LearnerState { traces, ..self.one_step.save() }
    }

    fn work_per_step(&self, settings: &Settings) -> u64 {
        (5.0 / (1.0 - settings.gamma * settings.lambda)).min(settings.max_steps.into()) as u64
    }
}

pub fn fits(traces: &Traces, q: &QTable) -> bool {
    traces.iter().all(|&(row, action, trace)| has_entry(q, row, action) && (0.0..=MAX_STEPS.into()).contains(&trace))
}
