//! RON's errors, in the words of someone who is editing the file.

use ron::{Error, error::SpannedError};

use super::tokens::{Tokens, place};
use crate::mdp::unknown_name;

/// The line and column of an `error` in `text`, and its cause.
pub(super) fn explain(text: &str, error: &SpannedError) -> ((usize, usize), String) {
    let (line, column) = (error.span.end.line, error.span.end.col);
    if Tokens::of(text).last().is_some_and(|last| last.depth > 0 && line >= place(text, last.offset).0) {
        let cause = "the file stops in the middle: it was cut off, or a closing bracket or quote is missing";
        return (place(text, text.trim_end().len()), cause.to_owned());
    }
    if let Some(fault) = stray_slash(text).filter(|_| matches!(error.code, Error::UnexpectedChar(_))) {
        return fault;
    }
    let start_of = |word: &str| (line, column.saturating_sub(word.chars().count()).max(1));
    let with_found = |cause: &str| {
        let rest: String = text.lines().nth(line - 1).unwrap_or_default().chars().skip(column - 1).take(30).collect();
        match Tokens::of(&rest).next() {
            Some(found) => format!("{cause} (found `{}`)", found.text.replace(char::is_control, "\u{fffd}")),
            None => cause.to_owned(),
        }
    };
    let cause = match &error.code {
        Error::NoSuchStructField { expected: [], found, .. } => {
            return (start_of(found), format!("unknown key `{found}`: there are no settings here"));
        }
        Error::NoSuchStructField { expected, found, .. } => {
            return (start_of(found), unknown_name("unknown key `{name}`", found, expected.iter().copied()));
        }
        Error::NoSuchEnumVariant { expected, found, .. } => {
            return (start_of(found), unknown_name("unknown name `{name}`", found, expected.iter().copied()));
        }
        Error::DuplicateStructField { field, .. } => {
            return (start_of(field), format!("the key `{field}` is given twice"));
        }
        Error::MissingStructField { field, .. } => format!("the key `{field}` is missing"),
        Error::SuggestRawIdentifier(found) => {
            format!("`{found}` cannot be a key or a name. Decimals take a point, and keys an underscore")
        }
        Error::ExpectedComma => with_found("expected a comma or a closing bracket"),
        Error::ExpectedMapColon => with_found("expected a colon"),
        Error::ExpectedArray => with_found("expected a list in square brackets"),
        Error::ExpectedString => with_found("expected text in straight double quotes"),
        Error::ExpectedFloat => with_found("expected a number such as -0.5"),
        Error::ExpectedInteger => with_found("expected a whole number"),
        Error::ExpectedIdentifier => with_found("expected a key or a name, without quotes"),
        Error::ExpectedNamedStructLike(_) => with_found("expected `(`"),
        Error::ExpectedStructLike => with_found("expected round brackets, even with nothing in them"),
        Error::InvalidIntegerDigit { .. } => "expected a whole number in plain digits".to_owned(),
        Error::IntegerOutOfBounds => "this whole number is negative or too large".to_owned(),
        Error::ExpectedAttribute => "a comment begins with //, not with #".to_owned(),
        Error::TrailingCharacters => with_found("expected nothing after the closing bracket"),
        other => other.to_string(),
    };
    ((line, column), cause)
}

/// RON takes any `/` for the start of a comment, and so blames the character after it.
fn stray_slash(text: &str) -> Option<((usize, usize), String)> {
    let slash = Tokens::of(text).find(|token| token.text == "/")?.offset;
    let cause = if text[..slash].trim_end_matches(' ').ends_with(|symbol: char| symbol.is_ascii_digit()) {
        "write a fraction in quotes, such as \"1/3\", if it is a probability in a table. Anywhere else, write a decimal"
    } else {
        "a comment begins with //, not with /"
    };
    Some((place(text, slash), cause.to_owned()))
}
