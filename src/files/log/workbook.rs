//! `.xlsx` and `.ods` workbooks. A sheet becomes text with tabs between its cells and a line for each row, so the one
//! reader of logs applies all its rules to it, and a line's number is that of its row.

mod ods;
mod package;
#[cfg(not(target_arch = "wasm32"))]
mod streamed;
mod text;
#[cfg(target_arch = "wasm32")]
mod unpacked;
mod xlsx;

use std::{io::Read, sync::Arc};

#[cfg(not(target_arch = "wasm32"))]
use streamed::Streamed as Contents;
#[cfg(target_arch = "wasm32")]
use unpacked::Unpacked as Contents;
#[cfg(target_arch = "wasm32")]
pub use unpacked::unpack;

use super::{Dialect, LogError, Options, Proposal, Remedy, Separator, error::Fault};
use crate::{files::FileError, words::quoted};

/// The largest workbook.
pub const MAX_WORKBOOK_BYTES: u64 = 100_000_000;

/// How a zip archive begins, and how an `.xls` file or a workbook with a password does.
const ZIP: &[u8] = b"PK\x03\x04";
const COMPOUND: &[u8] = b"\xd0\xcf\x11\xe0";
/// How a workbook begins once the web page has unpacked it.
const UNPACKED: &[u8] = b"\0sheets\0";

/// What follows a true number such as 1.234, which beside text with decimal commas would read as a thousand and more.
const NO_THOUSANDS: &str = "e+0";

/// A workbook that is within the limits, with the first rows of each sheet. A clone shares its bytes.
#[derive(Clone, Debug)]
pub struct Workbook {
    name: String,
    contents: Contents,
    /// Those that are not empty. There is at least one.
    sheets: Arc<[Sheet]>,
}

#[derive(Debug)]
struct Sheet {
    name: String,
    /// Its number among the contents.
    index: usize,
    /// Its first whole rows, or why they cannot be read.
    opening: Result<Vec<u8>, String>,
}

impl Workbook {
    /// Whether a file that begins with these bytes is for [`Self::read`], which may yet refuse it.
    pub fn opens_with(bytes: &[u8]) -> bool {
        [ZIP, COMPOUND, UNPACKED].iter().any(|start| bytes.starts_with(start))
    }

    /// Reads the file called `name`. This unpacks all of it once, so a window does it in the background. Every other
    /// method is quick.
    pub fn read(name: &str, source: impl Read) -> Result<Self, LogError> {
        let refuse = |cause: &str| LogError::from(FileError::new(name, cause));
        let mut bytes = Vec::new();
        let read = source.take(Contents::MAX_BYTES + 1).read_to_end(&mut bytes);
        let size = read.map_err(|error| refuse(&format!("cannot be read: {error}")))?;
        FileError::check_size(name, size as u64, Contents::MAX_BYTES)?;
        if bytes.starts_with(COMPOUND) {
            return Err(refuse(
                "this is an .xls workbook, or one with a password: save it as .xlsx with no password, or as “CSV UTF-8”",
            ));
        }
        let (contents, sheets) = Contents::open(bytes).map_err(|cause| refuse(&cause))?;
        if sheets.is_empty() {
            return Err(refuse("every sheet is empty"));
        }
        Ok(Self { name: name.to_owned(), contents, sheets: sheets.into() })
    }

    /// What messages call the file.
    pub fn name(&self) -> &str {
        &self.name
    }

    /// The names of the sheets that are not empty.
    pub fn sheet_names(&self) -> impl ExactSizeIterator<Item = &str> {
        self.sheets.iter().map(|sheet| &*sheet.name)
    }

    /// The dialect of the sheet that `options` name, or else of the only one that reads as a log.
    pub fn propose(&self, options: &Options) -> Result<Proposal, LogError> {
        let refuse = |cause: String| Fault::new(cause, &[Remedy::Sheet]).in_file(&self.name);
        if let Some(name) = &options.sheet {
            let loosely = |name: &str| name.trim().to_lowercase();
            let exact = self.sheets.iter().find(|sheet| sheet.name == *name);
            let sheet = exact.or_else(|| self.sheets.iter().find(|sheet| loosely(&sheet.name) == loosely(name)));
            let all = listed(self.sheet_names());
            let cause = || format!("no sheet called {} has any rows. The workbook has {all}", quoted(name));
            return self.propose_for(sheet.ok_or_else(|| refuse(cause()))?, options);
        }
        let proposals = Vec::from_iter(self.sheets.iter().map(|sheet| (sheet, self.propose_for(sheet, options))));
        let is_log = |it: &&(&Sheet, Result<Proposal, LogError>)| it.1.as_ref().is_ok_and(|it| it.fault.is_none());
        let logs = Vec::from_iter(proposals.iter().filter(is_log));
        let size = |sheet: &Sheet| sheet.opening.as_ref().map_or(usize::MAX, Vec::len);
        let likeliest = logs.first().copied().or_else(|| proposals.iter().max_by_key(|it| size(it.0)));
        let (sheet, proposal) = likeliest.unwrap_or(&proposals[0]);
        if logs.len() == 1 || proposals.len() == 1 {
            return proposal.clone();
        }
        let fault = match proposal.as_ref().map_or_else(Some, |proposal| proposal.fault.as_ref()) {
            None => refuse(format!("several sheets read as logs: {}", listed(logs.iter().map(|it| &*it.0.name)))),
            Some(own) => {
                let (all, name) = (listed(self.sheet_names()), quoted(&sheet.name));
                let mut fault =
                    refuse(format!("none of the sheets {all} reads as a log. In {name}: {}", own.fault.cause));
                fault.remedies.extend(&own.remedies);
                fault
            }
        };
        let proposal = proposal.clone().map_err(|_| fault.clone())?;
        Ok(Proposal { fault: Some(fault), ..proposal })
    }

    fn propose_for(&self, sheet: &Sheet, options: &Options) -> Result<Proposal, LogError> {
        let opening = sheet.opening.clone().map_err(|cause| FileError::new(&self.name, cause))?;
        let options = Options { separator: Some(Separator::Tab), ..options.clone() };
        let proposal = Dialect::of_opening(&self.name, opening, true, Some(&sheet.name), &options)?;
        Ok(Proposal { workbook: Some(self.clone()), ..proposal })
    }

    /// The text of the sheet of `dialect`, from where its opening stops.
    pub(super) fn rest(&self, dialect: &Dialect) -> Box<dyn Read + Send + Sync> {
        let sheet = self.sheets.iter().find(|sheet| Some(&sheet.name) == dialect.sheet.as_ref());
        Box::new(self.contents.rest(sheet.unwrap_or(&self.sheets[0]).index))
    }
}

/// Whether `cell` is what a formula shows when it fails.
pub(super) fn is_error(cell: &str) -> bool {
    const ERRORS: &str = "#DIV/0! #N/A #NAME? #NULL! #NUM! #REF! #VALUE! #DATA! #SPILL! #CALC!";
    cell.starts_with('#') && ERRORS.split(' ').any(|error| error == cell)
}

/// `cell` as a person should see it.
pub(super) fn shown(cell: &str) -> &str {
    cell.strip_suffix(NO_THOUSANDS).filter(|number| number.parse::<f64>().is_ok()).unwrap_or(cell)
}

fn listed<'a>(names: impl Iterator<Item = &'a str>) -> String {
    Vec::from_iter(names.take(20).map(quoted)).join(", ")
}
