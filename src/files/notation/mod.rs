//! RON, as all our formats read and write it, with faults placed by line and column.

mod syntax;
mod tokens;

use ron::{Options, extensions::Extensions, ser::PrettyConfig};
use serde::{Serialize, de::DeserializeOwned};

use self::tokens::{Tokens, place};
use super::{FileError, text::without_mark};
use crate::mdp::Invalid;

fn options() -> Options {
    Options::default().with_default_extension(Extensions::IMPLICIT_SOME | Extensions::UNWRAP_VARIANT_NEWTYPES)
}

/// Reads the `text` of the file called `name`.
pub(super) fn read<T: DeserializeOwned>(name: &str, text: &str) -> Result<T, FileError> {
    let text = without_mark(text);
    if Tokens::of(text).next().is_none() {
        let cause = if text.trim().is_empty() { "the file is empty" } else { "the file holds nothing but comments" };
        return Err(FileError::new(name, cause));
    }
    options().from_str(text).map_err(|error| {
        let (place, cause) = syntax::explain(text, &error);
        FileError { place: Some(place), ..FileError::new(name, cause) }
    })
}

/// Writes `value`. What is nested deeper than `depth` levels goes on one line.
pub(super) fn write(value: &impl Serialize, depth: usize) -> String {
    let config = PrettyConfig::new().depth_limit(depth).new_line("\n");
    options().to_string_pretty(value, config).expect("our formats hold nothing that RON cannot write") + "\n"
}

/// The name that a file's `text` opens with, which says what kind of file it is. A scene needs none.
pub fn kind(text: &str) -> &str {
    let first = Tokens::of(without_mark(text)).next();
    first.map(|token| token.text).filter(|word| word.starts_with(char::is_alphabetic)).unwrap_or_default()
}

/// Refuses a file in a later `version` of its format than `known`, before its keys can confuse the reader.
pub(super) fn check_version(name: &str, text: &str, known: u32) -> Result<(), FileError> {
    let mut tokens = Tokens::of(without_mark(text));
    let version = tokens.seek("version").and_then(|_| tokens.nth(1)).and_then(|number| number.text.parse::<u32>().ok());
    let cause = match version {
        Some(0) => format!("there is no format version 0: write version {known}"),
        Some(later) if later > known => {
            format!("this is format version {later}, and this Markov Lab reads version {known}: use a later release")
        }
        _ => return Ok(()),
    };
    Err(locate(name, text, &Invalid::new(cause).within("version")))
}

/// Places a `fault` in the `text` that it was built from, as deep along its path as the text goes.
pub(super) fn locate(name: &str, text: &str, fault: &Invalid) -> FileError {
    // A key may be missing because it has its default. Each such key costs a pass over the text, so only a few are
    // tried.
    const MISSES: usize = 8;
    let text = without_mark(text);
    let (mut tokens, mut found, mut misses) = (Tokens::of(text), None, 0);
    for key in &fault.path {
        match tokens.seek(key) {
            Some(token) => found = Some(token.offset),
            None if misses == MISSES => break,
            None => misses += 1,
        }
    }
    FileError { place: found.map(|offset| place(text, offset)), ..FileError::new(name, fault) }
}
