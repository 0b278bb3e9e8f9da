//! Asks before work is dropped: when the window closes on something that is not kept, and when a scene is closed.

use bevy::{prelude::*, window::WindowCloseRequested};
use bevy_egui::egui::{Context, Ui};

use super::{access::Access, autosave, documents, hooks::Hooks, lesson, scene_bar, widgets};
use crate::sim::Request;

pub(super) fn plugin(app: &mut App) {
    app.add_systems(Update, ask.run_if(on_message::<WindowCloseRequested>));
}

/// The person has asked to close the window.
#[derive(Resource)]
pub struct Closing;

/// The person has asked to close the scene on stage.
#[derive(Resource)]
pub struct ClosingScene;

fn ask(mut commands: Commands) {
    commands.insert_resource(Closing);
}

/// What closing the window or leaving the page would lose, each in a few words.
pub fn losses(world: &World) -> Vec<String> {
    let edits = autosave::unsaved(world).into_iter().map(|slot| format!("your edits to {slot}"));
    edits.chain(world.resource::<Hooks>().unkept.iter().flat_map(|unkept| unkept(world))).collect()
}

pub fn show(context: &Context, world: &mut World) {
    if world.contains_resource::<Closing>() {
        close_window(context, world);
    } else if world.contains_resource::<ClosingScene>() {
        close_scene(context, world);
    }
}

fn close_window(context: &Context, world: &mut World) {
    if autosave::is_saving(world) {
        // Saving waits for a drag to end.
        return context.stop_dragging();
    }
    let unsaved = autosave::unsaved(world).into_iter().next();
    if let Some(slot) = unsaved.clone().filter(|slot| *slot != world.lab().slot) {
        world.request(Request::Switch(slot));
    }
    match confirm(context, world, "Close the window?", &losses(world), unsaved) {
        Some(true) => drop(world.write_message(AppExit::Success)),
        Some(false) => drop(world.remove_resource::<Closing>()),
        None => {}
    }
}

fn close_scene(context: &Context, world: &mut World) {
    let (lab, slot) = (world.lab(), world.lab().slot.clone());
    let unsaved = (lab.is_unsaved() && lesson::has_own_edits(&lab)).then(|| slot.clone());
    let losses = Vec::from_iter(unsaved.iter().map(|slot| format!("your edits to {slot}")));
    let Some(closes) = confirm(context, world, &format!("Close {slot}?"), &losses, unsaved) else { return };
    world.remove_resource::<ClosingScene>();
    if closes {
        world.request(Request::Close { then: scene_bar::neighbour(world, -1).slot });
    }
}

/// Whether to close, once that is decided. With no `losses` nobody is asked. An `unsaved` scene is offered for saving.
fn confirm(context: &Context, world: &World, title: &str, losses: &[String], unsaved: Option<String>) -> Option<bool> {
    if losses.is_empty() {
        return Some(true);
    }
    let buttons = |ui: &mut Ui| {
        if unsaved.is_some_and(|slot| ui.button(format!("Save {slot}…")).clicked()) {
            documents::save_scene(world);
        }
        let (closes, stays) = (ui.button("Close without saving").clicked(), ui.button("Stay").clicked());
        (closes || stays).then_some(closes)
    };
    let question = widgets::modal(context, "closing").show(context, |ui| {
        ui.set_max_width((context.viewport_rect().width() - 60.0).clamp(40.0, 380.0));
        ui.heading(title);
        ui.label(format!("You would lose {}.", losses.join(", and ")));
        ui.horizontal_wrapped(buttons).inner
    });
    question.inner.or(question.should_close().then_some(false))
}
