//! A table of present states, which is written out again with a recommendation beside each row.

mod history;

use std::{
    collections::HashMap,
    io::{self, Read, Write},
};

use csv::StringRecord;

use super::{
    Decimal, Dialect, Features, LastRow, LogError, MAX_ROWS, Options, Proposal, Role, beside, error::Fault,
    kept::KeptRows, names::StateNames, prediction::Prediction, reader::Records,
};
use crate::{
    learn::replay::{Coding, Labels},
    mdp::MemoryRule,
    words::count,
};

/// The columns that are added.
const ADDED: [&str; 6] = ["recommendation", "value", "count", "margin", "clear", "note"];

/// How an agent's states are made from rows.
pub struct StateFormat<'a> {
    /// The columns of the log that it learned from, and its memory.
    pub coding: &'a Coding,
    /// The features of one frame, without the memory.
    pub features: Features,
    /// How many of an episode's latest rows make a state.
    pub frames: usize,
    /// Its states, if it learned from a log. The rules of its memory spell names as that log did.
    pub names: Option<&'a StateNames<'a>>,
}

impl StateFormat<'_> {
    /// Whether a row's state depends on the rows before it.
    fn looks_back(&self) -> bool {
        self.frames > 1 || self.coding.memory.is_some()
    }

    /// Whether it depends on their cells with this `role`, which is the action's or the reward's.
    fn reads(&self, role: Role) -> bool {
        let reads = |rule: &MemoryRule| match role {
            Role::Action => rule.action.is_some(),
            Role::Reward => rule.paid.or(rule.paid_above).or(rule.paid_at_most).is_some(),
            _ => false,
        };
        self.coding.memory.iter().flat_map(|memory| &memory.rules).any(reads)
    }
}

/// The rows of a file, and the state of each.
pub struct Table {
    /// The label of each different state.
    pub states: Labels,
    /// What was assumed about the order of the rows.
    pub remark: Option<&'static str>,
    dialect: Dialect,
    cells: KeptRows,
    /// Each row's number among `states`, or why it has none.
    rows: Vec<Result<u32, String>>,
}

impl Table {
    /// Reads the file called `name`. Its columns are found by the agent's names. It needs actions or rewards only if
    /// a memory does.
    pub fn read(
        name: &str,
        mut source: impl Read + Send + Sync + 'static,
        options: &Options,
        format: &StateFormat,
    ) -> Result<Self, LogError> {
        let mut proposal = propose(name, &mut source, options, format)?;
        let in_file = |fault: Fault| fault.in_file(name);
        let mut dialect = proposal.dialect.clone();
        let columns = &format.features.columns;
        if dialect.columns[Role::State].len() > 1 {
            dialect.order_state_as(columns).map_err(in_file)?;
        }
        dialect.decimal = dialect.decimal.or_else(|| proposal.decimal_in(&dialect.columns[Role::State]));
        let mut records = Records::new(&mut proposal, source, false).map_err(in_file)?;
        let (states, cells, rows, mut lines): (_, _, _, Vec<u32>) = Default::default();
        let mut table = Self { states, remark: None, dialect, cells, rows };
        while records.advance().map_err(in_file)? {
            if records.repeats_header() {
                continue;
            }
            if lines.len() >= MAX_ROWS {
                let cause = format!("the table passes the limit of {} rows: split it", count(MAX_ROWS as u64));
                return Err(in_file(Fault::new(cause, &[])));
            }
            records.check_width(&table.dialect).map_err(in_file)?;
            let state = table.label(&records.record, &format.features).map(|label| table.states.number(&label));
            table.cells.push(&records.record);
            table.rows.push(state);
            lines.push(records.line() as u32);
        }
        if format.looks_back() {
            table.add_history(format, options, &lines).map_err(in_file)?;
        }
        Ok(table)
    }

