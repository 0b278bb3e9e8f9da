//! Connects egui to a desktop's screen reader, through AccessKit. bevy_egui only sends it the tree of widgets. This
//! brings the reader's actions back, and wakes a sleeping window for them.

use std::{thread, time::Duration};

use bevy::{
    a11y::{AccessibilityRequested, AccessibilitySystems, ActionRequest},
    prelude::*,
    window::{PrimaryWindow, RequestRedraw},
    winit::{EventLoopProxyWrapper, WinitUserEvent, accessibility::WinitActionRequestHandlers},
};
use bevy_egui::{EguiContext, EguiInput, EguiPreUpdateSet, EguiPrimaryContextPass, egui};

/// How often to look whether a screen reader has come.
const WAIT_FOR_READER: Duration = Duration::from_millis(500);
/// How often to look for its actions after that.
const WAIT_FOR_ACTION: Duration = Duration::from_millis(30);

pub fn plugin(app: &mut App) {
    app.add_systems(PreUpdate, (describe_if_asked.after(EguiPreUpdateSet::InitContexts), watch))
        .add_systems(EguiPrimaryContextPass, name_window)
        .add_systems(PostUpdate, pass_on_actions.after(AccessibilitySystems::Update));
}

/// Building the tree takes time on every frame, so it is left out until a screen reader asks.
fn describe_if_asked(asked: Res<AccessibilityRequested>, mut context: Single<&mut EguiContext>) {
    if asked.get() { context.get_mut().enable_accesskit() } else { context.get_mut().disable_accesskit() }
}

fn name_window(window: Single<&Window, With<PrimaryWindow>>, mut context: Single<&mut EguiContext>) {
    context.get_mut().accesskit_node_builder(egui::accesskit_root_id(), |root| root.set_label(window.title.as_str()));
}

fn pass_on_actions(
    mut actions: MessageReader<ActionRequest>,
    mut input: Single<&mut EguiInput>,
    mut redraw: MessageWriter<RequestRedraw>,
) {
    for ActionRequest(action) in actions.read() {
        input.events.push(egui::Event::AccessKitActionRequest(action.clone()));
        redraw.write(RequestRedraw);
    }
}

/// Bevy notes a screen reader's arrival and queues its actions without waking the window, so a thread looks for them.
fn watch(
    handlers: Res<WinitActionRequestHandlers>,
    asked: Res<AccessibilityRequested>,
    events: Res<EventLoopProxyWrapper>,
    mut is_watching: Local<bool>,
) {
    let Some(queue) = handlers.values().next().filter(|_| !*is_watching).cloned() else { return };
    let (asked, events) = (asked.clone(), (**events).clone());
    *is_watching = true;
    thread::spawn(move || {
        while !asked.get() {
            thread::sleep(WAIT_FOR_READER);
        }
        while events.send_event(WinitUserEvent::WakeUp).is_ok() {
            thread::sleep(WAIT_FOR_ACTION);
            while queue.lock().is_ok_and(|actions| actions.is_empty()) {
                thread::sleep(WAIT_FOR_ACTION);
            }
        }
    });
}
