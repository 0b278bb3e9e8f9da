//! Keeps the stage of the simple view moving until there is something else to see. A preview is a rollout, so it
//! changes nothing that is learned.

use std::time::Duration;

use bevy::prelude::*;

use super::{context::PanelContext, hooks};
use crate::{
    render::Display,
    sim::{Activity, Request, RequestSystems},
};

/// After so long with no input the preview pauses, so that an idle window draws no frames.
const PATIENCE: Duration = Duration::from_secs(30);

pub(super) fn plugin(app: &mut App) {
    app.add_systems(Update, follow.after(RequestSystems));
}

fn follow(cx: PanelContext, mut last_input: Local<Duration>) {
    let (interface, playback, now) = (cx.interface(), cx.playback(), cx.resource::<Time>().elapsed());
    if interface.context.input(|input| !input.events.is_empty()) {
        *last_input = now;
    }
    let is_wanted = interface.is_simple()
        && cx.lab().is_untouched()
        && !cx.reduces_motion()
        && hooks::open_tab(&cx).is_none()
        && cx.resource::<Display>().substitutes.is_empty();
    let is_watched = now - *last_input < PATIENCE && !interface.is_covered();
    match playback.activity {
        Activity::Preview if !is_wanted => cx.request(Request::EndPreview),
        Activity::Preview if playback.running && !is_watched => cx.request(Request::Pause),
        Activity::Preview | Activity::Train if is_wanted && is_watched && !playback.is_busy() => {
            cx.request(Request::Preview);
        }
        _ => {}
    }
}
