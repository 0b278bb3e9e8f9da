//! Scene files.

use std::cell::RefCell;

use serde::{Deserialize, Deserializer, Serialize, Serializer, de::Error};

use super::{FileError, builtin, notation, pomdp, text::with_line_feeds};
use crate::{
    experiment::{Experiment, Lesson, Scene},
    worlds::{WorldSpec, grid},
};

/// The largest scene file.
pub const MAX_BYTES: u64 = 8_000_000;
/// The levels of nesting that are written over several lines.
const DEPTH: usize = 4;

/// Reads, checks and compiles the `text` of the scene file or `.pomdp` file called `name`.
pub fn read(name: &str, text: &str) -> Result<Experiment, FileError> {
    if pomdp::is_named(name) || pomdp::is_in(text) {
        return pomdp::read(name, &with_line_feeds(text));
    }
    let scene = as_written(name, text)?;
    // Only a scene file is held to this. A link or a saved agent may have the lesson of agents that were since removed.
    // So may a copy of a built-in scene whose lesson was left as it is.
    let is_copied = || builtin::ALL.iter().any(|it| as_written("", it.text).is_ok_and(|it| it.lesson == scene.lesson));
    let agents_named = scene.lesson.check_agents(&scene.agent_names());
    let agents_named = agents_named.or_else(|fault| if is_copied() { Ok(()) } else { Err(fault) });
    let experiment = Experiment::new(scene.completed()).and_then(|experiment| agents_named.map(|()| experiment));
    experiment.map_err(|fault| notation::locate(name, &with_line_feeds(text), &fault))
}

/// Reads a scene without checking or compiling it.
pub fn parse(name: &str, text: &str) -> Result<Scene, FileError> {
    as_written(name, text).map(Scene::completed)
}

/// A `scene` from a saved agent or a link, with the map that it was trained on. The first release dropped every space
/// from a map, also those for which a scene file is now refused.
pub(super) fn migrated(mut scene: Scene) -> Scene {
    if let WorldSpec::Grid(grid) = &mut scene.world
        && grid::row_with_spaces_as_cells(&grid.map).is_some()
    {
        grid.map.iter_mut().for_each(|row| row.retain(|symbol| !symbol.is_whitespace()));
    }
    scene
}

fn as_written(name: &str, text: &str) -> Result<Scene, FileError> {
    FileError::check_size(name, text.len() as u64, MAX_BYTES)?;
    // In RON only a line feed ends a comment.
    let text = &with_line_feeds(text);
    if notation::kind(text).ends_with("Agent") {
        return Err(FileError::new(name, "this is a saved agent, not a scene"));
    }
    notation::check_version(name, text, Scene::VERSION)?;
    notation::read(name, text)
}

/// The text of a file that reads back as `scene`.
pub fn write(scene: &Scene) -> String {
    let mut written = scene.clone();
    written.lesson.drop_missing(&scene.agent_names());
    notation::write(&written, DEPTH)
}

/// Whether `text` is a scene just as this or an earlier release wrote it, with nothing typed in by a person.
pub fn is_generated(text: &str) -> bool {
    as_written("", text).is_ok_and(|scene| notation::write(&scene, DEPTH) == text)
}

/// An experiment goes to a web worker as the text of its scene, without the lesson, and is compiled again there.
impl Serialize for Experiment {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        notation::write(&Scene { lesson: Lesson::default(), ..self.scene.clone() }, 0).serialize(serializer)
    }
}

impl<'de> Deserialize<'de> for Experiment {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        thread_local! {
            /// A worker is asked about one world again and again, and compiles it once.
            static LAST: RefCell<Option<Experiment>> = const { RefCell::new(None) };
        }
        let scene: Scene = notation::read("", &String::deserialize(deserializer)?).map_err(Error::custom)?;
        let experiment = match LAST.take() {
            Some(last) => last.edited(scene),
            None => Self::new(scene),
        };
        experiment.inspect(|experiment| LAST.set(Some(experiment.clone()))).map_err(Error::custom)
    }
}
