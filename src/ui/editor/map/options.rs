//! The world's size, slip and rewards, and ways to bring a map in and take it out.

use bevy_egui::egui::{Button, Ui, vec2};

use super::{EditedMap, Tools, paste};
use crate::{
    mdp::MAX_REWARD,
    ui::{
        context::PanelContext,
        documents,
        field::{self, Number, Slider},
        links, widgets,
    },
    worlds::grid::{MAX_SIDE, Tile},
};

pub fn size(ui: &mut Ui, map: &mut EditedMap) {
    let (mut width, mut height) = (map.draft.width(), map.draft.height());
    if field::stepper(ui, "columns", &mut width, 1..=MAX_SIDE) | field::stepper(ui, "rows", &mut height, 1..=MAX_SIDE) {
        map.draft = map.draft.resized(width, height);
    }
}

pub fn show(ui: &mut Ui, cx: &PanelContext, map: &mut EditedMap, tools: &mut Tools) {
    ui.label(widgets::strong("Map", 14.0));
    size(ui, map);
    rest(ui, cx, map, tools);
}

pub fn rest(ui: &mut Ui, cx: &PanelContext, map: &mut EditedMap, tools: &mut Tools) {
    match pair(ui, [("As text…", "Paste a map, or copy this one"), ("Clear", "Take off all but the start")]) {
        [true, _] => tools.text = Some(paste::Text::new(map.draft.rows().join("\n"), &map.draft)),
        [_, true] => map.draft = map.draft.cleared(),
        _ => {}
    }
    ui.separator();
    ui.label(widgets::strong("Slip", 14.0));
    ui.add(Slider::new("slip", &mut map.draft.slip, 0.0..=1.0).unlabelled())
        .on_hover_text("The probability that a move goes sideways. FrozenLake's is 2/3");
    ui.separator();
    ui.label(widgets::strong("Rewards", 14.0));
    rewards(ui, map);
    ui.separator();
    match pair(
        ui,
        [("Save scene…", "The map, agents and settings (Ctrl Shift S)"), ("Copy link", "It holds the whole scene (L)")],
    ) {
        [true, _] => documents::save_scene(cx),
        [_, true] => links::copy(cx),
        _ => {}
    }
    if cx.lab().is_unsaved() {
        ui.label(widgets::quiet("These edits are in no file or link yet."));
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
fn rewards(ui: &mut Ui, map: &mut EditedMap) {
    // In the order of `Rewards::named`: the tile that pays it, its label, and what a refusal calls it.
    let kinds = [
        (Tile::Start, "step", "the step reward"),
        (Tile::Goal, "goal", "the goal reward"),
        (Tile::Trap, "trap", "the trap reward"),
        (Tile::Hole, "hole", "the hole reward"),
        (Tile::Cliff, "cliff", "the cliff reward"),
        (Tile::Checkpoint(0), "checkpoint", "the checkpoint reward"),
        (Tile::Checkpoint(0), "out of turn", "the out of turn reward"),
    ];
    let kinds = kinds.map(|(tile, label, name)| (map.draft.count(tile) > 0).then_some((label, name)));
    for ((_, reward), kind) in map.draft.rewards.named().into_iter().zip(kinds) {
        let Some((label, name)) = kind else { continue };
        widgets::labelled(ui, label, |ui| ui.add(Number::new(name, reward, -MAX_REWARD..=MAX_REWARD).width(104.0)));
    }
}
