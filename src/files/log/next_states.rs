//! The next states of a log that has no column of them: each row leads to the one after it in its episode.

use super::{LastRow, Remedy, Role, error::Fault};
use crate::learn::replay::Log;

/// In place of a next state: the row after will tell.
pub const AWAITED: u32 = u32::MAX;
/// In place of a next state: the episode was cut short here, so only a final observation can tell.
pub const CUT_SHORT: u32 = u32::MAX - 1;
/// In place of an action: the row holds only the state in which its episode stopped.
pub const FINAL_OBSERVATION: u32 = u32::MAX;

/// Fills in the next states of `log`, whose rows are in order and stand on these `lines`, and drops its final
/// observations. An episode that goes on past its end is refused, with these `remedies` for a wrong order.
pub(super) fn link(log: &mut Log, lines: &[u32], last_row: LastRow, remedies: &[Remedy]) -> Result<(), Fault> {
    let refuse = |row: usize, cause: &str, remedies: &[Remedy]| {
        Err(Fault::new(format!("row {} {cause}", lines[row]), remedies).at(lines[row] as usize, 1))
    };
    let (missing, ends) = (log.states.number(""), last_row == LastRow::Ends);
    let mut has_stopped = Vec::from_iter(log.rows.iter().map(|row| row.ended || row.next == CUT_SHORT));
    for [earlier, later] in Vec::from_iter(log.neighbours()) {
        let (after, before) = (log.rows[later], &mut log.rows[earlier]);
        if before.action == FINAL_OBSERVATION {
            // Without a column of episodes, the row after a marked end begins the next one.
            if log.has_episodes || !has_stopped[earlier] {
                return refuse(earlier, "has no action and no reward, but its episode goes on", &[]);
            }
        } else if after.action == FINAL_OBSERVATION {
            has_stopped[later] = has_stopped[earlier];
            before.ended |= ends && before.next == AWAITED;
            before.next = after.state;
        } else if !has_stopped[earlier] {
            before.next = after.state;
        } else if log.has_episodes {
            let mark = if before.ended { Role::Ended } else { Role::CutShort };
            let cause = format!("comes after the end of its episode, on row {}", lines[earlier]);
            return refuse(later, &cause, &[remedies, &[Remedy::NoColumn(mark)]].concat());
        }
    }
    log.rows.retain(|row| row.action != FINAL_OBSERVATION);
    for row in log.rows.iter_mut().filter(|row| row.next >= CUT_SHORT) {
        (row.ended, row.next) = (row.ended || (ends && row.next == AWAITED), missing);
    }
    Ok(())
}
