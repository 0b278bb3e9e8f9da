//! Making experiments of one's own: what the agents observe, the map of a grid, and scene files edited elsewhere.

mod agents;
mod cuts;
mod map;
#[cfg(not(target_arch = "wasm32"))]
mod reload;

use bevy::app::App;

pub use map::{MAP_KEYS, paste_map, press, shows_map};

pub(super) fn plugin(app: &mut App) {
    app.add_plugins((agents::plugin, map::plugin));
    #[cfg(not(target_arch = "wasm32"))]
    app.add_plugins(reload::plugin);
}
