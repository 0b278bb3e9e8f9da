//! Saves the agents' rollouts or their training as a GIF, for a slide or a post.
//!
//! It is recorded in the background, from a copy of the scene that has its own clock and is painted in memory. So no
//! frame is dropped on a slow machine, and the lab can be used meanwhile.

mod copy;
mod recording;
mod slide;

use bevy::prelude::*;
use bevy_egui::egui::{Align2, Area, Context, Frame, Id, Key, Margin, Order, Sense, vec2};

pub use recording::Subject;

use super::{
    context::{PanelContext, StateApp},
    documents, spoken, widgets,
};
use crate::sim::Background;

pub(super) fn plugin(app: &mut App) {
    app.init_panel_state::<Recorder>();
}

#[derive(Default)]
struct Recorder {
    /// The name of the file.
    name: String,
    work: Option<Background<Result<Vec<u8>, gif::EncodingError>>>,
}

/// Begins to record `subject`. The file is saved when it is ready.
pub fn record(cx: &PanelContext, subject: Subject) {
    let mut recorder = cx.state_mut::<Recorder>();
    if recorder.work.is_some() {
        return cx.tell("One GIF is still being made. Wait for it, or cancel it.");
    }
    let name = match subject {
        Subject::Rollouts => format!("{}-run.gif", cx.lab().scene().name),
        Subject::Training => format!("{}-training.gif", cx.lab().scene().name),
    };
    *recorder = Recorder { name, work: Some(Background::spawn(recording::task(cx, subject))) };
    cx.interface().context.request_repaint();
}

/// Shows how far the recording has come, and saves it when it is done.
pub fn show(context: &Context, cx: &PanelContext) {
    let Recorder { name, work } = &mut *cx.state_mut();
    match Background::collect(work) {
        Some(Ok(bytes)) => documents::save(cx, name, bytes),
        Some(Err(cause)) => cx.fail(format!("The GIF could not be made: {cause}")),
        None => {}
    }
    let Some(share) = work.as_ref().map(Background::share) else { return };
    context.request_repaint();
    if cx.interface().takes_picture {
        return;
    }
    // It keeps clear of the controls, which are at the foot where the panels are stacked.
    let (corner, offset) = match cx.interface().narrow {
        true => (Align2::CENTER_TOP, vec2(0.0, 48.0)),
        false => (Align2::LEFT_BOTTOM, vec2(14.0, -14.0)),
    };
    let area = Area::new(Id::new("recording")).order(Order::Foreground).anchor(corner, offset);
    area.sense(Sense::CLICK).show(context, |ui| {
        Frame::popup(ui.style()).inner_margin(Margin::symmetric(14, 8)).show(ui, |ui| {
            ui.horizontal(|ui| {
                spoken::announce(&ui.label("Making the GIF"));
                widgets::progress_bar(ui, vec2(110.0, 6.0), share);
                if ui.button("Cancel").clicked() || ui.input(|input| input.key_pressed(Key::Escape)) {
                    *work = None;
                }
            });
        });
    });
}
