//! The row of scenes, with their keys.

use bevy_egui::egui::{Align, Align2, Layout, Rect, Response, Sense, Stroke, StrokeKind, Ui, vec2};

use super::{
    context::PanelContext,
    menu,
    scene_list::{Entry, entries, go_to},
    widgets,
};
use crate::render::{
    Palette,
    art::{AGENT, Pose},
    text,
};

pub fn show(ui: &mut Ui, cx: &PanelContext) {
    let (entries, current) = (entries(cx), cx.lab().slot.clone());
    ui.horizontal(|ui| {
        ui.set_min_height(30.0);
        ui.spacing_mut().item_spacing.x = 2.0;
        let logo = ui.allocate_space(vec2(28.0, 28.0)).1;
        AGENT.draw(ui.painter(), Pose::new(logo.center(), 26.0, Palette::of(ui).accent));
        ui.label(widgets::strong("Markov Lab", 15.0));
        ui.add_space(10.0);

        // Scenes that do not fit go into a menu. If the current scene is among them, the menu's button shows its name.
        let fitting = |spare: f32| {
            let mut edge = 0.0;
            let fits = |entry: &&Entry| {
                edge += chip_width(ui, entry) + 2.0;
                edge <= spare
            };
            Some(entries.iter().take_while(fits).count()).filter(|&count| count >= 3).unwrap_or(0)
        };
        let spare = ui.available_width() - 70.0;
        let here = entries.iter().position(|entry| entry.slot == current).unwrap_or(0);
        let is_in_row = here < fitting(spare - 56.0);
        let label: String = if is_in_row { "More".to_owned() } else { entries[here].title.chars().take(18).collect() };
        let shown = fitting(spare - widgets::text_width(ui, &label, text::regular(13.0)) - 26.0).min(if is_in_row {
            usize::MAX
        } else {
            here
        });

        for entry in &entries[..shown] {
            if chip(ui, entry, entry.slot == current, None).clicked() {
                go_to(cx, &entry.slot);
            }
        }
        if shown < entries.len() {
            let more = Entry { slot: String::new(), title: format!("{label}   "), key: None };
            let button = chip(ui, &more, here >= shown, None);
            let (tip, colour) = (button.rect.right_center() - vec2(10.0, -2.5), Palette::of(ui).faint);
            ui.painter().line(vec![tip + vec2(-3.5, -4.0), tip, tip + vec2(3.5, -4.0)], Stroke::new(1.5, colour));
            bevy_egui::egui::Popup::menu(&button).show(|ui| {
                ui.spacing_mut().item_spacing.y = 2.0;
                for entry in &entries[shown..] {
                    if chip(ui, entry, entry.slot == current, Some(190.0)).clicked() {
                        go_to(cx, &entry.slot);
                    }
                }
            });
        }
        ui.with_layout(Layout::right_to_left(Align::Center), |ui| menu::show(ui, cx));
    });
}

fn chip_width(ui: &Ui, entry: &Entry) -> f32 {
    widgets::text_width(ui, &entry.title, text::regular(13.0)) + if entry.key.is_some() { 33.0 } else { 16.0 }
}

fn chip(ui: &mut Ui, entry: &Entry, is_current: bool, least_width: Option<f32>) -> Response {
    let palette = Palette::of(ui);
    let (rect, response) =
        ui.allocate_exact_size(vec2(chip_width(ui, entry).max(least_width.unwrap_or(0.0)), 30.0), Sense::click());
    let (ink, faint) = if is_current { (palette.accent, palette.accent) } else { (palette.ink, palette.faint) };
    if is_current || response.hovered() {
        ui.painter().rect_filled(rect, 8, if is_current { palette.wash(palette.accent) } else { palette.well });
    }
    if let Some(key) = entry.key {
        let cap = Rect::from_center_size(rect.left_center() + vec2(13.0, 0.0), vec2(15.0, 17.0));
        ui.painter().rect_stroke(cap, 4, Stroke::new(1.0, faint.gamma_multiply(0.5)), StrokeKind::Inside);
        text::centred(ui.painter(), cap.center(), key, text::bold(10.5), faint);
    }
    let indent = if entry.key.is_some() || least_width.is_some() { 25.0 } else { 8.0 };
    ui.painter().text(
        rect.left_center() + vec2(indent, 0.0),
        Align2::LEFT_CENTER,
        &entry.title,
        text::regular(13.0),
        ink,
    );
    widgets::focus_ring(ui, &response);
    response
}
