//! Worlds with up to 256 actions, through every command.

use serde_json::Value;

use crate::Folder;

/// The gambler's problem: a stake wins with probability 0.4, and reaching twice the `start` pays 1. Staking
/// everything at once is best, and is the last action, so the start is worth 0.4.
fn gambler(start: u32) -> String {
    let goal = 2 * start;
    let state = |capital: u32| {
        let stakes = (1..=capital.min(goal - capital)).map(|stake| {
            let (up, down, paid) = (capital + stake, capital - stake, u32::from(capital + stake == goal));
            format!(r#""stake{stake}": [(p: 0.4, next: "{up}", r: {paid}), (p: 0.6, next: "{down}", r: 0)]"#)
        });
        format!(r#""{capital}": {{{}}}"#, Vec::from_iter(stakes).join(", "))
    };
    let states = Vec::from_iter((0..=goal).map(state)).join(",\n");
    format!(r#"(version: 1, name: "g", world: Table(start: "{start}", states: {{{states}}}), training: (gamma: 1))"#)
}

/// Two choices in a row among 256 actions, of which the first offers only the odd ones. Only actions 255 and 130 pay.
fn two_choices() -> String {
    let row = |step: usize, paid: usize, next: &str| {
        let actions = (step - 1..256).step_by(step);
        let action = |action| format!(r#""a{action}": [(p: 1, next: "{next}", r: {})]"#, u32::from(action == paid));
        Vec::from_iter(actions.map(action)).join(", ")
    };
    let states =
        format!(r#""second": {{{}}}, "first": {{{}}}, "end": {{}}"#, row(1, 130, "end"), row(2, 255, "second"));
    let training = "gamma: 1, alpha: 0.5, epsilon: 0.5, episodes: 10000";
    format!(r#"(version: 1, name: "t", world: Table(start: "first", states: {{{states}}}), training: ({training}))"#)
}

fn json(folder: &Folder, call: &str) -> Value {
    serde_json::from_str(&folder.run(&format!("{call} --json"))).unwrap()
}

#[test]
fn the_gambler_is_solved_with_17_stakes_and_with_256_but_257_are_refused() {
    let folder = Folder::new();
    for stakes in [17, 256] {
        folder.write("g.ron", &gambler(stakes));
        assert!((json(&folder, "solve g.ron")["start_value"].as_f64().unwrap() - 0.4).abs() < 1e-9, "{stakes}");
    }
    folder.write("g.ron", &gambler(257));
    folder.assert_fails("solve g.ron", 1, "256 actions, and `stake257` is one more");
}

#[test]
fn every_method_finds_the_best_of_256_actions_and_resumes_from_a_file() {
    let folder = Folder::new();
    folder.write("t.ron", &two_choices());
    let algorithms = ["q-learning", "sarsa", "expected-sarsa", "double-q", "sarsa-lambda", "monte-carlo", "dyna-q"];
    let methods = algorithms.map(|name| format!("--algorithm {name}"));
    for method in methods.iter().map(String::as_str).chain(["--exploration softmax --temperature 1"]) {
        // A small α, because the target of an on-policy method is noisy.
        let train = format!("train t.ron {method} --alpha 0.05");
        let whole = folder.runs(&format!("{train} --episodes 30000")).remove(0);
        assert_eq!(whole["mean_return"], 2.0, "{method}");
        folder.run(&format!("{train} --episodes 1000 --save a.ron"));
        let resumed = folder.runs("train t.ron --resume a.ron --episodes 30000").remove(0);
        assert_eq!(resumed["fingerprint"], whole["fingerprint"], "{method}");
    }
}

#[test]
fn an_export_has_every_legal_action_of_256() {
    let folder = Folder::new();
    folder.write("t.ron", &two_choices());
    folder.run("train t.ron --alpha 1 --save a.ron");
    let table = folder.run("export a.ron -");
    assert_eq!(table.lines().count(), 1 + 256 + 128);
    assert!(table.contains("first,a255,2\n") && table.contains("second,a130,1\n") && !table.contains("first,a254"));

    folder.run("export a.ron q.npy");
    let bytes = std::fs::read(folder.path("q.npy")).unwrap();
    let values: Vec<f64> = npyz::NpyFile::new(&bytes[..]).unwrap().into_vec().unwrap();
    assert_eq!((values[130], values[256 + 254], values[256 + 255]), (1.0, f64::NEG_INFINITY, 2.0));
}

#[test]
fn the_check_finds_a_difference_that_only_the_last_of_256_actions_shows() {
    let folder = Folder::new();
    let row = |last: u32| {
        let action = |action| {
            let (next, paid) = if action == 255 { ("y", last) } else { ("x", 0) };
            format!(r#""a{action}": [(p: 1, next: "{next}", r: {paid})]"#)
        };
        Vec::from_iter((0..256).map(action)).join(", ")
    };
    let world = format!(r#"Table(states: {{"x": {{{}}}, "y": {{{}}}}})"#, row(0), row(1));
    let agents = r#"[(name: "whole"), (name: "blind", observe: [])]"#;
    folder.write("c.ron", &format!(r#"(version: 1, name: "c", world: {world}, agents: {agents})"#));
    assert_eq!(json(&folder, "check c.ron --agent whole")["verdict"], "markov");
    assert_ne!(json(&folder, "check c.ron --agent blind")["verdict"], "markov");
    assert!(folder.run("check c.ron --agent blind").contains("a255"));
}
