//! Painting by keyboard, under a cursor.

use std::mem::discriminant;

use bevy::prelude::World;

use super::{Editor, Tools, brushes, edits};
use crate::{
    mdp::Arrow,
    ui::access::Access,
    worlds::grid::{
        Position, Tile,
        draft::{Draft, Stroke},
    },
};

/// What a key does on the Map tab.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum MapKey {
    Move(Arrow),
    Line(Arrow),
    Resize(Arrow),
    /// Takes the brush so many places on.
    Brush(isize),
    Paint,
    Erase,
}

/// Each key, with a word for the tab's foot and what it does for the sheet of keys.
pub const MAP_KEYS: [(&str, &str, &str); 7] = [
    ("← ↑ → ↓", "move", "Move the cursor"),
    ("C", "brush", "Next brush. With Shift, previous"),
    ("D", "draw", "Draw, or take off the same"),
    ("Del", "erase", "Erase"),
    ("Shift →", "line", "Draw a line, with any arrow"),
    ("Ctrl →", "size", "Resize, with any arrow"),
    ("Ctrl V", "", "Paste a map"),
];

impl MapKey {
    /// Does it.
    pub fn carry_out(self, world: &mut World) {
        let Some(draft) = edits::grid(world.lab().scene()).and_then(|spec| Draft::new(spec).ok()) else { return };
        let tools = &mut world.resource_mut::<Editor>().into_inner().tools;
        let edited = self.applied(tools, draft.clone());
        if edited != draft {
            edits::commit(world, &edited);
        }
    }

    fn applied(self, tools: &mut Tools, draft: Draft) -> Draft {
        let from = inside(tools.cursor, &draft);
        if let Self::Move(arrow) | Self::Line(arrow) = self {
            let (right, down) = way(arrow);
            tools.cursor = inside(Position { column: from.column + right, row: from.row + down }, &draft);
        }
        tools.is_keyed = true;
        let dab = |draft: &Draft, brush: Tile, cell: Position| Stroke::begin(draft, brush, cell).finish();
        match self {
            Self::Line(_) => [from, tools.cursor].into_iter().fold(draft, |draft, cell| {
                let has_it = draft.tile(cell).is_some_and(|tile| discriminant(&tile) == discriminant(&tools.brush));
                if has_it { draft } else { dab(&draft, tools.brush, cell) }
            }),
            Self::Resize(arrow) => draft.resized(
                draft.width().saturating_add_signed(way(arrow).0 as isize),
                draft.height().saturating_add_signed(way(arrow).1 as isize),
            ),
            Self::Brush(places) => {
                tools.brush = brushes::neighbour(tools.brush, places);
                draft
            }
            Self::Paint => dab(&draft, tools.brush, from),
            Self::Erase => dab(&draft, Tile::Floor, from),
            Self::Move(_) => draft,
        }
    }
}

/// Columns to the right, and rows down.
fn way(arrow: Arrow) -> (i32, i32) {
    match arrow {
        Arrow::Left => (-1, 0),
        Arrow::Right => (1, 0),
        Arrow::Up => (0, -1),
        Arrow::Down => (0, 1),
    }
}

/// The cell of the map that is nearest to `cell`.
pub fn inside(cell: Position, draft: &Draft) -> Position {
    Position {
        column: cell.column.clamp(0, draft.width() as i32 - 1),
        row: cell.row.clamp(0, draft.height() as i32 - 1),
    }
}
