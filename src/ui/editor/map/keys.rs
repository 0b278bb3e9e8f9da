//! Painting by keyboard, under a cursor.

use super::{Editor, Tools, canvas::inside, edits};
use crate::{
    mdp::Arrow,
    ui::{command::MapKey, context::PanelContext},
    worlds::grid::{
        Position, Tile,
        draft::{Brush, Draft, Stroke},
    },
};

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

/// Does what `key` does.
pub fn press(cx: &PanelContext, key: MapKey) {
    let Some(draft) = edits::grid(cx.lab().scene()).and_then(|spec| Draft::new(spec).ok()) else { return };
    let tools = &mut cx.state_mut::<Editor>().tools;
    let edited = applied(key, tools, draft.clone());
    if edited != draft {
        edits::commit(cx, &edited);
    }
}

fn applied(key: MapKey, tools: &mut Tools, draft: Draft) -> Draft {
    let from = inside(tools.cursor, &draft);
    if let MapKey::Move(arrow) | MapKey::Line(arrow) = key {
        let (right, down) = way(arrow);
        tools.cursor = inside(from.moved(right, down), &draft);
    }
    tools.follows_cursor = true;
    let paint_cell = |draft: &Draft, brush: Brush, cell: Position| Stroke::begin(draft, brush, cell).finish();
    let brush = tools.brushes.chosen();
    match key {
        MapKey::Line(_) if matches!(brush, Brush::Teleport(_)) => draft,
        MapKey::Line(_) => [from, tools.cursor]
            .into_iter()
            .fold(draft, |draft, cell| if brush.is_on(&draft, cell) { draft } else { paint_cell(&draft, brush, cell) }),
        MapKey::Resize(arrow) => draft.resized(
            draft.width().saturating_add_signed(way(arrow).0 as isize),
            draft.height().saturating_add_signed(way(arrow).1 as isize),
        ),
        MapKey::Brush(places) => {
            tools.brushes.go_on(places);
            draft
        }
        MapKey::Paint => {
            let stroke = tools.brushes.bring_down(&draft, from);
            tools.brushes.lift(stroke)
        }
        MapKey::Erase => paint_cell(&draft, Tile::Floor.into(), from),
        MapKey::Move(_) => draft,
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
