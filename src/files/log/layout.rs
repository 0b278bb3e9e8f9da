//! What the opening of a log shows about the rest: its header, separator and decimal mark.

use std::{borrow::Cow, collections::HashSet, io::Read};

use csv::StringRecord;

use super::{
    Columns, Decimal,
    cells::{Rewards, quoted},
    columns::{Mismatch, NEEDED, Places},
    tidy::{Tidy, parser},
};
use crate::files::FileError;

/// Spaces come last, because a title may well hold the words of a header.
const SEPARATORS: [u8; 5] = *b",;\t| ";
/// How much of the file the layout is judged from.
pub(super) const OPENING: u64 = 128 * 1024;
/// The header is among so many first lines that are not empty.
const TITLE_LINES: usize = 100;
pub(super) const NOT_TEXT: &str = "this is not UTF-8 text: unpack it if it is compressed, or save it as “CSV UTF-8”";

/// How a log is written.
#[derive(Clone, Debug)]
pub(super) struct Layout {
    pub separator: u8,
    /// The header's line, counted from 1, and the byte at which it starts.
    pub line: usize,
    pub offset: usize,
    pub header: StringRecord,
    pub places: Places,
    /// Whether each row opens with a name that has no cell in the header, as R's `write.table` has it.
    pub has_row_names: bool,
    /// Whether spaces around a cell are padding, and not part of its label.
    pub trims: bool,
    pub rewards: Rewards,
}

impl Layout {
    /// Finds the layout of the file called `name` from its `opening`, which may be the `whole` of it.
    pub fn find(name: &str, opening: &[u8], whole: bool, columns: &Columns) -> Result<Self, FileError> {
        let (text, is_text) = text_of(opening, whole);
        let lines = lines(text);
        let mut nearest: Option<(usize, StringRecord, Mismatch)> = None;
        for separator in SEPARATORS {
            for &(line, offset, content) in &lines {
                let Some(header) = records(content, separator, true).next() else { continue };
                match columns.find(&header) {
                    Ok(places) => {
                        let usual = if separator == b';' { Decimal::Comma } else { Decimal::Point };
                        let rewards = Rewards { decimal: columns.decimal, usual };
                        let layout = Self {
                            separator,
                            line,
                            offset,
                            header,
                            places,
                            has_row_names: false,
                            trims: true,
                            rewards,
                        };
                        let end = if whole { text.len() } else { text.rfind(['\n', '\r']).unwrap_or(0).max(offset) };
                        return Ok(layout.fitted_to(&text[offset..end]));
                    }
                    Err(mismatch) if nearest.as_ref().is_none_or(|nearest| mismatch.found > nearest.2.found) => {
                        nearest = Some((line, header, mismatch));
                    }
                    Err(_) => {}
                }
            }
        }

        let (line, cause) = match nearest {
            _ if !is_text => return Err(FileError::new(name, NOT_TEXT)),
            None => return Err(FileError::new(name, "the file is empty")),
            Some((line, header, Mismatch { found: 2.., cause })) => {
                (line, format!("{cause}. The header has {}", listed(&header)))
            }
            Some(_) => {
                let (line, header) = likeliest_header(&lines).unwrap_or((lines[0].0, vec![lines[0].2].into()));
                let cause = format!(
                    "no line names the columns in the usual way. If this is the header, say which of {} is which with \
                     --state-column, --action-column, --reward-column and any --next-state-column. If not, add a \
                     header such as `state,action,reward,next_state`",
                    listed(&header)
                );
                (line, cause)
            }
        };
        Err(FileError { place: Some((line, 1)), ..FileError::new(name, cause) })
    }

