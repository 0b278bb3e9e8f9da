//! CSV that is safe to open in a spreadsheet.

use std::borrow::Cow;

/// `cell` as a spreadsheet will show it: with an apostrophe in front, if it would otherwise run as a formula.
pub fn inert(cell: &str) -> Cow<'_, str> {
    let is_number = || cell.parse::<f64>().is_ok_and(f64::is_finite);
    let runs = cell.starts_with(['\t', '\r']) || (cell.trim_start().starts_with(['=', '+', '-', '@']) && !is_number());
    if runs { format!("'{cell}").into() } else { cell.into() }
}

/// A CSV file with this `header` and these `rows`, every cell [`inert`].
pub fn write<R: IntoIterator<Item = String>>(header: &[&str], rows: impl Iterator<Item = R>) -> Vec<u8> {
    let attempt = || -> csv::Result<Vec<u8>> {
        let mut writer = csv::Writer::from_writer(Vec::new());
        writer.write_record(header)?;
        for row in rows {
            for cell in row {
                writer.write_field(inert(&cell).as_bytes())?;
            }
            writer.write_record(None::<&[u8]>)?;
        }
        Ok(writer.into_inner().map_err(csv::IntoInnerError::into_error)?)
    };
    attempt().expect("every row is as long as the header, and memory takes any write")
}
