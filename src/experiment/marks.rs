//! Marking anyone's Q-table: its score, its distance from Q*, and the states in which it chooses wrongly.

use std::{collections::HashSet, sync::Arc};

use super::{Agent, Exact, Run, RunResult};
use crate::{
    learn::QTable,
    mdp::{ActionSet, Observed},
    plan::{Values, reached},
    task::Task,
};

/// How good a table is.
#[derive(Clone, Debug)]
pub struct Marks {
    /// The score of its greedy policy, as a run of no episodes.
    pub result: RunResult,
    /// The root mean square of Q − Q*. There is none without exact values, as in a continuous world.
    pub distance: Option<f64>,
    /// Where its action is not a best one, with the costliest first. These too need exact values.
    pub mistakes: Option<Vec<Mistake>>,
}

/// A state in which the greedy action is not a best one.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Mistake {
    /// The world's state.
    pub state: u32,
    /// The row of the table that is used there.
    pub row: u32,
    /// The action that it takes.
    pub action: usize,
    /// The best actions.
    pub best: ActionSet,
    /// V* − Q*: the discounted return that is lost by this one choice, if every later one is right.
    pub cost: f64,
    /// Whether the greedy policy ever comes there.
    pub is_reached: bool,
}

impl Marks {
    /// Marks `table` as one of `agent`.
    pub fn of(agent: &Agent, seed: u64, table: QTable) -> Task<Self> {
        let mut agent = agent.clone();
        let gamma = agent.settings.gamma;
        agent.exact = agent.process.finite().map(|observed| Arc::new(Exact::of_any_size(&observed.world, gamma)));
        Task::new(move |meter| async move {
            let (mut run, _) = Run::new(&agent, seed);
            while !run.settle(&table, Run::SLICE) {
                meter.spend(Run::SLICE as usize).await;
            }
            let values = agent.exact.as_ref().and_then(|exact| exact.values());
            Self {
                result: RunResult::of(&run, &table),
                distance: run.curve.last().and_then(|point| point.distance),
                mistakes: agent
                    .process
                    .finite()
                    .zip(values)
                    .map(|(observed, values)| mistakes(observed, values, &table)),
            }
        })
    }
}

fn mistakes(observed: &Observed, values: &Values, table: &QTable) -> Vec<Mistake> {
    let (world, nodes) = (&*observed.world, &*observed.nodes);
    let greedy = |node: u32| table.greedy(observed.observation(node), &world.description.tie_order);
    let on_the_way = reached(nodes, |node| ActionSet::NONE.with(greedy(node), true));
    let acting = (0..nodes.states() as u32).filter(|&node| !nodes.legal(node).is_empty());
    let (mut mistakes, mut listed) = (Vec::new(), HashSet::new());
    for (node, is_reached) in on_the_way.into_iter().map(|node| (node, true)).chain(acting.map(|node| (node, false))) {
        let (state, action) = (observed.state(node), greedy(node));
        let best = values.best(world, state);
        if !best.contains(action) && listed.insert((state, action)) {
            let cost = values.v(state) - values.q(world, state, action);
            mistakes.push(Mistake { state, row: observed.observation(node), action, best, cost, is_reached });
        }
    }
    mistakes.sort_by(|a, b| b.cost.total_cmp(&a.cost).then(a.row.cmp(&b.row)));
    mistakes
}
