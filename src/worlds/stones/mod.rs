//! Stones: two players take from one pile in turn, and whoever takes the last stone wins.
//!
//! - **Actions:** take 1, 2, … stones, and no more than are left. The opponent's reply is part of the step.
//! - **Features:** the `stones` left on the agent's turn.
//! - **Rewards:** +1 for taking the last stone, −1 if the opponent does, else 0.
//! - **Start:** the whole pile, with the agent to move.
//! - **End:** the pile is empty.

use std::ops::RangeInclusive;

use serde::{Deserialize, Serialize};

use super::{HasParts, TwoPlayer};
use crate::mdp::{ActionSet, Description, Feature, Finite, Invalid, Outcome, Rule, Words};

/// The largest pile.
pub const MAX_PILE: u32 = 1000;
/// The most stones that a game may let one move take.
pub const MAX_TAKE: u32 = 16;

/// The game's settings, which are all there is to the rule.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Stones {
    /// How many stones there are at first.
    pub pile: u32,
    /// The most stones that one move may take.
    pub largest_take: u32,
    /// How the other player moves.
    pub opponent: Opponent,
}

/// Stones in a scene file.
pub type Spec = Stones;

/// How the other player moves.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub enum Opponent {
    /// Any legal move, each equally likely.
    Random,
    /// The winning move where there is one, and otherwise any.
    Perfect,
}

/// The stones left.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Pile(pub u32);

impl Default for Stones {
    fn default() -> Self {
        Self { pile: 15, largest_take: 3, opponent: Opponent::Random }
    }
}

impl Stones {
    /// The take that wins against any opponent when so many stones are `left`, if there is one.
    pub fn winning_take(&self, left: u32) -> Option<u32> {
        Some(left % (self.largest_take + 1)).filter(|&take| take > 0)
    }

    /// How many stones the opponent may take when so many are `left`, each equally likely.
    fn replies(&self, left: u32) -> RangeInclusive<u32> {
        match (self.opponent, self.winning_take(left)) {
            (Opponent::Perfect, Some(winning)) => winning..=winning,
            _ => 1..=left.min(self.largest_take),
        }
    }
}

impl Rule for Stones {
    type State = Pile;

    fn describe(&self) -> Description {
        let actions = (1..=self.largest_take).map(|take| format!("take {take}"));
        Description {
            words: Some(Words { successes: "wins", failures: "losses" }),
            ..Description::new(actions, vec![Feature::new("stones", 0..=self.pile)])
        }
    }

    fn outcomes(&self, Pile(stones): Pile, action: usize) -> Vec<Outcome<Pile>> {
        let left = stones - (action as u32 + 1);
        if left == 0 {
            return vec![Outcome { ended: true, scored: true, ..Outcome::sure(Pile(0), 1.0) }];
        }
        let probability = 1.0 / self.replies(left).count() as f64;
        let outcomes = self.replies(left).map(|reply| {
            let ended = reply == left;
            Outcome { probability, ended, ..Outcome::sure(Pile(left - reply), if ended { -1.0 } else { 0.0 }) }
        });
        outcomes.collect()
    }
}

impl Finite for Stones {
    fn starts(&self) -> Vec<(f64, Pile)> {
        vec![(1.0, Pile(self.pile))]
    }

    fn features(&self, pile: Pile) -> Vec<u32> {
        vec![pile.0]
    }

    fn legal(&self, pile: Pile) -> Option<ActionSet> {
        Some(ActionSet::all(pile.0.min(self.largest_take) as usize))
    }

    fn check(&self) -> Result<(), Invalid> {
        Invalid::unless_in("pile", self.pile, 1..=MAX_PILE)?;
        Invalid::unless_in("largest_take", self.largest_take, 1..=MAX_TAKE)
    }
}

impl HasParts for Stones {}

impl TwoPlayer for Stones {
    fn opening(&self) -> Pile {
        Pile(self.pile)
    }

    fn play(&self, pile: Pile, _: usize, action: usize) -> Option<Pile> {
        (action < pile.0.min(self.largest_take) as usize).then(|| Pile(pile.0 - (action as u32 + 1)))
    }
}
