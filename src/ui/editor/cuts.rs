//! How an agent cuts up a continuous world: with one grid, or with several overlapping tilings.

use bevy_egui::egui::Ui;

use crate::{
    learn::{MAX_TILES, MAX_TILINGS, Process, Tiled},
    mdp::Resolution,
    ui::{
        context::PanelContext,
        field::{self, Number},
        widgets,
    },
    words::{count, plural},
};

/// What the fields call the features: two positions, each with its velocity.
const SYMBOLS: [&str; 4] = ["x", "v", "θ", "ω"];

pub fn show(ui: &mut Ui, cx: &PanelContext, index: usize) {
    let process = &cx.lab().experiment.agents[index].process;
    if process.finite().is_some() {
        return;
    }
    let mut is_tiled = process.tiled().is_some();
    let options = [(false, "one grid"), (true, "tile coding")];
    if widgets::segmented(ui, &mut is_tiled, &options, Some(ui.available_width())) {
        cx.edit(|scene| {
            let agent = &mut scene.agents[index];
            (agent.resolution, agent.tilings, agent.tiles) = (None, is_tiled.then_some(Tiled::USUAL_TILINGS), None);
        });
    }
    if let Some(tiled) = process.tiled() {
        let mut tilings = tiled.tiling().tilings();
        if field::stepper(ui, "tilings", &mut tilings, 1..=MAX_TILINGS) {
            cx.edit(|scene| scene.agents[index].tilings = Some(tilings as u32));
        }
        if let Some(tiles) = for_each_feature(ui, process, "tiles across", tiled.tiles(), MAX_TILES) {
            cx.edit(|scene| scene.agents[index].tiles = Some(tiles));
        }
    } else if let Some(cells) =
        process.resolution().and_then(|it| for_each_feature(ui, process, "cells per unit", it, 100_000))
    {
        cx.edit(|scene| scene.agents[index].resolution = Some(cells));
    }
}

/// A field for each of the numbers `before`. Gives them if one was changed.
fn for_each_feature(ui: &mut Ui, process: &Process, label: &str, before: Resolution, most: u32) -> Option<Resolution> {
    let mut after = before;
    // Two to a line, which is what fits beside the label.
    for (line, numbers) in after.chunks_mut(2).enumerate() {
        widgets::labelled(ui, if line == 0 { label } else { "" }, |ui| {
            for (feature, number) in (2 * line..).zip(numbers) {
                let wording = |number| format!("{} {number}", SYMBOLS[feature]);
                let field = Number::new(label, number, 1..=most).worded(&wording);
                ui.add_enabled(process.observer().features.contains(&feature), field)
                    .on_hover_text(&process.description().features[feature].name);
            }
        });
    }
    (after != before).then_some(after)
}

/// How many cells or tiles there are along each feature, in a continuous world.
pub fn size(process: &Process) -> Option<String> {
    let by = |sizes: &[u32]| Vec::from_iter(sizes.iter().map(|&size| count(size.into()))).join(" × ");
    match process {
        Process::Finite(_) => None,
        Process::Discretised(grid) => {
            let cells = Vec::from_iter((0..process.description().features.len()).map(|feature| grid.cells(feature)));
            Some(format!("Grid: {} cells", by(&cells)))
        }
        Process::Tiled(tiled) => {
            let tiles = plural!(tiled.tiling().tiles_each(), "1 tile", "{n} tiles");
            Some(plural!(tiled.tiling().tilings(), "1 tiling of {tiles}", "{n} tilings of {tiles}"))
        }
    }
}
