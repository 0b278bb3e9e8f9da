//! The zip archive of a workbook: its limits, and its sheets.

use std::{
    fmt::Display,
    io::{BufRead, BufReader, Cursor},
    panic::{AssertUnwindSafe, catch_unwind},
    sync::Arc,
};

use zip::ZipArchive;

use super::{
    ods::Ods,
    text::{SheetText, Stop},
    xlsx::Xlsx,
};
use crate::files::log::{MAX_ROW_BYTES, dialect::NOT_TEXT};

/// A workbook may unpack to the first of these, plus so many times its own size, but never to more than the last.
const ANY_UNPACKED: u64 = 10_000_000;
const MAX_RATIO: u64 = 300;
const MAX_UNPACKED: u64 = 2_000_000_000;
/// The most that is unpacked of the parts that are held whole, such as the shared strings.
const MAX_HELD: u64 = 200_000_000;
const MAX_SHEETS: usize = 1000;

/// The sheets of one kind of workbook, in order.
pub(super) trait Sheets {
    /// Goes on to the next sheet, and gives its name.
    fn next_sheet(&mut self) -> Result<Option<String>, Stop>;
    /// Adds that sheet's cells to `text`.
    fn cells(&mut self, text: &mut SheetText) -> Result<(), Stop>;
}

#[derive(Clone)]
pub(super) struct Package {
    bytes: Arc<[u8]>,
    is_ods: bool,
}

impl std::fmt::Debug for Package {
    fn fmt(&self, formatter: &mut std::fmt::Formatter) -> std::fmt::Result {
        write!(formatter, "{} bytes", self.bytes.len())
    }
}

impl Package {
    /// Checks the archive in `bytes` against the limits.
    pub fn new(bytes: Vec<u8>) -> Result<Self, String> {
        let package = Self { bytes: bytes.into(), is_ods: false };
        Ok(Self { is_ods: package.check()?, ..package })
    }

    /// Calls `visit` with the name of each sheet, which it may [read](Self::read_sheet).
    pub fn each_sheet(&self, mut visit: impl FnMut(String, &mut dyn Sheets)) -> Result<(), String> {
        self.with_sheets(|sheets| {
            for _ in 0..=MAX_SHEETS {
                let Some(name) = sheets.next_sheet()? else { return Ok(()) };
                visit(name, sheets);
            }
            Err(Stop::Fault(format!("the workbook has more than {MAX_SHEETS} sheets, which is the limit")))
        })
    }

    /// Hands the text of the sheet that `sheets` are at to `take`, in chunks of whole rows.
    pub fn read_sheet(
        &self,
        sheets: &mut dyn Sheets,
        take: &mut dyn FnMut(Vec<u8>) -> Result<(), Stop>,
    ) -> Result<(), Stop> {
        let mut text = SheetText::new(self.allowance(), take);
        sheets.cells(&mut text)?;
        text.finish()
    }

    /// Does `work` on the sheets, from before the first.
    pub fn with_sheets(&self, work: impl FnOnce(&mut dyn Sheets) -> Result<(), Stop>) -> Result<(), String> {
        let attempt = || {
            if !self.is_ods {
                return work(&mut Xlsx::new(&self.bytes)?);
            }
            let mut archive = ZipArchive::new(Cursor::new(&*self.bytes))?;
            work(&mut Ods::new(BufReader::with_capacity(1 << 16, archive.by_name("content.xml")?)))
        };
        // calamine panics on some damaged files, such as one whose cell names a shared string that is not there.
        match catch_unwind(AssertUnwindSafe(attempt)) {
            Ok(Ok(()) | Err(Stop::Enough)) => Ok(()),
            Ok(Err(Stop::Fault(cause))) => Err(cause),
            Err(_) => Err(damaged("its parts do not fit together")),
        }
    }

    /// The most bytes that the archive may unpack to, and that a sheet may take as text.
    fn allowance(&self) -> u64 {
        (ANY_UNPACKED + MAX_RATIO * self.bytes.len() as u64).min(MAX_UNPACKED)
    }

    /// Refuses an archive that is no workbook or unpacks to too much, and says whether it is an `.ods` file.
    fn check(&self) -> Result<bool, String> {
        let mut archive = ZipArchive::new(Cursor::new(&*self.bytes)).map_err(damaged)?;
        let has = |name: &str| archive.file_names().any(|own| own.eq_ignore_ascii_case(name));
        let is_ods = has("content.xml");
        if !is_ods && !has("xl/workbook.xml") {
            return Err(NOT_TEXT.to_owned());
        }
        let (mut all, mut held) = (0_u64, 0_u64);
        for index in 0..archive.len() {
            let part = archive.by_index_raw(index).map_err(damaged)?;
            let name = part.name().to_lowercase();
            let is_held = !is_ods && ["sharedstrings", "styles", "workbook"].iter().any(|it| name.contains(it));
            all = all.saturating_add(part.size());
            held = held.saturating_add(if is_held { part.size() } else { 0 });
        }
        for (size, limit) in [(all, self.allowance()), (held, MAX_HELD)] {
            if size > limit {
                return Err(unpacks_too_far(limit));
            }
        }
        // The sizes above are only what the archive claims, and its readers do not hold it to them.
        for index in 0..archive.len() {
            let part = archive.by_index(index).map_err(damaged)?;
            let (mut left, mut since_tag) = (part.size(), 0);
            let mut part = BufReader::with_capacity(1 << 16, part);
            while let bytes @ [_, ..] = part.fill_buf().map_err(damaged)? {
                let length = bytes.len();
                since_tag = if bytes.contains(&b'<') { 0 } else { since_tag + length as u64 };
                left = left.checked_sub(length as u64).ok_or_else(|| damaged("it unpacks to more than it says"))?;
                part.consume(length);
                if since_tag > MAX_ROW_BYTES && part.get_ref().name().ends_with(".xml") {
                    return Err(damaged("it holds a text far longer than any cell"));
                }
            }
        }
        Ok(is_ods)
    }
}

pub(super) fn damaged(cause: impl Display) -> String {
    format!("the workbook is damaged ({cause}): save it again, or save the sheet as “CSV UTF-8”")
}

pub(super) fn unpacks_too_far(limit: u64) -> String {
    let limit = limit / 1_000_000;
    format!("the workbook unpacks to more than {limit} MB, the limit for its size: save the sheet as “CSV UTF-8”")
}
