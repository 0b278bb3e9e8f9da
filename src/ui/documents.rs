//! Opening and saving scenes and agents. A failure leaves the lab as it was, with a message.

use std::sync::{Arc, Mutex};

use bevy::{prelude::*, window::FileDragAndDrop};

use super::{
    access::Access,
    hooks::Hooks,
    platform::{self, Opened},
};
use crate::{
    files::{self, FileError, saved},
    sim::{Document, Request, RequestSystems},
};

pub(super) fn plugin(app: &mut App) {
    app.init_resource::<Dialogs>()
        .init_resource::<Errands>()
        .add_message::<FileDragAndDrop>()
        .add_systems(Update, run_errands.before(RequestSystems));
    #[cfg(not(target_arch = "wasm32"))]
    app.add_systems(Update, open_dropped);
}

/// What a dialog calls with its answer, or with why it failed.
pub type Answer<T> = Box<dyn FnOnce(Result<T, String>) + Send>;

/// How files are chosen and saved, and text is pasted: by the platform, unless a test stands in for it.
#[derive(Resource)]
pub struct Dialogs {
    /// Asks for a file to open.
    pub pick: fn(Answer<Opened>),
    /// Saves bytes under a name like the one given, and answers with where they went.
    pub save: fn(&str, Vec<u8>, Answer<String>),
    /// The text on the clipboard, where that can be asked for.
    pub clipboard: fn(&mut World) -> Option<String>,
}

impl Default for Dialogs {
    fn default() -> Self {
        Self {
            pick: platform::pick,
            save: |name, bytes, done| platform::save(name, bytes, done),
            clipboard: platform::clipboard,
        }
    }
}

type Errand = Box<dyn FnOnce(&mut World) + Send>;

/// Work that dialogs, threads and the browser have handed back to the next frame.
#[derive(Resource, Default)]
struct Errands(Arc<Mutex<Vec<Errand>>>);

/// A callback that may be called from anywhere. It wakes the window, and has `finish` done on the next frame.
pub fn later<T: Send + 'static, F: FnOnce(&mut World, T) + Send + 'static>(
    world: &World,
    finish: F,
) -> impl FnOnce(T) + Send + use<T, F> {
    let (errands, context) = (world.resource::<Errands>().0.clone(), world.interface().context.clone());
    move |value| {
        if let Ok(mut errands) = errands.lock() {
            errands.push(Box::new(move |world| finish(world, value)));
        }
        context.request_repaint();
    }
}

fn run_errands(world: &mut World) {
    let errands = world.resource::<Errands>().0.lock().map(|mut errands| std::mem::take(&mut *errands));
    errands.into_iter().flatten().for_each(|errand| errand(world));
}

#[cfg(not(target_arch = "wasm32"))]
fn open_dropped(mut drops: MessageReader<FileDragAndDrop>, mut commands: Commands) {
    for drop in drops.read() {
        if let FileDragAndDrop::DroppedFile { path_buf, .. } = drop {
            let opened = Opened::at(path_buf);
            commands.queue(move |world: &mut World| open(world, &opened));
        }
    }
}

/// Lets the person choose a file, and opens it.
pub fn pick(world: &mut World) {
    (world.resource::<Dialogs>().pick)(Box::new(later(world, |world, picked| match picked {
        Ok(opened) => open(world, &opened),
        Err(cause) => world.notices().fail(cause),
    })));
}

/// Opens a scene, saved agents or a log.
pub fn open(world: &mut World, opened: &Opened) {
    if world.resource::<Hooks>().openers.clone().into_iter().any(|opener| opener(world, opened)) {
        return;
    }
    match document(opened) {
        Ok(document) => {
            let aside = if document.has_other_seeds() { ". Of its seeds, the first is on stage" } else { "" };
            let open = world.labs().find(|lab| document.is_open_as(lab)).map(|lab| lab.slot.clone());
            world.request(open.map_or_else(|| Request::Open(Box::new(document)), Request::Switch));
            world.notices().tell(format!("Opened {}{aside}", opened.name));
        }
        Err(error) => world.notices().fail(error),
    }
}

/// The scene or saved agents in a file.
pub fn document(opened: &Opened) -> Result<Document, FileError> {
    let (name, text) = (&opened.name, opened.text(saved::MAX_BYTES)?);
    if files::kind(&text) == saved::KIND {
        return Document::saved(name, saved::read(name, &text)?);
    }
    let document = Document::new(name, files::scene::read(name, &text)?)?;
    Ok(match &opened.contents {
        #[cfg(not(target_arch = "wasm32"))]
        platform::Contents::Disk(path) => document.read_from(path),
        platform::Contents::Memory(_) => document,
    })
}

/// Saves `bytes` under a name like `name`, and says how that went.
pub fn save(world: &World, name: &str, bytes: Vec<u8>) {
    save_then(world, name, bytes, None);
}

fn save_then(world: &World, name: &str, bytes: Vec<u8>, request: Option<Request>) {
    let name = name.replace(|symbol: char| !(symbol.is_alphanumeric() || "-_.".contains(symbol)), "-");
    let done = later(world, |world, saved: Result<String, String>| match saved {
        Ok(place) => {
            request.into_iter().for_each(|request| world.request(request));
            world.notices().tell(format!("Saved {place}"));
        }
        Err(cause) => world.notices().fail(cause),
    });
    (world.resource::<Dialogs>().save)(&name, bytes, Box::new(done));
}

/// The request that notes the scene on stage as kept.
pub fn stored(world: &World) -> Request {
    Request::Stored(world.lab().entity, Box::new(world.lab().scene().clone()))
}

/// Saves the scene with all its edits.
pub fn save_scene(world: &World) {
    let scene = world.lab().scene();
    save_then(world, &format!("{}.ron", scene.name), files::scene::write(scene).into(), Some(stored(world)));
}

/// Saves every agent as it is now, even in the middle of an episode.
pub fn save_agents(world: &mut World) {
    let lab = world.lab();
    let name = format!("{}-agent.ron", lab.scene().name);
    // The stage holds one seed, however many the Study tab is set to.
    let mut experiment = lab.experiment.clone();
    experiment.scene.seeds = 1;
    match saved::write(&name, &experiment, lab.agents().map(|agent| (agent.run, agent.table))) {
        Ok(text) => save_then(world, &name, text.into(), Some(stored(world))),
        Err(error) => world.notices().fail(error),
    }
}
