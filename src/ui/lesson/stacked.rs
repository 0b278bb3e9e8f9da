//! The lesson where the panels are stacked, as on a phone. Its own section is then far below the stage, so the setup
//! stands under the question, and each conclusion and the next step in the bottom bar.

use bevy::prelude::*;
use bevy_egui::egui::{Id, ScrollArea, Sense, Ui};

use super::{Standing, again, conclusion, onward, prose, step, steps};
use crate::{
    experiment::Press,
    render::Palette,
    ui::{
        access::Access,
        cue::{self, Subject},
        hooks,
    },
};

/// The share of the window's height that a conclusion may take from the stage.
const MOST_HEIGHT: f32 = 0.25;
/// In a lower window, the setup would push the stage out of sight.
const LEAST_HEIGHT_FOR_SETUP: f32 = 500.0;

/// Whether the setup stands under the question.
pub(super) fn leads_with_setup(world: &World) -> bool {
    let interface = world.interface();
    interface.narrow
        && interface.context.viewport_rect().height() >= LEAST_HEIGHT_FOR_SETUP
        && !(interface.embed || interface.posing || interface.side_hidden)
        && hooks::open_tab(world).is_none()
}

/// What one needs to know first.
pub fn show_setup(ui: &mut Ui, world: &World) {
    let setup = &world.lab().scene().lesson.setup;
    if leads_with_setup(world) && !setup.is_empty() && !world.resource::<Standing>().has_other_agents {
        ui.label(prose(setup, &world.lab(), Palette::of(ui)));
    }
}

/// The next step, under any conclusion that the last one has led to.
pub fn show_next(ui: &mut Ui, world: &mut World) {
    new_conclusion(ui, world);
    let (next, steps) = (steps::next(world), &world.lab().scene().lesson.steps);
    if next < steps.len() {
        step(ui, world, next);
    } else if next > 0 {
        ui.horizontal_wrapped(|ui| {
            onward(ui, world);
            again(ui, world);
        });
    }
}

/// Shows a conclusion from when it is reached until the next step is taken, or until it is tapped.
fn new_conclusion(ui: &mut Ui, world: &World) {
    let (lab, standing, next) = (world.lab(), world.resource::<Standing>(), steps::next(world));
    if !lab.is_trained() || standing.conclusion.is_empty() {
        return;
    }
    let id = Id::new(("conclusion reached before step", &lab.slot, &standing.conclusion));
    let reached = ui.data(|data| data.get_temp(id)).unwrap_or_else(|| {
        // The bar is about to grow over the curves that the last step has scrolled to.
        if lab.scene().lesson.steps[..next].last().is_some_and(|step| step.presses().contains(&&Press::Curves)) {
            cue::point_at(ui.ctx(), Subject::Curves);
        }
        ui.data_mut(|data| *data.get_temp_mut_or(id, Some(next)))
    });
    if reached != Some(next) {
        return;
    }
    let height = ui.ctx().viewport_rect().height() * MOST_HEIGHT;
    ScrollArea::vertical().max_height(height).min_scrolled_height(height).show(ui, |ui| {
        let card = ui.scope(|ui| conclusion(ui, &lab, standing)).response;
        if ui.interact(card.rect, id, Sense::CLICK).clicked() {
            ui.data_mut(|data| data.insert_temp(id, None::<usize>));
        }
    });
}
