//! Keeps every scene's edits and lesson progress as they happen, and brings them back at the next start.

use bevy::prelude::*;

use super::{Interface, Preferences, lesson};
use crate::{
    files::{
        FileError,
        store::{Archive, Store},
        work::KeptWork,
    },
    sim::{self, Background, Document, Lab, Notices, RequestSystems, Unopened},
    task::Task,
};

pub(super) fn plugin(app: &mut App) {
    app.add_systems(
        Update,
        save.after(RequestSystems).after(lesson::tick_done_steps).run_if(resource_exists::<Autosave>),
    );
}

/// An app without this resource, such as an embed or a benchmark, keeps nothing.
#[derive(Resource)]
struct Autosave {
    /// None while `saving` has it.
    archive: Option<Archive>,
    saving: Option<Background<(Archive, Result<(), FileError>)>>,
    /// The [`mark`] at the last save.
    mark: Option<Mark>,
    /// Whether the person has been told that saving fails.
    has_warned: bool,
}

type Mark = (sim::Revision, usize, usize, bool);

/// Changes whenever the work on stage does, and when another scene goes on stage.
fn mark(lab: &Lab) -> Mark {
    (lab.revision(), lab.steps_taken(), lab.ticks(), lab.is_unsaved())
}

/// Brings back the work and preferences in `store`, and keeps them there from now on. Call it before the first frame.
///
/// The scene on stage stays as it is, beside any kept scene of its name, unless the person asked for a `slot`.
pub fn autosave_to(world: &mut World, store: impl Store + Clone + 'static, slot: Option<&str>) {
    world.resource_mut::<Preferences>().keep_in(store.clone());
    let (mut archive, name) = (Archive::new(store), Lab::current(world).slot.clone());
    let can_wait = |work: &KeptWork| work.slot != name && Some(&*work.slot) != slot && lesson::is_only_progress(work);
    let (kept, faults) = archive.load(|work| if can_wait(&work) { Ok(None) } else { Document::kept(work).map(Some) });
    world.insert_resource(Unopened(archive.works().filter(|work| can_wait(work)).cloned().collect()));
    sim::resume(world, kept.into_iter().flatten().collect(), slot);
    world.insert_resource(Autosave { archive: Some(archive), saving: None, mark: None, has_warned: false });

    let edited: Vec<String> =
        Lab::all(world).filter(|lab| lesson::has_own_edits(lab)).map(|lab| lab.slot.clone()).collect();
    let (edited, on_stage) = (edited.join(", "), Lab::current(world).slot.clone());
    let is_beside_own = on_stage != name && slot != Some(&on_stage) && !lesson::has_own_edits(&Lab::current(world));
    let mut notices = world.resource_mut::<Notices>();
    if let Some(fault) = faults.first() {
        notices.fail(format!("Some of your earlier work could not be read, and was left as it is: {fault}"));
    } else if is_beside_own {
        notices.tell(format!("Your own {name} is as you left it. This one is beside it, as {on_stage}."));
    } else if !edited.is_empty() {
        notices.tell(format!("Your edits to {edited} are as you left them."));
    }
}

fn save(world: &mut World) {
    collect(world);
    let (context, now) = (world.resource::<Interface>().context.clone(), Some(mark(&Lab::current(world))));
    let autosave = world.resource::<Autosave>();
    // A slider edits the scene on every frame, so saving waits until it is let go.
    if autosave.mark != now && autosave.saving.is_none() && context.dragged_id().is_none() {
        let unopened = world.resource::<Unopened>().iter().cloned();
        let works: Vec<KeptWork> = Lab::all(world).filter_map(|lab| lab.work()).chain(unopened).collect();
        let mut autosave = world.resource_mut::<Autosave>();
        let archive = autosave.archive.take();
        autosave.mark = now;
        autosave.saving = archive.map(|mut archive| {
            Background::spawn(Task::new(|_| async move {
                let outcome = archive.save(&works);
                (archive, outcome)
            }))
        });
        // On a page this does the work, so the edit is kept before any other event can close the tab.
        collect(world);
    }
    if is_saving(world) {
        context.request_repaint();
    }
}

/// Takes the outcome of the save under way, if it has one.
fn collect(world: &mut World) {
    let mut autosave = world.resource_mut::<Autosave>();
    let Some((archive, outcome)) = Background::collect(&mut autosave.saving) else { return };
    autosave.archive = Some(archive);
    autosave.has_warned &= outcome.is_err();
    if let (Err(fault), false) = (outcome, autosave.has_warned)
        && !unsaved(world).is_empty()
    {
        world.resource_mut::<Autosave>().has_warned = true;
        world.resource_mut::<Notices>().fail(format!(
            "Your edits cannot be kept for next time ({fault}). To keep them, save the scene or copy its link."
        ));
    }
}

/// Whether the latest change is still on its way to the store.
pub fn is_saving(world: &World) -> bool {
    let autosave = world.get_resource::<Autosave>();
    autosave.is_some_and(|autosave| autosave.saving.is_some() || autosave.mark != Some(mark(&Lab::current(world))))
}

/// Whether the store holds `lab` with the scene that it has now.
pub fn is_kept(world: &World, lab: &Lab) -> bool {
    let archive = world.get_resource::<Autosave>().and_then(|autosave| autosave.archive.as_ref());
    archive.is_some_and(|archive| archive.works().any(|work| work.slot == lab.slot && work.scene == *lab.scene()))
}

/// The names of the scenes with edits that are in no store, file or link.
pub fn unsaved(world: &World) -> Vec<String> {
    let labs = Lab::all(world).filter(|lab| lab.is_unsaved() && !is_kept(world, lab) && lesson::has_own_edits(lab));
    labs.map(|lab| lab.slot.clone()).collect()
}
