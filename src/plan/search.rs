//! Monte Carlo tree search (UCT). It only samples the world, and never reads a probability.
//!
//! One simulation walks down the tree by the UCB rule, adds one node, scores it, and backs the result up through
//! every action on the way.

use serde::{Deserialize, Serialize};

use crate::mdp::{ActionSet, Model, Stream, Streams};

/// The most nodes in a tree. Beyond it, simulations go on but add none.
const MAX_NODES: usize = 1_000_000;

/// What scores a new node in place of a random playout: an estimate of its state's value.
pub type Leaf<'a> = &'a dyn Fn(u32) -> f64;

/// What an action's value is made from.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Backup {
    /// The mean of the returns that followed it, as UCT was first given. Exploring further down drags it below the
    /// truth, and the more so the longer the game, which can hide a narrow lead for longer than anyone waits.
    Mean,
    /// The mean, over the outcomes sampled, of the best value that follows each. This is known as MaxUCT.
    Best,
}

/// How to search.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct SearchSettings {
    /// The discount.
    pub gamma: f64,
    /// The most steps of a simulation.
    pub depth: u32,
    /// The weight c of the bonus c √(ln N / n), for returns scaled to a range of 1.
    pub exploration: f64,
    /// What an action's value is made from.
    pub backup: Backup,
}

impl SearchSettings {
    /// The defaults. With less exploration, a best move that began unluckily is now and then never looked at again.
    pub fn new(gamma: f64, depth: u32) -> Self {
        Self { gamma, depth, exploration: 2.0, backup: Backup::Best }
    }
}

/// A state in the tree.
#[derive(Clone, Debug)]
pub struct Node {
    /// The model's state.
    pub state: u32,
    /// How many simulations reached it.
    pub visits: u32,
    /// What it was scored when it was added, until the values of its actions replace that.
    pub value: f64,
    /// Its legal actions.
    pub edges: Vec<Edge>,
}

/// An action of a node.
#[derive(Clone, Debug)]
pub struct Edge {
    /// The action.
    pub action: usize,
    /// How many simulations took it.
    pub visits: u32,
    /// Its estimated Q.
    pub value: f64,
    /// The nodes that it has led to.
    pub children: Vec<usize>,
    /// The sum of its rewards, and of the scores of any states that the tree had no room for.
    earned: f64,
}

/// A search from one state.
#[derive(Clone, Debug)]
pub struct Search {
    /// The tree. The root is the first.
    pub nodes: Vec<Node>,
    /// The node, edge and reward of each step that the last simulation took inside the tree.
    pub path: Vec<(usize, usize, f64)>,
    /// The node that it ended at, unless the tree had no room for that.
    pub leaf: Option<usize>,
    /// The steps of the world simulated so far, which is what the search has cost.
    pub steps: u64,
    settings: SearchSettings,
    stream: Stream,
    /// The least and the greatest return seen.
    range: (f64, f64),
}

impl Search {
    /// The work of one simulated step, in the units of a [`Meter`](crate::task::Meter).
    pub const STEP_COST: u64 = 20;

    /// A tree that is only its root, at `state`.
    pub fn new(model: &Model, state: u32, settings: SearchSettings, seed: u64) -> Self {
        let (stream, range) = (Streams::Planning.of(seed), (f64::INFINITY, f64::NEG_INFINITY));
        Self { nodes: vec![node(model, state)], path: Vec::new(), leaf: None, steps: 0, settings, stream, range }
    }

    /// Simulations so far.
    pub fn simulations(&self) -> u32 {
        self.nodes[0].visits
    }

    /// The move that the search recommends: the most visited, and of those the best valued.
    pub fn choice(&self) -> Option<usize> {
        let tried = self.nodes[0].edges.iter().filter(|edge| edge.visits > 0);
        tried.max_by(|a, b| a.visits.cmp(&b.visits).then(a.value.total_cmp(&b.value))).map(|edge| edge.action)
    }

    /// Does about so much `work` towards simulation number `until`. Says whether it is there.
    pub fn advance(&mut self, model: &Model, leaf: Option<Leaf>, until: u32, work: u64) -> bool {
        let stop = self.steps.saturating_add(work.div_ceil(Self::STEP_COST));
        while self.simulations() < until && self.steps < stop {
            self.simulate(model, leaf);
        }
        self.simulations() >= until
    }

