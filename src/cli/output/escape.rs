//! Spelling out control characters, so that a terminal shows those in a user's labels and does not obey them.

use std::{
    borrow::Cow,
    io::{self, Write},
};

/// `text` on one line, with `\n` for a line break and `\u{1b}` for an escape.
pub fn cell(text: &str) -> Cow<'_, str> {
    escape(text, char::is_control, |symbol| symbol.escape_default().to_string())
}

/// A writer that spells out every control character but line breaks and tabs.
pub struct Escaping<W>(pub W);

impl<W: Write> Write for Escaping<W> {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        let is_unsafe = |symbol: char| symbol.is_control() && !matches!(symbol, '\n' | '\t');
        for chunk in bytes.utf8_chunks() {
            self.0.write_all(escape(chunk.valid(), is_unsafe, |it| it.escape_default().to_string()).as_bytes())?;
            // One write may end within a character, and the next bring the rest.
            self.0.write_all(chunk.invalid())?;
        }
        Ok(bytes.len())
    }

    fn flush(&mut self) -> io::Result<()> {
        self.0.flush()
    }
}

/// Compact JSON that also escapes U+007F to U+009F. JSON allows those raw, but U+009B begins a terminal's command.
pub struct JsonEscaping;

impl serde_json::ser::Formatter for JsonEscaping {
    fn write_string_fragment<W: ?Sized + Write>(&mut self, writer: &mut W, fragment: &str) -> io::Result<()> {
        writer
            .write_all(escape(fragment, char::is_control, |symbol| format!("\\u{:04x}", u32::from(symbol))).as_bytes())
    }
}

fn escape(text: &str, is_unsafe: impl Fn(char) -> bool, spell: impl Fn(char) -> String) -> Cow<'_, str> {
    if !text.contains(&is_unsafe) {
        return text.into();
    }
    let mut escaped = String::new();
    for symbol in text.chars() {
        if is_unsafe(symbol) { escaped += &spell(symbol) } else { escaped.push(symbol) }
    }
    escaped.into()
}
