//! Opening and saving scenes and agents. A failure leaves the lab as it was, with a message.

use bevy::{prelude::*, window::FileDragAndDrop};

use super::{
    callbacks,
    context::PanelContext,
    hooks::Hooks,
    platform::{self, Dialogs, Opened},
};
use crate::{
    files::{self, FileError, saved},
    sim::{Document, Request},
};

pub(super) fn plugin(app: &mut App) {
    app.init_resource::<Dialogs>().add_message::<FileDragAndDrop>();
    #[cfg(not(target_arch = "wasm32"))]
    app.add_systems(Update, open_dropped);
}

#[cfg(not(target_arch = "wasm32"))]
fn open_dropped(mut drops: MessageReader<FileDragAndDrop>, cx: PanelContext) {
    for drop in drops.read() {
        if let FileDragAndDrop::DroppedFile { path_buf, .. } = drop {
            open(&cx, &Opened::at(path_buf));
        }
    }
}

/// Lets the person choose a file, and opens it.
pub fn pick(cx: &PanelContext) {
    (cx.resource::<Dialogs>().pick)(Box::new(callbacks::later(cx, |cx, picked| match picked {
        Ok(opened) => open(cx, &opened),
        Err(cause) => cx.fail(cause),
    })));
}

/// Opens a scene, saved agents or a log.
pub fn open(cx: &PanelContext, opened: &Opened) {
    if cx.resource::<Hooks>().openers.clone().into_iter().any(|opener| opener(cx, opened)) {
        return;
    }
    match document(opened) {
        Ok(document) => {
            let notice = if document.has_other_seeds() {
                format!("Opened {}. Of its seeds, the first is on stage", opened.name)
            } else {
                format!("Opened {}", opened.name)
            };
            let open = cx.labs().find(|lab| document.is_open_as(lab)).map(|lab| lab.slot.clone());
            cx.request(open.map_or_else(|| Request::Open(Box::new(document)), Request::Switch));
            cx.tell(notice);
        }
        Err(error) => cx.fail(error),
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
pub fn save(cx: &PanelContext, name: &str, bytes: Vec<u8>) {
    save_then(cx, name, bytes, None);
}

fn save_then(cx: &PanelContext, name: &str, bytes: Vec<u8>, request: Option<Request>) {
    let name = name.replace(|symbol: char| !(symbol.is_alphanumeric() || "-_.".contains(symbol)), "-");
    let done = callbacks::later(cx, |cx, saved: Result<String, String>| match saved {
        Ok(notice) => {
            request.into_iter().for_each(|request| cx.request(request));
            cx.tell(notice);
        }
        Err(cause) => cx.fail(cause),
    });
    (cx.resource::<Dialogs>().save)(&name, bytes, Box::new(done));
}

/// The request that marks the current scene as saved.
pub fn stored(cx: &PanelContext) -> Request {
    Request::Stored(cx.lab().entity, Box::new(cx.lab().scene().clone()))
}

/// Saves the scene with all its edits.
pub fn save_scene(cx: &PanelContext) {
    let scene = cx.lab().scene();
    save_then(cx, &format!("{}.ron", scene.name), files::scene::write(scene).into(), Some(stored(cx)));
}

/// Saves every agent as it is now, even in the middle of an episode.
pub fn save_agents(cx: &PanelContext) {
    let lab = cx.lab();
    let name = format!("{}-agent.ron", lab.scene().name);
    // The stage holds one seed, however many the Study tab is set to.
    let mut experiment = lab.experiment.clone();
    experiment.scene.seeds = 1;
    match saved::write(&name, &experiment, lab.agents().map(|agent| (agent.run, agent.table))) {
        Ok(text) => save_then(cx, &name, text.into(), Some(stored(cx))),
        Err(error) => cx.fail(error),
    }
}
