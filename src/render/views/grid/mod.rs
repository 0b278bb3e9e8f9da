//! A grid world: the live map and, where there is a key or progress, one small map for each value of it.

mod needs;
mod phases;
mod things;
mod trail;

use bevy_egui::egui::{Painter, Rect, Ui, Vec2, pos2, vec2};

pub use things::tile_art;

use crate::{
    mdp::{Finite, State},
    render::{
        Overlay, Palette, Pane, View,
        board::{Board, Cells},
        explain, mix,
    },
    worlds::{
        Body,
        grid::{Direction, Grid, Position, Tile, Walk},
    },
};

const LARGEST_CELL: f32 = 124.0;

impl View for Grid {
    fn height(&self, width: f32) -> f32 {
        let map = (width * self.map.height() as f32 / self.map.width() as f32).min(width * 1.2);
        if phases::of(self).len() > 1 { map + 180.0 } else { map }
    }

    fn is_compact(&self) -> bool {
        self.map.width() < 2 * self.map.height()
    }

    fn draw(body: &Body<Self>, ui: &mut Ui, room: Rect, pane: &Pane) {
        let (Some(now), Some(before)) = (body.typed(pane.state), body.typed(pane.before())) else { return };
        let (columns, rows) = (body.rule.map.width(), body.rule.map.height());
        let phases = if pane.overlay == Overlay::Nothing { Vec::new() } else { phases::of(&body.rule) };
        let needs =
            if phases.is_empty() || pane.overlay != Overlay::Values { Vec::new() } else { needs::find(body, pane) };
        // Panes side by side keep the same layout, whether or not each has a caption.
        let room = room.with_min_y(room.top() + if phases.is_empty() { 0.0 } else { needs::CAPTION_HEIGHT });
        let (stage, rooms) = phases::layout(room, vec2(columns as f32, rows as f32), phases.len());

        // An episode that has ended has no values of its own, so the map keeps those of its last step.
        let ended = pane.ended_from().and_then(|state| body.typed(state));
        let phase = ended.unwrap_or(if pane.blend < 0.5 { before } else { now });
        let board = Board::new(stage, columns, rows, LARGEST_CELL);
        floor(body, ui, board, phase, pane);
        // Four values leave the path no lane, and values from the model owe nothing to a training episode.
        if pane.overlay != Overlay::Actions && (pane.is_own() || pane.rollout.is_some()) {
            trail::draw(body, ui.painter(), board, pane);
        }
        things::draw(&body.rule, ui.painter(), board, (before, now, pane.blend), pane);
        // The caption may be wider than the live map, so it stands above the small maps too.
        let top = rooms.iter().map(Rect::top).fold(board.rect.top(), f32::min);
        needs::draw(ui.painter(), board, (pos2(room.center().x, top - 5.0), room.width()), &body.rule, &needs, pane);
        things::agent(body, ui.painter(), board, (before, now), pane);

        for (own, room) in phases.iter().zip(rooms) {
            let board = phases::frame(ui.painter(), room, &body.rule, own, own.holds(phase), pane);
            floor(body, ui, board, own.walk, pane);
            things::draw(&body.rule, ui.painter(), board, (own.walk, own.walk, 1.0), pane);
        }
    }
}

fn way(direction: Direction) -> Vec2 {
    let (right, down) = direction.offset();
    vec2(right as f32, down as f32)
}

/// Each cell's row under the key and progress of `phase`. One pass over the model is far quicker than a look-up a cell.
fn rows_by_cell(body: &Body<Grid>, phase: Walk, pane: &Pane) -> Vec<Option<u32>> {
    let mut rows = vec![None; body.rule.map.width() * body.rule.map.height()];
    let (Some(model), wanted) = (&body.model, body.rule.features(phase)) else { return rows };
    for state in (0..model.states() as u32).filter(|&state| !model.legal(state).is_empty()) {
        if let &[cell, key, progress] = model.features(state)
            && [key, progress] == wanted[1..]
        {
            rows[cell as usize] = pane.row(State::Finite(state));
        }
    }
    rows
}

/// Paints the wall at `position`, joined to those right of it and below.
fn wall(painter: &Painter, board: Board, grid: &Grid, Position { column, row }: Position, palette: &Palette) {
    let is_wall = |right: i32, down: i32| {
        let position = Position { column: column + right, row: row + down };
        grid.map.contains(position) && grid.map.tile(position) == Tile::Wall
    };
    for (right, down) in [(0, 0), (1, 0), (0, 1), (1, 1)] {
        if is_wall(right, 0) && is_wall(0, down) && is_wall(right, down) {
            let block = board.square(column, row).union(board.square(column + right, row + down));
            painter.rect_filled(block, board.rounding(), palette.wall);
        }
    }
}

/// Paints every cell with the values that it has under the key and progress of `phase`.
fn floor(body: &Body<Grid>, ui: &Ui, board: Board, phase: Walk, pane: &Pane) {
    let (Grid { map, spec }, palette) = (&body.rule, pane.palette);
    let ways: Vec<Option<Vec2>> = spec.actions.iter().map(|&direction| Some(way(direction))).collect();
    let rows = rows_by_cell(body, phase, pane);
    let row_at = |position: Position| map.contains(position).then(|| rows[map.index(position)])?;
    let mut cells = Cells::new(ui.painter(), board);
    for (position, tile) in map.cells() {
        let square = board.square(position.column, position.row);
        let tint = if board.is_detailed() { 0.16 } else { 1.0 };
        match (tile, row_at(position)) {
            (Tile::Wall, _) if board.is_detailed() => wall(ui.painter(), board, &body.rule, position, palette),
            (Tile::Wall, _) => cells.fill(square, palette.wall),
            (Tile::Goal, None) => cells.fill(square, mix(palette.card, palette.good, tint)),
            (Tile::Trap | Tile::Cliff, _) => cells.fill(square, mix(palette.card, palette.bad, tint)),
            (Tile::Hole, _) => cells.fill(square, mix(palette.card, things::WATER, tint)),
            (_, row) => cells.row(square, pane, row, &ways),
        }
    }
    explain(ui, board.rect, pane, |point| {
        let (column, row) = board.cell_at(point);
        row_at(Position { column, row })
    });
}
