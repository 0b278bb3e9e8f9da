//! Scene files, saved agents, links, exports and study files.

#![allow(clippy::unwrap_used)]

mod damage;
mod disk;
mod exports;
mod lessons;
mod links;
mod metrics;
mod runner;
mod samples;
mod saved_agents;
mod scenes;
mod statistics;
mod store;
mod studies;

use markov_lab::{
    experiment::{Experiment, Run},
    files::{FileError, builtin, saved, scene},
};
use proptest::test_runner::{Config, RngSeed};

/// Files of format version 1. They are never written again: what users have saved must keep opening.
const SCENE: &str = include_str!("samples/scene-v1.ron");
const AGENT: &str = include_str!("samples/agent-v1.ron");
const LINK: &str = include_str!("samples/link-v1.txt");

fn builtin(name: &str) -> Experiment {
    builtin::find(name).unwrap().experiment()
}

fn sample() -> Experiment {
    scene::read("scene.ron", SCENE).unwrap()
}

/// The file of every agent of `experiment`, fully trained under each of its seeds.
fn trained(experiment: &Experiment) -> String {
    let seeds = experiment.scene.seed_range();
    let runs: Vec<_> =
        experiment.agents.iter().flat_map(|agent| seeds.clone().map(|seed| Run::complete(agent, seed))).collect();
    saved::write("agent.ron", experiment, runs.iter().map(|(run, table)| (run, table))).unwrap()
}

/// `text` with its first `old` made `new`, and where the `§` in `new` stood, as a line and column.
fn edit(text: &str, old: &str, new: &str) -> (String, Option<(usize, usize)>) {
    assert!(text.contains(old), "{old}");
    let text = text.replacen(old, new, 1);
    let place =
        (1..).zip(text.lines()).find_map(|(line, text)| Some((line, text.chars().position(|it| it == '§')? + 1)));
    (text.replace('§', ""), place)
}

#[track_caller]
fn refusal<T>(result: Result<T, FileError>) -> FileError {
    result.err().expect("this should have been refused")
}

fn seeded(cases: u32) -> Config {
    Config { cases, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Config::default() }
}
