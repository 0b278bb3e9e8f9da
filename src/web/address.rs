//! The page's address and the scene on stage follow each other.

use bevy::prelude::*;

use crate::{
    experiment::Scene,
    files::{FileError, builtin, link},
    sim::Document,
    ui::{self, Interface},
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

/// Goes to what a new `fragment` names.
pub fn follow(world: &mut World, fragment: &str) {
    world.resource_mut::<Interface>().embed = link::is_embed(fragment);
    ui::follow_link(world, fragment);
}
