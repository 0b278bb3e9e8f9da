//! A view for each world, in a module named as the world's is.

pub mod bandit;
pub mod blackjack;
pub mod car_rental;
pub mod cart_pole;
pub mod chain;
mod continuous;
pub mod gambler;
pub mod grid;
pub mod mountain_car;
pub mod pomdp;
pub mod pong;
pub mod stones;
pub mod t_maze;
pub mod table;
pub mod taxi;
pub mod tic_tac_toe;

use bevy::app::App;

use super::view;
use crate::worlds;

pub(super) fn plugin(app: &mut App) {
    app.add_plugins(view::<worlds::bandit::Bandit>);
    app.add_plugins(view::<worlds::blackjack::Blackjack>);
    app.add_plugins(view::<worlds::car_rental::CarRental>);
    app.add_plugins(view::<worlds::chain::Chain>);
    app.add_plugins(view::<worlds::gambler::Gambler>);
    app.add_plugins(view::<worlds::cart_pole::CartPole>);
    app.add_plugins(view::<worlds::grid::Grid>);
    app.add_plugins(view::<worlds::mountain_car::MountainCar>);
    app.add_plugins((view::<worlds::pomdp::Pomdp>, pomdp::plugin));
    app.add_plugins(view::<worlds::pong::Pong>);
    app.add_plugins(view::<worlds::stones::Stones>);
    app.add_plugins(view::<worlds::t_maze::TMaze>);
    app.add_plugins(view::<worlds::table::Table>);
    app.add_plugins(view::<worlds::taxi::Taxi>);
    app.add_plugins(view::<worlds::tic_tac_toe::TicTacToe>);
}
