//! The exact score of a policy, found by pushing the start distribution through the model.

use serde::{Deserialize, Serialize};

use super::{
    ActionDistribution,
    krylov::{Krylov, Next, Sums},
};
use crate::mdp::{Limit, Model};

/// How well a policy does in one episode, on average over starts and the world's chance.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Score {
    /// The probability of at least one success within the limit. `None` where there is no goal.
    pub success_rate: Option<f64>,
    /// Steps until the end or the limit.
    pub mean_steps: f64,
    /// The sum of rewards, not discounted.
    pub mean_return: f64,
}

/// A score that is being computed. On a large world it takes many frames, so it can stop and go on.
#[derive(Clone, Debug)]
pub struct Scoring {
    limit: Limit,
    steps: u32,
    /// The weight of the episodes still running, by state and by hits so far.
    running: Vec<(Place, f64)>,
    /// For each state and count of hits, its entry in the next `running`, if it has one yet.
    entries: Vec<u32>,
    /// The weighted sums of steps, of rewards and of first successes.
    sums: Sums,
    /// While this is under way, `running` is one of its basis vectors, and `sums` are that vector's.
    skip: Option<Skip>,
}

/// An attempt to skip many steps at once, and where the score stood when it began.
#[derive(Clone, Debug)]
struct Skip {
    krylov: Krylov<Place>,
    /// The steps that each basis vector is followed for.
    stride: u32,
    steps: u32,
    sums: Sums,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
struct Place {
    state: u32,
    hits: u32,
}

/// Weight below this cannot show in any figure, and following it would only be slow.
const NEGLIGIBLE: f64 = 1e-24;
/// Skipping begins only after this many steps, and if as many remain. Fewer are as quick to take one by one.
const MANY_STEPS: u32 = 1000;

impl Scoring {
    /// Begins at the starts of `model`.
    pub fn new(model: &Model, limit: Limit) -> Self {
        let running = model.start_weights().iter().map(|&(weight, state)| (Place { state, hits: 0 }, weight)).collect();
        Self { limit, steps: 0, running, entries: Vec::new(), sums: Sums::default(), skip: None }
    }

    /// The score of `policy`, which gives each state a legal action or a distribution over them, in one go.
    pub fn exact<A: Into<ActionDistribution>>(model: &Model, limit: Limit, policy: impl Fn(u32) -> A) -> Score {
        let mut scoring = Self::new(model, limit);
        while !scoring.is_over() {
            scoring.step(model, &policy);
            scoring.skip_ahead();
        }
        scoring.score(model)
    }

    /// Follows about `work` transitions, and gives the score once every episode is over.
    pub fn advance<A: Into<ActionDistribution>>(
        &mut self,
        model: &Model,
        policy: impl Fn(u32) -> A,
        work: u64,
    ) -> Option<Score> {
        let mut done = 0;
        while !self.is_over() && done < work {
            done += self.step(model, &policy);
            done += self.skip_ahead();
        }
        self.is_over().then(|| self.score(model))
    }

    fn is_over(&self) -> bool {
        self.running.is_empty() && self.skip.is_none()
    }

    /// Begins a [`Skip`], or hands it a finished stride, if either is due. Says how much work that was.
    ///
    /// A poor policy may wander until the limit, which can be a million steps away.
    fn skip_ahead(&mut self) -> u64 {
        let Some(skip) = &mut self.skip else {
            let left = self.limit.steps.saturating_sub(self.steps);
            if self.steps >= MANY_STEPS && left > MANY_STEPS && !self.running.is_empty() {
                // A longer stride needs fewer basis vectors, but each takes longer to follow.
                let stride = left.isqrt() / 8;
                let krylov = Krylov::new(&mut self.running, (left - 1) / stride);
                self.skip = Some(Skip { krylov, stride, steps: self.steps, sums: std::mem::take(&mut self.sums) });
            }
            return 0;
        };
        if self.steps < skip.steps + skip.stride {
            return 0;
        }
        let (next, work) = skip.krylov.extend(&mut self.running, std::mem::take(&mut self.sums));
        self.steps = skip.steps;
        if let Next::Arrived { strides, sums } = next {
            self.steps += strides * skip.stride;
            self.sums = std::array::from_fn(|index| skip.sums[index] + sums[index]);
            self.skip = None;
        }
        work
    }

    /// Takes one step of every running episode, and says how much work that was.
    fn step<A: Into<ActionDistribution>>(&mut self, model: &Model, policy: &impl Fn(u32) -> A) -> u64 {
        self.steps += 1;
        let room = Vec::with_capacity(self.running.len() + 8);
        let mut followed = 0;
        for (place, weight) in std::mem::replace(&mut self.running, room) {
            self.sums[0] += weight;
            let distribution = policy(place.state).into();
            let actions = match &distribution {
                ActionDistribution::Certain(action) => &[(*action, 1.0)],
                ActionDistribution::Mixed(actions) => actions.as_slice(),
            };
            for &(action, probability) in actions {
                self.follow(model, place, action, weight * probability);
                followed += model.outcomes(place.state, action).len().max(4) as u64;
            }
        }
        followed
    }

    /// Shares out the `weight` of the episodes that take `action` at a place among its outcomes.
    #[inline(always)]
    fn follow(&mut self, model: &Model, Place { state, hits }: Place, action: usize, weight: f64) {
        // Without a limit on hits, only the first one matters.
        let most_hits = self.limit.hits.unwrap_or(1);
        let [_, rewards, successes] = &mut self.sums;
        for outcome in model.outcomes(state, action) {
            let weight = weight * outcome.probability;
            *rewards += weight * outcome.reward;
            if outcome.scored && hits == 0 {
                *successes += weight;
            }
            let place = Place { state: outcome.next, hits: (hits + u32::from(outcome.scored)).min(most_hits) };
            if outcome.ended || self.limit.reached(self.steps, place.hits) || weight.abs() < NEGLIGIBLE {
                continue;
            }
            let slot = place.hits as usize * model.states() + place.state as usize;
            if slot >= self.entries.len() {
                self.entries.resize((place.hits as usize + 1) * model.states(), 0);
            }
            match self.running.get_mut(self.entries[slot] as usize).filter(|entry| entry.0 == place) {
                Some(entry) => entry.1 += weight,
                None => {
                    self.entries[slot] = self.running.len() as u32;
                    self.running.push((place, weight));
                }
            }
        }
    }

    fn score(&self, model: &Model) -> Score {
        let weight: f64 = model.start_weights().iter().map(|start| start.0).sum();
        let [mean_steps, mean_return, success_rate] = self.sums.map(|sum| sum / weight);
        Score { success_rate: model.description.words.map(|_| success_rate.clamp(0.0, 1.0)), mean_steps, mean_return }
    }
}
