//! The manual, followed as a reader follows it. The section on tests in `docs/architecture.md` says how to write a page.

#![allow(clippy::unwrap_used)]

#[cfg(unix)]
mod following;
mod page;
mod references;

use std::process::Command;

const BINARY: &str = env!("CARGO_BIN_EXE_markov-lab");

/// What `markov-lab --help` prints, or a `command`'s own help.
fn help(command: Option<&str>) -> String {
    String::from_utf8(Command::new(BINARY).args(command).arg("--help").output().unwrap().stdout).unwrap()
}

/// The names of the commands.
fn commands() -> Vec<String> {
    let help = help(None);
    let listed = help.lines().skip_while(|line| *line != "Commands:").skip(1);
    listed.map_while(|line| line.split_whitespace().next().map(str::to_owned)).collect()
}

#[track_caller]
fn assert_no_faults(faults: impl IntoIterator<Item = String>) {
    let faults = Vec::from_iter(faults);
    assert!(faults.is_empty(), "\n{}\n", faults.join("\n\n"));
}
