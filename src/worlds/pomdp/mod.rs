//! A world with noisy observations, written in Cassandra's `.pomdp` format.
//!
//! - **Actions:** as listed. Every state offers all of them.
//! - **Features:** the hidden `state`, and the `observation` that the last step gave. Before the first it reads `start`.
//! - **Rewards:** as listed. Costs are negative rewards.
//! - **Start:** as listed, or else any state.
//! - **End:** a transition that is written as `reset`.

mod lists;
mod reader;
mod rewards;
mod rows;
mod tokens;

use bevy::prelude::{ChildSpawner, Component};
use serde::{Deserialize, Serialize};

pub use tokens::Fault;

use super::{Agent, Compile, CompiledWorld, HasParts, Part, Parts};
use crate::mdp::{Description, Feature, Finite, Invalid, Outcome, Rule};

/// The world in a scene file.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Spec {
    /// The lines of a `.pomdp` file, without its discount: in a scene that is a setting of the training.
    pub lines: Vec<String>,
    /// The picture that goes with it.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub scenery: Option<Scenery>,
}

/// A picture of what the states and actions mean.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub enum Scenery {
    /// Two doors. The states put the tiger left and right, and the actions listen, open left and open right. The first
    /// two observations are growls from the left and right.
    Tiger,
}

/// The rule.
#[derive(Clone, Debug)]
pub struct Pomdp {
    /// The names of the hidden states.
    pub states: Vec<String>,
    /// The names of the actions.
    pub actions: Vec<String>,
    /// The names of the observations.
    pub observations: Vec<String>,
    /// The probability that an episode starts in each state.
    pub start: Vec<f64>,
    /// The picture that goes with it.
    pub scenery: Option<Scenery>,
    /// For each state and action, what may follow.
    outcomes: Vec<Vec<Outcome<Moment>>>,
}

/// The hidden state, and what the agent has just observed.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Moment {
    /// The hidden state.
    pub state: u32,
    /// There is no observation before the first action.
    pub observation: Option<u32>,
}

/// What no agent sees, such as the tiger: its place among the states.
#[derive(Component, Clone, Copy, Debug, PartialEq)]
#[require(Part)]
pub struct HiddenState(pub u32);

/// What the agent has just observed, if anything.
#[derive(Component, Clone, Copy, Debug, PartialEq)]
#[require(Agent)]
pub struct Observation(pub Option<u32>);

impl Spec {
    /// The world in the `text` of a `.pomdp` file, without its comments, and the discount if it gives one.
    pub fn read(text: &str) -> Result<(Self, Option<f64>), Fault> {
        let mut tokens = tokens::split(text.lines());
        let discount = reader::read(&tokens)?.1;
        if let Some(discount) = &discount {
            tokens.drain(discount.tokens.clone());
        }
        Ok((Self { lines: tokens::join(&tokens), scenery: None }, discount.map(|discount| discount.value)))
    }

    /// A `fault` in the lines, as a fault in the scene file.
    fn place(&self, fault: Fault) -> Invalid {
        /// Finding each repeat of a line takes a pass over the file.
        const MOST_REPEATS: usize = 100;
        let lines = &self.lines[..fault.place.map_or(0, |(line, _)| line)];
        let repeats = lines.iter().filter(|&line| Some(line) == lines.last()).take(MOST_REPEATS);
        repeats.fold(Invalid::new(fault.cause), |invalid, line| invalid.within_text(line)).within("lines")
    }
}

impl Compile for Spec {
    fn compile(&self) -> Result<CompiledWorld, Invalid> {
        let tokens = tokens::split(self.lines.iter().map(String::as_str));
        let (pomdp, discount) = reader::read(&tokens).map_err(|fault| self.place(fault))?;
        if let Some(discount) = discount {
            let cause = format!("a scene gives its discount as `training: (gamma: {})`: move it there", discount.value);
            return Err(self.place(tokens[discount.tokens.start].fault(cause)));
        }
        let fits = self.scenery.is_none() || (pomdp.states.len(), pomdp.actions.len()) == (2, 3);
        Invalid::unless(fits, "scenery", || "the tiger's scenery needs 2 states and 3 actions".to_owned())?;
        CompiledWorld::finite(Pomdp { scenery: self.scenery, ..pomdp })
    }
}

impl Pomdp {
    /// Bayes' rule: the probability of each state after `action` has given `observation`, if that of each before was
    /// `belief`. `None` if it cannot have.
    pub fn update(&self, belief: &[f64], action: usize, observation: u32) -> Option<Vec<f64>> {
        let mut next = vec![0.0; belief.len()];
        for (state, &before) in belief.iter().enumerate().filter(|(_, before)| **before > 0.0) {
            let outcomes = &self.outcomes[state * self.actions.len() + action];
            for outcome in outcomes.iter().filter(|outcome| outcome.next.observation == Some(observation)) {
                next[outcome.next.state as usize] += before * outcome.probability;
            }
        }
        let total: f64 = next.iter().sum();
        (total > 0.0).then(|| next.into_iter().map(|weight| weight / total).collect())
    }
}

impl Rule for Pomdp {
    type State = Moment;

    fn describe(&self) -> Description {
        let mut start = "start".to_owned();
        while self.observations.contains(&start) {
            start = format!("({start})");
        }
        let observation = Feature::new("observation", [&start].into_iter().chain(&self.observations));
        Description::new(&self.actions, vec![Feature::new("state", &self.states).hidden(), observation])
    }

    fn outcomes(&self, moment: Moment, action: usize) -> Vec<Outcome<Moment>> {
        self.outcomes[moment.state as usize * self.actions.len() + action].clone()
    }
}

impl Finite for Pomdp {
    fn starts(&self) -> Vec<(f64, Moment)> {
        let possible = self.start.iter().zip(0..).filter(|(probability, _)| **probability > 0.0);
        possible.map(|(&probability, state)| (probability, Moment { state, observation: None })).collect()
    }

    fn features(&self, moment: Moment) -> Vec<u32> {
        vec![moment.state, moment.observation.map_or(0, |observation| observation + 1)]
    }
}

impl HasParts for Pomdp {
    fn spawn(&self, stage: &mut ChildSpawner, moment: Moment) {
        stage.spawn(HiddenState(moment.state));
        stage.spawn(Observation(moment.observation));
    }

    fn read(&self, parts: &Parts) -> Option<Moment> {
        Some(Moment { state: parts.get::<HiddenState>()?.0, observation: parts.get::<Observation>()?.0 })
    }

    fn write(&self, parts: &mut Parts, moment: Moment) {
        parts.set(HiddenState(moment.state));
        parts.set(Observation(moment.observation));
    }
}
