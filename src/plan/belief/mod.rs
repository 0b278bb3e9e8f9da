//! The optimum of an agent that has only its observations and its own actions to go by, and forgets none of them.
//!
//! All that such an agent knows is its *belief*: the probability of each hidden state. There are infinitely many
//! beliefs, so a point-based search bounds the optimum from both sides until the bounds meet or its work is spent.

mod bounds;
mod first;
mod model;
mod search;

use std::sync::Arc;

use serde::{Deserialize, Serialize};

pub use bounds::AlphaVector;
pub use model::{Branch, HiddenModel, Step};

use super::Unsolved;
use crate::{
    mdp::Observed,
    task::{Meter, Task},
    words::figure,
};
use first::FirstBounds;
use search::{Search, Successor};

/// The work that `solve` allows: a second or two.
pub const WORK: u64 = 1_000_000_000;
/// Bounds have met if they differ by no more than this share of the value or of the largest reward.
const PRECISION: f64 = 1e-11;
/// How many of the likeliest histories are listed.
const LISTED: usize = 12;

/// What the search found.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct BeliefOptimum {
    /// The value of the best plan found, from the start.
    pub value: f64,
    /// No agent with these observations does better than this.
    pub upper_bound: f64,
    /// The optimum of an agent that sees the state.
    pub if_seen: f64,
    /// How many beliefs were backed up.
    pub beliefs: usize,
    /// The likeliest histories under the best plan.
    pub histories: Vec<History>,
    /// The value function, if the same two hidden states are behind some observation and there are no others.
    pub line: Option<Line>,
}

/// A history, and what the best plan does after it.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct History {
    /// The first observation.
    pub first: u32,
    /// Each action since, and the observation that it gave.
    pub steps: Vec<(usize, u32)>,
    /// How likely the plan is to go this way.
    pub probability: f64,
    /// Its next action.
    pub action: usize,
    /// The value of the belief there.
    pub value: f64,
}

/// The value function over the beliefs between two hidden states: the highest of some straight lines.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Line {
    /// A state of the world for each end.
    pub ends: [u32; 2],
    /// The lines, each by its values at the two ends.
    pub vectors: Vec<AlphaVector>,
}

impl BeliefOptimum {
    /// Whether the bounds agree to about six digits, so that `value` is the optimum.
    pub fn is_tight(&self) -> bool {
        self.upper_bound - self.value <= 1e-6 * self.value.abs().max(self.upper_bound.abs()) + 1e-12
    }

    /// What a chart calls it.
    pub fn label(&self) -> String {
        match [self.value, self.upper_bound].map(figure) {
            [value, upper] if value == upper => format!("Optimum under beliefs: {value}"),
            [value, upper] => format!("Optimum under beliefs: from {value} to {upper}"),
        }
    }
}

/// Begins the search for the optimum under what is `observed`, which stops after about so much `work`.
pub fn solve(observed: Arc<Observed>, gamma: f64, work: u64) -> Task<Result<BeliefOptimum, Unsolved>> {
    Task::new(move |meter| async move {
        let model = HiddenModel::new(&observed, &meter).await;
        search(&observed, &model, gamma, work, &meter).await
    })
}

