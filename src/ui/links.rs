//! Copying a link to the scene on stage, and following one.

use bevy::prelude::*;

use super::{
    context::{PanelContext, StateApp},
    documents,
    interface::UiRequest,
    lesson, platform,
};
use crate::{
    files::{FileError, link},
    sim::{Document, Request},
};

pub(super) fn plugin(app: &mut App) {
    app.init_panel_state::<Host>();
}

/// The address of the hosted lab that the last pasted link led to.
#[derive(Default)]
struct Host(Option<String>);

/// Copies a link to the scene with all its edits and its seed.
pub fn copy(cx: &PanelContext) {
    let address = platform::page_address().or_else(|| cx.state::<Host>().0.clone());
    let fragment = link::write(&lesson::scene_to_share(cx));
    let (copied, notice) = match address {
        Some(address) => (
            format!("{address}#{fragment}"),
            format!("Link copied. It opens this scene at {address}, with your edits and seed."),
        ),
        // Without a web address, the copied text explains how to use the link.
        None => (
            format!("To open this scene, paste this whole message into Markov Lab with Ctrl V: #{fragment}"),
            "Link copied, with your edits and seed. Whoever pastes it into Markov Lab (Ctrl V) opens this scene."
                .to_owned(),
        ),
    };
    cx.interface().context.copy_text(copied);
    cx.request(documents::stored(cx));
    cx.tell(notice);
}

/// Goes to what a link names, and says whether it could. An experiment that is already open keeps its training.
pub fn follow(cx: &PanelContext, fragment: &str) -> bool {
    let Ok(request) = going_to(cx, fragment).inspect_err(|fault| refuse(cx, fault)) else { return false };
    cx.send(UiRequest::Dismiss);
    if let Some(request) = request {
        cx.request(request);
    }
    true
}

/// Says why a link was not followed.
pub fn refuse(cx: &PanelContext, fault: &FileError) {
    cx.fail(format!("Could not open this link: {}", fault.cause));
}

fn going_to(cx: &PanelContext, fragment: &str) -> Result<Option<Request>, FileError> {
    let Some(linked) = link::read(fragment)? else { return Ok(None) };
    Ok(Some(match cx.labs().find(|lab| *lab.scene() == linked.scene) {
        Some(lab) => Request::Switch(lab.slot.clone()),
        None => Request::Open(Box::new(Document::linked(linked)?)),
    }))
}

/// Follows a link that was pasted, from the web `address` before its `#` if it had one.
pub fn follow_pasted(cx: &PanelContext, address: Option<&str>, fragment: &str) {
    if follow(cx, fragment) {
        cx.show_tab(None);
        cx.tell("Opened the link. Train to get its results.");
        if let Some(address) = address {
            cx.state_mut::<Host>().0 = Some(address.to_owned());
        }
    }
}
