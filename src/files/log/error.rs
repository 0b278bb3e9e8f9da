//! Why a log cannot be read, and what could be said to read it.

use super::{Dialect, Role};
use crate::{files::FileError, words::quoted};

/// A fault in a log. Its text names no flag and no control, so that both the command line and the window can show it.
#[derive(Clone, Debug, PartialEq, thiserror::Error)]
#[error("{fault}")]
pub struct LogError {
    /// The place and the cause.
    pub fault: FileError,
    /// The options that may settle it, the likeliest first.
    pub remedies: Vec<Remedy>,
    /// The names of the columns that [`Remedy::Bins`] or [`Remedy::SplitArrays`] is for.
    pub columns: Vec<String>,
}

/// One of the [`Options`](super::Options) that may settle a fault.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Remedy {
    /// Name the column that has this role.
    Column(Role),
    /// Say that no column has this role.
    NoColumn(Role),
    /// Name the sheet.
    Sheet,
    /// Put the error's columns in bins, or say that they need none.
    Bins,
    /// Give each number in the error's columns a column of its own, which can have bins, or say that they need none.
    SplitArrays,
    /// Give the header's line.
    HeaderLine,
    /// Take next states from the order of the rows.
    LastRow,
    /// Say that every row is a whole episode.
    EveryRowEnds,
    /// Say that the newest row is first, or take that back.
    NewestFirst(bool),
    /// Give the decimal mark.
    Decimal,
    /// Say whether the day or the month comes first.
    DateOrder,
    /// Merge or keep lookalike labels.
    Lookalikes,
    /// Skip or keep rows that look like totals.
    Totals,
    /// Leave out the rows that lack a state, an action or a reward.
    SkipIncomplete,
    /// Name the column of ends that was proposed, or say that there is none.
    ConfirmEnds,
    /// Say whether ends on this step are a time limit.
    TimeLimit(u32),
}

/// A cause and its remedies, before it is known in which file.
#[derive(Clone, Debug)]
pub(super) struct Fault {
    pub cause: String,
    pub remedies: Vec<Remedy>,
    /// The line and the column, each counted from 1.
    pub place: Option<(usize, usize)>,
}

impl Fault {
    #[cold]
    pub fn new(cause: impl Into<String>, remedies: &[Remedy]) -> Self {
        Self { cause: cause.into(), remedies: remedies.to_vec(), place: None }
    }

    pub fn at(self, line: usize, column: usize) -> Self {
        Self { place: Some((line, column)), ..self }
    }

    /// The same fault, in the cell on this `line` and at this `place`.
    pub fn in_cell(self, line: usize, place: usize, dialect: &Dialect) -> Self {
        let cause = format!("row {line}, column {}: {}", quoted(&dialect.names[place]), self.cause);
        Self { cause, ..self }.at(line, place + 1)
    }

    pub fn in_file(self, name: &str) -> LogError {
        let fault = FileError { name: name.to_owned(), place: self.place, cause: self.cause };
        LogError { fault, remedies: self.remedies, columns: Vec::new() }
    }
}

impl From<FileError> for LogError {
    fn from(fault: FileError) -> Self {
        Self { fault, remedies: Vec::new(), columns: Vec::new() }
    }
}
