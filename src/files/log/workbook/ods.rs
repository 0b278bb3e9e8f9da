//! The cells of an `.ods` workbook, straight from its XML.
//!
//! calamine reads this format only whole, with every repeat of a row or a cell spelled out, so a file of a few hundred
//! bytes could fill the memory before any limit applied.

use std::io::BufRead;

use quick_xml::events::{BytesStart, Event};

use super::{
    is_error,
    package::{Sheets, damaged},
    text::{SheetText, Stop, check_row, write_number},
};
use crate::files::log::MAX_ROW_BYTES;

pub(super) struct Ods<R> {
    xml: quick_xml::Reader<R>,
}

/// A cell, which stands in so many columns from its own on.
#[derive(Default)]
struct Cell {
    column: u64,
    repeats: u64,
    text: String,
    /// Whether `text` is its value. If not, the paragraphs inside it are.
    has_value: bool,
    is_error: bool,
}

impl<R: BufRead> Ods<R> {
    pub fn new(content: R) -> Self {
        let mut xml = quick_xml::Reader::from_reader(content);
        xml.config_mut().expand_empty_elements = true;
        Self { xml }
    }

    /// Reads to the end of a `cell` whose start has been read.
    fn finish_cell(&mut self, cell: &mut Cell, row: u64, buffer: &mut Vec<u8>) -> Result<(), Stop> {
        // Only paragraphs directly inside the cell are its text. Those deeper belong to a comment or a drawing.
        let (mut depth, mut is_text) = (0_u32, false);
        loop {
            buffer.clear();
            match self.xml.read_event_into(buffer)? {
                Event::Start(tag) => {
                    let name = tag.local_name();
                    is_text |= depth == 0 && name.as_ref() == b"p" && !cell.has_value;
                    depth += 1;
                    let spaces = match name.as_ref() {
                        _ if !is_text => 0,
                        b"p" => u64::from(!cell.text.is_empty()),
                        b"s" => repeats(&tag, b"c")?.min(MAX_ROW_BYTES),
                        b"tab" | b"line-break" => 1,
                        _ => 0,
                    };
                    cell.text.extend(std::iter::repeat_n(' ', spaces as usize));
                }
                Event::Text(text) if is_text => cell.text += &text.unescape()?,
                Event::End(_) if depth == 0 => break,
                Event::End(_) => (depth, is_text) = (depth - 1, is_text && depth > 1),
                Event::Eof => return Err(cut_short()),
                _ => {}
            }
            check_row(row, cell.text.len())?;
        }
        if cell.is_error && !is_error(&cell.text) {
            cell.text = "#VALUE!".to_owned();
        }
        Ok(())
    }
}

impl<R: BufRead> Sheets for Ods<R> {
    fn next_sheet(&mut self) -> Result<Option<String>, Stop> {
        let mut buffer = Vec::new();
        loop {
            buffer.clear();
            match self.xml.read_event_into(&mut buffer)? {
                Event::Start(tag) if tag.local_name().as_ref() == b"table" => {
                    if let Some(name) = attribute(&tag, b"name")? {
                        return Ok(Some(name));
                    }
                }
                Event::Eof => return Ok(None),
                _ => {}
            }
        }
    }

    fn cells(&mut self, text: &mut SheetText) -> Result<(), Stop> {
        let (mut buffer, mut inner, mut cells) = (Vec::new(), Vec::new(), Vec::<Cell>::new());
        let (mut row, mut rows, mut column, mut bytes) = (0_u64, 1, 0_u64, 0);
        loop {
            buffer.clear();
            match self.xml.read_event_into(&mut buffer)? {
                Event::Start(tag) if tag.local_name().as_ref() == b"table-row" => {
                    (rows, column, bytes) = (repeats(&tag, b"number-rows-repeated")?, 0, 0);
                }
                Event::Start(tag) if matches!(tag.local_name().as_ref(), b"table-cell" | b"covered-table-cell") => {
                    let mut cell = Cell::starting(&tag, column)?;
                    self.finish_cell(&mut cell, row, &mut inner)?;
                    (column, bytes) = (column.saturating_add(cell.repeats), bytes + cell.text.len());
                    check_row(row, bytes)?;
                    cells.extend((!cell.text.is_empty()).then_some(cell));
                }
                Event::End(tag) if tag.local_name().as_ref() == b"table-row" => {
                    // A sheet usually ends in a million repeats of an empty row, which cost nothing here.
                    for repeat in (0..rows).take_while(|_| !cells.is_empty()) {
                        for cell in &cells {
                            (0..cell.repeats)
                                .try_for_each(|it| text.push(row + repeat, cell.column + it, &cell.text))?;
                        }
                    }
                    row = row.saturating_add(rows);
                    cells.clear();
                }
                Event::End(tag) if tag.local_name().as_ref() == b"table" => return Ok(()),
                Event::Eof => return Err(cut_short()),
                _ => {}
            }
        }
    }
}

impl Cell {
    /// The cell in this `column`, as far as its start `tag` tells.
    fn starting(tag: &BytesStart, column: u64) -> Result<Self, Stop> {
        let mut cell = Self { column, repeats: 1, ..Self::default() };
        for attribute in tag.attributes().with_checks(false) {
            let attribute = attribute?;
            let value = || str::from_utf8(&attribute.value);
            match attribute.key.local_name().as_ref() {
                b"number-columns-repeated" => cell.repeats = value()?.parse::<u64>()?.max(1),
                b"value-type" => cell.is_error |= *attribute.value == *b"error",
                _ if !cell.text.is_empty() => {}
                b"value" => write_number(&mut cell.text, value()?.parse()?),
                b"date-value" => cell.text = value()?.trim_end_matches("T00:00:00").replace('T', " "),
                b"time-value" => cell.text = clock_time(value()?),
                b"boolean-value" => cell.text = value()?.to_uppercase(),
                b"string-value" => cell.text = quick_xml::escape::unescape(value()?)?.into_owned(),
                _ => {}
            }
        }
        if cell.is_error {
            cell.text.clear();
        }
        cell.has_value = !cell.text.is_empty();
        Ok(cell)
    }
}

/// `PT17H30M00S` as `17:30:00`.
fn clock_time(duration: &str) -> String {
    let parts = duration.strip_prefix("PT").and_then(|rest| rest.strip_suffix('S'));
    parts.map_or(duration.to_owned(), |parts| parts.replace(['H', 'M'], ":"))
}

fn attribute(tag: &BytesStart, name: &[u8]) -> Result<Option<String>, Stop> {
    let found = tag.attributes().with_checks(false).flatten().find(|it| it.key.local_name().as_ref() == name);
    found.map(|it| Ok(quick_xml::escape::unescape(str::from_utf8(&it.value)?)?.into_owned())).transpose()
}

fn repeats(tag: &BytesStart, name: &[u8]) -> Result<u64, Stop> {
    attribute(tag, name)?.map_or(Ok(1), |text| Ok(text.parse()?))
}

fn cut_short() -> Stop {
    Stop::Fault(damaged("it stops in the middle of a sheet"))
}
