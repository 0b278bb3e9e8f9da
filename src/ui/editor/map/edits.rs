//! Putting an edited world into the scene.

use bevy::prelude::*;

use crate::{
    experiment::{Lesson, LessonStep, Press, Scene, TabId},
    files::builtin,
    ui::context::PanelContext,
    worlds::{
        WorldSpec,
        grid::{Spec, draft::Draft},
    },
};

/// The world of `scene`, if that is a grid.
pub fn grid(scene: &Scene) -> Option<&Spec> {
    if let WorldSpec::Grid(spec) = &scene.world { Some(spec) } else { None }
}

/// Asks for `draft` to become the scene's world.
pub fn commit(cx: &PanelContext, draft: &Draft) {
    if let Some(original) = grid(&cx.lab().original).or(grid(cx.lab().scene())) {
        cx.edit(|scene| adopt(scene, draft.spec(original), &cx.lab().original));
    }
}

/// Gives `scene` another world. A built-in lesson is true only of its own world, so it comes and goes with that.
/// A lesson that a person wrote is theirs, and stays.
fn adopt(scene: &mut Scene, spec: Spec, original: &Scene) {
    scene.world = WorldSpec::Grid(spec);
    let Some(builtin) = builtin::find(&scene.name).map(|builtin| builtin.scene()) else { return };
    if original.lesson == builtin.lesson {
        scene.lesson = if is_taught(&scene.world, &builtin) { builtin.lesson } else { painted_lesson(&builtin) };
    }
}

/// Whether `world` is that of the `builtin` scene, at first or after some of its lesson's steps.
fn is_taught(world: &WorldSpec, builtin: &Scene) -> bool {
    let mut stepped = builtin.clone();
    let mut settings = builtin.lesson.steps.iter().flat_map(LessonStep::settings);
    *world == builtin.world
        || settings.any(|(key, value)| stepped.set(None, key, value).is_ok() && stepped.world == *world)
}

/// A lesson for any map, which compares the agents as the `builtin` scene does.
fn painted_lesson(builtin: &Scene) -> Lesson {
    let see_alike = matches!(&builtin.agents[..], [first, second, ..] if first.observe == second.observe);
    let question = if see_alike { "Who learns this map best?" } else { "What must an agent see to solve this map?" };
    let step = |say: &str, press: Press| LessonStep { say: say.to_owned(), press: Some(press), ..default() };
    Lesson {
        id: "painted-map".to_owned(),
        question: question.to_owned(),
        chart: builtin.lesson.chart,
        steps: vec![
            step("Play it yourself.", Press::Play),
            step("Train, and see who finds the way.", Press::Train),
            step("Ask whether each state is Markov.", Press::Tab(TabId::Markov)),
        ],
        ..default()
    }
}
