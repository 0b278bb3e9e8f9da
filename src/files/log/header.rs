//! Finding the header among the first lines of a log, and with it the separator.

use csv::StringRecord;

use super::{
    Options, Separator,
    cells::is_number,
    roles::Assignment,
    tidy::{Tidy, parser},
};
use crate::files::text::without_mark;

/// The header is among so many first lines that are not empty.
const TITLE_LINES: usize = 100;

/// A line that is not empty.
#[derive(Clone, Copy, Debug)]
pub(super) struct Line<'a> {
    /// Counted from 1.
    pub number: usize,
    /// The byte at which it starts.
    pub offset: usize,
    pub text: &'a str,
}

/// Where a table starts.
#[derive(Clone, Copy, Debug)]
pub(super) struct Start<'a> {
    pub separator: Separator,
    pub line: Line<'a>,
    /// Whether that line is a header, and not the first row.
    pub is_header: bool,
}

pub(super) fn records(text: &str, separator: Separator, trims: bool) -> impl Iterator<Item = StringRecord> {
    let separator = separator as u8;
    parser(Tidy::new(text.as_bytes(), separator, trims), separator).into_records().map_while(Result::ok)
}

impl Line<'_> {
    pub fn cells(&self, separator: Separator) -> Vec<String> {
        records(self.text, separator, true).next().iter().flatten().map(str::to_owned).collect()
    }
}

/// The lines of `text` that are not empty, whichever way they end.
pub(super) fn lines(text: &str) -> impl Iterator<Item = Line<'_>> {
    let mut offset = text.len() - without_mark(text).len();
    let pieces = text[offset..].split_inclusive('\n').flat_map(|line| {
        let content = line.strip_suffix("\r\n").unwrap_or(line);
        let last = content.rfind('\r').map_or(0, |last| last + 1);
        line[..last].split_inclusive('\r').chain([&line[last..]]).filter(|piece| !piece.is_empty())
    });
    let numbered = pieces.zip(1..).map(move |(piece, number)| {
        offset += piece.len();
        Line { number, offset: offset - piece.len(), text: piece.trim_end_matches(['\n', '\r']) }
    });
    numbered.filter(|line| !line.text.trim().is_empty())
}

/// Where the table in `text` starts: at the first line that names all the columns needed, or the one that names the
/// most, or else where its shape suggests.
pub(super) fn find<'a>(text: &'a str, options: &Options) -> Option<Start<'a>> {
    let first = options.header_line.unwrap_or(0);
    let lines = Vec::from_iter(lines(text).filter(|line| line.number >= first).take(TITLE_LINES));
    let separators = options.separator.map_or(Separator::ALL.to_vec(), |separator| vec![separator]);
    let candidates = match options.header_line {
        None => &lines[..],
        Some(0) => &[],
        Some(_) => lines.get(..1)?,
    };
    let named = separators.iter().flat_map(|&separator| {
        candidates.iter().filter_map(move |&line| {
            let names = line.cells(separator);
            let found = Assignment::new(&names, options, false);
            let is_likely = !is_data(&names) && (found.fault.is_none() || found.found() >= 2);
            is_likely.then(|| ((found.fault.is_none(), found.found()), Start { separator, line, is_header: true }))
        })
    });
    let mut best: Option<((bool, usize), Start)> = None;
    for candidate in named {
        best = best.filter(|best| best.0 >= candidate.0).or(Some(candidate));
        if candidate.0 >= (true, 3) {
            break;
        }
    }
    best.map(|named| named.1).or_else(|| {
        let start = by_shape(&lines, &separators)?;
        Some(match options.header_line {
            None => start,
            Some(0) if !start.is_header => start,
            Some(line) => Start { line: lines[0], is_header: line > 0, ..start },
        })
    })
}

/// Whether `cells` are all numbers, other than the 0, 1, 2 with which pandas heads columns that have no names.
fn is_data(cells: &[String]) -> bool {
    let filled = || cells.iter().filter(|cell| !cell.is_empty());
    filled().all(|cell| is_number(cell)) && !filled().zip(0..).all(|(cell, place)| cell.parse() == Ok(place))
}

/// The rows of a table are about equally wide and have numbers in the same columns. Its header is the line above them.
fn by_shape<'a>(lines: &[Line<'a>], separators: &[Separator]) -> Option<Start<'a>> {
    let width = |cells: &[String]| cells.iter().filter(|cell| !cell.is_empty()).count();
    let tables = separators.iter().filter_map(|&separator| {
        let mut rows = Vec::from_iter(lines.iter().map(|line| (*line, line.cells(separator))));
        rows.retain(|row| width(&row.1) > 0);
        let mut widths = Vec::from_iter(rows.iter().map(|row| width(&row.1)));
        widths.sort_unstable();
        let usual = *widths.get(widths.len() / 2)?;
        rows.retain(|row| width(&row.1) >= usual.min(3).max(usual - 1));
        Some((separator, usual, rows))
    });
    // Spaces part the words of any cell, so they count only where nothing else parts the rows.
    let rank = |separator: Separator, usual: usize| if separator == Separator::Space { usual.min(2) } else { usual };
    let (separator, _, rows) = tables.rev().max_by_key(|table| rank(table.0, table.1))?;

    let has_number = |row: &[String], place: usize| row.get(place).is_some_and(|cell| is_number(cell));
    let is_numeric = |&place: &usize| 2 * rows.iter().filter(|row| has_number(&row.1, place)).count() >= rows.len();
    let numeric = Vec::from_iter((0..rows.last()?.1.len()).filter(is_numeric));
    let is_row = |row: &(Line, Vec<String>)| !numeric.is_empty() && numeric.iter().all(|&it| has_number(&row.1, it));
    let first_row = rows.iter().position(is_row).unwrap_or(1);
    Some(Start { separator, line: rows[first_row.saturating_sub(1)].0, is_header: first_row > 0 })
}
