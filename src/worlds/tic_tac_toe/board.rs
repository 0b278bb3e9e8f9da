//! The board, and how a game on it ends.

use std::fmt::{self, Write};

use crate::mdp::ActionSet;

/// How many cells a board has.
pub const CELLS: usize = 9;
const LINES: [[usize; 3]; 8] = [[0, 1, 2], [3, 4, 5], [6, 7, 8], [0, 3, 6], [1, 4, 7], [2, 5, 8], [0, 4, 8], [2, 4, 6]];
/// What a cell may hold, and how that is written.
const SYMBOLS: [(Option<Mark>, char); 3] = [(None, '.'), (Some(Mark::X), 'X'), (Some(Mark::B), 'B')];

/// A player's mark.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Mark {
    /// The agent's.
    X = 1,
    /// The opponent's.
    B,
}

/// How a game ended, for X.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Ending {
    /// X has a line.
    Win,
    /// The board is full.
    Draw,
    /// B has a line.
    Loss,
}

impl Ending {
    /// What it pays.
    pub fn reward(self) -> f64 {
        match self {
            Self::Win => 1.0,
            Self::Draw => 0.0,
            Self::Loss => -1.0,
        }
    }
}

/// The cells, row by row.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct Board(pub [Option<Mark>; CELLS]);

impl Board {
    /// The board that reads as `label`.
    pub fn parse(label: &str) -> Option<Self> {
        let mut marks = label.chars().map(|symbol| SYMBOLS.iter().find(|known| known.1 == symbol).map(|known| known.0));
        let mut board = Self::default();
        for cell in &mut board.0 {
            *cell = marks.next()??;
        }
        marks.next().is_none().then_some(board)
    }

    /// Every way to fill the cells, in the order of [`Self::number`].
    pub(super) fn all() -> impl Iterator<Item = Self> {
        let place = |cell: usize| 3_usize.pow((CELLS - 1 - cell) as u32);
        (0..3 * place(0)).map(move |number| Self(std::array::from_fn(|cell| SYMBOLS[number / place(cell) % 3].0)))
    }

    /// The board as a number in base 3.
    pub(super) fn number(self) -> u32 {
        self.0.iter().fold(0, |number, cell| 3 * number + cell.map_or(0, |mark| mark as u32))
    }

    /// The same board with `mark` in `cell`.
    #[must_use]
    pub fn with(mut self, cell: usize, mark: Mark) -> Self {
        self.0[cell] = Some(mark);
        self
    }

    /// Three cells in a line that hold the same mark.
    pub fn line(self) -> Option<[usize; 3]> {
        LINES.into_iter().find(|&[a, b, c]| self.0[a].is_some() && self.0[a] == self.0[b] && self.0[b] == self.0[c])
    }

    /// How the game has ended, if it has.
    pub fn ending(self) -> Option<Ending> {
        match self.line().and_then(|line| self.0[line[0]]) {
            Some(Mark::X) => Some(Ending::Win),
            Some(Mark::B) => Some(Ending::Loss),
            None => self.0.iter().all(Option::is_some).then_some(Ending::Draw),
        }
    }

    /// The cells that may be played: the free ones, and none once the game has ended.
    pub fn moves(self) -> ActionSet {
        if self.line().is_some() {
            ActionSet::NONE
        } else {
            (0..CELLS).filter(|&cell| self.0[cell].is_none()).collect()
        }
    }
}

impl fmt::Display for Board {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        self.0.iter().try_for_each(|cell| formatter.write_char(SYMBOLS[cell.map_or(0, |mark| mark as usize)].1))
    }
}
