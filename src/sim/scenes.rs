//! Each open scene is an entity, with its [`Experiment`], an [`OpenScene`] and its [`Agents`](super::Agents).
//!
//! A scene keeps its edits and training while another is current. Closing it despawns it, so whatever else belongs to
//! one scene is best kept as a component of its entity.

use std::{
    collections::{BTreeMap, BTreeSet},
    path::PathBuf,
};

use bevy::{
    ecs::{change_detection::Tick, query::QueryData},
    prelude::*,
};

use super::{Activity, Document, Lab, Notices, Playback, agents, stages};
use crate::{
    experiment::{Experiment, Scene},
    files::{builtin, store::free_slot, work::KeptWork},
};

/// Where an open scene came from, and how much of it is saved.
#[derive(Component)]
pub struct OpenScene {
    /// Its name in the scene bar.
    pub slot: String,
    /// The scene file that it came from.
    pub path: Option<PathBuf>,
    /// The scene as it was opened.
    pub original: Scene,
    /// The scene as it was last opened or saved.
    pub stored: Scene,
    /// The index of the next step of each lesson, by its id: painting a map gives a scene another lesson.
    pub(super) steps_taken: BTreeMap<String, usize>,
    /// Which steps of each lesson were really taken.
    pub(super) ticked: BTreeMap<String, BTreeSet<usize>>,
}

/// Marks the one scene that is shown and trained.
#[derive(Component)]
pub struct Current;

/// The open scenes in order, which a query cannot give.
#[derive(Resource)]
pub(super) struct SceneOrder {
    pub current: Entity,
    /// In the order in which they were left.
    pub others: Vec<Entity>,
}

/// Lesson progress in built-in scenes that were not opened on this visit. Compiling them all would slow the start, so
/// each waits until its slot is asked for.
#[derive(Resource, Default, Deref)]
pub struct Unopened(pub Vec<KeptWork>);

/// The current scene, as a system parameter.
pub type CurrentScene<'w, 's> = Single<'w, 's, SceneData, With<Current>>;

/// The components of an open scene.
#[derive(QueryData)]
pub struct SceneData {
    /// The scene's entity.
    pub entity: Entity,
    /// Marked as changed by an edit and when the scene becomes current, and by nothing else.
    pub experiment: Ref<'static, Experiment>,
    /// Where it came from.
    pub open: Ref<'static, OpenScene>,
}

impl SceneDataItem<'_, '_> {
    /// See [`Revision`].
    pub fn revision(&self) -> Revision {
        Revision::of(self.entity, &self.experiment)
    }
}

/// A run condition: the current scene was edited, or another has become current.
pub fn scene_changed(scene: CurrentScene) -> bool {
    scene.experiment.is_changed()
}

/// A scene, and when its [`Experiment`] was last marked as changed. Code that is no system, and so cannot ask
/// `is_changed`, keeps this beside what it derived from the scene.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Revision {
    /// The scene's entity.
    pub scene: Entity,
    /// Bevy's change tick.
    pub tick: Tick,
}

impl Revision {
    pub(super) fn of(scene: Entity, experiment: &Ref<Experiment>) -> Self {
        Self { scene, tick: experiment.last_changed() }
    }
}

pub(super) fn current(world: &World) -> Entity {
    world.resource::<SceneOrder>().current
}

/// Opens the app's first scene.
pub(super) fn begin(world: &mut World, document: Document) {
    world.init_resource::<Unopened>();
    let current = spawn(world, document);
    world.insert_resource(SceneOrder { current, others: Vec::new() });
    show(world, current);
}

fn spawn(world: &mut World, Document { slot, path, experiment, trained, work }: Document) -> Entity {
    let (original, is_saved, steps_taken, ticked) = match work {
        Some(work) => (work.original, work.is_saved, work.steps_taken, work.ticked),
        None => (experiment.scene.clone(), true, BTreeMap::new(), BTreeMap::new()),
    };
    let stored = if is_saved { &experiment.scene } else { &original }.clone();
    let scene = world.spawn((experiment, OpenScene { slot, path, original, stored, steps_taken, ticked })).id();
    let trained = trained.into_iter().map(|trained| agents::spawn(world, trained)).collect();
    agents::assign(world, scene, trained);
    scene
}

/// Makes `scene` the current one.
fn show(world: &mut World, scene: Entity) {
    let opened = world.resource_mut::<SceneOrder>().into_inner();
    let left = std::mem::replace(&mut opened.current, scene);
    opened.others.push(left);
    opened.others.retain(|&other| other != scene);
    world.entity_mut(left).remove::<Current>();
    world.entity_mut(scene).insert(Current).entry::<Experiment>().and_modify(|mut it| it.set_changed());
    world.resource_mut::<Playback>().stop(Activity::Train);
    world.resource_mut::<Notices>().drop_refusal();
    stages::respawn(world);
}

