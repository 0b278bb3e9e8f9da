//! The discounted value of one policy, from the Markov chain that it makes of a model.

use foldhash::fast::FixedState;
use indexmap::IndexSet;

use super::Choices;
use crate::{mdp::Outcome, plan::Elimination, task::Meter};

/// Sweeps stop once the value cannot be wrong by more than this share of it.
const PRECISION: f64 = 1e-12;

/// The nodes that a policy reaches. One that merely passes on to another, as an update of the memory does, is left out.
pub struct Chain {
    /// For each row, whether the policy meets it.
    pub met: Vec<bool>,
    starts: Vec<(f64, usize)>,
    nodes: Vec<Node>,
    links: usize,
}

struct Node {
    reward: f64,
    /// 1 − the sum of the weights of `next`.
    leak: f64,
    /// Each next node, with its probability times its discount.
    next: Vec<(f64, usize)>,
}

impl Chain {
    pub async fn new(choices: &Choices, policy: &[usize], discount: f64, meter: &Meter) -> Self {
        let mut met = vec![false; choices.rows()];
        let mut outcomes = |node: u32| {
            let row = choices.row(node) as usize;
            met[row] = true;
            choices.nodes.outcomes(node, policy[row])
        };
        let mut found = IndexSet::<u32, FixedState>::default();
        let starts = choices.nodes.starts().map(|(share, node)| (share, found.insert_full(node).0)).collect();
        let (mut nodes, mut links) = (Vec::new(), 0);
        while let Some(&node) = found.get_index(nodes.len()) {
            let mut own = Node { reward: 0.0, leak: 0.0, next: Vec::new() };
            for outcome in outcomes(node) {
                own.reward += outcome.probability * outcome.reward;
                if outcome.ended {
                    own.leak += outcome.probability;
                    continue;
                }
                let (factor, next) = match *outcomes(outcome.next) {
                    [Outcome { next, reward: 0.0, ended: false, .. }] => (discount * discount, next),
                    _ => (discount, outcome.next),
                };
                own.leak += outcome.probability * (1.0 - factor);
                own.next.push((outcome.probability * factor, found.insert_full(next).0));
            }
            links += 1 + own.next.len();
            meter.spend(12 + 3 * own.next.len()).await;
            nodes.push(own);
        }
        Self { met, starts, nodes, links }
    }

    /// The value of the start. If that is below `floor`, it may give any number that is.
    pub async fn value(&self, floor: f64, meter: &Meter) -> f64 {
        let mut values = vec![0.0; self.nodes.len()];
        let start = |values: &[f64]| self.starts.iter().fold(0.0, |sum, &(share, node)| sum + share * values[node]);
        let leak = self.nodes.iter().fold(1.0, |least, node| node.leak.min(least));
        // Elimination takes cubic time whatever the discount. Sweeping for as long first wastes at most half.
        for _ in 0..(self.nodes.len() as u64).pow(3) / 8 / self.links as u64 {
            let mut change = 0.0_f64;
            for (index, node) in self.nodes.iter().enumerate().rev() {
                let value = node.next.iter().fold(node.reward, |sum, &(weight, next)| sum + weight * values[next]);
                change = change.max((value - std::mem::replace(&mut values[index], value)).abs());
            }
            meter.spend(self.links / 2).await;
            let (value, error) = (start(&values), change / leak);
            if error <= PRECISION * value.abs().max(1.0) || value + error < floor {
                return value;
            }
        }
        let mut elimination = Elimination::new(self.nodes.len());
        for node in &self.nodes {
            let onward = node.next.iter().map(|&(weight, next)| (weight, node.reward, Some(next)));
            meter.spend(elimination.eliminate(onward.chain([(node.leak, node.reward, None)]), 1.0) as usize).await;
        }
        elimination.substitute(&mut values);
        start(&values)
    }
}
