//! The lab on a real Bevy `App`, with a clock that the test turns by hand.
#![allow(clippy::unwrap_used)]

mod editing;
mod entities;
mod rollouts;
mod rules;
mod speeds;
mod versus;

use std::time::Duration;

use bevy::{
    ecs::schedule::{LogLevel, ScheduleBuildSettings},
    prelude::*,
    time::{TimePlugin, TimeUpdateStrategy},
};
use markov_lab::{
    experiment::{Experiment, Run, Scene},
    files::builtin,
    learn::QTable,
    sim::{Document, Lab, Playback, Request, Requests, SimPlugin, Speed, Stages, TICK_RATE},
};

/// An app in which every frame is one tick.
struct Bench(App);

impl Bench {
    fn new(scene: &Scene) -> Self {
        let mut app = App::new();
        app.add_plugins((TimePlugin, SimPlugin(Document::linked(Experiment::new(scene.clone()).unwrap()).unwrap())))
            .insert_resource(TimeUpdateStrategy::ManualDuration(Duration::from_secs_f64(1.0 / TICK_RATE)))
            .edit_schedule(FixedUpdate, |schedule| {
                schedule
                    .set_build_settings(ScheduleBuildSettings { ambiguity_detection: LogLevel::Error, ..default() });
            });
        app.update();
        Self(app)
    }

    fn send(&mut self, request: Request) {
        self.0.world().resource::<Requests>().send(request);
        self.0.update();
    }

    fn ticks(&mut self, count: usize) {
        (0..count).for_each(|_| self.0.update());
    }

    /// Carries out `request`, and all that follows from it.
    fn finish(&mut self, request: Request) {
        self.send(request);
        while self.0.world().resource::<Playback>().is_busy() {
            self.0.update();
        }
        self.ticks(2);
    }

    fn train(&mut self, speed: Speed) {
        self.send(Request::Speed(speed));
        self.finish(Request::Train);
        assert!(self.lab().is_trained());
    }

    fn lab(&self) -> Lab<'_> {
        Lab::current(self.0.world())
    }

    fn tables(&self) -> Vec<QTable> {
        self.lab().agents().map(|agent| agent.table.clone()).collect()
    }

    /// The stages of each agent.
    fn stages(&self) -> Vec<Stages> {
        self.lab().agents().map(|agent| *self.0.world().get(agent.entity).unwrap()).collect()
    }
}

/// A built-in scene with some `settings` changed for all its agents.
fn scene(name: &str, settings: &[(&str, &str)]) -> Scene {
    let mut scene = builtin::find(name).unwrap().scene();
    for (key, value) in settings {
        scene.set(None, key, value).unwrap();
    }
    scene
}

/// The tables that `scene` gives with no app at all.
fn headless(scene: &Scene) -> Vec<QTable> {
    Experiment::new(scene.clone()).unwrap().agents.iter().map(|agent| Run::complete(agent, scene.seed).1).collect()
}
