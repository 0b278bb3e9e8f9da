//! What became of a log's rows, for every report to tell.

use crate::words::{counted, quoted};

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
        let order =
            self.order.map(|order| {
                match &self.time {
            Some(time) if self.has_ties => {
                format!(
                    "Next states come from the following row by {}. File order is assumed where that ties",
                    quoted(time)
                )
            }
            Some(time) => format!("Next states come from the following row by {}", quoted(time)),
            None if order == RowOrder::NewestFirst => {
                "Next states come from the row above. No column gives the time, so file order is assumed: that the log \
                 runs newest first".to_owned()
            }
            None => "Next states come from the following row. No column gives the time, so file order is assumed: that \
                     the log runs oldest first".to_owned(),
        }
            });
        let unless_none = |number: u64, remark: String| (number > 0).then_some(remark);
        let (cut, ends) = (counted(self.cut, "row"), counted(self.implied_ends, "state"));
        let remarks = [
            self.sheet.as_ref().map(|sheet| format!("Read the sheet {}", quoted(sheet))),
            order,
            (self.order.is_some() && self.time.is_none() && !self.has_episodes)
                .then(|| "This also assumes that no two patients, machines or games take turns in it".to_owned()),
            unless_none(
                self.restarts,
                format!("Time starts again, so the log has {}", counted(self.restarts + 1, "episode")),
            ),
            unless_none(self.totals, format!("Left out {} of totals", counted(self.totals, "row"))),
            unless_none(self.incomplete, format!("Left out {}", counted(self.incomplete, "incomplete row"))),
            unless_none(
                self.cut,
                if self.drops_cut {
                    format!("Left out {cut} with no next state")
                } else {
                    format!("Used only the reward of {cut} with no next state")
                },
            ),
            unless_none(
                self.implied_ends,
                format!("No column marks ends, so episodes end where the log never goes on: in {ends}"),
            ),
            unless_none(
                self.at_limit,
                crate::words::plural!(
                    self.at_limit,
                    "Left out 1 row at the step where the longest episodes were cut",
                    "Left out {n} rows at the step where the longest episodes were cut"
                ),
            ),
            self.lookalikes.clone(),
        ];
        let bins = self.bins.iter().map(|(column, labels)| match &labels[..] {
            [first, second, _, _, _, _, _, _, _, _, _, .., last] => {
                format!("Put {} in {} bins: {first}, {second}, …, {last}", quoted(column), labels.len())
            }
            _ => format!("Put {} in {}: {}", quoted(column), counted(labels.len() as u64, "bin"), labels.join(", ")),
        });
        remarks.into_iter().flatten().chain(bins).collect()
    }
}
