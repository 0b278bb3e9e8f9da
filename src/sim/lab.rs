//! Read-only access to an open scene and its agents, for code that holds a `&World`.

use std::ops::Deref;

use bevy::prelude::*;

use super::{
    Agents, History, OpenScene, QTables, Revision,
    scenes::{self, SceneOrder},
};
use crate::{
    experiment::{Experiment, Run, Scene},
    files::work::KeptWork,
    learn::QTable,
};

/// The components of one open scene, and the way to its agents.
#[derive(Clone, Copy)]
pub struct Lab<'w> {
    /// The scene's entity.
    pub entity: Entity,
    /// The scene, compiled.
    pub experiment: &'w Experiment,
    /// Where it came from.
    pub open: &'w OpenScene,
    agents: &'w [Entity],
    revision: Revision,
    world: &'w World,
}

/// The components of one agent, and its Q-table.
#[derive(Clone, Copy)]
pub struct AgentRef<'w> {
    /// The agent's entity.
    pub entity: Entity,
    /// Its training and its curve.
    pub run: &'w Run,
    /// Its latest steps of training.
    pub history: &'w History,
    /// What it has learned.
    pub table: &'w QTable,
}

impl<'w> AgentRef<'w> {
    /// The agent that `entity` is, if it is one.
    pub fn of(world: &'w World, entity: Entity) -> Option<Self> {
        let table = world.resource::<QTables>().get(&entity)?;
        Some(Self { entity, run: world.get(entity)?, history: world.get(entity)?, table })
    }
}

impl Deref for Lab<'_> {
    type Target = OpenScene;

    fn deref(&self) -> &OpenScene {
        self.open
    }
}

impl<'w> Lab<'w> {
    /// The scene that `entity` is, unless it has been closed.
    pub fn of(world: &'w World, entity: Entity) -> Option<Self> {
        let scene = world.get_entity(entity).ok()?;
        let experiment = scene.get_ref::<Experiment>()?;
        Some(Self {
            entity,
            revision: Revision::of(entity, &experiment),
            experiment: experiment.into_inner(),
            open: scene.get()?,
            agents: scene.get::<Agents>()?,
            world,
        })
    }

    /// The current scene.
    pub fn current(world: &'w World) -> Self {
        Self::of(world, scenes::current(world)).expect("one scene is always open")
    }

    /// Every open scene: the current one first, and then the others in the order in which they were left.
    pub fn all(world: &'w World) -> impl Iterator<Item = Self> + Clone + use<'w> {
        let SceneOrder { current, others } = world.resource();
        [current].into_iter().chain(others).filter_map(|&entity| Self::of(world, entity))
    }

    /// The scene.
    pub fn scene(&self) -> &'w Scene {
        &self.experiment.scene
    }

    /// See [`Revision`].
    pub fn revision(&self) -> Revision {
        self.revision
    }

    /// The agent at `index` in the scene's order.
    ///
    /// # Panics
    /// If the scene has no such agent.
    pub fn agent(&self, index: usize) -> AgentRef<'w> {
        AgentRef::of(self.world, self.agents[index]).expect("a scene's agents live as long as it does")
    }

    /// The agents, in the scene's order.
    pub fn agents(&self) -> impl ExactSizeIterator<Item = AgentRef<'w>> + Clone + use<'w> {
        let lab = *self;
        (0..self.agents.len()).map(move |index| lab.agent(index))
    }

    /// The run of the agent at `index`.
    pub fn run(&self, index: usize) -> &'w Run {
        self.agent(index).run
    }

    /// Each agent's run.
    pub fn runs(&self) -> impl ExactSizeIterator<Item = &'w Run> + Clone + use<'w> {
        self.agents().map(|agent| agent.run)
    }

    /// Whether every agent has spent its budget.
    pub fn is_trained(&self) -> bool {
        self.runs().all(Run::is_finished)
    }

    /// Whether any agent's score is still being worked out, which goes on even while training is paused.
    pub fn is_scoring(&self) -> bool {
        self.runs().any(|run| !run.has_reached(run.episodes()))
    }

    /// Whether no agent has taken a step.
    pub fn is_untouched(&self) -> bool {
        self.runs().all(|run| run.episodes() == 0 && run.trainer.progress().episode.steps == 0)
    }

    /// Whether the scene was edited since it was last opened or saved.
    pub fn is_unsaved(&self) -> bool {
        *self.scene() != self.stored
    }

    /// How far the scene's lesson has come: the index of its next step.
    pub fn steps_taken(&self) -> usize {
        let lesson = &self.scene().lesson;
        self.steps_taken.get(&lesson.id).map_or(0, |&taken| taken.min(lesson.steps.len()))
    }

    /// Whether the step at `index` of the scene's lesson was taken, and not only passed over.
    pub fn is_ticked(&self, index: usize) -> bool {
        self.ticked.get(&self.scene().lesson.id).is_some_and(|ticked| ticked.contains(&index))
    }

    /// How many of its steps were taken.
    pub fn ticks(&self) -> usize {
        (0..self.scene().lesson.steps.len()).filter(|&index| self.is_ticked(index)).count()
    }

    /// The edits and lesson progress, if there are any.
    pub fn work(&self) -> Option<KeptWork> {
        (*self.scene() != self.original || !self.steps_taken.is_empty()).then(|| KeptWork {
            slot: self.slot.clone(),
            path: self.path.clone(),
            original: self.original.clone(),
            scene: self.scene().clone(),
            is_saved: !self.is_unsaved(),
            steps_taken: self.steps_taken.clone(),
            ticked: self.ticked.clone(),
        })
    }

    /// Whether nothing at all was done since it was opened.
    pub(super) fn is_as_opened(&self) -> bool {
        self.work().is_none() && self.is_untouched()
    }
}
