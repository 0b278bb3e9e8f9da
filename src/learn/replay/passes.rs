//! Q-learning over a log, pass after pass.
//!
//! With a step size, each row makes one update, in the order of the file. Without one, each state and action takes the
//! mean of its rows' targets until nothing moves. That is where ever smaller steps over ever more passes would lead.
//!
//! At γ 1 an unpaid loop keeps any value that it is once given, so values must never be too high. They first settle on
//! the costs alone, and then rise as the gains are counted.

use super::{Actions, Labels, Log, LogAgent, Method, Row, averages::Tally, loops, sparse::SparseTable};
use crate::{
    learn::update::{Rates, temporal_difference},
    words::count,
};

/// The most passes over a log.
pub const MAX_PASSES: u32 = 100_000;
/// Averaged values have settled once none moves by more than this share of the largest mean reward.
const SETTLED: f64 = 1e-10;
/// Settled values that differ by less than this share may truly be equal.
const TIED: f64 = 1e-6;
/// At γ 1 values may grow for ever, so they get only so much work, or else so many passes.
const PATIENCE: (usize, usize) = (200_000_000, 1000);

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
    passes: usize,
    table: SparseTable,
    changes: Vec<Change>,
    /// How many rows, or averaged pairs, the pass under way has done.
    cursor: usize,
    tally: Tally,
    /// How many of the log's rows the tally has taken in.
    tallied: usize,
    /// The largest mean reward in the tally, in size.
    scale: f64,
    /// How many passes counted only costs, once those are over.
    cost_passes: Option<usize>,
}

impl Replay {
    /// Begins with an empty table. The `passes` are for a method with a step size: any other takes what it needs.
    pub fn new(method: Method, passes: u32) -> Self {
        let passes = method.alpha.map_or(MAX_PASSES, |_| passes) as usize;
        let (table, tally) = Default::default();
        let cost_passes = (method.gamma < 1.0).then_some(0);
        Self { method, passes, table, changes: Vec::new(), cursor: 0, tally, tallied: 0, scale: 0.0, cost_passes }
    }

    /// Begins with what `agent` knows. The new rows must be added to the log that comes with it, which has its labels.
    pub fn resume(agent: LogAgent, method: Method, passes: u32) -> (Self, Log) {
        let mut replay = Self::new(method, passes);
        if method.alpha.is_some() {
            for state in agent.acted() {
                for &entry in agent.logged(state) {
                    replay.table.add(state, entry);
                }
            }
        } else {
            for it in agent.outcomes {
                replay.tally.add(it.state, it.action, it.rows, it.earned, it.next);
            }
        }
        (replay, Log { states: agent.states, actions: agent.actions, ..Log::default() })
    }

    /// The change of each pass that is finished.
    pub fn changes(&self) -> &[Change] {
        &self.changes
    }

    /// About what share of the passes over `log` is done.
    pub fn progress(&self, log: &Log) -> f64 {
        if self.method.alpha.is_some() {
            return (self.changes.len() as f64 + self.cursor as f64 / log.rows.len().max(1) as f64)
                / self.passes as f64;
        }
        // Changes shrink by about the same factor with each pass.
        let digits = |change: &Change| libm::log(change.largest / self.scale) / libm::log(SETTLED);
        self.changes.last().map_or(0.0, digits).max(self.changes.len() as f64 / self.passes as f64).min(1.0)
    }

    /// Learns the rows read so far and drops them from `log`, unless they must wait: for another pass, to be stacked,
    /// or because under [`Actions::All`] an action that is logged later counts from the start.
    pub fn stream(&mut self, log: &mut Log) {
        match self.method.alpha {
            _ if self.method.frames > 1 => return,
            None => log.rows.iter().for_each(|row| self.tally.count(row)),
            Some(alpha) if self.passes == 1 && self.method.actions == Actions::Seen => {
                self.update(&log.rows, alpha, log.actions.len());
            }
            Some(_) => return,
        }
        log.rows.clear();
    }

