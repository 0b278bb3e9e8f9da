//! The next states of a log that has no column of them: each row leads to the one after it in its episode.

use super::{LastRow, Options, Remedy, Role, error::Fault};
use crate::learn::replay::Log;

/// In place of a next state: the row after will tell.
pub const AWAITED: u32 = u32::MAX;
/// In place of a next state: the episode was cut short here, so only a final observation can tell.
pub const CUT_SHORT: u32 = u32::MAX - 1;
/// In place of an action: the row holds only the state in which its episode stopped.
pub const FINAL_OBSERVATION: u32 = u32::MAX;
/// In place of an action: the row is incomplete. It only tells where the row before it led.
pub const INCOMPLETE: u32 = u32::MAX - 1;

/// Fills in the next states of `log`, whose rows are in order and stand on these `lines`, and drops its final
/// observations. An episode that goes on past its end is refused, with these `remedies` for a wrong order.
pub(super) fn link(log: &mut Log, lines: &[u32], options: &Options, remedies: &[Remedy]) -> Result<(), Fault> {
    let refuse =
        |row: usize, cause: String, remedies: &[Remedy]| Err(Fault::new(cause, remedies).at(lines[row] as usize, 1));
    let (missing, ends) = (log.states.number(""), options.last_row == Some(LastRow::Ends));
    let mut has_stopped = Vec::from_iter(log.rows.iter().map(|row| row.ended || row.next == CUT_SHORT));
    let neighbours = Vec::from_iter(log.neighbours());
    for &[earlier, later] in &neighbours {
        if log.rows[later].action == FINAL_OBSERVATION {
            has_stopped[later] = has_stopped[earlier];
        }
        // Without a column of episodes, the row after a marked end begins the next one.
        if log.rows[earlier].action == FINAL_OBSERVATION && (log.has_episodes || !has_stopped[earlier]) {
            if !options.skips_incomplete {
                let cause = format!("row {} has no action and no reward, but its episode goes on", lines[earlier]);
                return refuse(earlier, cause, &[Remedy::SkipIncomplete]);
            }
            log.rows[earlier].action = INCOMPLETE;
        }
    }
    for [earlier, later] in neighbours {
        let (after, before) = (log.rows[later], &mut log.rows[earlier]);
        if before.action == FINAL_OBSERVATION {
            continue;
        } else if after.action == FINAL_OBSERVATION {
            before.ended |= ends && before.next == AWAITED;
            before.next = after.state;
        } else if !has_stopped[earlier] {
            before.next = after.state;
        } else if log.has_episodes {
            let mark = if before.ended { Role::Ended } else { Role::CutShort };
            let cause = format!("row {} comes after the end of its episode, on row {}", lines[later], lines[earlier]);
            return refuse(later, cause, &[remedies, &[Remedy::NoColumn(mark)]].concat());
        }
    }
    log.rows.retain(|row| row.action != FINAL_OBSERVATION);
    for row in log.rows.iter_mut().filter(|row| row.next >= CUT_SHORT) {
        (row.ended, row.next) = (row.ended || (ends && row.next == AWAITED), missing);
    }
    Ok(())
}
