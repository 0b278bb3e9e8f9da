//! What became of a log's rows, for every report to tell.

use crate::words::counted;

/// How many rows were taken and left out, and where their next states came from.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Account {
    /// The rows that were taken.
    pub rows: u64,
    /// Those left out because they sum up others.
    pub totals: u64,
    /// Those left out because no row tells their next state.
    pub unfollowed: u64,
    /// `oldest first` or `newest first`, if next states came from the order of the rows.
    pub order: Option<&'static str>,
    /// Whether a column tells episodes apart.
    pub has_episodes: bool,
}

impl Account {
    /// How many rows were left out, for any reason.
    pub fn left_out(&self) -> u64 {
        self.totals + self.unfollowed
    }

    /// A sentence for each way in which the log is not simply the rows of its file.
    pub fn remarks(&self) -> Vec<String> {
        let whose =
            if self.has_episodes { "" } else { ", and that no two patients, machines or games take turns in it" };
        let order = self.order.map(|order| {
            format!("Next states come from the following row. This assumes that the log runs {order}{whose}")
        });
        let left_out = [(self.totals, "of totals"), (self.unfollowed, "with no next state")].into_iter();
        let left_out =
            left_out.filter(|it| it.0 > 0).map(|(rows, why)| format!("Left out {} {why}", counted(rows, "row")));
        order.into_iter().chain(left_out).collect()
    }
}
