//! Looking for a good policy where none can be proved best.
//!
//! From a random stochastic policy, each row shifts towards the actions that are worth most over the states behind it,
//! weighted by how often each is visited: the natural policy gradient, with the model in place of samples. The result
//! is rounded to one action a row and scored exactly, and the climb starts again.

use super::Problem;
use crate::mdp::{Stream, Streams};

/// The sweeps of a short climb. Every eighth climb is eight times as long, for worlds with long routes.
const SWEEPS: usize = 100;
/// More climbs than this seldom find anything new in a small world.
const CLIMBS: usize = 400;

/// Climbs for about `work`, or until the ceiling is reached.
pub async fn climb(problem: &mut Problem<'_>, work: u64) {
    let (until, mut stream) = (problem.meter.spent() + work, Streams::Planning.of(0));
    for round in 1..=CLIMBS {
        if problem.best.is_proved() || problem.meter.spent() > until {
            return;
        }
        let mut climber = Climber::new(problem, [1.0, 10.0, 100.0][round % 3], &mut stream);
        if problem.choices.states > 1 && round % 2 == 1 {
            climber.lean_towards(&problem.best.policy, problem, &mut stream);
        }
        for _ in 0..if round % 8 == 0 { 8 * SWEEPS } else { SWEEPS } {
            let cost = climber.sweep(problem);
            problem.meter.spend(cost).await;
            if problem.meter.spent() > until {
                break;
            }
        }
        problem.offer(rounded(&climber.policy, problem.choices.nodes.actions()), until + work / 4).await;
    }
}

/// Changes a row or two of the best policy at a time, for about `work`. A climb seldom finds a policy that is good only
/// when it is followed without fail, since it starts from ones that choose at random.
pub async fn anneal(problem: &mut Problem<'_>, work: u64) {
    /// How often the search begins again from the best policy.
    const ROUNDS: u64 = 8;
    let (choices, meter, mut stream) = (problem.choices, problem.meter.clone(), Streams::Planning.of(1));
    for _ in 0..ROUNDS {
        let until = meter.spent() + work / ROUNDS;
        let (mut policy, mut value) = (problem.best.policy.clone(), problem.best.value);
        let room = problem.best.ceiling - value;
        while !problem.best.is_proved() && room.is_finite() && meter.spent() < until {
            let mut changed = policy.clone();
            for _ in 0..1 + stream.draw().chance().below(2) {
                let row = stream.draw().chance().below(choices.rows());
                changed[row] = choices.legal(row as u32).pick(stream.draw().pick());
            }
            // A worse policy is taken if it is within a tolerance, which falls as the round goes on.
            let left = (until - meter.spent()) as f64 / (work / ROUNDS) as f64;
            let floor = value - 0.3 * room * left * stream.draw().unit();
            meter.spend(100 + choices.rows() / 4).await;
            if let Some(own) = problem.score(&changed, floor, until).await.filter(|&own| own >= floor) {
                (policy, value) = (changed, own);
                if value > problem.best.value {
                    (problem.best.policy, problem.best.value) = (policy.clone(), value);
                }
            }
        }
    }
}

struct Climber {
    /// The probability of each action in each row.
    policy: Vec<f64>,
    /// Each node's value and how often it is visited. Both are estimates, which get one sweep for each change of
    /// policy.
    values: Vec<f64>,
    visits: Vec<f64>,
}

impl Climber {
    fn new(problem: &Problem, inertia: f64, stream: &mut Stream) -> Self {
        let (choices, actions) = (problem.choices, problem.choices.nodes.actions());
        let mut policy = vec![0.0; choices.rows() * actions];
        for (row, shares) in (0..).zip(policy.chunks_mut(actions)) {
            choices.legal(row).iter().for_each(|action| shares[action] = libm::exp(4.0 * stream.draw().unit()));
            // A memory that changes at random holds nothing for long, so no action could come to depend on it.
            shares[0] *= if choices.is_update(row) { inertia } else { 1.0 };
            normalise(shares);
        }
        let nodes = choices.nodes.states();
        Self { policy, values: vec![0.0; nodes], visits: vec![0.0; nodes] }
    }

    /// Makes most rows all but sure of their action in `policy`, so that the climb looks for a better one near it.
    fn lean_towards(&mut self, policy: &[usize], problem: &Problem, stream: &mut Stream) {
        for (shares, &action) in self.policy.chunks_mut(problem.choices.nodes.actions()).zip(policy) {
            shares[action] += if stream.draw().unit() < 0.85 { 10.0 } else { 0.0 };
            normalise(shares);
        }
    }

    /// Gives the work that it took.
    fn sweep(&mut self, problem: &Problem) -> usize {
        let (choices, nodes, actions) = (problem.choices, &*problem.choices.nodes, problem.choices.nodes.actions());
        // Where there is no discount, one stands in for the limit.
        let discount = problem.discount.unwrap_or(1.0 - 1.0 / f64::from(problem.limit.steps.clamp(2, 1000)));
        let (mut gains, mut weights) = (vec![0.0; self.policy.len()], vec![0.0; choices.rows()]);
        let (mut visits, mut cost) = (vec![0.0; nodes.states()], self.policy.len());
        nodes.starts().for_each(|(share, node)| visits[node as usize] += share);
        for &node in problem.live.iter().rev() {
            let (row, visited) = (choices.row(node) as usize, self.visits[node as usize].max(1e-30));
            let mut value = 0.0;
            for action in nodes.legal(node).iter() {
                let (share, worth) =
                    (self.policy[row * actions + action], problem.backup(node, action, &self.values, discount));
                value += share * worth;
                gains[row * actions + action] += visited * worth;
                for outcome in nodes.outcomes(node, action).iter().filter(|it| problem.goes_on(it)) {
                    visits[outcome.next as usize] += discount * visited * share * outcome.probability;
                }
                cost += 1 + nodes.outcomes(node, action).len();
            }
            weights[row] += visited;
            self.values[node as usize] = value;
        }
        self.visits = visits;

        let rows = gains.chunks_mut(actions).zip(self.policy.chunks(actions)).zip(weights);
        let mut largest = f64::MIN_POSITIVE;
        for ((gains, shares), weight) in rows.filter(|row| row.1 > 0.0) {
            let mean: f64 = gains.iter().zip(shares).map(|(gain, share)| gain * share).sum();
            for (gain, _) in gains.iter_mut().zip(shares).filter(|(_, share)| **share > 0.0) {
                *gain = (*gain - mean) / weight;
                largest = largest.max(gain.abs());
            }
        }
        for (shares, gains) in self.policy.chunks_mut(actions).zip(gains.chunks(actions)) {
            for (share, gain) in shares.iter_mut().zip(gains).filter(|(share, _)| **share > 0.0) {
                // Close to exp(2 × gain / largest), and far cheaper. The floor lets a dropped action come back.
                let factor = 1.0 + 0.5 * gain / largest;
                *share = (*share * (factor * factor) * (factor * factor)).max(1e-12);
            }
            normalise(shares);
        }
        cost
    }
}

/// The likeliest action in each row of a `policy` over so many `actions`.
pub fn rounded(policy: &[f64], actions: usize) -> Vec<usize> {
    let likeliest = |shares: &[f64]| (0..actions).max_by(|&a, &b| shares[a].total_cmp(&shares[b]));
    policy.chunks(actions).filter_map(likeliest).collect()
}

fn normalise(shares: &mut [f64]) {
    let scale = 1.0 / shares.iter().sum::<f64>();
    shares.iter_mut().for_each(|share| *share *= scale);
}
