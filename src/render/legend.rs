//! A key to the marks of a small chart. The key to the value colours is in [`Scale`](super::Scale).

use bevy_egui::egui::{Color32, Painter, Pos2, Rect, Shape, Stroke, StrokeKind, Vec2, pos2, vec2};

use super::{Palette, text};

/// The height of one line of a key.
pub const LINE: f32 = 14.0;
const GAP: f32 = 9.0;

/// How something is drawn on a chart.
#[derive(Clone, Copy, Debug)]
pub enum Mark {
    /// A solid line.
    Line,
    /// A dashed line.
    Dashes,
    /// A dot.
    Dot,
    /// A line that ends in a crossbar.
    Whisker,
    /// A filled square.
    Swatch,
    /// The outline of a square.
    Frame,
}

impl Mark {
    fn width(self) -> f32 {
        match self {
            Self::Line | Self::Dashes | Self::Whisker => 13.0,
            Self::Dot | Self::Swatch | Self::Frame => 9.0,
        }
    }

    fn draw(self, painter: &Painter, left: Pos2, colour: Color32) {
        let right = left + vec2(self.width(), 0.0);
        let (square, thin) =
            (Rect::from_center_size(left.lerp(right, 0.5), Vec2::splat(9.0)), Stroke::new(1.4, colour));
        painter.extend(match self {
            Self::Line => vec![Shape::line_segment([left, right], (2.2, colour))],
            Self::Dashes => Shape::dashed_line(&[left, right], thin, 5.0, 3.0),
            Self::Dot => vec![Shape::circle_filled(square.center(), 4.0, colour)],
            Self::Whisker => {
                vec![Shape::line_segment([left, right], thin), Shape::vline(right.x, square.y_range(), thin)]
            }
            Self::Swatch => vec![Shape::rect_filled(square, 2, colour)],
            Self::Frame => vec![Shape::rect_stroke(square, 2, thin, StrokeKind::Inside)],
        });
    }
}

/// Draws each mark in its colour before what it means, line by line from the top left of `room`. Those that do not fit
/// are left out, so the most needed should come first.
pub fn draw<'a>(
    painter: &Painter,
    room: Rect,
    entries: impl IntoIterator<Item = (Mark, Color32, &'a str)>,
    palette: &Palette,
) {
    let mut at = room.left_top() + vec2(0.0, LINE / 2.0);
    for (mark, colour, meaning) in entries {
        let words = painter.layout_no_wrap(meaning.to_owned(), text::regular(11.0), palette.faint);
        let (indent, size) = (mark.width() + 4.0, words.size());
        if at.x + indent + size.x > room.right() {
            at = pos2(room.left(), at.y + LINE);
        }
        if at.y > room.bottom() || indent + size.x > room.width() {
            return;
        }
        mark.draw(painter, at, colour);
        painter.galley(at + vec2(indent, -size.y / 2.0), words, palette.faint);
        at.x += indent + size.x + GAP;
    }
}
