//! Writing someone's table out again as CSV, with columns of ours beside its own.

use std::io::{self, Write};

use super::{Dialect, Separator, cells::is_number, kept::KeptRow, workbook};
use crate::files::spreadsheet::{inert, mark_encoding};

/// What may part the cells of such a file.
pub(super) const SEPARATORS: [char; 4] = [',', ';', '\t', '|'];

/// Writes `rows` of a table in this `dialect`, with their own separator. Each has a cell for each `added` column.
pub(super) fn write<'a, const ADDED: usize>(
    sink: &mut dyn Write,
    dialect: &'a Dialect,
    added: [&str; ADDED],
    rows: impl Iterator<Item = (KeptRow<'a>, &'a [String; ADDED])> + Clone,
) -> io::Result<()> {
    let Dialect { names, separator, sheet, .. } = dialect;
    let separator = if sheet.is_some() || *separator == Separator::Space { Separator::Comma } else { *separator };
    let texts = rows.clone().flat_map(|(own, added)| added.iter().map(|cell| &**cell).chain([own.text]));
    mark_encoding(sink, texts.chain(names.iter().map(|name| &**name)))?;

    let mut writer = csv::WriterBuilder::new().delimiter(separator as u8).from_writer(sink);
    let width = rows.clone().map(|row| row.0.cells().len()).fold(names.len(), usize::max);
    let mut write = |own: &mut dyn Iterator<Item = &str>, added: &[String]| {
        let own = own.map(|cell| if sheet.is_some() { workbook::shown(cell) } else { cell });
        let mut write_cell = |cell: &str| {
            let safe = inert(cell);
            // A spreadsheet reads `-5,00 €` as the number that it is.
            writer.write_field(if safe != cell && is_number(cell) { cell } else { &safe })
        };
        own.chain(std::iter::repeat("")).take(width).try_for_each(&mut write_cell)?;
        added.iter().try_for_each(|cell| write_cell(cell))?;
        writer.write_record(None::<&[u8]>)
    };
    let unused = |name: &str| {
        let spelled = (1..).map(|copy| if copy == 1 { name.to_owned() } else { format!("{name}_{copy}") });
        spelled.into_iter().find(|name| !names.iter().any(|own| own.eq_ignore_ascii_case(name))).unwrap_or_default()
    };
    write(&mut names.iter().map(|name| &**name), &added.map(unused))?;
    rows.into_iter().try_for_each(|(own, added)| write(&mut own.cells(), added))?;
    writer.flush()
}

/// Whether `header` ends in these `added` columns.
pub(super) fn ends_with(header: &str, added: &[&str]) -> bool {
    let last = header.rsplit(SEPARATORS).map(|name| name.split('_').next().unwrap_or(name));
    last.take(added.len()).eq(added.iter().rev().copied())
}
