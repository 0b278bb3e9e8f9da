//! The map as text, to paste or copy, with a picture of how it was understood.

use bevy_egui::egui::{Button, Key, RichText, ScrollArea, TextEdit, Ui, text::CCursor, text::CCursorRange};

use super::{EditedMap, drawing};
use crate::{
    mdp::Invalid,
    render::{Palette, board::Board},
    ui::{spoken, widgets},
    worlds::grid::draft::Draft,
};

const LEGEND: &str =
    ". floor   # wall   S start   G goal   K key   D door   A B C checkpoints   X trap   H hole   ~ cliff";

/// Text that may be a map.
pub struct Text {
    typed: String,
    read: Result<Draft, Invalid>,
    is_new: bool,
}

impl Text {
    /// `typed`, as a new map for the world of `draft`.
    pub fn new(typed: String, draft: &Draft) -> Self {
        Self { read: draft.pasted(&typed), typed, is_new: true }
    }

    /// Whether the text is just that of `draft`.
    pub fn is_map_of(&self, draft: &Draft) -> bool {
        self.typed.lines().eq(draft.text().lines())
    }
}

/// Shows the `text`, if there is any.
pub fn show(ui: &Ui, map: &mut EditedMap, text: &mut Option<Text>) {
    let Some(open) = text else { return };
    let modal = widgets::modal(ui.ctx(), "map as text").show(ui.ctx(), |ui| {
        let window = ui.ctx().viewport_rect();
        ui.set_width((window.width() - 60.0).clamp(40.0, 460.0));
        ui.heading("The map as text");
        ui.label("Paste rows of letters, or a list such as FrozenLake's. In a table, numbers such as +1 are exits.");
        let height = (window.height() * 0.24).min(180.0);
        ScrollArea::both().max_height(height).min_scrolled_height(height).show(ui, |ui| field(ui, open, &map.draft));
        ui.label(widgets::quiet(LEGEND.replace(' ', "\u{a0}").replace("\u{a0}\u{a0}\u{a0}", "   ")));
        preview(ui, &open.read, height * 0.8);
        ui.horizontal(|ui| {
            let accepted = ui.add_enabled(open.read.is_ok(), Button::new("Use this map")).clicked();
            if accepted && let Ok(draft) = map.draft.pasted(&open.typed) {
                map.draft = draft;
            }
            if ui.button("Copy").clicked() {
                ui.ctx().copy_text(open.typed.clone());
            }
            ui.button("Cancel").clicked() || accepted
        })
        .inner
    });
    // A stray click beside the dialog must not lose what was typed.
    if modal.inner || ui.input(|input| input.key_pressed(Key::Escape)) {
        *text = None;
    }
}

fn field(ui: &mut Ui, text: &mut Text, draft: &Draft) {
    let field = TextEdit::multiline(&mut text.typed).code_editor().lock_focus(false).desired_width(f32::INFINITY);
    let mut field = field.min_size(ui.available_size()).show(ui);
    spoken::name(&field.response, "The map as text");
    if field.response.changed() {
        text.read = draft.pasted(&text.typed);
    }
    // It opens with everything selected, so that one paste replaces the map.
    if !ui.is_sizing_pass() && std::mem::take(&mut text.is_new) {
        let all = CCursorRange::two(CCursor::new(text.typed.chars().count()), CCursor::new(0));
        field.state.cursor.set_char_range(Some(all));
        field.state.store(ui.ctx(), field.response.id);
        field.response.request_focus();
    }
}

fn preview(ui: &mut Ui, read: &Result<Draft, Invalid>, height: f32) {
    let (room, palette) = (widgets::strip(ui, height), Palette::of(ui));
    match read {
        Ok(draft) => {
            let board = Board::new(room, draft.width(), draft.height(), 36.0);
            drawing::draw(&ui.painter_at(room), board, draft, None, palette);
        }
        Err(fault) => drop(widgets::card(ui, room, |ui| {
            ui.label(RichText::new(format!("Not ready: {fault}.")).color(palette.bad))
        })),
    }
}
