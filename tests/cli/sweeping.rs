//! `sweep`.

use crate::Folder;

const FILES: [&str; 4] = ["runs.csv", "curves.csv", "chart.svg", "scene.ron"];
const SWEEP: &str = "sweep frozen-lake --alpha 0,0.2 --algorithm q-learning,sarsa --epsilon 0.5 --episodes 2000";

#[test]
fn every_combination_is_run_as_train_runs_it_and_the_best_is_listed_first() {
    let folder = Folder::new();
    let runs = folder.runs(&format!("{SWEEP} --seeds 3 --out deep/study"));
    assert_eq!((runs.len(), folder.read("deep/study/runs.csv").lines().count()), (12, 1 + 12));
    assert_eq!(folder.read("deep/study/curves.csv").lines().count(), 1 + 12 * 21);
    let means: Vec<f64> =
        runs.chunks(3).map(|runs| runs.iter().map(|run| run["mean_return"].as_f64().unwrap()).sum()).collect();
    assert!(means.is_sorted_by(|a, b| a >= b) && means[0] > means[3], "{means:?}");

    let alone = folder.runs("train frozen-lake --alpha 0.2 --algorithm sarsa --epsilon 0.5 --episodes 2000 --seed 2");
    let swept = runs.iter().find(|run| run["agent"] == "algorithm=sarsa alpha=0.2" && run["seed"] == 2).unwrap();
    assert_eq!(swept["fingerprint"], alone[0]["fingerprint"]);
}

#[test]
fn the_studys_scene_repeats_it_byte_for_byte_on_any_number_of_threads() {
    let folder = Folder::new();
    let table = folder.run(&format!("{SWEEP} --seeds 3 --threads 1 --out study"));
    assert_eq!(folder.run("sweep study/scene.ron --threads 4 --out again"), table);
    for file in FILES {
        assert!(folder.read(&format!("study/{file}")) == folder.read(&format!("again/{file}")), "{file}");
    }
}

#[test]
fn a_study_split_by_seeds_concatenates() {
    let folder = Folder::new();
    let rows = |seeds: &[&str]| {
        let parts = seeds.iter().map(|seeds| {
            folder.run(&format!("{SWEEP} {seeds} --out study"));
            folder.read("study/runs.csv")
        });
        parts.collect::<String>().lines().map(str::to_owned).collect::<std::collections::BTreeSet<_>>()
    };
    assert_eq!(rows(&["--seeds 3"]), rows(&["--seeds 2", "--seed 3"]));
}

#[test]
fn a_study_is_repeated_in_place_also_if_its_lesson_is_spelled_as_in_release_0_1() {
    let folder = Folder::new();
    let table = folder.run("sweep key-door --episodes 20 --out study");
    let scene = folder.read("study/scene.ron");
    assert!(scene.contains("Tab(Markov)"));
    folder.write("study/scene.ron", &scene.replace("Tab(Markov)", "Open(\"Markov\")"));
    assert_eq!(folder.run("sweep study/scene.ron --out study"), table);
}

#[test]
fn observations_are_swept_by_repeating_the_flag() {
    let runs = Folder::new().runs("sweep key-door --observe position --observe position,key --out study");
    assert!(runs.len() == 2 && runs[0]["agent"] == "observe=position,key" && runs[0]["success_rate"] == 1.0);
}

#[test]
fn a_sweep_replaces_no_file_but_an_earlier_studys() {
    let folder = Folder::new();
    folder.write("scene.ron", "mine");
    folder.assert_fails("sweep gridworld --out .", 1, "not part of an earlier study");
    folder.assert_fails("sweep gridworld --out scene.ron", 1, "cannot be made a folder");
    assert_eq!(folder.read("scene.ron"), "mine");

    folder.run("sweep gridworld --out study");
    folder.run("sweep study/scene.ron --out study");
    folder.assert_fails("sweep study/scene.ron --seeds 2 --out study", 1, "being read");
}

#[test]
fn the_advice_on_saving_the_best_gives_that_agent() {
    let folder = Folder::new();
    let output = folder.command(&format!("{SWEEP} --seeds 2 --out study --json")).output().unwrap();
    let printed: serde_json::Value = serde_json::from_slice(&output.stdout).unwrap();
    let (first, second) = (&printed["runs"][0], &printed["runs"][1]);
    let best = if second["mean_return"].as_f64() > first["mean_return"].as_f64() { second } else { first };
    let (name, flags) = (best["agent"].as_str().unwrap(), format!("--seed {} --seeds 1 --save best.ron", best["seed"]));
    let scene = if cfg!(windows) { r"'study\scene.ron'" } else { "study/scene.ron" };
    let advice = format!("markov-lab train {scene} --agent '{name}' {flags}");
    assert!(String::from_utf8_lossy(&output.stderr).contains(&advice));
    let saving = folder.command(&format!("train study/scene.ron {flags} --agent")).arg(name).output().unwrap();
    assert!(saving.status.success());
    assert_eq!(folder.runs("eval best.ron")[0]["fingerprint"], best["fingerprint"]);
}

#[test]
fn a_lesson_stays_only_with_the_agents_that_it_speaks_of() {
    let folder = Folder::new();
    for (flags, stays) in [("--alpha 0.2", true), ("--alpha 0.2,0.3", false), ("--agent key", false)] {
        folder.run(&format!("sweep key-door {flags} --out study"));
        assert_eq!(folder.read("study/scene.ron").contains("{key."), stays, "{flags}");
    }
}

#[test]
fn cars_trained_side_by_side_give_the_same_runs_on_any_number_of_threads() {
    let folder = Folder::new();
    let sweep = "sweep mountain-car --agent coarse --alpha 0.1,0.3 --episodes 50 --seeds 7 --out study";
    let [one, three, each] = [1, 3, 14].map(|threads| folder.runs(&format!("{sweep} --threads {threads}")));
    assert!(one.len() == 14 && one == three && one == each);
}
