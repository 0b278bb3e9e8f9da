//! The command line, run as a user runs it.

#![allow(clippy::unwrap_used)]

mod beliefs;
mod calls;
#[cfg(unix)]
mod completing;
#[cfg(unix)]
mod interrupting;
mod labels;
mod many_actions;
mod marking;
mod replacing;
mod saving;
mod streams;
mod sweeping;
mod tiles;
mod training;

use std::{fs, path::PathBuf, process::Command};

use serde_json::Value;

/// An empty folder to run commands in.
struct Folder(tempfile::TempDir);

impl Folder {
    fn new() -> Self {
        Self(tempfile::tempdir().unwrap())
    }

    fn command(&self, call: &str) -> Command {
        let mut command = Command::new(env!("CARGO_BIN_EXE_markov-lab"));
        command.args(call.split(' ')).current_dir(&self.0).env_remove("DISPLAY").env_remove("WAYLAND_DISPLAY");
        command
    }

    /// What a `call` that succeeds prints.
    #[track_caller]
    fn run(&self, call: &str) -> String {
        let output = self.command(call).output().unwrap();
        assert!(output.status.success(), "{call}: {}", String::from_utf8_lossy(&output.stderr));
        String::from_utf8(output.stdout).unwrap()
    }

    /// The `runs` that a `call` prints with `--json`.
    #[track_caller]
    fn runs(&self, call: &str) -> Vec<Value> {
        serde_json::from_str::<Value>(&self.run(&format!("{call} --json"))).unwrap()["runs"].as_array().unwrap().clone()
    }

    #[track_caller]
    fn assert_fails(&self, call: &str, status: i32, words: &str) {
        let output = self.command(call).output().unwrap();
        let message = String::from_utf8_lossy(&output.stderr);
        assert!(
            output.status.code() == Some(status) && message.contains(words),
            "{call}: {}: {message}",
            output.status
        );
        assert!(output.stdout.is_empty(), "{call}");
    }

    fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    fn read(&self, name: &str) -> String {
        fs::read_to_string(self.path(name)).unwrap()
    }

    fn write(&self, name: &str, text: &str) {
        fs::write(self.path(name), text).unwrap();
    }
}
