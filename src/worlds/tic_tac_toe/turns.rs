//! Tic-tac-toe move by move, for when a person takes part.

use super::{Board, Mark, TicTacToe};
use crate::worlds::{Game, TwoPlayer};

/// X's move and B's reply: one row of a log.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Turn {
    /// The board before.
    pub from: Board,
    /// X's cell.
    pub cell: usize,
    /// The board after B's reply, or while B is yet to reply.
    pub next: Board,
}

impl Turn {
    /// What it paid, once B has replied or the game has ended.
    pub fn reward(self) -> Option<f64> {
        let has_reply = self.next != self.from.with(self.cell, Mark::X);
        self.next.ending().map(|ending| ending.reward()).or(has_reply.then_some(0.0))
    }
}

fn mover(turn: usize) -> Mark {
    [Mark::X, Mark::B][turn % 2]
}

impl TwoPlayer for TicTacToe {
    fn opening(&self) -> Board {
        Board::default()
    }

    fn play(&self, board: Board, turn: usize, cell: usize) -> Option<Board> {
        board.moves().contains(cell).then(|| board.with(cell, mover(turn)))
    }
}

impl Game<TicTacToe> {
    /// Who is to move on `board`, unless the game has ended.
    pub fn to_move(&self, board: Board) -> Option<Mark> {
        board.ending().is_none().then_some(mover(self.moves.len()))
    }

    /// The rows of its log, which lead up to `board`.
    pub fn turns(&self, board: Board) -> Vec<Turn> {
        let of_x = self.moves.iter().step_by(2);
        let next = of_x.clone().skip(1).map(|later| later.from).chain([board]);
        of_x.zip(next).map(|(made, next)| Turn { from: made.from, cell: made.action, next }).collect()
    }
}
