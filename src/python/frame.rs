//! A data frame as the CSV file that it would be saved as, so that it follows the same rules as files do.

use std::{
    io::{self, PipeReader, Write},
    thread,
};

use pyo3::{prelude::*, pybacked::PyBackedBytes};

/// A column's name, NumPy's code for its type, and its values. With labels, those are places in that list, or −1.
#[derive(FromPyObject)]
pub struct Column(String, String, PyBackedBytes, Option<Vec<String>>);

/// The file, which a second thread writes while it is being read.
pub fn as_csv(columns: Vec<Column>) -> PyResult<PipeReader> {
    let (reader, writer) = io::pipe()?;
    // An error means that the reader has stopped, and it says why.
    thread::Builder::new().spawn(move || write(&columns, writer).is_ok())?;
    Ok(reader)
}

fn write(columns: &[Column], sink: impl Write) -> csv::Result<()> {
    let mut file = csv::WriterBuilder::new().buffer_capacity(1 << 16).from_writer(sink);
    file.write_record(columns.iter().map(|column| &column.0))?;
    let rows = columns.iter().map(|column| column.2.len() / if column.1 == "f4" { 4 } else { 8 }).min();
    for row in 0..rows.unwrap_or(0) {
        file.serialize(Row(columns, row))?;
    }
    Ok(file.flush()?)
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
