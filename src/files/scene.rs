//! Scene files.

use super::{FileError, notation};
use crate::experiment::{Experiment, Scene};

/// The largest scene file.
pub const MAX_BYTES: u64 = 8_000_000;

/// Reads, checks and compiles the `text` of the scene file called `name`.
pub fn read(name: &str, text: &str) -> Result<Experiment, FileError> {
    Experiment::new(parse(name, text)?).map_err(|fault| notation::locate(name, &with_line_feeds(text), &fault))
}

/// Reads a scene without checking or compiling it.
pub fn parse(name: &str, text: &str) -> Result<Scene, FileError> {
    FileError::check_size(name, text.len() as u64, MAX_BYTES)?;
    let text = &with_line_feeds(text);
    if notation::kind(text).ends_with("Agent") {
        return Err(FileError::new(name, "this is a saved agent, not a scene"));
    }
    notation::check_version(name, text, Scene::VERSION)?;
    notation::read(name, text)
}

/// The text of a file that reads back as `scene`.
pub fn write(scene: &Scene) -> String {
    notation::write(scene, 4)
}

/// In RON only a line feed ends a comment.
fn with_line_feeds(text: &str) -> String {
    text.replace("\r\n", "\n").replace('\r', "\n")
}
