//! The best score possible within an episode's limit, by backward induction.
//!
//! It is a ceiling on every agent's curve: the policy behind it sees the whole state and also the clock.

use crate::mdp::{Limit, Model};

/// The best that any policy can score. Each figure has its own best policy.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Optimum {
    /// The probability of at least one success within the limit. `None` where there is no goal.
    pub success_rate: Option<f64>,
    /// The sum of rewards, not discounted.
    pub mean_return: f64,
}

/// An optimum in the making. A large world takes many frames, so it can stop and go on.
#[derive(Clone, Debug)]
pub struct Horizon {
    limit: Limit,
    /// The steps left that `known` is for.
    steps: u32,
    /// By state: first the chance of a success, then the return with 1, 2, … hits left before the limit.
    known: Vec<f64>,
    /// The same with one more step left, as far as it has come.
    fresh: Vec<f64>,
}

impl Horizon {
    /// Begins with no steps left.
    pub fn new(model: &Model, limit: Limit) -> Self {
        let layers = 1 + limit.hits.unwrap_or(1).clamp(1, limit.steps.max(1)) as usize;
        Self { limit, steps: 0, known: vec![0.0; layers * model.states()], fresh: Vec::new() }
    }

    /// The optimum, in one go.
    pub fn finish(mut self, model: &Model) -> Optimum {
        self.advance(model, u64::MAX);
        self.optimum(model)
    }

    /// Follows about `work` outcomes, and gives the optimum once it is known.
    pub fn advance(&mut self, model: &Model, mut work: u64) -> Option<Optimum> {
        while self.steps < self.limit.steps {
            let (layer, first) = (self.fresh.len() / model.states(), self.fresh.len() % model.states());
            for state in first..model.states() {
                if work == 0 {
                    return None;
                }
                self.fresh.push(self.back_up(model, layer, state as u32));
                work = work.saturating_sub(4 * model.actions() as u64);
            }
            if self.fresh.len() == self.known.len() {
                // Once another step adds nothing, neither will any further one.
                self.steps = if self.fresh == self.known { self.limit.steps } else { self.steps + 1 };
                std::mem::swap(&mut self.known, &mut self.fresh);
                self.fresh.clear();
            }
        }
        Some(self.optimum(model))
    }

    #[inline]
    fn back_up(&self, model: &Model, layer: usize, state: u32) -> f64 {
        let known = |layer: usize, state: u32| self.known[layer * model.states() + state as usize];
        let worth = |action: usize| {
            let outcomes = model.outcomes(state, action).iter().map(|outcome| {
                let is_counted = outcome.scored && self.limit.hits.is_some();
                outcome.probability
                    * match layer {
                        0 if outcome.scored => 1.0,
                        0 => known(0, outcome.next),
                        1 if is_counted => outcome.reward,
                        _ => outcome.reward + known(layer - usize::from(is_counted), outcome.next),
                    }
            });
            outcomes.sum::<f64>()
        };
        model.legal(state).iter().map(worth).reduce(f64::max).unwrap_or(0.0)
    }

    fn optimum(&self, model: &Model) -> Optimum {
        let weight: f64 = model.start_weights().iter().map(|start| start.0).sum();
        let mean = |layer: &[f64]| {
            model.start_weights().iter().fold(0.0, |sum, &(weight, state)| sum + weight * layer[state as usize])
                / weight
        };
        Optimum {
            success_rate: model.description.words.map(|_| mean(&self.known).min(1.0)),
            mean_return: mean(&self.known[self.known.len() - model.states()..]),
        }
    }
}
