//! All that the command line writes to standard output and standard error. No control character gets through raw.

mod escape;
mod table;

use std::{
    io::{self, IsTerminal, Write},
    sync::{
        Arc,
        atomic::{AtomicBool, Ordering},
    },
    time::Duration,
};

use indicatif::{ProgressBar, ProgressDrawTarget, ProgressStyle};
use serde::Serialize;

use self::{
    escape::{Escaping, JsonEscaping},
    table::Table,
};
use super::{failure::Failure, host};

static RESERVED_FOR_DATA: AtomicBool = AtomicBool::new(false);

/// Prints `text` as part of the command's report, and ends its line.
pub fn print(text: &str) -> Result<(), Failure> {
    report(|out| write_lines(out, text))
}

/// Prints `text` on standard error. A failure is ignored: it could not be reported, and should not stop the command.
pub fn note(text: &str) {
    if host::current().is_none() {
        write_lines(&mut io::BufWriter::new(io::stderr().lock()), text).ok();
    }
}

/// A [`note`] about the result, which a host passes on too.
pub fn warn(text: &str) {
    host::current().map_or_else(|| note(text), |host| host.outcome().warnings.push(text.to_owned()));
}

/// Has `print` make the report: as JSON if that is `wanted`, and otherwise as text. A host gets both.
pub fn each_form(wanted: bool, print: impl Fn(bool) -> Result<(), Failure>) -> Result<(), Failure> {
    if host::current().is_some() { print(true).and_then(|()| print(false)) } else { print(wanted) }
}

/// The same for a report that may be long. A host makes each form only when it is asked for.
pub fn each_form_later(
    wanted: bool,
    print: impl Fn(bool) -> Result<(), Failure> + Send + Sync + 'static,
) -> Result<(), Failure> {
    let Some(host) = host::current() else { return print(wanted) };
    host.outcome().printer = Some(Arc::new(print));
    Ok(())
}

/// Prints one JSON object.
pub fn json(object: &impl Serialize) -> Result<(), Failure> {
    if let Some(host) = host::current() {
        return serde_json::to_writer(&mut host.outcome().json, object).map_err(|error| failure(&error.into()));
    }
    report(|out| {
        // A buffer of a known type spares each token a dynamic call.
        let mut out = io::BufWriter::with_capacity(1 << 16, out);
        object.serialize(&mut serde_json::Serializer::with_formatter(&mut out, JsonEscaping))?;
        writeln!(out).and_then(|()| out.flush())
    })
}

/// Prints an aligned table. The first `text_columns` columns stand left, and the rest, being numbers, right.
pub fn table(header: &[&str], text_columns: usize, rows: impl IntoIterator<Item = Vec<String>>) -> Result<(), Failure> {
    let mut table = Table::new(header, text_columns);
    rows.into_iter().for_each(|row| table.push(&row));
    report(|out| table.write(out))
}

/// Sends the report to standard error from now on, because a file's contents are going to standard output.
pub fn reserve_for_data() {
    RESERVED_FOR_DATA.store(true, Ordering::Relaxed);
}

/// Writes a file's contents to standard output: byte for byte, unless a terminal is to show them.
pub fn data(fill: impl FnOnce(&mut dyn Write) -> io::Result<()>) -> Result<(), Failure> {
    let mut out = io::stdout().lock();
    let filled = if out.is_terminal() { fill(&mut Escaping(&mut out)) } else { fill(&mut out) };
    filled.and_then(|()| out.flush()).map_err(|error| failure(&error))
}

fn report(fill: impl FnOnce(&mut dyn Write) -> io::Result<()>) -> Result<(), Failure> {
    if let Some(host) = host::current() {
        return fill(&mut host.outcome().text).map_err(|error| failure(&error));
    }
    let is_diverted = RESERVED_FOR_DATA.load(Ordering::Relaxed);
    let sink: Box<dyn Write> = if is_diverted { Box::new(io::stderr()) } else { Box::new(io::stdout().lock()) };
    let mut out = io::BufWriter::new(sink);
    match fill(&mut out).and_then(|()| out.flush()).map_err(|error| failure(&error)) {
        // The command may still have files to write.
        Err(Failure::ReaderGone) => Ok(()),
        Err(_) if is_diverted => Ok(()),
        written => written,
    }
}

fn write_lines(out: &mut dyn Write, text: &str) -> io::Result<()> {
    writeln!(Escaping(&mut *out), "{}", text.trim_end().replace("\r\n", "\n"))?;
    out.flush()
}

fn failure(error: &io::Error) -> Failure {
    // The CSV writer wraps the errors that it meets.
    let kind = match error.get_ref().and_then(|inner| inner.downcast_ref()).map(csv::Error::kind) {
        Some(csv::ErrorKind::Io(inner)) => inner.kind(),
        _ => error.kind(),
    };
    match kind {
        io::ErrorKind::BrokenPipe => Failure::ReaderGone,
        _ => Failure::Job(format!("cannot write the output: {error}")),
    }
}

/// A bar for `length` units of work. It shows on a terminal only, and clears itself when it is dropped.
pub fn progress(length: u64, message: &'static str) -> ProgressBar {
    let style = ProgressStyle::with_template("{msg} {wide_bar} {percent}%, {eta} left")
        .unwrap_or_else(|_| ProgressStyle::default_bar());
    let bar = ProgressBar::with_draw_target(Some(length), ProgressDrawTarget::stderr())
        .with_style(style)
        .with_message(message);
    if let Some(host) = host::current() {
        bar.set_draw_target(ProgressDrawTarget::hidden());
        *host::locked(&host.bar) = Some(bar.downgrade());
    }
    if !bar.is_hidden() {
        bar.enable_steady_tick(Duration::from_millis(200));
    }
    bar
}

/// `text` as one word of a command that is to be pasted into a shell, which on Windows is PowerShell.
pub fn argument(text: &str) -> String {
    let is_plain = text.chars().all(|symbol| symbol.is_alphanumeric() || "-_./=:,".contains(symbol));
    let apostrophe = if cfg!(windows) { "''" } else { r"'\''" };
    if is_plain { text.to_owned() } else { format!("'{}'", text.replace('\'', apostrophe)) }
}
