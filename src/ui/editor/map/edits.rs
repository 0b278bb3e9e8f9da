//! Putting an edited world into the scene, and taking it back.

use std::collections::HashMap;

use bevy::prelude::*;

use crate::{
    experiment::{Lesson, LessonStep, Press, Scene},
    files::builtin,
    sim::{Lab, RequestSystems},
    ui::access::Access,
    worlds::{
        WorldSpec,
        grid::{
            Spec,
            draft::{Draft, History},
        },
    },
};

pub const UNDO: isize = -1;
pub const REDO: isize = 1;

pub(super) fn plugin(app: &mut App) {
    app.init_resource::<Histories>().add_systems(Update, follow.after(RequestSystems));
}

/// The history of each grid scene, by its name in the scene bar.
#[derive(Resource, Default)]
struct Histories(HashMap<String, History>);

/// The world of `scene`, if that is a grid.
pub fn grid(scene: &Scene) -> Option<&Spec> {
    if let WorldSpec::Grid(spec) = &scene.world { Some(spec) } else { None }
}

/// Asks for `draft` to become the scene's world.
pub fn commit(world: &World, draft: &Draft) {
    if let Some(original) = grid(&world.lab().original).or(grid(world.lab().scene())) {
        world.edit(|scene| adopt(scene, draft.spec(original), &world.lab().original));
    }
}

/// Gives `scene` another world. A built-in lesson is true only of its own world, so it comes and goes with that.
/// A lesson that a person wrote is theirs, and stays.
fn adopt(scene: &mut Scene, spec: Spec, original: &Scene) {
    scene.world = WorldSpec::Grid(spec);
    let Some(builtin) = builtin::find(&scene.name).map(|builtin| builtin.scene()) else { return };
    if original.lesson == builtin.lesson {
        scene.lesson = if scene.world == builtin.world { builtin.lesson } else { painted_lesson() };
    }
}

fn painted_lesson() -> Lesson {
    let step = |say: &str, press: Press| LessonStep { say: say.to_owned(), press: Some(press), then: String::new() };
    Lesson {
        question: "What must an agent see to solve this map?".to_owned(),
        steps: vec![
            step("Play it yourself.", Press::Play),
            step("Train, and see who finds the way.", Press::Train),
            step("Ask whether each state is Markov.", Press::Open("Markov".to_owned())),
        ],
        ..default()
    }
}

/// Any change of the world can be undone, wherever it came from.
fn follow(lab: Res<Lab>, mut histories: ResMut<Histories>) {
    let Some(spec) = grid(lab.scene()) else { return };
    match histories.0.get_mut(&lab.slot) {
        Some(history) => history.follow(spec),
        None => drop(histories.0.insert(lab.slot.clone(), History::new(spec.clone()))),
    }
}

/// Whether there is anything to [`UNDO`] or to [`REDO`].
pub fn can_go(world: &World, edits: isize) -> bool {
    world.resource::<Histories>().0.get(&world.lab().slot).is_some_and(|history| history.can_go(edits))
}

/// Does an [`UNDO`] or a [`REDO`].
pub fn go(world: &mut World, edits: isize) {
    let slot = world.lab().slot.clone();
    let spec = world.resource_mut::<Histories>().0.get_mut(&slot).and_then(|history| history.go(edits).cloned());
    spec.into_iter().for_each(|spec| world.edit(|scene| adopt(scene, spec, &world.lab().original)));
}
