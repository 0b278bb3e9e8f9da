//! The scenes that a person can go to, in the order of the scene bar.

use std::sync::LazyLock;

use super::context::PanelContext;
use crate::{files::builtin, sim::Request};

/// Something that can be put on stage.
#[derive(Clone)]
pub struct Entry {
    /// What [`Request::Switch`] calls it.
    pub slot: String,
    /// What people call it.
    pub title: String,
    /// The digit that picks it.
    pub key: Option<u8>,
}

static BUILTIN: LazyLock<Vec<Entry>> = LazyLock::new(|| {
    builtin::ALL
        .iter()
        .map(|scene| Entry { slot: scene.name.to_owned(), title: scene.scene().heading().to_owned(), key: scene.key })
        .collect()
});

/// The built-in scenes, and then the documents that were opened.
pub fn entries(cx: &PanelContext) -> Vec<Entry> {
    let mut opened: Vec<String> = cx.labs().map(|lab| lab.slot.clone()).collect();
    opened.retain(|slot| BUILTIN.iter().all(|entry| entry.slot != *slot));
    opened.sort();
    BUILTIN
        .iter()
        .cloned()
        .chain(opened.into_iter().map(|slot| Entry { slot: slot.clone(), title: slot, key: None }))
        .collect()
}

/// The entry so many `places` on from the one on stage, going round at the ends.
pub fn neighbour(cx: &PanelContext, places: isize) -> Entry {
    let mut entries = entries(cx);
    let here = entries.iter().position(|entry| entry.slot == cx.lab().slot).unwrap_or(0);
    entries.swap_remove((here as isize + places).rem_euclid(entries.len() as isize) as usize)
}

/// Shows the stage of the scene called `slot`.
pub fn go_to(cx: &PanelContext, slot: &str) {
    cx.request(Request::Switch(slot.to_owned()));
    cx.show_tab(None);
}

/// Goes so many `places` on through the scenes.
pub fn go_on(cx: &PanelContext, places: isize) {
    go_to(cx, &neighbour(cx, places).slot);
}
