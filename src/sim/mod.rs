//! The fixed-timestep plugin: training and rollouts on a stage of entities. It needs no window.

mod agents;
mod background;
mod budget;
mod document;
mod lab;
mod notices;
mod playback;
mod request;
mod rollout;
mod scenes;
mod stages;
mod training;

use bevy::prelude::*;

pub use agents::{AgentOf, Agents, History, QTables, Trail};
pub use background::Background;
pub use document::{Document, MAX_PANES};
pub use lab::{AgentRef, Lab};
pub use notices::{Notice, Notices};
pub use playback::{Activity, Pace, Playback, Speed};
pub use request::{Request, Requests};
pub use rollout::{Ending, Rollout, Tally};
pub use scenes::{
    Current, CurrentScene, LessonProgress, OpenScene, Revision, SceneData, SceneDataItem, Unopened, resume,
    scene_changed,
};
pub use stages::{StageOf, Stages, StepTime};

use crate::worlds::{self, EnvironmentSystems};

/// Ticks a second.
pub const TICK_RATE: f64 = 60.0;

/// The parts of a tick, in order. The environment systems run between deciding and learning.
#[derive(SystemSet, Clone, Debug, PartialEq, Eq, Hash)]
enum Tick {
    /// Agents choose their actions or, at the higher speeds, take many whole steps.
    Decide,
    /// Agents learn from the transitions.
    Learn,
}

/// The systems in `Update` that carry out [`Requests`]. Input belongs before them.
#[derive(SystemSet, Clone, Debug, PartialEq, Eq, Hash)]
pub struct RequestSystems;

/// Runs a lab, beginning with this document.
pub struct SimPlugin(pub Document);

impl Plugin for SimPlugin {
    fn build(&self, app: &mut App) {
        app.insert_resource(Time::<Fixed>::from_hz(TICK_RATE))
            .init_resource::<Notices>()
            .init_resource::<Playback>()
            .configure_sets(FixedUpdate, (Tick::Decide, EnvironmentSystems, Tick::Learn).chain())
            .add_plugins((worlds::plugin, budget::plugin, request::plugin, agents::plugin))
            .add_systems(
                FixedUpdate,
                (training::train_fast, training::decide, rollout::decide).chain().in_set(Tick::Decide),
            )
            .add_systems(FixedUpdate, (training::learn, rollout::follow).chain().in_set(Tick::Learn));
        scenes::begin(app.world_mut(), self.0.clone());
    }
}
