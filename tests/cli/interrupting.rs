//! Ctrl-C loses nothing that was done.

use std::{
    process::{Command, Output, Stdio},
    thread,
    time::Duration,
};

use crate::Desk;

/// Interrupts a `call` that would run for hours, later and later until it had come far enough to say these `words`.
fn interrupt(desk: &Desk, call: &str, words: &str) -> Output {
    let attempts = (0..8).map(|attempt| {
        let child = desk.command(call).stdout(Stdio::piped()).stderr(Stdio::piped()).spawn().unwrap();
        thread::sleep(Duration::from_millis(200 << attempt));
        Command::new("sh").args(["-c", &format!("kill -INT {}", child.id())]).status().unwrap();
        child.wait_with_output().unwrap()
    });
    let output =
        attempts.into_iter().find(|output| String::from_utf8_lossy(&output.stderr).contains(words)).expect(words);
    assert_eq!(output.status.code(), Some(1));
    output
}

#[test]
fn a_sweep_keeps_the_runs_that_finished() {
    let desk = Desk::new();
    let call = "sweep gridworld --episodes 50,1e10 --seeds 3 --threads 1 --out study";
    let output = interrupt(&desk, call, "the 3 of 6 runs that finished");
    assert!(String::from_utf8_lossy(&output.stdout).contains("episodes=50"));
    assert!(desk.read("study/chart.svg").contains("episodes=50"));

    desk.run("sweep gridworld --episodes 50,60 --seeds 3 --out whole");
    let whole = desk.read("whole/runs.csv");
    assert_eq!(desk.read("study/runs.csv").lines().collect::<Vec<_>>(), whole.lines().take(1 + 3).collect::<Vec<_>>());
}

#[test]
fn training_is_saved_and_resumes_to_the_same_table() {
    let desk = Desk::new();
    interrupt(&desk, "train frozen-lake --algorithm sarsa --episodes 1e10 --save agent.ron", "use --resume");
    let episodes = desk.runs("eval agent.ron")[0]["episodes"].as_u64().unwrap() + 100;
    let resumed = desk.runs(&format!("train frozen-lake --resume agent.ron --episodes {episodes}"));
    let unbroken = desk.runs(&format!("train frozen-lake --algorithm sarsa --episodes {episodes}"));
    assert_eq!(resumed[0]["fingerprint"], unbroken[0]["fingerprint"]);
}
