//! Pieces that the exact check, the check of a log and the summary all show.

use bevy_egui::egui::{
    Align, Align2, Button, Color32, Label, Layout, Rect, Response, RichText, Sense, Ui, UiBuilder, vec2,
};

use crate::{
    markov::{Possibility, Verdict},
    render::{Palette, mix, text},
    ui::{
        spoken,
        widgets::{self, GAP},
    },
    words::percent,
};

/// The most bars of one prediction.
const BARS: usize = 6;
/// Below this width in points, things stand one above the other.
const NARROW: f32 = 620.0;

/// The words and colour of a `verdict`, or of one that is not in yet.
pub fn badge(verdict: Option<Verdict>, palette: &Palette) -> (String, Color32) {
    match verdict {
        None => ("Checking…".to_owned(), palette.faint),
        Some(verdict @ Verdict::Markov) => (format!("✓ {}", verdict.title()), palette.good),
        Some(verdict @ Verdict::NotMarkov) => (format!("✗ {}", verdict.title()), palette.bad),
        Some(verdict) => (verdict.title().to_owned(), palette.faint),
    }
}

/// A verdict in large type, after whatever is to `lead` its line, with its `explanation`.
pub fn headline(ui: &mut Ui, lead: impl FnOnce(&mut Ui), verdict: Option<Verdict>, subject: &str, explanation: &str) {
    let (label, colour) = badge(verdict, Palette::of(ui));
    ui.horizontal_wrapped(|ui| {
        lead(ui);
        ui.label(widgets::strong(label, 19.0).color(colour));
        if widgets::text_width(ui, subject, text::regular(13.5)) > ui.available_size_before_wrap().x {
            ui.end_row();
        }
        ui.label(RichText::new(subject).weak());
    });
    if !explanation.is_empty() {
        ui.label(explanation);
    }
}

/// A button that applies a repair. If it `leads`, it has the accent colour, and the next one does not lead.
pub fn repair_button(ui: &mut Ui, label: &str, leads: &mut bool) -> Response {
    let label = widgets::strong(label, 13.5);
    let button = if std::mem::take(leads) { widgets::accent_button(ui, label) } else { Button::new(label) };
    ui.add(button.min_size(vec2(0.0, 28.0)))
}

/// Whether there is no room for [`columns`] side by side.
pub fn is_narrow(ui: &Ui) -> bool {
    ui.available_width() < NARROW
}

/// Calls `contents` for each of `count` columns, which are stacked where there is no room.
pub fn columns(ui: &mut Ui, count: usize, mut contents: impl FnMut(&mut Ui, usize)) {
    if is_narrow(ui) {
        for index in 0..count {
            ui.add_space(if index > 0 { GAP } else { 0.0 });
            ui.push_id(index, |ui| contents(ui, index));
        }
        return;
    }
    let (room, gap) = (ui.available_rect_before_wrap(), 2.4 * GAP);
    let (pitch, mut used) = ((room.width() + gap) / count as f32, room.with_max_y(room.top()));
    for index in 0..count {
        let rect = Rect::from_min_size(room.min + vec2(pitch * index as f32, 0.0), vec2(pitch - gap, room.height()));
        let mut column =
            ui.new_child(UiBuilder::new().id_salt(index).max_rect(rect).layout(Layout::top_down(Align::Min)));
        contents(&mut column, index);
        used.max.y = used.max.y.max(column.min_rect().bottom());
    }
    ui.advance_cursor_after_rect(used);
}

/// The heading of one of a witness's two histories.
pub fn history_heading(ui: &mut Ui, side: usize, words: Label) {
    ui.horizontal(|ui| {
        let (palette, rect) = (Palette::of(ui), ui.allocate_space(vec2(22.0, 22.0)).1);
        ui.painter().circle_filled(rect.center(), 11.0, palette.accent);
        text::centred(ui.painter(), rect.center(), ["A", "B"][side], text::bold(13.0), palette.on_accent);
        ui.add(words);
    });
}

/// The height that [`bars`] takes.
pub fn bars_height(possibilities: &[Possibility]) -> f32 {
    28.0 * possibilities.len().min(BARS + 1) as f32
}

/// The prediction of one `side` of a witness. Both sides list the same possibilities, so that they can be compared.
pub fn bars(ui: &mut Ui, possibilities: &[Possibility], side: usize) {
    let (shown, rest) = Possibility::leading(possibilities, BARS);
    let rows = shown.iter().map(|it| (it.label(), it.probabilities)).chain(rest.map(|it| ("others".to_owned(), it)));
    for (label, shares) in rows {
        let (label, share) = (label.replace("reward -", "reward −"), shares[side]);
        spoken::read_out(ui, |ui| bar(ui, &label, &percent(share), share, Palette::of(ui).accent));
    }
}

/// A bar that is a `share` full, with a `label` and a `figure` written over it.
pub fn bar(ui: &mut Ui, label: &str, figure: &str, share: f64, colour: Color32) {
    let (rect, response) = ui.allocate_exact_size(vec2(ui.available_width(), 22.0), Sense::hover());
    let (palette, painter) = (Palette::of(ui), ui.painter());
    painter.rect_filled(rect, 5, palette.well);
    if share > 0.0 {
        let filled = rect.with_max_x(rect.left() + (rect.width() * share.min(1.0) as f32).max(3.0));
        painter.rect_filled(filled, 5, mix(palette.card, colour, if palette.dark { 0.45 } else { 0.34 }));
    }
    let ink = if share > 0.0 { palette.ink } else { palette.faint };
    let edge = painter.text(rect.right_center() - vec2(8.0, 0.0), Align2::RIGHT_CENTER, figure, text::bold(13.0), ink);
    let painter = painter.with_clip_rect(rect.with_max_x(edge.left() - 6.0));
    let words = painter.text(rect.left_center() + vec2(8.0, 0.0), Align2::LEFT_CENTER, label, text::regular(12.5), ink);
    if words.right() > edge.left() - 6.0 {
        response.on_hover_text(label);
    }
}
