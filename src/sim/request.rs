//! Everything that a person can ask of the lab. Panels and keys only send these, and one system carries them out.

use std::sync::{Mutex, PoisonError};

use bevy::prelude::*;

use super::{
    Activity, CurrentScene, Document, Lab, LessonProgress, Notices, OpenScene, Pace, Playback, RequestSystems, Speed,
    agents, document::check_size, scenes, stages,
};
use crate::{
    experiment::{Run, Scene},
    worlds::{WorldSpec, grid::Layout},
};

pub(super) fn plugin(app: &mut App) {
    app.init_resource::<Requests>()
        .add_observer(scenes::note_progress)
        .add_systems(Update, (follow_layout, carry_out).chain().in_set(RequestSystems));
}

/// Something for the lab to do.
pub enum Request {
    /// Go to the built-in scene or opened document of this name, as it was left.
    Switch(String),
    /// Open a document, and make it the current scene.
    Open(Box<Document>),
    /// Close the current scene, and lose its edits.
    Close {
        /// The scene to go to.
        then: String,
    },
    /// Change the scene. Agents that this affects train again at once, up to the episode they had reached,
    /// so what is on screen is always what the scene and its seed give.
    Edit(Box<Scene>),
    /// Go back to the scene as it was opened.
    Restore,
    /// Go over to a scene as if it had just been opened: one read again from its file, or the built-in one.
    Reload(Box<Scene>),
    /// Note that this version of an open scene was saved in a file or link.
    Stored(Entity, Box<Scene>),
    /// Make the step at this index the next one of the scene's lesson.
    Rewind(usize),
    /// Train on to the end of the budget.
    Train,
    /// Stop where things are.
    Pause,
    /// Forget all training.
    Reset,
    /// Train for one step.
    Step,
    /// Train to the end of the episode.
    Episode,
    /// Train to the next point of the curve.
    Batch,
    /// Train to the end of the budget at once.
    Finish,
    /// Train to this episode at once.
    TrainTo(u64),
    /// Run the greedy policy.
    Run,
    /// Let a person steer.
    Play,
    /// Show random moves, unless the stage has something else to do.
    Preview,
    /// Go back from those to the training episode.
    EndPreview,
    /// Take this action, as the person steering.
    Act(usize),
    /// Set the speed of training.
    Speed(Speed),
    /// Set the pace of rollouts.
    Pace(Pace),
}

/// The queue of requests. It can be written through a shared reference, so that read-only drawing code can send.
#[derive(Resource, Default)]
pub struct Requests(Mutex<Vec<Request>>);

impl Requests {
    /// Queues `request` for the next frame.
    pub fn send(&self, request: Request) {
        self.0.lock().unwrap_or_else(PoisonError::into_inner).push(request);
    }

    /// Queues the edit that `change` makes to `scene`.
    pub fn edit(&self, scene: &Scene, change: impl FnOnce(&mut Scene)) {
        let mut scene = Box::new(scene.clone());
        change(&mut scene);
        self.send(Request::Edit(scene));
    }

    /// Whether any request is waiting.
    pub fn is_waiting(&self) -> bool {
        self.0.lock().is_ok_and(|queue| !queue.is_empty())
    }

    /// Whether a request to go to another scene is waiting.
    pub fn switches_scene(&self) -> bool {
        let changes = |request: &Request| matches!(request, Request::Switch(_) | Request::Open(_));
        self.0.lock().is_ok_and(|queue| queue.iter().any(changes))
    }

    fn take(&self) -> Vec<Request> {
        std::mem::take(&mut self.0.lock().unwrap_or_else(PoisonError::into_inner))
    }
}

/// Moving a key, door or checkpoint entity edits the scene's map.
fn follow_layout(layout: Layout, current: CurrentScene, requests: Res<Requests>) {
    if let Some(grid) = layout.moved() {
        requests.edit(&current.experiment.scene, |scene| scene.world = WorldSpec::Grid(grid));
    }
}