    /// The label of one frame, or why `record` has none.
    fn label(&self, record: &StringRecord, features: &Features) -> Result<String, String> {
        let (dialect, places) = (&self.dialect, &self.dialect.columns[Role::State]);
        if let Some(&place) = places.iter().find(|&&place| record[place].is_empty()) {
            return Err(format!("no {}", dialect.names[place]));
        }
        // One column may hold whole labels, as an export's does.
        if places.len() < features.columns.len() {
            return Ok(record[places[0]].to_owned());
        }
        let values =
            places.iter().zip(&features.columns).map(|(&place, column)| match (&record[place], &column.bins) {
                (cell, Some(bins)) if !bins.labels().iter().any(|label| label == cell) => {
                    let refuse = |fault: Fault| format!("{}: {}", dialect.names[place], fault.cause);
                    dialect.numbers().finite(cell).map(|number| bins.label(number)).map_err(refuse)
                }
                (cell, _) => Ok(cell),
            });
        Ok(features.label(&values.collect::<Result<Vec<_>, _>>()?))
    }

    /// How many rows there are, and how many get an action from `predictions`, which has one for each of the states.
    pub fn tally(&self, predictions: &[Prediction]) -> (u64, u64) {
        let has_action = |state: &u32| predictions[*state as usize].action.is_some();
        (self.rows.len() as u64, self.rows.iter().filter(|row| row.as_ref().is_ok_and(has_action)).count() as u64)
    }

    /// Writes the rows as CSV, with their own separator and decimal mark, and beside each its one of `predictions`.
    pub fn write(&self, sink: &mut dyn Write, predictions: &[Prediction]) -> io::Result<()> {
        let sheet = &self.dialect.sheet;
        let numbers = self.dialect.numbers();
        let mark =
            if sheet.is_none() && numbers.decimal.unwrap_or(numbers.usual) == Decimal::Comma { "," } else { "." };
        let number = |number: Option<f64>| number.map_or(String::new(), |it| it.to_string().replace('.', mark));
        let advice = Vec::from_iter(predictions.iter().map(|it| {
            let action = it.action.unwrap_or_default().to_owned();
            let clear = it.clear.map_or(String::new(), |clear| clear.to_string());
            [action, number(it.value), it.count.to_string(), number(it.margin), clear, it.remark()]
        }));
        let note = |cause: &String| ["", "", "", "", "", cause].map(str::to_owned);
        let causes = self.rows.iter().filter_map(|row| row.as_ref().err());
        let lacking: HashMap<_, _> = causes.map(|cause| (cause, note(cause))).collect();
        let rows = self.cells.iter().zip(&self.rows).map(|(record, state)| {
            (record, state.as_ref().map_or_else(|cause| &lacking[cause], |&state| &advice[state as usize]))
        });
        beside::write(sink, &self.dialect, ADDED, rows)
    }
}

/// The dialect of a table, with the agent's own columns wherever `options` name none and the table has them.
fn propose(name: &str, source: impl Read, options: &Options, format: &StateFormat) -> Result<Proposal, LogError> {
    let mut options = Options { last_row: Some(LastRow::Cut), ..options.clone() };
    let sequence = [Role::Episode, Role::Time, Role::Ended, Role::CutShort];
    for role in Role::ALL.into_iter().filter(|role| *role != Role::State) {
        if !(format.reads(role) || format.looks_back() && sequence.contains(&role)) {
            options.columns[role] = Some(Vec::new());
        }
    }
    let action = format.coding.action.clone().filter(|_| format.reads(Role::Action));
    let coding = Coding { state: format.features.columns.clone(), action, ..format.coding.clone() };
    let proposal = Dialect::propose_like(name, source, &options, &coding)?;
    proposal.fault.clone().map_or(Ok(proposal), Err)
}

/// Whether `header` is the first line of a file that [`Table::write`] made.
pub fn is_header(header: &str) -> bool {
    beside::ends_with(header, &ADDED)
}
