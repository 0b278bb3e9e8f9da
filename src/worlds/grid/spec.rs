//! A grid world as a scene file gives it.

use serde::{Deserialize, Serialize};

use super::{Grid, Map};
use crate::{
    mdp::{Invalid, check_reward},
    worlds::{Compile, CompiledWorld},
};

/// A grid world's settings.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Spec {
    /// The rows of the map, top first, a [`super::Tile`] to each character.
    pub map: Vec<String>,
    /// The moves, in the order that numbers them and breaks ties in evaluation.
    #[serde(default = "every_direction")]
    pub actions: Vec<Direction>,
    /// The probability that a move goes sideways, half of it to each side.
    #[serde(default)]
    pub slip: f64,
    /// What each kind of step pays.
    #[serde(default)]
    pub rewards: Rewards,
    /// The Gymnasium environment that this grid copies. Exports then use numbers for states and actions.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub gymnasium: Option<String>,
}

/// What each kind of step pays. A step is of exactly one kind.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Rewards {
    /// Any step not listed below, a blocked one too.
    pub step: f64,
    /// Reaching the goal.
    pub goal: f64,
    /// Entering a trap.
    pub trap: f64,
    /// Falling into a hole.
    pub hole: f64,
    /// Stepping off the cliff, which leads back to the first start.
    pub cliff: f64,
    /// Entering the checkpoint whose turn it is.
    pub checkpoint: f64,
    /// Entering any other checkpoint.
    pub out_of_turn: f64,
}

/// A move on the grid, in clockwise order.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Direction {
    /// Towards row 0.
    Up,
    /// Away from column 0.
    Right,
    /// Away from row 0.
    Down,
    /// Towards column 0.
    Left,
}

impl Default for Rewards {
    fn default() -> Self {
        Self { step: -0.01, goal: 1.0, trap: -1.0, hole: 0.0, cliff: -100.0, checkpoint: 1.0, out_of_turn: 0.0 }
    }
}

impl Rewards {
    /// Each reward, under its key in a scene file.
    pub fn named(&mut self) -> [(&'static str, &mut f64); 7] {
        let Self { step, goal, trap, hole, cliff, checkpoint, out_of_turn } = self;
        [
            ("step", step),
            ("goal", goal),
            ("trap", trap),
            ("hole", hole),
            ("cliff", cliff),
            ("checkpoint", checkpoint),
            ("out_of_turn", out_of_turn),
        ]
    }
}

impl Direction {
    const CLOCKWISE: [Self; 4] = [Self::Up, Self::Right, Self::Down, Self::Left];

    /// The direction so many `quarters` of a turn clockwise.
    #[must_use]
    pub fn turned(self, quarters: usize) -> Self {
        Self::CLOCKWISE[(self as usize + quarters) % 4]
    }

    /// The change of column and of row.
    pub fn offset(self) -> (i32, i32) {
        [(0, -1), (1, 0), (0, 1), (-1, 0)][self as usize]
    }

    /// The action's name.
    pub fn name(self) -> &'static str {
        ["up", "right", "down", "left"][self as usize]
    }
}

fn every_direction() -> Vec<Direction> {
    Direction::CLOCKWISE.into()
}

impl Spec {
    /// Checks the settings and gives the rule.
    pub fn rule(&self) -> Result<Grid, Invalid> {
        let map = Map::parse(&self.map).map_err(|fault| fault.within("map"))?;
        let distinct = Direction::CLOCKWISE.iter().filter(|direction| self.actions.contains(direction)).count();
        Invalid::unless(distinct > 0 && distinct == self.actions.len(), "actions", || {
            "actions must list at least one of Up, Right, Down and Left, and none twice".to_owned()
        })?;
        Invalid::unless_in("slip", self.slip, 0.0..=1.0)?;
        for (key, reward) in self.rewards.clone().named() {
            check_reward(key, *reward).map_err(|fault| fault.within("rewards"))?;
        }
        Ok(Grid { spec: self.clone(), map })
    }
}

impl Compile for Spec {
    fn compile(&self) -> Result<CompiledWorld, Invalid> {
        CompiledWorld::finite(self.rule()?)
    }
}
