//! `scenes` and `train`.

use markov_lab::{experiment::Run, files::builtin};

use crate::Folder;

#[test]
fn scenes_lists_every_scene_and_prints_files_that_train_alike() {
    let folder = Folder::new();
    let list = folder.run("scenes");
    for scene in builtin::ALL {
        assert!(list.contains(scene.name));
        folder.write("mine.ron", &folder.run(&format!("scenes {}", scene.name)));
        assert_eq!(
            folder.runs("train mine.ron --episodes 3"),
            folder.runs(&format!("train {} --episodes 3", scene.name))
        );
    }
}

#[test]
fn json_gives_every_agent_and_seed_as_the_library_trains_them() {
    let runs = Folder::new().runs("train key-door --seed 5 --seeds 2");
    let agents = builtin::find("key-door").unwrap().experiment().agents;
    assert_eq!(runs.len(), 4);
    for (printed, (agent, seed)) in runs.iter().zip(agents.iter().flat_map(|agent| [(agent, 5), (agent, 6)])) {
        let (run, table) = Run::complete(agent, seed);
        assert!(printed["agent"] == *agent.name && printed["seed"] == seed);
        assert!(printed["fingerprint"] == table.fingerprint() && printed["steps"] == run.trainer.progress().steps);
        assert_eq!(printed["curve"].as_array().unwrap().len(), 21);
    }
    assert!(runs[0]["success_rate"] == 0.0 && runs[3]["success_rate"] == 1.0 && runs[3]["mean_steps"] == 9.0);
    assert!((runs[3]["mean_return"].as_f64().unwrap() - 0.92).abs() < 1e-12);
}

#[test]
fn a_world_with_no_goal_has_no_success_rate() {
    assert!(Folder::new().runs("train robot --episodes 5")[0]["success_rate"].is_null());
}

#[test]
fn people_get_a_table_that_says_how_each_agent_learned() {
    let table = Folder::new().run("train cliff --agent q-learning --algorithm dyna-q --episodes 100 --seeds 2");
    let row: Vec<&str> = table.lines().nth(1).unwrap().split_whitespace().collect();
    assert_eq!(row[..8], ["q-learning", "position", "dyna-q", "100", "2", "100%", "13", "-13"]);
}

#[test]
fn every_setting_reaches_the_run() {
    let folder = Folder::new();
    for (base, settings) in [
        ("pong --agent position", &["--observe x,paddle", "--frames 2", "--seed 2", "--max-steps 3"][..]),
        ("cliff --agent sarsa", &["--alpha 0.3", "--gamma 0.5", "--epsilon decay:1:0.9:0.1", "--initial-q -5"]),
        ("cliff --exploration softmax", &["--temperature 3", "--algorithm double-q"]),
        ("cliff --algorithm sarsa-lambda", &["--lambda 0.2"]),
        ("cliff --algorithm dyna-q", &["--planning-steps 2"]),
        ("mountain-car --agent coarse", &["--resolution 5x50"]),
    ] {
        let table = |call: &str| folder.runs(&format!("train --episodes 30 {call}"))[0]["fingerprint"].clone();
        let plain = table(base);
        settings.iter().for_each(|setting| assert_ne!(table(&format!("{base} {setting}")), plain, "{setting}"));
    }
}

#[test]
fn a_count_may_be_written_as_in_python() {
    for count in ["1000", "1_000", "1e3"] {
        assert_eq!(Folder::new().runs(&format!("train gridworld --episodes {count}"))[0]["episodes"], 1000);
    }
}

#[test]
fn a_run_depends_on_neither_the_threads_nor_the_other_seeds() {
    let folder = Folder::new();
    let runs = |more: &str| folder.runs(&format!("train frozen-lake --episodes 500 {more}"));
    let alone = runs("--seeds 12 --threads 1");
    assert_eq!(alone, runs("--seeds 12 --threads 5"));
    assert_eq!(alone, [runs("--seeds 4"), runs("--seed 5 --seeds 8")].concat());
}

#[test]
fn a_link_may_stand_for_a_scene() {
    let (folder, link) = (Folder::new(), "https://example.org/index.html#scene=key-door&seed=7");
    assert_eq!(folder.runs(&format!("train {link}")), folder.runs("train key-door --seed 7"));
    assert_eq!(folder.run(&format!("check {link}")), folder.run("check key-door"));
    folder.assert_fails("train #embed", 1, "names no scene");
}

#[test]
fn a_budget_that_does_not_fit_the_schedules_is_said_with_the_flags_that_would() {
    let folder = Folder::new();
    let notes = |call: &str| String::from_utf8(folder.command(call).output().unwrap().stderr).unwrap();
    let (short, fit) = ("train mountain-car --episodes 50", "--alpha linear:0.4:0:50 --epsilon linear:0.15:0:40");
    let said = notes(short);
    assert!(said.contains("made for 150,000 episodes") && said.contains(&format!("--agent fine {fit}\n")), "{said}");
    assert!(said.contains("--agent coarse --alpha linear:0.03:0:50\n"), "{said}");
    assert_eq!(notes(&format!("{short} --agent fine {fit}")), "");
    assert_eq!(notes("train gridworld --episodes 50 --alpha 0.5 --epsilon 0.1"), "");

    let training = r#"(alpha: "linear:1:0:100", epsilon: "decay:1:0.9:0", episodes: 100)"#;
    folder.write("mine.ron", &format!(r#"(version: 1, name: "mine", world: Taxi(), training: {training})"#));
    assert_eq!(notes("train mine.ron --save agent.ron"), "Saved agent.ron\n");
    assert!(
        notes("sweep mine.ron --episodes 50 --out study").contains("--alpha linear:1:0:50 --epsilon decay:1:0.81:0")
    );
    let said = notes("train mine.ron --resume agent.ron --episodes 300");
    assert!(said.contains("learns nothing after episode 100") && said.contains("--alpha linear:1:0:300"), "{said}");
}

#[test]
fn no_gain_is_claimed_for_a_state_that_is_not_markov() {
    let folder = Folder::new();
    folder.run("record key-door --agent position --rows 20000 --out log.csv");
    let report = folder.run("learn log.csv");
    assert!(report.contains("No gain can be claimed. The state is not Markov"), "{report}");
    for repaired in ["learn log.csv --memory auto", "learn key.csv"] {
        folder.run("record key-door --agent key --rows 20000 --out key.csv");
        assert!(folder.run(repaired).contains("A gain is shown"), "{repaired}");
    }
}
