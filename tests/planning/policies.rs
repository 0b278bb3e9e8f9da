//! `solve --policy FILE` and `solve --sweeps K`.

use std::process::Command;

use serde_json::Value;
use tempfile::TempDir;

use crate::{
    assert_near,
    command::{object, solve},
};

/// The robot's value when full, and the lake's at its start, under their best policies.
const ROBOT: f64 = 25.423728813559;
const LAKE: f64 = 0.5420259320;

fn file(folder: &TempDir, name: &str, text: &str) -> String {
    let path = folder.path().join(name);
    std::fs::write(&path, text).unwrap();
    path.to_str().unwrap().to_owned()
}

fn lab(folder: &TempDir, call: &str) -> String {
    let mut command = Command::new(env!("CARGO_BIN_EXE_markov-lab"));
    let output = command.current_dir(folder.path()).args(call.split(' ')).output().unwrap();
    assert!(output.status.success(), "{call}: {}", String::from_utf8_lossy(&output.stderr));
    String::from_utf8(output.stdout).unwrap()
}

fn json(folder: &TempDir, call: &str) -> Value {
    serde_json::from_str(&lab(folder, &format!("{call} --json"))).unwrap()
}

#[track_caller]
fn assert_start(scene: &str, gamma: &str, text: &str, expected: f64) {
    let folder = tempfile::tempdir().unwrap();
    let (status, answer, message) = solve(&[scene, "--gamma", gamma, "--policy", &file(&folder, "p", text), "--json"]);
    assert_eq!(status, 0, "{text}: {message}");
    let found = serde_json::from_str::<Value>(&answer).unwrap()["start_value"].as_f64().unwrap();
    assert!((found - expected).abs() < 1e-9, "{text}: {found}");
}

#[test]
fn a_policy_reads_the_same_however_it_is_written() {
    for text in [
        "state,action\nhigh,search\nlow,recharge\n",
        "high,search\nlow,recharge",
        "\u{feff}My policy\r\n\r\nAction;State;Note\r\nSearch;High;full\r\n RECHARGE ;low;\r\n;;\r\n",
        "# homework 2\nhigh: search\nlow: recharge\n",
        "high -> search\nlow -> recharge\n",
        "high search\nlow  r\n",
        "| state | action |\n|---|---|\n| high | search |\n| low | recharge |\n",
        "state\tsearch\twait\trecharge\nhigh\t1\t0\t-\nlow\t0\t0\t100%\n",
        "search,recharge,note,state\n1,0,full,high\n0,1,,low\n",
        "state,action,value\nhigh,search,3\nhigh,wait,-2\nlow,wait,-7\nlow,recharge,-1\n",
        "state,Q(search),Q(wait),Q(recharge)\nhigh,3,2,\nlow,1,2,5\n",
        "*,search\nlow,recharge\n",
        r#"{"high": "search", "low": {"recharge": 1}}"#,
        "{'high': 'search', 'low': ['recharge'],}",
    ] {
        assert_start("robot", "0.9", text, ROBOT);
    }
    for text in [
        "state,action,probability\nhigh,search,0.5\nhigh,wait,1/2\nlow,search,0.33\nlow,wait,0.33\nlow,recharge,0.33\n",
        ";search;wait;recharge\nhigh;0,5;0,5;0\nlow;1/3;1/3;1/3\n",
        "high,search\nhigh,wait\nlow,uniform\n",
    ] {
        assert_start("robot", "0.9", text, 7.940298507463);
    }
}

#[test]
fn a_grids_policy_may_be_a_map_or_use_gymnasiums_numbers() {
    let best = [0, 3, 3, 3, 0, 0, 0, 0, 3, 1, 0, 0, 0, 2, 1, 0];
    let lines =
        |line: &dyn Fn(usize, usize) -> String| String::from_iter((0..16).map(|state| line(state, best[state])));
    for text in [
        "← ↑ ↑ ↑\n← H ← H\n↑ ↓ ← H\nH → ↓ G\n".to_owned(),
        "LUUU\nLLLL\nUDLL\nLRDL\n".to_owned(),
        format!("{best:?}"),
        format!("{{{}}}", lines(&|state, action| format!("{state}: {action}, "))),
        lines(&|state, action| format!("{state},{action}\n")),
        lines(&|_, action| format!("{action}.0\n")),
        lines(&|state, action| format!("({}, {}),{}\n", state / 4, state % 4, ["left", "down", "right", "up"][action])),
    ] {
        assert_start("frozen-lake", "0.99", &text, LAKE);
    }
}

#[test]
fn a_saved_agent_and_its_exports_have_one_value() {
    let folder = tempfile::tempdir().unwrap();
    for (scene, best) in [("frozen-lake", LAKE), ("key-door", 0.7761445338726782), ("robot", ROBOT)] {
        let agent = if scene == "key-door" { "key" } else { "agent" };
        lab(&folder, &format!("train {scene} --agent {agent} --save agent.ron"));
        lab(&folder, "export agent.ron q.csv");
        lab(&folder, "export agent.ron q.npy");
        file(&folder, "solved.json", &lab(&folder, &format!("solve {scene} --json")));
        let gamma = if scene == "frozen-lake" { " --gamma 0.99" } else { "" };
        for policy in ["agent.ron", "q.csv", "q.npy", "solved.json"] {
            let answer = json(&folder, &format!("solve {scene}{gamma} --policy {policy}"));
            assert_near(answer["start_value"].as_f64().unwrap(), best, 1e-9);
        }
    }
}

