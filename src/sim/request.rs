//! Everything that a person can ask of the lab. Panels and keys only send these, and one system carries them out.

use std::sync::{Mutex, PoisonError};

use bevy::{ecs::system::SystemParam, prelude::*};

use super::{
    Activity, Document, Lab, Notices, Pace, Playback, QTables, RequestSystems, Seats, Shelf, Speed, lab::check_size,
    seats,
};
use crate::{
    experiment::Scene,
    files::{builtin, store::free_slot},
    worlds::{WorldSpec, grid::Layout},
};

pub(super) fn plugin(app: &mut App) {
    app.init_resource::<Requests>()
        .add_systems(Update, (follow_layout, carry_out, seats::respawn).chain().in_set(RequestSystems));
}

/// One wish.
pub enum Request {
    /// Go to the built-in scene or opened document of this name, as it was left.
    Switch(String),
    /// Put a document on stage.
    Open(Box<Document>),
    /// Drop the lab on stage, with its edits.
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
    /// Note that the lab of this name had this scene kept in a file or link.
    Stored(String, Box<Scene>),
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
    /// Run the greedy policy.
    Run,
    /// Let a person steer.
    Play,
    /// Take this action, as the person steering.
    Act(usize),
    /// Set the speed of training.
    Speed(Speed),
    /// Set the pace of rollouts.
    Pace(Pace),
}

/// The queue of requests. It can be written through a shared reference, so that drawing code needs no other.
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

    /// Whether a request to put another scene on stage is waiting.
    pub fn changes_stage(&self) -> bool {
        let changes = |request: &Request| matches!(request, Request::Switch(_) | Request::Open(_));
        self.0.lock().is_ok_and(|queue| queue.iter().any(changes))
    }

    fn take(&self) -> Vec<Request> {
        std::mem::take(&mut self.0.lock().unwrap_or_else(PoisonError::into_inner))
    }
}

fn follow_layout(layout: Layout, lab: Res<Lab>, requests: Res<Requests>) {
    if let Some(grid) = layout.moved() {
        requests.edit(lab.scene(), |scene| scene.world = WorldSpec::Grid(grid));
    }
}

#[derive(SystemParam)]
struct Desk<'w> {
    lab: ResMut<'w, Lab>,
    tables: ResMut<'w, QTables>,
    shelf: ResMut<'w, Shelf>,
    playback: ResMut<'w, Playback>,
    seats: ResMut<'w, Seats>,
    notices: ResMut<'w, Notices>,
}

fn carry_out(requests: Res<Requests>, mut desk: Desk) {
    let (changes_stage, mut requests) = (requests.changes_stage(), requests.take());
    // An edit was made from the scene on stage, even if it was asked for after another scene was.
    if changes_stage {
        requests.sort_by_key(|request| !matches!(request, Request::Edit(_)));
    }
    for request in requests {
        match request {
            Request::Switch(slot) => desk.switch(&slot),
            Request::Open(document) => desk.open(*document),
            Request::Close { then } => desk.close(&then),
            Request::Edit(scene) => desk.edit(*scene),
            Request::Restore => desk.edit(desk.lab.original.clone()),
            Request::Reload(scene) => {
                desk.edit(Scene::clone(&scene));
                if *desk.lab.scene() == *scene {
                    (desk.lab.original, desk.lab.stored) = (Scene::clone(&scene), *scene);
                }
            }
            Request::Stored(slot, scene) => desk.note_stored(&slot, *scene),
            Request::Train => desk.start(Activity::Train),
            Request::Pause => desk.pause(),
            Request::Reset => desk.reset(),
            Request::Step => desk.step(),
            Request::Episode => desk.rush(|run| run.episodes() + 1),
            Request::Batch => desk.rush(|run| run.mark_from(run.episodes() + 1)),
            Request::Finish => desk.rush(|_| u64::MAX),
            Request::Run => desk.start(Activity::Run),
            Request::Play => desk.show(Activity::Play),
            Request::Act(action) => {
                desk.show(Activity::Play);
                desk.playback.asked = Some(action);
            }
            Request::Speed(speed) => desk.playback.speed = speed,
            Request::Pace(pace) => desk.playback.pace = pace,
        }
    }
}

