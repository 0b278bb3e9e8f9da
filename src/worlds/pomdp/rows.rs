//! The `T` or `O` entries of a `.pomdp` file: a distribution for each action and state.

use std::ops::Range;

use super::tokens::{Fault, Token};
use crate::{
    mdp::MAX_OUTCOMES,
    words::count,
    worlds::table::{Probability, distribution},
};

/// How far a sum may miss 1, however its terms are written.
const ROUNDING: f64 = 1e-4;

pub(super) struct Rows<'a> {
    actions: usize,
    rows: Vec<Row<'a>>,
    /// How many probabilities the entries so far stand for.
    written: usize,
}

#[derive(Clone, Default)]
pub(super) struct Row<'a> {
    /// Columns and their probabilities, in the order written. The last for a column counts.
    cells: Vec<(u32, f64)>,
    /// Whether the episode ends instead.
    pub resets: bool,
    /// Where it was last written to.
    source: Option<Token<'a>>,
}

/// What an entry does to each of its rows.
#[derive(Clone, Copy)]
pub(super) enum Change<'c> {
    /// Sets one column.
    Cell(usize, f64),
    /// Sets the whole row to these columns and probabilities.
    Whole(&'c [(u32, f64)]),
    /// Makes the state's own column certain.
    Identity,
    /// Ends the episode.
    Reset,
}

impl<'a> Rows<'a> {
    pub fn new(actions: usize, states: usize) -> Self {
        Self { actions, rows: vec![Row::default(); actions * states], written: 0 }
    }

    pub fn row(&mut self, action: usize, state: usize) -> &mut Row<'a> {
        &mut self.rows[state * self.actions + action]
    }

    /// Applies the `change` that is written at `source` to the rows of some `actions` and `states`.
    pub fn change(
        &mut self,
        actions: Range<usize>,
        states: Range<usize>,
        change: Change,
        source: Token<'a>,
    ) -> Result<(), Fault> {
        let each = if let Change::Whole(cells) = change { cells.len().max(1) } else { 1 };
        self.written = self.written.saturating_add((actions.len() * states.len()).saturating_mul(each));
        if self.written > MAX_OUTCOMES {
            let limit = count(MAX_OUTCOMES as u64);
            return Err(
                source.fault(format!("the entries come to more than {limit} probabilities, which is the limit"))
            );
        }
        for (state, action) in states.flat_map(|state| actions.clone().map(move |action| (state, action))) {
            let row = self.row(action, state);
            (row.resets, row.source) = (matches!(change, Change::Reset), Some(source));
            match change {
                Change::Cell(column, probability) => row.cells.push((column as u32, probability)),
                Change::Whole(cells) => row.cells = cells.to_vec(),
                Change::Identity => row.cells = vec![(state as u32, 1.0)],
                Change::Reset => row.cells.clear(),
            }
        }
        Ok(())
    }
}

impl Row<'_> {
    /// Takes out the columns that can occur, in order, each with its probability. `name` says which row this is.
    pub fn finish(&mut self, name: impl Fn() -> String) -> Result<Vec<(u32, f64)>, Fault> {
        let source = self.source.ok_or_else(|| Fault::unplaced(format!("no entry gives these: {}", name())))?;
        let mut cells = std::mem::take(&mut self.cells);
        cells.reverse();
        cells.sort_by_key(|cell| cell.0);
        cells.dedup_by_key(|cell| cell.0);
        cells.retain(|cell| cell.1 > 0.0);
        let shares = normalised(cells.iter().map(|cell| cell.1).collect());
        let shares = shares.map_err(|cause| source.fault(format!("{}: {cause}", name())))?;
        Ok(cells.iter().map(|cell| cell.0).zip(shares).collect())
    }
}

/// The distribution that some `typed` probabilities stand for, if only rounding keeps their sum from 1.
pub(super) fn normalised(typed: Vec<f64>) -> Result<Vec<f64>, String> {
    let sum: f64 = typed.iter().sum();
    if (sum - 1.0).abs() <= ROUNDING {
        return Ok(typed.into_iter().map(|probability| probability / sum).collect());
    }
    distribution(&Vec::from_iter(typed.into_iter().map(Probability::Number)))
}
