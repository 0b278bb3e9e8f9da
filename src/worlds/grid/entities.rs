//! The grid world's components.

use bevy::{ecs::system::SystemParam, prelude::*};

use super::{Grid, Map, Spec, Tile, Walk};
use crate::worlds::{Agent, Embodied, Part, Parts, Stage};

/// A cell. As a component, the agent's.
#[derive(Component, Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[require(Agent)]
pub struct Position {
    /// From the left.
    pub column: i32,
    /// From the top.
    pub row: i32,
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

impl Embodied for Grid {
    fn spawn(&self, stage: &mut ChildSpawner, walk: Walk) {
        stage.spawn(walk.position);
        for (cell, tile) in self.map.cells() {
            match tile {
                Tile::Key => stage.spawn(Key { cell, held: walk.key }),
                Tile::Door => stage.spawn(Door { cell, open: walk.key }),
                Tile::Checkpoint(turn) => stage.spawn(Checkpoint { cell, turn, lit: turn < walk.progress }),
                _ => continue,
            };
        }
    }

    fn read(&self, parts: &Parts) -> Option<Walk> {
        let lit = parts.all::<Checkpoint>().filter(|checkpoint| checkpoint.lit);
        Some(Walk {
            position: parts.get()?,
            key: parts.all::<Key>().any(|key| key.held),
            progress: lit.map(|checkpoint| checkpoint.turn + 1).max().unwrap_or(0),
        })
    }

    fn write(&self, parts: &mut Parts, walk: Walk) {
        parts.set(walk.position);
        parts.change(|key: Key| Key { held: walk.key, ..key });
        parts.change(|door: Door| Door { open: walk.key, ..door });
        parts.change(|checkpoint: Checkpoint| Checkpoint { lit: checkpoint.turn < walk.progress, ..checkpoint });
    }
}

type Things = AnyOf<(&'static Key, &'static Door, &'static Checkpoint)>;
type AnyChanged = Or<(Changed<Key>, Changed<Door>, Changed<Checkpoint>)>;

/// Where the keys, doors and checkpoints stand. The entities are the truth, so moving one changes the world.
#[derive(SystemParam)]
pub struct Layout<'w, 's> {
    stages: Query<'w, 's, (&'static Stage<Grid>, &'static Children)>,
    things: Query<'w, 's, Things>,
    changed: Query<'w, 's, (), AnyChanged>,
}

impl Layout<'_, '_> {
    /// The world that some stage's entities now make, if one of them has left its cell.
    pub fn moved(&self) -> Option<Spec> {
        self.stages.iter().find_map(|(Stage(body), parts)| {
            let Grid { spec, map }: &Grid = &body.rule;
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