/// The work of [`solve`], given the `model` behind what is `observed`.
pub async fn search(
    observed: &Observed,
    model: &HiddenModel,
    gamma: f64,
    work: u64,
    meter: &Meter,
) -> Result<BeliefOptimum, Unsolved> {
    let first = FirstBounds::find(model, &observed.nodes, gamma, work / 10, meter).await?;
    let (if_seen, begun) = (first.if_seen, meter.spent());
    let (mut search, until, scale) = (Search::new(model, gamma, first, meter), begun + work, model.largest_reward());

    let is_open = |(lower, upper): (f64, f64)| upper - lower > PRECISION * lower.abs().max(scale);
    let (mut bounds, mut share) = (at_start(&mut search).await, 0.5);
    while is_open(bounds) && meter.spent() < until {
        // Probes, episodes and sweeps take turns of equal length, which grow so that a small world is soon done.
        let (turn, before) = ((meter.spent() - begun) / 12 + 20_000, bounds);
        let turn_ends = || (meter.spent() + turn).min(until);
        let end = turn_ends();
        while is_open(bounds) && meter.spent() < end {
            search.probe(share * (bounds.1 - bounds.0), until).await;
            bounds = at_start(&mut search).await;
        }
        search.lower_corners().await;
        let end = turn_ends();
        while is_open(bounds) && meter.spent() < end {
            search.roll_out(until).await;
        }
        let end = turn_ends();
        while search.sweep(end).await > PRECISION * scale / 100.0 {}
        bounds = at_start(&mut search).await;
        // A gap that does not close has its cause further on than the probes went.
        share = if bounds == before { share / 4.0 } else { 0.5 };
        meter.report(((meter.spent() - begun) as f32 / work as f32).min(1.0));
    }

    let line = line(&mut search, until + work / 10).await;
    let (value, upper) = at_start(&mut search).await;
    let histories = histories(&mut search).await;
    Ok(BeliefOptimum { value, upper_bound: upper.max(value), if_seen, beliefs: search.points(), histories, line })
}

/// The lower and the upper bound at the start.
async fn at_start(search: &mut Search<'_>) -> (f64, f64) {
    let mut sums = (0.0, 0.0);
    for start in search.starts.clone() {
        let (lower, upper) = search.both(&start);
        sums = (sums.0 + start.probability * lower, sums.1 + start.probability * upper);
        search.pay().await;
    }
    sums
}

/// Also backs up the beliefs that the start does not lead to, so that the whole line is right.
async fn line(search: &mut Search<'_>, until: u64) -> Option<Line> {
    const PARTS: u32 = 200;
    let model = search.model;
    let support = model.supports.iter().position(|states| states.len() == 2).filter(|_| model.states() == 2)?;
    for part in 1..PARTS {
        let share = f64::from(part) / f64::from(PARTS);
        let belief = vec![(0, 1.0 - share), (1, share)];
        search.back_up(&Successor { observation: 0, probability: 1.0, support, belief }).await;
    }
    while search.sweep(until).await > PRECISION * model.largest_reward() {}
    search.prune(support).await;
    let example = |hidden| model.hidden_of.iter().position(|&own| own == Some(hidden)).map(|state| state as u32);
    Some(Line { ends: [example(0)?, example(1)?], vectors: search.bounds[support].vectors.clone() })
}

async fn histories(search: &mut Search<'_>) -> Vec<History> {
    let mut open =
        Vec::from_iter(search.starts.iter().map(|at| (at.observation, Vec::new(), at.probability, at.clone())));
    let (mut listed, mut continued) = (Vec::new(), Vec::new());
    while listed.len() < LISTED {
        let likeliest = (0..open.len()).rev().max_by(|&one, &other| open[one].2.total_cmp(&open[other].2));
        let Some((first, steps, probability, at)) = likeliest.map(|index| open.remove(index)) else { break };
        let (vector, value) = search.bounds[at.support].lower(&at.belief, &mut 0);
        let action = search.bounds[at.support].vectors[vector].action;
        // The plan goes on from a belief in the same way however it came there.
        let known = (at.support, bounds::key(&at.belief));
        let successors = if continued.contains(&known) { Vec::new() } else { search.successors(&at, action) };
        continued.push(known);
        for next in successors {
            open.push((
                first,
                [&steps[..], &[(action, next.observation)]].concat(),
                probability * next.probability,
                next,
            ));
        }
        listed.push(History { first, steps, probability, action, value });
        search.pay().await;
    }
    listed.sort_by(|one, other| (one.first, &one.steps).cmp(&(other.first, &other.steps)));
    listed
}
