//! The records of a log that are not empty, one at a time, each with its line.

use std::io::{self, BufReader, Cursor, Read, Take};

use csv::StringRecord;

use super::MAX_ROW_BYTES;
use crate::{
    files::log::{
        Dialect, Proposal, Role,
        dialect::NOT_TEXT,
        error::Fault,
        tidy::{Tidy, parser},
    },
    words::{count, plural},
};

const BUFFER: usize = 32 * 1024;

/// The bytes of a table, and a copy of those that have been read if they will be needed again.
struct Source {
    bytes: Box<dyn Read + Send + Sync>,
    copy: Option<Vec<u8>>,
}

impl Read for Source {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let length = self.bytes.read(buffer)?;
        if let Some(copy) = &mut self.copy {
            copy.try_reserve(length)?;
            copy.extend_from_slice(&buffer[..length]);
        }
        Ok(length)
    }
}

pub struct Records {
    /// The latest record.
    pub record: StringRecord,
    /// About how many bytes have been read.
    pub bytes: u64,
    header: StringRecord,
    parser: csv::Reader<Tidy<BufReader<Take<Source>>>>,
    first_line: usize,
}

impl Records {
    /// Reads past any header of the table of `proposal`, which goes on in `rest` unless it is in a workbook. It can be
    /// [read again](Self::rewind) only if it `will_rewind`.
    pub fn new(
        proposal: &mut Proposal,
        rest: impl Read + Send + Sync + 'static,
        will_rewind: bool,
    ) -> Result<Self, Fault> {
        let Proposal { dialect, workbook, opening, .. } = proposal;
        let rest = workbook.as_ref().map_or_else(|| Box::new(rest) as _, |workbook| workbook.rest(dialect));
        let bytes = Box::new(Cursor::new(std::mem::take(opening)).chain(rest));
        Self::of(Source { bytes, copy: will_rewind.then(Vec::new) }, dialect)
    }

    /// Goes back to the first record, once all have been read.
    pub fn rewind(&mut self, dialect: &Dialect) -> Result<(), Fault> {
        let copy = self.parser.get_mut().source.get_mut().get_mut().copy.take().unwrap_or_default();
        *self =
            Self { bytes: self.bytes, ..Self::of(Source { bytes: Box::new(Cursor::new(copy)), copy: None }, dialect)? };
        Ok(())
    }

    fn of(source: Source, dialect: &Dialect) -> Result<Self, Fault> {
        let separator = dialect.separator as u8;
        let tidy = Tidy::new(BufReader::with_capacity(BUFFER, source.take(0)), separator, dialect.trims);
        let (record, header) = Default::default();
        let mut records =
            Self { record, bytes: 0, header, parser: parser(tidy, separator), first_line: dialect.first_line };
        if dialect.has_header && records.advance()? {
            records.header = records.record.clone();
        }
        Ok(records)
    }

    /// Reads the next record, and says whether there was one.
    #[inline]
    pub fn advance(&mut self) -> Result<bool, Fault> {
        while self.read()? {
            // Pasting leaves no-break spaces, which look just like plain ones.
            if !self.record.as_slice().is_ascii() && self.record.as_slice().contains('\u{a0}') {
                self.record =
                    self.record.iter().map(|cell| cell.trim_matches('\u{a0}').replace('\u{a0}', " ")).collect();
            }
            if self.record.as_slice().chars().any(|symbol| !symbol.is_whitespace()) {
                return Ok(true);
            }
        }
        Ok(false)
    }

    /// Whether the record is the header again, as where files were joined.
    #[inline]
    pub fn repeats_header(&self) -> bool {
        let last = self.header.len().saturating_sub(1);
        self.record.get(last) == self.header.get(last)
            && self.record.iter().map(|cell| cell.trim_start_matches('\u{feff}').trim_matches('"')).eq(&self.header)
    }

    /// Refuses a record with too many or too few cells. Spreadsheets add empty cells at the end, so those do not count.
    pub fn check_width(&self, dialect: &Dialect) -> Result<(), Fault> {
        let (names, record) = (&dialect.names, &self.record);
        let (width, wanted) = (record.len(), names.len());
        let is_used = |place: usize| Role::ALL.iter().any(|&role| dialect.columns[role].contains(&place));
        let is_spare = |place: usize| names[place].is_empty() && !is_used(place);
        // A sheet's cells keep to their columns, so a note beside the table does no harm.
        if width == wanted
            || (width > wanted && dialect.sheet.is_some())
            || (record.iter().skip(wanted).all(str::is_empty) && (width..wanted).all(is_spare))
        {
            return Ok(());
        }
        let line = self.line();
        let mut cause = plural!(
            width,
            "row {line} has 1 cell, where the header calls for {wanted}",
            "row {line} has {n} cells, where the header calls for {wanted}",
        );
        if width > wanted {
            cause += ": put quotes around a cell that holds the separator";
        }
        Err(Fault::new(cause, &[]).at(line, width.min(wanted) + 1))
    }

    /// The line on which the record began.
    pub fn line(&self) -> usize {
        let within = self.record.as_slice().bytes().filter(|&byte| byte == b'\n').count();
        (self.first_line + self.parser.position().line() as usize).saturating_sub(2 + within)
    }

    fn read(&mut self) -> Result<bool, Fault> {
        // Each row may take only so many bytes, so that a file without line ends cannot fill the memory.
        let allowed = MAX_ROW_BYTES + 2 * BUFFER as u64;
        self.parser.get_mut().source.get_mut().set_limit(allowed);
        let line = self.parser.position().line();
        let read = self.parser.read_record(&mut self.record);
        let left = self.parser.get_ref().source.get_ref().limit();
        self.bytes += allowed - left;
        let cause = match read {
            Err(error) if error.is_io_error() => format!("cannot be read: {error}"),
            _ if self.parser.get_ref().stopped_in_quotes() => "a quote opens in this row and never closes".to_owned(),
            _ if left == 0 => format!("this row is longer than {} bytes, which is the limit", count(MAX_ROW_BYTES)),
            Err(_) => NOT_TEXT.to_owned(),
            Ok(more) => return Ok(more),
        };
        Err(Fault::new(cause, &[]).at(self.first_line - 1 + line as usize, 1))
    }
}
