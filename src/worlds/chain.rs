//! A chain of states between two ends. Under the uniform policy it is the random walk of Sutton and Barto's examples
//! 6.2 and 7.1.
//!
//! - **Actions:** left, right.
//! - **Features:** the `state`: A, B, C and so on, or numbers from 1 in a chain longer than the alphabet.
//! - **Rewards:** `left` and `right` for reaching those ends, and `step` for any other step.
//! - **Start:** the middle state, or the left of the middle two.
//! - **End:** either end. The right one counts as a success.

use serde::{Deserialize, Serialize};

use super::HasParts;
use crate::mdp::{
    Description, Feature, Finite, Invalid, Outcome, Rule, Words, check_reward, read_number, read_whole, unknown_name,
};

/// The longest chain.
const MAX_LENGTH: u32 = 200;

/// The settings, which are all there is to the rule.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Chain {
    /// How many states lie between the ends.
    pub states: u32,
    /// What reaching the left end pays.
    pub left: f64,
    /// What reaching the right end pays.
    pub right: f64,
    /// What any other step pays.
    pub step: f64,
}

/// The chain in a scene file.
pub type Spec = Chain;

impl Default for Chain {
    fn default() -> Self {
        Self { states: 5, left: 0.0, right: 1.0, step: 0.0 }
    }
}

impl Chain {
    /// The place of the right end. The left end is at 0.
    pub fn right_end(&self) -> u32 {
        self.states + 1
    }

    /// Gives `key` a `value` written as text.
    pub fn set(&mut self, key: &str, value: &str) -> Result<(), Invalid> {
        let number = || read_number(key, value);
        match key {
            "states" => self.states = read_whole(key, value)?,
            "left" => self.left = number()?,
            "right" => self.right = number()?,
            "step" => self.step = number()?,
            _ => {
                return Err(Invalid::new(unknown_name(
                    "unknown setting of a chain `{name}`",
                    key,
                    ["states", "left", "right", "step"],
                )));
            }
        }
        self.check()
    }

    fn name(&self, place: u32) -> String {
        match place {
            0 => "left end".to_owned(),
            _ if place == self.right_end() => "right end".to_owned(),
            _ if self.states <= 26 => char::from(b'@' + place as u8).to_string(),
            _ => place.to_string(),
        }
    }
}

impl Rule for Chain {
    type State = u32;

    fn describe(&self) -> Description {
        let names = (0..=self.right_end()).map(|place| self.name(place));
        Description {
            words: Some(Words { successes: "right ends", failures: "left ends" }),
            pace: 2.5,
            ..Description::new(["left", "right"], vec![Feature::new("state", names)])
        }
    }

    fn outcomes(&self, place: u32, action: usize) -> Vec<Outcome<u32>> {
        let next = if action == 0 { place - 1 } else { place + 1 };
        let (at_left, at_right) = (next == 0, next == self.right_end());
        let reward = match (at_left, at_right) {
            (true, _) => self.left,
            (_, true) => self.right,
            _ => self.step,
        };
        vec![Outcome { probability: 1.0, next, reward, ended: at_left || at_right, scored: at_right }]
    }
}

impl Finite for Chain {
    fn starts(&self) -> Vec<(f64, u32)> {
        vec![(1.0, self.states.div_ceil(2))]
    }

    fn features(&self, place: u32) -> Vec<u32> {
        vec![place]
    }

    fn check(&self) -> Result<(), Invalid> {
        Invalid::unless_in("states", self.states, 1..=MAX_LENGTH)?;
        let rewards = [("left", self.left), ("right", self.right), ("step", self.step)];
        rewards.into_iter().try_for_each(|(key, reward)| check_reward(key, reward))
    }
}

impl HasParts for Chain {}
