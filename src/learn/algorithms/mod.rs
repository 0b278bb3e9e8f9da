//! The algorithms: one [`super::Learner`] in each file.

mod double_q;
mod dyna_q;
mod estimator;
mod expected_sarsa;
mod gradient;
mod linear;
mod monte_carlo;
mod n_step;
mod priorities;
mod prioritised_sweeping;
mod q_learning;
mod sarsa;
mod td;
mod traces;

use std::sync::Arc;

use serde::{Deserialize, Serialize};

pub use double_q::DoubleQ;
pub use dyna_q::DynaQ;
pub use estimator::Estimator;
pub use expected_sarsa::ExpectedSarsa;
pub use gradient::{ActorCritic, Reinforce};
pub use linear::Linear;
pub use monte_carlo::MonteCarlo;
pub use n_step::NStep;
pub use prioritised_sweeping::{PrioritisedSweeping, Queued};
pub use q_learning::QLearning;
pub use sarsa::Sarsa;
pub use td::Td;
pub use traces::WithTraces;

use super::{Choice, Experience, QTable};
use crate::plan::Policy;

/// A copy of a learner's state, as a saved agent holds it. Each learner fills its own fields, and the rest stay empty.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct LearnerState {
    /// The action that Sarsa has chosen and not yet taken. A file stores it with the episode.
    #[serde(skip)]
    pub next_action: Option<Choice>,
    /// The policy that a predictor follows, by observation, unless it is uniform. A file stores it with the scene.
    #[serde(skip)]
    pub policy: Option<Arc<Policy>>,
    /// Double Q-learning's two estimates.
    #[serde(skip_serializing_if = "double_q::is_empty")]
    pub estimates: double_q::Estimates,
    /// The eligibility traces of Sarsa(λ) or TD(λ).
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub traces: traces::Traces,
    /// The steps that still wait for their update, under Monte Carlo, an n-step rule or REINFORCE.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub trajectory: Vec<Experience>,
    /// The model of the world that Dyna-Q or prioritised sweeping has learned.
    #[serde(skip_serializing_if = "dyna_q::LearnedModel::is_empty")]
    pub model: dyna_q::LearnedModel,
    /// A policy-gradient learner's estimate of V, by row.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub values: Vec<f64>,
    /// Actor-critic's γᵗ, at step t of the episode.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub discount: Option<f64>,
}

impl LearnerState {
    /// Whether serialising it would write no field.
    pub fn is_empty(&self) -> bool {
        *self == Self { next_action: self.next_action, policy: self.policy.clone(), ..Self::default() }
    }

    /// Whether this state, read from a file, can belong to `table`.
    pub fn fits(&self, table: &QTable) -> bool {
        double_q::fits(&self.estimates, table)
            && gradient::fits(self, table)
            && traces::fits(&self.traces, table)
            && self.trajectory.iter().all(|step| could_happen(table, step))
            && dyna_q::fits(&self.model, table)
    }
}

fn has_entry(table: &QTable, row: u32, action: usize) -> bool {
    (row as usize) < table.rows() && table.legal(row).contains(action)
}

fn could_happen(table: &QTable, step: &Experience) -> bool {
    has_entry(table, step.row, step.action)
        && step.reward.abs() <= crate::mdp::MAX_REWARD
        && step.next.is_none_or(|next| (next as usize) < table.rows())
}
