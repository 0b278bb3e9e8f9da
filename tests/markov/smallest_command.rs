//! `markov-lab memory SCENE` and `--memory`, as a user calls them.

use std::{fs, path::Path, process::Command};

use serde_json::{Value, json};

/// The status, standard output and standard error of the command `line`, run in `folder`.
fn lab(folder: &Path, line: &str) -> (i32, String, String) {
    let output =
        Command::new(env!("CARGO_BIN_EXE_markov-lab")).current_dir(folder).args(line.split(' ')).output().unwrap();
    let [out, error] = [output.stdout, output.stderr].map(|bytes| String::from_utf8(bytes).unwrap());
    (output.status.code().unwrap(), out, error)
}

fn object(folder: &Path, line: &str) -> Value {
    let (status, out, error) = lab(folder, &format!("{line} --json"));
    assert_eq!(status, 0, "{error}");
    serde_json::from_str(&out).unwrap()
}

#[test]
fn a_memory_is_found_saved_judged_and_used() {
    let folder = tempfile::tempdir().unwrap();
    let object = |line: &str| object(folder.path(), line);
    let found = object("memory key-door --save key.ron");
    assert_eq!(
        [&found["states"], &found["exact"], &found["rules"][0]["entered"]],
        [&json!(2), &json!(true), &json!("r0c0")]
    );
    assert_eq!(object("memory key-door --agent key")["states"], 1);
    assert_eq!(object("memory key-door --load key.ron")["exact"], true);
    assert_eq!(object("check key-door")["repair_memory"], 2);
    assert!(lab(folder.path(), "check key-door").1.contains("been to r0c0: --memory auto"));

    for memory in ["auto", "key.ron"] {
        assert_eq!(object(&format!("check key-door --memory {memory}"))["verdict"], "markov");
        let trained = object(&format!("train key-door --memory {memory}"));
        assert!(trained["runs"].as_array().unwrap().iter().all(|run| run["success_rate"] == 1.0), "{trained}");
    }
    let swept = object("sweep key-door --agent position --memory none,auto --seeds 2 --out study");
    for run in swept["runs"].as_array().unwrap() {
        assert_eq!(run["success_rate"], f64::from(run["agent"] == "memory=auto"));
    }
    assert!(fs::read_to_string(folder.path().join("study/runs.csv")).unwrap().contains(",memory_states\n"));

    fs::write(folder.path().join("wrong.ron"), r#"Memory(version: 1, states: 2, rules: [(entered: "r0c1", to: 1)])"#)
        .unwrap();
    assert_eq!(object("memory key-door --load wrong.ron")["exact"], false);
}

#[test]
fn a_run_with_a_memory_resumes_to_the_same_table() {
    let folder = tempfile::tempdir().unwrap();
    let object = |line: &str| object(folder.path(), line)["runs"][0]["fingerprint"].clone();
    object("train checkpoints --agent position --memory auto --episodes 700 --save half.ron");
    let whole = object("train checkpoints --agent position --memory auto");
    assert!(whole.is_string());
    assert_eq!(object("train checkpoints --resume half.ron"), whole);
    assert!(
        lab(folder.path(), "train checkpoints --resume half.ron --memory none").2.contains("cannot change on resuming")
    );
}

#[test]
fn drawings_replace_only_earlier_drawings() {
    let folder = tempfile::tempdir().unwrap();
    for (name, words) in [("m.svg", ">entering r2c0</text>"), ("m.dot", "1 -> 2 [label=\"entering r0c3\"]")] {
        let (path, line) = (folder.path().join(name), format!("memory checkpoints --out {name}"));
        assert_eq!([lab(folder.path(), &line).0, lab(folder.path(), &line).0], [0, 0]);
        assert!(fs::read_to_string(&path).unwrap().contains(words));
        fs::write(&path, "<svg>mine</svg>").unwrap();
        assert_eq!((lab(folder.path(), &line).0, fs::read_to_string(&path).unwrap().as_str()), (1, "<svg>mine</svg>"));
    }
}

#[test]
fn a_call_that_cannot_work_names_its_cause() {
    let folder = tempfile::tempdir().unwrap();
    lab(folder.path(), "memory key-door --save key.ron");
    for (line, cause) in [
        ("memory mountain-car", "continuous world"),
        ("train mountain-car --memory auto", "only a finite world"),
        ("train pong --memory key.ron", "unknown observation `r0c0`"),
        ("train pong --memory atuo", "takes auto, none or a memory file"),
        ("memory key-door --out m.png", ".svg or .dot"),
    ] {
        let (status, _, error) = lab(folder.path(), line);
        assert!(status == 2 && error.contains(cause), "{line}: {error}");
    }
}
