//! Logs in the window: the tic-tac-toe scene's own panels, and the Log tab for a file that was opened.

mod bins;
mod cells;
mod check;
mod columns;
mod controls;
mod gain;
mod game;
mod lesson;
mod memory;
mod odds;
mod page;
mod policy_grid;
mod q_table;
mod scene;
mod state;
mod work;

use bevy::app::App;
pub(super) use page::open_example;

pub(super) fn plugin(app: &mut App) {
    app.add_plugins((check::plugin, game::plugin, page::plugin, scene::plugin));
}
