//! How many simulations tree search needs to find a best move, measured over several seeds.

use std::sync::Arc;

use serde::{Deserialize, Serialize};

use super::{Leaf, Search, SearchSettings};
use crate::{
    mdp::{ActionSet, Model},
    task::Task,
};

/// What several searches needed. One says little: the count varies tenfold from seed to seed.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Effort {
    /// For each search, the simulation from which it recommended a best move all the way to the end of its budget.
    /// `None` if it ended on another move.
    pub needed: Vec<Option<u32>>,
}

impl Effort {
    /// How many searches are run, with seeds from 1.
    pub const SEARCHES: usize = 21;

    /// Runs searches of `budget` simulations from `state`, where the `best` moves are known. A new node is scored by
    /// its state's entry in `leaves`, or without those by a random playout.
    pub fn measure(
        model: Arc<Model>,
        state: u32,
        best: ActionSet,
        settings: SearchSettings,
        budget: u32,
        leaves: Option<Vec<f64>>,
    ) -> Task<Self> {
        Task::new(move |meter| async move {
            let (mut needed, leaf) = (Vec::new(), leaves.map(|leaves| move |state: u32| leaves[state as usize]));
            for seed in 1..=Self::SEARCHES as u64 {
                let (mut search, mut last_wrong) = (Search::new(&model, state, settings, seed), 0);
                for simulation in 1..=budget {
                    let before = search.steps;
                    search.simulate(&model, leaf.as_ref().map(|leaf| leaf as Leaf));
                    if !search.choice().is_some_and(|action| best.contains(action)) {
                        last_wrong = simulation;
                    }
                    meter.spend(((1 + search.steps - before) * Search::STEP_COST) as usize).await;
                }
                needed.push((last_wrong < budget).then_some(last_wrong + 1));
                meter.report(seed as f32 / Self::SEARCHES as f32);
            }
            Self { needed }
        })
    }

    /// The median of the simulations needed. `None` if most searches needed more than their budget.
    pub fn median(&self) -> Option<u32> {
        let mut found: Vec<u32> = self.needed.iter().flatten().copied().collect();
        found.sort_unstable();
        found.get(self.needed.len() / 2).copied()
    }
}
