//! The solvers, the table world, stones and tree search.

#![allow(clippy::unwrap_used)]

mod command;
mod endless;
mod grid_pieces;
mod known_values;
mod long_episodes;
mod policies;
mod random_mdps;
mod search;
mod stones;
mod table;
mod textbook;

use std::sync::Arc;

use markov_lab::{
    experiment::Experiment,
    files::{disk, scene},
    mdp::Model,
    plan::{Policy, Solver, Values},
};

fn built_in(name: &str) -> Experiment {
    disk::open_scene(name).unwrap()
}

fn model_of(experiment: &Experiment) -> Arc<Model> {
    experiment.world.model().unwrap().clone()
}

/// A scene of `world`, which starts on the second line, or the message that refuses it.
fn read(world: &str) -> Result<Experiment, String> {
    scene::read("test.ron", &format!("(version: 1, name: \"test\", world:\n{world}\n)"))
        .map_err(|fault| fault.to_string())
}

fn model(world: &str) -> Arc<Model> {
    model_of(&read(world).unwrap())
}

/// An open square with the start and the goal in opposite corners.
fn square(side: usize, rest: &str) -> Arc<Model> {
    let mut rows = vec![".".repeat(side); side];
    rows[0].replace_range(..1, "S");
    rows[side - 1].replace_range(side - 1.., "G");
    model(&format!("Grid(map: {rows:?}, {rest})"))
}

fn state(model: &Model, label: &str) -> u32 {
    (0..model.states() as u32).find(|&state| model.label(state) == label && !model.legal(state).is_empty()).unwrap()
}

fn optimal(model: &Model, gamma: f64) -> Values {
    Solver::optimal(model, gamma).finish(model).unwrap()
}

fn uniform(model: &Model, gamma: f64) -> Values {
    Solver::evaluating(model, gamma, Policy::uniform(model)).finish(model).unwrap()
}

#[track_caller]
fn assert_near(found: f64, expected: f64, tolerance: f64) {
    assert!((found - expected).abs() <= tolerance, "{found} is not within {tolerance} of {expected}");
}
