//! The platform's dialogs, as a resource that a test can replace.

use bevy::prelude::*;

use super::Opened;

/// What a dialog calls with its answer, or with why it failed.
pub type Answer<T> = Box<dyn FnOnce(Result<T, String>) + Send>;

/// How files are chosen and saved, and text is pasted.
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
            pick: super::pick,
            save: |name, bytes, done| super::save(name, bytes, done),
            clipboard: super::clipboard,
        }
    }
}
