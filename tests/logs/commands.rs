//! `record`, `learn`, `predict`, `export` and `eval`, as people call them.

use std::{fs, process::Command};

use serde_json::{Value, json};
use tempfile::TempDir;

/// A folder to call the program in.
pub struct Folder(TempDir);

impl Folder {
    pub fn new() -> Self {
        Self(TempDir::new().unwrap())
    }

    pub fn write(&self, name: &str, contents: impl AsRef<[u8]>) {
        fs::write(self.0.path().join(name), contents).unwrap();
    }

    pub fn read(&self, name: &str) -> String {
        fs::read_to_string(self.0.path().join(name)).unwrap()
    }

    pub fn read_bytes(&self, name: &str) -> Vec<u8> {
        fs::read(self.0.path().join(name)).unwrap()
    }

    /// The exit status, and what was printed: the output if all went well, and else the error.
    pub fn call(&self, line: &str) -> (i32, String) {
        let mut command = Command::new(env!("CARGO_BIN_EXE_markov-lab"));
        let output = command.args(line.split(' ')).current_dir(&self.0).output().unwrap();
        let printed = if output.status.success() { output.stdout } else { output.stderr };
        (output.status.code().unwrap(), String::from_utf8(printed).unwrap())
    }

    pub fn run(&self, line: &str) -> String {
        let (status, printed) = self.call(line);
        assert_eq!(status, 0, "{line}: {printed}");
        printed
    }

    pub fn json(&self, line: &str) -> Value {
        serde_json::from_str(&self.run(&format!("{line} --json"))).unwrap()
    }
}

#[test]
fn the_recorded_log_is_what_the_scene_learns_from() {
    let folder = Folder::new();
    folder.run("record tic-tac-toe --episodes 3000 --out log.csv");
    folder.run("train tic-tac-toe --episodes 3000 --save scene.ron");
    folder.run("export scene.ron scene.csv");

    // The scene's rule, in which every free cell is on offer from the start.
    let mut q = std::collections::HashMap::<(String, String), f64>::new();
    for line in folder.read("log.csv").lines().skip(1) {
        let [_, state, action, reward, next, ended] = line.split(',').collect::<Vec<_>>()[..] else { panic!("{line}") };
        let value = |cell: usize| q.get(&(next.to_owned(), format!("c{}", cell + 1))).copied().unwrap_or(0.0);
        let best = next.match_indices('.').map(|(cell, _)| value(cell)).reduce(f64::max).filter(|_| ended == "false");
        let old = q.entry((state.to_owned(), action.to_owned())).or_default();
        *old += 0.2 * (reward.parse::<f64>().unwrap() + 0.4 * best.unwrap_or(0.0) - *old);
    }
    assert!(q.len() > 4000);
    for line in folder.read("scene.csv").lines().skip(1) {
        let [state, action, value] = line.split(',').collect::<Vec<_>>()[..] else { panic!("{line}") };
        assert_eq!(value.parse(), Ok(q.remove(&(state.to_owned(), action.to_owned())).unwrap_or(0.0)), "{line}");
    }
    assert!(q.is_empty());
}

#[test]
fn a_recorded_maze_is_solved_only_with_the_whole_state() {
    let folder = Folder::new();
    for (agent, success) in [("position", 0.0), ("key", 1.0)] {
        folder.run(&format!("record key-door --agent {agent} --rows 80000 --out log.csv"));
        assert_eq!(folder.json("learn log.csv --save a.ron")["rows"], 80000);
        assert_eq!(folder.json("eval a.ron --scene key-door")["runs"][0]["success_rate"], success);
    }
    assert_eq!(folder.call("eval a.ron").0, 2);
    assert_eq!(folder.call("eval a.ron --scene taxi").0, 1);
}

#[test]
fn a_limit_is_not_logged_as_an_end() {
    let folder = Folder::new();
    assert_eq!(folder.json("record mountain-car --episodes 2 --max-steps 3 --out log.csv")["rows"], 6);
    assert!(folder.read("log.csv").lines().skip(1).all(|line| line.ends_with(",false")));
}

#[test]
fn predict_carries_on_past_an_unseen_state() {
    let folder = Folder::new();
    folder.write("log.csv", "s,a,r,s2\n007,x,2,7\n-1,y,4,7\n-1,z,4,7\n");
    folder.run("learn log.csv --alpha 0.5 --save a.ron");
    let expected = json!([
        { "state": "7", "action": null, "value": null, "count": 0, "ties": [] },
        { "state": "007", "action": "x", "value": 1.0, "count": 1, "clear": false, "ties": [] },
        { "state": "-1", "action": "y", "value": 2.0, "count": 1, "margin": 0.0, "clear": false, "ties": ["z"] },
    ]);
    assert_eq!(folder.json("predict a.ron 7 007 -1")["predictions"], expected);
    assert!(folder.run("predict a.ron 7").contains("never seen"));
}