    /// Runs one simulation.
    pub fn simulate(&mut self, model: &Model, leaf: Option<Leaf>) {
        self.path.clear();
        let mut at = 0;
        let (state, node) = loop {
            self.nodes[at].visits += 1;
            let state = self.nodes[at].state;
            let is_new = at > 0 && self.nodes[at].visits == 1;
            if is_new || self.nodes[at].edges.is_empty() || self.path.len() as u32 >= self.settings.depth {
                break (state, Some(at));
            }
            let edge = self.select(at);
            let outcome = model.step(state, self.nodes[at].edges[edge].action, self.stream.draw().chance());
            self.steps += 1;
            self.path.push((at, edge, outcome.reward));
            match self.child(model, at, edge, outcome.next) {
                Some(child) => at = child,
                None => break (outcome.next, None),
            }
        };
        let score = match leaf {
            Some(leaf) if !model.legal(state).is_empty() => leaf(state),
            _ => self.playout(model, state),
        };
        self.leaf = node;
        if let Some(node) = node {
            self.nodes[node].value = score;
        }
        self.back_up(score, if node.is_some() { 0.0 } else { score });
    }

    /// Backs a leaf's `score` up the path. `unkept` is that score if the tree had no room for the leaf, and otherwise
    /// 0.
    fn back_up(&mut self, score: f64, mut unkept: f64) {
        let (gamma, mut sampled) = (self.settings.gamma, score);
        for &(at, index, reward) in self.path.iter().rev() {
            sampled = reward + gamma * sampled;
            self.range = (self.range.0.min(sampled), self.range.1.max(sampled));
            let children = self.nodes[at].edges[index].children.iter().map(|&child| &self.nodes[child]);
            let later: f64 = children.map(|child| f64::from(child.visits) * child.value).sum();

            let node = &mut self.nodes[at];
            let edge = &mut node.edges[index];
            edge.visits += 1;
            edge.earned += reward + gamma * std::mem::take(&mut unkept);
            edge.value = match self.settings.backup {
                Backup::Mean => edge.value + (sampled - edge.value) / f64::from(edge.visits),
                Backup::Best => (edge.earned + gamma * later) / f64::from(edge.visits),
            };
            // The first score stands in for the actions that are not tried yet.
            let values = node.edges.iter().map(|edge| if edge.visits > 0 { edge.value } else { node.value });
            node.value = values.fold(f64::NEG_INFINITY, f64::max);
        }
    }

    /// An action not tried yet, or else the one with the highest upper confidence bound.
    fn select(&mut self, at: usize) -> usize {
        let Node { visits, edges, .. } = &self.nodes[at];
        let untried: ActionSet = (0..edges.len()).filter(|&edge| edges[edge].visits == 0).collect();
        if !untried.is_empty() {
            return untried.pick(self.stream.draw().pick());
        }
        // While all returns are equal any positive weight does the same: it takes the actions in turn.
        let spread = if self.range.1 > self.range.0 { self.range.1 - self.range.0 } else { 1.0 };
        let (weight, log) = (self.settings.exploration * spread, libm::log(f64::from(*visits)));
        let bound = |edge: usize| edges[edge].value + weight * (log / f64::from(edges[edge].visits)).sqrt();
        (0..edges.len()).max_by(|&a, &b| bound(a).total_cmp(&bound(b))).unwrap_or_default()
    }

    /// The node for `state` under an edge, which is added if it is new and there is room.
    fn child(&mut self, model: &Model, at: usize, edge: usize, state: u32) -> Option<usize> {
        let known = self.nodes[at].edges[edge].children.iter().copied().find(|&child| self.nodes[child].state == state);
        let new = self.nodes.len();
        known.or_else(|| {
            (new < MAX_NODES).then(|| {
                self.nodes.push(node(model, state));
                self.nodes[at].edges[edge].children.push(new);
                new
            })
        })
    }

    /// The return of random actions from `state`, for the steps that are left.
    fn playout(&mut self, model: &Model, mut state: u32) -> f64 {
        let (mut earned, mut discount) = (0.0, 1.0);
        for _ in self.path.len() as u32..self.settings.depth {
            if model.legal(state).is_empty() {
                break;
            }
            let draw = self.stream.draw();
            let outcome = model.step(state, model.legal(state).pick(draw.pick()), draw.chance());
            earned += discount * outcome.reward;
            (state, discount) = (outcome.next, discount * self.settings.gamma);
            self.steps += 1;
        }
        earned
    }
}

fn node(model: &Model, state: u32) -> Node {
    let edges = model.legal(state).iter().map(|action| Edge {
        action,
        visits: 0,
        value: 0.0,
        children: Vec::new(),
        earned: 0.0,
    });
    Node { state, visits: 0, value: 0.0, edges: edges.collect() }
}
