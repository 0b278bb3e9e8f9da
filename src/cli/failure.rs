//! Why a command did not do its job.

use std::process::ExitCode;

use crate::{files::FileError, mdp::Invalid};

/// A failure, and with it the exit status.
#[derive(Debug, thiserror::Error)]
pub enum Failure {
    /// The call itself is wrong: status 2.
    #[error("{0}")]
    Call(String),
    /// The job could not be done: status 1.
    #[error("{0}")]
    Job(String),
}

impl Failure {
    /// Prints the cause, and gives the exit status.
    pub fn report(self) -> ExitCode {
        eprintln!("error: {self}");
        ExitCode::from(if matches!(self, Self::Call(_)) { 2 } else { 1 })
    }
}

impl From<FileError> for Failure {
    fn from(error: FileError) -> Self {
        Self::Job(error.to_string())
    }
}

/// A file's own faults arrive as [`FileError`], so a scene that is invalid here was made so by the call.
impl From<Invalid> for Failure {
    fn from(fault: Invalid) -> Self {
        Self::Call(fault.cause)
    }
}
