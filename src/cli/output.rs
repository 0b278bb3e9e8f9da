//! Standard output, and the progress bar on standard error.

use std::{
    io::{self, Write},
    time::Duration,
};

use comfy_table::{CellAlignment, Table, presets};
use indicatif::{ProgressBar, ProgressDrawTarget, ProgressStyle};

use super::failure::Failure;

/// Prints `text` and ends its line.
pub fn print(text: &str) -> Result<(), Failure> {
    stream(|out| writeln!(out, "{}", text.trim_end()))
}

/// Prints what `fill` writes. A reader that has gone away, as `head` does, is no failure.
pub fn stream(fill: impl FnOnce(&mut dyn Write) -> io::Result<()>) -> Result<(), Failure> {
    let mut out = io::BufWriter::new(io::stdout().lock());
    match fill(&mut out).and_then(|()| out.flush()) {
        Err(error) if error.kind() != io::ErrorKind::BrokenPipe => {
            Err(Failure::Job(format!("cannot write the output: {error}")))
        }
        _ => Ok(()),
    }
}

/// Prints one JSON object.
pub fn json(object: &serde_json::Value) -> Result<(), Failure> {
    print(&object.to_string())
}

/// Prints an aligned table. The first `text_columns` columns stand left, and the rest, being numbers, right.
pub fn table(header: &[&str], text_columns: usize, rows: impl IntoIterator<Item = Vec<String>>) -> Result<(), Failure> {
    let mut table = Table::new();
    table.load_preset(presets::NOTHING).set_header(header).add_rows(rows);
    for (index, column) in table.column_iter_mut().enumerate() {
        column.set_padding((0, 2));
        column.set_cell_alignment(if index < text_columns { CellAlignment::Left } else { CellAlignment::Right });
    }
    print(&table.trim_fmt())
}

/// A bar for `length` units of work. It shows on a terminal only, and clears itself when it is dropped.
pub fn progress(length: u64, message: &'static str) -> ProgressBar {
    let style = ProgressStyle::with_template("{msg} {wide_bar} {percent}%, {eta} left")
        .unwrap_or_else(|_| ProgressStyle::default_bar());
    let bar = ProgressBar::with_draw_target(Some(length), ProgressDrawTarget::stderr())
        .with_style(style)
        .with_message(message);
    if !bar.is_hidden() {
        bar.enable_steady_tick(Duration::from_millis(200));
    }
    bar
}

/// `text` as one word of a command that is to be pasted into a shell.
pub fn argument(text: &str) -> String {
    let is_plain = text.chars().all(|symbol| symbol.is_alphanumeric() || "-_./=:".contains(symbol));
    if is_plain { text.to_owned() } else { format!("'{}'", text.replace('\'', r"'\''")) }
}
