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
                let action = if explored { q.pick_legal(row, draw.pick()) } else { q.pick_best(row, draw.pick()) };
                Choice { action, explored }
            }
            Self::Softmax(temperature) => {
                let action = sample_softmax(q, row, temperature, draw.exploration());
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
            Self::Softmax(temperature) => softmax_mean(q, row, temperature),
        }
    }
}

type Weights = ArrayVec<f64, MAX_ACTIONS>;

/// Fills `weights` with that of each legal action, and gives their sum.
#[inline(always)]
fn weigh(q: &QTable, row: u32, temperature: f64, weights: &mut Weights) -> f64 {
    // At temperature 0 the best actions would divide 0 by 0. `libm` gives the same bits on every platform.
    let weight = |gap: f64| if gap == 0.0 { 1.0 } else { libm::exp(gap / temperature) };
    let (entries, max) = (q.entries(row), q.max(row));
    for action in q.legal(row).iter() {
        weights.push(weight(entries[action].value - max));
    }
    weights.iter().sum()
}

#[inline(never)]
fn softmax_mean(q: &QTable, row: u32, temperature: f64) -> f64 {
    let mut weights = Weights::new();
    let total = weigh(q, row, temperature, &mut weights);
    q.legal(row).iter().zip(&weights).map(|(action, weight)| weight / total * q.get(row, action)).sum()
}

#[inline(never)]
fn sample_softmax(q: &QTable, row: u32, temperature: f64, unit: f64) -> usize {
    let mut weights = Weights::new();
    let mut rest = unit * weigh(q, row, temperature, &mut weights);
    let mut drawn = 0;
    for (action, weight) in q.legal(row).iter().zip(&weights) {
        (drawn, rest) = (action, rest - weight);
        if rest < 0.0 {
            break;
        }
    }
    drawn
}
