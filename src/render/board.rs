//! A board of square cells, with a table laid over it as colours and arrows.

use bevy_egui::egui::{Align2, Color32, Mesh, Painter, Pos2, Rect, Shape, Stroke, StrokeKind, Vec2, vec2};

use super::{Overlay, Palette, Pane, shapes, text};

/// Below this size in points, cells are plain squares in one mesh.
const DETAILED: f32 = 13.0;
/// From this size on, a cell has room for its value.
const ROOMY: f32 = 44.0;

/// Where a board's cells lie.
#[derive(Clone, Copy, Debug)]
pub struct Board {
    /// All of it.
    pub rect: Rect,
    /// The side of a cell.
    pub cell: f32,
}

impl Board {
    /// The largest board of so many `columns` and `rows` that is centred in `room`, with cells no larger than `most`.
    pub fn new(room: Rect, columns: usize, rows: usize, most: f32) -> Self {
        let shape = vec2(columns as f32, rows as f32);
        let cell = (room.size() / shape).min_elem().clamp(0.0, most);
        let cell = if cell >= DETAILED { cell.floor() } else { cell };
        Self { rect: Rect::from_min_size((room.center() - shape * cell / 2.0).round(), shape * cell), cell }
    }

    /// The centre of a cell.
    pub fn centre(&self, column: i32, row: i32) -> Pos2 {
        self.rect.min + vec2(column as f32 + 0.5, row as f32 + 0.5) * self.cell
    }

    /// A cell, less the gap around it.
    pub fn square(&self, column: i32, row: i32) -> Rect {
        let gap = if self.is_detailed() { (self.cell * 0.045).clamp(1.0, 3.0).round() } else { 0.0 };
        Rect::from_center_size(self.centre(column, row), Vec2::splat(self.cell - gap))
    }

    /// The column and row at `point`.
    pub fn cell_at(&self, point: Pos2) -> (i32, i32) {
        let cell = ((point - self.rect.min) / self.cell).floor();
        (cell.x as i32, cell.y as i32)
    }

    /// The radius of a cell's corners.
    pub fn rounding(&self) -> f32 {
        self.cell * 0.11
    }

    /// Whether cells are large enough for round corners and drawings.
    pub fn is_detailed(&self) -> bool {
        self.cell >= DETAILED
    }
}

/// Paints cells. Small ones are gathered into one mesh, which goes to the screen when this is dropped.
pub struct Cells<'a> {
    painter: &'a Painter,
    board: Board,
    mesh: Mesh,
}

impl<'a> Cells<'a> {
    /// Begins painting `board`.
    pub fn new(painter: &'a Painter, board: Board) -> Self {
        Self { painter, board, mesh: Mesh::default() }
    }

    /// Fills a `square` with one colour.
    pub fn fill(&mut self, square: Rect, colour: Color32) {
        if self.board.is_detailed() {
            self.painter.rect_filled(square, self.board.rounding(), colour);
        } else {
            self.mesh.add_colored_rect(square, colour);
        }
    }

    /// Paints `row` of the pane's table on a `square`. Each action has the way it points, or none if it stays put.
    pub fn row(&mut self, square: Rect, pane: &Pane, row: Option<u32>, ways: &[Option<Vec2>]) {
        let (painter, palette) = (self.painter, pane.palette);
        match row.filter(|&row| pane.is_visited(row)) {
            _ if pane.overlay == Overlay::Nothing => self.fill(square, palette.well),
            None if self.board.is_detailed() => unvisited(painter, square, palette),
            None => self.fill(square, palette.blank),
            Some(row) if pane.overlay == Overlay::Actions && self.board.is_detailed() => {
                self.wedges(square, pane, row, ways)
            }
            Some(row) => {
                self.fill(square, pane.value_colour(pane.table.max(row)));
                self.arrows(square, pane, row, ways);
            }
        }
        let Some(row) = row.filter(|_| self.board.is_detailed()) else { return };
        if pane.is_shaded(row) {
            shapes::hatch(painter, square.shrink(1.5), palette.bad.gamma_multiply(0.4));
        }
        if let Some((_, action)) = pane.changed.filter(|changed| changed.0 == row) {
            let stroke = Stroke::new((self.board.cell * 0.05).clamp(2.0, 4.0), palette.spark);
            painter.rect_stroke(square, self.board.rounding(), stroke, StrokeKind::Inside);
            if let Some(way) = ways[action] {
                let (edge, along) =
                    (square.center() + way * (square.width() / 2.0 - stroke.width), way.rot90() * square.width() * 0.3);
                painter.line_segment([edge - along, edge + along], Stroke::new(stroke.width * 2.0, palette.spark));
            }
        }
    }

