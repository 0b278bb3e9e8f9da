//! Axes for a small chart that a view draws on the stage. The charts of curves are in `ui`.

use std::ops::RangeInclusive;

use bevy_egui::egui::{Align2, Color32, Mesh, Painter, Pos2, Rect, Stroke, StrokeKind, pos2, remap, vec2};

use super::{Palette, text};

/// The room above the plot for its title, to its left for numbers, and under it for numbers and a name.
const MARGINS: (f32, f32, f32) = (20.0, 32.0, 30.0);
/// The least distance between two numbers along the horizontal axis, and along the vertical one.
const TICK_ROOM: (f32, f32) = (44.0, 26.0);

/// A rectangle on screen that stands for two ranges of numbers.
#[derive(Clone, Debug)]
pub struct Plot {
    /// The area within the axes.
    pub rect: Rect,
    /// The numbers from its left edge to its right.
    pub x: RangeInclusive<f64>,
    /// The numbers from its bottom edge to its top.
    pub y: RangeInclusive<f64>,
}

impl Plot {
    /// A plot that fills `room` together with its title and axes.
    pub fn new(room: Rect, x: RangeInclusive<f64>, y: RangeInclusive<f64>) -> Self {
        let (top, left, bottom) = MARGINS;
        let corner = room.min + vec2(left, top);
        Self { rect: Rect::from_min_max(corner, (room.max - vec2(8.0, bottom)).max(corner + vec2(1.0, 1.0))), x, y }
    }

    /// Where the point (`x`, `y`) is on screen.
    pub fn at(&self, x: f64, y: f64) -> Pos2 {
        let (across, up) = self.edges();
        pos2(remap(x, self.x.clone(), across) as f32, remap(y, self.y.clone(), up) as f32)
    }

    /// The numbers at a `point` of the screen.
    pub fn numbers(&self, point: Pos2) -> (f64, f64) {
        let (across, up) = self.edges();
        (remap(point.x.into(), across, self.x.clone()), remap(point.y.into(), up, self.y.clone()))
    }

    /// The square of side 1 around (`x`, `y`), for a map of whole numbers.
    pub fn cell(&self, x: f64, y: f64) -> Rect {
        Rect::from_two_pos(self.at(x - 0.5, y - 0.5), self.at(x + 0.5, y + 0.5))
    }

    /// Draws the `title`, round numbers and grid lines for both axes, and what the horizontal one is `of`. Gives the room
    /// that is left beside the title.
    pub fn axes(&self, painter: &Painter, title: &str, of: &str, palette: &Palette) -> Rect {
        let (rect, font, line) = (self.rect, text::regular(11.0), Stroke::new(1.0, palette.line));
        let above = rect.left_top() - vec2(0.0, 5.0);
        let title =
            text::within(painter, above, Align2::LEFT_BOTTOM, title, text::bold(12.5), rect.width(), palette.ink);
        self.vertical_axis(painter, palette);
        painter.hline(rect.x_range(), rect.bottom(), line);
        for x in ticks(&self.x, rect.width() / TICK_ROOM.0) {
            let at = self.at(x, *self.y.start());
            painter.vline(at.x, at.y..=at.y + 3.0, line);
            painter.text(at + vec2(0.0, 3.0), Align2::CENTER_TOP, text::figure(x), font.clone(), palette.faint);
        }
        let below = rect.center_bottom() + vec2(0.0, 16.0);
        text::within(painter, below, Align2::CENTER_TOP, of, font, rect.width(), palette.faint);
        Rect::from_x_y_ranges(title.right() + 12.0..=rect.right(), title.y_range())
    }

    /// Draws only the round numbers of the vertical axis, with their grid lines.
    pub fn vertical_axis(&self, painter: &Painter, palette: &Palette) {
        let (rect, font) = (self.rect, text::regular(11.0));
        for y in ticks(&self.y, rect.height() / TICK_ROOM.1) {
            let at = self.at(*self.x.start(), y);
            painter.hline(rect.x_range(), at.y, Stroke::new(1.0, palette.line.gamma_multiply(0.6)));
            painter.text(at - vec2(5.0, 0.0), Align2::RIGHT_CENTER, text::figure(y), font.clone(), palette.faint);
        }
    }

    fn edges(&self) -> (RangeInclusive<f64>, RangeInclusive<f64>) {
        let rect = self.rect;
        (rect.left().into()..=rect.right().into(), rect.bottom().into()..=rect.top().into())
    }
}

/// Fills the `cells` of a framed `area` with their colours. The rest of it is blank.
pub fn heat_map(painter: &Painter, area: Rect, cells: impl Iterator<Item = (Rect, Color32)>, palette: &Palette) {
    let mut mesh = Mesh::default();
    mesh.add_colored_rect(area, palette.blank);
    cells.for_each(|(cell, colour)| mesh.add_colored_rect(cell, colour));
    painter.add(mesh);
    painter.rect_stroke(area, 0, Stroke::new(1.0, palette.line), StrokeKind::Outside);
}

/// Round numbers within `range`, with at `most` so many gaps between them.
pub fn ticks(range: &RangeInclusive<f64>, most: f32) -> impl Iterator<Item = f64> + use<> {
    let least = (range.end() - range.start()).max(1e-9) / f64::from(most.clamp(1.0, 6.0));
    let unit = 10f64.powf(least.log10().floor());
    let gap = [1.0, 2.0, 5.0].map(|step| step * unit).into_iter().find(|&gap| gap >= least).unwrap_or(10.0 * unit);
    let (first, last) = ((range.start() / gap - 1e-9).ceil() as i64, (range.end() / gap + 1e-9).floor() as i64);
    (first..=last).map(move |tick| tick as f64 * gap)
}
