//! The exact score of a deterministic policy, found by pushing the start distribution through the model.

use serde::{Deserialize, Serialize};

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

/// A score in the making. On a large world it takes many frames, so it can stop and go on.
#[derive(Clone, Debug)]
pub struct Scoring {
    limit: Limit,
    steps: u32,
    /// The weight of the episodes still running, by state and by hits so far.
    running: Vec<(Place, f64)>,
    /// For each state and count of hits, its entry in the next `running`, if it has one yet.
    entries: Vec<u32>,
    successes: f64,
    total: Score,
}

#[derive(Clone, Copy, Debug, PartialEq)]
struct Place {
    state: u32,
    hits: u32,
}

/// Weight below this cannot show in any figure, and following it would only be slow.
const NEGLIGIBLE: f64 = 1e-24;

impl Scoring {
    /// Begins at the starts of `model`.
    pub fn new(model: &Model, limit: Limit) -> Self {
        let running = model.start_weights().iter().map(|&(weight, state)| (Place { state, hits: 0 }, weight)).collect();
        Self { limit, steps: 0, running, entries: Vec::new(), successes: 0.0, total: Score::default() }
    }

    /// The score of `policy`, which gives a legal action for each state, in one go.
    pub fn exact(model: &Model, limit: Limit, policy: impl Fn(u32) -> usize) -> Score {
        let mut scoring = Self::new(model, limit);
        while !scoring.running.is_empty() {
            scoring.step(model, &policy);
        }
        scoring.score(model)
    }

    /// Follows about `work` transitions, and gives the score once every episode is over.
    pub fn advance(&mut self, model: &Model, policy: impl Fn(u32) -> usize, work: u64) -> Option<Score> {
        let mut done = 0;
        while !self.running.is_empty() && done < work {
            done += 4 * self.running.len() as u64;
            self.step(model, &policy);
        }
        self.running.is_empty().then(|| self.score(model))
    }

    fn step(&mut self, model: &Model, policy: &impl Fn(u32) -> usize) {
        self.steps += 1;
        // Without a limit on hits, only the first one matters.
        let most_hits = self.limit.hits.unwrap_or(1);
        let mut next: Vec<(Place, f64)> = Vec::with_capacity(self.running.len() + 8);
        for &(Place { state, hits }, weight) in &self.running {
            self.total.mean_steps += weight;
            for outcome in model.outcomes(state, policy(state)) {
                let weight = weight * outcome.probability;
                self.total.mean_return += weight * outcome.reward;
                if outcome.scored && hits == 0 {
                    self.successes += weight;
                }
                let place = Place { state: outcome.next, hits: (hits + u32::from(outcome.scored)).min(most_hits) };
                if outcome.ended || self.limit.reached(self.steps, place.hits) || weight < NEGLIGIBLE {
                    continue;
                }
                let slot = place.hits as usize * model.states() + place.state as usize;
                if slot >= self.entries.len() {
                    self.entries.resize((place.hits as usize + 1) * model.states(), 0);
                }
                match next.get_mut(self.entries[slot] as usize).filter(|entry| entry.0 == place) {
                    Some(entry) => entry.1 += weight,
                    None => {
                        self.entries[slot] = next.len() as u32;
                        next.push((place, weight));
                    }
                }
            }
        }
        self.running = next;
    }

    fn score(&self, model: &Model) -> Score {
        let weight: f64 = model.start_weights().iter().map(|start| start.0).sum();
        Score {
            success_rate: model.description.words.map(|_| (self.successes / weight).min(1.0)),
            mean_steps: self.total.mean_steps / weight,
            mean_return: self.total.mean_return / weight,
        }
    }
}
