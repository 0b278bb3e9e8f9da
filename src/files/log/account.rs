//! What became of a log's rows, which every report on a log states.

use crate::words::{count, plural, quoted};

/// The most bins of a column that are listed in full.
const LISTED_BINS: usize = 11;

/// How the rows of each episode lay in the file.
#[derive(Clone, Copy, Debug, PartialEq, Eq, serde::Serialize)]
pub enum RowOrder {
    /// From the top down.
    #[serde(rename = "oldest first")]
    OldestFirst,
    /// From the bottom up.
    #[serde(rename = "newest first")]
    NewestFirst,
    /// In neither order, so that they were sorted.
    #[serde(rename = "sorted by time")]
    Sorted,
}

/// How many rows were taken and left out, and what was assumed about them.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Account {
    /// The rows that were taken.
    pub rows: u64,
    /// Those left out because they sum up others.
    pub totals: u64,
    /// Those left out because they lack a state, an action or a reward.
    pub incomplete: u64,
    /// Those that neither end their episode nor have a next state.
    pub cut: u64,
    /// Whether those were left out.
    pub drops_cut: bool,
    /// Those that the Markov check leaves out, since other episodes were cut at their step.
    pub at_limit: u64,
    /// How the rows lay, if next states came from their order.
    pub order: Option<RowOrder>,
    /// The columns that gave that order. Without any, it was assumed.
    pub time: Option<String>,
    /// Whether some neighbouring rows have the same time.
    pub has_ties: bool,
    /// Whether a column tells episodes apart.
    pub has_episodes: bool,
    /// How many times the time starts again, in a log in which that tells episodes apart.
    pub restarts: u64,
    /// How many states were taken for ends because nothing is ever done in them.
    pub implied_ends: u64,
    /// What became of labels that look alike.
    pub lookalikes: Option<String>,
    /// The sheet that was read, if the workbook has several.
    pub sheet: Option<String>,
    /// Each column that was put in bins, with their labels.
    pub bins: Vec<(String, Vec<String>)>,
}

impl Account {
    /// The account of the same log without its cut rows.
    #[must_use]
    pub fn dropping_cut_rows(&self) -> Self {
        Self { rows: self.rows - if self.drops_cut { 0 } else { self.cut }, drops_cut: true, ..self.clone() }
    }

    /// The account of the same log as the Markov check takes it, where so many `rows` are testable.
    #[must_use]
    pub fn keeping_testable(&self, rows: usize) -> Self {
        let whole = self.dropping_cut_rows();
        Self { rows: rows as u64, at_limit: whole.rows.saturating_sub(rows as u64), ..whole }
    }

    /// How many rows were left out, for any reason.
    pub fn left_out(&self) -> u64 {
        self.totals + self.incomplete + self.at_limit + if self.drops_cut { self.cut } else { 0 }
    }

    /// A sentence for each way in which the log is not simply the rows of its file.
    pub fn remarks(&self) -> Vec<String> {
        let Self { restarts, totals, incomplete, cut, implied_ends, at_limit, .. } = *self;
        let remarks = [
            self.sheet.as_ref().map(|sheet| format!("Read the sheet {}", quoted(sheet))),
            self.order.map(|order| self.order_remark(order)),
            (self.order.is_some() && self.time.is_none() && !self.has_episodes)
                .then(|| "This also assumes that no two patients, machines or games take turns in it".to_owned()),
            (restarts > 0).then(|| format!("Time starts again, so the log has {} episodes", count(restarts + 1))),
            (totals > 0).then(|| plural!(totals, "Left out 1 row of totals", "Left out {n} rows of totals")),
            (incomplete > 0).then(|| plural!(incomplete, "Left out 1 incomplete row", "Left out {n} incomplete rows")),
            (cut > 0 && self.drops_cut)
                .then(|| plural!(cut, "Left out 1 row with no next state", "Left out {n} rows with no next state")),
            (cut > 0 && !self.drops_cut).then(|| {
                plural!(
                    cut,
                    "Used only the reward of 1 row with no next state",
                    "Used only the reward of {n} rows with no next state",
                )
            }),
            (implied_ends > 0).then(|| {
                plural!(
                    implied_ends,
                    "No column marks ends, so episodes end where the log never goes on: in 1 state",
                    "No column marks ends, so episodes end where the log never goes on: in {n} states",
                )
            }),
            (at_limit > 0).then(|| {
                plural!(
                    at_limit,
                    "Left out 1 row at the step where the longest episodes were cut",
                    "Left out {n} rows at the step where the longest episodes were cut",
                )
            }),
            self.lookalikes.clone(),
        ];
        let bins = self.bins.iter().map(|(column, labels)| {
            let listed = match &labels[..] {
                [first, second, .., last] if labels.len() > LISTED_BINS => format!("{first}, {second}, …, {last}"),
                _ => labels.join(", "),
            };
            let column = quoted(column);
            plural!(labels.len(), "Put {column} in 1 bin: {listed}", "Put {column} in {n} bins: {listed}")
        });
        remarks.into_iter().flatten().chain(bins).collect()
    }

    fn order_remark(&self, order: RowOrder) -> String {
        match self.time.as_deref().map(quoted) {
            Some(time) if self.has_ties => {
                format!("Next states come from the following row by {time}. File order is assumed where that ties")
            }
            Some(time) => format!("Next states come from the following row by {time}"),
            None if order == RowOrder::NewestFirst => String::from(
                "Next states come from the row above. No column gives the time, so file order is assumed: that the \
                 log runs newest first",
            ),
            None => String::from(
                "Next states come from the following row. No column gives the time, so file order is assumed: that \
                 the log runs oldest first",
            ),
        }
    }
}
