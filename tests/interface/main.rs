//! The panels and hotkeys on a real Bevy `App`, driven through their widgets, with no window.
#![allow(clippy::unwrap_used)]
#![cfg(feature = "gui")]

mod access;
mod autosave;
mod controls;
mod course;
mod documents;
mod fields;
mod gif;
mod lessons;
mod links;
mod map;
mod memory;
mod monkey;
mod planning;
mod replay;
mod screen;
mod simple;
mod stage;
mod study;
mod text;
mod tiles;
mod touch;
mod undo;
