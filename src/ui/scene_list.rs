//! The scenes that a person can go to, in the order of the course.

use std::sync::LazyLock;

use super::{context::PanelContext, interface::UiRequest};
use crate::{
    files::{builtin, course},
    sim::Request,
};

/// Something that can be put on stage.
#[derive(Clone)]
pub struct Entry {
    /// What [`Request::Switch`] calls it.
    pub slot: String,
    /// What people call it.
    pub title: String,
    /// What its lesson asks.
    pub question: String,
    /// The digit that picks it.
    pub key: Option<u8>,
}

static BUILTIN: LazyLock<Vec<Entry>> = LazyLock::new(|| {
    let entry = |builtin: &builtin::Builtin| {
        let scene = builtin.scene();
        Entry {
            slot: builtin.name.to_owned(),
            title: scene.heading().to_owned(),
            question: scene.lesson.question,
            key: builtin.key,
        }
    };
    let mut entries = Vec::from_iter(builtin::ALL.iter().map(entry));
    entries.sort_by_key(|entry| course::order().position(|name| name == entry.slot).unwrap_or(usize::MAX));
    entries
});

/// The built-in scenes, and then the documents that were opened.
pub fn entries(cx: &PanelContext) -> Vec<Entry> {
    let opened = cx.labs().filter(|lab| BUILTIN.iter().all(|entry| entry.slot != lab.slot));
    let mut opened = Vec::from_iter(opened.map(|lab| Entry {
        slot: lab.slot.clone(),
        title: lab.slot.clone(),
        question: lab.scene().lesson.question.clone(),
        key: None,
    }));
    opened.sort_by(|a, b| a.slot.cmp(&b.slot));
    BUILTIN.iter().cloned().chain(opened).collect()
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
    cx.send(UiRequest::Course(false));
}

/// Goes so many `places` on through the scenes.
pub fn go_on(cx: &PanelContext, places: isize) {
    go_to(cx, &neighbour(cx, places).slot);
}
