//! A log in memory. Each label is kept once, and rows refer to it by number.

use std::{collections::HashSet, sync::Arc};

use foldhash::fast::FixedState;
use indexmap::IndexSet;
use serde::{Deserialize, Deserializer, Serialize, Serializer};
use smol_str::SmolStr;

use super::Coding;

/// The most distinct states, and also the most distinct actions.
pub const MAX_LABELS: usize = 2_000_000;

/// Distinct texts, numbered from 0 in the order in which they were first met.
///
/// A short text lies in the table itself. That saves a cache miss for each row of a log with very many labels.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Labels(IndexSet<SmolStr, FixedState>);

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

    /// The number of the empty label, which stands for a next state that the log does not give.
    pub fn missing(&self) -> Option<u32> {
        self.find("")
    }

    /// The label that has this `number`.
    pub fn get(&self, number: u32) -> &str {
        &self.0[number as usize]
    }

    /// Gives this `number` another `label`, unless that is taken.
    pub fn rename(&mut self, number: u32, label: &str) {
        let _taken = self.0.replace_index(number as usize, label.into());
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

impl Serialize for Labels {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_seq(self.iter())
    }
}

impl<'de> Deserialize<'de> for Labels {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        Ok(Self(Vec::<String>::deserialize(deserializer)?.into_iter().map(SmolStr::from).collect()))
    }
}

/// One logged step.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(from = "RowFields", into = "RowFields")]
pub struct Row {
    /// What was observed: a number among the log's states.
    pub state: u32,
    /// What was done: a number among the log's actions.
    pub action: u32,
    /// What it paid.
    pub reward: f64,
    /// What was observed next: a number among the log's states. Where the log does not say, its label is empty.
    pub next: u32,
    /// The episode, numbered from 0 in order of appearance. Always 0 in a log without episodes.
    pub episode: u32,
    /// Whether the episode truly ended here, and was not just cut short. Always false in a log that does not say.
    pub ended: bool,
    /// Its place among the rows of its file, counted from 0.
    pub place: u32,
}

/// A row goes to a web worker without the names of its fields, which would take more room than their values.
type RowFields = (u32, u32, f64, u32, u32, bool, u32);

impl From<Row> for RowFields {
    fn from(Row { state, action, reward, next, episode, ended, place }: Row) -> Self {
        (state, action, reward, next, episode, ended, place)
    }
}

impl From<RowFields> for Row {
    fn from((state, action, reward, next, episode, ended, place): RowFields) -> Self {
        Self { state, action, reward, next, episode, ended, place }
    }
}

/// Rows of state, action, reward and next state, each episode's in the order in which they happened.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Log {
    /// The labels of states and next states alike.
    pub states: Labels,
    /// The labels of actions.
    pub actions: Labels,
    /// The rows.
    pub rows: Vec<Row>,
    /// Whether the log says which episode each row belongs to.
    pub has_episodes: bool,
    /// The states that end an episode, though the rows that reach them are not marked as ended. The future of any other
    /// state in which nothing is done is unknown.
    pub end_states: HashSet<u32, FixedState>,
    /// Whether sorting by time moved rows that name their own next state.
    pub is_reordered: bool,
    /// The other columns of its file that could be part of a state.
    pub unused: Vec<UnusedColumn>,
    /// The columns that its labels came from.
    pub coding: Coding,
}

impl Log {
    /// Its labels, and what it says about them.
    #[must_use]
    pub fn without_rows(&self) -> Self {
        let (states, actions, end_states) = (self.states.clone(), self.actions.clone(), self.end_states.clone());
        Self { states, actions, end_states, coding: self.coding.clone(), ..Self::default() }
    }

    /// Leaves out the rows that neither end their episode nor have a next state.
    pub fn drop_cut_rows(&mut self) {
        if let Some(missing) = self.states.missing() {
            self.rows.retain(|row| row.ended || row.next != missing);
        }
    }

    /// Puts the rows back as their file had them.
    pub fn restore_file_order(&mut self) {
        if std::mem::take(&mut self.is_reordered) {
            self.rows.sort_unstable_by_key(|row| row.place);
        }
    }
}

/// A column that the state does not use, as a few categories.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct UnusedColumn {
    /// Its name in the header.
    pub name: String,
    /// How many bins its numbers were put in, if they are too many to be categories themselves.
    pub bins: Option<usize>,
    /// The category of each row, by the row's place in the file.
    pub categories: Arc<[u8]>,
}
