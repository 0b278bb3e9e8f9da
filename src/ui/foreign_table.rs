//! Opening a Q-table that another program made: it goes on the stage, and runs.

use std::io::Read;

use bevy::prelude::*;

use super::{context::PanelContext, hooks::Hooks, platform::Opened};
use crate::{
    files::{
        FileError, builtin, export,
        policy::{self, ForeignTable},
        saved::Saved,
    },
    sim::{Document, Request},
};

pub(super) fn plugin(app: &mut App) {
    // The Log tab takes any file that is no scene, so this goes first.
    Hooks::of(app).openers.insert(0, open);
}

/// A text file that is larger than this is taken for a log without being read.
const LARGEST_TEXT: u64 = 4_000_000;

fn open(cx: &PanelContext, file: &Opened) -> bool {
    let Ok((mut source, size)) = file.reader() else { return false };
    let mut bytes = Vec::new();
    if source.by_ref().take(64).read_to_end(&mut bytes).is_err() {
        return false;
    }
    let is_certain = ForeignTable::is_array(&bytes) || export::is_headed_as_table(&bytes);
    if !is_certain && (size > LARGEST_TEXT || file.is_ron())
        || source.take(policy::MAX_BYTES).read_to_end(&mut bytes).is_err()
    {
        return false;
    }
    match place(cx, &file.name, &bytes)
        .and_then(|saved| Ok((saved.experiment.scene.heading().to_owned(), Document::saved(&file.name, saved)?)))
    {
        Ok((scene, document)) => {
            cx.request(Request::Open(Box::new(document)));
            cx.request(Request::Run);
            cx.tell(format!("Opened {} as a Q-table for {scene}", file.name));
        }
        Err(fault) if is_certain => cx.fail(format!("{fault}. If it is for another scene, open that scene first.")),
        Err(_) => return false,
    }
    true
}

/// The table in the current scene or, if it is a NumPy array of another shape, in a Gymnasium world that it fits.
fn place(cx: &PanelContext, name: &str, bytes: &[u8]) -> Result<Saved, FileError> {
    let place_in = |experiment: &crate::experiment::Experiment| {
        ForeignTable::read(name, bytes, &experiment.world.description)?.place_in(experiment, true)
    };
    place_in(cx.lab().experiment).or_else(|fault| {
        // A table of text may list few states, which several worlds have.
        let others = builtin::GYMNASIUM.iter().filter(|_| ForeignTable::is_array(bytes));
        let mut placed = others.filter_map(|it| place_in(&builtin::find(it.1)?.experiment()).ok());
        placed.next().ok_or(fault)
    })
}
