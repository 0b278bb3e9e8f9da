//! The sheet of every key.

use bevy::prelude::World;
use bevy_egui::egui::{Align2, Context, Rect, ScrollArea, Stroke, StrokeKind, Ui, vec2};

use super::{access::Access, command::SHEET, widgets};
use crate::render::{Palette, text};

/// Keys that belong to widgets and to the map editor.
const OTHERS: [(&str, &str); 5] = [
    ("Ctrl V", "Paste a map, on the Map tab"),
    ("Page Up, Down", "Scroll"),
    ("Tab", "Move between controls"),
    ("Esc", "Leave a control, or close this"),
    ("Ctrl Z, Ctrl Y", "Undo and redo on the map"),
];

pub fn show(context: &Context, world: &mut World) {
    if !world.interface().help {
        return;
    }
    let rows: Vec<(&str, &str)> =
        SHEET.iter().map(|row| (row.1, row.2)).filter(|row| !row.0.is_empty()).chain(OTHERS).collect();
    let window = context.viewport_rect().size();
    let columns = if window.x >= 760.0 { 2 } else { 1 };
    let sheet = widgets::modal(context, "keys").show(context, |ui| {
        ui.set_width((350.0 * columns as f32).min(window.x - 56.0));
        ui.heading("Keys");
        ScrollArea::vertical().max_height(window.y - 150.0).show(ui, |ui| {
            ui.columns(columns, |uis| {
                for (ui, rows) in uis.iter_mut().zip(rows.chunks(rows.len().div_ceil(columns))) {
                    rows.iter().for_each(|&(keys, label)| row(ui, keys, label));
                }
            });
        });
        ui.button("Close").clicked()
    });
    if sheet.inner || sheet.should_close() {
        world.interface_mut().help = false;
    }
}

fn row(ui: &mut Ui, keys: &str, label: &str) {
    let (palette, rect) = (Palette::of(ui), widgets::strip(ui, 22.0));
    let width = widgets::text_width(ui, keys, text::bold(11.5)) + 14.0;
    let cap = Rect::from_min_size(rect.left_top() + vec2(98.0 - width.max(22.0), 0.0), vec2(width.max(22.0), 22.0));
    ui.painter().rect(cap, 5, palette.well, Stroke::new(1.0, palette.line), StrokeKind::Inside);
    text::centred(ui.painter(), cap.center(), keys, text::bold(11.5), palette.ink);
    ui.painter().text(
        rect.left_center() + vec2(108.0, 0.0),
        Align2::LEFT_CENTER,
        label.trim_end_matches('…'),
        text::regular(13.5),
        palette.ink,
    );
}