impl Desk<'_> {
    fn switch(&mut self, slot: &str) {
        if slot != self.lab.slot {
            let fresh = || builtin::find(slot).map(|builtin| Lab::open(Document::builtin(builtin)));
            if let Some(next) = self.shelf.take(slot).or_else(fresh) {
                self.stage(next);
            }
        }
    }

    fn open(&mut self, mut document: Document) {
        // A document takes the place of its namesake only if no work goes with it.
        let has_work =
            |slot: &str| self.shelf.labs().chain([&*self.lab]).any(|lab| lab.slot == slot && !lab.is_as_opened());
        let slot = free_slot(&document.slot, has_work);
        document.slot.clone_from(&slot);
        self.stage(Lab::open(document));
        self.shelf.take(&slot);
    }

    fn close(&mut self, then: &str) {
        let slot = self.lab.slot.clone();
        self.switch(then);
        self.shelf.take(&slot);
    }

    fn stage(&mut self, (mut lab, tables): (Lab, QTables)) {
        lab.generation = self.lab.generation + 1;
        self.shelf.put(std::mem::replace(&mut self.lab, lab), std::mem::replace(&mut self.tables, tables));
        self.playback.rest(Activity::Train);
        self.seats.clear();
        self.notices.drop_refusal();
    }

    fn edit(&mut self, scene: Scene) {
        // Even a refused edit may have come from entities that were moved, and these must go back.
        self.seats.clear();
        let built = self
            .lab
            .experiment
            .edited(scene)
            .map_err(|fault| fault.cause)
            .and_then(|built| check_size(&built).map(|()| built));
        let experiment = match built {
            Ok(experiment) => experiment,
            Err(cause) => return self.notices.refuse(cause),
        };
        self.notices.drop_refusal();
        let heading_for =
            self.playback.targets.iter().copied().chain(self.lab.runs.iter().map(|run| run.episodes())).max();
        let target =
            if self.lab.is_trained() && !self.lab.is_untouched() { u64::MAX } else { heading_for.unwrap_or(0) };
        *self.tables = self.lab.replace(experiment, std::mem::take(&mut self.tables));
        self.lab.generation += 1;
        self.playback.targets = if target > 0 { vec![target; self.lab.runs.len()] } else { Vec::new() };
        self.playback.asked = None;
    }

    fn note_stored(&mut self, slot: &str, scene: Scene) {
        if let Some(lab) = self.shelf.labs_mut().chain([&mut *self.lab]).find(|lab| lab.slot == slot) {
            lab.stored = scene;
        }
    }

    fn reset(&mut self) {
        *self.tables = self.lab.reset();
        self.playback.rest(Activity::Train);
        self.seats.clear();
    }

    /// Puts `activity` on stage. Rollouts begin afresh, but agents that are catching up go on doing so.
    fn show(&mut self, activity: Activity) {
        if self.playback.activity != activity {
            let targets = std::mem::take(&mut self.playback.targets);
            self.playback.rest(activity);
            self.playback.targets = targets;
            self.seats.clear();
        }
    }

    fn start(&mut self, activity: Activity) {
        self.show(activity);
        self.playback.running = true;
    }

    fn pause(&mut self) {
        let activity = self.playback.activity;
        self.playback.rest(activity);
    }

    fn step(&mut self) {
        self.show(Activity::Train);
        self.playback.running = false;
        self.playback.steps += 1;
    }

    fn rush(&mut self, target: impl Fn(&crate::experiment::Run) -> u64) {
        self.show(Activity::Train);
        self.playback.running = false;
        let earlier = self.playback.targets.iter().copied().chain(std::iter::repeat(0));
        self.playback.targets =
            self.lab.runs.iter().zip(earlier).map(|(run, earlier)| target(run).max(earlier)).collect();
    }
}
