//! Each agent of the current scene has two stages: one for its training episode, and one for rollouts.

use std::time::Duration;

use bevy::prelude::*;

use super::{Activity, Lab, Rollout, training::Pending};

/// The stages of an agent. Only the agents of the current scene have any.
#[derive(Component, Clone, Copy, Debug)]
pub struct Stages {
    /// Where it trains.
    pub training: Entity,
    /// Where its greedy policy runs, and where a person plays.
    pub rollout: Entity,
}

impl Stages {
    /// The stage that is shown during `activity`.
    pub fn shown(self, activity: Activity) -> Entity {
        if activity == Activity::Train { self.training } else { self.rollout }
    }
}

/// The agent that acts on a stage.
#[derive(Component, Clone, Copy, Debug)]
#[require(StepTime)]
pub struct StageOf(pub Entity);

/// When a stage last took a step, for animation.
#[derive(Component, Clone, Copy, Debug, Default)]
pub struct StepTime {
    /// The fixed clock's reading then. `None` if the parts were put in place without a step.
    pub taken_at: Option<Duration>,
    /// The time from one step to the next.
    pub interval: Duration,
}

/// Replaces all stages with new ones for the agents of the current scene. Rollouts start again.
pub(super) fn respawn(world: &mut World) {
    let old = Vec::from_iter(world.query::<(Entity, &StageOf)>().iter(world).map(|(stage, of)| (stage, of.0)));
    for (stage, agent) in old {
        world.despawn(stage);
        if let Ok(mut agent) = world.get_entity_mut(agent) {
            agent.remove::<Stages>();
        }
    }
    let lab = Lab::current(world);
    let compiled = lab.experiment.world.clone();
    let agents =
        lab.agents().map(|it| (it.entity, it.run.agent.process.clone(), it.run.seed, it.history.shown(it.run)));
    for (agent, process, seed, shown) in Vec::from_iter(agents) {
        let rollout = Rollout::new(&process, seed);
        let (shown, start) = (process.state(shown), process.state(rollout.episode.situation));
        let stages = Stages {
            training: compiled.spawn(world.spawn((StageOf(agent), Pending::default())), shown),
            rollout: compiled.spawn(world.spawn((StageOf(agent), rollout)), start),
        };
        world.entity_mut(agent).insert(stages);
    }
}
