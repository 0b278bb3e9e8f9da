//! One game, move by move, for when a person takes part or takes moves back.

use super::{Board, Mark};

/// The cells played so far: X's first, and then in turn.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Game(Vec<usize>);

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

impl Game {
    /// The board as it stands.
    pub fn board(&self) -> Board {
        self.turns().last().map_or_else(Board::default, |turn| turn.next)
    }

    /// Who is to move, unless the game has ended.
    pub fn to_move(&self) -> Option<Mark> {
        self.board().ending().is_none().then_some([Mark::X, Mark::B][self.0.len() % 2])
    }

    /// Plays `cell`, and says whether that was allowed.
    pub fn play(&mut self, cell: usize) -> bool {
        let is_allowed = self.board().moves().contains(cell);
        self.0.extend(is_allowed.then_some(cell));
        is_allowed
    }

    /// Takes back the last move of `player`, and any reply to it.
    pub fn take_back(&mut self, player: Mark) {
        if let Some(last) = (usize::from(player == Mark::B)..self.0.len()).step_by(2).next_back() {
            self.0.truncate(last);
        }
    }

    /// The rows of its log.
    pub fn turns(&self) -> Vec<Turn> {
        let mut next = Board::default();
        let turn = |cells: &[usize]| {
            let from = next;
            next = cells.iter().zip([Mark::X, Mark::B]).fold(from, |board, (&cell, mark)| board.with(cell, mark));
            Turn { from, cell: cells[0], next }
        };
        self.0.chunks(2).map(turn).collect()
    }
}
