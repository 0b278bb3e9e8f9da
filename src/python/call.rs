//! Running one command on a thread of its own, while Python's thread shows its progress and listens for Ctrl-C.

use std::{
    sync::{Arc, mpsc},
    thread,
    time::{Duration, Instant},
};

use pyo3::{prelude::*, types::PyIterator};

use super::{answer::Answer, error, frame};
use crate::cli::Host;

/// How often Python's thread looks for a signal.
const LOOK: Duration = Duration::from_millis(50);
/// A call that is over by then shows no progress. After that, the line is renewed so often.
const QUIET: Duration = Duration::from_millis(700);
const RENEWAL: Duration = Duration::from_millis(250);
/// As much as the command line's main thread has.
const STACK: usize = 8 << 20;

/// Does what `words` would after `markov-lab`. The parts of a `frame` are what the command reads for `-`.
#[pyfunction]
pub fn call(
    py: Python,
    words: Vec<String>,
    frame: Option<Bound<PyIterator>>,
    shows_progress: bool,
) -> PyResult<Answer> {
    let (mut writer, reader) = frame.map(frame::as_csv).unzip();
    let host = Arc::new(reader.map_or_else(Host::default, Host::with_log));
    let (sender, mut receiver) = mpsc::channel();
    let running = host.clone();
    thread::Builder::new().stack_size(STACK).spawn(move || sender.send(running.run(&words)).is_ok())?;

    let mut line = ProgressLine { py, due: shows_progress.then(|| Instant::now() + QUIET), width: 0 };
    // The command is stopped before the file ends, so that it never takes a part of the frame for the whole.
    let mut feed =
        |writer: &mut frame::Writer| py.check_signals().and(line.show(&host)).and_then(|()| writer.advance());
    while writer.as_mut().map_or(Ok(false), &mut feed).inspect_err(|_| host.stop())? {}
    drop(writer);
    loop {
        let received;
        (received, receiver) = py.detach(move || (receiver.recv_timeout(LOOK), receiver));
        match received {
            Ok(outcome) => return outcome.map(Answer).map_err(error),
            Err(mpsc::RecvTimeoutError::Disconnected) => return Err(error("a fault in the lab stopped this call")),
            Err(mpsc::RecvTimeoutError::Timeout) => {
                py.check_signals().and_then(|()| line.show(&host)).inspect_err(|_| host.stop())?;
            }
        }
    }
}

/// One line on Python's standard error, which a notebook shows too. It is wiped when it is dropped.
struct ProgressLine<'py> {
    py: Python<'py>,
    due: Option<Instant>,
    width: usize,
}

impl ProgressLine<'_> {
    fn show(&mut self, host: &Host) -> PyResult<()> {
        let Some(due) = self.due.as_mut().filter(|due| **due <= Instant::now()) else { return Ok(()) };
        *due = Instant::now() + RENEWAL;
        self.write(&match host.progress() {
            Some((doing, Some(share))) => format!("{doing} {:.0}%", 100.0 * share),
            Some((doing, None)) => format!("{doing}…"),
            None => "working…".to_owned(),
        })
    }

    fn write(&mut self, text: &str) -> PyResult<()> {
        self.width = self.width.max(text.len());
        let errors = self.py.import("sys")?.getattr("stderr")?;
        if !errors.is_none() {
            errors.call_method1("write", (format!("{text:0$}\r", self.width),))?;
            errors.call_method0("flush")?;
        }
        Ok(())
    }
}

impl Drop for ProgressLine<'_> {
    fn drop(&mut self) {
        if self.width > 0 {
            self.write("").ok();
        }
    }
}
