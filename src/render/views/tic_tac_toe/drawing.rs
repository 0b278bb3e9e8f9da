//! One board, at any size.

use bevy_egui::egui::{
    Align2, Color32, CursorIcon, Painter, Pos2, Rect, Sense, Stroke, StrokeKind, Ui, WidgetInfo, WidgetType, vec2,
};

use crate::{
    learn::replay::Appraisal,
    render::{Palette, Scale, board, mix, shapes, text},
    words::count,
    worlds::tic_tac_toe::{ACTIONS, Board, CELLS, Ending, Mark},
};

/// A board, and all that is shown on it.
#[derive(Clone, Copy)]
pub struct Drawing<'a> {
    /// The board.
    pub board: Board,
    /// The board before the last move. Marks that it lacks are animated.
    pub before: Board,
    /// How far those have come, from 0 to 1.
    pub blend: f32,
    /// What to write in the free cells.
    pub values: Option<Appraisal>,
    /// Whether their counts are real ones, to be shown.
    pub counts: bool,
    /// The colours of the values.
    pub scale: Scale,
    /// The cell whose value was just updated.
    pub changed: Option<usize>,
    /// The colour of X.
    pub colour: Color32,
    /// The theme's colours.
    pub palette: &'a Palette,
}

impl<'a> Drawing<'a> {
    /// The bare `board`, at rest.
    pub fn new(board: Board, colour: Color32, palette: &'a Palette) -> Self {
        let scale = Scale { low: -1.0, high: 1.0 };
        Self { board, before: board, blend: 1.0, values: None, counts: true, scale, changed: None, colour, palette }
    }

    /// Paints it in `room`.
    pub fn paint(&self, painter: &Painter, room: Rect) {
        let (grid, palette) = (board::Board::new(room, 3, 3, f32::MAX), self.palette);
        let best: Vec<usize> = self.values.iter().flat_map(Appraisal::best).collect();
        // On a board of zeros every cell is tied for best, so none is outlined.
        let is_known = self.values.iter().flat_map(|values| values.0).flatten().any(|entry| entry.0 != 0.0);
        let ground = mix(palette.well, palette.line, if grid.cell < 20.0 { 0.7 } else { 0.0 });
        let line = self.board.line().filter(|_| self.blend >= 1.0);
        for cell in 0..CELLS {
            let (square, rounding) = (square(grid, cell), grid.rounding());
            let tint = if self.board.ending() == Some(Ending::Win) { palette.good } else { palette.bad };
            match self.values.filter(|_| self.board.moves().contains(cell)) {
                Some(values) => self.value(painter, square, cell, values.0[cell]),
                None if line.is_some_and(|line| line.contains(&cell)) => {
                    painter.rect_filled(square, rounding, mix(palette.card, tint, 0.3));
                }
                None => drop(painter.rect_filled(square, rounding, ground)),
            }
            if let Some(mark) = self.board.0[cell] {
                self.mark(painter, square, mark, self.before.0[cell].is_none());
            }
            let is_best = is_known && best.contains(&cell);
            if let Some(colour) =
                (self.changed == Some(cell)).then_some(palette.spark).or(is_best.then_some(palette.ink))
            {
                painter.rect_stroke(
                    square,
                    rounding,
                    Stroke::new((grid.cell * 0.028).max(2.0), colour),
                    StrokeKind::Inside,
                );
            }
        }
    }

    /// The free cell that was clicked, if one was.
    pub fn clicked(&self, ui: &Ui, room: Rect) -> Option<usize> {
        let grid = board::Board::new(room, 3, 3, f32::MAX);
        let is_clicked = |&cell: &usize| {
            let response = ui.interact(square(grid, cell), ui.id().with(("cell", cell)), Sense::click());
            let name = || format!("Row {}, column {}", cell / 3 + 1, cell % 3 + 1);
            response.widget_info(|| WidgetInfo::labeled(WidgetType::Button, true, name()));
            if response.hovered() || response.has_focus() {
                let stroke = Stroke::new(2.5, self.palette.accent);
                ui.painter().rect_stroke(response.rect, grid.rounding(), stroke, StrokeKind::Inside);
            }
            response.on_hover_cursor(CursorIcon::PointingHand).clicked()
        };
        self.board.moves().iter().filter(is_clicked).last()
    }

    fn value(&self, painter: &Painter, square: Rect, cell: usize, entry: Option<(f64, u64)>) {
        let (palette, side) = (self.palette, square.width());
        let small = text::regular((side * 0.13).clamp(9.5, 14.0));
        let Some((value, rows @ 1..)) = entry else {
            board::unvisited(painter, square, palette);
            text::centred(painter, square.center(), ACTIONS[cell], small, palette.faint);
            return;
        };
        painter.rect_filled(square, side * 0.11, self.scale.colour(value, palette));
        let (quiet, size) = (palette.ink.gamma_multiply(0.82), (side * 0.22).clamp(10.0, 26.0));
        let figure = if value.abs() < 10.0 { text::number(value, 3) } else { text::brief(value) };
        let is_named = side >= 72.0;
        let middle = square.center() - vec2(0.0, if is_named || !self.counts { 0.0 } else { side * 0.1 });
        text::centred(painter, middle, figure, text::bold(size), palette.ink);
        if self.counts {
            text::centred(painter, middle + vec2(0.0, side * 0.25), format!("×{}", count(rows)), small.clone(), quiet);
        }
        if is_named {
            painter.text(square.min + vec2(0.1, 0.07) * side, Align2::LEFT_TOP, ACTIONS[cell], small, quiet);
        }
    }

    /// X is a cross and B a ring. New ones grow in, X first.
    fn mark(&self, painter: &Painter, square: Rect, mark: Mark, is_new: bool) {
        let delay = if mark == Mark::B && self.before.0.iter().flatten().count().is_multiple_of(2) { 1.0 } else { 0.0 };
        let grown = if is_new { shapes::ease((2.0 * self.blend - delay).clamp(0.0, 1.0)) } else { 1.0 };
        let (centre, size) = (square.center(), square.width() * grown);
        let width = (size * 0.1).max(1.5 * grown);
        if mark == Mark::B {
            painter.circle_stroke(centre, size * 0.22, Stroke::new(width, self.palette.faint));
            return;
        }
        for arm in [vec2(0.22, 0.22), vec2(0.22, -0.22)] {
            let ends: [Pos2; 2] = [centre - arm * size, centre + arm * size];
            painter.line_segment(ends, Stroke::new(width, self.colour));
            for end in ends {
                painter.circle_filled(end, width / 2.0, self.colour);
            }
        }
    }
}

fn square(grid: board::Board, cell: usize) -> Rect {
    grid.square(cell as i32 % 3, cell as i32 / 3).shrink(if grid.is_detailed() { 0.0 } else { 0.5 })
}
