//! Copying a link to the scene on stage, and following one.

use bevy::prelude::*;

use super::{access::Access, documents, lesson, platform};
use crate::{
    files::{FileError, link},
    sim::{Document, Request},
};

/// The address of the hosted lab that the last pasted link led to.
#[derive(Resource)]
struct Host(String);

/// Copies a link to the scene with all its edits and its seed.
pub fn copy(world: &mut World) {
    let address = platform::page_address().or_else(|| Some(world.get_resource::<Host>()?.0.clone()));
    let fragment = link::write(&lesson::as_seen(world));
    let (copied, notice) = match address {
        Some(address) => (
            format!("{address}#{fragment}"),
            format!("Link copied. It opens this scene at {address}, with your edits and seed."),
        ),
        // With no page to lead to, a link has to say for itself how it is used.
        None => (
            format!("To open this scene, paste this whole message into Markov Lab with Ctrl V: #{fragment}"),
            "Link copied, with your edits and seed. Whoever pastes it into Markov Lab (Ctrl V) opens this scene."
                .to_owned(),
        ),
    };
    world.interface().context.copy_text(copied);
    world.request(documents::stored(world));
    world.notices().tell(notice);
}

/// Goes to what a link names, or says why not. An experiment that is already open keeps its training.
pub fn follow(world: &mut World, fragment: &str) {
    match going_to(world, fragment) {
        Ok(request) => {
            world.notices().0 = None;
            request.into_iter().for_each(|request| world.request(request));
        }
        Err(fault) => refuse(world, &fault),
    }
}

/// Says why a link was not followed.
pub fn refuse(world: &mut World, fault: &FileError) {
    world.notices().fail(format!("Could not open {fault}"));
}

fn going_to(world: &World, fragment: &str) -> Result<Option<Request>, FileError> {
    let Some(linked) = link::read(fragment)? else { return Ok(None) };
    Ok(Some(match world.labs().find(|lab| *lab.scene() == linked.scene) {
        Some(lab) => Request::Switch(lab.slot.clone()),
        None => Request::Open(Box::new(Document::linked(linked)?)),
    }))
}

/// Follows a link that was pasted, from the web `address` before its `#` if it had one.
pub fn follow_pasted(world: &mut World, address: Option<&str>, fragment: &str) {
    follow(world, fragment);
    if world.notices().is_none() {
        world.interface_mut().tab = None;
        world.notices().tell("Opened the link. Train to get its results.");
        address.into_iter().for_each(|address| world.insert_resource(Host(address.to_owned())));
    }
}
