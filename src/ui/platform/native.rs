//! The engine, files and links on a desktop. Dialogs wait on a thread of their own, so the window stays alive.

use std::{
    path::PathBuf,
    time::{Duration, Instant},
};

use bevy::{asset::AssetEventSystems, prelude::*, render::RenderPlugin, tasks::block_on};
use bevy_egui::{EguiClipboard, EguiPlugin, EguiPostUpdateSet};
use rfd::{AsyncFileDialog, FileHandle};

use super::{Opened, screen_reader};
use crate::{files::disk, render::compositing};

/// Adds Bevy with its renderer, and egui.
pub fn add_engine(app: &mut App, window: WindowPlugin) {
    let renderer = RenderPlugin { synchronous_pipeline_compilation: true, ..default() };
    app.add_plugins(DefaultPlugins.set(window).set(renderer))
        .add_plugins((EguiPlugin { bindless_mode_array_size: None }, compositing::plugin, screen_reader::plugin))
        .insert_resource(ClearColor(Color::srgb(0.95, 0.96, 0.97)))
        // Otherwise new glyphs may reach the screen a frame late, and a window that then sleeps would lack them.
        .configure_sets(PostUpdate, EguiPostUpdateSet::PostProcessOutput.before(AssetEventSystems));
}

/// Lets the person choose a file, and then calls `done` with it, unless they cancel.
pub fn pick(done: impl FnOnce(Result<Opened, String>) + Send + 'static) {
    ask(AsyncFileDialog::new().pick_file(), |path| done(path.map(|path| Opened::at(&path))));
}

/// Saves `bytes` under a name like `name`, and then calls `done` with a notice of where, unless the person cancels.
pub fn save(name: &str, bytes: Vec<u8>, done: impl FnOnce(Result<String, String>) + Send + 'static) {
    let write = move |path: PathBuf| {
        disk::write(&path, &bytes).map(|()| format!("Saved {}", path.display())).map_err(|error| error.to_string())
    };
    // Windows gives the chosen name its extension only if the dialog has a filter.
    let extension = name.rsplit('.').next().unwrap_or_default();
    let dialog = AsyncFileDialog::new().add_filter(format!("{} file", extension.to_uppercase()), &[extension]);
    ask(dialog.set_file_name(name).save_file(), |path| done(path.and_then(write)));
}

/// What comes before the `#` of a link: the address of a hosted copy of the lab, if the person has named one.
pub fn page_address() -> Option<String> {
    std::env::var("MARKOV_LAB_URL").ok()
}

/// The text on the clipboard.
pub fn clipboard(world: &mut World) -> Option<String> {
    world.get_resource_mut::<EguiClipboard>()?.get_text()
}

fn ask(
    dialog: impl Future<Output = Option<FileHandle>> + Send + 'static,
    done: impl FnOnce(Result<PathBuf, String>) + Send + 'static,
) {
    std::thread::spawn(move || {
        let asked = Instant::now();
        match block_on(dialog) {
            Some(file) => done(Ok(file.path().to_owned())),
            // A dialog that never opened gives the same answer as one that was cancelled, only sooner than a person could.
            None if asked.elapsed() < Duration::from_millis(300) => {
                done(Err("No file dialog opened. On Linux it needs xdg-desktop-portal or zenity.".to_owned()));
            }
            None => {}
        }
    });
}
