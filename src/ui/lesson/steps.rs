//! Carrying out a lesson's steps, and which comes next.

use std::collections::HashMap;

use bevy::prelude::*;

use super::standing::{self, Standing};
use crate::{
    experiment::{LessonStep, Press},
    mdp::Invalid,
    sim::{Activity, Lab, Request},
    ui::{access::Access, cue, scene_bar},
};

/// How many steps are behind, by scene and question: painting a map gives a scene another lesson.
#[derive(Resource, Default)]
pub struct Taken(HashMap<(String, String), usize>);

impl Taken {
    fn key(lab: &Lab) -> (String, String) {
        (lab.slot.clone(), lab.scene().lesson.question.clone())
    }
}

/// The place of the next step.
pub fn next(world: &World) -> usize {
    let taken = world.resource::<Taken>().0.get(&Taken::key(world.lab())).copied().unwrap_or(0);
    taken.min(world.lab().scene().lesson.steps.len())
}

fn note(world: &mut World, taken: usize) {
    let key = Taken::key(world.lab());
    world.resource_mut::<Taken>().0.insert(key, taken);
}

/// A step that was done with the window's own controls counts as taken.
pub fn keep_up(world: &mut World) {
    let is_done = |step: &LessonStep| {
        step.presses().contains(&&Press::Train)
            || step.presses().contains(&&Press::Run) && world.playback().activity == Activity::Run
    };
    if world.lab().is_trained() {
        let done = world.lab().scene().lesson.steps.iter().rposition(is_done).max(world.resource::<Standing>().reached);
        note(world, next(world).max(done.map_or(0, |index| index + 1)));
    }
}

/// Carries out the next step of the lesson or, after the last, goes on to the next scene.
pub fn take_next(world: &mut World) {
    match next(world) {
        next if next < world.lab().scene().lesson.steps.len() => take(world, next),
        _ if world.interface().embed => {}
        _ => scene_bar::go_on(world, 1),
    }
}

/// Goes to the scene called `slot`, as it was before a step of its lesson changed it.
pub fn revisit(world: &World, slot: &str) {
    world.request(Request::Switch(slot.to_owned()));
    if world.labs().any(|lab| lab.slot == slot && standing::made_by_step(lab).is_some()) {
        world.request(Request::Restore);
    }
}

/// Carries out the step at `index`.
pub fn take(world: &mut World, index: usize) {
    if let Err(fault) = set(world, index) {
        world.notices().fail(fault);
    }
    note(world, index + 1);
    let steps = world.lab().scene().lesson.steps.clone();
    let (step, is_trained) = (&steps[index], world.lab().is_trained());
    let trains = step.presses().iter().any(|press| matches!(press, Press::Step | Press::Episode | Press::Train));
    let counts_on_training = steps[..index].iter().any(|earlier| earlier.presses().contains(&&Press::Train));
    if trains && is_trained {
        world.request(Request::Reset);
    } else if !trains && !is_trained && counts_on_training {
        world.request(Request::Finish);
    }
    if !step.settings().is_empty() {
        world.request(Request::Train);
    }
    world.interface_mut().tab = None;
    for press in step.presses() {
        match press {
            Press::Step => world.request(Request::Step),
            Press::Episode => world.request(Request::Episode),
            Press::Train => world.request(Request::Train),
            Press::Run => world.request(Request::Run),
            Press::Play => world.request(Request::Play),
            Press::Open(tab) => world.interface_mut().tab = Some(tab.clone()),
            Press::Choose(label) => cue::give(&world.interface().context, label),
            Press::Set(..) | Press::All(_) => {}
        }
    }
}

/// Gives the scene the settings of the steps up to the one at `index`. Those of later steps are taken back, unless a
/// person has edited it since.
fn set(world: &World, index: usize) -> Result<(), Invalid> {
    let (lab, steps) = (world.lab(), &world.lab().scene().lesson.steps);
    let from = match standing::made_by_step(lab) {
        Some(later) if later > index => &lab.original,
        _ if steps[index].settings().is_empty() => return Ok(()),
        _ => lab.scene(),
    };
    let scene = standing::after(from, &steps[..=index], &standing::taught(lab))?;
    if scene != *lab.scene() {
        world.request(Request::Edit(Box::new(scene)));
    }
    Ok(())
}
