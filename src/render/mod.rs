//! The rendering plugin. Its systems tween the parts of each stage and derive the value arrows, and a view for each
//! world draws the result. It changes no state of a world or an agent.
//!
//! Everything is drawn as anti-aliased vector shapes with egui's painter, so it is sharp at any size.

mod arrows;
pub mod art;
pub mod automaton;
pub mod board;
mod capture;
#[cfg(feature = "gui")]
pub mod compositing;
mod display;
mod fallback;
mod gif_file;
pub mod legend;
mod palette;
mod pane;
pub mod plot;
pub mod raster;
mod scale;
pub mod shapes;
pub mod sheet;
pub mod text;
mod tooltip;
mod tween;
mod view;
mod views;
#[cfg(feature = "web")]
pub mod webgl;

use bevy::prelude::*;
use bevy_egui::EguiPostUpdateSet;

pub use arrows::{Arrow, Boards, ValueArrows};
pub use capture::{Capture, Captured};
pub use display::{Display, Overlay, Substitute};
pub use gif_file::GifFile;
pub use palette::{Palette, agent_colour, mix};
pub use pane::{Pane, ShownStep};
pub use scale::Scale;
pub use tooltip::{explain, take_picked};
pub use tween::{SETTLING_SECONDS, Tween, tween};
pub use view::{View, Views, view};
pub use views::{grid, stones, tic_tac_toe};

/// The systems in `PostUpdate` that prepare what the views draw.
#[derive(SystemSet, Clone, Debug, PartialEq, Eq, Hash)]
pub struct RenderSystems;

/// Adds the rendering systems, and every world's view.
pub fn plugin(app: &mut App) {
    app.init_resource::<Display>()
        .insert_resource(Views::new(fallback::draw))
        // The egui pass, in which views are drawn, runs at the start of this set.
        .configure_sets(PostUpdate, RenderSystems.before(EguiPostUpdateSet::EndPass))
        .add_plugins((tween::plugin, arrows::plugin, views::plugin));
}
