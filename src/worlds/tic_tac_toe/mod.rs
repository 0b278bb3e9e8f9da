//! Tic-tac-toe against an opponent who moves at random. The agent is X and moves first; a step includes B's reply.
//!
//! - **Actions:** `c1` to `c9`, row by row. Only free cells are on offer.
//! - **Features:** the `board`, as nine of `.`, `X` and `B`.
//! - **Rewards:** +1 for a win, −1 for a loss, else 0.
//! - **Start:** the empty board.
//! - **End:** three in a line, or a full board.

mod board;
mod odds;
mod turns;

use bevy::prelude::*;
use serde::{Deserialize, Serialize};

pub use board::{Board, CELLS, Ending, Mark};
pub use odds::Odds;
pub use turns::Turn;

use super::{HasParts, Part, Parts};
use crate::mdp::{ActionSet, Description, Feature, Finite, Outcome, Rule, Words};

/// The actions' names.
pub const ACTIONS: [&str; CELLS] = ["c1", "c2", "c3", "c4", "c5", "c6", "c7", "c8", "c9"];

/// The rule, which has no settings.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct TicTacToe {}

/// Tic-tac-toe in a scene file.
pub type Spec = TicTacToe;

/// One of the nine cells.
#[derive(Component, Clone, Copy, Debug, PartialEq)]
#[require(Part)]
pub struct Cell {
    /// Its place, row by row from 0.
    pub index: usize,
    /// What it holds.
    pub mark: Option<Mark>,
}

impl Rule for TicTacToe {
    type State = Board;

    fn describe(&self) -> Description {
        Description {
            words: Some(Words { successes: "wins", failures: "draws or losses" }),
            ..Description::new(ACTIONS, vec![Feature::new("board", Board::all())])
        }
    }

    fn outcomes(&self, board: Board, action: usize) -> Vec<Outcome<Board>> {
        let moved = board.with(action, Mark::X);
        let arrival = |next: Board, probability: f64| {
            let ending = next.ending();
            let (reward, scored) = (ending.map_or(0.0, Ending::reward), ending == Some(Ending::Win));
            Outcome { probability, next, reward, ended: ending.is_some(), scored }
        };
        let replies = moved.moves();
        if replies.is_empty() {
            return vec![arrival(moved, 1.0)];
        }
        replies.iter().map(|reply| arrival(moved.with(reply, Mark::B), 1.0 / replies.len() as f64)).collect()
    }
}

impl Finite for TicTacToe {
    fn starts(&self) -> Vec<(f64, Board)> {
        vec![(1.0, Board::default())]
    }

    fn features(&self, board: Board) -> Vec<u32> {
        vec![board.number()]
    }

    fn legal(&self, board: Board) -> Option<ActionSet> {
        Some(board.moves())
    }
}

impl HasParts for TicTacToe {
    fn spawn(&self, stage: &mut ChildSpawner, board: Board) {
        for (index, mark) in board.0.into_iter().enumerate() {
            stage.spawn(Cell { index, mark });
        }
    }

    fn read(&self, parts: &Parts) -> Option<Board> {
        parts.all::<Cell>().try_fold(Board::default(), |mut board, cell| {
            *board.0.get_mut(cell.index)? = cell.mark;
            Some(board)
        })
    }

    fn write(&self, parts: &mut Parts, board: Board) {
        parts.change(|cell: Cell| Cell { mark: board.0.get(cell.index).copied().flatten(), ..cell });
    }
}
