//! Exact values that never hold up a frame, and values as a table that any view can draw.

use std::sync::Arc;

use bevy_egui::egui::Context;

use super::WORK;
use crate::{
    experiment::Experiment,
    learn::{Process, QTable},
    mdp::{ActionSet, Model, Observer},
    plan::{Policy, Solver, Unsolved, Values},
    sim::Background,
    words::with_quotation_marks,
};

/// The values of one model under one discount.
pub struct Solution {
    model: Arc<Model>,
    gamma: f64,
    values: Background<Result<Values, Unsolved>>,
}

impl Solution {
    /// Begins on the values of `policy`, or with none, on the optimal ones.
    pub fn new(model: &Arc<Model>, gamma: f64, policy: Option<Policy>) -> Self {
        let solver = policy.map_or_else(|| Solver::optimal(model, gamma), |it| Solver::evaluating(model, gamma, it));
        let task = solver.into_task(model.clone());
        // A small world is solved on the spot, so that sliders never flicker.
        Self { model: model.clone(), gamma, values: Background::spawn_after(WORK, task) }
    }

    /// Whether it is about this `model` and `gamma`.
    pub fn is_for(&self, model: &Arc<Model>, gamma: f64) -> bool {
        Arc::ptr_eq(&self.model, model) && self.gamma == gamma
    }

    /// Looks for the result, and asks for another frame while it is awaited.
    pub fn advance(&mut self, context: &Context) {
        if !self.values.poll() {
            context.request_repaint();
        }
    }

    /// The values or why there are none, once that is known.
    pub fn result(&self) -> Option<Result<&Values, Unsolved>> {
        Some(self.values.answer()?.as_ref().map_err(Clone::clone))
    }
}

/// Why there are no values, with quotation marks in place of backticks.
pub fn reason(cause: &Unsolved) -> String {
    with_quotation_marks(&cause.to_string())
}

/// The world of `experiment` as seen whole, so that each state has a row.
pub fn whole_process(experiment: &Experiment) -> Option<Arc<Process>> {
    let observer = Observer::whole(&experiment.world.description);
    let known = experiment.agents.iter().find(|agent| *agent.process.observer() == observer);
    known
        .map(|agent| agent.process.clone())
        .or_else(|| Process::new(&experiment.world, observer, None).ok().map(Arc::new))
}

/// A table for a whole `process`. `entry` gives a state's Q for an action, and `summary` its V and the actions to mark.
pub fn table(
    process: &Process,
    entry: impl Fn(u32, usize) -> f64,
    summary: impl Fn(u32) -> (f64, ActionSet),
) -> QTable {
    let mut table = process.table(0.0);
    let Some(observed) = process.finite() else { return table };
    for state in (0..observed.world.states() as u32).filter(|&state| !observed.world.legal(state).is_empty()) {
        let row = observed.observation(state);
        for action in table.legal(row).iter() {
            table.set(row, action, entry(state, action));
            table.visit(row, action, 1);
        }
        let (value, marked) = summary(state);
        table.present(row, value, marked);
    }
    table
}