    /// Learns about `work` rows of a `log` that is complete and stacked, and says whether all passes are done.
    pub fn advance(&mut self, log: &Log, mut work: usize) -> bool {
        while work > 0 && !self.is_done() {
            let (spent, length) = if let Some(alpha) = self.method.alpha {
                let rows = &log.rows[self.cursor..];
                let rows = &rows[..rows.len().min(work)];
                self.update(rows, alpha, log.actions.len());
                self.cursor += rows.len();
                (rows.len(), log.rows.len())
            } else {
                (self.average(log, work), self.tally.pairs.len())
            };
            work = work.saturating_sub(spent);
            if self.cursor == length {
                self.changes.push(self.table.take_change());
                self.cursor = 0;
                self.cost_passes = self.cost_passes.or(self.is_still().then_some(self.changes.len()));
            }
        }
        self.is_done()
    }

    /// Why the values are of no use, once all passes are done, if they were to settle and have not.
    pub fn failure(&self) -> Option<String> {
        (self.method.alpha.is_none() && !self.has_settled()).then(|| {
            format!(
                "the values have not settled after {} passes. Where the log's states can repeat for ever, their sum \
                 needs a discount: lower gamma",
                count(self.changes.len() as u64)
            )
        })
    }

    /// What has been learned, under the labels of the log.
    pub fn into_agent(self, states: Labels, actions: &Labels) -> LogAgent {
        let outcomes = self.tally.pairs.into_values().collect();
        let mut agent = LogAgent::new(self.method, states, actions, self.table.into_entries(), outcomes);
        if self.method.gamma == 1.0 && self.method.alpha.is_none() {
            loops::leave(&mut agent, TIED * self.scale);
        }
        agent
    }

    fn has_settled(&self) -> bool {
        self.is_still() && self.cost_passes.is_some_and(|passes| passes < self.changes.len())
    }

    fn is_still(&self) -> bool {
        self.method.alpha.is_none() && self.changes.last().is_some_and(|it| it.largest <= SETTLED * self.scale)
    }

    fn is_done(&self) -> bool {
        self.changes.len() >= self.passes || self.has_settled()
    }

    /// The largest value in `state`, in a log of so many `actions`.
    #[inline]
    fn value(&self, state: u32, actions: usize) -> f64 {
        match self.table.max(state) {
            (max, logged) if self.method.actions == Actions::All && logged < actions => max.max(0.0),
            (max, _) => max,
        }
    }

    fn update(&mut self, rows: &[Row], alpha: f64, actions: usize) {
        let rates = Rates { alpha, gamma: self.method.gamma };
        // A row is evidence once, however often it is replayed.
        let counted = u64::from(self.changes.is_empty());
        for row in rows {
            let place = self.table.place(row.state, row.action);
            let next_value = if row.ended { 0.0 } else { self.value(row.next, actions) };
            let update = temporal_difference(self.table.get(row.state, place), row.reward, next_value, rates);
            self.table.set(row.state, place, update.new, counted);
        }
    }

    /// Tallies rows, or once all are in, updates pairs, for about `work`. Gives the work done.
    fn average(&mut self, log: &Log, work: usize) -> usize {
        let rows = log.rows[self.tallied..].iter().take(work);
        let (mut spent, is_first) = (rows.len(), self.changes.is_empty());
        rows.for_each(|row| self.tally.count(row));
        self.tallied += spent;
        if self.method.gamma == 1.0 {
            self.passes = (PATIENCE.0 / self.tally.size().max(1)).clamp(PATIENCE.1, MAX_PASSES as usize);
        }
        // The latest pairs go first, which carries a reward back along its episode in one pass.
        while spent < work && self.cursor < self.tally.pairs.len() {
            self.cursor += 1;
            let pair = &self.tally.pairs[self.tally.pairs.len() - self.cursor];
            let place = self.table.place(pair.state, pair.action);
            let value = pair.mean_target(self.method.gamma, self.cost_passes.is_some(), |state| {
                self.value(state, log.actions.len())
            });
            self.table.set(pair.state, place, value, if is_first { pair.rows } else { 0 });
            self.scale = self.scale.max(pair.earned.abs() / pair.rows as f64);
            spent += 2 + pair.next.len();
        }
        spent
    }
}
