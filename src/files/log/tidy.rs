//! Evens out what the CSV parser would take literally: padding around cells, and the three kinds of line end.

use std::io::{self, BufRead, Read};

/// CSV without padding outside quotes, in which every line, the last included, ends in `\n`.
///
/// Trimming parsed cells would not do. It comes too late for a quote after a space, and it cannot tell padding from
/// the spaces of a quoted label.
pub(super) struct Tidy<R> {
    pub source: R,
    machine: Machine,
    ready: io::Cursor<Vec<u8>>,
    is_spent: bool,
}

struct Machine {
    separator: u8,
    trims: bool,
    at: At,
    after_return: bool,
    /// Blanks that are part of the cell only if more of it follows.
    held: Vec<u8>,
    open_line: bool,
}

#[derive(Clone, Copy, PartialEq)]
enum At {
    Start,
    Bare,
    Quoted,
    /// After a quote that either closes the cell or is the first of two.
    Closed,
}

impl<R: BufRead> Tidy<R> {
    /// Tidies `source`. Padding is kept unless it `trims`.
    pub fn new(source: R, separator: u8, trims: bool) -> Self {
        let machine =
            Machine { separator, trims, at: At::Start, after_return: false, held: Vec::new(), open_line: false };
        Self { source, machine, ready: io::Cursor::default(), is_spent: false }
    }

    /// Whether the source has run out between quotes.
    pub fn stopped_in_quotes(&self) -> bool {
        self.is_spent && self.machine.at == At::Quoted
    }
}

impl Machine {
    fn feed(&mut self, mut bytes: &[u8], out: &mut Vec<u8>) {
        while let Some((&byte, rest)) = bytes.split_first() {
            // Most bytes need no care, and are copied in runs.
            let plain = plain_run(bytes);
            self.take(byte, out);
            bytes = rest;
            if plain > 1 {
                let run;
                (run, bytes) = rest.split_at(plain - 1);
                out.extend_from_slice(&run[..plain - 2]);
                self.take(run[plain - 2], out);
            }
        }
    }

    #[inline]
    fn take(&mut self, byte: u8, out: &mut Vec<u8>) {
        if std::mem::replace(&mut self.after_return, byte == b'\r') && byte == b'\n' {
            return;
        }
        let byte = if byte == b'\r' { b'\n' } else { byte };
        self.open_line = byte != b'\n';
        let parts = byte == self.separator || byte == b'\n';
        let pads = self.trims && (byte == b' ' || (byte == b'\t' && !parts));
        self.at = match (self.at, byte) {
            (At::Quoted, b'"') => At::Closed,
            (At::Quoted, _) | (At::Start | At::Closed, b'"') => At::Quoted,
            (At::Start, _) if pads => return,
            _ if parts => {
                self.held.clear();
                At::Start
            }
            _ if pads => {
                self.at = At::Bare;
                return self.held.push(byte);
            }
            _ => {
                out.append(&mut self.held);
                At::Bare
            }
        };
        out.push(byte);
    }
}

/// How many of the first `bytes` are neither quotes, blanks nor carriage returns.
fn plain_run(bytes: &[u8]) -> usize {
    const CHUNK: usize = 16;
    let is_plain = |&byte: &u8| !matches!(byte, b'"' | b' ' | b'\t' | b'\r');
    // A chunk that is tested without an early exit takes a few vector instructions.
    let is_all_plain = |chunk: &&[u8; CHUNK]| chunk.iter().fold(true, |all, byte| all & is_plain(byte));
    let whole = CHUNK * bytes.as_chunks().0.iter().take_while(is_all_plain).count();
    whole + bytes[whole..].iter().take_while(|byte| is_plain(byte)).count()
}

impl<R: BufRead> Read for Tidy<R> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        while self.ready.fill_buf()?.is_empty() {
            self.ready.set_position(0);
            let out = self.ready.get_mut();
            out.clear();
            let bytes = self.source.fill_buf()?;
            let length = bytes.len();
            if length == 0 {
                self.is_spent = true;
                out.extend(std::mem::take(&mut self.machine.open_line).then_some(b'\n'));
                break;
            }
            self.machine.feed(bytes, out);
            self.source.consume(length);
        }
        self.ready.read(buffer)
    }
}

/// A parser of tidy CSV that leaves headers and the widths of rows to its caller.
pub(super) fn parser<R: Read>(tidy: R, separator: u8) -> csv::Reader<R> {
    csv::ReaderBuilder::new().delimiter(separator).has_headers(false).flexible(true).from_reader(tidy)
}
