//! A log in memory. Each label is kept once, and rows refer to it by number.

use foldhash::fast::FixedState;
use indexmap::IndexSet;

/// The most distinct states, and also the most distinct actions.
pub const MAX_LABELS: usize = 2_000_000;

/// Distinct texts, numbered from 0 in the order in which they were first met.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Labels(IndexSet<Box<str>, FixedState>);

impl Labels {
    /// The number of `label`, which is added if it is new.
    #[inline]
    pub fn number(&mut self, label: &str) -> u32 {
        self.find(label).unwrap_or_else(|| self.0.insert_full(label.into()).0 as u32)
    }

    /// The number of `label`, if it has one.
    #[inline]
    pub fn find(&self, label: &str) -> Option<u32> {
        self.0.get_index_of(label).map(|number| number as u32)
    }

    /// The label that has this `number`.
    pub fn get(&self, number: u32) -> &str {
        &self.0[number as usize]
    }

    /// How many labels there are.
    pub fn len(&self) -> usize {
        self.0.len()
    }

    /// Whether there is no label.
    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    /// The labels, in the order of their numbers.
    pub fn iter(&self) -> impl ExactSizeIterator<Item = &str> + Clone {
        self.0.iter().map(|label| &**label)
    }
}

/// One logged step.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Row {
    /// What was observed: a number among the log's states.
    pub state: u32,
    /// What was done: a number among the log's actions.
    pub action: u32,
    /// What it paid.
    pub reward: f64,
    /// What was observed next: a number among the log's states.
    pub next: u32,
    /// The episode, numbered from 0 in order of appearance. Always 0 in a log without episodes.
    pub episode: u32,
    /// Whether the episode truly ended here, and was not just cut short. Always false in a log that does not say.
    pub ended: bool,
}

/// Rows of state, action, reward and next state, in the order in which they were logged.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Log {
    /// The labels of states and next states alike.
    pub states: Labels,
    /// The labels of actions.
    pub actions: Labels,
    /// The rows.
    pub rows: Vec<Row>,
    /// Whether the log says which episode each row belongs to.
    pub has_episodes: bool,
}