/// Despawns `scene`, unless it is the current one.
fn discard(world: &mut World, scene: Entity) {
    if scene != current(world) {
        world.resource_mut::<SceneOrder>().others.retain(|&other| other != scene);
        world.despawn(scene);
    }
}

fn find(world: &World, slot: &str) -> Option<Entity> {
    Lab::all(world).find(|lab| lab.slot == slot).map(|lab| lab.entity)
}

/// Opens the [`Unopened`] scene called `slot`, if there is one, without going to it.
fn open_kept(world: &mut World, slot: &str) -> Option<Entity> {
    let work = world.resource_mut::<Unopened>().0.extract_if(.., |work| work.slot == slot).next()?;
    let scene = spawn(world, Document::kept(work).ok()?);
    world.resource_mut::<SceneOrder>().others.push(scene);
    Some(scene)
}

/// Goes to the open or kept scene called `slot`, or else opens the built-in one.
pub(super) fn switch(world: &mut World, slot: &str) {
    let found = find(world, slot).or_else(|| open_kept(world, slot));
    let found = found.or_else(|| Some(spawn(world, Document::builtin(builtin::find(slot)?))));
    if let Some(scene) = found.filter(|&scene| scene != current(world)) {
        show(world, scene);
    }
}

/// Opens `document`. It replaces a scene of the same name only if that has no edits and no training.
pub(super) fn open(world: &mut World, mut document: Document) {
    if let Some(kept) = open_kept(world, &document.slot)
        && Lab::of(world, kept).is_some_and(|lab| document.is_open_as(&lab))
    {
        return show(world, kept);
    }
    let has_work = |slot: &str| Lab::all(world).any(|lab| lab.slot == slot && !lab.is_as_opened());
    document.slot = free_slot(&document.slot, has_work);
    let replaced = find(world, &document.slot);
    let scene = spawn(world, document);
    show(world, scene);
    if let Some(replaced) = replaced {
        discard(world, replaced);
    }
}

/// Closes the current scene, and goes to the one called `then`.
pub(super) fn close(world: &mut World, then: &str) {
    let closed = current(world);
    switch(world, then);
    discard(world, closed);
}

/// Notes what has happened in a scene's lesson. Unlike a request, it does not wait for the next frame.
#[derive(Event)]
pub struct LessonProgress {
    /// The scene.
    pub scene: Entity,
    /// The step that was taken, if one was.
    pub taken: Option<usize>,
    /// The index of the step to take next. With 0 the lesson starts again, and no step is ticked any more.
    pub next: usize,
}

pub(super) fn note_progress(event: On<LessonProgress>, mut scenes: Query<(&Experiment, &mut OpenScene)>) {
    let LessonProgress { scene, taken, next } = *event;
    let Ok((experiment, mut open)) = scenes.get_mut(scene) else { return };
    let id = &experiment.scene.lesson.id;
    if next == 0 {
        open.steps_taken.remove(id);
        open.ticked.remove(id);
    } else {
        open.steps_taken.insert(id.clone(), next);
        open.ticked.entry(id.clone()).or_default().extend(taken);
    }
}

/// Opens the documents that were `kept` from earlier visits, before the first frame.
///
/// One of them replaces the first scene if it is the same scene or file, or has the `slot` that was asked for.
/// Otherwise the first scene stays, under a name that none of them has.
pub fn resume(world: &mut World, kept: Vec<Document>, slot: Option<&str>) {
    let kept = Vec::from_iter(kept.into_iter().map(|document| spawn(world, document)));
    world.resource_mut::<SceneOrder>().others = kept;
    let (first, kept) = (Lab::current(world), Vec::from_iter(Lab::all(world).skip(1)));
    // Saved agents come with training, which no kept scene has.
    let is_same = |lab: &Lab| lab.scene() == first.scene() && first.path.is_none() && first.is_untouched();
    let matches: [&dyn Fn(&Lab) -> bool; 4] = [
        // If two tabs have edited one scene, each reloads its own version, whichever has the slot now.
        &|lab| is_same(lab) && *lab.scene() != lab.original,
        &|lab| Some(&*lab.slot) == slot,
        &|lab| lab.path.is_some() && lab.path == first.path,
        &is_same,
    ];
    let found = matches.iter().find_map(|matches| kept.iter().find(|lab| matches(lab))).map(|lab| lab.entity);
    let (first, free) = (first.entity, free_slot(&first.slot, |slot| kept.iter().any(|lab| lab.slot == slot)));
    match found {
        Some(scene) => {
            show(world, scene);
            discard(world, first);
        }
        None => _ = world.entity_mut(first).entry::<OpenScene>().and_modify(|mut open| open.slot = free),
    }
}
