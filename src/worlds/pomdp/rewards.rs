//! The `R` entries of a `.pomdp` file.

use std::{collections::HashMap, ops::Range};

use foldhash::fast::FixedState;

/// An action, a state, a next state and an observation.
type Key = [usize; 4];
const ANY: usize = usize::MAX;

/// Entries are kept with their wildcards, since all that one `R: * : * : * : *` stands for may not fit in memory.
#[derive(Default)]
pub(super) struct Rewards {
    /// Each entry's reward, after how many entries it was written.
    entries: HashMap<Key, (usize, f64), FixedState>,
    /// The places of the wildcards, for each way in which some entry has them.
    patterns: Vec<[bool; 4]>,
    written: usize,
}

impl Rewards {
    /// Each of the `ranges` is one thing or all of them.
    pub fn set(&mut self, ranges: [Range<usize>; 4], reward: f64) {
        let key = ranges.map(|range| if range.len() == 1 { range.start } else { ANY });
        let pattern = key.map(|part| part == ANY);
        if !self.patterns.contains(&pattern) {
            self.patterns.push(pattern);
        }
        self.entries.insert(key, (self.written, reward));
        self.written += 1;
    }

    /// The reward of the last entry that covers `key`, or 0.
    pub fn get(&self, key: Key) -> f64 {
        let covering = self.patterns.iter().map(|wild| std::array::from_fn(|at| if wild[at] { ANY } else { key[at] }));
        let entries = covering.filter_map(|key: Key| self.entries.get(&key));
        entries.max_by_key(|entry| entry.0).map_or(0.0, |entry| entry.1)
    }
}
