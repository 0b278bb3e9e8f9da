//! The gambler's problem: stakes on a coin, until the goal is reached or the money is gone.
//!
//! - **Actions:** stake 1, 2, …, and no more than the gambler has or still needs. Heads wins the stake and tails loses it.
//! - **Features:** the `capital`.
//! - **Rewards:** +1 on reaching the goal, else 0. So at γ 1 a value is the probability of reaching it.
//! - **Start:** any capital from 1 to one short of the goal, each equally likely, unless the scene gives one.
//! - **End:** the capital is 0 or the goal.

use serde::{Deserialize, Serialize};

use super::HasParts;
use crate::mdp::{ActionSet, Description, Feature, Finite, Invalid, MAX_ACTIONS, Outcome, Rule, Words};

/// The settings, which are all there is to the rule.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Gambler {
    /// The capital that wins.
    pub goal: u32,
    /// The probability of heads.
    pub heads: f64,
    /// The capital at the start. Left out, any.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub start: Option<u32>,
}

/// The gambler's problem in a scene file.
pub type Spec = Gambler;

/// What the gambler has.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Capital(pub u32);

impl Default for Gambler {
    fn default() -> Self {
        Self { goal: 100, heads: 0.4, start: None }
    }
}

impl Gambler {
    /// The largest stake that is allowed with this `capital`.
    pub fn largest_stake(&self, capital: u32) -> u32 {
        capital.min(self.goal - capital)
    }
}

impl Rule for Gambler {
    type State = Capital;

    fn describe(&self) -> Description {
        let actions = (1..=self.goal / 2).map(|stake| format!("stake {stake}"));
        Description {
            words: Some(Words { successes: "wins", failures: "ruins" }),
            ..Description::new(actions, vec![Feature::new("capital", 0..=self.goal)])
        }
    }

    fn outcomes(&self, Capital(capital): Capital, action: usize) -> Vec<Outcome<Capital>> {
        let reach = |next: u32, probability: f64| {
            let scored = next == self.goal;
            Outcome { probability, next: Capital(next), reward: f64::from(scored), ended: scored || next == 0, scored }
        };
        let stake = action as u32 + 1;
        vec![reach(capital + stake, self.heads), reach(capital - stake, 1.0 - self.heads)]
    }
}

impl Finite for Gambler {
    fn starts(&self) -> Vec<(f64, Capital)> {
        self.start.map_or(1..=self.goal - 1, |start| start..=start).map(|capital| (1.0, Capital(capital))).collect()
    }

    fn features(&self, capital: Capital) -> Vec<u32> {
        vec![capital.0]
    }

    fn legal(&self, capital: Capital) -> Option<ActionSet> {
        Some(ActionSet::all(self.largest_stake(capital.0) as usize))
    }

    fn check(&self) -> Result<(), Invalid> {
        Invalid::unless_in("goal", self.goal, 2..=2 * MAX_ACTIONS as u32)?;
        Invalid::unless_in("heads", self.heads, 0.0..=1.0)?;
        Invalid::unless_in("start", self.start.unwrap_or(1), 1..=self.goal - 1)
    }
}

impl HasParts for Gambler {}
