//! The row below the map.

use bevy_egui::egui::{Align, Button, Label, Layout, TextFormat, Ui, text::LayoutJob};

use super::{Tools, canvas, keys::MAP_KEYS};
use crate::{
    render::{Palette, text},
    ui::{
        context::PanelContext,
        history::{self, REDO, UNDO},
        widgets,
    },
};

/// Its height, where it is wide enough for two rows.
pub const HEIGHT: f32 = 54.0;

/// From this width on, it has two rows.
const WIDE: f32 = 490.0;

/// Undo and redo, what the brush does, the zoom, and the keys.
pub fn show(ui: &mut Ui, cx: &PanelContext, tools: &mut Tools) {
    let hint = tools.brushes.hint();
    let has_room = ui.available_width() >= WIDE;
    ui.horizontal(|ui| {
        for (label, keys, edits) in [("↺ Undo", "Ctrl Z", UNDO), ("↻ Redo", "Ctrl Y", REDO)] {
            if ui.add_enabled(history::can_go(cx, edits), Button::new(label)).on_hover_text(keys).clicked() {
                history::go(cx, edits);
            }
        }
        ui.with_layout(Layout::right_to_left(Align::Center), |ui| {
            tools.camera.buttons(ui);
            if has_room {
                ui.with_layout(Layout::left_to_right(Align::Center), |ui| {
                    ui.add_space(6.0);
                    ui.add(Label::new(widgets::quiet(hint)).truncate());
                });
            }
        });
    });
    if !has_room {
        ui.label(widgets::quiet(hint));
    }
    if canvas::has_keys(ui) {
        keys(ui);
    }
}

fn keys(ui: &mut Ui) {
    if ui.memory(|memory| memory.focused().is_some()) {
        ui.label(widgets::quiet("Esc gives the arrows back to the map."));
        return;
    }
    let (palette, mut job) = (Palette::of(ui), LayoutJob::default());
    for (keys, word, _) in MAP_KEYS.iter().filter(|row| !row.1.is_empty()) {
        let keys = format!("{keys} ").replace(' ', "\u{a0}");
        job.append(&keys, 0.0, TextFormat::simple(text::bold(12.0), palette.ink));
        job.append(&format!("{word}    "), 0.0, TextFormat::simple(text::regular(12.0), palette.faint));
    }
    ui.label(job);
}
