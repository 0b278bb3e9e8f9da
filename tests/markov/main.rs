//! The exact check, the best policy on an observation, and the check for logs.

#![allow(clippy::unwrap_used)]

mod agreement;
mod beliefs;
mod best;
mod command;
mod controllers;
mod enumeration;
mod false_alarms;
mod log_memory;
mod logs;
mod memory;
mod planted;
mod pomdp_files;
#[cfg(feature = "gui")]
#[allow(dead_code, reason = "these tests use only a part of it")]
#[path = "../interface/screen.rs"]
mod screen;
mod simulation;
mod smallest;
mod smallest_command;
mod verdicts;
#[cfg(feature = "gui")]
mod window;

use std::sync::Arc;

use markov_lab::{
    experiment::Experiment,
    files::{disk, scene},
    learn::Process,
    markov::{Affects, Aspect, Report, check},
    mdp::Observer,
};

fn built_in(name: &str) -> Experiment {
    disk::open_scene(name).unwrap()
}

fn world(text: &str) -> Experiment {
    scene::read("test.ron", &format!("(version: 1, name: \"test\", world: {text})")).unwrap()
}

/// The world of `experiment` through the features in a comma list.
fn seeing(experiment: &Experiment, features: &str, frames: usize) -> Arc<Process> {
    let names: Vec<String> = features.split_terminator(',').map(str::to_owned).collect();
    let observer = Observer::new(&experiment.world.description, Some(&names), frames).unwrap();
    Arc::new(Process::new(&experiment.world, observer, None).unwrap())
}

fn checked(process: &Process) -> Report {
    check(process.finite().unwrap()).finish()
}

fn keys(affects: Affects) -> Vec<&'static str> {
    affects.iter().map(Aspect::key).collect()
}
