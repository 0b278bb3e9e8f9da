//! CSV that is safe to open in a spreadsheet.

use std::{borrow::Cow, io};

use super::text::BYTE_ORDER_MARK;

/// `cell` as a spreadsheet will show it: with an apostrophe in front, if it would otherwise run as a formula.
pub fn inert(cell: &str) -> Cow<'_, str> {
    let is_number = || cell.parse::<f64>().is_ok_and(f64::is_finite);
    let runs = cell.starts_with(['\t', '\r']) || (cell.trim_start().starts_with(['=', '+', '-', '@']) && !is_number());
    if runs { format!("'{cell}").into() } else { cell.into() }
}

/// Begins a file whose cells are made of these `texts`. A file of plain ASCII gets no mark, as some readers trip on it.
pub fn mark_encoding<'a>(sink: &mut dyn io::Write, mut texts: impl Iterator<Item = &'a str>) -> io::Result<()> {
    if texts.all(str::is_ascii) { Ok(()) } else { sink.write_all(BYTE_ORDER_MARK.as_bytes()) }
}

/// Writes a CSV file with this `header` and these `rows`, every cell [`inert`], a row at a time.
pub fn write_to<R: IntoIterator<Item: AsRef<str>>>(
    sink: &mut dyn io::Write,
    header: &[&str],
    rows: impl Iterator<Item = R>,
) -> io::Result<()> {
    let mut writer = csv::Writer::from_writer(sink);
    writer.write_record(header)?;
    for row in rows {
        for cell in row {
            writer.write_field(inert(cell.as_ref()).as_bytes())?;
        }
        writer.write_record(None::<&[u8]>)?;
    }
    writer.flush()
}

/// The same file in memory, with a [`BYTE_ORDER_MARK`] if it needs one.
pub fn write<R: IntoIterator<Item = String>>(header: &[&str], rows: impl Iterator<Item = R>) -> Vec<u8> {
    let mut bytes = in_memory(|sink| write_to(sink, header, rows));
    if !bytes.is_ascii() {
        bytes.splice(..0, BYTE_ORDER_MARK.bytes());
    }
    bytes
}

/// The bytes of a CSV file that `fill` writes.
pub fn in_memory(fill: impl FnOnce(&mut dyn io::Write) -> io::Result<()>) -> Vec<u8> {
    let mut bytes = Vec::new();
    fill(&mut bytes).expect("every row is as long as the header, and memory takes any write");
    bytes
}
