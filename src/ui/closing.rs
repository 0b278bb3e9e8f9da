//! Asks before the window closes on edits that are not saved.

use bevy::{prelude::*, window::WindowCloseRequested};
use bevy_egui::egui::Context;

use super::{access::Access, documents, lesson, widgets};
use crate::sim::Request;

pub(super) fn plugin(app: &mut App) {
    app.add_systems(Update, ask.run_if(on_message::<WindowCloseRequested>));
}

/// The person has asked to close the window.
#[derive(Resource)]
pub struct Closing;

fn ask(mut commands: Commands) {
    commands.insert_resource(Closing);
}

/// The names of the scenes that were edited and not saved.
pub fn unsaved(world: &World) -> Vec<String> {
    world
        .labs()
        .filter(|lab| lab.is_unsaved() && lesson::made_by_step(lab).is_none())
        .map(|lab| lab.slot.clone())
        .collect()
}

pub fn show(context: &Context, world: &mut World) {
    if !world.contains_resource::<Closing>() {
        return;
    }
    let unsaved = unsaved(world);
    let Some(first) = unsaved.first() else {
        world.write_message(AppExit::Success);
        return;
    };
    if *first != world.lab().slot {
        world.request(Request::Switch(first.clone()));
    }
    let question = widgets::modal(context, "closing").show(context, |ui| {
        ui.set_max_width(380.0);
        ui.heading("Save your edits?");
        ui.label(format!("Your edits to {} are in no file or link.", unsaved.join(", ")));
        ui.horizontal(|ui| {
            if ui.button(format!("Save {first}…")).clicked() {
                documents::save_scene(world);
            }
            if ui.button("Close without saving").clicked() {
                world.write_message(AppExit::Success);
            }
            ui.button("Stay").clicked()
        })
        .inner
    });
    if question.inner || question.should_close() {
        world.remove_resource::<Closing>();
    }
}
