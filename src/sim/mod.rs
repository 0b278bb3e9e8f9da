//! The fixed-timestep plugin: training and rollouts on a stage of entities. It needs no window.

mod background;
mod budget;
mod lab;
mod notices;
mod playback;
mod request;
mod rollout;
mod seats;
mod shelf;
mod training;

use bevy::prelude::*;

pub use background::Background;
pub use lab::{Document, Lab, MAX_PANES, QTables};
pub use notices::{Notice, Notices};
pub use playback::{Activity, Pace, Playback, Speed};
pub use request::{Request, Requests};
pub use rollout::{Ending, Rollout, Tally};
pub use seats::{Seat, Seats, Trail};
pub use shelf::{Shelf, resume};
pub use training::History;

use crate::worlds::{self, EnvironmentSystems};

/// Ticks a second.
pub const TICK_RATE: f64 = 60.0;

/// The story of a tick. The environment systems run between deciding and learning.
#[derive(SystemSet, Clone, Debug, PartialEq, Eq, Hash)]
enum Tick {
    /// Agents choose their actions or, at the higher speeds, take many whole steps.
    Decide,
    /// Agents hear what came of their actions.
    Learn,
}

/// The systems in `Update` that carry out [`Requests`]. Input belongs before them.
#[derive(SystemSet, Clone, Debug, PartialEq, Eq, Hash)]
pub struct RequestSystems;

/// Runs a lab, beginning with this document.
pub struct SimPlugin(pub Document);

impl Plugin for SimPlugin {
    fn build(&self, app: &mut App) {
        let (lab, tables) = Lab::open(self.0.clone());
        app.insert_resource(Time::<Fixed>::from_hz(TICK_RATE))
            .insert_resource(lab)
            .insert_resource(tables)
            .init_resource::<Notices>()
            .init_resource::<Playback>()
            .init_resource::<Shelf>()
            .configure_sets(FixedUpdate, (Tick::Decide, EnvironmentSystems, Tick::Learn).chain())
            .add_plugins((worlds::plugin, budget::plugin, request::plugin, seats::plugin))
            .add_systems(FixedUpdate, (training::rush, training::decide, rollout::decide).chain().in_set(Tick::Decide))
            .add_systems(FixedUpdate, (training::learn, rollout::follow).chain().in_set(Tick::Learn));
    }
}
