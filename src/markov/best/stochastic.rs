//! The best policy that may choose at random, given only the present observation.
//!
//! Where states look alike, chance can do better than any one action for each observation. The score is not concave in
//! the probabilities, so this climbs its exact gradient from several starts, and reports the best that it finds.

use std::sync::Arc;

use super::{Best, Objective, climb::rounded};
use crate::{
    learn::Process,
    mdp::{Limit, Observed, Outcome, Streams},
    plan::{ActionDistribution, Optimum, Scoring},
    task::{Meter, Task},
};

/// The work allowed for all climbs.
const WORK: u64 = 150_000_000;
/// More climbs than this seldom find anything new.
const CLIMBS: usize = 12;
/// The most tries at a step in one climb.
const TRIES: usize = 400;
/// A climb looks at most so many steps ahead, and keeps at most so many values to do so.
const MOST_STEPS: usize = 2000;
const MOST_VALUES: usize = 4_000_000;

/// Begins the search in `process`, given what [`super::best_policy`] found there. The answer is never worse than that.
/// Its ceiling is the score of a policy that sees everything, so it is seldom proved where states look alike.
pub fn best_stochastic(process: Arc<Process>, limit: Limit, deterministic: Best) -> Task<Best> {
    Task::new(move |meter| async move {
        let (Some(observed), objective) = (process.finite(), deterministic.objective) else { return deterministic };
        let horizon = (limit.steps as usize).min(MOST_STEPS).min(MOST_VALUES / observed.nodes.states());
        let search = Search { observed, limit, objective, horizon, meter: &meter };
        // Under a long limit, the ceiling would take longer to find than the policy.
        let ceiling = if horizon == limit.steps as usize {
            let optimum = meter.run(Optimum::find(observed.world.clone(), limit)).await;
            if objective == Objective::Success { optimum.success_rate.unwrap_or(0.0) } else { optimum.mean_return }
        } else {
            f64::INFINITY
        };

        let chosen = |row: u32, action: usize| f64::from(deterministic.policy[row as usize] == action);
        let mut best = Best { probabilities: search.weighted(chosen), ceiling, ..deterministic.clone() };
        let (until, mut draws) = (meter.spent() + WORK, Streams::Planning.of(0));
        for round in 0..CLIMBS {
            if best.is_proved() || meter.spent() >= until {
                break;
            }
            let start = search.weighted(|row, action| match round {
                0 => 1.0,
                1 => 0.1 + chosen(row, action),
                _ => libm::exp(3.0 * draws.draw().unit()),
            });
            // The first climb leaves work for the second.
            let policy = search.climb(start, if round == 0 { until - WORK / 2 } else { until }).await;
            if let Some(score) = search.score(&policy, until + WORK / 2).await.filter(|&score| best.is_below(score)) {
                (best.probabilities, best.value) = (policy, score);
            }
        }
        best.policy = rounded(&best.probabilities, observed.nodes.actions());
        best
    })
}

/// A policy is the probability of each action, row by row.
struct Search<'a> {
    observed: &'a Observed,
    limit: Limit,
    objective: Objective,
    /// The steps that a climb looks ahead.
    horizon: usize,
    meter: &'a Meter,
}

