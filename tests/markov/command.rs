//! `markov-lab check`, as a user calls it.

use std::process::{Command, Output};

use serde_json::{Value, json};

fn lab(args: &[&str]) -> Output {
    Command::new(env!("CARGO_BIN_EXE_markov-lab")).args(args).output().unwrap()
}

fn object(args: &[&str]) -> Value {
    let output = lab(&[&["check", "--json"], args].concat());
    assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
    serde_json::from_slice(&output.stdout).unwrap()
}

#[test]
fn a_scene_is_checked_through_its_first_agent() {
    let found = object(&["key-door", "--best"]);
    assert_eq!([&found["verdict"], &found["affects"]], [&json!("not-markov"), &json!(["observation"])]);
    assert_eq!([&found["repairs"], &found["best"]["proved"]], [&json!([["key"]]), &json!(true)]);
    assert_eq!(found["witness"]["histories"][1]["prediction"][0]["observation"], "r0c5");
}

#[test]
fn flags_choose_the_observation() {
    assert_eq!(object(&["pong"])["repair_frames"], 2);
    assert_eq!(object(&["pong", "--observe", "x,y,vx,vy"])["repairs"], json!([["paddle"]]));
    for flags in [["--frames", "2"], ["--agent", "velocity"]] {
        let found = object(&["pong", flags[0], flags[1]]);
        assert_eq!(
            [&found["verdict"], &found["repairs"], &found["witness"]],
            [&json!("markov"), &json!([]), &Value::Null]
        );
    }
}

#[test]
fn people_get_the_witness_and_the_flag_that_repairs() {
    let text = String::from_utf8(lab(&["check", "key-door"]).stdout).unwrap();
    assert!(text.contains("left ×3, right ×4") && text.contains("--observe position,key"), "{text}");
}

#[test]
fn the_car_is_checked_on_a_log() {
    let found = object(&["mountain-car"]);
    assert_eq!([&found["verdict"], &found["method"]], ["not-markov", "permutation"]);
}

#[test]
fn the_past_that_matters_is_named_and_shown() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("delay.csv").to_string_lossy().into_owned();
    // Each episode's first action is paid two steps later.
    let episode = |bet: usize| format!("folder,bet{bet},0,wait,0\nwait,rest,0,till,0\ntill,rest,{bet},home,1\n");
    let rows = [0, 1, 1].map(episode).concat().repeat(30);
    std::fs::write(&path, format!("state,action,reward,next_state,terminated\n{rows}")).unwrap();
    let found = object(&[&path]);
    assert_eq!([&found["past"], &found["repair_frames"]], [&json!("the first action of the episode"), &Value::Null]);
    let history = &found["witness"]["histories"][0];
    assert_eq!([&history["past"], &history["start"]], ["the first action of the episode was bet1", "folder"]);
    assert_eq!([&history["steps"][0]["action"], &history["steps"][1]["observation"]], ["bet1", "till"]);
    assert_eq!(
        history["prediction"],
        json!([{ "observation": "home", "reward": 1.0, "end": true, "probability": 1.0 }])
    );
    let text = String::from_utf8(lab(&["check", &path]).stdout).unwrap();
    assert!(text.contains("was bet0 (30 rows)") && !text.contains("--frames"), "{text}");
}

#[test]
fn a_file_is_checked_as_a_log() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("walk.csv").to_string_lossy().into_owned();
    // The walk swings a, b, c, b, so where it goes from b depends on where it came from.
    let rows = ["a,go,0,b\n", "b,go,0,c\n", "c,go,0,b\n", "b,go,0,a\n"].concat().repeat(30);
    std::fs::write(&path, format!("state,action,reward,next_state\n{rows}")).unwrap();
    let found = object(&[&path]);
    assert_eq!([&found["verdict"], &found["offenders"][0]["observation"]], ["not-markov", "b"]);
    assert_eq!(found["repair_frames"], 2);
    assert_eq!(object(&[&path, "--frames", "2"])["verdict"], "no-evidence");
    for flags in [["--agent", "position"], ["--observe", "x"], ["--frames", "0"]] {
        assert_eq!(lab(&["check", &path, flags[0], flags[1]]).status.code(), Some(2));
    }
}
