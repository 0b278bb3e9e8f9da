//! A sheet's cells as lines of text.

use std::fmt::Write;

use super::{
    NO_THOUSANDS,
    package::{damaged, unpacks_too_far},
};
use crate::{
    files::log::{MAX_ROW_BYTES, dialect::OPENING},
    words::count,
};

/// The most rows times columns, from the top left corner to the furthest cells that are not empty.
const MAX_CELLS: u64 = 50_000_000;

/// Why a sheet was not read to its end.
pub(super) enum Stop {
    /// No more of it is wanted.
    #[cfg_attr(target_arch = "wasm32", expect(dead_code, reason = "the page reads every sheet whole"))]
    Enough,
    Fault(String),
}

impl<E: std::error::Error> From<E> for Stop {
    fn from(error: E) -> Self {
        Self::Fault(damaged(error))
    }
}

/// Takes cells in reading order, and hands on their text in chunks of whole rows.
pub(super) struct SheetText<'a> {
    take: &'a mut dyn FnMut(Vec<u8>) -> Result<(), Stop>,
    chunk: Vec<u8>,
    /// How many bytes may be made in all, and how many have been handed on.
    allowance: u64,
    handed: u64,
    /// The row under way, where it starts in the chunk, and how many of its cells are written.
    row: u64,
    row_start: usize,
    columns: u64,
    /// The most cells of any row so far. Each row is filled up to this, so that none is narrower than its header.
    width: u64,
}

impl<'a> SheetText<'a> {
    pub fn new(allowance: u64, take: &'a mut dyn FnMut(Vec<u8>) -> Result<(), Stop>) -> Self {
        Self { take, chunk: Vec::new(), allowance, handed: 0, row: 0, row_start: 0, columns: 0, width: 0 }
    }

    /// Adds the `cell` at this `row` and `column`, each counted from 0.
    pub fn push(&mut self, row: u64, column: u64, cell: &str) -> Result<(), Stop> {
        if cell.is_empty() {
            return Ok(());
        }
        let (height, width) = (row.saturating_add(1), self.width.max(column.saturating_add(1)));
        if height.saturating_mul(width) > MAX_CELLS {
            let [height, width, limit] = [height, width, MAX_CELLS].map(count);
            return Err(Stop::Fault(format!(
                "the sheet reaches row {height} and column {width}, which passes the limit of {limit} cells: clear any \
                 stray cell out there, or save the sheet as “CSV UTF-8”"
            )));
        }
        if (row, column) < (self.row, self.columns) {
            return Err(Stop::Fault(damaged("its cells are out of order")));
        }
        if row > self.row {
            self.end_row(row - self.row);
            if self.chunk.len() as u64 >= OPENING && !(self.handed == 0 && self.chunk.trim_ascii().is_empty()) {
                self.handed += self.chunk.len() as u64;
                (self.take)(std::mem::take(&mut self.chunk))?;
            }
            (self.row, self.row_start) = (row, self.chunk.len());
        }
        self.width = width;
        self.fill_to(column + 1);
        // A line break inside a cell would put every later line number off its row.
        let bytes = cell.bytes().map(|byte| if matches!(byte, b'\t' | b'\n' | b'\r' | 0) { b' ' } else { byte });
        if cell.contains('"') {
            let doubled = bytes.flat_map(|byte| std::iter::repeat_n(byte, 1 + usize::from(byte == b'"')));
            self.chunk.extend([b'"'].into_iter().chain(doubled).chain([b'"']));
        } else {
            self.chunk.extend(bytes);
        }
        if self.handed + self.chunk.len() as u64 > self.allowance {
            return Err(Stop::Fault(unpacks_too_far(self.allowance)));
        }
        check_row(row, self.chunk.len() - self.row_start)
    }

    /// Hands on the last chunk.
    pub fn finish(mut self) -> Result<(), Stop> {
        self.end_row(1);
        (self.take)(self.chunk)
    }

    /// Writes the tabs that bring the row up to so many `columns`.
    fn fill_to(&mut self, columns: u64) {
        self.chunk.extend(std::iter::repeat_n(b'\t', columns.saturating_sub(self.columns.max(1)) as usize));
        self.columns = columns;
    }

    fn end_row(&mut self, lines: u64) {
        self.fill_to(self.width);
        self.chunk.extend(std::iter::repeat_n(b'\n', lines as usize));
        self.columns = 0;
    }
}

/// Refuses the `row`, counted from 0, if so many `bytes` are too many for it.
pub(super) fn check_row(row: u64, bytes: usize) -> Result<(), Stop> {
    if bytes as u64 <= MAX_ROW_BYTES {
        return Ok(());
    }
    let row = row.saturating_add(1);
    Err(Stop::Fault(format!("row {row} is longer than {} bytes, which is the limit", count(MAX_ROW_BYTES))))
}

/// Writes `number` so that it reads the same whichever decimal mark the sheet's text cells have.
pub(super) fn write_number(cell: &mut String, number: f64) {
    let is_usual = number == 0.0 || (1e-9..1e21).contains(&number.abs());
    if is_usual { write!(cell, "{number}") } else { write!(cell, "{number:e}") }.ok();
    // A formula leaves 0.30000000000000004 where the sheet shows 0.3, and the two must be one label.
    if is_usual && cell.len() > 16 && number.fract() != 0.0 {
        let shown = format!("{number:.14e}").parse::<f64>().map(|shown| shown.to_string());
        if let Some(shown) = shown.ok().filter(|shown| shown.len() <= 12) {
            *cell = shown;
        }
    }
    if is_usual && (1.0..1000.0).contains(&number.abs()) && cell.split_once('.').is_some_and(|it| it.1.len() == 3) {
        cell.push_str(NO_THOUSANDS);
    }
}
