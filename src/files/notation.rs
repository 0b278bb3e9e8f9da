//! RON, as all our formats read and write it, with faults placed by line and column.

use ron::{Error, Options, extensions::Extensions, ser::PrettyConfig};
use serde::{Serialize, de::DeserializeOwned};

use super::FileError;
use crate::mdp::{Invalid, unknown_name};

fn options() -> Options {
    Options::default().with_default_extension(Extensions::IMPLICIT_SOME | Extensions::UNWRAP_VARIANT_NEWTYPES)
}

fn without_mark(text: &str) -> &str {
    text.trim_start_matches('\u{feff}')
}

/// Reads the `text` of the file called `name`.
pub(super) fn read<T: DeserializeOwned>(name: &str, text: &str) -> Result<T, FileError> {
    let text = without_mark(text);
    if text.trim().is_empty() {
        return Err(FileError::new(name, "the file is empty"));
    }
    options().from_str(text).map_err(|error| {
        let at_end = error.span.end.line >= text.trim_end().lines().count() && !text.trim_end().ends_with("\n)");
        let mut place = error.span.end;
        let cause = match &error.code {
            Error::NoSuchStructField { expected, found, .. } | Error::NoSuchEnumVariant { expected, found, .. } => {
                place.col = place.col.saturating_sub(found.chars().count()).max(1);
                unknown_name(
                    if matches!(error.code, Error::NoSuchStructField { .. }) { "key" } else { "name" },
                    found,
                    expected.iter().copied(),
                )
            }
            Error::MissingStructField { field, .. } => format!("the key `{field}` is missing"),
            Error::Message(message) => message.clone(),
            code if at_end && error.span.end.line > 1 => {
                format!("the file stops in the middle, so it may have been cut off ({code})")
            }
            code => code.to_string(),
        };
        FileError { place: Some((place.line, place.col)), ..FileError::new(name, cause) }
    })
}

/// Writes `value`, on one line below `depth` levels of nesting.
pub(super) fn write(value: &impl Serialize, depth: usize) -> String {
    let config = PrettyConfig::new().depth_limit(depth).new_line("\n");
    options().to_string_pretty(value, config).expect("our formats hold nothing that RON cannot write") + "\n"
}

/// The name that a file's `text` opens with, which says what kind of file it is. A scene needs none.
pub fn kind(text: &str) -> &str {
    let mut lines =
        without_mark(text).lines().map(str::trim).filter(|line| !line.is_empty() && !line.starts_with("//"));
    lines.next().and_then(|line| line.split_once('(')).map_or("", |(name, _)| name.trim())
}

/// Refuses a file in a later `version` of its format than `known`, before its keys can confuse the reader.
pub(super) fn check_version(name: &str, text: &str, known: u32) -> Result<(), FileError> {
    let text = without_mark(text);
    let Some(offset) = find(text, 0, "version") else { return Ok(()) };
    let digits = text[offset..].trim_start_matches("version").trim_start_matches([':', ' ', '\t']);
    match digits[..digits.find(|symbol: char| !symbol.is_ascii_digit()).unwrap_or(digits.len())].parse::<u32>() {
        Ok(version) if !(1..=known).contains(&version) => {
            let cause = format!(
                "this is format version {version}, and this Markov Lab reads version {known}: use a later release"
            );
            Err(locate(name, text, &Invalid::new(cause).within("version")))
        }
        _ => Ok(()),
    }
}

/// Places a `fault` in the `text` that it was built from, as deep along its path as the text goes.
pub(super) fn locate(name: &str, text: &str, fault: &Invalid) -> FileError {
    let text = without_mark(text);
    let (mut found, mut from) = (None, 0);
    for key in &fault.path {
        if let Some(offset) = find(text, from, key) {
            (found, from) = (Some(offset), offset + key.len());
        }
    }
    let place = found.map(|offset| {
        let before = &text[..offset];
        (before.matches('\n').count() + 1, before.chars().rev().take_while(|&symbol| symbol != '\n').count() + 1)
    });
    FileError { place, ..FileError::new(name, fault) }
}

/// The offset of the first `wanted` key or quoted text after `from`, outside comments and other texts.
fn find(text: &str, mut from: usize, wanted: &str) -> Option<usize> {
    let in_word = |symbol: char| symbol.is_alphanumeric() || symbol == '_';
    loop {
        let rest = &text[from..];
        let first = rest.chars().next()?;
        let length = if rest.starts_with("//") {
            rest.find('\n')?
        } else if rest.starts_with("/*") {
            rest.find("*/")? + 2
        } else if first == '"' {
            let mut escaped = false;
            2 + rest[1..].find(|symbol: char| {
                let closes = symbol == '"' && !escaped;
                escaped = symbol == '\\' && !escaped;
                closes
            })?
        } else if in_word(first) {
            rest.find(|symbol: char| !in_word(symbol))?
        } else {
            first.len_utf8()
        };
        if &rest[..length] == wanted {
            return Some(from);
        }
        from += length;
    }
}
