//! How an agent picks actions while it learns.

use arrayvec::ArrayVec;

use super::{Entry, QTable, ucb};
use crate::mdp::{Draw, MAX_ACTIONS};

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
                let action = if explored { q.pick_legal(row, draw.pick()) } else { q.pick_best(row, draw.pick()) };
                Choice { action, explored }
            }
            Self::Softmax(temperature) => {
                let action = sample_softmax(q.entries(row), q.max(row), temperature, draw.exploration());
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
            Self::Softmax(temperature) => softmax_mean(q.entries(row), q.max(row), temperature),
            Self::Ucb(c) => ucb::mean(q.entries(row), c),
        }
    }
}

type Weights = ArrayVec<f64, MAX_ACTIONS>;

/// Fills `weights` with that of each of `entries`, whose largest value is `max`, and gives their sum.
/// An illegal action weighs 0.
#[inline(always)]
fn weigh(entries: &[Entry], max: f64, temperature: f64, weights: &mut Weights) -> f64 {
    for entry in entries {
        // At temperature 0 the best actions would divide 0 by 0. `libm` gives the same bits on every platform.
        weights.push(match entry.value - max {
            0.0 => 1.0,
            f64::NEG_INFINITY => 0.0,
            gap => libm::exp(gap / temperature),
        });
    }
    weights.iter().sum()
}

// Both are marked cold so that the loop keeps its registers for ε-greedy. Beside `exp`, that costs softmax nothing.
#[cold]
#[inline(never)]
fn softmax_mean(entries: &[Entry], max: f64, temperature: f64) -> f64 {
    let mut weights = Weights::new();
    let total = weigh(entries, max, temperature, &mut weights);
    let legal = entries.iter().zip(&weights).filter(|(entry, _)| entry.is_legal());
    legal.map(|(entry, weight)| weight / total * entry.value).sum()
}

#[cold]
#[inline(never)]
fn sample_softmax(entries: &[Entry], max: f64, temperature: f64, unit: f64) -> usize {
    let mut weights = Weights::new();
    let mut rest = unit * weigh(entries, max, temperature, &mut weights);
    let drawn = weights.iter().position(|weight| {
        rest -= weight;
        rest < 0.0
    });
    // Rounding can leave a remainder after the last weight.
    drawn.or_else(|| entries.iter().rposition(Entry::is_legal)).unwrap_or_default()
}
