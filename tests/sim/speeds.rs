//! Time decides only how many steps run, never their result.

use std::process::Command;

use markov_lab::{
    experiment::Scene,
    files::{self, builtin},
    learn::{Algorithm, QTable},
    sim::{Request, Speed},
};

use super::{Bench, headless, scene};

fn step_by_step(scene: &Scene) -> Vec<QTable> {
    let mut bench = Bench::new(scene);
    while !bench.lab().is_trained() {
        bench.send(Request::Step);
    }
    assert!(bench.lab().agents().all(|agent| agent.history.watched), "a step went round the environment systems");
    bench.tables()
}

fn at(speed: Speed, scene: &Scene) -> Vec<QTable> {
    let mut bench = Bench::new(scene);
    bench.train(speed);
    bench.tables()
}

fn fingerprints_from_train(scene: &Scene) -> Vec<String> {
    let file = tempfile::Builder::new().suffix(".ron").tempfile().unwrap();
    std::fs::write(&file, files::scene::write(scene)).unwrap();
    let output = Command::new(env!("CARGO_BIN_EXE_markov-lab"))
        .args(["train", "--seeds", "1", "--json"])
        .arg(file.path())
        .output()
        .unwrap();
    let report: serde_json::Value = serde_json::from_slice(&output.stdout).unwrap();
    report["runs"].as_array().unwrap().iter().map(|run| run["fingerprint"].as_str().unwrap().to_owned()).collect()
}

#[test]
fn single_steps_full_speed_and_train_give_the_same_bits_in_every_scene() {
    for builtin in builtin::ALL {
        let scene = scene(builtin.name, &[("episodes", "30")]);
        let stepped = step_by_step(&scene);
        let untrained = Bench::new(&scene).tables();
        assert!(stepped.iter().zip(&untrained).all(|(after, before)| after != before), "{}", builtin.name);
        assert!(stepped == at(Speed::Full, &scene), "{}", builtin.name);
        let fingerprints: Vec<String> = stepped.iter().map(QTable::fingerprint).collect();
        assert_eq!(fingerprints, fingerprints_from_train(&scene), "{}", builtin.name);
    }
}

#[test]
fn the_three_experiments_agree_over_their_whole_budgets() {
    for name in ["pong", "key-door", "checkpoints"] {
        let scene = scene(name, &[]);
        let fingerprints: Vec<String> = at(Speed::Batches, &scene).iter().map(QTable::fingerprint).collect();
        assert_eq!(fingerprints, fingerprints_from_train(&scene), "{name}");
    }
}

#[test]
fn every_algorithm_learns_the_same_through_the_environment_systems() {
    for algorithm in Algorithm::ALL {
        for exploration in ["epsilon-greedy", "softmax"] {
            let settings = [
                ("episodes", "25"),
                ("initial_q", "0.5"),
                ("algorithm", &algorithm.to_string()),
                ("exploration", exploration),
            ];
            let scene = scene("frozen-lake", &settings);
            assert!(step_by_step(&scene) == headless(&scene), "{algorithm}, {exploration}");
        }
    }
}

#[test]
fn frames_and_noise_are_the_same_through_the_environment_systems() {
    for name in ["frozen-lake", "mountain-car"] {
        let scene =
            scene(name, &[("episodes", "8"), ("initial_q", "1"), ("observe", "position,noise"), ("frames", "2")]);
        assert!(step_by_step(&scene) == headless(&scene), "{name}");
    }
}

#[test]
fn any_mix_of_speeds_and_pauses_gives_the_same_tables_and_curves() {
    let scene = scene("pong", &[("episodes", "400")]);
    let mut bench = Bench::new(&scene);
    for (round, speed) in
        [Speed::Reading, Speed::Batches, Speed::Steps, Speed::Episodes].into_iter().cycle().take(8).enumerate()
    {
        bench.send(Request::Speed(speed));
        bench.send(Request::Train);
        bench.ticks(20 + round);
        bench.send(Request::Pause);
        bench.finish([Request::Step, Request::Episode, Request::Batch].into_iter().nth(round % 3).unwrap());
    }
    assert!(!bench.lab().is_trained());
    bench.train(Speed::Full);

    let mut unbroken = Bench::new(&scene);
    unbroken.train(Speed::Full);
    assert!(bench.tables() == headless(&scene));
    assert!(bench.lab().runs().zip(unbroken.lab().runs()).all(|(mixed, unbroken)| mixed.curve == unbroken.curve));
}

#[test]
fn an_episode_and_a_batch_stop_where_they_say() {
    let mut bench = Bench::new(&scene("pong", &[]));
    bench.finish(Request::Episode);
    assert!(bench.lab().runs().all(|run| run.episodes() == 1));
    assert!(bench.lab().agents().all(|agent| agent.history.trail.back().unwrap().over));
    bench.finish(Request::Batch);
    assert!(bench.lab().runs().all(|run| run.episodes() == 250 && run.curve.len() == 2));
}
