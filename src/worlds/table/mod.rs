//! The table world: an MDP whose states, actions and outcomes are listed in the scene file.
//!
//! - **Actions:** every action that some state lists. A state offers only its own.
//! - **Features:** `state`, or those that the file gives to each state.
//! - **Rewards:** as listed, and normal around that where a `deviation` is given.
//! - **Start:** as listed, or else the first state.
//! - **End:** an outcome that `ends`, or that leads to a state without actions.

mod check;
mod features;
mod listing;
mod names;
mod probability;
mod spec;

use std::collections::BTreeMap;

pub use listing::Listing;
pub use probability::Probability;
pub(super) use probability::distribution;
pub use spec::{Branch, Scenery, Spec, Start};

use super::HasParts;
use crate::mdp::{ActionSet, Description, Finite, Invalid, Model, Outcome, Rule, States};

/// The rule.
#[derive(Clone, Debug)]
pub struct Table {
    /// The settings it was made from.
    pub spec: Spec,
    description: Description,
    starts: Vec<(f64, Place)>,
    features: Vec<Vec<u32>>,
    /// For each state, its actions in the file's order, each with its outcomes.
    rows: Vec<Vec<(usize, Vec<Outcome<Place>>)>>,
    /// By state, action and place among the possible outcomes, for the rewards that have one.
    deviations: BTreeMap<(u32, usize, usize), f64>,
}

/// The state that the agent is in, by its place in the file.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Place(pub u32);

impl Table {
    /// Every state, in the file's order.
    pub fn places(&self) -> impl ExactSizeIterator<Item = Place> + use<> {
        (0..self.rows.len() as u32).map(Place)
    }

    /// What the file calls `place`.
    pub fn name(&self, place: Place) -> &str {
        &self.spec.states.0[place.0 as usize].0
    }

    /// The actions of `place` in the file's order, each with all of its outcomes, even those of probability 0.
    pub fn row(&self, place: Place) -> &[(usize, Vec<Outcome<Place>>)] {
        &self.rows[place.0 as usize]
    }

    /// A model of every listed state, numbered as in the file. Homework asks for the value of each state, whether or
    /// not the start leads to it. It is for solvers only: those states are there as starts of weight 0.
    pub fn whole_model(&self) -> Result<(Model, States<Place>), Invalid> {
        let mut starts: Vec<(f64, Place)> = self.places().map(|place| (0.0, place)).collect();
        for &(weight, place) in &self.starts {
            starts[place.0 as usize].0 += weight;
        }
        Model::compile(&Self { starts, ..self.clone() })
    }
}

impl Rule for Table {
    type State = Place;

    fn describe(&self) -> Description {
        self.description.clone()
    }

    fn outcomes(&self, place: Place, action: usize) -> Vec<Outcome<Place>> {
        let listed = self.row(place).iter().filter(|listed| listed.0 == action).flat_map(|listed| &listed.1);
        listed.filter(|outcome| outcome.probability > 0.0).copied().collect()
    }

    fn deviation(&self, place: Place, action: usize, outcome: usize) -> f64 {
        self.deviations.get(&(place.0, action, outcome)).copied().unwrap_or(0.0)
    }
}

impl Finite for Table {
    fn starts(&self) -> Vec<(f64, Place)> {
        self.starts.clone()
    }

    fn features(&self, place: Place) -> Vec<u32> {
        self.features[place.0 as usize].clone()
    }

    fn legal(&self, place: Place) -> Option<ActionSet> {
        Some(self.row(place).iter().map(|listed| listed.0).collect())
    }
}

impl HasParts for Table {}
