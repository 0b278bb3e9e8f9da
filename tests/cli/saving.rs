//! `--save`, `--resume`, `eval` and `export`.

use markov_lab::learn::Algorithm;

use crate::Folder;

#[test]
fn stopping_and_resuming_writes_the_same_file_as_one_run() {
    let folder = Folder::new();
    for algorithm in Algorithm::ALL {
        let call = format!("train frozen-lake --algorithm {algorithm} --seeds 2");
        let unbroken = folder.runs(&format!("{call} --episodes 400 --save unbroken.ron"));
        folder.run(&format!("{call} --episodes 200 --save agent.ron"));
        assert_eq!(folder.runs("train frozen-lake --resume agent.ron --episodes 400 --save agent.ron"), unbroken);
        assert!(folder.read("agent.ron") == folder.read("unbroken.ron"), "{algorithm}");
        assert_eq!(folder.runs("eval agent.ron"), unbroken);
    }
}

#[test]
fn resuming_goes_on_to_the_scenes_budget_and_keeps_the_agents_left_out() {
    let folder = Folder::new();
    let early = folder.runs("train key-door --episodes 77 --save agents.ron");
    folder.run("train key-door --resume agents.ron --agent key --save agents.ron");
    let (saved, unbroken) = (folder.runs("eval agents.ron"), folder.runs("train key-door"));
    assert_eq!((&saved[0], &saved[1]["fingerprint"]), (&early[0], &unbroken[1]["fingerprint"]));
}

#[test]
fn a_resume_that_cannot_be_right_is_refused_and_harms_no_file() {
    let folder = Folder::new();
    folder.run("train gridworld --save agent.ron");
    let saved = folder.read("agent.ron");
    folder.write("cut.ron", &saved[..saved.len() - 500]);
    folder.write("moved.ron", &folder.run("scenes gridworld").replace("#.X", "#X."));
    for (call, status, words) in [
        ("gridworld --resume cut.ron", 1, "cut off"),
        ("gridworld --resume moved.ron", 1, "not an agent"),
        ("cliff --resume agent.ron", 1, "another world"),
        ("moved.ron --resume agent.ron", 1, "another world"),
        ("gridworld --resume agent.ron --episodes 100", 2, "has already had 200"),
        ("gridworld --resume agent.ron --seed 2", 2, "cannot change on resuming"),
        ("gridworld --resume agent.ron --frames 2", 2, "cannot change on resuming"),
        ("gridworld --resume agent.ron --algorithm sarsa", 2, "cannot change on resuming"),
    ] {
        folder.assert_fails(&format!("train {call} --save agent.ron"), status, words);
    }
    folder.assert_fails("eval cut.ron", 1, "cut off");
    assert!(folder.read("agent.ron") == saved);
}

#[test]
fn a_path_that_cannot_be_saved_to_is_refused_before_any_training() {
    let folder = Folder::new();
    let scene = folder.run("scenes gridworld");
    folder.write("mine.ron", &scene);
    for (path, words) in
        [("nowhere/agent.ron", "folder does not exist"), (".", "is a folder"), ("./mine.ron", "being read")]
    {
        folder.assert_fails(&format!("train mine.ron --episodes 1e10 --save {path}"), 1, words);
    }
    let unnameable = "?".repeat(300);
    folder.assert_fails(&format!("train mine.ron --episodes 1e10 --save {unnameable}"), 1, "cannot be written");
    folder.assert_fails("train mountain-car --seeds 5000 --save cars.ron", 1, "fewer seeds");
    assert_eq!(folder.read("mine.ron"), scene);
}

#[cfg(target_os = "linux")]
#[test]
fn a_full_disk_is_a_failure_that_still_shows_the_scores() {
    let output = Folder::new().command("train gridworld --save /dev/full").output().unwrap();
    assert!(output.status.code() == Some(1) && String::from_utf8_lossy(&output.stderr).contains("cannot be written"));
    assert!(String::from_utf8_lossy(&output.stdout).contains("100%"));
}

#[test]
fn the_car_exports_as_19_by_15_by_3() {
    let folder = Folder::new();
    folder.run("train mountain-car --agent coarse --episodes 20 --save car.ron");
    folder.run("export car.ron q.npy");
    folder.run("export car.ron q.csv");
    let array = npyz::NpyFile::new(std::fs::File::open(folder.0.path().join("q.npy")).unwrap()).unwrap();
    assert_eq!(array.shape(), [19, 15, 3]);
    let values: Vec<f64> =
        folder.read("q.csv").lines().skip(1).map(|line| line.rsplit(',').next().unwrap().parse().unwrap()).collect();
    assert!(values.iter().any(|&value| value < 0.0));
    assert_eq!(array.into_vec::<f64>().unwrap(), values);
    folder.assert_fails("export car.ron q.xlsx", 2, ".csv or .npy");
}
