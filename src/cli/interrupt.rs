//! Ctrl-C. It ends a command at once, with status 1 and no half-written file, unless there is training to save first.

use std::{
    io::{self, IsTerminal},
    sync::atomic::{AtomicBool, Ordering},
};

use super::{failure::Failure, host, output};
use crate::{files::disk, task::Task};

/// The work between two looks at Ctrl-C.
const SLICE: u64 = 2_000_000;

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
    watcher()()
}

/// [`is_pending`] for the command of this thread, which any other thread may ask.
pub fn watcher() -> impl Fn() -> bool + Sync {
    let stop = host::current().map(|host| host.stop.clone());
    move || stop.as_deref().unwrap_or(&PENDING).load(Ordering::Relaxed)
}

/// Fails if Ctrl-C was pressed. Long work calls this, since a host's process cannot simply end.
pub fn check() -> Result<(), Failure> {
    if is_pending() { Err(failure()) } else { Ok(()) }
}

/// The answer of `task`, unless Ctrl-C comes first. Meanwhile a spinner says what is being `done`.
pub fn finish<T: 'static>(mut task: Task<T>, done: &'static str) -> Result<T, Failure> {
    const STEPS: f32 = 1000.0;
    let spinner = output::progress(STEPS as u64, done).with_style(indicatif::ProgressStyle::default_spinner());
    loop {
        if let Some(answer) = task.advance(SLICE) {
            return Ok(answer);
        }
        spinner.set_position((STEPS * task.meter().share()) as u64);
        check()?;
    }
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
