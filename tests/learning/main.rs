//! Learning: the algorithms, the training loop, and what the built-in scenes come to.

#![allow(clippy::unwrap_used)]

mod algorithms;
mod article;
mod bandits;
mod behaviour;
mod defaults;
mod every_world;
mod experiments;
mod fingerprints;
mod gradients;
mod lanes;
mod optimum;
mod prediction;
mod random_walk;
mod resuming;
mod schedules;
mod sweeping;
mod tiles;
mod values;

use markov_lab::{
    experiment::{Agent, Experiment, Run, RunResult},
    files::{builtin, scene},
    learn::{Algorithm, Exploration},
};
use proptest::test_runner::{Config, RngSeed};
use rayon::prelude::*;

fn builtin(name: &str) -> Experiment {
    builtin::find(name).unwrap().experiment()
}

fn agent(scene: &str, name: &str) -> Agent {
    let experiment = builtin(scene);
    experiment.agents[experiment.scene.agent(name).unwrap()].clone()
}

/// A scene of one agent, from the text of its `world` and `training`.
fn experiment(world: &str, training: &str) -> Experiment {
    scene::read("test", &format!(r#"(version: 1, name: "test", world: {world}, training: ({training}))"#)).unwrap()
}

/// Whole runs under seeds 1 to `seeds`.
fn results(agent: &Agent, seeds: u64) -> Vec<RunResult> {
    let result = |seed| {
        let (run, table) = Run::complete(agent, seed);
        RunResult::of(&run, &table)
    };
    (1..=seeds).into_par_iter().map(result).collect()
}

fn every_method() -> impl Iterator<Item = (Algorithm, Exploration)> {
    Algorithm::ALL
        .iter()
        .flat_map(|&algorithm| Exploration::ALL.iter().map(move |&exploration| (algorithm, exploration)))
}

/// The algorithms that look for the best policy.
fn control_algorithms() -> impl Iterator<Item = Algorithm> + Clone {
    Algorithm::ALL.iter().copied().filter(|algorithm| algorithm.explores())
}

fn seeded(cases: u32) -> Config {
    Config { cases, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Config::default() }
}

#[track_caller]
fn assert_near(found: f64, expected: f64, tolerance: f64) {
    assert!((found - expected).abs() <= tolerance, "{found} is not within {tolerance} of {expected}");
}