    /// The label of a state or next state, whose `cell`s lie at `places`. Several are written as `name=value` pairs.
    #[inline]
    pub fn label<'a>(&self, places: &[usize], cell: impl Fn(usize) -> &'a str) -> Cow<'a, str> {
        if let [place] = places {
            return cell(*place).into();
        }
        let name = |place: usize| self.header[place].replace([' ', '=', ',', ';'], "_");
        let pairs = self.places.state.iter().zip(places).map(|(&own, &place)| format!("{}={}", name(own), cell(place)));
        Vec::from_iter(pairs).join(" ").into()
    }

    /// Learns the rest from a `sample` that starts with the header.
    fn fitted_to(mut self, sample: &str) -> Self {
        let Places { state, action, next, reward, .. } = self.places.clone();
        let rows = |trims: bool| records(sample, self.separator, trims).filter(|row| !row.as_slice().trim().is_empty());
        let trimmed: Vec<StringRecord> = rows(true).skip(1).collect();

        // Unquoted numbers before commas could as well be states, in rows that a decimal comma has made too long.
        let is_quoted = lines(sample).get(1).is_some_and(|line| line.2.starts_with('"'));
        let mut names = HashSet::new();
        let is_named = |row: &StringRecord| {
            row.len() == self.header.len() + 1
                && !row[self.header.len()].is_empty()
                && row[0].parse::<u64>().is_ok_and(|name| names.insert(name))
        };
        let has_row_names =
            (is_quoted || self.separator != b',') && !trimmed.is_empty() && trimmed.iter().all(is_named);
        let shift = usize::from(has_row_names);

        // A board whose empty cells are spaces has one length as written, but not once it is trimmed.
        let lengths = |rows: &[StringRecord]| {
            let cells =
                rows.iter().flat_map(|row| state.iter().chain(&next).filter_map(|place| row.get(place + shift)));
            cells.map(str::len).collect::<HashSet<_>>().len()
        };
        let keeps_spaces = self.separator != b' ' && lengths(&trimmed) > 1 && sample.contains(' ') && {
            let written: Vec<StringRecord> = rows(false).collect();
            let is_bare =
                |(row, bare): (&StringRecord, &StringRecord)| row.get(action + shift) == bare.get(action + shift);
            written.first() == Some(&self.header)
                && lengths(&written[1..]) == 1
                && written[1..].iter().zip(&trimmed).all(is_bare)
        };

        let shown = || trimmed.iter().find_map(|row| Decimal::shown_by(row.get(reward + shift)?));
        self.rewards.decimal = self.rewards.decimal.or_else(shown);
        (self.has_row_names, self.trims) = (has_row_names, !keeps_spaces);
        self
    }
}

/// The text that an `opening` starts with, and whether that is all of it.
fn text_of(opening: &[u8], whole: bool) -> (&str, bool) {
    let text = opening.utf8_chunks().next().map_or("", |chunk| chunk.valid());
    // Unless it is the `whole` file it may stop inside a character, which leaves up to three bytes over.
    (text, opening.len() - text.len() <= if whole { 0 } else { 3 })
}

fn records(text: &str, separator: u8, trims: bool) -> impl Iterator<Item = StringRecord> {
    parser(Tidy::new(text.as_bytes(), separator, trims), separator).into_records().map_while(Result::ok)
}

/// The number, offset and content of the first lines that are not empty.
fn lines(text: &str) -> Vec<(usize, usize, &str)> {
    let mut offset = text.len() - text.trim_start_matches('\u{feff}').len();
    let pieces = text[offset..].split_inclusive('\n').flat_map(|line| {
        let content = line.strip_suffix("\r\n").unwrap_or(line);
        let last = content.rfind('\r').map_or(0, |last| last + 1);
        line[..last].split_inclusive('\r').chain([&line[last..]])
    });
    let numbered = pieces.zip(1..).map(|(piece, line)| {
        offset += piece.len();
        (line, offset - piece.len(), piece.trim_end_matches(['\n', '\r']))
    });
    numbered.filter(|line| !line.2.trim().is_empty()).take(TITLE_LINES).collect()
}

fn listed(header: &StringRecord) -> String {
    Vec::from_iter(header.iter().filter(|name| !name.is_empty()).take(20).map(quoted)).join(", ")
}

/// The first of `lines` that is about as wide as most, and so no title. Spaces do not part cells: a title has those too.
fn likeliest_header(lines: &[(usize, usize, &str)]) -> Option<(usize, StringRecord)> {
    let width = |row: &StringRecord| row.iter().filter(|cell| !cell.is_empty()).count();
    let candidates = SEPARATORS.into_iter().filter(|&separator| separator != b' ').filter_map(|separator| {
        let rows = lines.iter().filter_map(|line| Some((line.0, records(line.2, separator, true).next()?)));
        let rows: Vec<_> = rows.filter(|row| width(&row.1) > 0).collect();
        let mut widths: Vec<usize> = rows.iter().map(|row| width(&row.1)).collect();
        widths.sort_unstable();
        let usual = *widths.get(widths.len() / 2).filter(|&&usual| usual >= NEEDED)?;
        rows.into_iter().find(|row| width(&row.1) >= NEEDED.max(usual - 1))
    });
    candidates.min_by_key(|row| row.0)
}

/// The names in what looks like the header of a log, for a person to choose among. Only a table of text has any.
pub fn headings(source: impl Read) -> Vec<String> {
    let mut opening = Vec::new();
    let is_read = source.take(OPENING).read_to_end(&mut opening).is_ok();
    let (text, is_text) = text_of(&opening, (opening.len() as u64) < OPENING);
    let header = likeliest_header(&lines(text)).filter(|_| is_read && is_text).unwrap_or_default().1;
    header.iter().filter(|name| !name.is_empty()).map(str::to_owned).collect()
}
