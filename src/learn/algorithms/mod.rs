//! The algorithms that remember more than the Q-table.

mod double_q;
mod dyna_q;
mod monte_carlo;
mod sarsa_lambda;

use serde::{Deserialize, Serialize};

use super::{Experience, QTable};

/// What an algorithm keeps beside the table. Each uses one field, and the others stay empty.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Memory {
    /// Double Q-learning's two estimates.
    #[serde(skip_serializing_if = "is_empty")]
    pub estimates: double_q::Estimates,
    /// Sarsa(λ)'s eligibility traces.
    #[serde(skip_serializing_if = "is_empty")]
    pub traces: sarsa_lambda::Traces,
    /// The episode that Monte Carlo is waiting to see the end of.
    #[serde(skip_serializing_if = "is_empty")]
    pub trajectory: monte_carlo::Trajectory,
    /// Dyna-Q's model of the world.
    #[serde(skip_serializing_if = "is_empty")]
    pub model: dyna_q::LearnedModel,
}

impl Memory {
    /// Whether there is nothing to keep.
    pub fn is_empty(&self) -> bool {
        is_empty(self)
    }

    /// Whether this memory, read from a file, can belong to `table`.
    pub fn fits(&self, table: &QTable) -> bool {
        self.estimates.fits(table) && self.traces.fits(table) && self.trajectory.fits(table) && self.model.fits(table)
    }
}

fn is_empty<T: Default + PartialEq>(part: &T) -> bool {
    *part == T::default()
}

fn has_entry(table: &QTable, row: u32, action: usize) -> bool {
    (row as usize) < table.rows() && table.legal(row).contains(action)
}

fn could_happen(table: &QTable, step: &Experience) -> bool {
    has_entry(table, step.row, step.action)
        && step.reward.abs() <= crate::mdp::MAX_REWARD
        && step.next.is_none_or(|next| (next as usize) < table.rows())
}
