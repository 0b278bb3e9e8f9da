//! Carrying out a lesson's steps, and which comes next.

use bevy::prelude::*;

use super::standing::{self, Standing};
use crate::{
    experiment::{LessonStep, Press, TabId},
    files::builtin::Builtin,
    mdp::Invalid,
    sim::{self, Activity, Document, Request},
    ui::{
        access::Access,
        cue::{self, Cue, Subject},
        scene_bar,
    },
};

/// The place of the next step.
pub fn next(world: &World) -> usize {
    world.lab().steps_taken()
}

fn note(world: &mut World, taken: usize) {
    sim::set_steps_taken(world, world.lab().entity, taken);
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

/// Goes to a `builtin` scene as it is built in. A step of its lesson is taken back for that, but a person's edit is not.
pub fn revisit(world: &mut World, builtin: &Builtin) {
    let scene = builtin.scene();
    let unchanged = world.labs().find(|lab| *lab.scene() == scene).map(|lab| lab.slot.clone());
    let mut opened = world.labs().filter(|lab| lab.original == scene);
    let stepped = opened.find_map(|lab| Some((lab.entity, lab.slot.clone(), standing::made_by_step(&lab)?)));
    drop(opened);
    match (unchanged, stepped) {
        (Some(slot), _) => world.request(Request::Switch(slot)),
        (None, Some((entity, slot, step))) => {
            sim::set_steps_taken(world, entity, step);
            [Request::Switch(slot), Request::Restore].into_iter().for_each(|request| world.request(request));
            world.notices().tell("This is the scene as it was before the lesson's repair.");
        }
        (None, None) => world.request(Request::Open(Box::new(Document::builtin(builtin)))),
    }
}

/// Takes back the lesson's steps, their settings and the training. A person's own edits stay.
pub fn start_again(world: &mut World) {
    world.request(Request::Reset);
    if standing::made_by_step(&world.lab()).is_some() {
        world.request(Request::Edit(Box::new(standing::start(&world.lab()))));
    }
    note(world, 0);
    world.interface_mut().tab = None;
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
    cue::point_at(&world.interface().context, Subject::Main);
    let names_agent = step.presses().iter().any(|press| matches!(press, Press::Agent(_)));
    if step.presses().contains(&&Press::Tab(TabId::Markov)) && !names_agent {
        // Otherwise the tab would show whichever agent was last looked at.
        cue::give(&world.interface().context, Cue::Agent(0));
    }
    for press in step.presses() {
        match press {
            Press::Step => world.request(Request::Step),
            Press::Episode => world.request(Request::Episode),
            Press::Train => world.request(Request::Train),
            Press::Run => world.request(Request::Run),
            Press::Play => world.request(Request::Play),
            Press::Tab(tab) => world.interface_mut().tab = Some(*tab),
            Press::Chart(metric) => world.interface_mut().metric = Some(*metric),
            Press::Curves => cue::point_at(&world.interface().context, Subject::Curves),
            Press::Control(id) => cue::give(&world.interface().context, Cue::Control(*id)),
            Press::Agent(name) => {
                for cue in world.lab().scene().agent(name).iter().flat_map(|&it| [Cue::Agent(it), Cue::SettingsOf(it)])
                {
                    cue::give(&world.interface().context, cue);
                }
            }
            Press::Open(label) | Press::Choose(label) => {
                world.notices().tell(format!("This step asks for `{label}`, which is nothing that a lesson can press."))
            }
            Press::Set(..) | Press::All(_) => {}
        }
    }
}

/// Gives the scene the settings of the steps up to the one at `index`. Those of later steps are taken back, unless a
/// person has edited it since.
fn set(world: &World, index: usize) -> Result<(), Invalid> {
    let (lab, steps) = (world.lab(), &world.lab().scene().lesson.steps);
    let from = match standing::made_by_step(&lab) {
        Some(later) if later > index => &standing::start(&lab),
        _ if steps[index].settings().is_empty() => return Ok(()),
        _ => lab.scene(),
    };
    let scene = standing::after(from, &steps[..=index], &standing::taught(&lab))?;
    if scene != *lab.scene() {
        world.request(Request::Edit(Box::new(scene)));
    }
    Ok(())
}
