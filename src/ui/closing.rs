//! Asks before work is dropped: when the window closes on something that is not kept, and when a scene is closed.

use bevy::{prelude::*, window::WindowCloseRequested};
use bevy_egui::egui::{Context, Ui};

use super::{
    autosave,
    context::{PanelContext, StateApp},
    documents, field,
    hooks::Hooks,
    lesson, scene_list, widgets,
};
use crate::sim::Request;

pub(super) fn plugin(app: &mut App) {
    app.init_panel_state::<ClosingScene>()
        .add_message::<WindowCloseRequested>()
        .add_systems(Update, ask_about_window.run_if(on_message::<WindowCloseRequested>))
        .add_observer(answer);
}

/// The person has asked to close the window.
#[derive(Resource)]
pub struct Closing;

/// Whether the person has asked to close the current scene.
#[derive(Default)]
struct ClosingScene(bool);

/// Whether the window is to close after all.
#[derive(Event)]
struct CloseWindow(bool);

fn ask_about_window(mut commands: Commands) {
    commands.insert_resource(Closing);
}

/// Closes the current scene, asking first if that would lose edits.
pub fn ask_about_scene(cx: &PanelContext) {
    cx.state_mut::<ClosingScene>().0 = true;
    cx.interface().context.request_repaint();
}

fn answer(closes: On<CloseWindow>, mut commands: Commands) {
    if closes.0 {
        commands.write_message(AppExit::Success);
    } else {
        commands.remove_resource::<Closing>();
    }
}

/// What closing the window or leaving the page would lose, as a sentence for each thing.
pub fn losses(cx: &PanelContext) -> Vec<String> {
    let edits = autosave::unsaved(cx).into_iter().map(|slot| lost_edits(&slot));
    edits.chain(cx.resource::<Hooks>().losses.iter().flat_map(|losses| losses(cx))).collect()
}

fn lost_edits(slot: &str) -> String {
    format!("You would lose your edits to {slot}.")
}

pub fn show(context: &Context, cx: &PanelContext) {
    match (field::is_busy(context), cx.contains_resource::<Closing>()) {
        (true, true) => field::commit(context),
        (false, true) => close_window(context, cx),
        (false, false) if cx.state::<ClosingScene>().0 => close_scene(context, cx),
        _ => {}
    }
}

fn close_window(context: &Context, cx: &PanelContext) {
    if autosave::is_saving(cx) {
        // Saving waits for a drag to end.
        return context.stop_dragging();
    }
    let unsaved = autosave::unsaved(cx).into_iter().next();
    if let Some(slot) = unsaved.clone().filter(|slot| *slot != cx.lab().slot) {
        cx.request(Request::Switch(slot));
    }
    if let Some(closes) = confirm(context, cx, "Close the window?", &losses(cx), unsaved) {
        cx.send(CloseWindow(closes));
    }
}

fn close_scene(context: &Context, cx: &PanelContext) {
    let lab = cx.lab();
    let unsaved = (lab.is_unsaved() && lesson::has_own_edits(&lab)).then(|| lab.slot.clone());
    let losses = Vec::from_iter(unsaved.as_deref().map(lost_edits));
    let Some(closes) = confirm(context, cx, &format!("Close {}?", lab.slot), &losses, unsaved) else { return };
    cx.state_mut::<ClosingScene>().0 = false;
    if closes {
        cx.request(Request::Close { then: scene_list::neighbour(cx, -1).slot });
    }
}

/// Whether to close, once that is decided. With no `losses` nobody is asked. An `unsaved` scene is offered for saving.
fn confirm(
    context: &Context,
    cx: &PanelContext,
    title: &str,
    losses: &[String],
    unsaved: Option<String>,
) -> Option<bool> {
    if losses.is_empty() {
        return Some(true);
    }
    let buttons = |ui: &mut Ui| {
        if unsaved.is_some_and(|slot| ui.button(format!("Save {slot}…")).clicked()) {
            documents::save_scene(cx);
        }
        let (closes, stays) = (ui.button("Close without saving").clicked(), ui.button("Stay").clicked());
        (closes || stays).then_some(closes)
    };
    let question = widgets::modal(context, "closing").show(context, |ui| {
        ui.set_max_width((context.viewport_rect().width() - 60.0).clamp(40.0, 380.0));
        ui.heading(title);
        ui.label(losses.join("\n"));
        ui.horizontal_wrapped(buttons).inner
    });
    question.inner.or(question.should_close().then_some(false))
}
