//! The small maps: the same table, read for each value of the key and progress.

use bevy_egui::egui::{Align2, Painter, Rect, Vec2, pos2, vec2};

use crate::{
    render::{Pane, board::Board, shapes, text},
    worlds::grid::{Grid, GridState, Tile},
};

const CAPTION_HEIGHT: f32 = 19.0;
const CAPTION_WIDTH: f32 = 96.0;
const GAP: f32 = 10.0;
const SMALLEST_CELL: f32 = 7.0;
/// More small maps than this could not be read.
const MOST: usize = 8;

/// One value of the key and progress.
pub struct Phase {
    /// A state with that value.
    pub state: GridState,
    caption: String,
    /// For a map that is too narrow for its caption.
    short_caption: String,
}

impl Phase {
    pub fn holds(&self, state: GridState) -> bool {
        (self.state.key, self.state.progress) == (state.key, state.progress)
    }
}

/// Every phase in which an agent on `grid` acts, if there are several and not too many.
pub fn of(grid: &Grid) -> Vec<Phase> {
    let map = &grid.map;
    let keys = match map.has_key() {
        true => vec![(false, ["without the key", "no key"]), (true, ["with the key", "key"])],
        false => vec![(false, ["", ""])],
    };
    let legs = if grid.has_goal { map.checkpoints() + 1 } else { map.checkpoints().max(1) };
    let mut phases = Vec::new();
    for progress in 0..legs {
        let next = Tile::Checkpoint(progress).symbol();
        let leg = match progress {
            _ if map.checkpoints() == 0 => Default::default(),
            last if last == map.checkpoints() => ["to the goal".to_owned(), "to goal".to_owned()],
            _ => [format!("{next} is next"), format!("to {next}")],
        };
        for &(key, held) in &keys {
            let [caption, short_caption] = [0, 1].map(|form| {
                Vec::from_iter([leg[form].as_str(), held[form]].into_iter().filter(|part| !part.is_empty())).join(", ")
            });
            let state = GridState { position: map.starts()[0], key, progress };
            phases.push(Phase { state, caption, short_caption });
        }
    }
    if (2..=MOST).contains(&phases.len()) { phases } else { Vec::new() }
}

/// The room for the live map, and for each of so many small ones, arranged so that their cells come out largest.
pub fn layout(room: Rect, shape: Vec2, count: usize) -> (Rect, Vec<Rect>) {
    if count == 0 {
        return (room, Vec::new());
    }
    // Tries each number of columns. The small cells are a share of the live ones, and as wide as their column allows.
    let plan = |columns: usize| {
        let rows = count.div_ceil(columns) as f32;
        let widest = (room.width() + GAP) / columns as f32 - GAP;
        let spare = room.height() - rows * (CAPTION_HEIGHT + GAP);
        let live = (room.width() / shape.x).min(spare / shape.y / (1.0 + 0.45 * rows)).min(super::LARGEST_CELL);
        let small = (widest / shape.x).min((spare / shape.y - live) / rows).min(live * 0.8);
        let live = (room.width() / shape.x).min(spare / shape.y - small * rows).min(super::LARGEST_CELL);
        (columns, live, small)
    };
    let best = (1..=count).map(plan).max_by(|a, b| (a.1 * a.2).total_cmp(&(b.1 * b.2)));
    let best = best.filter(|plan| plan.2 >= SMALLEST_CELL);

    // In a low room they do better in a column at the side.
    let small =
        (((room.height() + GAP) / count as f32 - GAP - CAPTION_HEIGHT) / shape.y).min(room.width() * 0.3 / shape.x);
    let column = (shape.x * small).max(CAPTION_WIDTH);
    let live = ((room.width() - column - 2.0 * GAP) / shape.x).min(room.height() / shape.y).min(super::LARGEST_CELL);
    if small >= SMALLEST_CELL && live > small && best.is_none_or(|plan| plan.1 * plan.2 < live * small) {
        let height = (shape.y * small + CAPTION_HEIGHT + GAP) * count as f32 - GAP;
        let whole = Rect::from_center_size(room.center(), vec2(shape.x * live + 2.0 * GAP + column, room.height()));
        let side = Align2::RIGHT_CENTER.anchor_size(whole.right_center(), vec2(column, height));
        return (whole.with_max_x(whole.left() + shape.x * live), shapes::tiles(side, 1, count, GAP).collect());
    }
    let Some((columns, live, small)) = best else { return (room, Vec::new()) };

    let rows = count.div_ceil(columns);
    // A map that is narrower than its caption gets what width there is to spare.
    let pitch = (shape.x * small + GAP).max((CAPTION_WIDTH + GAP).min((room.width() + GAP) / columns as f32));
    let block = vec2(pitch * columns as f32, (shape.y * small + GAP + CAPTION_HEIGHT) * rows as f32) - Vec2::splat(GAP);
    let whole = Rect::from_center_size(room.center(), vec2(room.width(), shape.y * live + GAP + block.y));
    let below = Align2::CENTER_BOTTOM.anchor_size(whole.center_bottom(), block);
    (whole.with_max_y(whole.top() + shape.y * live), shapes::tiles(below, columns, rows, GAP).collect())
}

/// Captions a small map, and gives its board.
pub fn frame(painter: &Painter, room: Rect, grid: &Grid, phase: &Phase, is_live: bool, pane: &Pane) -> Board {
    let board = Board::new(room.with_min_y(room.top() + CAPTION_HEIGHT), grid.map.width(), grid.map.height(), f32::MAX);
    let (font, colour) =
        if is_live { (text::bold(12.5), pane.colour) } else { (text::regular(12.5), pane.palette.faint) };
    let fitted = |caption: &str| text::fitted(painter, caption, font.clone(), room.width());
    let caption = if fitted(&phase.caption).size < 10.0 { &phase.short_caption } else { &phase.caption };
    let caption = painter.layout_no_wrap(caption.clone(), fitted(caption), colour);
    let left = (board.rect.left() + 1.0).min(room.center().x - caption.size().x / 2.0);
    let at = pos2(left, board.rect.top() - 2.0 - caption.size().y);
    painter.with_clip_rect(room.expand(GAP / 2.0)).galley(at, caption, colour);
    board
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_maps_share_the_room_without_overlapping() {
        let rooms = [vec2(340.0, 420.0), vec2(425.0, 165.0)].map(|size| Rect::from_min_size(pos2(0.0, 0.0), size));
        for (room, shape) in rooms.into_iter().flat_map(|room| [(room, vec2(7.0, 1.0)), (room, vec2(7.0, 5.0))]) {
            assert_eq!(layout(room, shape, 0), (room, Vec::new()));
            let (live, small) = layout(room, shape, 2);
            assert_eq!(small.len(), 2);
            assert!(small.iter().all(|map| room.expand(0.1).contains_rect(*map) && !map.intersects(live)));
        }
    }
}
