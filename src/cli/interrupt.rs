//! Ctrl-C. It ends a command at once, with status 1 and no half-written file, unless there is training to save first.

use std::{
    io::{self, IsTerminal},
    sync::atomic::{AtomicBool, Ordering},
};

use super::{failure::Failure, output};
use crate::files::disk;

static DEFERRED: AtomicBool = AtomicBool::new(false);
static PENDING: AtomicBool = AtomicBool::new(false);

/// Takes over Ctrl-C for the rest of the process.
pub fn listen() -> Result<(), Failure> {
    ctrlc::set_handler(handle).map_err(|cause| Failure::Job(format!("cannot listen for Ctrl-C: {cause}")))
}

/// From now on the command watches [`is_pending`] and stops by itself, so a second Ctrl-C cannot cut off its saving.
pub fn defer() {
    DEFERRED.store(true, Ordering::Relaxed);
}

/// Whether Ctrl-C was pressed.
pub fn is_pending() -> bool {
    PENDING.load(Ordering::Relaxed)
}

/// The failure of a command that Ctrl-C ended.
pub fn failure() -> Failure {
    Failure::Job("interrupted".to_owned())
}

fn handle() {
    PENDING.store(true, Ordering::Relaxed);
    if DEFERRED.load(Ordering::Relaxed) {
        return;
    }
    disk::abandon_writes();
    if io::stderr().is_terminal() {
        // The cursor stands after the progress bar.
        output::note("");
    }
    failure().report();
    std::process::exit(1);
}
