//! Any world, as one agent observes it.

use std::ops::Deref;

use super::{Discretised, QTable};
use crate::{
    mdp::{Invalid, Observed, Observer, Outcome, Representation, Resolution, Situation, State},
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

    /// A table for this process, every value `initial`.
    pub fn table(&self, initial: f64) -> QTable {
        QTable::new(self.actions(), (0..self.rows() as u32).map(|row| self.legal(row)), initial)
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
        }
    }
}
