//! What views ask of an agent: the values of its actions in a state, however it stores them.

use std::borrow::Cow;

use super::{Entry, Process, QTable, Tiled};
use crate::mdp::{ActionSet, State};

/// An agent's estimate of Q. A table looks its answers up, and tile coding adds them up.
pub trait ValueFunction {
    /// The values while the world is in `state`, unless the agent never acts there. Where several observations are
    /// possible, as with stacked frames, those of the most visited.
    fn at(&self, state: State) -> Option<ActionValues<'_>>;

    /// The values under one `observation`, unless the agent never acts on it.
    fn observed(&self, observation: u32) -> Option<ActionValues<'_>>;

    /// The values of every observation that has been visited.
    fn visited(&self) -> Box<dyn Iterator<Item = ActionValues<'_>> + '_>;
}

/// The value of each action in one state.
#[derive(Clone, Debug, PartialEq)]
pub struct ActionValues<'a> {
    /// The observation that they belong to, if they are stored under one.
    pub observation: Option<u32>,
    /// The value of the state.
    pub value: f64,
    /// Every action that is tied for best.
    pub best: ActionSet,
    /// One entry for each of the world's actions.
    pub entries: Cow<'a, [Entry]>,
}

impl ActionValues<'_> {
    /// How many actions the world has.
    pub fn actions(&self) -> usize {
        self.entries.len()
    }

    /// The actions on offer.
    pub fn legal(&self) -> ActionSet {
        (0..self.actions()).filter(|&action| self.entries[action].is_legal()).collect()
    }

    /// The value of `action`: −∞ if it is not on offer.
    pub fn q(&self, action: usize) -> f64 {
        self.entries[action].value
    }

    /// How often `action` was taken.
    pub fn visits(&self, action: usize) -> u64 {
        self.entries[action].visits
    }

    /// Whether any action was ever taken.
    pub fn is_visited(&self) -> bool {
        self.total_visits() > 0
    }

    /// How often any action was taken.
    pub fn total_visits(&self) -> u64 {
        Entry::total_visits(&self.entries)
    }
}

/// A table of values, or of the weights of tiles, as a [`ValueFunction`].
#[derive(Clone, Copy, Debug)]
pub struct Tabular<'a> {
    /// What the table's rows are.
    pub process: &'a Process,
    /// The table.
    pub table: &'a QTable,
}

impl ValueFunction for Tabular<'_> {
    fn at(&self, state: State) -> Option<ActionValues<'_>> {
        if let Some(tiled) = self.process.tiled() {
            return self.observed(tiled.observation_in(state)?);
        }
        let mut most_visited = None;
        self.process.for_each_row_in(state, &mut |row| {
            if most_visited.is_none_or(|other| self.table.row_visits(row) >= self.table.row_visits(other)) {
                most_visited = Some(row);
            }
        });
        self.observed(most_visited?)
    }

    fn observed(&self, row: u32) -> Option<ActionValues<'_>> {
        if let Some(tiling) = self.process.tiled().map(Tiled::tiling) {
            return tiling.holds(row).then(|| tiling.values(self.table, row));
        }
        ((row as usize) < self.table.rows()).then(|| ActionValues {
            observation: Some(row),
            value: self.table.max(row),
            best: self.table.best(row),
            entries: self.table.entries(row).into(),
        })
    }

    fn visited(&self) -> Box<dyn Iterator<Item = ActionValues<'_>> + '_> {
        if let Some(tiling) = self.process.tiled().map(Tiled::tiling) {
            return Box::new(tiling.visited(self.table).map(|observation| tiling.values(self.table, observation)));
        }
        let rows = (0..self.table.rows() as u32).filter(|&row| self.table.row_visits(row) > 0);
        Box::new(rows.filter_map(|row| self.observed(row)))
    }
}
