//! A grid world as a scene file gives it.

use serde::{Deserialize, Serialize};

use super::{Direction, Effect, Grid, Map, Piece, Pieces, Slip};
use crate::{
    mdp::{Invalid, check_reward, read_number, unknown_name},
    worlds::{Compile, CompiledWorld},
};

/// A grid world's settings.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Spec {
    /// The rows of the map, top first, a [`super::Tile`] to each character.
    pub map: Vec<String>,
    /// Rewards, exits, teleports and wind on its cells.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub pieces: Vec<Piece>,
    /// The moves, in the order that numbers them and breaks ties in evaluation.
    #[serde(default = "straight_moves")]
    pub actions: Vec<Direction>,
    /// The probability that a move goes another way.
    #[serde(default)]
    pub slip: Slip,
    /// The probability that a wind is one cell stronger or weaker than usual, half of it each way.
    #[serde(default, skip_serializing_if = "is_zero")]
    pub gusts: f64,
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
    /// Any step not listed below.
    pub step: f64,
    /// A move at a wall, a shut door or the edge. Left out, it pays `step`.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub bump: Option<f64>,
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

impl Default for Rewards {
    fn default() -> Self {
        Self {
            step: -0.01,
            bump: None,
            goal: 1.0,
            trap: -1.0,
            hole: 0.0,
            cliff: -100.0,
            checkpoint: 1.0,
            out_of_turn: 0.0,
        }
    }
}

impl Rewards {
    /// Each reward but `bump`, under its key in a scene file.
    pub fn named(&mut self) -> [(&'static str, &mut f64); 7] {
        let Self { step, goal, trap, hole, cliff, checkpoint, out_of_turn, bump: _ } = self;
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

fn straight_moves() -> Vec<Direction> {
    Direction::STRAIGHT.into()
}

fn is_zero(probability: &f64) -> bool {
    *probability == 0.0
}

impl Spec {
    /// Checks the settings and gives the rule.
    pub fn rule(&self) -> Result<Grid, Invalid> {
        let map = Map::parse(&self.map).map_err(|fault| fault.within("map"))?;
        let pieces = Pieces::new(&self.pieces, &map).map_err(|fault| fault.within("pieces"))?;
        self.check_numbers()?;
        let is_good_exit = |effect: &Effect| matches!(*effect, Effect::Exit(reward) if reward >= 0.0);
        let has_goal = map.has_goal() || pieces.effects.values().any(is_good_exit);
        Ok(Grid { spec: self.clone(), map, pieces, has_goal })
    }

    fn check_numbers(&self) -> Result<(), Invalid> {
        let distinct = Direction::all().filter(|direction| self.actions.contains(direction)).count();
        Invalid::unless(distinct > 0 && distinct == self.actions.len(), "actions", || {
            "actions must list at least one move, such as Up, Right, Down or Left, and none twice".to_owned()
        })?;
        self.slip.check()?;
        Invalid::unless_in("gusts", self.gusts, 0.0..=1.0)?;
        let mut rewards = self.rewards;
        let bump = self.rewards.bump.map(|bump| ("bump", bump));
        for (key, reward) in rewards.named().into_iter().map(|(key, reward)| (key, *reward)).chain(bump) {
            check_reward(key, reward).map_err(|fault| fault.within("rewards"))?;
        }
        Ok(())
    }

    /// Gives `actions`, `slip`, `gusts` or one of the rewards a `value` written as text.
    pub fn set(&mut self, key: &str, value: &str) -> Result<(), Invalid> {
        let number = || read_number(key, value);
        let direction = |name: &str| {
            let known = Direction::all().find(|known| known.name().eq_ignore_ascii_case(name.trim()));
            known.ok_or_else(|| {
                Invalid::new(unknown_name("unknown move `{name}`", name, Direction::all().map(Direction::name)))
            })
        };
        match key {
            "actions" => self.actions = value.split(',').map(direction).collect::<Result<_, _>>()?,
            "slip" => self.slip = Slip::sideways(number()?),
            "gusts" => self.gusts = number()?,
            "bump" => self.rewards.bump = Some(number()?),
            _ => {
                let rewards = self.rewards.named();
                let known = Vec::from_iter(rewards.iter().map(|it| it.0).chain(["bump", "actions", "slip", "gusts"]));
                let reward = rewards.into_iter().find(|reward| reward.0 == key);
                *reward
                    .ok_or_else(|| Invalid::new(unknown_name("unknown setting of a grid `{name}`", key, known)))?
                    .1 = number()?;
            }
        }
        self.gymnasium = None;
        self.check_numbers()
    }
}

impl Compile for Spec {
    fn compile(&self) -> Result<CompiledWorld, Invalid> {
        CompiledWorld::finite(self.rule()?)
    }
}
