//! A scene file that was opened by its path follows changes on disk.

use std::{
    collections::HashMap,
    path::Path,
    sync::{Arc, Weak},
    thread,
    time::{Duration, SystemTime},
};

use bevy::prelude::*;
use bevy_egui::EguiPrimaryContextPass;

use crate::{
    experiment::Scene,
    files::{self, FileError, disk},
    sim::{Document, Notices, Request, RequestSystems},
    ui::{access::Access, documents, widgets},
};

/// How often the file is looked at. It is read once it has stayed the same from one look to the next.
const PAUSE: Duration = Duration::from_millis(200);

pub(super) fn plugin(app: &mut App) {
    app.init_resource::<Watches>()
        .add_systems(Update, follow.after(RequestSystems))
        .add_systems(EguiPrimaryContextPass, ask);
}

/// When a file was last written and how long it is, unless it is missing.
type Stamp = Option<(SystemTime, u64)>;

/// The watch on each lab's file, by the lab's name in the scene bar.
#[derive(Resource, Default)]
struct Watches(HashMap<String, Watch>);

struct Watch {
    /// The thread ends when this is dropped.
    path: Arc<Path>,
    /// The file as it was last read.
    stamp: Stamp,
    is_watching: bool,
    /// The scene that the file last held.
    known: Scene,
    /// What the file holds now, until the lab is on stage to hear of it.
    news: Option<Result<Scene, FileError>>,
    /// A scene that waits for the person's choice.
    rival: Option<Scene>,
    /// The fault that was last reported.
    fault: Option<String>,
}

fn follow(world: &mut World) {
    let lab = world.lab();
    // Before the first frame is drawn there is no window to wake.
    let Some(path) = lab.path.clone().filter(|_| world.interface().context.cumulative_pass_nr() > 0) else { return };
    let slot = lab.slot.clone();
    let watch = world.resource_mut::<Watches>().0.remove(&slot).filter(|watch| *watch.path == path);
    let mut watch = watch.unwrap_or_else(|| Watch {
        path: path.into(),
        stamp: None,
        is_watching: false,
        known: world.lab().original.clone(),
        news: None,
        rival: None,
        fault: None,
    });
    if let Some(news) = watch.news.take() {
        watch.hear(world, news);
        world.interface().context.request_repaint();
    }
    if !std::mem::replace(&mut watch.is_watching, true) {
        watch.start(world, slot.clone());
    }
    world.resource_mut::<Watches>().0.insert(slot, watch);
}

impl Watch {
    fn start(&self, world: &World, slot: String) {
        let (path, stamp, name) = (Arc::downgrade(&self.path), self.stamp, slot.clone());
        let own = path.clone();
        let done = documents::later(world, move |world, (stamp, news)| {
            let watches = &mut world.resource_mut::<Watches>().0;
            if let Some(watch) = watches.get_mut(&slot).filter(|watch| own.ptr_eq(&Arc::downgrade(&watch.path))) {
                (watch.stamp, watch.news, watch.is_watching) = (stamp, Some(news), false);
            }
        });
        thread::spawn(move || next_change(&path, stamp).map(|(path, stamp)| done((stamp, read(&name, &path)))));
    }

    fn hear(&mut self, world: &mut World, news: Result<Scene, FileError>) {
        let (fault, on_show) = (self.fault.take(), &mut world.resource_mut::<Notices>().0);
        on_show.take_if(|notice| Some(&notice.text) == fault.as_ref());
        let scene = match news {
            Ok(scene) => scene,
            Err(error) => return world.notices().fail(self.fault.insert(format!("Not reloaded: {error}"))),
        };
        let (lab, before) = (world.lab(), std::mem::replace(&mut self.known, scene.clone()));
        if scene == before {
            return;
        }
        // The window's own save comes back as a change, too.
        self.rival = (scene != *lab.scene() && scene != lab.stored || *lab.scene() == before).then_some(scene);
        if *lab.scene() == before {
            self.load(world);
        }
    }

    fn load(&mut self, world: &mut World) {
        if let Some(scene) = self.rival.take() {
            world.request(Request::Reload(Box::new(scene)));
            let name = world.lab().slot.clone();
            world.notices().tell(format!("Reloaded {name}"));
        }
    }
}

/// Waits until the file is there with a stamp other than `seen`, and at rest. An editor may save in several steps.
fn next_change(path: &Weak<Path>, seen: Stamp) -> Option<(Arc<Path>, Stamp)> {
    let mut before = seen;
    loop {
        thread::sleep(PAUSE);
        let path = path.upgrade()?;
        let file = path.metadata().ok().filter(std::fs::Metadata::is_file);
        let stamp = file.and_then(|file| Some((file.modified().ok()?, file.len())));
        if std::mem::replace(&mut before, stamp) == stamp && stamp != seen && stamp.is_some() {
            return Some((path, stamp));
        }
    }
}

/// The scene in the file, if the window can show it.
fn read(name: &str, path: &Path) -> Result<Scene, FileError> {
    let experiment = files::scene::read(name, &disk::read(path, files::scene::MAX_BYTES)?)?;
    let scene = experiment.scene.clone();
    Document::new(name, experiment).map(|_| scene)
}

/// Lets the person choose between a changed file and their edits in the window.
fn ask(world: &mut World) {
    let (slot, context) = (world.lab().slot.clone(), world.interface().context.clone());
    world.resource_scope(|world, mut watches: Mut<Watches>| {
        let Some(watch) = watches.0.get_mut(&slot).filter(|watch| watch.rival.is_some()) else { return };
        widgets::modal(&context, "file changed").show(&context, |ui| {
            ui.set_max_width((context.viewport_rect().width() - 60.0).clamp(40.0, 380.0));
            ui.heading("The file has changed");
            ui.label(format!("{slot} was changed on disk, and you have edits here that are not in it."));
            ui.horizontal_wrapped(|ui| {
                if ui.button("Keep my edits").clicked() {
                    watch.rival = None;
                }
                if ui.button("Drop them and reload").clicked() {
                    watch.load(world);
                }
            });
        });
    });
}
