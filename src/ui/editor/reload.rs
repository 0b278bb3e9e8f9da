//! A scene file that was opened by its path follows changes on disk.

use std::{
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
    sim::{Document, Notice, Notices, Request, RequestSystems},
    ui::{
        callbacks,
        context::{PanelContext, StateApp},
        interface::UiRequest,
        widgets,
    },
};

/// How often the file is looked at. It is read once it has stayed the same from one look to the next.
const PAUSE: Duration = Duration::from_millis(200);

pub(super) fn plugin(app: &mut App) {
    app.init_scene_state::<Option<Watch>>()
        .add_systems(Update, follow.after(RequestSystems))
        .add_systems(EguiPrimaryContextPass, ask);
}

/// When a file was last written and how long it is, unless it is missing.
type Stamp = Option<(SystemTime, u64)>;

/// The watch on one scene's file.
struct Watch {
    /// The thread ends when this is dropped.
    path: Arc<Path>,
    /// The file as it was last read.
    stamp: Stamp,
    is_watching: bool,
    /// The scene that the file last held.
    known: Scene,
    /// What the file holds now. It waits here while another scene is the current one.
    unread: Option<Result<Scene, FileError>>,
    /// The file's scene, while the person chooses between it and their own edits.
    conflict: Option<Scene>,
    /// The notice about the last fault.
    fault: Option<String>,
}

fn follow(cx: PanelContext) {
    let lab = cx.lab();
    // Before the first frame is drawn there is no window to wake.
    let Some(path) = lab.path.as_deref().filter(|_| cx.interface().context.cumulative_pass_nr() > 0) else { return };
    let mut watch = cx.scene_state::<Option<Watch>>();
    let watch = watch.get_or_insert_with(|| Watch {
        path: path.into(),
        stamp: None,
        is_watching: false,
        known: lab.original.clone(),
        unread: None,
        conflict: None,
        fault: None,
    });
    if let Some(contents) = watch.unread.take() {
        watch.receive(&cx, contents);
        cx.interface().context.request_repaint();
    }
    if !std::mem::replace(&mut watch.is_watching, true) {
        watch.start(&cx);
    }
}

impl Watch {
    fn start(&self, cx: &PanelContext) {
        let (path, stamp, name, scene) =
            (Arc::downgrade(&self.path), self.stamp, cx.lab().slot.clone(), cx.lab().entity);
        let done = callbacks::later(cx, move |cx, (stamp, contents)| {
            // The scene may have been closed while its file was read.
            if cx.get_entity(scene).is_ok()
                && let Some(watch) = &mut *cx.state_of::<Option<Self>>(scene)
            {
                (watch.stamp, watch.unread, watch.is_watching) = (stamp, Some(contents), false);
            }
        });
        thread::spawn(move || next_change(&path, stamp).map(|(path, stamp)| done((stamp, read(&name, &path)))));
    }

    fn receive(&mut self, cx: &PanelContext, contents: Result<Scene, FileError>) {
        let fault = self.fault.take();
        if cx.resource::<Notices>().0.as_ref().is_some_and(|Notice { text, .. }| Some(text) == fault.as_ref()) {
            cx.send(UiRequest::Dismiss);
        }
        let scene = match contents {
            Ok(scene) => scene,
            Err(error) => return cx.fail(self.fault.insert(format!("Not reloaded: {error}"))),
        };
        let (lab, before) = (cx.lab(), std::mem::replace(&mut self.known, scene.clone()));
        if scene == before {
            return;
        }
        // The window's own save comes back as a change, too.
        self.conflict = (scene != *lab.scene() && scene != lab.stored || *lab.scene() == before).then_some(scene);
        if *lab.scene() == before {
            self.load(cx);
        }
    }

    fn load(&mut self, cx: &PanelContext) {
        if let Some(scene) = self.conflict.take() {
            cx.request(Request::Reload(Box::new(scene)));
            cx.tell(format!("Reloaded {}", cx.lab().slot));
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
fn ask(cx: PanelContext) {
    let (context, mut watch) = (&cx.interface().context, cx.scene_state::<Option<Watch>>());
    let Some(watch) = watch.as_mut().filter(|watch| watch.conflict.is_some()) else { return };
    widgets::modal(context, "file changed").show(context, |ui| {
        ui.set_max_width((context.viewport_rect().width() - 60.0).clamp(40.0, 380.0));
        ui.heading("The file has changed");
        ui.label(format!("{} was changed on disk, and you have edits here that are not in it.", cx.lab().slot));
        ui.horizontal_wrapped(|ui| {
            if ui.button("Keep my edits").clicked() {
                watch.conflict = None;
            }
            if ui.button("Drop them and reload").clicked() {
                watch.load(&cx);
            }
        });
    });
}
