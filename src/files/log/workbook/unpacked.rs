//! A workbook on the web page, which has no room in its first download for the libraries that unpack one.
//!
//! A second WebAssembly module, loaded by `web/workbook.js`, runs [`unpack`]. The lab gets what that makes in place of
//! the file: [`UNPACKED`], then each sheet's name and text with a zero byte after each. A text that starts with
//! [`FAULT`] says why that sheet cannot be read, and bytes with no zero in them say why the workbook cannot.

use std::{
    io::{Cursor, Read},
    ops::Range,
    sync::Arc,
};

use super::{MAX_WORKBOOK_BYTES, Sheet, UNPACKED, package::Package, text::Stop};
use crate::files::{FileError, log::dialect::OPENING, saved};

const FAULT: u8 = 1;

/// The sheets of the workbook in `bytes`, as text.
pub fn unpack(bytes: Vec<u8>) -> Vec<u8> {
    let mut unpacked = UNPACKED.to_vec();
    let size = FileError::check_size("", bytes.len() as u64, MAX_WORKBOOK_BYTES).map_err(|error| error.cause);
    let read = size.and_then(|()| Package::new(bytes)).and_then(|package| {
        package.each_sheet(|name, sheets| {
            unpacked.extend(name.bytes().filter(|&byte| byte != 0).chain([0]));
            let start = unpacked.len();
            let read = package.read_sheet(sheets, &mut |chunk| {
                if (unpacked.len() + chunk.len()) as u64 > Unpacked::MAX_BYTES {
                    let limit = Unpacked::MAX_BYTES / 1_000_000;
                    return Err(Stop::Fault(format!("its text passes {limit} MB, the most that this page holds")));
                }
                unpacked.extend(chunk);
                Ok(())
            });
            if let Err(Stop::Fault(cause)) = read {
                unpacked.truncate(start);
                unpacked.extend([FAULT].into_iter().chain(cause.bytes()));
            }
            unpacked.push(0);
        })
    });
    read.map_or_else(|cause| [UNPACKED, cause.as_bytes()].concat(), |()| unpacked)
}

/// What [`unpack`] made.
#[derive(Clone, Debug)]
pub(super) struct Unpacked {
    bytes: Arc<[u8]>,
    /// Where each sheet's text goes on after its opening.
    rests: Arc<[Range<usize>]>,
}

impl Unpacked {
    pub const MAX_BYTES: u64 = saved::MAX_BYTES;

    /// Finds the sheets that are not empty.
    pub fn open(bytes: Vec<u8>) -> Result<(Self, Vec<Sheet>), String> {
        let failed = "this page could not unpack the workbook: try again, or save the sheet as “CSV UTF-8”";
        let body = bytes.strip_prefix(UNPACKED).ok_or(failed)?;
        let words = |bytes: &[u8]| String::from_utf8_lossy(bytes).into_owned();
        if body.last().is_some_and(|&last| last != 0) {
            return Err(words(body));
        }
        let (mut parts, mut end) = (body.split(|&byte| byte == 0), UNPACKED.len() - 1);
        let (mut sheets, mut rests) = (Vec::new(), Vec::new());
        while let Some((name, text)) = parts.next().zip(parts.next()) {
            end += name.len() + text.len() + 2;
            if text.trim_ascii().is_empty() {
                continue;
            }
            let enough = text.len() - text.trim_ascii_start().len() + OPENING as usize;
            let cut = (enough..text.len()).find(|&place| text[place - 1] == b'\n').unwrap_or(text.len());
            let opening = text.strip_prefix(&[FAULT]).map_or_else(|| Ok(text[..cut].to_vec()), |it| Err(words(it)));
            sheets.push(Sheet { name: words(name), index: rests.len(), opening });
            rests.push(end - text.len() + cut..end);
        }
        Ok((Self { bytes: bytes.into(), rests: rests.into() }, sheets))
    }

    /// The text of the sheet at `index` after its opening.
    pub fn rest(&self, index: usize) -> impl Read + Send + Sync + use<> {
        let (mut cursor, rest) = (Cursor::new(self.bytes.clone()), &self.rests[index]);
        cursor.set_position(rest.start as u64);
        cursor.take(rest.len() as u64)
    }
}
