//! Telling a log that `record` wrote from a user's own, which may well have the same columns.

use std::io::{self, BufRead, BufReader, Read};

use csv::StringRecord;

use crate::files::{log, text::BYTE_ORDER_MARK};

/// Whether all of `source` is as `record` writes it. Rows of the user's own may have been added at the very end.
pub fn is_recorded(source: impl Read) -> io::Result<bool> {
    let (mut source, mut header) = (BufReader::new(source), Vec::new());
    log::Writer::new(&mut header)?.write(&Default::default())?;
    let opening = source.fill_buf()?;
    let Some(rows) = opening.strip_prefix(BYTE_ORDER_MARK.as_bytes()).unwrap_or(opening).strip_prefix(&header[..])
    else {
        return Ok(false);
    };
    let header_length = opening.len() - rows.len();
    source.consume(header_length);

    let mut reader = csv::ReaderBuilder::new().has_headers(false).from_reader(source);
    let (mut row, mut previous) = (StringRecord::new(), None);
    loop {
        match reader.read_record(&mut row) {
            Ok(false) => return Ok(true),
            Ok(true) if follows(&row, previous.as_ref()) => std::mem::swap(&mut row, previous.get_or_insert_default()),
            _ => return Ok(false),
        }
    }
}

/// Whether `row` goes on from the `previous` one or begins the next episode, and spells its cells as `record` does.
fn follows(row: &StringRecord, previous: Option<&StringRecord>) -> bool {
    let Some([episode, state, _, reward, _, "true" | "false"]) = cells(row) else { return false };
    let is_in_order = match previous.and_then(cells) {
        None => episode == "1",
        Some([same, .., next, ended]) if same == episode => next == state && ended == "false",
        Some([last, ..]) => last.parse::<u64>().is_ok_and(|last| (last + 1).to_string() == episode),
    };
    is_in_order && reward.parse::<f64>().is_ok_and(|number| number.to_string() == reward)
}

fn cells(row: &StringRecord) -> Option<[&str; 6]> {
    (row.len() == 6).then(|| std::array::from_fn(|index| &row[index]))
}
