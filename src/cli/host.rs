//! Running a command for another program, such as Python, which keeps what the command finds in place of printing it.

use std::{
    cell::RefCell,
    io::Read,
    sync::{
        Arc, Mutex, MutexGuard, PoisonError,
        atomic::{AtomicBool, Ordering},
    },
};

use indicatif::WeakProgressBar;

use super::{failure::Failure, runner::Runs};
use crate::{
    experiment::{Experiment, NamedStates, Scene, Summary},
    learn::replay::LogAgent,
    mdp::Memory,
    plan::Values,
};

thread_local! {
    static HOST: RefCell<Option<Arc<Host>>> = const { RefCell::new(None) };
}

/// What a command has found, beside its report.
pub enum Finding {
    /// The scene that it worked on, with its flags applied.
    Scene(Box<Scene>),
    /// Runs, and their tables unless there were too many to keep.
    Study(Arc<(Experiment, Vec<Summary>)>, Runs),
    /// Exact values.
    Values(NamedStates, Values),
    /// A memory.
    Memory(Memory),
    /// What was learned from a log.
    Learned(Box<LogAgent>),
}

/// Prints a report, as JSON or as text.
pub(super) type Printer = Arc<dyn Fn(bool) -> Result<(), Failure> + Send + Sync>;

/// All that a command leaves behind.
#[derive(Default)]
pub struct Outcome {
    /// What it found.
    pub findings: Vec<Finding>,
    /// What it warned of.
    pub warnings: Vec<String>,
    pub(super) text: Vec<u8>,
    pub(super) json: Vec<u8>,
    /// Makes a report that would be slow to make before it is wanted.
    pub(super) printer: Option<Printer>,
}

/// The program for which one command runs. Any thread may ask how far that has come, or stop it.
#[derive(Default)]
pub struct Host {
    pub(super) stop: Arc<AtomicBool>,
    pub(super) bar: Mutex<Option<WeakProgressBar>>,
    input: Mutex<Option<Box<dyn Read + Send + Sync>>>,
    outcome: Mutex<Outcome>,
}

impl Host {
    /// Gives the command a `log` to read in place of standard input.
    pub fn with_log(log: impl Read + Send + Sync + 'static) -> Self {
        Self { input: Mutex::new(Some(Box::new(log))), ..Self::default() }
    }

    /// Runs the command `markov-lab` with these `words` as its arguments.
    pub fn run(self: &Arc<Self>, words: &[String]) -> Result<Outcome, Failure> {
        self.around(|| super::run(super::parse(words)?))
    }

    /// Has the command stop soon, as Ctrl-C does.
    pub fn stop(&self) {
        self.stop.store(true, Ordering::Relaxed);
    }

    /// What the command is doing, and what share of that is done if it knows.
    pub fn progress(&self) -> Option<(String, Option<f32>)> {
        let bar = locked(&self.bar).as_ref()?.upgrade()?;
        let length = bar.length().filter(|&length| length > 0 && bar.position() > 0);
        Some((bar.message(), length.map(|length| bar.position() as f32 / length as f32)))
    }

    pub(super) fn outcome(&self) -> MutexGuard<'_, Outcome> {
        locked(&self.outcome)
    }

    fn around(self: &Arc<Self>, work: impl FnOnce() -> Result<(), Failure>) -> Result<Outcome, Failure> {
        let before = HOST.replace(Some(self.clone()));
        let done = work();
        HOST.set(before);
        // Whoever writes a log that was never read must not wait for ever.
        locked(&self.input).take();
        done.map(|()| std::mem::take(&mut *self.outcome()))
    }
}

impl Outcome {
    /// The report that the command line prints, with `--json` or without.
    pub fn report(&self, as_json: bool) -> Result<String, Failure> {
        let printed = self.printer.as_ref().map(|print| Arc::new(Host::default()).around(|| print(as_json)));
        let printed = printed.transpose()?;
        let Self { text, json, .. } = printed.as_ref().unwrap_or(self);
        Ok(String::from_utf8_lossy(if as_json { json } else { text }).into_owned())
    }
}

pub(super) fn locked<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}

/// The host of the command that this thread is running, if it has one.
pub(super) fn current() -> Option<Arc<Host>> {
    HOST.with_borrow(Clone::clone)
}

/// Hands a `finding` to the host, if there is one.
pub(super) fn keep(finding: impl FnOnce() -> Finding) {
    if let Some(host) = current() {
        let finding = finding();
        host.outcome().findings.push(finding);
    }
}

/// The log that the host gives in place of standard input.
pub(super) fn take_input() -> Option<Box<dyn Read + Send + Sync>> {
    locked(&current()?.input).take()
}
