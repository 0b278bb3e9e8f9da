//! The next states of a log that has no column of them: each row leads to the one after it in its episode.

use super::LastRow;
use crate::learn::replay::Log;

/// In place of a next state: the row after will tell.
pub const AWAITED: u32 = u32::MAX;
/// In place of a next state: a time-out came first, so nothing will.
pub const UNKNOWN: u32 = u32::MAX - 1;

/// Fills in the next states of `log`, and drops the rows that have none. Gives how many those are.
pub fn link(log: &mut Log, last_row: LastRow) -> u64 {
    if is_newest_first(log) {
        log.rows.reverse();
    }
    let (mut later, end, before) = (Vec::new(), log.states.number(""), log.rows.len());
    for row in log.rows.iter_mut().rev() {
        later.resize(later.len().max(row.episode as usize + 1), None);
        let sequel = later[row.episode as usize].replace(row.state);
        row.ended |= sequel.is_none() && row.next == AWAITED && last_row == LastRow::Ends;
        row.next = if row.ended { end } else { sequel.filter(|_| row.next == AWAITED).unwrap_or(UNKNOWN) };
    }
    log.rows.retain(|row| row.next != UNKNOWN);
    (before - log.rows.len()) as u64
}

/// Whether more episodes have their end in their top row than in their bottom one.
fn is_newest_first(log: &Log) -> bool {
    let mut ends = Vec::new();
    for row in &log.rows {
        ends.resize(ends.len().max(row.episode as usize + 1), None);
        ends[row.episode as usize].get_or_insert([row.ended; 2])[1] = row.ended;
    }
    let count = |wanted: [bool; 2]| ends.iter().filter(|&&ends| ends == Some(wanted)).count();
    log.has_episodes && count([true, false]) > count([false, true])
}
