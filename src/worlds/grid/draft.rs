//! A grid world that is being edited. No edit can make its map invalid, so each one can go straight into the scene.

mod numbers;
mod route;
mod stroke;
mod text;

pub use route::{Needs, Obstacle, Survey};
pub use stroke::{Brush, Stroke};

use super::{Direction, Effect, Grid, MAX_SIDE, Piece, Pieces, Position, Rewards, Slip, Spec, Tile};
use crate::mdp::Invalid;

/// Tiles with a start, at most one key and no gap among the checkpoints, and the pieces and numbers that go with them.
#[derive(Clone, Debug, PartialEq)]
pub struct Draft {
    /// The moves.
    pub actions: Vec<Direction>,
    /// The probability that a move goes another way.
    pub slip: Slip,
    /// The probability that a wind is stronger or weaker than usual.
    pub gusts: f64,
    /// What each kind of step pays.
    pub rewards: Rewards,
    width: usize,
    tiles: Vec<Tile>,
    pieces: Pieces,
}

impl Draft {
    /// Begins with the world of `spec`.
    pub fn new(spec: &Spec) -> Result<Self, Invalid> {
        let Grid { spec: Spec { actions, slip, gusts, rewards, .. }, map, pieces, .. } = spec.rule()?;
        Ok(Self {
            actions,
            slip,
            gusts,
            rewards,
            width: map.width(),
            tiles: map.cells().map(|cell| cell.1).collect(),
            pieces,
        })
    }

    /// The world as a scene gives it. A map that is still that of the `original` is written as it was there.
    /// It is a copy of a Gymnasium environment only for as long as it does not differ from the original.
    pub fn spec(&self, original: &Spec) -> Spec {
        match Self::new(original) {
            Ok(was) if was == *self => original.clone(),
            Ok(was) if (was.width, &was.tiles, &was.pieces) == (self.width, &self.tiles, &self.pieces) => {
                self.with_map(original.map.clone(), original.pieces.clone())
            }
            _ => self.with_map(self.rows(), self.pieces.listed(self.width, self.height())),
        }
    }

    fn with_map(&self, map: Vec<String>, pieces: Vec<Piece>) -> Spec {
        let Self { slip, gusts, rewards, .. } = *self;
        Spec { map, pieces, actions: self.actions.clone(), slip, gusts, rewards, gymnasium: None }
    }

    /// The rows and then a line for each piece, which [`Self::pasted`] reads back.
    pub fn text(&self) -> String {
        text::written(self.rows(), &self.pieces.listed(self.width, self.height()))
    }

    /// The rewards, exits, teleports and wind.
    pub fn pieces(&self) -> &Pieces {
        &self.pieces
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
        let (rows, pieces) = text::read(text)?;
        Self::new(&self.with_map(rows, pieces))
    }

    /// The same world with nothing on it but one start.
    #[must_use]
    pub fn cleared(&self) -> Self {
        let mut tiles = vec![Tile::Floor; self.tiles.len()];
        tiles[self.first_start()] = Tile::Start;
        Self { tiles, pieces: Pieces::default(), ..self.clone() }
    }

    /// The same world, cut or filled with floor at the right and the bottom. A start that would be lost moves inside.
    #[must_use]
    pub fn resized(&self, width: usize, height: usize) -> Self {
        let (width, height) = (width.clamp(1, MAX_SIDE), height.clamp(1, MAX_SIDE));
        let cell = |index: usize| Position { column: (index % width) as i32, row: (index / width) as i32 };
        let tiles = (0..width * height).map(|index| self.tile(cell(index)).unwrap_or(Tile::Floor)).collect();
        let mut resized = Self { width, tiles, ..self.clone() };
        if resized.count(Tile::Start) == 0 {
            let (row, column) = (self.first_start() / self.width, self.first_start() % self.width);
            let distance = |index: &usize| (index / width).abs_diff(row) + (index % width).abs_diff(column);
            let cost = |index: &usize| (resized.tiles[*index] != Tile::Floor, distance(index));
            let nearest = (0..width * height).min_by_key(cost).unwrap_or(0);
            resized.tiles[nearest] = Tile::Start;
        }
        resized.tidy();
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

    /// Takes an exit or a teleport off `cell`.
    fn uncover(&mut self, cell: Position) {
        if self.pieces.effect(cell).is_some_and(Effect::takes_over) {
            self.pieces.effects.remove(&cell);
        }
    }

    /// Makes the world valid again after an edit: pieces go whose cell, or whose destination, can no longer hold them.
    fn tidy(&mut self) {
        let Pieces { mut effects, mut winds } = std::mem::take(&mut self.pieces);
        effects.retain(|&cell, effect| {
            let leads_nowhere = matches!(*effect, Effect::Teleport(_, to) if !self.tile(to).is_some_and(Tile::is_bare));
            self.tile(cell).is_some_and(|tile| effect.suits(tile)) && !leads_nowhere
        });
        winds.retain(|&cell, _| self.tile(cell).is_some_and(|tile| tile != Tile::Wall));
        self.pieces = Pieces { effects, winds };
        self.close_gaps();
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
