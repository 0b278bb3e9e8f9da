//! The grid world: every maze, lake and cliff is data for this one rule.
//!
//! - **Actions:** the moves listed in the scene. A blocked move stays put. With slip, a move may go sideways.
//! - **Features:** `position`, `key` (whether it is held) and `progress` (checkpoints passed in turn).
//! - **Rewards:** see [`Rewards`].
//! - **Start:** any start cell, without the key or any progress.
//! - **End:** a trap, a hole, or the goal once every checkpoint is passed. With no goal, the last checkpoint.

pub mod draft;
mod entities;
mod map;
mod spec;

pub use entities::{Checkpoint, Door, Key, Layout, Position};
pub use map::{MAX_SIDE, Map, Tile, row_with_spaces_as_cells};
pub use spec::{Direction, Rewards, Spec};

use crate::mdp::{Description, Feature, Finite, Outcome, Rule, Words};

/// The rule.
#[derive(Clone, Debug)]
pub struct Grid {
    /// The settings it was made from.
    pub spec: Spec,
    /// The checked map.
    pub map: Map,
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
    /// The moves that `action` may turn into, with their probabilities, in the order of its outcomes.
    pub fn moves(&self, action: usize) -> Vec<(f64, Direction)> {
        let (intended, slip) = (self.spec.actions[action], self.spec.slip);
        let moves = [(slip / 2.0, intended.turned(1)), (1.0 - slip, intended), (slip / 2.0, intended.turned(3))];
        moves.into_iter().filter(|&(probability, _)| probability > 0.0).collect()
    }

    fn enter(&self, walk: GridState, direction: Direction) -> Outcome<GridState> {
        let rewards = &self.spec.rewards;
        let blocked = Outcome::sure(walk, rewards.step);
        let Some(position) = self.map.neighbour(walk.position, direction) else { return blocked };
        let moved = GridState { position, ..walk };
        match self.map.tile(position) {
            Tile::Wall => blocked,
            Tile::Door if !walk.key => blocked,
            Tile::Key => Outcome::sure(GridState { key: true, ..moved }, rewards.step),
            Tile::Trap => Outcome { ended: true, ..Outcome::sure(moved, rewards.trap) },
            Tile::Hole => Outcome { ended: true, ..Outcome::sure(moved, rewards.hole) },
            Tile::Cliff => Outcome::sure(GridState { position: self.map.starts()[0], ..walk }, rewards.cliff),
            Tile::Goal if walk.progress == self.map.checkpoints() => {
                Outcome { ended: true, scored: true, ..Outcome::sure(moved, rewards.goal) }
            }
            Tile::Checkpoint(turn) if turn == walk.progress => {
                let done = turn + 1 == self.map.checkpoints() && !self.map.has_goal();
                Outcome {
                    ended: done,
                    scored: done,
                    ..Outcome::sure(GridState { progress: turn + 1, ..moved }, rewards.checkpoint)
                }
            }
            Tile::Checkpoint(_) => Outcome::sure(moved, rewards.out_of_turn),
            Tile::Floor | Tile::Start | Tile::Door | Tile::Goal => Outcome::sure(moved, rewards.step),
        }
    }
}

impl Rule for Grid {
    type State = GridState;

    fn describe(&self) -> Description {
        let features = vec![
            Feature::new("position", self.map.cells().map(|(cell, _)| format!("r{}c{}", cell.row, cell.column))),
            Feature::new("key", &["no", "yes"][..=usize::from(self.map.has_key())]),
            Feature::new("progress", 0..=self.map.checkpoints()),
        ];
        let has_end = self.map.has_goal() || self.map.checkpoints() > 0;
        Description {
            words: has_end.then_some(Words { successes: "goals", failures: "falls" }),
            gymnasium: self.spec.gymnasium.clone(),
            pace: 6.0,
            ..Description::new(self.spec.actions.iter().map(|direction| direction.name()), features)
        }
    }

    fn outcomes(&self, walk: GridState, action: usize) -> Vec<Outcome<GridState>> {
        let moves = self.moves(action).into_iter();
        moves.map(|(probability, direction)| Outcome { probability, ..self.enter(walk, direction) }).collect()
    }
}

impl Finite for Grid {
    fn starts(&self) -> Vec<(f64, GridState)> {
        self.map.starts().iter().map(|&position| (1.0, GridState { position, key: false, progress: 0 })).collect()
    }

    fn features(&self, walk: GridState) -> Vec<u32> {
        vec![self.map.index(walk.position) as u32, walk.key.into(), walk.progress.into()]
    }
}
