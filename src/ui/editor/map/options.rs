//! The world's size, slip and rewards, and ways to bring a map in and take it out.

use bevy::prelude::World;
use bevy_egui::egui::{Button, DragValue, Slider, SliderClamping, Ui, vec2};

use super::{Sheet, Tools, paste};
use crate::{
    render::text,
    ui::{access::Access, documents, editor::stepper::stepper, links, widgets},
    worlds::grid::{MAX_SIDE, Tile},
};

pub fn size(ui: &mut Ui, sheet: &mut Sheet) {
    let before = (sheet.draft.width(), sheet.draft.height());
    let (mut width, mut height) = before;
    widgets::labelled(ui, "columns", |ui| stepper(ui, &mut width, 1..=MAX_SIDE));
    widgets::labelled(ui, "rows", |ui| stepper(ui, &mut height, 1..=MAX_SIDE));
    if (width, height) != before {
        // From the scene's map, so that a drag through smaller sizes loses nothing.
        sheet.draft = sheet.committed.resized(width, height);
    }
}

pub fn show(ui: &mut Ui, world: &mut World, sheet: &mut Sheet, tools: &mut Tools) {
    ui.label(widgets::strong("Map", 14.0));
    size(ui, sheet);
    rest(ui, world, sheet, tools);
}

pub fn rest(ui: &mut Ui, world: &mut World, sheet: &mut Sheet, tools: &mut Tools) {
    match pair(ui, [("As text…", "Paste a map, or copy this one"), ("Clear", "Take off all but the start")]) {
        [true, _] => tools.text = Some(paste::Text::new(sheet.draft.rows().join("\n"), &sheet.draft)),
        [_, true] => sheet.draft = sheet.draft.cleared(),
        _ => {}
    }
    ui.separator();
    ui.label(widgets::strong("Slip", 14.0));
    ui.scope(|ui| {
        ui.spacing_mut().slider_width = (ui.available_width() - 70.0).max(20.0);
        let slider = Slider::new(&mut sheet.draft.slip, 0.0..=1.0).clamping(SliderClamping::Edits);
        ui.add(slider.custom_formatter(|slip, _| crate::words::decimal(slip, 3)).update_while_editing(false))
            .on_hover_text("The probability that a move goes sideways. FrozenLake's is 2/3");
    });
    ui.separator();
    ui.label(widgets::strong("Rewards", 14.0));
    rewards(ui, sheet);
    ui.separator();
    match pair(
        ui,
        [("Save scene…", "The map, agents and settings (Ctrl Shift S)"), ("Copy link", "It holds the whole scene (L)")],
    ) {
        [true, _] => documents::save_scene(world),
        [_, true] => links::copy(world),
        _ => {}
    }
    if world.lab().is_unsaved() {
        ui.label(widgets::quiet("This world is in no file or link yet."));
    }
}

/// Two buttons across the width, each a label and a hint. Says which was clicked.
fn pair(ui: &mut Ui, buttons: [(&str, &str); 2]) -> [bool; 2] {
    let size = vec2(((ui.available_width() - ui.spacing().item_spacing.x) / 2.0).max(0.0), 26.0);
    ui.horizontal(|ui| {
        buttons.map(|(label, hint)| ui.add_sized(size, Button::new(label)).on_hover_text(hint).clicked())
    })
    .inner
}

/// The rewards that this map can pay.
fn rewards(ui: &mut Ui, sheet: &mut Sheet) {
    let checkpoint = Tile::Checkpoint(0);
    let paid_by = [Tile::Start, Tile::Goal, Tile::Trap, Tile::Hole, Tile::Cliff, checkpoint, checkpoint];
    let is_paid = paid_by.map(|tile| sheet.draft.count(tile) > 0);
    for ((key, reward), _) in sheet.draft.rewards.named().into_iter().zip(is_paid).filter(|reward| reward.1) {
        let field = DragValue::new(reward).speed(if key == "step" { 0.001 } else { 0.05 }).update_while_editing(false);
        let parse = |typed: &str| typed.trim().replace('−', "-").parse().ok().filter(|value: &f64| value.is_finite());
        let field = field.custom_formatter(|value, _| text::number(value, 6)).custom_parser(parse);
        widgets::labelled(ui, &key.replace('_', " "), |ui| ui.add_sized(vec2(104.0, 24.0), field));
    }
}
