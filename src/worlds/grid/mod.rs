//! The grid world: every maze, lake and cliff is data for this one rule.
//!
//! - **Actions:** the moves listed in the scene. A blocked move stays put. With [`Slip`], a move may go another way,
//!   and [`Wind`] is added to it. In an exit or a teleport, every action does the same.
//! - **Features:** `position`, `key` (whether it is held) and `progress` (checkpoints passed in turn).
//! - **Rewards:** see [`Rewards`] and [`Effect`].
//! - **Start:** any start cell, without the key or any progress.
//! - **End:** a trap, a hole, an exit, or the goal once every checkpoint is passed. With no goal, the last checkpoint.

mod area;
mod direction;
pub mod draft;
mod entities;
mod map;
mod motion;
mod pieces;
mod slip;
mod spec;

pub use direction::Direction;
pub use entities::{Checkpoint, Door, Key, Layout, Position};
pub use map::{MAX_SIDE, Map, Tile, row_with_spaces_as_cells};
pub use motion::Motion;
pub use pieces::{Effect, Piece, Pieces, Wind};
pub use slip::Slip;
pub use spec::{Rewards, Spec};

use crate::mdp::{Description, Feature, Finite, Outcome, Rule, Words};

/// The rule.
#[derive(Clone, Debug)]
pub struct Grid {
    /// The settings it was made from.
    pub spec: Spec,
    /// The checked map.
    pub map: Map,
    /// The checked pieces.
    pub pieces: Pieces,
    /// Whether any cell is a goal, or an exit that counts as a success.
    pub has_goal: bool,
}

/// Everything that changes during an episode.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct GridState {
    /// The agent's cell.
    pub position: Position,
    /// Whether the key is held.
    pub key: bool,
    /// How many checkpoints were passed in turn.
    pub progress: u8,
}

impl Grid {
    fn outcome(&self, state: GridState, motion: Motion) -> Outcome<GridState> {
        let (rewards, moved) = (&self.spec.rewards, GridState { position: motion.landing, ..state });
        match self.pieces.effect(state.position) {
            Some(Effect::Exit(reward)) => {
                let scored = reward >= 0.0 && state.progress == self.map.checkpoints();
                return Outcome { ended: true, scored, ..Outcome::sure(state, reward) };
            }
            Some(Effect::Teleport(reward, _)) => return Outcome::sure(moved, reward),
            Some(Effect::Reward(_)) | None => {}
        }
        let step = rewards.bump.filter(|_| motion.bumped).unwrap_or(rewards.step);
        if motion.bumped && moved == state {
            return Outcome::sure(state, step);
        }
        // To stay by choice, or to be held by the wind, is not to pass a checkpoint again.
        let outcome = if moved == state { Outcome::sure(state, step) } else { self.enter(moved, step) };
        match self.pieces.effect(motion.landing) {
            Some(Effect::Reward(reward)) => Outcome { reward, ..outcome },
            _ => outcome,
        }
    }

    /// What the tile does that the agent has just `moved` to. An ordinary one pays `step`.
    fn enter(&self, moved: GridState, step: f64) -> Outcome<GridState> {
        let rewards = &self.spec.rewards;
        match self.map.tile(moved.position) {
            Tile::Key => Outcome::sure(GridState { key: true, ..moved }, step),
            Tile::Trap => Outcome { ended: true, ..Outcome::sure(moved, rewards.trap) },
            Tile::Hole => Outcome { ended: true, ..Outcome::sure(moved, rewards.hole) },
            Tile::Cliff => Outcome::sure(GridState { position: self.map.starts()[0], ..moved }, rewards.cliff),
            Tile::Goal if moved.progress == self.map.checkpoints() => {
                Outcome { ended: true, scored: true, ..Outcome::sure(moved, rewards.goal) }
            }
            Tile::Checkpoint(turn) if turn == moved.progress => {
                let done = turn + 1 == self.map.checkpoints() && !self.has_goal;
                Outcome {
                    ended: done,
                    scored: done,
                    ..Outcome::sure(GridState { progress: turn + 1, ..moved }, rewards.checkpoint)
                }
            }
            Tile::Checkpoint(_) => Outcome::sure(moved, rewards.out_of_turn),
            Tile::Floor | Tile::Wall | Tile::Start | Tile::Door | Tile::Goal => Outcome::sure(moved, step),
        }
    }
}

impl Rule for Grid {
    type State = GridState;

    fn describe(&self) -> Description {
        let features = vec![
            Feature::new("position", self.map.cells().map(|(cell, _)| cell)),
            Feature::new("key", &["no", "yes"][..=usize::from(self.map.has_key())]),
            Feature::new("progress", 0..=self.map.checkpoints()),
        ];
        let has_end = self.has_goal || self.map.checkpoints() > 0;
        Description {
            words: has_end.then_some(Words { successes: "goals", failures: "falls" }),
            gymnasium: self.spec.gymnasium.clone(),
            pace: 6.0,
            ..Description::new(self.spec.actions.iter().map(|direction| direction.name()), features)
        }
    }

    fn outcomes(&self, state: GridState, action: usize) -> Vec<Outcome<GridState>> {
        self.map_motions(state, action, |motion| Outcome {
            probability: motion.probability,
            ..self.outcome(state, motion)
        })
    }
}

impl Finite for Grid {
    fn starts(&self) -> Vec<(f64, GridState)> {
        self.map.starts().iter().map(|&position| (1.0, GridState { position, key: false, progress: 0 })).collect()
    }

    fn features(&self, state: GridState) -> Vec<u32> {
        vec![self.map.index(state.position) as u32, state.key.into(), state.progress.into()]
    }
}
