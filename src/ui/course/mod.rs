//! The map of the course: every scene as a picture, in chapters, with what is done marked.

mod card;
mod pictures;

use bevy::prelude::*;
use bevy_egui::egui::{Align, Context, Label, Layout, ScrollArea, Ui, vec2};

use super::{
    context::{PanelContext, StateApp},
    interface::UiRequest,
    scene_list::{self, Entry},
    widgets::{self, GAP},
};
use crate::{
    files::course::{self, BOOK, CHAPTERS},
    render::{Palette, shapes},
};
use card::Progress;
use pictures::Pictures;

pub(super) fn plugin(app: &mut App) {
    app.init_panel_state::<Pictures>();
}

const MOST_WIDTH: f32 = 1120.0;
/// The width of a chapter's words where they stand beside its cards, and the least width at which they do.
const WORDS: (f32, f32) = (210.0, 800.0);

pub fn show(context: &Context, cx: &PanelContext) {
    if !cx.interface().course {
        return;
    }
    let (window, entries) = (context.viewport_rect().size(), scene_list::entries(cx));
    let sheet = widgets::modal(context, "course").show(context, |ui| {
        ui.set_width((window.x - 56.0).min(MOST_WIDTH));
        let closes = heading(ui, cx, &entries);
        let height = (window.y - 70.0 - ui.min_rect().height()).max(40.0);
        ScrollArea::vertical().max_height(height).min_scrolled_height(height).show(ui, |ui| {
            widgets::scroll_by_keys(ui);
            let others = entries.iter().filter(|entry| !course::order().any(|name| name == entry.slot));
            let others = Vec::from_iter(others.map(|entry| (entry, "")));
            chapter(ui, cx, "Your scenes", "Those that you opened from a file or a link.", &others);
            for (number, it) in (1..).zip(CHAPTERS) {
                let entry = |name: &str| entries.iter().find(|entry| entry.slot == name);
                let scenes = it.scenes.iter().filter_map(|&(name, source)| Some((entry(name)?, source)));
                chapter(ui, cx, &format!("{number}. {}", it.title), it.summary, &Vec::from_iter(scenes));
            }
            widgets::reveal_focus(ui);
        });
        closes
    });
    if sheet.inner || sheet.should_close() {
        cx.send(UiRequest::Course(false));
    }
}

/// Says whether the map is to close.
fn heading(ui: &mut Ui, cx: &PanelContext, entries: &[Entry]) -> bool {
    let lessons = Vec::from_iter(entries.iter().filter(|entry| course::order().any(|name| name == entry.slot)));
    let done = lessons.iter().filter(|entry| Progress::of(cx, entry).is_done()).count();
    let row = ui.horizontal(|ui| {
        ui.label(widgets::strong("The course", 21.0));
        widgets::pill(ui, &format!("{done} of {} done", lessons.len()), Palette::of(ui).good);
        ui.with_layout(Layout::right_to_left(Align::Center), |ui| ui.button("Close").clicked()).inner
    });
    let words = format!("Take the scenes in this order, or pick any. Numbered examples are from {BOOK}.");
    ui.add(Label::new(widgets::quiet(words)).wrap());
    row.inner
}

/// A chapter's words, and a card for each of its `scenes` with the source of its example.
fn chapter(ui: &mut Ui, cx: &PanelContext, title: &str, summary: &str, scenes: &[(&Entry, &str)]) {
    if scenes.is_empty() {
        return;
    }
    ui.separator();
    let width = ui.available_width() - GAP;
    let words = |ui: &mut Ui| {
        ui.add_space(4.0);
        ui.add(Label::new(widgets::strong(title, 15.5)).wrap());
        ui.add(Label::new(widgets::quiet(summary).size(12.5)).wrap());
    };
    let cards = |ui: &mut Ui, width: f32| {
        let columns = ((width + GAP) / (card::LEAST_WIDTH + GAP)).clamp(1.0, 4.0) as usize;
        let (rows, height) = (scenes.len().div_ceil(columns), card::height((width + GAP) / columns as f32 - GAP));
        let rect = ui.allocate_space(vec2(width, rows as f32 * (height + GAP) - GAP)).1;
        for (rect, (entry, source)) in shapes::tiles(rect, columns, rows, GAP).zip(scenes) {
            if card::show(ui, cx, rect, entry, source).clicked() {
                scene_list::go_to(cx, &entry.slot);
            }
        }
    };
    if width < WORDS.1 {
        words(ui);
        return cards(ui, width);
    }
    ui.horizontal_top(|ui| {
        ui.allocate_ui_with_layout(vec2(WORDS.0, 0.0), Layout::top_down(Align::Min), |ui| {
            ui.set_width(WORDS.0);
            words(ui);
        });
        cards(ui, width - WORDS.0 - ui.spacing().item_spacing.x);
    });
}
