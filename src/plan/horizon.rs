//! The best score possible within an episode's limit, by backward induction.
//!
//! It is a ceiling on every agent's curve: the policy behind it sees the whole state and also the clock.

use std::sync::Arc;

use serde::{Deserialize, Serialize};

use crate::{
    mdp::{Limit, Model},
    task::Task,
};

/// The states that are backed up between two looks at the meter.
const BATCH: usize = 64;

/// The best that any policy can score. Each figure has its own best policy.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Optimum {
    /// The probability of at least one success within the limit. `None` where there is no goal.
    pub success_rate: Option<f64>,
    /// The sum of rewards, not discounted.
    pub mean_return: f64,
}

impl Optimum {
    /// The best scores in `model` within `limit`, if so much `work` finds them.
    pub fn find_within(model: &Arc<Model>, limit: Limit, work: u64) -> Option<Self> {
        // Where chance can hold an episode in place, the scores go on changing for more steps than this.
        const FEW_STEPS: u32 = 64;
        let states = 0..model.states() as u32;
        let each_step = states.clone().map(|state| work_of(model, state) as u64).sum::<u64>();
        let lingers = |state: u32| {
            let mut outcomes = (0..model.actions()).flat_map(|action| model.outcomes(state, action));
            outcomes.any(|it| it.next == state && it.probability < 1.0)
        };
        let is_hopeless = each_step * u64::from(limit.steps.min(FEW_STEPS)) > work && states.clone().any(lingers);
        if is_hopeless { None } else { Self::find(model.clone(), limit).advance(work) }
    }

    /// The search for the best scores in `model` within `limit`.
    pub fn find(model: Arc<Model>, limit: Limit) -> Task<Self> {
        Task::new(move |meter| async move {
            let layers = 1 + limit.hits.unwrap_or(1).clamp(1, limit.steps.max(1)) as usize;
            let mut horizon = Horizon { limit, known: vec![0.0; layers * model.states()] };
            let mut longer = Vec::new();
            for _ in 0..limit.steps {
                for layer in 0..layers {
                    for first in (0..model.states()).step_by(BATCH) {
                        let states = first..model.states().min(first + BATCH);
                        longer.extend(states.clone().map(|state| horizon.back_up(&model, layer, state as u32)));
                        meter.spend(states.map(|state| work_of(&model, state as u32)).sum()).await;
                    }
                }
                // Once another step adds nothing, neither will any further one.
                if longer == horizon.known {
                    break;
                }
                std::mem::swap(&mut horizon.known, &mut longer);
                longer.clear();
            }
            horizon.optimum(&model)
        })
    }
}

fn work_of(model: &Model, state: u32) -> usize {
    model.outcome_count(state).max(4 * model.actions())
}

/// The best scores with some number of steps left.
struct Horizon {
    limit: Limit,
    /// By state: first the chance of a success, then the return with 1, 2, … hits left before the limit.
    known: Vec<f64>,
}

impl Horizon {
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
        let mut best = None;
        for action in model.legal(state).iter() {
            let worth = worth(action);
            best = Some(best.map_or(worth, |best: f64| best.max(worth)));
        }
        best.unwrap_or(0.0)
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
