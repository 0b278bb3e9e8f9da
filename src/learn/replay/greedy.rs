//! Sweeps that evaluate only the greedy policy, between the passes over a large model. This is modified policy iteration.
//!
//! Where states mix well, the error soon has one shape and shrinks by one factor with each sweep. The rest of that
//! geometric series is then added at once, which is Aitken's extrapolation.

use super::model::Model;

/// The most sweeps between two passes.
const MOST_SWEEPS: usize = 40;
/// The sweeps stop once they change the values by this share of what the first one did, since the policy may change.
const ENOUGH: f64 = 1e-2;

/// One policy's equations, copied so that they lie together, and the sweeps over them.
#[derive(Clone, Debug)]
pub(super) struct GreedySweeps {
    /// For each state from the last to the first, its mean reward and how many transitions it has.
    states: Vec<(f64, u32)>,
    next_states: Vec<u32>,
    weights: Vec<f64>,
    /// How the last sweep changed each value, in that order. Zero after an extrapolation.
    changes: Vec<f64>,
    sweeps: usize,
    /// The sum of squares of the changes in the first sweep, and in the last.
    first: f64,
    last: f64,
}

impl GreedySweeps {
    /// Begins on the policy that makes the `choice` of each state.
    pub fn new(model: &Model, gamma: f64, choice: impl Fn(usize) -> usize) -> Self {
        let (mut next_states, mut weights) = (Vec::new(), Vec::new());
        let states = Vec::from_iter((0..model.unknown()).rev().map(choice).map(|choice| {
            let transitions = model.transitions_of(choice);
            next_states.extend(transitions.iter().map(|it| it.0));
            weights.extend(transitions.iter().map(|it| gamma * it.1));
            (model.choices[choice].reward, transitions.len() as u32)
        }));
        Self { changes: vec![0.0; states.len()], states, next_states, weights, sweeps: 0, first: 0.0, last: 0.0 }
    }

    /// The work of one sweep.
    pub fn size(&self) -> usize {
        self.states.len() + self.weights.len()
    }

    /// Sweeps once, and says whether another sweep is worth while.
    pub fn sweep(&mut self, values: &mut [f64], gamma: f64) -> bool {
        let (mut start, mut squares, mut product) = (0, 0.0, 0.0);
        for ((&(reward, count), before), state) in
            self.states.iter().zip(&mut self.changes).zip((0..self.states.len()).rev())
        {
            let own = start..start + count as usize;
            let transitions = self.next_states[own.clone()].iter().zip(&self.weights[own.clone()]);
            let value = transitions.fold(reward, |sum, (&next, weight)| sum + weight * values[next as usize]);
            let change = value - std::mem::replace(&mut values[state], value);
            (start, squares, product) = (own.end, squares + change * change, product + change * *before);
            *before = change;
        }
        let factor = product / std::mem::replace(&mut self.last, squares).max(f64::MIN_POSITIVE);
        // What the factor leaves unexplained grows by the length of the jump, so it must be small against that.
        let unexplained = squares - factor * product;
        if factor > 0.0 && factor <= gamma && unexplained <= 0.25 * (1.0 - factor) * (1.0 - factor) * squares {
            for (value, change) in values[..self.states.len()].iter_mut().rev().zip(&mut self.changes) {
                *value += factor / (1.0 - factor) * std::mem::take(change);
            }
        }
        self.first = if self.sweeps == 0 { squares } else { self.first };
        self.sweeps += 1;
        self.sweeps < MOST_SWEEPS && squares > ENOUGH * ENOUGH * self.first
    }
}
