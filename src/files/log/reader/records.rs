//! The records of a log that are not empty, one at a time, each with its line.

use std::io::{BufReader, Cursor, Read, Take};

use csv::StringRecord;

use super::MAX_ROW_BYTES;
use crate::{
    files::log::{
        Dialect,
        dialect::NOT_TEXT,
        error::Fault,
        tidy::{Tidy, parser},
    },
    words::count,
};

const BUFFER: usize = 32 * 1024;

type Source = Box<dyn Read + Send + Sync>;

pub(super) struct Records {
    /// The latest record.
    pub record: StringRecord,
    /// About how many bytes have been read.
    pub bytes: u64,
    header: StringRecord,
    parser: csv::Reader<Tidy<BufReader<Take<Source>>>>,
    first_line: usize,
}

impl Records {
    /// Reads past any header of a table that starts with `opening` and goes on in `rest`.
    pub fn new(opening: Vec<u8>, rest: impl Read + Send + Sync + 'static, dialect: &Dialect) -> Result<Self, Fault> {
        let (source, separator): (Source, _) = (Box::new(Cursor::new(opening).chain(rest)), dialect.separator as u8);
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
    pub fn advance(&mut self) -> Result<bool, Fault> {
        while self.read()? {
            // Pasting leaves no-break spaces, and no eye tells them from plain ones.
            if !self.record.as_slice().is_ascii() && self.record.as_slice().contains('\u{a0}') {
                self.record =
                    self.record.iter().map(|cell| cell.trim_matches('\u{a0}').replace('\u{a0}', " ")).collect();
            }
            if !self.record.as_slice().trim_start().is_empty() {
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

    /// The line on which the record began.
    pub fn line(&self) -> usize {
        let within = self.record.as_slice().bytes().filter(|&byte| byte == b'\n').count();
        (self.first_line + self.parser.position().line() as usize).saturating_sub(2 + within)
    }

    fn read(&mut self) -> Result<bool, Fault> {
        // Each row gets a ration of bytes, so that a file without line ends cannot fill the memory.
        let ration = MAX_ROW_BYTES + 2 * BUFFER as u64;
        self.parser.get_mut().source.get_mut().set_limit(ration);
        let line = self.parser.position().line();
        let read = self.parser.read_record(&mut self.record);
        let left = self.parser.get_ref().source.get_ref().limit();
        self.bytes += ration - left;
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
