//! The sheet of every key.

use bevy_egui::egui::{Align2, Context, Rect, ScrollArea, Stroke, StrokeKind, Ui, vec2};

use super::{
    command::{Keys, SHEET},
    context::PanelContext,
    editor::{self, MAP_KEYS},
    interface::UiRequest,
    spoken, widgets,
};
use crate::render::{Palette, text};

const COLUMN: f32 = 350.0;
/// Keys that are no commands.
const OTHERS: [(&str, &str); 3] = [
    ("Page Up, Down", "Scroll"),
    // On a page, Tab alone leads out of the lab.
    (if cfg!(target_arch = "wasm32") { "Enter, then Tab" } else { "Tab" }, "Move between controls"),
    ("Esc", "Leave a control, or close this"),
];

pub fn show(context: &Context, cx: &PanelContext) {
    if !cx.interface().help {
        return;
    }
    let everywhere = SHEET.iter().filter(|row| row.1 != Keys::None).map(|row| (row.1.text(), row.2));
    let everywhere = everywhere.chain(OTHERS.map(|row| (row.0.to_owned(), row.1))).collect();
    let on_the_map = MAP_KEYS.iter().map(|row| (row.0.to_owned(), row.2)).collect();
    let mut groups: [(&str, Vec<(String, &str)>); 2] = [("Keys", everywhere), ("Keys on the Map tab", on_the_map)];
    if editor::shows_map(cx) {
        groups.reverse();
    }
    let window = context.viewport_rect().size();
    let columns = ((window.x - 56.0) / COLUMN).clamp(1.0, 3.0) as usize;
    let sheet = widgets::modal(context, "keys").show(context, |ui| {
        ui.set_width((COLUMN * columns as f32).min(window.x - 56.0));
        ScrollArea::vertical().max_height(window.y - 100.0).min_scrolled_height(window.y - 100.0).show(ui, |ui| {
            widgets::scroll_by_keys(ui);
            for (title, rows) in &groups {
                ui.heading(*title);
                ui.columns(columns, |uis| {
                    for (ui, rows) in uis.iter_mut().zip(rows.chunks(rows.len().div_ceil(columns))) {
                        rows.iter().for_each(|(keys, label)| spoken::read_out(ui, |ui| row(ui, keys, label)));
                    }
                });
                ui.add_space(6.0);
            }
        });
        ui.button("Close").clicked()
    });
    if sheet.inner || sheet.should_close() {
        cx.send(UiRequest::Help(false));
    }
}

fn row(ui: &mut Ui, keys: &str, label: &str) {
    let (palette, rect) = (Palette::of(ui), widgets::strip(ui, 22.0));
    let width = widgets::text_width(ui, keys, text::bold(11.5)) + 14.0;
    let cap = Rect::from_min_size(rect.left_top() + vec2(98.0 - width.max(22.0), 0.0), vec2(width.max(22.0), 22.0));
    ui.painter().rect(cap, 5, palette.well, Stroke::new(1.0, palette.line), StrokeKind::Inside);
    text::centred(ui.painter(), cap.center(), keys, text::bold(11.5), palette.ink);
    let at = rect.left_center() + vec2(108.0, 0.0);
    ui.painter().text(at, Align2::LEFT_CENTER, label.trim_end_matches('…'), text::regular(13.5), palette.ink);
}
