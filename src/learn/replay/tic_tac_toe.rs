//! A tic-tac-toe player, whether it learned in the scene or from a log.

use super::LogAgent;
use crate::{
    learn::{QTable, Schedule, Settings},
    worlds::tic_tac_toe::{ACTIONS, Board, CELLS, Odds},
};

/// The scene's `settings`, changed so that the agent picks its own moves and ends up with the best policy.
///
/// Hopeful initial values make it try everything, and a falling α averages out B's luck.
pub fn by_playing(settings: Settings) -> Settings {
    Settings {
        alpha: Schedule::Decay { from: 0.2, factor: 0.99998, floor: 0.005 },
        gamma: 1.0,
        epsilon: Schedule::Constant(0.5),
        initial_q: 1.0,
        episodes: 500_000,
        ..settings
    }
}

/// What a player knows of one board: the value and count of each free cell that it considers.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Appraisal(pub [Option<(f64, u64)>; CELLS]);

impl Appraisal {
    /// A `row` of a scene's `table`.
    pub fn of_row(table: &QTable, row: u32) -> Self {
        let entry = |cell: usize| (table.get(row, cell), table.visits(row, cell));
        Self(std::array::from_fn(|cell| table.legal(row).contains(cell).then(|| entry(cell))))
    }

    /// Every cell that has the largest value.
    pub fn best(&self) -> impl Iterator<Item = usize> {
        let max = self.0.iter().flatten().map(|entry| entry.0).reduce(f64::max);
        (0..CELLS).filter(move |&cell| max.is_some() && self.0[cell].map(|entry| entry.0) == max)
    }

    /// The move on `board`: the first of the best, or knowing nothing, the first free cell. A finished game has none.
    pub fn choice(&self, board: Board) -> Option<usize> {
        self.best().chain(board.moves().iter()).find(|&cell| board.moves().contains(cell))
    }

    /// The exact odds of a player who appraises boards so.
    pub fn odds(appraise: impl Fn(Board) -> Self) -> Odds {
        Odds::of(|board| appraise(board).choice(board).unwrap_or_default())
    }
}

impl LogAgent {
    /// Whether all its states are boards and all its actions cells.
    pub fn plays_tic_tac_toe(&self) -> bool {
        self.actions.iter().all(|action| ACTIONS.contains(&action))
            && self.acted().all(|state| Board::parse(self.states.get(state)).is_some())
    }

    /// What it knows of `board`.
    pub fn appraise(&self, board: Board) -> Appraisal {
        let Some(state) = self.find(&board.to_string()) else { return Appraisal::default() };
        let moves = board.moves();
        Appraisal(std::array::from_fn(|cell| {
            let entry = self.entry(state, self.actions.find(ACTIONS[cell]).filter(|_| moves.contains(cell))?)?;
            Some((entry.value, entry.count))
        }))
    }
}
