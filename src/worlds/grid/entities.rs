//! The grid world's components.

use std::fmt;

use bevy::{ecs::system::SystemParam, prelude::*};

use super::{Grid, GridState, Map, Spec, Tile};
use crate::worlds::{Agent, HasParts, Part, Parts, Stage};

/// A cell. As a component, the agent's.
#[derive(Component, Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
#[require(Agent)]
pub struct Position {
    /// From the left.
    pub column: i32,
    /// From the top.
    pub row: i32,
}

impl Position {
    /// The cell so many columns to the `right` and rows `down`.
    #[must_use]
    pub fn moved(self, right: i32, down: i32) -> Self {
        Self { column: self.column + right, row: self.row + down }
    }
}

impl fmt::Display for Position {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        write!(formatter, "r{}c{}", self.row, self.column)
    }
}

/// The key.
#[derive(Component, Clone, Copy, Debug, PartialEq)]
#[require(Part)]
pub struct Key {
    /// Where it lies when an episode starts.
    pub cell: Position,
    /// Whether the agent has picked it up.
    pub held: bool,
}

/// A door.
#[derive(Component, Clone, Copy, Debug, PartialEq)]
#[require(Part)]
pub struct Door {
    /// Where it stands.
    pub cell: Position,
    /// Whether the agent can pass.
    pub open: bool,
}

/// A checkpoint.
#[derive(Component, Clone, Copy, Debug, PartialEq)]
#[require(Part)]
pub struct Checkpoint {
    /// Where it stands.
    pub cell: Position,
    /// How many checkpoints come before it.
    pub turn: u8,
    /// Whether the agent has passed it in turn.
    pub lit: bool,
}

impl HasParts for Grid {
    fn spawn(&self, stage: &mut ChildSpawner, state: GridState) {
        stage.spawn(state.position);
        for (cell, tile) in self.map.cells() {
            match tile {
                Tile::Key => stage.spawn(Key { cell, held: state.key }),
                Tile::Door => stage.spawn(Door { cell, open: state.key }),
                Tile::Checkpoint(turn) => stage.spawn(Checkpoint { cell, turn, lit: turn < state.progress }),
                _ => continue,
            };
        }
    }

    fn read(&self, parts: &Parts) -> Option<GridState> {
        let lit = parts.all::<Checkpoint>().filter(|checkpoint| checkpoint.lit);
        Some(GridState {
            position: parts.get()?,
            key: parts.all::<Key>().any(|key| key.held),
            progress: lit.map(|checkpoint| checkpoint.turn + 1).max().unwrap_or(0),
        })
    }

    fn write(&self, parts: &mut Parts, state: GridState) {
        parts.set(state.position);
        parts.change(|key: Key| Key { held: state.key, ..key });
        parts.change(|door: Door| Door { open: state.key, ..door });
        parts.change(|checkpoint: Checkpoint| Checkpoint { lit: checkpoint.turn < state.progress, ..checkpoint });
    }
}

type Things = AnyOf<(&'static Key, &'static Door, &'static Checkpoint)>;
type AnyChanged = Or<(Changed<Key>, Changed<Door>, Changed<Checkpoint>)>;

/// Where the keys, doors and checkpoints stand. Moving one of them changes the map.
#[derive(SystemParam)]
pub struct Layout<'w, 's> {
    stages: Query<'w, 's, (&'static Stage<Grid>, &'static Children)>,
    things: Query<'w, 's, Things>,
    changed: Query<'w, 's, (), AnyChanged>,
}

impl Layout<'_, '_> {
    /// The grid with everything where its entity now stands, if any of them was moved.
    pub fn moved(&self) -> Option<Spec> {
        self.stages.iter().find_map(|(Stage(compiled), parts)| {
            let Grid { spec, map, .. }: &Grid = &compiled.rule;
            let changed = parts.iter().filter(|&part| self.changed.contains(part));
            let displaced = self.standing(changed).any(|(cell, tile)| !stands_on(map, cell, tile));
            displaced.then(|| Spec { map: map.rows_with(self.standing(parts.iter())), gymnasium: None, ..spec.clone() })
        })
    }

    fn standing(&self, parts: impl Iterator<Item = Entity>) -> impl Iterator<Item = (Position, Tile)> {
        self.things.iter_many(parts).filter_map(|(key, door, checkpoint)| {
            (key.map(|key| (key.cell, Tile::Key)))
                .or(door.map(|door| (door.cell, Tile::Door)))
                .or(checkpoint.map(|checkpoint| (checkpoint.cell, Tile::Checkpoint(checkpoint.turn))))
        })
    }
}

fn stands_on(map: &Map, cell: Position, tile: Tile) -> bool {
    map.contains(cell) && map.tile(cell) == tile
}
