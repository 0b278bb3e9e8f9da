//! Blackjack: the cards on a table, beside the classic strategy charts.

mod charts;
mod deal;
mod felt;

use bevy_egui::egui::{Rect, Ui, vec2};

use crate::{
    render::{Overlay, Pane, View, shapes},
    worlds::{CompiledRule, blackjack::Blackjack},
};

const GAP: f32 = 14.0;
/// In a narrower pane, the charts go under the table.
const WIDE: f32 = 420.0;

impl View for Blackjack {
    fn height(&self, width: f32) -> f32 {
        if width < WIDE { 490.0 } else { (width * 0.4).max(290.0) }
    }

    fn draw(compiled: &CompiledRule<Self>, ui: &mut Ui, room: Rect, pane: &Pane) {
        let Some(deal) = deal::Deal::of(compiled, pane) else { return };
        let room = room.shrink(2.0);
        let (felt, charts) = if pane.overlay == Overlay::Nothing {
            return felt::draw(ui.painter(), shapes::fit(room, vec2(1.5, 1.0)), pane, &deal);
        } else if room.width() > room.height() * 1.1 {
            let room = shapes::at_most(room, vec2(room.height() * 4.2, f32::MAX));
            let (left, right) = room.split_left_right_at_fraction(0.36);
            (left, right.with_min_x((right.left() + GAP).min(right.right())))
        } else {
            let (top, bottom) = room.split_top_bottom_at_fraction(0.38);
            (top, bottom.with_min_y((bottom.top() + GAP / 2.0).min(bottom.bottom())))
        };
        felt::draw(ui.painter(), felt, pane, &deal);
        charts::draw(compiled, ui, charts, pane, &deal);
    }
}
