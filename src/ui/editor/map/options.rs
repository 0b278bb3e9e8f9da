//! The world's size, moves, slip and rewards, and ways to bring a map in and take it out.

use bevy_egui::egui::{Button, Ui, vec2};

use super::{EditedMap, Tools, paste, slip};
use crate::{
    mdp::MAX_REWARD,
    ui::{
        context::PanelContext,
        documents,
        field::{self, Number, Slider},
        links, widgets,
    },
    worlds::grid::{Direction, MAX_SIDE, Tile, draft::Draft},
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
        [true, _] => tools.text = Some(paste::Text::new(map.draft.text(), &map.draft)),
        [_, true] => map.draft = map.draft.cleared(),
        _ => {}
    }
    ui.separator();
    moves(ui, &mut map.draft.actions);
    ui.separator();
    slip::show(ui, &mut map.draft.slip, &mut tools.splits_slip);
    gusts(ui, &mut map.draft);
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

/// The moves beside the four straight ones. Those of the scene keep their order, which numbers them.
fn moves(ui: &mut Ui, actions: &mut Vec<Direction>) {
    ui.horizontal(|ui| {
        ui.label(widgets::strong("Moves", 14.0));
        for (label, moves) in [("diagonal", &Direction::DIAGONAL[..]), ("stay", &[Direction::Stay])] {
            let mut has_them = moves.iter().any(|it| actions.contains(it));
            if widgets::checkbox(ui, &mut has_them, label).changed() {
                actions.retain(|it| !moves.contains(it));
                actions.extend(moves.iter().filter(|_| has_them));
                if actions.is_empty() {
                    actions.extend(Direction::STRAIGHT);
                }
            }
        }
    });
}

fn gusts(ui: &mut Ui, draft: &mut Draft) {
    if !draft.pieces().winds.is_empty() {
        ui.label(widgets::strong("Gusts", 14.0));
        ui.add(Slider::new("gusts", &mut draft.gusts, 0.0..=1.0).unlabelled())
            .on_hover_text("The probability that a wind is one cell stronger or weaker than usual");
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
    // A bump pays what a step does, until it is given another number.
    let rewards = &mut map.draft.rewards;
    let mut bump = rewards.bump.unwrap_or(rewards.step);
    let field = Number::new("the bump reward", &mut bump, -MAX_REWARD..=MAX_REWARD).width(104.0);
    if widgets::labelled(ui, "bump", |ui| ui.add(field)).changed() {
        rewards.bump = Some(bump).filter(|&bump| bump != rewards.step);
    }
}
