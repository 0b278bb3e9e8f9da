//! A row of slot machines: the k-armed bandit.
//!
//! - **Actions:** the arms, numbered from 1.
//! - **Features:** `state`, which never changes.
//! - **Rewards:** normal, around the mean of the arm. The means are given, or drawn from N(0, 1) for each seed.
//! - **Start:** the one state.
//! - **End:** after every pull, so an episode is one pull.

use bevy::prelude::*;
use serde::{Deserialize, Serialize};

use super::{AgentState, Compile, CompiledWorld, HasParts, Part};
use crate::mdp::{
    Description, Feature, Finite, Invalid, MAX_ACTIONS, Outcome, Rule, Streams, check_deviation, check_reward,
    read_number, read_whole, unknown_name,
};

/// A bandit as a scene file gives it.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Spec {
    /// How many arms there are, or the mean of each.
    pub arms: Arms,
    /// The standard deviation of an arm's rewards.
    pub deviation: f64,
}

/// The arms of a bandit.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(untagged, expecting = "arms is a count such as 10, or a list of means such as [0.2, 1.5]")]
pub enum Arms {
    /// So many, with means that are drawn for each seed.
    Drawn(usize),
    /// One with each of these means.
    Given(Vec<f64>),
}

/// The rule.
#[derive(Clone, Debug)]
pub struct Bandit {
    arms: Vec<Arm>,
}

/// One slot machine.
#[derive(Component, Clone, Copy, Debug, PartialEq)]
#[require(Part)]
pub struct Arm {
    /// What it pays on average.
    pub mean: f64,
    /// The standard deviation of what it pays.
    pub deviation: f64,
}

impl Default for Spec {
    fn default() -> Self {
        Self { arms: Arms::Drawn(10), deviation: 1.0 }
    }
}

impl Spec {
    /// Gives `key`, which is `arms` or `deviation`, a number written as text.
    pub fn set(&mut self, key: &str, value: &str) -> Result<(), Invalid> {
        match key {
            "arms" => self.arms = Arms::Drawn(read_whole(key, value)?),
            "deviation" => self.deviation = read_number(key, value)?,
            _ => {
                return Err(Invalid::new(unknown_name(
                    "unknown setting of a bandit `{name}`",
                    key,
                    ["arms", "deviation"],
                )));
            }
        }
        self.rule(1).map(drop)
    }

    /// The rule under `seed`.
    fn rule(&self, seed: u64) -> Result<Bandit, Invalid> {
        check_deviation(self.deviation)?;
        let means = match self.arms {
            Arms::Given(ref means) => means.clone(),
            Arms::Drawn(count) => {
                Invalid::unless_in("arms", count, 1..=MAX_ACTIONS)?;
                let mut draws = Streams::World.of(seed);
                (0..count).map(|_| draws.draw().chance().normal()).collect()
            }
        };
        Invalid::unless_in("arms", means.len(), 1..=MAX_ACTIONS)?;
        means.iter().try_for_each(|&mean| check_reward("arms", mean))?;
        Ok(Bandit { arms: means.into_iter().map(|mean| Arm { mean, deviation: self.deviation }).collect() })
    }
}

impl Compile for Spec {
    fn compile(&self) -> Result<CompiledWorld, Invalid> {
        self.compile_under(1)
    }

    fn depends_on_seed(&self) -> bool {
        matches!(self.arms, Arms::Drawn(_))
    }

    fn compile_under(&self, seed: u64) -> Result<CompiledWorld, Invalid> {
        CompiledWorld::finite(self.rule(seed)?)
    }
}

impl Rule for Bandit {
    type State = ();

    fn describe(&self) -> Description {
        Description { pace: 2.0, ..Description::new(1..=self.arms.len(), vec![Feature::new("state", ["start"])]) }
    }

    fn outcomes(&self, (): (), action: usize) -> Vec<Outcome<()>> {
        vec![Outcome { ended: true, ..Outcome::sure((), self.arms[action].mean) }]
    }

    fn deviation(&self, (): (), action: usize, _: usize) -> f64 {
        self.arms[action].deviation
    }
}

impl Finite for Bandit {
    fn starts(&self) -> Vec<(f64, ())> {
        vec![(1.0, ())]
    }

    fn features(&self, (): ()) -> Vec<u32> {
        vec![0]
    }
}

impl HasParts for Bandit {
    fn spawn(&self, stage: &mut ChildSpawner, (): ()) {
        stage.spawn(AgentState(()));
        for &arm in &self.arms {
            stage.spawn(arm);
        }
    }
}
