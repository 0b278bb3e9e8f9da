//! A picture of the main area, for a slide.

use bevy::prelude::*;

use super::{Interface, context::PanelContext, documents, interface::UiRequest};
use crate::render::{Capture, Captured};

pub(super) fn plugin(app: &mut App) {
    app.add_observer(|_: On<TakePicture>, mut commands: Commands| commands.insert_resource(Countdown(8)))
        .add_systems(Update, shoot.run_if(resource_exists::<Countdown>))
        .add_observer(save);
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

/// Frames go on after the countdown, since the picture comes back from the graphics card over the next few.
fn shoot(mut countdown: ResMut<Countdown>, mut interface: ResMut<Interface>, mut commands: Commands) {
    interface.takes_picture = true;
    interface.context.request_repaint();
    if countdown.0 == 1 {
        commands.trigger(Capture);
    }
    countdown.0 = countdown.0.saturating_sub(1);
}

fn save(picture: On<Captured>, cx: PanelContext, mut commands: Commands) {
    commands.remove_resource::<Countdown>();
    cx.send(UiRequest::Picture(false));
    match &picture.0 {
        Ok(bytes) => documents::save(&cx, &format!("{}.png", cx.lab().scene().name), bytes.clone()),
        Err(cause) => cx.fail(format!("The picture could not be made: {cause}")),
    }
}
