//! The picture of a map that is being edited, with its shortest route.

use bevy_egui::egui::{self, Color32, Painter, Pos2, Rect, Vec2};

use crate::{
    render::{
        Palette,
        board::{Board, Cells},
        grid::{Look, draw_bump, draw_effects, draw_wind, effect_colour, sky, tile_art, wind_colour},
        mix,
    },
    worlds::grid::{
        Effect, Position, Tile,
        draft::{Draft, Obstacle, Survey},
    },
};

pub fn cell_at(board: Board, point: Pos2) -> Position {
    let (column, row) = board.cell_at(point);
    Position { column, row }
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
        let effect = draft.pieces().effect(cell).map(|effect| effect_colour(effect, palette));
        let piece = effect.or(wind.map(|_| wind_colour(palette))).filter(|_| !board.is_detailed());
        match tile {
            Tile::Floor if let Some(colour) = piece => cells.fill(square, colour),
            Tile::Floor if is_marked(cell) => cells.fill(square, mix(palette.well, palette.accent, 0.24)),
            Tile::Floor if !board.is_detailed() => {}
            Tile::Floor if let Some(wind) = wind => cells.fill(square, sky(palette.well, wind, palette)),
            _ => cells.fill(square, tile_colour(tile, board.is_detailed(), palette)),
        }
    }
    drop(cells);
    draw_bump(painter, board, &draft.rewards, 0.0, palette);
    draw_wind(painter, board, draft.pieces(), Look::default(), palette);
    let route = survey.and_then(|survey| survey.route.as_deref().ok()).unwrap_or_default();
    draw_route(painter, board, draft, route, palette);

    for (_, square, tile) in in_view {
        match tile {
            Tile::Floor | Tile::Wall => {}
            _ if board.is_detailed() => tile_art(painter, square, tile, palette),
            Tile::Start | Tile::Goal | Tile::Key if board.cell < 7.0 => {
                let enlarged = Rect::from_center_size(square.center(), Vec2::splat(7.0));
                painter.rect_filled(enlarged, 0, tile_colour(tile, false, palette));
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
