//! A picture of the main area, for a slide.

use std::io::Cursor;

use bevy::{
    prelude::*,
    render::view::screenshot::{Screenshot, ScreenshotCaptured},
};

use super::{Interface, context::PanelContext, documents, interface::UiRequest};

pub(super) fn plugin(app: &mut App) {
    app.add_observer(|_: On<TakePicture>, mut commands: Commands| commands.insert_resource(Countdown(8)))
        .add_systems(Update, shoot.run_if(resource_exists::<Countdown>))
        .add_systems(Update, stay_awake.run_if(any_with_component::<Screenshot>));
}

/// Frames to wait for the controls to be gone and the layout to settle.
#[derive(Resource)]
struct Countdown(u8);

#[derive(Event)]
struct TakePicture;

/// Takes the picture, and saves it.
pub fn take(cx: &PanelContext) {
    cx.send(UiRequest::Dismiss);
    cx.send(TakePicture);
}

fn shoot(mut countdown: ResMut<Countdown>, mut interface: ResMut<Interface>, mut commands: Commands) {
    interface.takes_picture = true;
    interface.context.request_repaint();
    countdown.0 -= 1;
    if countdown.0 == 0 {
        commands.remove_resource::<Countdown>();
        commands.spawn(Screenshot::primary_window()).observe(save);
    }
}

fn save(shot: On<ScreenshotCaptured>, cx: PanelContext) {
    cx.send(UiRequest::Picture(false));
    match png(shot.image.clone()) {
        Ok(bytes) => documents::save(&cx, &format!("{}.png", cx.lab().scene().name), bytes),
        Err(cause) => cx.fail(format!("The picture could not be made: {cause}")),
    }
}

/// The picture comes back from the graphics card over the next few frames.
fn stay_awake(interface: Res<Interface>) {
    interface.context.request_repaint();
}

fn png(window: Image) -> Result<Vec<u8>, Box<dyn std::error::Error>> {
    let picture = window.try_into_dynamic()?.into_rgb8();
    let mut bytes = Cursor::new(Vec::new());
    picture.write_with_encoder(image::codecs::png::PngEncoder::new(&mut bytes))?;
    Ok(bytes.into_inner())
}
