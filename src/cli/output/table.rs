//! An aligned table that takes no more memory than the text of its cells.

use std::io::{self, Write};

use unicode_width::UnicodeWidthStr;

use super::escape;

/// The widest that a column gets. A longer cell overflows, or one huge label would pad every row with spaces.
const MAX_WIDTH: usize = 120;
const GAP: &str = "  ";

pub struct Table {
    /// A line for each row, with a tab after each cell. Once escaped, a cell holds neither.
    text: String,
    widths: Vec<usize>,
    text_columns: usize,
}

impl Table {
    /// A table whose first `text_columns` columns stand left, and the rest right.
    pub fn new(header: &[&str], text_columns: usize) -> Self {
        let mut table = Self { text: String::new(), widths: vec![0; header.len()], text_columns };
        table.push(header);
        table
    }

    /// Adds a `row`, with a cell for each column of the header.
    pub fn push(&mut self, row: &[impl AsRef<str>]) {
        for (cell, widest) in row.iter().zip(&mut self.widths) {
            let cell = escape::cell(cell.as_ref());
            if let width @ ..=MAX_WIDTH = cell.width() {
                *widest = width.max(*widest);
            }
            self.text.extend([&cell, "\t"]);
        }
        self.text.push('\n');
    }

    pub fn write(&self, out: &mut dyn Write) -> io::Result<()> {
        let (spaces, mut line) = (" ".repeat(MAX_WIDTH), String::new());
        for row in self.text.lines() {
            line.clear();
            for (column, (cell, width)) in row.split_terminator('\t').zip(&self.widths).enumerate() {
                let padding = &spaces[..width.saturating_sub(cell.width())];
                line.extend(if column < self.text_columns { [cell, padding, GAP] } else { [padding, cell, GAP] });
            }
            writeln!(out, "{}", line.trim_end())?;
        }
        Ok(())
    }
}
