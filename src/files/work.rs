//! What a person has done in one scene, and the format in which that is kept between visits.

use std::{
    collections::{BTreeMap, BTreeSet},
    path::PathBuf,
};

use serde::{Deserialize, Serialize};

use super::{FileError, link, notation};
use crate::experiment::Scene;

const VERSION: u32 = 1;

/// One scene's edits and lesson progress. Training is left out, since the scene and its seed give it again.
#[derive(Clone, Debug, PartialEq)]
pub struct KeptWork {
    /// The scene's name in the scene bar.
    pub slot: String,
    /// The scene file that it came from.
    pub path: Option<PathBuf>,
    /// The scene as it was opened.
    pub original: Scene,
    /// The scene with its edits.
    pub scene: Scene,
    /// Whether the edits are also in a file or a copied link.
    pub is_saved: bool,
    /// The index of the next step of each lesson, by its id.
    pub steps_taken: BTreeMap<String, usize>,
    /// Which steps of each lesson were really taken. A person can pass over one, or go back to one.
    pub ticked: BTreeMap<String, BTreeSet<usize>>,
}

/// The scenes are written as links. An unedited built-in scene or lesson is then only named, and follows later releases.
#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
struct Written {
    version: u32,
    slot: String,
    path: Option<String>,
    original: String,
    scene: String,
    is_saved: bool,
    steps_taken: BTreeMap<String, usize>,
    /// Left out, every step before the next one was taken.
    #[serde(default)]
    ticked: Option<BTreeMap<String, BTreeSet<usize>>>,
}

impl KeptWork {
    /// Reads the `text` that is kept under `name`.
    pub fn read(name: &str, text: &str) -> Result<Self, FileError> {
        notation::check_version(name, text, VERSION)?;
        let Written { slot, path, original, scene, is_saved, steps_taken, ticked, .. } = notation::read(name, text)?;
        let parse =
            |link: &str| link::parse(link).ok().flatten().ok_or_else(|| FileError::new(name, "its scene is damaged"));
        let (original, scene) = (parse(&original)?, parse(&scene)?);
        let before = |next: usize| (0..next.min(scene.lesson.steps.len())).collect();
        let ticked =
            ticked.unwrap_or_else(|| steps_taken.iter().map(|(id, &next)| (id.clone(), before(next))).collect());
        Ok(Self { slot, path: path.map(PathBuf::from), original, scene, is_saved, steps_taken, ticked })
    }

    /// The text that reads back as this.
    pub fn write(&self) -> String {
        let [original, scene] = [&self.original, &self.scene].map(|scene| format!("#{}", link::shortest(scene)));
        let written = Written {
            version: VERSION,
            slot: self.slot.clone(),
            path: self.path.as_ref().and_then(|path| path.to_str()).map(str::to_owned),
            original,
            scene,
            is_saved: self.is_saved,
            steps_taken: self.steps_taken.clone(),
            ticked: Some(self.ticked.clone()),
        };
        notation::write(&written, 1)
    }

    /// Whether the scene differs from how it was opened.
    pub fn is_edited(&self) -> bool {
        self.scene != self.original
    }
}
