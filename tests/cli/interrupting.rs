//! Ctrl-C loses nothing that was done.

use std::{
    process::{Child, Command, Output, Stdio},
    thread,
    time::Duration,
};

use crate::Folder;

fn press_ctrl_c(child: Child) -> Output {
    Command::new("sh").args(["-c", &format!("kill -INT {}", child.id())]).status().unwrap();
    child.wait_with_output().unwrap()
}

/// Interrupts a `call` that would run for hours, later and later until it had come far enough to say these `words`.
fn interrupt(folder: &Folder, call: &str, words: &str) -> Output {
    let attempts = (0..8).map(|attempt| {
        let (input, _kept_open) = std::io::pipe().unwrap();
        let child = folder.command(call).stdin(input).stdout(Stdio::piped()).stderr(Stdio::piped()).spawn().unwrap();
        thread::sleep(Duration::from_millis(200 << attempt));
        press_ctrl_c(child)
    });
    let output =
        attempts.into_iter().find(|output| String::from_utf8_lossy(&output.stderr).contains(words)).expect(words);
    assert_eq!(output.status.code(), Some(1));
    output
}

#[test]
fn a_sweep_keeps_the_runs_that_finished() {
    let folder = Folder::new();
    let call = "sweep gridworld --episodes 50,1e10 --seeds 3 --threads 1 --out study";
    let output = interrupt(&folder, call, "the 3 of 6 runs that finished");
    assert!(String::from_utf8_lossy(&output.stdout).contains("episodes=50"));
    assert!(folder.read("study/chart.svg").contains("episodes=50"));

    folder.run("sweep gridworld --episodes 50,60 --seeds 3 --out whole");
    let whole = folder.read("whole/runs.csv");
    assert_eq!(
        folder.read("study/runs.csv").lines().collect::<Vec<_>>(),
        whole.lines().take(1 + 3).collect::<Vec<_>>()
    );
}

#[test]
fn training_is_saved_and_resumes_to_the_same_table() {
    let folder = Folder::new();
    interrupt(&folder, "train frozen-lake --algorithm sarsa --episodes 1e10 --save agent.ron", "use --resume");
    let episodes = folder.runs("eval agent.ron")[0]["episodes"].as_u64().unwrap() + 100;
    let resumed = folder.runs(&format!("train frozen-lake --resume agent.ron --episodes {episodes}"));
    let unbroken = folder.runs(&format!("train frozen-lake --algorithm sarsa --episodes {episodes}"));
    assert_eq!(resumed[0]["fingerprint"], unbroken[0]["fingerprint"]);
}

#[test]
fn a_recording_leaves_the_old_log_and_no_other_file() {
    let folder = Folder::new();
    folder.run("record taxi --rows 5 --out log.csv");
    let (old, files) = (folder.read("log.csv"), || std::fs::read_dir(&folder.0).unwrap().flatten());
    let child = folder.command("record taxi --rows 100000000 --out log.csv").stderr(Stdio::piped()).spawn().unwrap();
    while !files().any(|file| file.metadata().is_ok_and(|found| found.len() > old.len() as u64)) {
        thread::sleep(Duration::from_millis(10));
    }
    assert_eq!(press_ctrl_c(child).status.code(), Some(1));
    assert!(files().count() == 1 && folder.read("log.csv") == old);
}

#[test]
fn learning_stops_while_it_waits_for_input() {
    let folder = Folder::new();
    interrupt(&folder, "learn - --save agent.ron", "error: interrupted");
    assert_eq!(std::fs::read_dir(&folder.0).unwrap().count(), 0);
}
