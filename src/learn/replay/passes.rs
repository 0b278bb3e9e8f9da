//! Q-learning over a log: one update for each row, in the order of the file, so many times over.

use super::{Actions, Labels, Log, LogAgent, Method, Row, sparse::SparseTable};
use crate::learn::update::{Rates, temporal_difference};

/// The most passes over a log.
pub const MAX_PASSES: u32 = 100_000;

/// How far one pass moved the table's values.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Change {
    /// The most that any value moved.
    pub largest: f64,
    /// The average over all values.
    pub mean: f64,
}

/// Learning from a log, which can stop and go on anywhere without changing its result.
#[derive(Clone, Debug)]
pub struct Replay {
    method: Method,
    passes: u32,
    table: SparseTable,
    changes: Vec<Change>,
    /// The next row of the pass under way.
    cursor: usize,
}

impl Replay {
    /// Begins so many `passes` with an empty table.
    pub fn new(method: Method, passes: u32) -> Self {
        Self { method, passes, table: SparseTable::default(), changes: Vec::new(), cursor: 0 }
    }

    /// Begins with the table of `agent`. The new rows must be added to the log that comes with it, which has its labels.
    pub fn resume(agent: LogAgent, method: Method, passes: u32) -> (Self, Log) {
        let mut replay = Self::new(method, passes);
        for state in agent.acted() {
            for &entry in agent.logged(state) {
                replay.table.add(state, entry);
            }
        }
        (replay, Log { states: agent.states, actions: agent.actions, ..Log::default() })
    }

    /// The change of each pass that is finished.
    pub fn changes(&self) -> &[Change] {
        &self.changes
    }

    /// The share of the passes over `log` that is done.
    pub fn progress(&self, log: &Log) -> f64 {
        (self.changes.len() as f64 + self.cursor as f64 / log.rows.len().max(1) as f64) / f64::from(self.passes)
    }

    /// Learns the rows read so far and drops them from `log`, unless they must wait: for another pass, or because
    /// under [`Actions::All`] an action that is logged later counts from the start.
    pub fn stream(&mut self, log: &mut Log) {
        if self.passes == 1 && self.method.actions == Actions::Seen {
            self.learn(&log.rows, log.actions.len());
            log.rows.clear();
        }
    }

    /// Learns up to `work` rows of a `log` that is complete, and says whether all passes are done.
    pub fn advance(&mut self, log: &Log, mut work: usize) -> bool {
        while work > 0 && self.changes.len() < self.passes as usize {
            let rows = &log.rows[self.cursor..];
            let rows = &rows[..rows.len().min(work)];
            self.learn(rows, log.actions.len());
            (self.cursor, work) = (self.cursor + rows.len(), work - rows.len());
            if self.cursor == log.rows.len() {
                self.changes.push(self.table.take_change());
                self.cursor = 0;
            }
        }
        self.changes.len() >= self.passes as usize
    }

    /// What has been learned, under the labels of the log.
    pub fn into_agent(self, states: Labels, actions: &Labels) -> LogAgent {
        LogAgent::new(self.method, states, actions, self.table.into_entries())
    }

    fn learn(&mut self, rows: &[Row], actions: usize) {
        let rates = Rates { alpha: self.method.alpha, gamma: self.method.gamma };
        // A row is evidence once, however often it is replayed.
        let counted = u64::from(self.changes.is_empty());
        for row in rows {
            let place = self.table.place(row.state, row.action);
            let next_value = match self.table.max(row.next) {
                _ if row.ended => 0.0,
                (max, logged) if self.method.actions == Actions::All && logged < actions => max.max(0.0),
                (max, _) => max,
            };
            let update = temporal_difference(self.table.get(row.state, place), row.reward, next_value, rates);
            self.table.set(row.state, place, update.new, counted);
        }
    }
}
