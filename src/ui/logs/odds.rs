//! Wins, draws and losses against a random B, beside the best possible.

use std::sync::LazyLock;

use bevy_egui::egui::{Align2, Rect, Ui, pos2};

use crate::{
    render::{Palette, text},
    ui::widgets,
    words::percent,
    worlds::tic_tac_toe::Odds,
};

static BEST: LazyLock<Odds> = LazyLock::new(Odds::best);

/// The height that one policy takes, with the best possible and a card's margins.
pub const HEIGHT: f32 = 150.0;

/// Fills the rest of `ui` with the odds of some named `policies`.
pub fn show(ui: &mut Ui, policies: &[(&str, Odds)]) {
    let palette = Palette::of(ui);
    ui.horizontal(|ui| {
        ui.label(widgets::strong("Against a random B", 14.0));
        ui.label(widgets::quiet("exact, over all its replies"));
    });
    let (room, painter) = (ui.available_rect_before_wrap(), ui.painter());
    let column = |index: usize| room.right() - (2 - index) as f32 * (room.width() * 0.2).min(90.0);
    let colours = [palette.good, palette.faint, palette.bad];
    for (index, title) in ["wins", "draws", "losses"].into_iter().enumerate() {
        let at = pos2(column(index), room.top() - 2.0);
        painter.text(at, Align2::RIGHT_TOP, title, text::regular(12.0), colours[index]);
    }

    let pitch = ((room.height() - 14.0) / (policies.len() + 1) as f32).min(60.0);
    for (place, &(name, odds)) in policies.iter().chain(&[("best possible", *BEST)]).enumerate() {
        let base = room.top() + 14.0 + (place as f32 + 0.5) * pitch + 3.0;
        let (font, ink) = if place < policies.len() {
            (text::bold((pitch * 0.4).clamp(13.0, 19.0)), palette.ink)
        } else {
            (text::regular(13.5), palette.faint)
        };
        let label = painter.with_clip_rect(room.with_max_x(column(0) - 62.0));
        label.text(pos2(room.left(), base - 2.0), Align2::LEFT_BOTTOM, name, text::regular(13.5), ink);
        let mut left = room.left();
        for (index, share) in [odds.win, odds.draw, odds.loss].into_iter().enumerate() {
            painter.text(pos2(column(index), base - 2.0), Align2::RIGHT_BOTTOM, percent(share), font.clone(), ink);
            let right = left + room.width() * share as f32;
            if right > left {
                painter.rect_filled(Rect::from_x_y_ranges(left..=right, base + 1.0..=base + 9.0), 1, colours[index]);
            }
            left = right;
        }
    }
}
