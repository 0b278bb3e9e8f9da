//! Sarsa(λ) with replacing traces: each TD error also reaches the steps that led up to it.

use serde::{Deserialize, Serialize};

use super::has_entry;
use crate::learn::{
    Experience, QTable, Update,
    update::{Rates, temporal_difference},
};

/// A trace is dropped once it has faded below this.
const FADED: f64 = 1e-4;

/// The row, action and eligibility of each recent step.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(transparent)]
pub struct Traces(Vec<(u32, usize, f64)>);

impl Traces {
    /// Shares the TD error of `step` among all eligible entries, then lets their traces fade by γλ.
    pub fn learn(&mut self, q: &mut QTable, step: Experience, next_action: usize, lambda: f64, rates: Rates) -> Update {
        let next_value = step.next.map_or(0.0, |next| q.get(next, next_action));
        let update = temporal_difference(q.get(step.row, step.action), step.reward, next_value, rates);
        self.0.retain(|&(row, action, _)| (row, action) != (step.row, step.action));
        self.0.push((step.row, step.action, 1.0));
        self.0.retain_mut(|(row, action, trace)| {
            // Unlike the one-step rules, this one can diverge when α and λ are both large.
            let value = q.get(*row, *action) + rates.alpha * update.error * *trace;
            q.set(*row, *action, value.clamp(-QTable::MAX_VALUE, QTable::MAX_VALUE));
            *trace *= rates.gamma * lambda;
            *trace >= FADED
        });
        update
    }

    /// Forgets every trace, as the end of an episode does.
    pub fn clear(&mut self) {
        self.0.clear();
    }

    pub(super) fn fits(&self, q: &QTable) -> bool {
        self.0.iter().all(|&(row, action, trace)| has_entry(q, row, action) && (0.0..=1.0).contains(&trace))
    }
}
