//! Why a command did not do its job.

use std::process::ExitCode;

use super::output;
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
    /// The reader of the data on standard output has gone away, as `head` does once it has enough: status 0.
    #[error("the reader has gone away")]
    ReaderGone,
}

impl Failure {
    /// Prints the cause, and gives the exit status.
    pub fn report(self) -> ExitCode {
        let status = match self {
            Self::ReaderGone => return ExitCode::SUCCESS,
            Self::Job(_) => 1,
            Self::Call(_) => 2,
        };
        output::note(&format!("error: {self}"));
        ExitCode::from(status)
    }
}

impl From<clap::Error> for Failure {
    fn from(error: clap::Error) -> Self {
        Self::Call(error.to_string().trim_start_matches("error: ").to_owned())
    }
}

impl From<FileError> for Failure {
    fn from(error: FileError) -> Self {
        Self::Job(error.to_string())
    }
}

/// Faults in a scene file arrive as [`FileError`]. So if a scene is invalid here, the command's flags made it so.
impl From<Invalid> for Failure {
    fn from(fault: Invalid) -> Self {
        Self::Call(fault.cause)
    }
}
