//! The egui panels and hotkeys. A panel reads the app through a [`PanelContext`], and changes it only by sending commands.

mod autosave;
mod callbacks;
mod chart;
mod chords;
mod closing;
mod command;
mod comparison;
mod context;
mod course;
mod cue;
mod curves;
mod dispatch;
mod documents;
mod editor;
mod field;
mod foreign_table;
mod frame;
mod gif;
mod help;
mod history;
mod hooks;
mod hotkeys;
mod interface;
mod layout;
mod lesson;
mod links;
mod logs;
mod markov;
mod memory;
mod menu;
mod notice;
mod optimum;
mod outline;
mod parts;
mod picture;
mod places;
mod planning;
mod platform;
mod preferences;
mod preview;
mod queue;
mod scene_bar;
mod scene_list;
mod settings;
mod side;
mod simple;
mod spoken;
mod stage;
mod study;
mod theme;
mod touch;
mod transport;
mod update_card;
mod versus;
mod widgets;
mod window;

use bevy::prelude::*;

pub use autosave::{autosave_to, is_kept, is_saving, unsaved};
pub use callbacks::later;
pub use closing::{Closing, losses};
pub use context::PanelContext;
pub use documents::{document, open};
pub use frame::show;
pub use interface::{Interface, UiRequest};
#[cfg(target_arch = "wasm32")]
pub use lesson::scene_to_share;
#[cfg(target_arch = "wasm32")]
pub use links::{follow as follow_link, refuse as refuse_link};
#[cfg(target_arch = "wasm32")]
pub use markov::verdicts;
pub use outline::{Outline, OutlineAction, OutlineButton};
#[cfg(target_arch = "wasm32")]
pub use platform::take_dropped;
pub use platform::{Answer, Contents, Dialogs, Opened};
pub use preferences::{Prefer, Preferences, Switch};
pub use simple::choose_view;
#[cfg(target_arch = "wasm32")]
pub use study::studied;
pub use window::app;

/// Adds the panels and hotkeys. It needs no window: [`show`] draws them into any egui context.
pub fn plugin(app: &mut App) {
    app.init_resource::<hooks::Hooks>()
        .add_plugins((
            callbacks::plugin,
            closing::plugin,
            course::plugin,
            dispatch::plugin,
            interface::plugin,
            layout::plugin,
            links::plugin,
            preferences::plugin,
            preview::plugin,
            simple::plugin,
        ))
        .add_plugins((
            autosave::plugin,
            documents::plugin,
            field::plugin,
            foreign_table::plugin,
            gif::plugin,
            history::plugin,
            hotkeys::plugin,
            lesson::plugin,
            optimum::plugin,
            settings::plugin,
            study::plugin,
            touch::plugin,
        ))
        .add_plugins((editor::plugin, logs::plugin, markov::plugin, memory::plugin, planning::plugin, queue::plugin));
}
