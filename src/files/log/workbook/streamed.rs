//! A workbook where there are threads: one of them turns a sheet into text while that text is being read.

use std::{
    io::{self, BufRead, Cursor, Read},
    sync::{
        Mutex, PoisonError,
        mpsc::{Receiver, sync_channel},
    },
    thread,
};

use super::{MAX_WORKBOOK_BYTES, Sheet, package::Package, text::Stop};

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
        let (package, (sender, receiver)) = (self.0.clone(), sync_channel(8));
        thread::spawn(move || {
            let read = package.with_sheets(|sheets| {
                (0..=index).try_for_each(|_| sheets.next_sheet().map(drop))?;
                let mut is_opening = true;
                package.read_sheet(sheets, &mut |chunk| {
                    if std::mem::take(&mut is_opening) { Ok(()) } else { sender.send(Ok(chunk)).or(Err(Stop::Enough)) }
                })
            });
            read.or_else(|cause| sender.send(Err(cause))).ok();
        });
        Stream { chunks: Mutex::new(receiver), chunk: Cursor::default() }
    }
}

/// Text that another thread makes.
struct Stream {
    /// The lock is never taken. It lets a reader be shared between threads, as the window needs.
    chunks: Mutex<Receiver<Result<Vec<u8>, String>>>,
    chunk: Cursor<Vec<u8>>,
}

impl Read for Stream {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        while self.chunk.fill_buf()?.is_empty() {
            let Ok(chunk) = self.chunks.get_mut().unwrap_or_else(PoisonError::into_inner).recv() else { break };
            self.chunk = Cursor::new(chunk.map_err(io::Error::other)?);
        }
        self.chunk.read(buffer)
    }
}
