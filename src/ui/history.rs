//! Undo and redo of any edit to a scene, wherever it came from.

use bevy::prelude::*;

use super::context::{PanelContext, StateApp};
use crate::{
    experiment::UndoStack,
    sim::{Request, RequestSystems, Revision},
};

pub const UNDO: isize = -1;
pub const REDO: isize = 1;

pub(super) fn plugin(app: &mut App) {
    app.init_scene_state::<Versions>().add_systems(Update, record.after(RequestSystems));
}

/// The versions of a scene, from when it first became the current one.
#[derive(Default)]
struct Versions(Option<UndoStack>);

fn record(cx: PanelContext, mut recorded: Local<Option<Revision>>) {
    let (lab, mut versions) = (cx.lab(), cx.scene_state::<Versions>());
    let history = versions.0.get_or_insert_with(|| UndoStack::new(lab.scene().clone()));
    // A slider edits the scene on every frame of a drag, which is undone as one edit.
    if !cx.interface().context.input(|input| input.pointer.any_down()) && recorded.replace(lab.revision()) != *recorded
    {
        history.follow(lab.scene());
    }
}

/// Whether there is anything to [`UNDO`] or to [`REDO`].
pub fn can_go(cx: &PanelContext, edits: isize) -> bool {
    cx.scene_state::<Versions>().0.as_ref().is_some_and(|history| history.can_go(edits))
}

/// Does an [`UNDO`] or a [`REDO`].
pub fn go(cx: &PanelContext, edits: isize) {
    if let Some(scene) = cx.scene_state::<Versions>().0.as_mut().and_then(|history| history.go(edits)) {
        cx.request(Request::Edit(Box::new(scene.clone())));
    }
}
