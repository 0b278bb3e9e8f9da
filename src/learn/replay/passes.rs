//! Q-learning over a log, pass after pass.
//!
//! With a step size, each row makes one update, in the order of the file. Without one, the rows are counted and
//! [averaged](super::iteration). That is where ever smaller steps over ever more passes would lead.

use super::{
    Actions, Log, LogAgent, Method, Outcomes, Row, Unknown, averages::Tally, iteration::Iteration, loops, model::Model,
    sparse::SparseTable,
};
use crate::{
    learn::update::{Rates, temporal_difference},
    mdp::Invalid,
    words::count,
};

/// The most passes over a log.
pub const MAX_PASSES: u32 = 100_000;

/// How far one pass moved the table's values.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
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
    changes: Vec<Change>,
    /// How many of the log's rows have been counted, or learned in the pass under way.
    cursor: usize,
    stage: Stage,
    /// What was found in the rows of the agent that is being resumed, which still count.
    confounders: Vec<String>,
    is_not_markov: bool,
}

#[derive(Clone, Debug)]
enum Stage {
    RowByRow { table: SparseTable, alpha: f64, passes: usize },
    Counting(Tally),
    Averaging(Vec<Outcomes>, Box<Iteration>),
}

impl Log {
    /// Readies a whole log to be learned by `method`.
    pub fn prepare(&mut self, method: Method) -> Result<(), Invalid> {
        self.stack(method.frames)?;
        if method.alpha.is_some() {
            self.restore_file_order();
            self.drop_cut_rows();
        }
        Ok(())
    }
}

impl Replay {
    /// Begins with an empty table. The `passes` are for a method with a step size: any other takes what it needs.
    pub fn new(method: Method, passes: u32) -> Self {
        let stage = match method.alpha {
            Some(alpha) => Stage::RowByRow { table: SparseTable::default(), alpha, passes: passes as usize },
            None => Stage::Counting(Tally::default()),
        };
        Self { method, changes: Vec::new(), cursor: 0, stage, confounders: Vec::new(), is_not_markov: false }
    }

    /// Begins with what `agent` knows. The new rows must be added to the log that comes with it, which has its labels.
    pub fn resume(agent: LogAgent, method: Method, passes: u32) -> (Self, Log) {
        let (confounders, is_not_markov) = (agent.confounders.clone(), agent.is_not_markov);
        let mut replay = Self { confounders, is_not_markov, ..Self::new(method, passes) };
        let is_end = |state: &u32| {
            let is_reached = !agent.states.get(*state).is_empty() && agent.logged(*state).is_empty();
            is_reached && !agent.unknown.states.contains(state)
        };
        let end_states = (0..agent.states.len() as u32).filter(is_end).collect();
        if let Stage::RowByRow { table, .. } = &mut replay.stage {
            for state in agent.acted() {
                for &entry in agent.logged(state) {
                    table.add(state, entry);
                }
            }
        } else if let Stage::Counting(tally) = &mut replay.stage {
            for it in agent.outcomes {
                tally.add(it.state, it.action, (it.rows, it.earned, it.spread), it.next);
            }
        }
        (
            replay,
            Log { states: agent.states, actions: agent.actions, end_states, coding: agent.coding, ..Log::default() },
        )
    }

    /// The change of each pass that is finished.
    pub fn changes(&self) -> &[Change] {
        &self.changes
    }

    /// About what share of the passes over `log` is done.
    pub fn progress(&self, log: &Log) -> f64 {
        match &self.stage {
            Stage::RowByRow { passes, .. } => {
                (self.changes.len() as f64 + self.cursor as f64 / log.rows.len().max(1) as f64) / *passes as f64
            }
            Stage::Counting(_) => 0.0,
            Stage::Averaging(_, iteration) => iteration.progress,
        }
    }

    /// Learns the rows read so far and drops them from `log`, unless they must wait: for another pass, to be stacked,
    /// or because under [`Actions::All`] an action that is logged later counts from the start.
    pub fn stream(&mut self, log: &mut Log) {
        match &mut self.stage {
            _ if self.method.frames > 1 => return,
            Stage::Counting(tally) => log.rows.iter().for_each(|row| tally.count(row)),
            Stage::RowByRow { table, alpha, passes: 1 } if self.method.actions == Actions::Seen => {
                log.drop_cut_rows();
                update(table, &log.rows, Rates { alpha: *alpha, gamma: self.method.gamma }, 0, 1);
            }
            _ => return,
        }
        log.rows.clear();
    }

