//! How an agent picks actions while it learns.

use super::{QTable, softmax, ucb};
use crate::mdp::Draw;

/// The policy followed in training.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Behaviour {
    /// With this probability any legal action, otherwise one of the best.
    EpsilonGreedy(f64),
    /// Each legal action in proportion to exp(Q / temperature).
    Softmax(f64),
    /// The action with the highest [upper confidence bound](ucb), for this c.
    Ucb(f64),
}

/// An action, and why it was taken.
#[derive(Clone, Copy, Debug, Default, PartialEq, serde::Serialize, serde::Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Choice {
    /// The action.
    pub action: usize,
    /// Whether it was picked by chance, not for being the best.
    pub explored: bool,
}

impl Behaviour {
    /// The action that `draw` picks in `row`. Ties break uniformly at random.
    #[inline(always)]
    pub fn choose(self, q: &QTable, row: u32, draw: Draw) -> Choice {
        match self {
            Self::EpsilonGreedy(epsilon) => {
                let explored = draw.explores(epsilon);
                let action = if explored { q.pick_uniformly(row, draw.pick()) } else { q.pick_best(row, draw.pick()) };
                Choice { action, explored }
            }
            Self::Softmax(temperature) => {
                let action = softmax::sample(q, row, temperature, draw.exploration());
                Choice { action, explored: q.get(row, action) < q.max(row) }
            }
            Self::Ucb(c) => {
                let action = ucb::choose(q.entries(row), c, draw.pick());
                Choice { action, explored: q.get(row, action) < q.max(row) }
            }
        }
    }

    /// The average value of the actions that this behaviour takes in `row`.
    #[inline(always)]
    pub fn expected_value(self, q: &QTable, row: u32) -> f64 {
        match self {
            Self::EpsilonGreedy(epsilon) => {
                let (sum, count) = q.legal_sum(row);
                epsilon * sum / count + (1.0 - epsilon) * q.max(row)
            }
            Self::Softmax(temperature) => softmax::mean(q.entries(row), q.max(row), temperature),
            Self::Ucb(c) => ucb::mean(q.entries(row), c),
        }
    }
}
