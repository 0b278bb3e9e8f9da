//! Drawing the map, and painting on it with the pointer.

use bevy_egui::egui::{
    self, Color32, CursorIcon, Event, Painter, PointerButton, Pos2, Rect, Response, Sense, StrokeKind, TouchPhase, Ui,
    Vec2, vec2,
};

use super::{EditedMap, Tools, brushes::Brushes};
use crate::{
    render::{
        Palette,
        board::{Board, Cells},
        grid::{Look, draw_effects, draw_wind, effect_art, effect_colour, sky, tile_art, wind_colour},
        mix,
    },
    worlds::grid::{
        Effect, Position, Tile,
        draft::{Brush, Draft, Obstacle, Stroke, Survey},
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
        effect_art(
            &painter,
            board.square(cell.column, cell.row),
            Effect::Teleport(reward, cell),
            Look::default(),
            palette,
        );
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

fn cell_at(board: Board, point: Pos2) -> Position {
    let (column, row) = board.cell_at(point);
    Position { column, row }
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

/// The colour under `tile`. Where there is no room for a drawing, the colour alone must tell what it is.
pub fn tile_colour(tile: Tile, is_detailed: bool, palette: &Palette) -> Color32 {
    let tinted = |colour: Color32| mix(palette.card, colour, if is_detailed { 0.16 } else { 1.0 });
    match tile {
        Tile::Wall => palette.wall,
        Tile::Goal => tinted(palette.good),
        Tile::Trap | Tile::Cliff => tinted(palette.bad),
        Tile::Hole => tinted(mix(palette.accent, palette.values[2], 0.55)),
        Tile::Start => tinted(palette.accent),
        Tile::Key | Tile::Door | Tile::Checkpoint(_) => tinted(palette.spark),
        Tile::Floor if palette.dark => palette.line,
        Tile::Floor => palette.well,
    }
}

/// Draws the cells that are in view. A `survey` adds the route or, failing one, how far the agent gets.
pub fn draw(painter: &Painter, board: Board, draft: &Draft, survey: Option<&Survey>, palette: &Palette) {
    let (first, last) = (cell_at(board, painter.clip_rect().min), cell_at(board, painter.clip_rect().max));
    let rows = first.row.max(0)..=last.row.min(draft.height() as i32 - 1);
    let columns = first.column.max(0)..=last.column.min(draft.width() as i32 - 1);
    let in_view = rows.flat_map(|row| columns.clone().map(move |column| Position { column, row }));
    let in_view = in_view.filter_map(|cell| Some((cell, board.square(cell.column, cell.row), draft.tile(cell)?)));
    let blocked = survey.filter(|survey| survey.route.as_ref().is_err_and(|obstacle| *obstacle != Obstacle::NoGoal));
    let is_marked = |cell: Position| {
        blocked.is_some_and(|survey| survey.reached[cell.row as usize * draft.width() + cell.column as usize])
    };

    let mut cells = Cells::new(painter, board);
    if !board.is_detailed() {
        cells.fill(board.rect, tile_colour(Tile::Floor, false, palette));
    }
    for (cell, square, tile) in in_view.clone() {
        let wind = draft.pieces().wind(cell);
        let piece = draft
            .pieces()
            .effect(cell)
            .map(|effect| effect_colour(effect, palette))
            .or(wind.map(|_| wind_colour(palette)));
        match tile {
            Tile::Floor
                if !board.is_detailed()
                    && let Some(colour) = piece =>
            {
                cells.fill(square, colour)
            }
            Tile::Floor if is_marked(cell) => cells.fill(square, mix(palette.well, palette.accent, 0.24)),
            Tile::Floor if !board.is_detailed() => {}
            Tile::Floor if let Some(wind) = wind => cells.fill(square, sky(palette.well, wind, palette)),
            _ => cells.fill(square, tile_colour(tile, board.is_detailed(), palette)),
        }
    }
    drop(cells);
    draw_wind(painter, board, draft.pieces(), Look::default(), palette);
    draw_route(
        painter,
        board,
        draft,
        survey.and_then(|survey| survey.route.as_deref().ok()).unwrap_or_default(),
        palette,
    );

    for (_, square, tile) in in_view {
        match tile {
            Tile::Floor | Tile::Wall => {}
            _ if board.is_detailed() => tile_art(painter, square, tile, palette),
            Tile::Start | Tile::Goal | Tile::Key if board.cell < 7.0 => {
                painter.rect_filled(
                    Rect::from_center_size(square.center(), Vec2::splat(7.0)),
                    0,
                    tile_colour(tile, false, palette),
                );
            }
            _ => {}
        }
    }
    draw_effects(painter, board, draft.pieces(), Look::default(), palette);
}

/// The line is offset to the right of its direction, so that the way there and the way back lie side by side.
fn draw_route(painter: &Painter, board: Board, draft: &Draft, route: &[Position], palette: &Palette) {
    let line = egui::Stroke::new((board.cell * 0.055).max(1.2), mix(palette.well, palette.accent, 0.6));
    let mut before: Option<Pos2> = None;
    for step in route.windows(2) {
        if draft.pieces().effect(step[0]).is_some_and(Effect::takes_over) {
            before = None;
            continue;
        }
        let [from, to] = [step[0], step[1]].map(|cell| board.centre(cell.column, cell.row));
        let way = (to - from).normalized() * board.cell * 0.13;
        let (from, to) = (from + way * 2.2 - way.rot90(), to - way * 2.2 - way.rot90());
        painter.line_segment([before.replace(to).unwrap_or(from), from], line);
        painter.line_segment([from, to], line);
    }
}
