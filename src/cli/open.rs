//! `markov-lab [SCENE]`, which opens the window.

#[cfg(feature = "gui")]
mod display;

use super::failure::Failure;

const INSTEAD: &str =
    "The command line runs the same experiments with no display: try `markov-lab train pong`, or `markov-lab --help`";

#[cfg(not(feature = "gui"))]
pub fn run(_: Option<&str>) -> Result<(), Failure> {
    Err(Failure::Job(format!("this build has no window, since it was made without the `gui` feature.\n{INSTEAD}")))
}

#[cfg(feature = "gui")]
pub use window::run;

#[cfg(feature = "gui")]
mod window {
    use std::path::Path;

    use bevy::prelude::*;

    use super::{Failure, INSTEAD, display};
    use crate::{
        files::{builtin, disk, log, store::Folder},
        sim::Document,
        ui::{self, Opened},
    };

    pub fn run(what: Option<&str>) -> Result<(), Failure> {
        display::prefer_x11();
        let (document, file) = find(what)?;
        display::explain_failures();
        // A built-in scene that is asked for by name, or by default, opens with its kept edits. A link opens without
        // them.
        let slot =
            what.filter(|_| file.is_none()).map_or(Some(&builtin::ALL[0]), builtin::find).map(|scene| scene.name);
        let window = Window { name: Some("markov-lab".to_owned()), resolution: (1280, 720).into(), ..default() };
        let mut app = ui::app(window, document, file);
        // With no home folder nothing is kept, and closing asks about every edit.
        if let Some(folder) = Folder::of_user() {
            ui::autosave_to(app.world_mut(), folder, slot);
        }
        match app.run() {
            AppExit::Success => Ok(()),
            AppExit::Error(_) => {
                Err(Failure::Job(format!("the window closed because the graphics device failed.\n{INSTEAD}")))
            }
        }
    }

    /// What to put on stage, and any file that is not a scene or agent. A broken one is reported before a window opens.
    fn find(what: Option<&str>) -> Result<(Document, Option<Opened>), Failure> {
        let first = || Document::builtin(&builtin::ALL[0]);
        let Some(what) = what else { return Ok((first(), None)) };
        if builtin::find(what).is_some() || !Path::new(what).exists() {
            return Ok((Document::linked(disk::open_scene(what)?)?, None));
        }
        let opened = Opened::at(Path::new(what));
        let is_log = !opened.is_ron() || log::agent::is_in(opened.reader()?.0);
        Ok(if is_log { (first(), Some(opened)) } else { (ui::document(&opened)?, None) })
    }
}
