//! How an agent picks actions while it learns.

use arrayvec::ArrayVec;

use super::QTable;
use crate::mdp::{Draw, MAX_ACTIONS};

/// The policy followed in training.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Behaviour {
    /// With this probability any legal action, otherwise one of the best.
    EpsilonGreedy(f64),
    /// Each legal action in proportion to exp(Q / temperature).
    Softmax(f64),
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
                let action = if explored { q.legal(row).pick(draw.pick()) } else { q.best(row).pick(draw.pick()) };
                Choice { action, explored }
            }
            Self::Softmax(temperature) => {
                let action = sample_softmax(q, row, temperature, draw.exploration());
                Choice { action, explored: !q.best(row).contains(action) }
            }
        }
    }

    /// The average value of the actions that this behaviour takes in `row`.
    #[inline(always)]
    pub fn expected_value(self, q: &QTable, row: u32) -> f64 {
        match self {
            Self::EpsilonGreedy(epsilon) => {
                let (sum, count) = q
                    .legal(row)
                    .iter()
                    .fold((0.0, 0.0), |(sum, count), action| (sum + q.get(row, action), count + 1.0));
                epsilon * sum / count + (1.0 - epsilon) * q.max(row)
            }
            Self::Softmax(temperature) => {
                let (weights, total) = softmax(q, row, temperature);
                weights.iter().map(|&(action, weight)| weight / total * q.get(row, action)).sum()
            }
        }
    }
}

/// Each legal action with its weight, and the sum of the weights.
fn softmax(q: &QTable, row: u32, temperature: f64) -> (ArrayVec<(usize, f64), MAX_ACTIONS>, f64) {
    // At temperature 0 the best actions would divide 0 by 0. `libm` gives the same bits on every platform.
    let weight = |gap: f64| if gap == 0.0 { 1.0 } else { libm::exp(gap / temperature) };
    let weights: ArrayVec<_, MAX_ACTIONS> =
        q.legal(row).iter().map(|action| (action, weight(q.get(row, action) - q.max(row)))).collect();
    let total = weights.iter().map(|weighted| weighted.1).sum();
    (weights, total)
}

fn sample_softmax(q: &QTable, row: u32, temperature: f64, unit: f64) -> usize {
    let (weights, total) = softmax(q, row, temperature);
    let mut rest = unit * total;
    let passed = weights[..weights.len() - 1].iter().take_while(|weighted| {
        rest -= weighted.1;
        rest >= 0.0
    });
    weights[passed.count()].0
}
