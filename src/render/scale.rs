//! The value scale: red through grey to a blue-green, and its legend.

use bevy::prelude::Component;
use bevy_egui::egui::{Align2, Color32, Mesh, Painter, Rect, pos2, vec2};

use super::{Palette, mix, text};
use crate::learn::ValueFunction;

/// The values at the two ends of the colour scale.
#[derive(Component, Clone, Copy, Debug, PartialEq)]
pub struct Scale {
    /// The reddest.
    pub low: f64,
    /// The bluest.
    pub high: f64,
}

impl Scale {
    /// The scale for the visited states among `values`, in a world whose largest reward is `best_reward`.
    ///
    /// Where something can be won, grey is 0 and the scale is at least as wide as that prize, so that the first
    /// small values do not look like large ones. Where there are only costs, it runs from the worst value up to 0.
    pub fn of(values: &dyn ValueFunction, best_reward: f64) -> Self {
        let visited = values.visited().map(|values| values.value);
        let (least, most) =
            visited.fold((0.0, 0.0), |(least, most): (f64, f64), value| (least.min(value), most.max(value)));
        if best_reward > 0.0 || most > 0.0 {
            let bound = round_up(best_reward.max(most).max(-least));
            Self { low: -bound, high: bound }
        } else {
            Self { low: -round_up((-least).max(1.0)), high: 0.0 }
        }
    }

    /// The scale that holds both this one and the `other`.
    pub fn joined(self, other: Self) -> Self {
        let (low, high) = (self.low.min(other.low), self.high.max(other.high));
        if high > 0.0 { Self { low: low.min(-high), high: high.max(-low) } } else { Self { low, high } }
    }

    /// The colour of `value`.
    pub fn colour(&self, value: f64, palette: &Palette) -> Color32 {
        let share = ((2.0 * value - self.low - self.high) / (self.high - self.low)) as f32;
        mix(palette.values[1], palette.values[if share < 0.0 { 0 } else { 2 }], share.abs())
    }

    /// How clear a best action's `lead` over the next is on this scale, from 0 (all tied) towards 1 (far ahead).
    pub fn confidence(&self, lead: f64) -> f32 {
        (lead / (lead + 0.012 * (self.high - self.low))) as f32
    }

    /// Draws the legend, ending at the right of `room`.
    pub fn legend(&self, painter: &Painter, room: Rect, caption: &str, palette: &Palette) {
        let label = |x: f32, words: &str| {
            painter
                .text(pos2(x, room.center().y), Align2::RIGHT_CENTER, words, text::regular(11.5), palette.faint)
                .left()
        };
        let mut x = label(room.right(), "unvisited") - 5.0;
        let swatch = Rect::from_center_size(pos2(x - 6.0, room.center().y), vec2(12.0, 12.0));
        super::board::unvisited(painter, swatch, palette);

        x = label(swatch.left() - 12.0, &text::figure(self.high)) - 5.0;
        let bar = Rect::from_x_y_ranges(x - 56.0..=x, swatch.shrink(2.0).y_range());
        let mut mesh = Mesh::default();
        for (x, colour) in [bar.left(), bar.center().x, bar.right()].into_iter().zip(palette.values) {
            mesh.colored_vertex(pos2(x, bar.top()), colour);
            mesh.colored_vertex(pos2(x, bar.bottom()), colour);
        }
        (0..4).for_each(|first| mesh.add_triangle(first, first + 1, first + 2));
        painter.add(mesh);
        x = label(bar.left() - 5.0, &text::figure(self.low));
        label(x - 7.0, caption);
    }
}

/// The next round number, so that the legend does not flicker as values creep.
fn round_up(value: f64) -> f64 {
    let unit = 10f64.powf(value.max(1e-12).log10().floor());
    [1.0, 1.5, 2.0, 3.0, 4.0, 5.0, 6.0, 8.0]
        .into_iter()
        .map(|step| step * unit)
        .find(|&round| round >= value * 0.999)
        .unwrap_or(10.0 * unit)
}
