//! A grid world that is being edited. No edit can make its map invalid, so each one can go straight into the scene.

mod route;
mod stroke;
mod text;

pub use route::{Needs, Obstacle, Survey};
pub use stroke::Stroke;

use super::{MAX_SIDE, Map, Position, Rewards, Spec, Tile};
use crate::mdp::Invalid;

/// Tiles with a start, at most one key and no gap among the checkpoints, and the numbers that go with them.
#[derive(Clone, Debug, PartialEq)]
pub struct Draft {
    /// The probability that a move goes sideways.
    pub slip: f64,
    /// What each kind of step pays.
    pub rewards: Rewards,
    width: usize,
    tiles: Vec<Tile>,
}

impl Draft {
    /// Begins with the world of `spec`.
    pub fn new(spec: &Spec) -> Result<Self, Invalid> {
        Ok(Self::of(&Map::parse(&spec.map)?, spec.slip, spec.rewards))
    }

    fn of(map: &Map, slip: f64, rewards: Rewards) -> Self {
        Self { slip, rewards, width: map.width(), tiles: map.cells().map(|cell| cell.1).collect() }
    }

    /// The world as a scene gives it, with the moves of the `original`.
    /// It is a copy of a Gymnasium environment only for as long as it does not differ from the original.
    pub fn spec(&self, original: &Spec) -> Spec {
        if Self::new(original).is_ok_and(|original| original == *self) {
            return original.clone();
        }
        let actions = original.actions.clone();
        Spec { map: self.rows(), actions, slip: self.slip, rewards: self.rewards, gymnasium: None }
    }

    /// The map as text, top row first.
    pub fn rows(&self) -> Vec<String> {
        self.tiles.chunks(self.width).map(|row| row.iter().map(|tile| tile.symbol()).collect()).collect()
    }

    /// Columns.
    pub fn width(&self) -> usize {
        self.width
    }

    /// Rows.
    pub fn height(&self) -> usize {
        self.tiles.len() / self.width
    }

    /// What `cell` holds, if it is on the map.
    pub fn tile(&self, cell: Position) -> Option<Tile> {
        self.index(cell).map(|index| self.tiles[index])
    }

    /// How many cells hold `tile`.
    pub fn count(&self, tile: Tile) -> usize {
        self.tiles.iter().filter(|&&own| own == tile).count()
    }

    /// How many checkpoints are to be passed.
    pub fn checkpoints(&self) -> u8 {
        self.turns().count_ones() as u8
    }

    /// The same world with the map that a person pasted, in any of the forms that maps are passed around in.
    pub fn pasted(&self, text: &str) -> Result<Self, Invalid> {
        Ok(Self::of(&Map::parse(&text::rows(text)?)?, self.slip, self.rewards))
    }

    /// The same world with nothing on it but one start.
    #[must_use]
    pub fn cleared(&self) -> Self {
        let mut tiles = vec![Tile::Floor; self.tiles.len()];
        tiles[self.first_start()] = Tile::Start;
        Self { tiles, ..*self }
    }

    /// The same world, cut or filled with floor at the right and the bottom. A start that would be lost moves inside.
    #[must_use]
    pub fn resized(&self, width: usize, height: usize) -> Self {
        let (width, height) = (width.clamp(1, MAX_SIDE), height.clamp(1, MAX_SIDE));
        let cell = |index: usize| Position { column: (index % width) as i32, row: (index / width) as i32 };
        let tiles = (0..width * height).map(|index| self.tile(cell(index)).unwrap_or(Tile::Floor)).collect();
        let mut resized = Self { width, tiles, ..*self };
        if resized.count(Tile::Start) == 0 {
            let (row, column) = (self.first_start() / self.width, self.first_start() % self.width);
            let distance = |index: &usize| (index / width).abs_diff(row) + (index % width).abs_diff(column);
            let cost = |index: &usize| (resized.tiles[*index] != Tile::Floor, distance(index));
            let nearest = (0..width * height).min_by_key(cost).unwrap_or(0);
            resized.tiles[nearest] = Tile::Start;
        }
        resized.close_gaps();
        resized
    }

    fn index(&self, Position { column, row }: Position) -> Option<usize> {
        let inside = (0..self.width as i32).contains(&column) && (0..self.height() as i32).contains(&row);
        inside.then(|| row as usize * self.width + column as usize)
    }

    fn first_start(&self) -> usize {
        self.tiles.iter().position(|&tile| tile == Tile::Start).unwrap_or(0)
    }

    /// Puts `tile` on `cell`, unless that is off the map or holds the only start. Says whether it did.
    fn put(&mut self, cell: Position, tile: Tile) -> bool {
        let is_free = |&index: &usize| self.tiles[index] != Tile::Start || self.count(Tile::Start) > 1;
        self.index(cell).filter(is_free).map(|index| self.tiles[index] = tile).is_some()
    }

    /// A bit for each checkpoint that is on the map.
    fn turns(&self) -> u16 {
        self.tiles
            .iter()
            .fold(0, |turns, tile| if let Tile::Checkpoint(turn) = tile { turns | 1 << turn } else { turns })
    }

    /// Moves later checkpoints up into the turns of those that are gone.
    fn close_gaps(&mut self) {
        let turns = self.turns();
        for tile in &mut self.tiles {
            if let Tile::Checkpoint(turn) = tile {
                *turn = (turns & ((1 << *turn) - 1)).count_ones() as u8;
            }
        }
    }
}
