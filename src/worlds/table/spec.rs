//! A table world as a scene file gives it.

use serde::{Deserialize, Serialize};

use super::{Listing, Probability, Table};
use crate::{
    mdp::Invalid,
    worlds::{Compile, CompiledWorld},
};

/// The states, and what each action does in each.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Spec {
    /// Where episodes start. Left out, in the first state.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub start: Option<Start>,
    /// For each state, its actions, and for each of those, its outcomes.
    pub states: Listing<Listing<Vec<Branch>>>,
    /// For each state, the value of each feature. Left out, the one feature is `state`.
    #[serde(default, skip_serializing_if = "Listing::is_empty")]
    pub features: Listing<Listing<String>>,
    /// The features that no agent may observe. Hiding any also hides `state`, which would give it away.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub hidden: Vec<String>,
    /// The picture that goes with the graph.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub scenery: Option<Scenery>,
}

/// Where episodes start.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(untagged, expecting = "start is \"a\", or [\"a\", \"b\"], or with probabilities {\"a\": 0.25, \"b\": 0.75}")]
pub enum Start {
    /// Always in this state.
    One(String),
    /// In any of these, equally likely.
    Any(Vec<String>),
    /// In each of these with its probability.
    Weighted(Listing<Probability>),
}

/// One outcome of an action.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Branch {
    /// How likely it is. Left out, 1.
    #[serde(alias = "p")]
    pub probability: Probability,
    /// The state it leads to. Only an outcome that `ends` may leave it out.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub next: Option<String>,
    /// What it pays, on average.
    #[serde(alias = "r")]
    pub reward: f64,
    /// The standard deviation of the reward, which is then normal.
    #[serde(skip_serializing_if = "is_zero")]
    pub deviation: f64,
    /// Whether it ends the episode.
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub ends: bool,
    /// Whether it counts as a success.
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub success: bool,
}

fn is_zero(number: &f64) -> bool {
    *number == 0.0
}

/// A picture of what the states and actions mean.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub enum Scenery {
    /// A robot whose battery is full in the first state and nearly empty in the last.
    Robot,
    /// A fork between an exit and a hall of slot machines, which are the actions of the second state. A table of
    /// another shape is drawn as if it had no scenery.
    Casino,
    /// The states as a row of cells with a goal at its end, over the return for each probability of the second action.
    Corridor,
}

impl Compile for Spec {
    fn compile(&self) -> Result<CompiledWorld, Invalid> {
        CompiledWorld::finite(Table::new(self.clone())?)
    }
}
