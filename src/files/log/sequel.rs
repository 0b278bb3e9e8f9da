//! The next states of a log that has no column of them: each row leads to the one after it in its episode.

use super::LastRow;
use crate::learn::replay::{Log, Row};

/// In place of a next state: the row after will tell.
pub const AWAITED: u32 = u32::MAX;
/// In place of a next state: a time-out came first, so nothing will.
pub const UNKNOWN: u32 = u32::MAX - 1;

/// How the rows of a log follow one another.
pub(super) struct Sequence {
    last_row: LastRow,
    newest_first: bool,
    /// For each episode that has been met, whether its lowest row so far ends it or cuts it short.
    stops: Vec<Option<bool>>,
}

impl Sequence {
    pub fn new(last_row: LastRow, newest_first: bool) -> Self {
        Self { last_row, newest_first, stops: Vec::new() }
    }

    /// Takes note of the next `row` down the file, and says what is wrong if its episode then goes on past its end.
    pub fn admit(&mut self, row: &Row) -> Result<(), &'static str> {
        let (episode, stops) = (row.episode as usize, row.ended || row.next == UNKNOWN);
        self.stops.resize(self.stops.len().max(episode + 1), None);
        match (self.stops[episode].replace(stops), self.newest_first) {
            (Some(true), false) => Err("comes after the end of its episode. If the newest row is first, say so with \
                 --newest-first. Otherwise sort the rows by time, and give each episode a name of its own"),
            (Some(_), true) if stops => Err("ends its episode, but is not its top row. If the oldest row is first, \
                 leave out --newest-first. Otherwise sort the rows by time, and give each episode a name of its own"),
            _ => Ok(()),
        }
    }

    /// Fills in the next states of `log`, and drops the rows that have none. Gives how many those are.
    pub fn link(&self, log: &mut Log) -> u64 {
        if self.newest_first {
            log.rows.reverse();
        }
        let (mut later, end, before) = (Vec::new(), log.states.number(""), log.rows.len());
        for row in log.rows.iter_mut().rev() {
            later.resize(later.len().max(row.episode as usize + 1), None);
            let sequel = later[row.episode as usize].replace(row.state);
            row.ended |= sequel.is_none() && row.next == AWAITED && self.last_row == LastRow::Ends;
            row.next = if row.ended { end } else { sequel.filter(|_| row.next == AWAITED).unwrap_or(UNKNOWN) };
        }
        log.rows.retain(|row| row.next != UNKNOWN);
        (before - log.rows.len()) as u64
    }
}
