//! Any world, as one agent observes it.

use std::ops::Deref;

use super::{Discretised, QTable, Tiled};
use crate::{
    mdp::{Continuous, Invalid, MAX_REWARD, Observed, Observer, Outcome, Representation, Resolution, Situation, State},
    worlds::{CompiledWorld, Dynamics, Transition},
};

/// The decision process that one agent faces: a world under a [`Representation`], whose methods it has.
/// Whether it is Markov is the lab's main question.
#[derive(Debug)]
pub enum Process {
    /// A finite world.
    Finite(Observed),
    /// A continuous world, rounded to a grid.
    Discretised(Discretised),
    /// A continuous world, under several overlapping grids.
    Tiled(Tiled),
}

impl Process {
    /// `world`, as `observer` sees it. Only a continuous world has a `resolution`.
    pub fn new(world: &CompiledWorld, observer: Observer, resolution: Option<Resolution>) -> Result<Self, Invalid> {
        match &world.dynamics {
            Dynamics::Finite(model) => {
                Invalid::unless(resolution.is_none(), "resolution", || {
                    "only a continuous world has a resolution".to_owned()
                })?;
                Observed::new(model.clone(), observer).map(Self::Finite)
            }
            Dynamics::Continuous(rule) => {
                Discretised::new(rule.clone(), world.description.clone(), observer, resolution).map(Self::Discretised)
            }
        }
    }

    /// The process of a finite world.
    pub fn finite(&self) -> Option<&Observed> {
        if let Self::Finite(observed) = self { Some(observed) } else { None }
    }

    /// The grid over a continuous world.
    pub fn discretised(&self) -> Option<&Discretised> {
        if let Self::Discretised(grid) = self { Some(grid) } else { None }
    }

    /// The tilings over a continuous world.
    pub fn tiled(&self) -> Option<&Tiled> {
        if let Self::Tiled(tiled) = self { Some(tiled) } else { None }
    }

    /// No reward is larger in size than this.
    pub fn largest_reward(&self) -> f64 {
        match self {
            Self::Finite(_) => MAX_REWARD,
            Self::Discretised(Discretised { world, .. }) | Self::Tiled(Tiled { world, .. }) => world.largest_reward(),
        }
    }

    /// The name of `observation` in a log.
    pub fn observation_label(&self, observation: u32) -> String {
        self.tiled().map_or_else(|| self.label(observation), |tiled| tiled.observation_label(observation))
    }

    /// A table for this process, under which every Q is `initial`.
    pub fn table(&self, initial: f64) -> QTable {
        let initial = self.tiled().map_or(initial, |tiled| initial / tiled.tiling().tilings() as f64);
        QTable::new(self.actions(), (0..self.rows() as u32).map(|row| self.legal(row)), initial)
    }

    /// The greedy action under `observation`: the first best one in the world's order of ties.
    pub fn greedy(&self, table: &QTable, observation: u32) -> usize {
        let tie_order = &self.description().tie_order;
        match self.tiled() {
            Some(tiled) => tiled.tiling().greedy(table, observation, tie_order),
            None => table.greedy(observation, tie_order),
        }
    }

    /// Where a stage's `transition` began and what came of it, as seen by an agent that `expected` to be somewhere.
    pub fn perceive(&self, expected: Situation, transition: &Transition) -> (Situation, Outcome<Situation>) {
        let from = self.reconcile(expected, transition.from);
        // The stage knows nothing of the agent's frames and noise, so these come from the agent's own process.
        let remembered = self.step(from, transition.action, transition.chance).next;
        (from, transition.outcome.leading_to(self.reconcile(remembered, transition.outcome.next)))
    }

    /// `expected`, if the world is then in `state`. Otherwise its entities were moved, and the agent finds itself there.
    fn reconcile(&self, expected: Situation, state: State) -> Situation {
        if self.state(expected) == state { expected } else { self.situation_in(state).unwrap_or(expected) }
    }
}

impl Deref for Process {
    type Target = dyn Representation;

    fn deref(&self) -> &Self::Target {
        match self {
            Self::Finite(observed) => observed,
            Self::Discretised(grid) => grid,
            Self::Tiled(tiled) => tiled,
        }
    }
}
