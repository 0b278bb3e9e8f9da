//! The page's address and the scene on stage follow each other.

use bevy::prelude::*;

use crate::{
    experiment::{Experiment, Scene},
    files::{FileError, builtin, link},
    sim::{Document, Lab, Notices, Request, Requests, Shelf},
    ui::Interface,
};

/// What the `fragment` of an address puts on stage, if anything.
pub fn read(fragment: &str) -> Result<Option<Document>, FileError> {
    link::read(fragment)?.map(Document::linked).transpose()
}

/// The shortest fragment that opens `scene`.
pub fn write(scene: &Scene) -> String {
    match builtin::find(&scene.name).filter(|builtin| builtin.scene() == *scene) {
        Some(builtin) => format!("scene={}", builtin.name),
        None => link::write(scene),
    }
}

/// Goes to what a new `fragment` names. An experiment that is already open keeps its training.
pub fn follow(world: &mut World, fragment: &str) {
    world.resource_mut::<Interface>().embed = link::is_embed(fragment);
    match link::read(fragment).and_then(|linked| linked.map(|linked| going_to(world, linked)).transpose()) {
        Ok(request) => {
            world.resource_mut::<Notices>().0 = None;
            request.into_iter().for_each(|request| world.resource::<Requests>().send(request));
        }
        Err(fault) => refuse(world, &fault),
    }
}

/// Says why a link was not followed.
pub fn refuse(world: &mut World, fault: &FileError) {
    world.resource_mut::<Notices>().fail(format!("Could not open {fault}"));
}

fn going_to(world: &World, linked: Experiment) -> Result<Request, FileError> {
    let mut labs = [world.resource::<Lab>()].into_iter().chain(world.resource::<Shelf>().labs());
    Ok(match labs.find(|lab| *lab.scene() == linked.scene) {
        Some(lab) => Request::Switch(lab.slot.clone()),
        None => Request::Open(Box::new(Document::linked(linked)?)),
    })
}
