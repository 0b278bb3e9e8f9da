//! A learning agent is an entity, with its [`Run`] and its [`History`]. Its Q-table is in the [`QTables`] resource.

use std::{collections::VecDeque, sync::Arc};

use bevy::{ecs::entity::EntityHashMap, prelude::*};

use crate::{
    experiment::{Experiment, Run},
    learn::{QTable, Step},
    mdp::Situation,
};

pub(super) fn plugin(app: &mut App) {
    app.init_resource::<QTables>().add_observer(|agent: On<Remove, Run>, mut tables: ResMut<QTables>| {
        tables.remove(&agent.entity);
    });
}

/// The Q-table of each agent, by its entity.
#[derive(Resource, Debug, Default, Deref, DerefMut)]
pub struct QTables(EntityHashMap<QTable>);

/// The scene that an agent learns in.
#[derive(Component)]
#[relationship(relationship_target = Agents)]
pub struct AgentOf(pub Entity);

/// A scene's agents, in its order. They are despawned with it.
#[derive(Component, Deref)]
#[relationship_target(relationship = AgentOf, linked_spawn)]
pub struct Agents(Vec<Entity>);

/// An agent's latest steps of training.
#[derive(Component, Clone, Debug, Default)]
pub struct History {
    /// The episode under way, or the one that has just finished.
    pub trail: Trail,
    /// Whether the last of them was taken slowly enough to be read.
    pub watched: bool,
}

impl History {
    /// Where the agent is drawn. It stays at the end of an episode until the next one's first step.
    pub fn shown(&self, run: &Run) -> Situation {
        self.trail.back().map_or(run.trainer.progress().episode.situation, |step| step.outcome.next)
    }

    /// The step whose value the last step updated, if there was an update. An n-step rule updates an earlier one.
    pub fn updated(&self, run: &Run) -> Option<&Step> {
        let (last, settings) = (self.trail.back().filter(|last| last.update.is_some())?, &run.agent.settings);
        let steps = if settings.algorithm.is_n_step() && !last.over { settings.n_steps as usize } else { 1 };
        self.trail.get(self.trail.len().checked_sub(steps)?)
    }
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

/// Spawns an agent that belongs to no scene yet.
pub(super) fn spawn(world: &mut World, (run, table): (Run, QTable)) -> Entity {
    let agent = world.spawn((run, History::default())).id();
    world.resource_mut::<QTables>().insert(agent, table);
    agent
}

/// Gives `scene` an entity for each agent of its experiment. One of the `earlier` entities is kept, with its training,
/// if it has the same observation, settings and seed. The others are despawned.
pub(super) fn assign(world: &mut World, scene: Entity, mut earlier: Vec<Entity>) {
    let Some(experiment) = world.get::<Experiment>(scene) else { return };
    let (wanted, seed) = (experiment.agents.clone(), experiment.scene.seed);
    let mut agents = Vec::new();
    for agent in wanted {
        let is_same = |run: &Run| {
            Arc::ptr_eq(&run.agent.process, &agent.process)
                && (run.agent.settings, run.seed) == (agent.settings, seed)
                && (run.agent.followed(), &run.agent.first_policy) == (agent.followed(), &agent.first_policy)
        };
        let entity = match earlier.iter().position(|&entity| world.get(entity).is_some_and(is_same)) {
            Some(index) => earlier.remove(index),
            None => spawn(world, Run::new(&agent, seed)),
        };
        // The edit may have renamed it.
        world.entity_mut(entity).entry::<Run>().and_modify(|mut run| run.agent = agent);
        agents.push(entity);
    }
    world.entity_mut(scene).replace_related::<AgentOf>(&agents);
    for agent in earlier {
        world.despawn(agent);
    }
}
