//! A T-maze: a sign in the first cell says which way to turn at the end of a corridor.
//!
//! - **Actions:** right, left, up, down. A move into a wall stays put.
//! - **Features:** the `view`, which is the sign in the first cell and the same all along the corridor. The `cue` and
//!   the `place` are hidden from every agent.
//! - **Rewards:** `prize` for the turn that the sign showed, `miss` for the other, else 0.
//! - **Start:** the first cell, with the sign pointing up or down at random.
//! - **End:** either turn.

use bevy::prelude::*;
use serde::{Deserialize, Serialize};

use super::{Agent, Part, TwoParts};
use crate::mdp::{Description, Feature, Finite, Invalid, Outcome, Rule, Words, check_reward};

/// The settings, which are all there is to the rule.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct TMaze {
    /// The cells between the sign and the junction.
    pub length: i32,
    /// What the turn that the sign showed pays.
    pub prize: f64,
    /// What the other turn pays.
    pub miss: f64,
}

/// The maze in a scene file.
pub type Spec = TMaze;

/// Where the agent is.
#[derive(Component, Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[require(Agent)]
pub struct Walker {
    /// From 0 at the sign to one more than the length at the junction.
    pub column: i32,
    /// 0 in the corridor, −1 in the upper arm and 1 in the lower.
    pub row: i32,
}

/// The sign, which points to the arm that holds the prize.
#[derive(Component, Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[require(Part)]
pub struct Sign {
    /// Whether that is the upper one.
    pub up: bool,
}

impl Default for TMaze {
    fn default() -> Self {
        Self { length: 10, prize: 4.0, miss: -0.1 }
    }
}

impl TMaze {
    /// For each action, its step to the right and down.
    pub const MOVES: [(i32, i32); 4] = [(1, 0), (-1, 0), (0, -1), (0, 1)];

    /// The column of the junction.
    pub fn junction(&self) -> i32 {
        self.length + 1
    }
}

impl Sign {
    /// The row of the arm that it points to.
    pub fn row(self) -> i32 {
        if self.up { -1 } else { 1 }
    }
}

impl Rule for TMaze {
    type State = (Walker, Sign);

    fn describe(&self) -> Description {
        let places = (0..=self.junction()).map(|column| column.to_string()).chain(["top", "bottom"].map(str::to_owned));
        let features = vec![
            Feature::new("view", ["sign-up", "sign-down", "corridor", "junction", "arm"]),
            Feature::new("cue", ["up", "down"]).hidden(),
            Feature::new("place", places).hidden(),
        ];
        let words = Some(Words { successes: "prizes", failures: "wrong turns" });
        Description { words, pace: 5.0, ..Description::new(["right", "left", "up", "down"], features) }
    }

    fn outcomes(&self, (walker, sign): Self::State, action: usize) -> Vec<Outcome<Self::State>> {
        let (right, down) = Self::MOVES[action];
        vec![if down != 0 && walker.column == self.junction() {
            let (next, scored) = ((Walker { row: down, ..walker }, sign), down == sign.row());
            Outcome { ended: true, scored, ..Outcome::sure(next, if scored { self.prize } else { self.miss }) }
        } else {
            Outcome::sure((Walker { column: (walker.column + right).clamp(0, self.junction()), row: 0 }, sign), 0.0)
        }]
    }
}

impl Finite for TMaze {
    fn starts(&self) -> Vec<(f64, Self::State)> {
        [true, false].map(|up| (1.0, (Walker { column: 0, row: 0 }, Sign { up }))).to_vec()
    }

    fn features(&self, (Walker { column, row }, sign): Self::State) -> Vec<u32> {
        let cue = u32::from(!sign.up);
        let (view, place) = match (column, row) {
            (0, _) => (cue, 0),
            (_, 0) => (2 + u32::from(column == self.junction()), column),
            _ => (4, column + 1 + i32::from(row > 0)),
        };
        vec![view, cue, place as u32]
    }

    fn check(&self) -> Result<(), Invalid> {
        Invalid::unless_in("length", self.length, 1..=100)?;
        check_reward("prize", self.prize).and(check_reward("miss", self.miss))
    }
}

impl TwoParts for TMaze {}
