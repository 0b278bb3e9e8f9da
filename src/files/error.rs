//! What went wrong with a file.

use std::fmt::Display;

/// A fault in reading or writing a file, as `NAME:LINE:COLUMN: CAUSE`.
#[derive(Clone, Debug, PartialEq, thiserror::Error)]
#[error("{name}{}: {cause}", .place.map_or(String::new(), |(line, column)| format!(":{line}:{column}")))]
pub struct FileError {
    /// The file's path or name.
    pub name: String,
    /// The line and column, each counted from 1.
    pub place: Option<(usize, usize)>,
    /// What is wrong.
    pub cause: String,
}

impl FileError {
    /// A fault in the file called `name` as a whole.
    pub fn new(name: impl Display, cause: impl Display) -> Self {
        Self { name: name.to_string(), place: None, cause: cause.to_string() }
    }

    /// Refuses a file of `size` bytes that is larger than `limit`.
    pub fn check_size(name: impl Display, size: u64, limit: u64) -> Result<(), Self> {
        let cause = || format!("the file is larger than {} MB, which is the limit", limit / 1_000_000);
        if size > limit { Err(Self::new(name, cause())) } else { Ok(()) }
    }
}
