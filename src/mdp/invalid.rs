//! Why a scene cannot be built, and where in it the cause lies.

use std::{
    fmt::{Debug, Display},
    ops::RangeInclusive,
    str::FromStr,
};

/// A fault in a scene.
#[derive(Clone, Debug, PartialEq, thiserror::Error)]
#[error("{cause}")]
pub struct Invalid {
    /// What is wrong, and how to mend it.
    pub cause: String,
    /// The keys and quoted texts that lead to the fault, outermost first. A file turns them into a line and column.
    pub path: Vec<String>,
}

impl Invalid {
    /// A fault with no place yet.
    pub fn new(cause: impl Into<String>) -> Self {
        Self { cause: cause.into(), path: Vec::new() }
    }

    /// A fault in the value of `key`, unless all is `fine`.
    pub fn unless(fine: bool, key: &str, cause: impl FnOnce() -> String) -> Result<(), Self> {
        if fine { Ok(()) } else { Err(Self::new(cause()).within(key)) }
    }

    /// A fault in the `value` of `key`, unless it is in `range`.
    pub fn unless_in<T: PartialOrd + Display + Debug>(
        key: &str,
        value: T,
        range: RangeInclusive<T>,
    ) -> Result<(), Self> {
        let cause = || format!("{key} must be from {} to {}, not {value:?}", range.start(), range.end());
        Self::unless(range.contains(&value), key, cause)
    }

    /// The same fault, seen from one key further out.
    #[must_use]
    pub fn within(mut self, key: &str) -> Self {
        self.path.insert(0, key.to_owned());
        self
    }

    /// The same fault, at or after the quoted `text`.
    #[must_use]
    pub fn within_text(self, text: &str) -> Self {
        self.within(&format!("\"{text}\""))
    }
}

/// The whole number that `key` is given as a `value` in text.
pub fn read_whole<T: FromStr>(key: &str, value: &str) -> Result<T, Invalid> {
    value.trim().parse().map_err(|_| Invalid::new(format!("{key}: `{value}` is not a whole number")))
}

/// The number that `key` is given as a `value` in text.
pub fn read_number(key: &str, value: &str) -> Result<f64, Invalid> {
    value.trim().parse().map_err(|_| Invalid::new(format!("{key}: `{value}` is not a number")))
}

/// The `message` with the unknown `name` in place of its `{name}`, and then the nearest of the `known` names.
pub fn unknown_name<'a>(message: &str, name: &str, known: impl IntoIterator<Item = &'a str>) -> String {
    const LISTED: usize = 16;
    let known: Vec<&str> = known.into_iter().collect();
    let typed: String = name.chars().take(80).collect();
    let likeness = |other: &str| strsim::jaro_winkler(&typed.to_lowercase(), &other.to_lowercase());
    let nearest = known.iter().max_by(|a, b| likeness(a).total_cmp(&likeness(b)));
    let more = if known.len() > LISTED { ", …" } else { "" };
    let choices = format!("{}{more}", known[..known.len().min(LISTED)].join(", "));
    let message = message.replace("{name}", &typed);
    match nearest.filter(|nearest| likeness(nearest) > 0.8) {
        Some(nearest) => format!("{message}: did you mean `{nearest}`? The choices are {choices}"),
        None => format!("{message}. The choices are {choices}"),
    }
}
