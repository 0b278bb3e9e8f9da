//! Bytes that one thread sends in chunks and another reads.

use std::{
    io::{self, BufRead, Cursor, Read},
    sync::{
        Mutex, PoisonError,
        mpsc::{Receiver, SyncSender, sync_channel},
    },
};

/// Sends a chunk, or the error that the reader is to get. Dropping it ends the bytes.
pub type Sender = SyncSender<io::Result<Vec<u8>>>;

/// Both ends of a channel in which so many chunks may be `waiting`.
pub fn open(waiting: usize) -> (Sender, impl Read + Send + Sync) {
    let (sender, receiver) = sync_channel(waiting);
    (sender, Reader { chunks: Mutex::new(receiver), chunk: Cursor::default() })
}

struct Reader {
    /// The lock is never taken. It makes the reader `Sync`.
    chunks: Mutex<Receiver<io::Result<Vec<u8>>>>,
    chunk: Cursor<Vec<u8>>,
}

impl Read for Reader {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        while self.chunk.fill_buf()?.is_empty() {
            let Ok(chunk) = self.chunks.get_mut().unwrap_or_else(PoisonError::into_inner).recv() else { break };
            self.chunk = Cursor::new(chunk?);
        }
        self.chunk.read(buffer)
    }
}