impl Search<'_> {
    /// The policy that takes each legal action of each row in proportion to its `weight`.
    fn weighted(&self, mut weight: impl FnMut(u32, usize) -> f64) -> Vec<f64> {
        let mut policy = vec![0.0; self.observed.rows() * self.observed.nodes.actions()];
        for (row, shares) in (0..).zip(policy.chunks_mut(self.observed.nodes.actions())) {
            self.observed.legal(row).iter().for_each(|action| shares[action] = weight(row, action));
            let total: f64 = shares.iter().sum();
            shares.iter_mut().for_each(|share| *share /= total);
        }
        policy
    }

    /// Follows the natural gradient from `policy`, with a step that grows while it gains and shrinks when it does not.
    async fn climb(&self, mut policy: Vec<f64>, until: u64) -> Vec<f64> {
        let (actions, mut size) = (self.observed.nodes.actions(), 1.0);
        let (mut value, values) = self.values(&policy).await;
        let mut direction = self.advantages(&policy, &values).await;
        for _ in 0..TRIES {
            if size < 1e-7 || self.meter.spent() >= until {
                break;
            }
            let tried = self.weighted(|row, action| {
                let entry = row as usize * actions + action;
                // The floor lets a dropped action come back.
                policy[entry].max(1e-12) * libm::exp(size * direction[entry])
            });
            let (tried_value, values) = self.values(&tried).await;
            if tried_value > value {
                direction = self.advantages(&tried, &values).await;
                (policy, value, size) = (tried, tried_value, f64::min(size * 1.5, 8.0));
            } else {
                size /= 4.0;
            }
        }
        policy
    }

    /// What `outcome` pays, and the node that counts after it. A limit on hits is left to the exact score.
    fn worth(&self, outcome: &Outcome<u32>) -> (f64, Option<usize>) {
        let is_success = self.objective == Objective::Success;
        let goes_on = !(outcome.ended || is_success && outcome.scored);
        (if is_success { f64::from(outcome.scored) } else { outcome.reward }, goes_on.then_some(outcome.next as usize))
    }

    /// What `action` is worth at `node`, given the value of each node a step `later`.
    fn backup(&self, node: u32, action: usize, later: &[f64]) -> f64 {
        let outcomes = self.observed.nodes.outcomes(node, action).iter();
        let worths = outcomes.map(|outcome| (outcome.probability, self.worth(outcome)));
        worths.map(|(probability, (paid, next))| probability * (paid + next.map_or(0.0, |next| later[next]))).sum()
    }

    /// Each legal action at `node`, with its place in a policy.
    fn entries(&self, node: u32) -> impl Iterator<Item = (usize, usize)> + use<> {
        let first = self.observed.observation(node) as usize * self.observed.nodes.actions();
        self.observed.nodes.legal(node).iter().map(move |action| (action, first + action))
    }

    /// The work of going through the actions of one `node`.
    fn work(&self, node: u32) -> usize {
        let nodes = &self.observed.nodes;
        1 + nodes.legal(node).iter().map(|action| 1 + nodes.outcomes(node, action).len()).sum::<usize>()
    }

    /// The value of `policy` at the start, and that of each node with 0, 1, 2… steps left.
    async fn values(&self, policy: &[f64]) -> (f64, Vec<Vec<f64>>) {
        let nodes = 0..self.observed.nodes.states() as u32;
        let (mut values, work) = (vec![vec![0.0; nodes.len()]], nodes.clone().map(|node| self.work(node)).sum());
        for left in 0..self.horizon {
            let later = &values[left];
            let value =
                |node| self.entries(node).map(|(action, entry)| policy[entry] * self.backup(node, action, later)).sum();
            values.push(nodes.clone().map(value).collect());
            self.meter.spend(work).await;
        }
        let starts = self.observed.nodes.starts();
        (starts.map(|(share, node)| share * values[self.horizon][node as usize]).sum(), values)
    }

    /// For each entry, how much better its action is than `policy`, on average over the visits to its row. The largest
    /// in size is scaled to 1.
    async fn advantages(&self, policy: &[f64], values: &[Vec<f64>]) -> Vec<f64> {
        let nodes = &*self.observed.nodes;
        let (mut gains, mut visits) = (vec![0.0; policy.len()], vec![0.0; self.observed.rows()]);
        let mut here = vec![0.0; nodes.states()];
        nodes.starts().for_each(|(share, node)| here[node as usize] += share);
        for left in (0..self.horizon).rev() {
            let (mut there, mut work) = (vec![0.0; nodes.states()], nodes.states());
            for (node, &weight) in (0..).zip(&here).filter(|(_, weight)| **weight > 1e-200) {
                visits[self.observed.observation(node) as usize] += weight;
                for (action, entry) in self.entries(node) {
                    gains[entry] +=
                        weight * (self.backup(node, action, &values[left]) - values[left + 1][node as usize]);
                    for outcome in nodes.outcomes(node, action) {
                        if let Some(next) = self.worth(outcome).1 {
                            there[next] += weight * policy[entry] * outcome.probability;
                        }
                    }
                }
                work += 2 * self.work(node);
            }
            here = there;
            self.meter.spend(work).await;
        }
        for (gains, visits) in gains.chunks_mut(nodes.actions()).zip(visits).filter(|row| row.1 > 0.0) {
            gains.iter_mut().for_each(|gain| *gain /= visits);
        }
        // An action that is all but dropped, and should be, must not set the scale for the others.
        let live = gains.iter().zip(policy).filter(|(gain, share)| **gain > 0.0 || **share > 1e-6);
        let largest = live.fold(f64::MIN_POSITIVE, |largest, (gain, _)| largest.max(gain.abs()));
        gains.into_iter().map(|gain| (gain / largest).max(-1.0)).collect()
    }

    /// The exact score of `policy`, unless the meter reaches `until` first.
    async fn score(&self, policy: &[f64], until: u64) -> Option<f64> {
        const SLICE: usize = 1000;
        let (nodes, mut scoring) = (&*self.observed.nodes, Scoring::new(&self.observed.nodes, self.limit));
        let mixed =
            |node| ActionDistribution::Mixed(self.entries(node).map(|(action, at)| (action, policy[at])).collect());
        while self.meter.spent() < until {
            if let Some(score) = scoring.advance(nodes, mixed, SLICE as u64) {
                return Some(self.objective.of(&score));
            }
            self.meter.spend(SLICE).await;
        }
        None
    }
}
