//! A workbook where there are threads: one of them turns a sheet into text while that text is being read.

use std::{
    io::{self, Read},
    thread,
};

use super::{MAX_WORKBOOK_BYTES, Sheet, package::Package, text::Stop};
use crate::files::channel;

#[derive(Clone, Debug)]
pub(super) struct Streamed(Package);

impl Streamed {
    pub const MAX_BYTES: u64 = MAX_WORKBOOK_BYTES;

    /// Reads the opening of each sheet that is not empty.
    pub fn open(bytes: Vec<u8>) -> Result<(Self, Vec<Sheet>), String> {
        let (package, mut found) = (Package::new(bytes)?, Vec::new());
        package.each_sheet(|name, sheets| {
            let mut first = Vec::new();
            let read = package.read_sheet(sheets, &mut |chunk| {
                first = chunk;
                Err(Stop::Enough)
            });
            let opening = if let Err(Stop::Fault(cause)) = read { Err(cause) } else { Ok(first) };
            found.push(Sheet { name, index: found.len(), opening });
        })?;
        found.retain(|sheet| !sheet.opening.as_ref().is_ok_and(|text| text.trim_ascii().is_empty()));
        Ok((Self(package), found))
    }

    /// The text of the sheet at `index` after its opening. A thread makes it as it is read, and stops if it is dropped.
    pub fn rest(&self, index: usize) -> impl Read + Send + Sync + use<> {
        let (package, (sender, reader)) = (self.0.clone(), channel::open(8));
        thread::spawn(move || {
            let read = package.with_sheets(|sheets| {
                (0..=index).try_for_each(|_| sheets.next_sheet().map(drop))?;
                let mut is_opening = true;
                package.read_sheet(sheets, &mut |chunk| {
                    if std::mem::take(&mut is_opening) { Ok(()) } else { sender.send(Ok(chunk)).or(Err(Stop::Enough)) }
                })
            });
            read.or_else(|cause| sender.send(Err(io::Error::other(cause)))).ok();
        });
        reader
    }
}
