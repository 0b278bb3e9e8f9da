//! The Bevy app around the lab: a window with egui on it.

use std::time::Duration;

use bevy::{
    diagnostic::FrameCount,
    prelude::*,
    window::{PrimaryWindow, WindowTheme},
    winit::{UpdateMode, WinitSettings},
};
use bevy_egui::{EguiContext, EguiInput, EguiPreUpdateSet, EguiPrimaryContextPass, PrimaryEguiContext, egui};

use super::{Interface, Opened, chords, context::PanelContext, documents, frame, picture, platform};
use crate::{
    render,
    sim::{CurrentScene, Document, SimPlugin},
};

/// The whole lab in `window`, with `document` on stage. Any other `file`, such as a log, is opened on the first frame.
pub fn app(window: Window, document: Document, file: Option<Opened>) -> App {
    let window = WindowPlugin {
        primary_window: Some(Window { title: title(&document.slot), ..window }),
        close_when_requested: false,
        ..default()
    };
    let mut app = App::new();
    platform::add_engine(&mut app, window);
    app.add_plugins((SimPlugin(document), render::plugin, super::plugin, chords::plugin, picture::plugin))
        // A frame is drawn only when there is input, or when something asks egui for one.
        .insert_resource(WinitSettings { focused_mode: ON_DEMAND, unfocused_mode: ON_DEMAND })
        .add_systems(Update, (retitle, warm_up))
        .add_systems(
            PreUpdate,
            drop_idle_events.after(EguiPreUpdateSet::ProcessInput).before(EguiPreUpdateSet::BeginPass),
        )
        .add_systems(EguiPrimaryContextPass, draw);
    if let Some(file) = file {
        app.add_systems(Startup, move |cx: PanelContext| documents::open(&cx, &file));
    }
    app
}

const ON_DEMAND: UpdateMode = UpdateMode::Reactive {
    wait: Duration::from_secs(60),
    react_to_device_events: false,
    react_to_user_events: true,
    react_to_window_events: true,
};

fn title(slot: &str) -> String {
    format!("{slot} · Markov Lab")
}

fn retitle(scene: CurrentScene, mut window: Single<&mut Window, With<PrimaryWindow>>) {
    let title = title(&scene.open.slot);
    if window.title != title {
        window.title = title;
    }
}

/// Requests the frames that no input would: the first few, which load shaders and read the system's theme, and the one
/// after a resize, since egui learns the new size a frame late.
fn warm_up(
    frames: Res<FrameCount>,
    window: Single<&Window, With<PrimaryWindow>>,
    mut interface: ResMut<Interface>,
    mut resized: MessageReader<bevy::window::WindowResized>,
    mut redraw: MessageWriter<bevy::window::RequestRedraw>,
) {
    if resized.read().count() > 0 || frames.0 < 12 {
        redraw.write(bevy::window::RequestRedraw);
    }
    if frames.0 == 1 {
        interface.dark |= window.window_theme == Some(WindowTheme::Dark);
    }
}

/// bevy_egui reports the modifiers on every frame, and egui answers any event with another frame, so it would never rest.
fn drop_idle_events(mut input: Single<&mut EguiInput>, mut last: Local<egui::Modifiers>) {
    input.events.retain(|event| match event {
        egui::Event::ModifiersChanged(modifiers) => std::mem::replace(&mut *last, *modifiers) != *modifiers,
        _ => true,
    });
}

fn draw(world: &mut World) -> Result {
    let context =
        world.query_filtered::<&mut EguiContext, With<PrimaryEguiContext>>().single_mut(world)?.get_mut().clone();
    frame::show(&context, world);
    Ok(())
}