    /// Learns about `work` rows of a `log` that is complete and [prepared](Log::prepare), and says whether all passes
    /// are done.
    pub fn advance(&mut self, log: &Log, mut work: usize) -> bool {
        while work > 0 && !self.is_done() {
            let rows = &log.rows[self.cursor..];
            let rows = &rows[..rows.len().min(work)];
            (self.cursor, work) = (self.cursor + rows.len(), work - rows.len());
            match &mut self.stage {
                Stage::RowByRow { table, alpha, .. } => {
                    let offered = if self.method.actions == Actions::All { log.actions.len() } else { 0 };
                    // A row is evidence once, however often it is replayed.
                    let counted = u64::from(self.changes.is_empty());
                    update(table, rows, Rates { alpha: *alpha, gamma: self.method.gamma }, offered, counted);
                    if self.cursor == log.rows.len() {
                        self.changes.push(table.take_change());
                        self.cursor = 0;
                    }
                }
                Stage::Counting(tally) => {
                    rows.iter().for_each(|row| tally.count(row));
                    if self.cursor == log.rows.len() {
                        let outcomes = Vec::from_iter(std::mem::take(tally).pairs.into_values());
                        let model = Model::new(&outcomes, log, self.method.actions);
                        self.stage = Stage::Averaging(outcomes, Box::new(Iteration::new(model, self.method.gamma)));
                    }
                }
                Stage::Averaging(_, iteration) => iteration.advance(std::mem::take(&mut work), &mut self.changes),
            }
        }
        self.is_done()
    }

    /// Why the values are of no use, once all passes are done, if they were to settle and have not.
    pub fn failure(&self) -> Option<String> {
        matches!(&self.stage, Stage::Averaging(_, iteration) if !iteration.has_settled).then(|| {
            format!(
                "the values have not settled after {} passes. Where the log's states can repeat for ever, or it never \
                 shows an end, their sum needs a discount: lower gamma",
                count(self.changes.len() as u64)
            )
        })
    }

    /// What has been learned, under the labels of the `log`.
    pub fn into_agent(self, log: Log) -> LogAgent {
        let Log { states, actions, end_states, coding, .. } = log;
        let (entries, outcomes, unknown, clear) = match self.stage {
            Stage::RowByRow { table, .. } => (table.into_entries(), Vec::new(), Unknown::default(), Vec::new()),
            Stage::Counting(_) => Default::default(),
            Stage::Averaging(outcomes, iteration) => {
                let clear = iteration.clear_states();
                let entries = iteration.entries(states.len());
                let reached = outcomes.iter().flat_map(|it| &it.next).map(|next| next.0);
                let is_unknown = |&state: &u32| {
                    entries[state as usize].is_empty() && !end_states.contains(&state) && !states.get(state).is_empty()
                };
                let unknown = Unknown {
                    states: reached.filter(is_unknown).collect(),
                    decisions: iteration.resting_on_unknown().into_iter().collect(),
                };
                (entries, outcomes, unknown, clear)
            }
        };
        let mut agent = LogAgent::new(self.method, states, &actions, entries, outcomes);
        let is_sound = |state: &u32| !unknown.decisions.contains(state);
        agent.clear = clear.into_iter().filter(is_sound).collect();
        (agent.unknown, agent.coding) = (unknown, coding);
        (agent.confounders, agent.is_not_markov) = (self.confounders, self.is_not_markov);
        if self.method.gamma == 1.0 && self.method.alpha.is_none() {
            loops::leave(&mut agent);
        }
        agent
    }

    fn is_done(&self) -> bool {
        match &self.stage {
            Stage::RowByRow { passes, .. } => self.changes.len() >= *passes,
            Stage::Counting(_) => false,
            Stage::Averaging(_, iteration) => iteration.is_done(),
        }
    }
}

/// Makes Q-learning's update for each of `rows`, and counts each so many times. Where a state has tried fewer than the
/// `offered` actions, the others are worth 0.
fn update(table: &mut SparseTable, rows: &[Row], rates: Rates, offered: usize, counted: u64) {
    for row in rows {
        let place = table.place(row.state, row.action);
        let next_value = match table.max(row.next) {
            _ if row.ended => 0.0,
            (max, tried) if tried < offered => max.max(0.0),
            (max, _) => max,
        };
        let update = temporal_difference(table.get(row.state, place), row.reward, next_value, rates);
        table.set(row.state, place, update.new, counted);
    }
}
