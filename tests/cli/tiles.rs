//! Tile coding on the command line.

use serde_json::Value;

use crate::Folder;

const SHORT: &str = "--episodes 20 --curve-points 1 --seeds 1";

#[test]
fn flags_turn_a_grid_into_tiles_and_a_sweep_names_them() {
    let folder = Folder::new();
    let [by_flags, by_scene] = ["--agent grid --tilings 8", "--agent tiles"]
        .map(|flags| folder.runs(&format!("train tiles {flags} {SHORT}"))[0]["fingerprint"].clone());
    assert_eq!(by_flags, by_scene);

    folder.run(&format!("sweep tiles --agent tiles --tilings 2,4 --tiles 8x3 {SHORT} --out study"));
    let runs = folder.read("study/runs.csv");
    assert!(runs.contains(",tilings,tiles\n") && runs.contains(",2,8x3\n") && runs.contains(",4,8x3\n"), "{runs}");

    folder.assert_fails("train tiles --algorithm monte-carlo", 2, "monte-carlo does not work with tiles");
    folder.assert_fails("train taxi --tilings 8", 2, "only a continuous world can be tiled");
    folder.assert_fails("train tiles --tilings 8 --resolution 10x100", 2, "cannot go with tiles");
}

#[test]
fn a_saved_agent_resumes_and_answers_for_any_point() {
    let folder = Folder::new();
    folder.run(&format!("train tiles --agent tiles {SHORT} --save car.ron"));
    let resumed = folder.runs("train tiles --resume car.ron --episodes 60 --save car.ron");
    let unbroken = folder.runs("train tiles --agent tiles --episodes 60 --seeds 1");
    assert_eq!(resumed[0]["fingerprint"], unbroken[0]["fingerprint"]);

    let states = ["velocity=0.03 position=-0.5", "position=-0.5"];
    let printed = folder.command("predict car.ron --json").args(states).output().unwrap().stdout;
    let answers = &serde_json::from_slice::<Value>(&printed).unwrap()["predictions"];
    // That point is in slices 24 and 45 of 64.
    let weights = folder.run("export car.ron -");
    let weight = |k: u32, action: u32| {
        let entry = format!("\"({k}, {}, {})\",{action},", (24 + k) / 8, (45 + 3 * k % 8) / 8);
        weights.lines().find_map(|line| line.strip_prefix(&entry)).unwrap().parse::<f64>().unwrap()
    };
    let best = (0..3).map(|action| (0..8).map(|k| weight(k, action)).sum()).fold(f64::MIN, f64::max);
    assert!((answers[0]["value"].as_f64().unwrap() - best).abs() < 1e-9 && answers[1]["action"].is_null());
}

#[test]
fn divergence_is_reported() {
    let call = "train tiles --agent tiles --algorithm q-learning --tiles 2 --alpha 1 --epsilon 0.5 --seeds 1 --json";
    let folder = Folder::new();
    let output = folder.command(call).output().unwrap();
    assert!(String::from_utf8_lossy(&output.stderr).contains("`tiles` diverged in 1 of 1 run"));
    assert_eq!(serde_json::from_slice::<Value>(&output.stdout).unwrap()["runs"][0]["diverged"], true);
}
