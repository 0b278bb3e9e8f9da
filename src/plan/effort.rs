//! How many simulations tree search needs to find a best move, measured over several seeds.

use super::{Leaf, Search, SearchSettings};
use crate::mdp::{ActionSet, Model};

/// A measurement under way. One search says little: the count varies tenfold from seed to seed.
#[derive(Clone, Debug)]
pub struct Effort {
    /// For each finished search, the simulation from which it recommended a best move all the way to the end of its
    /// budget. `None` if it ended on another move.
    pub needed: Vec<Option<u32>>,
    best: ActionSet,
    settings: SearchSettings,
    budget: u32,
    search: Search,
    last_wrong: u32,
}

impl Effort {
    /// How many searches are run, with seeds from 1.
    pub const SEARCHES: usize = 21;

    /// Begins on searches of `budget` simulations from `state`, where the `best` moves are known.
    pub fn new(model: &Model, state: u32, best: ActionSet, settings: SearchSettings, budget: u32) -> Self {
        let search = Search::new(model, state, settings, 1);
        Self { needed: Vec::new(), best, settings, budget, search, last_wrong: 0 }
    }

    /// Simulates about `work` steps. Says whether every search is finished.
    pub fn advance(&mut self, model: &Model, leaf: Option<Leaf>, mut work: u64) -> bool {
        while !self.is_finished() && work > 0 {
            let before = self.search.steps;
            self.search.simulate(model, leaf);
            work = work.saturating_sub(1 + self.search.steps - before);
            let done = self.search.simulations();
            if !self.search.choice().is_some_and(|action| self.best.contains(action)) {
                self.last_wrong = done;
            }
            if done >= self.budget {
                self.needed.push((self.last_wrong < done).then_some(self.last_wrong + 1));
                let seed = self.needed.len() as u64 + 1;
                (self.search, self.last_wrong) =
                    (Search::new(model, self.search.nodes[0].state, self.settings, seed), 0);
            }
        }
        self.is_finished()
    }

    /// Whether every search is finished.
    pub fn is_finished(&self) -> bool {
        self.needed.len() >= Self::SEARCHES
    }

    /// The median of the simulations needed. `None` if most searches needed more than their budget.
    pub fn median(&self) -> Option<u32> {
        let mut found: Vec<u32> = self.needed.iter().flatten().copied().collect();
        found.sort_unstable();
        found.get(self.needed.len() / 2).copied()
    }
}
