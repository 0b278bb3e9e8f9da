//! Any world, ready to run, behind one type.

use std::{any::Any, sync::Arc};

use bevy::prelude::*;

use super::{CompiledRule, ContinuousWorld, HasParts, Parts, Stage};
use crate::mdp::{Description, Finite, Invalid, Model, Point, State};

/// A checked world. Cloning shares it.
#[derive(Clone)]
pub struct CompiledWorld {
    /// The world's names for things.
    pub description: Arc<Description>,
    /// What fast training runs on.
    pub dynamics: Dynamics,
    compiled: Arc<dyn AnyRule>,
}

/// The two kinds of world.
#[derive(Clone, Debug)]
pub enum Dynamics {
    /// A world that compiled to a model.
    Finite(Arc<Model>),
    /// A world whose states are points.
    Continuous(ContinuousWorld),
}

/// A world as a scene file gives it. Most rules are just their settings, and so compile by themselves.
pub trait Compile {
    /// Checks the world and makes it ready to run.
    fn compile(&self) -> Result<CompiledWorld, Invalid>;

    /// Whether each seed draws a world of its own. These may differ in their rewards, but not in states or actions.
    fn depends_on_seed(&self) -> bool {
        false
    }

    /// As [`Self::compile`], for the world that `seed` draws.
    fn compile_under(&self, _seed: u64) -> Result<CompiledWorld, Invalid> {
        self.compile()
    }
}

impl<W: HasParts + Finite + Clone> Compile for W {
    fn compile(&self) -> Result<CompiledWorld, Invalid> {
        CompiledWorld::finite(self.clone())
    }
}

impl CompiledWorld {
    /// Compiles a finite `rule`.
    pub fn finite<W: HasParts + Finite>(rule: W) -> Result<Self, Invalid> {
        let (compiled, model) = CompiledRule::finite(rule)?;
        Ok(Self {
            description: model.description.clone(),
            dynamics: Dynamics::Finite(model),
            compiled: Arc::new(compiled),
        })
    }

    /// Wraps a continuous `rule`.
    pub fn continuous<W>(rule: W) -> Self
    where
        W: HasParts<State: From<Point> + Into<Point>> + Into<ContinuousWorld> + Clone,
    {
        let (description, dynamics) = (Arc::new(rule.describe()), Dynamics::Continuous(rule.clone().into()));
        Self { description, dynamics, compiled: Arc::new(CompiledRule::continuous(rule)) }
    }

    /// The model of a finite world.
    pub fn model(&self) -> Option<&Arc<Model>> {
        if let Dynamics::Finite(model) = &self.dynamics { Some(model) } else { None }
    }

    /// The rule and its own states, if this is a `W`.
    pub fn downcast<W: HasParts>(&self) -> Option<&CompiledRule<W>> {
        (&*self.compiled as &dyn Any).downcast_ref()
    }

    /// Makes `entity` a [`Stage`] of this world, with its parts in `state`.
    pub fn spawn(&self, mut entity: EntityWorldMut, state: State) -> Entity {
        self.compiled.clone().spawn(&mut entity, state);
        entity.id()
    }

    /// The state that the parts of `stage` are in, where an episode has just `ended` or not.
    pub fn read(&self, world: &World, stage: Entity, ended: bool) -> Option<State> {
        self.compiled.read(&Parts::of(world, stage), ended)
    }
}

trait AnyRule: Any + Send + Sync {
    fn spawn(self: Arc<Self>, entity: &mut EntityWorldMut, state: State);
    fn read(&self, parts: &Parts, ended: bool) -> Option<State>;
}

impl<W: HasParts> AnyRule for CompiledRule<W> {
    fn spawn(self: Arc<Self>, entity: &mut EntityWorldMut, state: State) {
        if let Some(state) = self.typed(state) {
            entity.with_children(|stage| self.rule.spawn(stage, state));
        }
        entity.insert(Stage(self));
    }

    fn read(&self, parts: &Parts, ended: bool) -> Option<State> {
        self.untyped(self.rule.read(parts)?, ended)
    }
}