#[test]
fn an_agent_that_sees_less_or_remembers_is_worth_what_it_scores() {
    let folder = tempfile::tempdir().unwrap();
    for frames in [1, 2] {
        // Under a long limit, the return is the value at γ 1.
        let call = format!("train frozen-lake --frames {frames} --episodes 3000 --max-steps 100000 --save agent.ron");
        let scored = json(&folder, &call)["runs"][0]["mean_return"].as_f64().unwrap();
        let solved = json(&folder, "solve frozen-lake --gamma 1 --policy agent.ron")["start_value"].as_f64().unwrap();
        assert!(scored > 0.1);
        assert_near(solved, scored, 1e-7);
    }
    // Without the key it never gets out, and pays 0.01 a step for ever.
    lab(&folder, "train key-door --save agents.ron");
    let blind = json(&folder, "solve key-door --policy agents.ron --agent position");
    assert_near(blind["start_value"].as_f64().unwrap(), -0.01 / (1.0 - 0.98), 1e-9);
}

#[test]
fn training_follows_the_policy_in_a_file() {
    let folder = tempfile::tempdir().unwrap();
    file(&folder, "p.csv", "high,search\nlow,recharge\n");
    let answer = json(&folder, "train robot --algorithm td --policy p.csv");
    let (run, first) = (&answer["runs"][0], f64::hypot(ROBOT, 22.881355932203) / f64::sqrt(2.0));
    assert_near(run["curve"][0]["value_error"].as_f64().unwrap(), first, 1e-9);
    assert!(run["value_error"].as_f64().unwrap() < 0.2);
    assert_eq!(json(&folder, "train robot --algorithm td --policy optimal"), answer);
}

#[test]
fn a_policy_that_is_wrong_is_refused_with_its_line() {
    let folder = tempfile::tempdir().unwrap();
    for (text, cause) in [
        ("", "it is empty"),
        ("state,action\nhigh,search\nlwo,wait\n", "p:3:1: unknown state `lwo`"),
        ("high,serach\nlow,wait\n", "did you mean `search`"),
        ("high,recharge\nlow,wait\n", "is not on offer"),
        ("high,search\n", "no action is given for 1 state"),
        ("high,search,0.5\nhigh,wait,0.2\nlow,wait,1\n", "sum to 0.7"),
        ("high,search,7\nlow,wait,1\n", "7 is no probability"),
        ("high,search,often\nlow,wait,1\n", "is not a number"),
        ("high,search,0.5\nhigh,search,0.5\nlow,wait,1\n", "listed twice"),
        ("[0, 1, 0]", "holds 3 numbers"),
        ("{\"high\": ", "not JSON"),
    ] {
        let (status, _, message) = solve(&["robot", "--policy", &file(&folder, "p", text)]);
        assert!(status == 1 && message.contains(cause), "{text}: {message}");
    }
    // It has as many numbers as a table with a row for each state.
    for text in [format!("{:?}", [[0.5; 16]; 4]), format!("{}\n", ["0.5"; 16].join(",")).repeat(4)] {
        let (status, _, message) = solve(&["frozen-lake", "--policy", &file(&folder, "p", &text)]);
        assert!(status == 1 && message.contains("transpose it"), "{text}: {message}");
    }
    let (status, _, message) = solve(&["robot", "--policy", "unifrom"]);
    assert!(status == 2 && message.contains("did you mean `uniform`"), "{message}");
    // A state that the policy never reaches needs no action.
    assert_start("robot", "0.9", "high,wait\n", -10.0);
}

#[test]
fn sweeps_give_the_values_of_a_textbook_after_k() {
    // Sutton and Barto's figure 4.1, which prints these to one decimal.
    let folder = tempfile::tempdir().unwrap();
    let world = r#"Grid(map: ["G...", ".S..", "....", "...G"], rewards: (step: -1, goal: -1))"#;
    let scene = file(&folder, "s.ron", &format!(r#"(version: 1, name: "s", world: {world}, training: (gamma: 1))"#));
    let top_row = |flags: &[&str]| {
        let answer = object(&[&[&*scene], flags].concat());
        [0, 1, 2].map(|state| answer["states"][state]["value"].as_f64().unwrap())
    };
    for (sweeps, expected) in [("0", [0.0; 3]), ("2", [-1.75, -2.0, -2.0]), ("3", [-2.4375, -2.9375, -3.0])] {
        assert_eq!(top_row(&["--policy", "uniform", "--sweeps", sweeps]), expected);
    }
    assert_eq!(top_row(&["--policy", "uniform", "--sweeps", "100000000000"]).map(f64::round), [-14.0, -20.0, -22.0]);
    assert_eq!(top_row(&["--sweeps", "2"]), [-1.0, -2.0, -2.0]);
    // A finite number of sweeps has an answer even where the values have no limit.
    assert_near(object(&["robot", "--gamma", "1", "--sweeps", "1"])["start_value"].as_f64().unwrap(), 3.0, 1e-12);
}
