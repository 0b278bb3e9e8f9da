//! The cells of an `.xlsx` workbook.

use std::{
    fmt::Write,
    io::{BufReader, Cursor},
};

use calamine::{DataRef, ExcelDateTime, Reader, SheetType};
use chrono::NaiveTime;
use quick_xml::events::Event;
use zip::ZipArchive;

use super::{
    package::{Sheets, damaged},
    text::{SheetText, Stop, write_number},
};

/// The days up to the year 9999.
const MAX_DAYS: f64 = 2_958_466.0;

pub(super) struct Xlsx<'a> {
    book: calamine::Xlsx<Cursor<&'a [u8]>>,
    names: std::vec::IntoIter<String>,
    current: String,
}

impl<'a> Xlsx<'a> {
    pub fn new(bytes: &'a [u8]) -> Result<Self, Stop> {
        check_shared_strings(bytes)?;
        let book = calamine::Xlsx::new(Cursor::new(bytes))?;
        let tables = book.sheets_metadata().iter().filter(|sheet| sheet.typ == SheetType::WorkSheet);
        let names = Vec::from_iter(tables.map(|sheet| sheet.name.clone())).into_iter();
        Ok(Self { book, names, current: String::new() })
    }
}

impl Sheets for Xlsx<'_> {
    fn next_sheet(&mut self) -> Result<Option<String>, Stop> {
        Ok(self.names.next().inspect(|name| self.current.clone_from(name)))
    }

    /// Cell by cell, since a whole range takes memory for every empty cell within its corners.
    fn cells(&mut self, text: &mut SheetText) -> Result<(), Stop> {
        let (mut cells, mut written) = (self.book.worksheet_cells_reader(&self.current)?, String::new());
        while let Some(cell) = cells.next_cell()? {
            written.clear();
            match cell.get_value() {
                DataRef::Int(number) => written += &number.to_string(),
                DataRef::Float(number) => write_number(&mut written, *number),
                DataRef::String(own) | DataRef::DateTimeIso(own) | DataRef::DurationIso(own) => written += own,
                DataRef::SharedString(shared) => written += shared,
                DataRef::Bool(is_true) => written += if *is_true { "TRUE" } else { "FALSE" },
                DataRef::DateTime(time) => write_time(&mut written, time),
                DataRef::Error(error) => written += &error.to_string(),
                DataRef::Empty => {}
            }
            let (row, column) = cell.get_position();
            text.push(row.into(), column.into(), &written)?;
        }
        Ok(())
    }
}

/// Refuses a shared string that has no text element. calamine skips one, so cells would get the texts of others.
fn check_shared_strings(bytes: &[u8]) -> Result<(), Stop> {
    let mut archive = ZipArchive::new(Cursor::new(bytes))?;
    let name = archive.file_names().find(|name| name.eq_ignore_ascii_case("xl/sharedStrings.xml"));
    let Some(name) = name.map(str::to_owned) else { return Ok(()) };
    let mut xml = quick_xml::Reader::from_reader(BufReader::new(archive.by_name(&name)?));
    xml.config_mut().expand_empty_elements = true;
    let (mut buffer, mut has_text) = (Vec::new(), false);
    loop {
        buffer.clear();
        match xml.read_event_into(&mut buffer)? {
            Event::Start(tag) if tag.local_name().as_ref() == b"t" => has_text = true,
            Event::End(tag) if tag.local_name().as_ref() == b"si" && !std::mem::take(&mut has_text) => {
                return Err(Stop::Fault(damaged("one of its shared strings has no text")));
            }
            Event::Eof => return Ok(()),
            _ => {}
        }
    }
}

/// Writes a date or a time of day in ISO 8601, and a duration as its number of days.
fn write_time(cell: &mut String, time: &ExcelDateTime) {
    let days = time.as_f64();
    match (time.is_datetime() && (0.0..MAX_DAYS).contains(&days)).then(|| time.as_datetime()).flatten() {
        None => return write_number(cell, days),
        Some(time) if days < 1.0 => write!(cell, "{}", time.time()),
        Some(time) if time.time() == NaiveTime::MIN => write!(cell, "{}", time.date()),
        Some(time) => write!(cell, "{time}"),
    }
    .ok();
}
