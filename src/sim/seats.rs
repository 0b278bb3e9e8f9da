//! The stages in use: for each agent, one for its training episode and another for rollouts.

use std::{collections::VecDeque, time::Duration};

use bevy::prelude::*;

use super::{Lab, Rollout, training::Pending};
use crate::{learn::Step, worlds::EnvironmentSystems};

pub(super) fn plugin(app: &mut App) {
    app.init_resource::<Seats>()
        .configure_sets(FixedUpdate, (super::Tick::Decide, EnvironmentSystems, super::Tick::Learn).run_if(is_set));
}

/// For each agent, its training stage and its rollout stage. Empty while they are about to be spawned anew.
#[derive(Resource, Default, Deref, DerefMut)]
pub struct Seats(Vec<[Entity; 2]>);

/// Whose stage this is, and when it last moved.
#[derive(Component, Clone, Copy, Debug)]
pub struct Seat {
    /// The agent's place in the scene.
    pub agent: usize,
    /// The fixed clock's reading at the last step taken here by an environment system.
    pub moved_at: Option<Duration>,
    /// How long such a step should take on screen.
    pub stride: Duration,
}

/// The latest steps of one episode.
#[derive(Clone, Debug, Default, Deref)]
pub struct Trail(VecDeque<Step>);

impl Trail {
    /// The most steps that are kept.
    pub const LENGTH: usize = 1000;

    /// Adds `step`, first forgetting the episode before if that was over.
    pub(super) fn push(&mut self, step: Step) {
        if self.0.back().is_some_and(|last| last.over) {
            self.0.clear();
        }
        if self.0.len() == Self::LENGTH {
            self.0.pop_front();
        }
        self.0.push_back(step);
    }
}

fn is_set(seats: Res<Seats>) -> bool {
    !seats.is_empty()
}

pub(super) fn respawn(mut commands: Commands, lab: Res<Lab>, mut seats: ResMut<Seats>, old: Query<Entity, With<Seat>>) {
    if !seats.is_empty() {
        return;
    }
    for stage in &old {
        commands.entity(stage).despawn();
    }
    for (agent, (run, history)) in lab.runs.iter().zip(&lab.histories).enumerate() {
        let (seat, process, world) =
            (Seat { agent, moved_at: None, stride: Duration::ZERO }, &run.agent.process, &lab.experiment.world);
        let mut training = commands.spawn((seat, Pending::default()));
        world.spawn(&mut training, process.state(history.shown(run)));
        let training = training.id();

        let rollout = Rollout::new(process, run.seed);
        let start = process.state(rollout.episode.situation);
        let mut stage = commands.spawn((seat, rollout));
        world.spawn(&mut stage, start);
        seats.push([training, stage.id()]);
    }
}