#[test]
fn a_trained_agent_takes_gymnasium_numbers() {
    let folder = Folder::new();
    folder.run("train taxi --save a.ron");
    // State 16: the taxi is at the red stop, with a passenger aboard who is bound for it.
    let found = folder.json("predict a.ron 16 500");
    assert_eq!(
        [&found["predictions"][0]["action"], &found["predictions"][1]["action"]],
        [&json!("dropoff"), &json!(null)]
    );
}

#[test]
fn resuming_keeps_the_method_and_adds_the_rows() {
    let folder = Folder::new();
    folder.write("log.csv", "s,a,r,s2\na,x,8,z\n");
    folder.run("learn log.csv --alpha 0.5 --save a.ron");
    assert_eq!(folder.json("learn log.csv --resume a.ron --save a.ron")["total_rows"], 2);
    folder.run("export a.ron q.csv");
    assert_eq!(folder.read("q.csv"), "state,action,value\na,x,6\n");
}

#[test]
fn a_failure_loses_nothing() {
    let folder = Folder::new();
    let log = "s,a,r,s2\na,x,8,z\na,x,NaN,z\n";
    folder.write("log.csv", log);
    let earlier = "LogAgent(version: 1, method: (alpha: 1, gamma: 1, actions: seen), table: {\"x\": {\"y\": (1, 1)}})";
    folder.write("a.ron", earlier);
    for (line, status) in [
        ("learn log.csv --save a.ron", 1),
        ("learn log.csv --save log.csv", 1),
        ("learn log.csv --gamma 2 --save a.ron", 2),
        ("record pong --episodes 0 --out log.csv", 2),
    ] {
        assert_eq!(folder.call(line).0, status, "{line}");
    }
    assert_eq!([folder.read("log.csv"), folder.read("a.ron")], [log, earlier]);
}

#[test]
fn predict_without_states_lists_the_whole_policy() {
    let folder = Folder::new();
    folder.write("log.csv", "s,a,r,s2\nworn,run,-1,end\nworn,mend,1,good\ngood,run,2,worn\n");
    folder.run("learn log.csv --save a.ron");
    assert_eq!(folder.json("predict a.ron"), folder.json("predict a.ron good worn"));
    assert_eq!(folder.json("predict a.ron")["predictions"][1]["action"], "mend");

    folder.run("train robot --save robot.ron");
    assert_eq!(folder.json("predict robot.ron"), folder.json("predict robot.ron high low"));
}

#[test]
fn the_frames_that_check_advises_can_be_learned_and_scored() {
    let folder = Folder::new();
    folder.run("record pong --rows 300000 --out log.csv");
    assert!(folder.run("check log.csv").contains("--frames 2"));
    let [one, two] = [1, 2].map(|frames| {
        folder.run(&format!("learn log.csv --frames {frames} --save a.ron"));
        folder.json("eval a.ron --scene pong")["runs"][0]["success_rate"].as_f64().unwrap()
    });
    assert!(two > 0.9 && one < two, "{one} and {two}");
    assert_eq!(folder.call("learn log.csv --resume a.ron --frames 3").0, 2);
}

#[test]
fn only_the_agent_that_was_logged_has_its_frames_stacked() {
    let folder = Folder::new();
    folder.run("record mountain-car --rows 2000 --out log.csv");
    folder.run("learn log.csv --frames 2 --save a.ron");
    let run = folder.json("eval a.ron --scene mountain-car")["runs"][0].take();
    assert!(run["agent"] == "coarse" && run["known_states"].as_u64().unwrap() > 20, "{run}");
}

#[test]
fn thousands_of_tied_actions_are_counted_and_not_all_listed() {
    let folder = Folder::new();
    folder.write(
        "log.csv",
        format!("s,a,r,s2\n{}", (0..300).map(|it| format!("s{it},a{it},-1,end\n")).collect::<String>()),
    );
    folder.run("learn log.csv --actions all --save a.ron");
    let first = folder.json("predict a.ron s0")["predictions"][0].take();
    assert!(first["action"] == "a1" && first["ties"][99] == "a101" && first["more_ties"] == 198, "{first}");
    assert!(folder.run("predict a.ron s0").contains("tied with 298 others"));
}

/// The sample was written by the first release, which kept `1.0` as written and took `goal` and `out` for ends.
#[test]
fn an_agent_of_version_1_opens_whole_and_resumes() {
    let folder = Folder::new();
    folder.write("old.ron", include_str!("samples/agent-v1.ron"));
    let expected = json!([{ "state": "1.0", "action": "go", "value": 10.0, "count": 1, "clear": false, "ties": [] }]);
    assert_eq!(folder.json("predict old.ron 1.0")["predictions"], expected);
    assert_eq!(folder.json("predict old.ron 1")["predictions"][0]["value"], 10.0);

    folder.write("more.csv", "s,a,r,s2\n1,go,20,goal\n");
    folder.run("learn more.csv --resume old.ron --save new.ron");
    folder.run("export new.ron q.csv");
    assert_eq!(folder.read("q.csv"), "state,action,value\n0,far,13.5\n0,near,1\n1,go,15\n");
}
