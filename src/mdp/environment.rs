//! What training needs of a world, whether finite or continuous.

use serde::{Deserialize, Serialize};

use super::{Chance, Draw, Outcome, Point, continuous};

/// The state of any world, without its type.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum State {
    /// A state of a compiled model.
    Finite(u32),
    /// A point in a continuous world.
    Continuous(Point),
}

impl State {
    /// The number of a finite state.
    pub fn index(self) -> Option<u32> {
        if let Self::Finite(index) = self { Some(index) } else { None }
    }

    /// The coordinates of a continuous state.
    pub fn point(self) -> Option<Point> {
        if let Self::Continuous(point) = self { Some(point) } else { None }
    }
}

/// Where one agent is in an episode.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Situation {
    /// What the agent observes, which is its row of the Q-table.
    pub observation: u32,
    /// In a finite world, the node of the agent's [`super::Observed`] model.
    pub node: u32,
    /// In a continuous world, the state.
    #[serde(serialize_with = "continuous::write_point", deserialize_with = "continuous::read_point")]
    pub point: Point,
}

/// A world as one agent experiences it.
pub trait Environment {
    /// How many actions the world has.
    fn actions(&self) -> usize;

    /// The start that `draw` picks.
    fn start(&self, draw: Draw) -> Situation;

    /// The outcome of `action` that `chance` picks.
    fn step(&self, from: Situation, action: usize, chance: Chance) -> Outcome<Situation>;
}

/// When an episode is cut short. A limit is no part of the world, so an update at one still bootstraps.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Limit {
    /// The most steps.
    pub steps: u32,
    /// The most successes, in a world such as Pong where a success does not end the episode.
    pub hits: Option<u32>,
}

impl Limit {
    /// Whether an episode with so many `steps` and `hits` has reached the limit.
    #[inline]
    pub fn reached(self, steps: u32, hits: u32) -> bool {
        steps >= self.steps || hits >= self.hits.unwrap_or(u32::MAX)
    }
}
