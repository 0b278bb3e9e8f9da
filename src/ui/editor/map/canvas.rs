//! The map under the pointer: its cursor, and painting on it.

use bevy_egui::egui::{
    self, CursorIcon, Event, PointerButton, Pos2, Rect, Response, Sense, StrokeKind, TouchPhase, Ui, Vec2, vec2,
};

use super::{
    EditedMap, Tools,
    brushes::Brushes,
    drawing::{cell_at, draw},
};
use crate::{
    render::{
        Palette,
        board::Board,
        grid::{Look, effect_art},
    },
    worlds::grid::{
        Effect, Position, Tile,
        draft::{Brush, Draft, Stroke},
    },
};

pub fn show(ui: &mut Ui, map: &mut EditedMap, tools: &mut Tools, height: f32) {
    ui.add_space(4.0);
    let canvas = ui.allocate_response(vec2(ui.available_width(), height - 4.0).max(Vec2::ZERO), Sense::DRAG);
    let cursor = inside(tools.cursor, &map.draft);
    let board = tools.camera.board(ui, &canvas, &map.draft, tools.follows_cursor.then_some(cursor));
    let palette = Palette::of(ui);
    paint(ui, &canvas, board, map, &mut tools.brushes);

    let painter = ui.painter_at(canvas.rect);
    let draft = map.stroke.as_ref().map_or(&map.draft, Stroke::draft);
    let survey = Some(&map.survey).filter(|_| *draft == map.committed && map.revision.is_some());
    draw(&painter, board, draft, survey, palette);

    if let (Some(cell), Brush::Teleport(reward)) = (tools.brushes.entrance, tools.brushes.chosen()) {
        let square = board.square(cell.column, cell.row);
        effect_art(&painter, square, Effect::Teleport(reward, cell), Look::default(), palette);
    }
    if has_keys(ui) {
        // Large enough to be found on the finest map.
        let square = board.square(cursor.column, cursor.row);
        let square = Rect::from_center_size(square.center(), square.size().max(Vec2::splat(9.0)));
        for (width, colour) in [(5.0, palette.card), (3.0, palette.accent)] {
            painter.rect_stroke(square, board.rounding(), (width, colour), StrokeKind::Inside);
        }
    }
    let hovered = canvas.hover_pos().map(|point| cell_at(board, point));
    if let Some((cell, tile)) = hovered.and_then(|cell| Some((cell, draft.tile(cell)?))) {
        let outline = egui::Stroke::new(1.5, palette.accent);
        painter.rect_stroke(board.square(cell.column, cell.row), board.rounding(), outline, StrokeKind::Middle);
        ui.ctx().set_cursor_icon(if tile == Tile::Start { CursorIcon::Grab } else { CursorIcon::Crosshair });
    }
}

/// Whether to show the cursor and its keys, which mean nothing on a phone.
pub fn has_keys(ui: &Ui) -> bool {
    !ui.input(|input| input.has_touch_screen()) || ui.ctx().viewport_rect().width() >= 700.0
}

/// The whole map alone, for a picture.
pub fn picture(ui: &Ui, map: &EditedMap) {
    let board = Board::new(ui.max_rect(), map.draft.width(), map.draft.height(), 160.0);
    draw(ui.painter(), board, &map.draft, Some(&map.survey), Palette::of(ui));
}

/// The cell of the map that is nearest to `cell`.
pub fn inside(cell: Position, draft: &Draft) -> Position {
    Position {
        column: cell.column.clamp(0, draft.width() as i32 - 1),
        row: cell.row.clamp(0, draft.height() as i32 - 1),
    }
}

/// Follows the pointer event by event, so that a stroke is the same at any frame rate.
fn paint(ui: &Ui, canvas: &Response, board: Board, map: &mut EditedMap, brushes: &mut Brushes) {
    let (events, is_pinch) = ui.input(|input| (input.events.clone(), input.multi_touch().is_some()));
    if is_pinch || board.cell <= 0.0 {
        map.stroke = None;
        return;
    }
    let visible = canvas.interact_rect.intersect(board.rect);
    // A press that closes a menu is not meant for the map.
    let is_free = |point: Pos2| ui.ctx().layer_id_at(point).is_none_or(|layer| layer == ui.layer_id());
    for event in events {
        match event {
            Event::PointerButton { button: PointerButton::Middle, .. } => {}
            Event::PointerButton { pos, button, pressed: true, .. }
                if visible.contains(pos) && is_free(pos) && !ui.ctx().any_popup_open() =>
            {
                map.stroke = Some(match button {
                    PointerButton::Primary => brushes.bring_down(&map.draft, cell_at(board, pos)),
                    _ => Stroke::begin(&map.draft, Tile::Floor, cell_at(board, pos)),
                });
            }
            Event::PointerMoved(point) => map.stroke.iter_mut().for_each(|stroke| stroke.extend(cell_at(board, point))),
            Event::PointerButton { pressed: false, .. } => finish_stroke(map, brushes),
            // The draft also holds what the same finger has done to the sliders beside the map.
            Event::Touch { phase: TouchPhase::Cancel, .. } => {
                (map.stroke, map.draft) = (None, map.committed.clone());
            }
            _ => {}
        }
    }
    if !ui.input(|input| input.pointer.any_down()) {
        finish_stroke(map, brushes);
    }
}

fn finish_stroke(map: &mut EditedMap, brushes: &mut Brushes) {
    if let Some(stroke) = map.stroke.take() {
        map.draft = brushes.lift(stroke);
    }
}
