//! Where a command writes its data, and the checks that keep it from replacing anything of the user's.

use std::{
    io::{self, Write},
    path::Path,
};

use super::{failure::Failure, output};
use crate::files::{
    FileError,
    disk::{Kind, Target},
};

/// The flag that every writing command has.
#[derive(clap::Args, Clone, Copy)]
pub struct Force {
    /// Replace a file even if it is not an earlier output of this command
    #[arg(long)]
    force: bool,
}

impl Force {
    /// As if the flag had been given.
    pub const GIVEN: Self = Self { force: true };
}

/// The flags of a command that both prints a report and writes files.
#[derive(clap::Args)]
pub struct OutputFlags {
    /// Print one JSON object
    #[arg(long)]
    pub json: bool,
    #[command(flatten)]
    pub force: Force,
}

/// A file or stream that may be written.
pub struct Destination(Target);

impl Destination {
    /// Checks, before any long work, that `path` can be written and holds nothing but an earlier file of this `kind`.
    /// Not even `force` lets it be one of the command's `inputs`.
    pub fn open<'a>(
        path: &Path,
        kind: Kind,
        inputs: impl IntoIterator<Item = &'a Path>,
        force: Force,
    ) -> Result<Self, Failure> {
        let target = Target::open(path)?;
        let refuse = |cause: &str| Err(FileError::new(target.name(), cause).into());
        if inputs.into_iter().any(|input| target.is_same_file(input)) {
            return refuse("this is the file being read: choose another name, so that it is not lost");
        }
        // An empty file, such as `mktemp` makes, holds nothing to lose.
        let would_replace = target.file().is_some_and(|file| file.metadata().is_ok_and(|found| found.len() > 0));
        if would_replace && !force.force {
            let advice = "Choose another name, or add --force to replace it";
            match kind.matches(path) {
                Ok(true) => {}
                Ok(false) => return refuse(&format!("{}. {advice}", kind.mismatch())),
                Err(error) => return refuse(&format!("this file exists, and cannot be read: {error}. {advice}")),
            }
        }
        if target.is_standard_output() {
            output::reserve_for_data();
        }
        Ok(Self(target))
    }

    /// What messages call it.
    pub fn name(&self) -> &str {
        self.0.name()
    }

    /// Whether it is a file, which later commands can read.
    pub fn is_file(&self) -> bool {
        self.0.file().is_some()
    }

    /// Writes `bytes`. A failure leaves any old file whole.
    pub fn write(&self, bytes: &[u8]) -> Result<(), Failure> {
        self.write_with(|sink| sink.write_all(bytes))
    }

    /// Like [`Self::write`], for contents that `fill` produces bit by bit.
    pub fn write_with(&self, fill: impl FnOnce(&mut dyn Write) -> io::Result<()>) -> Result<(), Failure> {
        if self.0.is_standard_output() { output::data(fill) } else { Ok(self.0.write(fill)?) }
    }
}
