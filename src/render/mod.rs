//! The rendering plugin: a view for each world, and the overlays that they share. It only reads.
//!
//! Everything is drawn as anti-aliased vector shapes with egui's painter, so it is sharp at any size.

pub mod art;
pub mod board;
mod display;
mod fallback;
mod palette;
mod pane;
mod scale;
pub mod shapes;
pub mod text;
mod tooltip;
mod view;
mod views;

use bevy::prelude::*;

pub use display::{Display, Overlay, Substitute};
pub use palette::{Palette, agent_colour, mix};
pub use pane::{Moved, Pane};
pub use scale::Scale;
pub use tooltip::{explain, take_picked};
pub use view::{View, Views, view};
pub use views::{stones, tic_tac_toe, tile_art};

/// Adds every world's view.
pub fn plugin(app: &mut App) {
    app.init_resource::<Display>().insert_resource(Views::new(fallback::draw)).add_plugins(views::plugin);
}