fn carry_out(world: &mut World) {
    let queue = world.resource::<Requests>();
    let (switches_scene, mut requests) = (queue.switches_scene(), queue.take());
    // An edit belongs to the scene that was current, even if it was asked for after another scene was.
    if switches_scene {
        requests.sort_by_key(|request| !matches!(request, Request::Edit(_)));
    }
    for request in requests {
        match request {
            Request::Switch(slot) => scenes::switch(world, &slot),
            Request::Open(document) => scenes::open(world, *document),
            Request::Close { then } => scenes::close(world, &then),
            Request::Edit(scene) => edit(world, *scene),
            Request::Restore => edit(world, Lab::current(world).original.clone()),
            Request::Reload(scene) => reload(world, *scene),
            Request::Stored(entity, scene) => {
                if let Some(mut open) = world.get_mut::<OpenScene>(entity) {
                    open.stored = *scene;
                }
            }
            Request::Rewind(next) => {
                let scene = scenes::current(world);
                world.trigger(LessonProgress { scene, taken: None, next });
            }
            Request::Train => show(world, Activity::Train).running = true,
            Request::Pause => {
                let playback = world.resource_mut::<Playback>().into_inner();
                playback.stop(playback.activity);
            }
            Request::Reset => reset(world),
            Request::Step => {
                let playback = show(world, Activity::Train);
                (playback.running, playback.steps) = (false, playback.steps + 1);
            }
            Request::Episode => train_to(world, |run| run.episodes() + 1),
            Request::Batch => train_to(world, |run| run.mark_from(run.episodes() + 1)),
            Request::Finish => train_to(world, |_| u64::MAX),
            Request::TrainTo(episode) => train_to(world, |_| episode),
            Request::Run => show(world, Activity::Run).running = true,
            Request::Play => _ = show(world, Activity::Play),
            Request::Preview | Request::EndPreview if !is_free(world.resource()) => {}
            Request::Preview => show(world, Activity::Preview).running = true,
            Request::EndPreview => _ = show(world, Activity::Train),
            Request::Act(action) => show(world, Activity::Play).asked = Some(action),
            Request::Speed(speed) => world.resource_mut::<Playback>().speed = speed,
            Request::Pace(pace) => world.resource_mut::<Playback>().pace = pace,
        }
    }
}

/// Whether the stage shows nothing that a person has asked for.
fn is_free(playback: &Playback) -> bool {
    playback.activity == Activity::Preview || playback.activity == Activity::Train && !playback.is_busy()
}

fn edit(world: &mut World, scene: Scene) {
    let lab = Lab::current(world);
    let built = lab.experiment.edited(scene).map_err(|fault| fault.cause);
    match built.and_then(|built| check_size(&built).map(|()| built)) {
        Ok(experiment) => {
            let targets = world.resource::<Playback>().targets.values().copied();
            let furthest = targets.chain(lab.runs().map(Run::episodes)).max().unwrap_or(0);
            let target = if lab.is_trained() && !lab.is_untouched() { u64::MAX } else { furthest };
            let (scene, earlier) = (lab.entity, lab.agents().map(|agent| agent.entity).collect());
            world.entity_mut(scene).insert(experiment);
            agents::assign(world, scene, earlier);

            let targets = Lab::current(world).agents().filter(|_| target > 0).map(|it| (it.entity, target)).collect();
            let playback = world.resource_mut::<Playback>().into_inner();
            (playback.targets, playback.asked) = (targets, None);
            world.resource_mut::<Notices>().drop_refusal();
        }
        Err(cause) => world.resource_mut::<Notices>().refuse(cause),
    }
    // Even a refused edit may have come from entities that were moved, and these must go back.
    stages::respawn(world);
}

fn reload(world: &mut World, scene: Scene) {
    edit(world, scene.clone());
    if *Lab::current(world).scene() == scene
        && let Some(mut open) = world.get_mut::<OpenScene>(scenes::current(world))
    {
        (open.original, open.stored) = (scene.clone(), scene);
    }
}

fn reset(world: &mut World) {
    let scene = scenes::current(world);
    world.entity_mut(scene).despawn_related::<agents::Agents>();
    agents::assign(world, scene, Vec::new());
    world.resource_mut::<Playback>().stop(Activity::Train);
    stages::respawn(world);
}

/// Goes over to `activity`. Rollouts begin afresh, but agents that are catching up go on doing so.
fn show(world: &mut World, activity: Activity) -> &mut Playback {
    let playback = world.resource_mut::<Playback>().into_inner();
    if playback.activity != activity {
        let targets = std::mem::take(&mut playback.targets);
        playback.stop(activity);
        playback.targets = targets;
        stages::respawn(world);
    }
    world.resource_mut::<Playback>().into_inner()
}

/// Trains each agent at full speed up to the episode that `target` gives for it.
fn train_to(world: &mut World, target: impl Fn(&Run) -> u64) {
    let targets = Vec::from_iter(Lab::current(world).agents().map(|agent| (agent.entity, target(agent.run))));
    let playback = show(world, Activity::Train);
    playback.running = false;
    for (agent, target) in targets {
        let earlier = playback.targets.entry(agent).or_default();
        *earlier = target.max(*earlier);
    }
}