    /// An arrow for every best action, which grows with the lead that it has over the rest.
    fn arrows(&mut self, square: Rect, pane: &Pane, row: u32, ways: &[Option<Vec2>]) {
        let (best, cell, ink) = (pane.table.best(row), self.board.cell, pane.palette.ink);
        let confidence = pane.scale.confidence(pane.table, row);
        let centre = square.center() - vec2(0.0, if cell >= ROOMY { cell * 0.06 } else { 0.0 });
        let (reach, colour) = (cell * (0.12 + 0.14 * confidence), ink.gamma_multiply(0.45 + 0.45 * confidence));
        for way in best.iter().map(|action| ways[action]) {
            match way {
                Some(way) if !self.board.is_detailed() => {
                    let (first, reach) = (self.mesh.vertices.len() as u32, reach * 1.5);
                    for corner in [way, way.rot90() * 0.7 - way * 0.6, -way.rot90() * 0.7 - way * 0.6] {
                        self.mesh.colored_vertex(centre + corner * reach, colour);
                    }
                    self.mesh.add_triangle(first, first + 1, first + 2);
                }
                Some(way) if best.len() == 1 => {
                    let width = (cell * (0.028 + 0.03 * confidence)).max(1.3);
                    shapes::arrow(self.painter, centre - way * reach, centre + way * reach, width, colour);
                }
                Some(way) => shapes::arrow(
                    self.painter,
                    centre + way * cell * 0.04,
                    centre + way * cell * 0.22,
                    (cell * 0.024).max(1.0),
                    colour,
                ),
                None if self.board.is_detailed() => {
                    self.painter.circle_stroke(centre, reach * 0.45, Stroke::new((cell * 0.04).max(1.2), colour));
                }
                None => {}
            }
        }
        if cell >= ROOMY {
            let (at, font) =
                (square.center_bottom() - vec2(0.0, cell * 0.045), text::regular((cell * 0.19).clamp(9.5, 14.0)));
            self.painter.text(
                at,
                Align2::CENTER_BOTTOM,
                text::brief(pane.table.max(row)),
                font,
                ink.gamma_multiply(0.85),
            );
        }
    }

    /// A wedge for each action that points somewhere, in the colour of its value.
    fn wedges(&mut self, square: Rect, pane: &Pane, row: u32, ways: &[Option<Vec2>]) {
        let (centre, half, palette) = (square.center(), square.width() / 2.0, pane.palette);
        self.fill(square, palette.blank);
        for (action, way) in pane.table.legal(row).iter().filter_map(|action| Some((action, ways[action]?))) {
            let (value, tried) = (pane.table.get(row, action), pane.table.visits(row, action) > 0);
            let corners = vec![centre, centre + (way + way.rot90()) * half, centre + (way - way.rot90()) * half];
            let fill = if tried { pane.value_colour(value) } else { palette.blank };
            self.painter.add(Shape::convex_polygon(corners.clone(), fill, Stroke::NONE));
            self.painter.line_segment([centre, corners[1]], Stroke::new(1.0, palette.card));
            self.painter.line_segment([centre, corners[2]], Stroke::new(1.0, palette.card));

            let (at, size, is_best) =
                (centre + way * half * 0.6, self.board.cell * 0.155, pane.table.best(row).contains(action));
            if self.board.cell >= ROOMY + 6.0 {
                let (font, ink) = if is_best {
                    (text::bold(size), palette.ink)
                } else {
                    (text::regular(size), palette.ink.gamma_multiply(0.7))
                };
                text::centred(
                    self.painter,
                    at,
                    text::brief(value).replacen("0.", ".", usize::from(value.abs() < 1.0)),
                    font,
                    ink,
                );
            } else if is_best {
                self.painter.circle_filled(at, self.board.cell * 0.06, palette.ink);
            }
        }
    }
}

impl Drop for Cells<'_> {
    fn drop(&mut self) {
        self.painter.add(std::mem::take(&mut self.mesh));
    }
}

/// A state that was never visited: hollow, where one that is worth zero is filled grey.
pub fn unvisited(painter: &Painter, square: Rect, palette: &Palette) {
    painter.rect(square, square.width() * 0.11, palette.blank, Stroke::new(1.0, palette.line), StrokeKind::Inside);
}

/// Floats the reward of the pane's last step up from `at`, unless it is the `usual` one.
pub fn reward_pop(painter: &Painter, at: Pos2, size: f32, pane: &Pane, usual: f64) {
    const SECONDS: f32 = 0.9;
    let Some(last) = pane.trail.last().filter(|last| last.outcome.reward != usual && pane.since < SECONDS) else {
        return;
    };
    let (share, palette) = (pane.since / SECONDS, pane.palette);
    let (colour, opacity) =
        (if last.outcome.reward > usual { palette.good } else { palette.bad }, (3.0 * (1.0 - share)).min(1.0));
    let words = painter.layout_no_wrap(
        text::signed(last.outcome.reward),
        text::bold(15.0),
        palette.card.gamma_multiply(opacity),
    );
    let rect = Rect::from_center_size(at - vec2(0.0, size * (0.55 + 0.25 * share)), words.size());
    painter.rect_filled(rect.expand2(vec2(7.0, 2.0)), 11, colour.gamma_multiply(opacity));
    painter.galley(rect.min, words, colour);
}
