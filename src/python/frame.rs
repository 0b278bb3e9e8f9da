//! A data frame as the CSV file that it would be saved as, so that it follows the same rules as files do.

use std::io::Read;

use pyo3::{prelude::*, pybacked::PyBackedBytes, types::PyIterator};

use super::error;
use crate::files::channel;

/// How many parts of the file may wait to be read.
const WAITING: usize = 4;

/// A column's name, NumPy's code for its type, and its values. With labels, those are places in that list, or −1.
#[derive(FromPyObject)]
pub struct Column(String, String, PyBackedBytes, Option<Vec<String>>);

/// Writes the file a part at a time, while the command reads it on another thread.
pub struct Writer<'py> {
    /// Each gives the columns of some more rows.
    parts: Bound<'py, PyIterator>,
    sender: channel::Sender,
    needs_header: bool,
}

/// Both ends of the file of a frame that comes in `parts`. The file ends when the writer is dropped.
pub fn as_csv(parts: Bound<PyIterator>) -> (Writer, impl Read + Send + Sync + use<>) {
    let (sender, reader) = channel::open(WAITING);
    (Writer { parts, sender, needs_header: true }, reader)
}

impl Writer<'_> {
    /// Writes the next part. False if there was none, or if the reader has stopped.
    pub fn advance(&mut self) -> PyResult<bool> {
        let Some(part) = self.parts.next() else { return Ok(false) };
        let (columns, sender): (Vec<Column>, _) = (part?.extract()?, &self.sender);
        let header = std::mem::take(&mut self.needs_header);
        self.parts.py().detach(|| write(&columns, header).map(|bytes| sender.send(Ok(bytes)).is_ok())).map_err(error)
    }
}

fn write(columns: &[Column], with_header: bool) -> csv::Result<Vec<u8>> {
    let mut file = csv::WriterBuilder::new().has_headers(false).from_writer(Vec::new());
    if with_header {
        file.write_record(columns.iter().map(|column| &column.0))?;
    }
    let rows = columns.iter().map(|column| column.2.len() / if column.1 == "f4" { 4 } else { 8 }).min();
    (0..rows.unwrap_or(0)).try_for_each(|row| file.serialize(Row(columns, row)))?;
    Ok(file.into_inner().map_err(csv::IntoInnerError::into_error)?)
}

struct Row<'a>(&'a [Column], usize);

impl serde::Serialize for Row<'_> {
    fn serialize<S: serde::Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_seq(self.0.iter().map(|column| column.cell(self.1)))
    }
}

#[derive(serde::Serialize)]
#[serde(untagged)]
enum Cell<'a> {
    Text(&'a str),
    Whole(i64),
    Single(f32),
    Double(f64),
}

impl Column {
    fn cell(&self, row: usize) -> Cell<'_> {
        let Self(_, kind, bytes, labels) = self;
        let whole = || i64::from_ne_bytes(bytes.as_chunks().0[row]);
        let cell = match (&**kind, labels) {
            (_, Some(labels)) => Cell::Text(labels.get(whole() as usize).map_or("", String::as_str)),
            ("f4", _) => Cell::Single(f32::from_ne_bytes(bytes.as_chunks().0[row])),
            ("f8", _) => Cell::Double(f64::from_ne_bytes(bytes.as_chunks().0[row])),
            _ => Cell::Whole(whole()),
        };
        match cell {
            Cell::Single(number) if number.is_nan() => Cell::Text(""),
            Cell::Double(number) if number.is_nan() => Cell::Text(""),
            cell => cell,
        }
    }
}
