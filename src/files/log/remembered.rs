//! A log written out again, with the state of a memory beside each row.

use std::io::{self, Write};

use super::{Reader, beside};
use crate::{learn::replay::Log, mdp::MAX_MEMORY_STATES};

const ADDED: [&str; 1] = ["memory"];

/// Writes the rows that `reader` [kept](Reader::keep_records), in the order of its file. `states` are those of
/// [`Log::memory_states`] for the `log` that it read. A row with no action has no memory before it.
pub fn write(sink: &mut dyn Write, reader: &Reader, log: &Log, states: &[[u32; 2]]) -> io::Result<()> {
    let numbers = Vec::from_iter((0..MAX_MEMORY_STATES).map(|state| [state.to_string()]));
    let (blank, records) = ([String::new()], reader.records());
    let mut added = vec![&blank; records.iter().len()];
    for (row, &[before, _]) in log.rows.iter().zip(states) {
        added[row.place as usize] = &numbers[before as usize];
    }
    beside::write(sink, reader.dialect(), ADDED, records.iter().zip(added))
}

/// Whether `opening` is that of a file that [`write`] made. Someone's own table may also end in a column called
/// `memory`, so its cells must look like memory states too.
pub fn is_opening(opening: &str) -> bool {
    let mut lines = opening[..opening.rfind('\n').unwrap_or(0)].lines();
    let is_ours = lines.next().is_some_and(|header| beside::ends_with(header, &ADDED));
    let cells = Vec::from_iter(lines.filter_map(|line| line.rsplit(beside::SEPARATORS).next()));
    let is_state = |cell: &&str| cell.is_empty() || cell.parse().is_ok_and(|state: u32| state < MAX_MEMORY_STATES);
    is_ours && cells.contains(&"0") && cells.iter().all(is_state)
}
