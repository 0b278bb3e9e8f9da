//! A board of square cells, and the marks that go on one.

mod cells;

use bevy_egui::egui::{Painter, Pos2, Rect, Stroke, StrokeKind, Ui, Vec2, vec2};

pub use cells::Cells;

use super::{Overlay, Palette, Pane, explain, mix, shapes, text};
use crate::learn::ActionValues;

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

    /// The number of a cell, row by row from 0, if it is on the board.
    pub fn index(&self, (column, row): (i32, i32)) -> Option<usize> {
        let shape = (self.rect.size() / self.cell).round();
        let (columns, rows) = (shape.x as i32, shape.y as i32);
        ((0..columns).contains(&column) && (0..rows).contains(&row)).then(|| (row * columns + column) as usize)
    }

    /// The radius of a cell's corners.
    pub fn rounding(&self) -> f32 {
        self.cell * 0.11
    }

    /// The offset of a cell's arrow from its centre. The arrow moves up when the value is written under it.
    fn lift(&self, pane: &Pane) -> Vec2 {
        vec2(0.0, if self.has_numbers(pane) { -0.08 * self.cell } else { 0.0 })
    }

    /// The offset from a cell's centre, and the scale, that keep an agent standing there clear of the cell's numbers.
    pub fn occupant(&self, pane: &Pane) -> (Vec2, f32) {
        if self.has_entries(pane) { (Vec2::splat(0.33 * self.cell), 0.5) } else { (self.lift(pane), 1.0) }
    }

    fn has_numbers(&self, pane: &Pane) -> bool {
        self.cell >= ROOMY && pane.overlay == Overlay::Values
    }

    fn has_entries(&self, pane: &Pane) -> bool {
        self.cell >= ROOMY + 6.0 && pane.overlay == Overlay::Actions
    }

    /// Whether cells are large enough for round corners and drawings.
    pub fn is_detailed(&self) -> bool {
        self.cell >= DETAILED
    }
}

/// Makes `board` answer the pointer with the values of its cells. It is number `index` of the view's boards.
pub fn explain_cells(ui: &Ui, board: Board, pane: &Pane, index: usize) {
    explain(ui, board.rect, pane, |point| {
        pane.values.at(pane.arrows().at(index, board.index(board.cell_at(point))?)?.state)
    });
}

/// A state that was never visited: hollow, where one that is worth zero is filled grey.
pub fn unvisited(painter: &Painter, square: Rect, palette: &Palette) {
    let outline = Stroke::new(1.0, mix(palette.line, palette.faint, 0.16));
    painter.rect(square, square.width() * 0.11, palette.blank, outline, StrokeKind::Inside);
}

/// A stripe of `rect` for each action, in the colour of its value. Gives the centres of the best ones.
pub fn stripes(painter: &Painter, rect: Rect, pane: &Pane, values: &ActionValues) -> Vec<(usize, Pos2)> {
    let stripes = || shapes::tiles(rect, values.actions(), 1, 0.0).enumerate();
    for (action, stripe) in stripes() {
        painter.rect_filled(stripe, 0, pane.entry_fill(values, action));
    }
    let best = stripes().filter(|stripe| values.best.contains(stripe.0));
    best.map(|(action, stripe)| (action, stripe.center())).collect()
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
    let ink = palette.card.gamma_multiply(opacity);
    let words = painter.layout_no_wrap(text::signed(last.outcome.reward), text::bold(15.0), ink);
    let centre = at - vec2(0.0, size * (0.55 + 0.25 * share));
    text::padded_tag(painter, centre, words, colour.gamma_multiply(opacity), vec2(7.0, 2.0), 11.0);
}
