//! Undo and redo of any edit to a scene, wherever it came from.

use std::collections::HashMap;

use bevy::prelude::*;

use super::{Interface, access::Access};
use crate::{
    experiment::History,
    sim::{CurrentScene, Request, RequestSystems, Revision},
};

pub const UNDO: isize = -1;
pub const REDO: isize = 1;

pub(super) fn plugin(app: &mut App) {
    app.init_resource::<Histories>().add_systems(Update, follow.after(RequestSystems));
}

/// The history of each scene, by its name in the scene bar.
#[derive(Resource, Default)]
struct Histories(HashMap<String, History>);

fn follow(
    lab: CurrentScene,
    interface: Res<Interface>,
    mut histories: ResMut<Histories>,
    mut noted: Local<Option<Revision>>,
) {
    let history =
        histories.0.entry(lab.open.slot.clone()).or_insert_with(|| History::new(lab.experiment.scene.clone()));
    // A slider edits the scene on every frame of a drag, which is undone as one edit.
    if !interface.context.input(|input| input.pointer.any_down()) && noted.replace(lab.revision()) != *noted {
        history.follow(&lab.experiment.scene);
    }
}

/// Whether there is anything to [`UNDO`] or to [`REDO`].
pub fn can_go(world: &World, edits: isize) -> bool {
    world.resource::<Histories>().0.get(&world.lab().slot).is_some_and(|history| history.can_go(edits))
}

/// Does an [`UNDO`] or a [`REDO`].
pub fn go(world: &mut World, edits: isize) {
    let slot = world.lab().slot.clone();
    let scene = world.resource_mut::<Histories>().0.get_mut(&slot).and_then(|history| history.go(edits).cloned());
    scene.into_iter().for_each(|scene| world.request(Request::Edit(Box::new(scene))));
}
