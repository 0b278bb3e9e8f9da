//! `markov-lab solve`, as a user calls it.

use std::process::Command;

use serde_json::Value;

use crate::*;

/// The exit status, standard output and standard error.
pub fn solve(args: &[&str]) -> (i32, String, String) {
    let output = Command::new(env!("CARGO_BIN_EXE_markov-lab")).arg("solve").args(args).output().unwrap();
    (
        output.status.code().unwrap(),
        String::from_utf8(output.stdout).unwrap(),
        String::from_utf8(output.stderr).unwrap(),
    )
}

pub fn object(args: &[&str]) -> Value {
    serde_json::from_str(&solve(&[args, &["--json"]].concat()).1).unwrap()
}

#[test]
fn json_gives_each_state_with_its_legal_actions() {
    let answer = object(&["robot", "--policy", "uniform"]);
    assert_near(answer["start_value"].as_f64().unwrap(), 7.940298507463, 1e-12);
    let high = &answer["states"][0];
    assert_eq!((&high["state"], &high["value"]), (&"high".into(), &answer["start_value"]));
    assert_near(high["q"]["search"].as_f64().unwrap(), 9.734328358209, 1e-12);
    assert!(high["q"].get("recharge").is_none());
}

#[test]
fn people_get_a_table_and_the_start_value() {
    let (status, text, _) = solve(&["frozen-lake"]);
    assert_eq!(status, 0);
    assert!(
        text.contains("Q(left)") && text.contains("worth 0.542025932 ") && text.contains("74.4% success"),
        "{text}"
    );
}

#[test]
fn a_state_that_the_start_never_leads_to_is_solved_too() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("homework.ron");
    let world =
        r#"Table(start: "b", states: {"a": {"go": [(next: "b", reward: 1)]}, "b": {"go": [(reward: 4, ends: true)]}})"#;
    std::fs::write(&path, format!("(version: 1, name: \"homework\", world: {world})")).unwrap();
    let answer = object(&[path.to_str().unwrap(), "--gamma", "0.5"]);
    assert_eq!((&answer["start_value"], &answer["states"][0]["value"]), (&4.0.into(), &3.0.into()));
}

#[test]
fn what_cannot_be_solved_says_why() {
    for (args, status, cause) in [
        (&["robot", "--gamma", "1"][..], 1, "never ends"),
        (&["mountain-car"], 1, "continuous"),
        (&["robot", "--gamma", "1.5"], 2, "gamma must be"),
        (&["robot", "--gamma", "nan"], 2, "gamma must be"),
    ] {
        let (found, _, message) = solve(args);
        assert!(found == status && message.contains(cause), "{found}: {message}");
    }
}
