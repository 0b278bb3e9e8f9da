//! Text as files hold it: UTF-8, perhaps after a byte order mark, with any of the three line ends.

use super::FileError;

/// The UTF-8 byte order mark. Without it, Excel reads a CSV file in a legacy encoding and garbles its accents.
pub const BYTE_ORDER_MARK: &str = "\u{feff}";

/// The text in the `bytes` of the file called `name`.
pub fn decode<'a>(name: &str, bytes: &'a [u8]) -> Result<&'a str, FileError> {
    str::from_utf8(bytes).map_err(|_| FileError::new(name, "this is not UTF-8 text: save it as UTF-8"))
}

/// `bytes` up to the first that is not UTF-8. The opening of a file may stop inside a character.
pub fn valid_prefix(bytes: &[u8]) -> &str {
    bytes.utf8_chunks().next().map_or("", |chunk| chunk.valid())
}

/// `text` after any byte order mark.
pub fn without_mark(text: &str) -> &str {
    text.trim_start_matches(BYTE_ORDER_MARK)
}

/// `text` with a line feed for each line end.
pub fn with_line_feeds(text: &str) -> String {
    text.replace("\r\n", "\n").replace('\r', "\n")
}

/// `text` with a space for each character that XML cannot hold, even escaped.
pub fn for_xml(text: &str) -> String {
    text.replace(|symbol: char| symbol.is_control() || matches!(symbol, '\u{fffe}' | '\u{ffff}'), " ")
}
