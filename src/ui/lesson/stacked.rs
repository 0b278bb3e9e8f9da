//! The lesson in the full lab where the panels are stacked, as on a phone. Its own section is then far below the stage,
//! so the setup stands under the question, and each conclusion and the next step in the bottom bar.

use bevy_egui::egui::{Id, ScrollArea, Sense, Ui};

use super::{LessonStatus, conclusions, next_scene_button, now, start_again_button, step, steps, words};
use crate::{
    render::Palette,
    ui::{
        context::PanelContext,
        cue::{self, Subject},
        hooks,
    },
};

/// The share of the window's height that a conclusion may take from the stage.
const MOST_HEIGHT: f32 = 0.25;
/// In a lower window, the setup would push the stage out of sight.
const LEAST_HEIGHT_FOR_SETUP: f32 = 500.0;

/// Whether the setup stands under the question.
pub(super) fn leads_with_setup(cx: &PanelContext) -> bool {
    let interface = cx.interface();
    interface.narrow
        && interface.context.viewport_rect().height() >= LEAST_HEIGHT_FOR_SETUP
        && !(interface.embed || interface.takes_picture || interface.side_hidden || interface.is_simple())
        && hooks::open_tab(cx).is_none()
}

/// What one needs to know first.
pub fn show_setup(ui: &mut Ui, cx: &PanelContext) {
    let setup = now::setup_now(cx);
    if leads_with_setup(cx) && !setup.is_empty() {
        ui.label(words::prose(setup, &cx.lab(), Palette::of(ui), words::SMALL));
    }
}

/// The next step, under any conclusion that the last one has led to.
pub fn show_next(ui: &mut Ui, cx: &PanelContext) {
    new_conclusion(ui, cx);
    let (next, steps) = (steps::next(cx), &cx.lab().scene().lesson.steps);
    if next < steps.len() {
        step(ui, cx, next, true, words::SMALL);
    } else if next > 0 {
        ui.horizontal_wrapped(|ui| {
            next_scene_button(ui, cx);
            start_again_button(ui, cx);
        });
    }
}

/// Shows a conclusion from when it is reached until the next step is taken, or until it is tapped.
fn new_conclusion(ui: &mut Ui, cx: &PanelContext) {
    let (lab, status, next) = (cx.lab(), cx.resource::<LessonStatus>(), steps::next(cx));
    let Some(conclusion) = conclusions::all(cx).into_iter().find(|conclusion| conclusion.is_current) else { return };
    let id = Id::new(("conclusion reached before step", &lab.slot, &status.conclusion));
    let reached = ui.data(|data| data.get_temp(id)).unwrap_or_else(|| {
        // The bar is about to grow over the curves that the last step has scrolled to.
        if steps::is_at_curves(cx) {
            cue::scroll_to(ui.ctx(), Subject::Curves);
        }
        ui.data_mut(|data| *data.get_temp_mut_or(id, Some(next)))
    });
    if reached != Some(next) {
        return;
    }
    let height = ui.ctx().viewport_rect().height() * MOST_HEIGHT;
    ScrollArea::vertical().max_height(height).min_scrolled_height(height).show(ui, |ui| {
        let card = ui.scope(|ui| conclusion.show(ui, cx, words::SMALL)).response;
        if ui.interact(card.rect, id, Sense::CLICK).clicked() {
            ui.data_mut(|data| data.insert_temp(id, None::<usize>));
        }
    });
}
