//! What a person may say about a log.

use std::str::FromStr;

use super::{ByRole, Decimal, Dialect, Role};
use crate::{
    learn::replay::{Bins, MAX_BINS, UnusedColumn},
    words::quoted,
};

/// What the caller says about a log. Whatever is left out is proposed from the file, or refused where that is unclear.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Options {
    /// The sheet of a workbook.
    pub sheet: Option<String>,
    /// What parts the cells.
    pub separator: Option<Separator>,
    /// The header's line, counted from 1. With 0 there is no header.
    pub header_line: Option<usize>,
    /// The decimal mark.
    pub decimal: Option<Decimal>,
    /// The columns of each role, by name or by position from 1. An empty list means that no column has the role.
    pub columns: ByRole<Option<Vec<String>>>,
    /// Columns of the state or the action, by name or position, and the bins of each.
    pub bins: Vec<(String, Binning)>,
    /// What an episode's last row is. Only if this is said do next states come from the order of the rows.
    pub last_row: Option<LastRow>,
    /// Whether time runs from the bottom of the file to its top.
    pub newest_first: bool,
    /// How to read a date such as 01/02/2024.
    pub date_order: Option<DateOrder>,
    /// What to do with labels such as `Worn` and `worn`.
    pub lookalikes: Option<Lookalikes>,
    /// What to do with rows that look like totals.
    pub totals: Option<Totals>,
    /// Whether a row that lacks its state, action, reward or next state is left out, and not refused.
    pub skips_incomplete: bool,
    /// Whether some of the rows that are marked as ended only reached a time limit.
    pub time_limit: Option<TimeLimit>,
    /// The unused columns that are neither confounders nor repairs, since they were filled in after the action.
    pub ignored: Vec<String>,
    /// Whether a file that has nothing but states, episodes and times will do, as it does for the Markov check.
    pub accepts_states_alone: bool,
}

impl Options {
    /// What an episode's last row is, if each row takes its next state from the one after it.
    pub(super) fn chaining(&self) -> Option<LastRow> {
        self.last_row.filter(|&last_row| last_row != LastRow::Every)
    }

    /// Adds these unused `columns` to the state of a log that was read in this `dialect`.
    pub fn add_to_state(&mut self, dialect: &Dialect, columns: &[UnusedColumn]) {
        let own = || dialect.columns[Role::State].iter().map(|&place| dialect.names[place].clone()).collect();
        self.columns[Role::State].get_or_insert_with(own).extend(columns.iter().map(|column| column.name.clone()));
        self.bins.extend(columns.iter().filter_map(|it| Some((it.name.clone(), Binning::Count(it.bins?)))));
        // A column of next states does not hold the added ones, so the following row must.
        self.columns[Role::Next] = None;
        self.last_row.get_or_insert(LastRow::Cut);
    }
}

/// How a column of numbers is put in bins.
#[derive(Clone, Debug, PartialEq)]
pub enum Binning {
    /// So many, each with about as many rows.
    Count(usize),
    /// These.
    Edges(Bins),
    /// It is not, however seldom its values recur.
    None,
}

impl FromStr for Binning {
    type Err = String;

    /// Reads a count such as `4`, edges such as `2.5:4:10`, or `none`. One whole edge is written `4:` or `4.0`.
    fn from_str(text: &str) -> Result<Self, String> {
        let text = text.trim();
        if text.eq_ignore_ascii_case("none") {
            return Ok(Self::None);
        }
        if text.bytes().all(|byte| byte.is_ascii_digit()) {
            let count = text.parse().ok().filter(|count| (2..=MAX_BINS).contains(count));
            return count.map(Self::Count).ok_or(format!("give from 2 to {MAX_BINS} bins, or edges such as 2.5:4"));
        }
        let edge = |edge: &str| {
            let number = edge.trim().replace('−', "-").parse::<f64>();
            number.map_err(|_| format!("the edge {} is not a number: write edges such as 2.5:4", quoted(edge)))
        };
        Bins::try_from(text.trim_matches(':').split(':').map(edge).collect::<Result<Vec<_>, _>>()?).map(Self::Edges)
    }
}

/// What parts the cells of a row.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[cfg_attr(not(target_arch = "wasm32"), derive(clap::ValueEnum))]
#[repr(u8)]
#[expect(missing_docs, reason = "each is its own name")]
pub enum Separator {
    Comma = b',',
    Semicolon = b';',
    Tab = b'\t',
    Bar = b'|',
    Space = b' ',
}

impl Separator {
    /// Spaces come last, because a title may well hold the words of a header.
    pub const ALL: [Self; 5] = [Self::Comma, Self::Semicolon, Self::Tab, Self::Bar, Self::Space];
}

/// In a log without next states, each row leads to the one after it in its episode. This is what the last leads to.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[cfg_attr(not(target_arch = "wasm32"), derive(clap::ValueEnum))]
pub enum LastRow {
    /// The episode is over, as when a patient is discharged
    Ends,
    /// The log merely stops, as a shop's does today
    Cut,
    /// Every row is a whole episode, as each pull of a bandit's arm is
    Every,
}

/// Which comes first in a date that is all numbers.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[cfg_attr(not(target_arch = "wasm32"), derive(clap::ValueEnum))]
pub enum DateOrder {
    /// 01/02/2024 is the first of February
    DayFirst,
    /// 01/02/2024 is the second of January
    MonthFirst,
}

/// What becomes of labels that differ only in letter case or a full stop.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[cfg_attr(not(target_arch = "wasm32"), derive(clap::ValueEnum))]
pub enum Lookalikes {
    /// They are one label, spelled as it was first met
    Merge,
    /// They are different labels
    Keep,
}

/// What becomes of rows that look like totals.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[cfg_attr(not(target_arch = "wasm32"), derive(clap::ValueEnum))]
pub enum Totals {
    /// They are left out
    Skip,
    /// They are steps like any other
    Keep,
}

/// Whether the column of ends also marks where episodes ran out of time.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum TimeLimit {
    /// It does not: every end is a true one.
    None,
    /// An episode that is marked as ended on this step, counted from 1, was only cut short.
    Step(u32),
}
