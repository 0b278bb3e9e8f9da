//! A view for each world.

mod blackjack;
mod grid;
mod mountain_car;
mod pong;
pub mod stones;
mod table;
mod taxi;
pub mod tic_tac_toe;

use bevy::app::App;

pub use grid::tile_art;

pub(super) fn plugin(app: &mut App) {
    app.add_plugins((
        blackjack::plugin,
        grid::plugin,
        mountain_car::plugin,
        pong::plugin,
        stones::plugin,
        table::plugin,
        taxi::plugin,
        tic_tac_toe::plugin,
    ));
}
