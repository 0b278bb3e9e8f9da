//! Q*, or a policy's values, solved once for all the runs that report their distance from them.

use std::sync::{Arc, Mutex, OnceLock, PoisonError};

use crate::{
    learn::QTable,
    mdp::{Model, Observed},
    plan::{Policy, Solver, Unsolved, Values},
};

/// Solving a larger world would take longer than most training does.
const MOST_ENTRIES: usize = 50_000;

/// The optimal values of one world under one γ, or those of a policy.
pub struct Exact {
    model: Arc<Model>,
    gamma: f64,
    policy: Option<Policy>,
    solver: Mutex<Option<Solver>>,
    /// The values, and each Q* row by row. There may be none, as at γ 1 in a world that never ends.
    solved: OnceLock<Result<(Values, Vec<f64>), Unsolved>>,
}

impl std::fmt::Debug for Exact {
    fn fmt(&self, formatter: &mut std::fmt::Formatter) -> std::fmt::Result {
        formatter.debug_struct("Exact").field("gamma", &self.gamma).finish_non_exhaustive()
    }
}

impl Exact {
    /// The values of `model`, not yet solved, unless it is too large.
    pub(super) fn new(model: &Arc<Model>, gamma: f64) -> Option<Self> {
        (model.states() * model.actions() <= MOST_ENTRIES).then(|| Self::of_any_size(model, gamma))
    }

    /// The same, however long solving may take.
    pub(super) fn of_any_size(model: &Arc<Model>, gamma: f64) -> Self {
        Self { model: model.clone(), gamma, policy: None, solver: Mutex::new(None), solved: OnceLock::new() }
    }

    /// The values of `policy`, not yet solved.
    pub(super) fn of_policy(model: &Arc<Model>, gamma: f64, policy: Policy) -> Self {
        Self { policy: Some(policy), ..Self::of_any_size(model, gamma) }
    }

    /// Why there are no values, once that is known.
    pub fn fault(&self) -> Option<&Unsolved> {
        self.solved.get()?.as_ref().err()
    }

    /// The values, once some run has needed them.
    pub fn values(&self) -> Option<&Values> {
        self.solved.get()?.as_ref().ok().map(|solved| &solved.0)
    }

    /// Does about so much more `work` on the values, and says whether the solver is done.
    pub(super) fn solve(&self, work: u64) -> bool {
        if self.solved.get().is_some() {
            return true;
        }
        let (model, mut slot) = (&self.model, self.solver.lock().unwrap_or_else(PoisonError::into_inner));
        // Another thread may have finished while this one waited.
        if self.solved.get().is_none() {
            let solver = slot.get_or_insert_with(|| match &self.policy {
                Some(policy) => Solver::evaluating(model, self.gamma, policy.clone()),
                None => Solver::optimal(model, self.gamma),
            });
            let Some(result) = solver.advance(model, work) else { return false };
            let states = if self.policy.is_none() { model.states() } else { 0 };
            let entries = (0..states as u32).flat_map(|state| (0..model.actions()).map(move |action| (state, action)));
            let with_q = |values: &Values| {
                (values.clone(), entries.map(|(state, action)| values.q(model, state, action)).collect())
            };
            self.solved.get_or_init(|| result.map(with_q));
            // A sweep may have a thousand values of γ, and the solver is as large as its answer.
            *slot = None;
        }
        true
    }

    /// The root mean square of Q − Q* over every state and legal action.
    ///
    /// An agent that cannot tell some states apart uses one value for them all, so its distance may never reach 0.
    pub(super) fn distance(&self, observed: &Observed, table: &QTable) -> Option<f64> {
        let (optimal, mut squares, mut entries) = (&self.solved.get()?.as_ref().ok()?.1, 0.0, 0.0);
        for node in 0..observed.nodes.states() as u32 {
            let (row, first) = (observed.observation(node), observed.state(node) as usize * table.actions());
            for action in observed.nodes.legal(node).iter() {
                let error = table.get(row, action) - optimal[first + action];
                (squares, entries) = (squares + error * error, entries + 1.0);
            }
        }
        Some(f64::sqrt(squares / entries))
    }
}
