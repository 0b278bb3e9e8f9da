//! The row of scenes that have keys, and the button to the map of them all.

use bevy_egui::egui::{Align, Align2, Layout, Rect, Response, Sense, Ui, vec2};

use super::{
    command::Command,
    context::PanelContext,
    interface::UiRequest,
    menu,
    scene_list::{Entry, entries, go_to},
    spoken, widgets,
};
use crate::render::{
    Palette,
    art::{AGENT, Pose},
    shapes, text,
};

/// The width that the switch and the menu's buttons take.
const MENU: f32 = 158.0;
const NAME: &str = "Markov Lab";
/// The width that the lab's name and the button to the course take.
const NAME_AND_COURSE: f32 = 182.0;
const GAP: f32 = 2.0;

pub fn show(ui: &mut Ui, cx: &PanelContext) {
    let (entries, slot) = (entries(cx), &cx.lab().open.slot);
    let mut keyed = Vec::from_iter(entries.iter().filter(|entry| entry.key.is_some()));
    keyed.sort_by_key(|entry| entry.key.map(|key| key.wrapping_sub(1)));
    ui.horizontal(|ui| {
        ui.set_min_height(30.0);
        ui.spacing_mut().item_spacing.x = GAP;
        if ui.available_width() > 420.0 {
            let logo = ui.allocate_space(vec2(28.0, 28.0)).1;
            AGENT.draw(ui.painter(), Pose::new(logo.center(), 26.0, Palette::of(ui).accent));
        }
        // The name makes way if that lets every scene with a key fit.
        let all = keyed.iter().map(|entry| chip_width(ui, entry) + GAP).sum::<f32>();
        let lacking = all + NAME_AND_COURSE + MENU - ui.available_width();
        let frees = widgets::text_width(ui, NAME, text::bold(15.0));
        if ui.available_width() > 530.0 && !(0.0..frees).contains(&lacking) {
            ui.label(widgets::strong(NAME, 15.0));
            ui.add_space(8.0);
        }
        if course_button(ui).on_hover_text("Every scene, in the order in which to take them (M)").clicked() {
            cx.send(UiRequest::Course(true));
        }
        ui.add_space(4.0);

        // The current scene is always in the row. Of those with keys, as many as fit go before it.
        let fitting = |spare: f32| {
            let edges = keyed
                .iter()
                .scan(0.0, |edge, entry| Some(*edge + chip_width(ui, entry) + GAP).inspect(|it| *edge = *it));
            Some(edges.take_while(|&edge| edge <= spare).count()).filter(|&count| count >= 3).unwrap_or(0)
        };
        let (spare, current) = (ui.available_width() - MENU, entries.iter().find(|entry| entry.slot == *slot));
        let mut row = keyed[..fitting(spare)].to_vec();
        if let Some(current) = current.filter(|_| row.iter().all(|entry| entry.slot != *slot)) {
            row.truncate(fitting(spare - chip_width(ui, current)));
            row.push(current);
        }
        for entry in row {
            if chip(ui, entry, entry.slot == *slot).clicked() {
                go_to(cx, &entry.slot);
            }
        }
        ui.with_layout(Layout::right_to_left(Align::Center), |ui| {
            menu::show(ui, cx);
            let switch = widgets::switch(ui, !cx.interface().is_simple(), "Full lab");
            if switch.on_hover_text("Every control and tab, or only those that the lesson needs (F)").clicked() {
                cx.send(Command::FullLab);
            }
        });
    });
}

fn course_button(ui: &mut Ui) -> Response {
    let (palette, label) = (Palette::of(ui), "Course");
    let size = vec2(widgets::text_width(ui, label, text::bold(13.0)) + 36.0, 30.0);
    let (rect, response) = ui.allocate_exact_size(size, Sense::click());
    ui.painter().rect_filled(rect, 8, if response.hovered() { palette.line } else { palette.well });
    for square in
        shapes::tiles(Rect::from_center_size(rect.left_center() + vec2(15.0, 0.0), vec2(12.0, 12.0)), 2, 2, 2.0)
    {
        ui.painter().rect_filled(square, 1.5, palette.accent);
    }
    ui.painter().text(rect.left_center() + vec2(27.0, 0.0), Align2::LEFT_CENTER, label, text::bold(13.0), palette.ink);
    widgets::focus_ring(ui, &response);
    widgets::name_button(&response, "Course");
    response
}

fn chip_width(ui: &Ui, entry: &Entry) -> f32 {
    widgets::text_width(ui, &entry.title, text::regular(13.0)).min(170.0)
        + if entry.key.is_some() { 31.0 } else { 16.0 }
}

fn chip(ui: &mut Ui, entry: &Entry, is_current: bool) -> Response {
    let (palette, width) = (Palette::of(ui), chip_width(ui, entry).min(ui.available_width() - MENU).max(0.0));
    let (rect, response) = ui.allocate_exact_size(vec2(width, 30.0), Sense::click());
    let (ink, faint) = if is_current { (palette.accent, palette.accent) } else { (palette.ink, palette.faint) };
    if is_current || response.hovered() {
        ui.painter().rect_filled(rect, 8, if is_current { palette.wash(palette.accent) } else { palette.well });
    }
    let painter = ui.painter().with_clip_rect(rect.shrink(3.0));
    // Where the name is short of room, its key makes way.
    let key = entry.key.filter(|_| width >= chip_width(ui, entry));
    if let Some(key) = key {
        widgets::key_cap(&painter, rect.left_center() + vec2(13.0, 0.0), key, faint);
    }
    let at = rect.left_center() + vec2(if key.is_some() { 25.0 } else { 8.0 }, 0.0);
    let room = (rect.right() - 4.0 - at.x).max(widgets::text_width(ui, &entry.title, text::regular(11.0)));
    text::within(&painter, at, Align2::LEFT_CENTER, &entry.title, text::regular(13.0), room, ink);
    widgets::focus_ring(ui, &response);
    spoken::option(&response, &entry.title, is_current);
    response
}
