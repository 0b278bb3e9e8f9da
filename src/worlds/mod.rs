//! The worlds. `docs/worlds.md` says how to add one.

mod compiled;
mod compiled_rule;
mod continuous;
mod soundness;
mod stage;
mod versus;

pub mod bandit;
pub mod blackjack;
pub mod car_rental;
pub mod cart_pole;
pub mod chain;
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
use serde::{Deserialize, Serialize};

pub use compiled::{Compile, CompiledWorld, Dynamics};
pub use compiled_rule::CompiledRule;
pub use continuous::ContinuousWorld;
pub(crate) use continuous::with_rule;
pub use stage::{
    Agent, AgentState, EnvironmentSystems, HasParts, Order, Part, Parts, Stage, StepSystems, Transition, TwoParts,
    environment,
};
pub use versus::{Game, GameEvent, GameOrder, Move, TwoPlayer};

use crate::mdp::Invalid;

/// Makes [`WorldSpec`] and [`plugin`] from the list below. Each module has a rule, and a `Spec` that can [`Compile`].
macro_rules! worlds {
    ($($name:ident in $module:ident,)*) => {
        /// A world as a scene file gives it.
        #[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
        pub enum WorldSpec {
            $(#[doc = concat!("See [`", stringify!($module), "`].")] $name($module::Spec),)*
        }

        impl WorldSpec {
            /// Checks the world and makes it ready to run.
            pub fn compile(&self) -> Result<CompiledWorld, Invalid> {
                match self { $(Self::$name(spec) => spec.compile(),)* }.map_err(|fault| fault.within("world"))
            }

            /// See [`Compile::depends_on_seed`].
            pub fn depends_on_seed(&self) -> bool {
                match self { $(Self::$name(spec) => spec.depends_on_seed(),)* }
            }

            /// See [`Compile::compile_under`].
            pub fn compile_under(&self, seed: u64) -> Result<CompiledWorld, Invalid> {
                match self { $(Self::$name(spec) => spec.compile_under(seed),)* }.map_err(|fault| fault.within("world"))
            }
        }

        /// Adds every world's environment system.
        pub fn plugin(app: &mut App) {
            app.add_plugins(stage::plugin)$(.add_plugins(environment::<$module::$name>))*;
        }
    };
}

worlds! {
    Bandit in bandit,
    Blackjack in blackjack,
    CarRental in car_rental,
    Chain in chain,
    Gambler in gambler,
    CartPole in cart_pole,
    Grid in grid,
    MountainCar in mountain_car,
    Pomdp in pomdp,
    Pong in pong,
    Stones in stones,
    TMaze in t_maze,
    Table in table,
    Taxi in taxi,
    TicTacToe in tic_tac_toe,
}

impl WorldSpec {
    /// Gives the world's `key` a `value` written as text, as a lesson's step may.
    pub fn set(&mut self, key: &str, value: &str) -> Result<(), Invalid> {
        match self {
            Self::Bandit(spec) => spec.set(key, value),
            Self::Chain(spec) => spec.set(key, value),
            Self::Grid(spec) => spec.set(key, value),
            _ => Err(Invalid::new(format!("a lesson cannot set `{key}` in this kind of world"))),
        }
    }
}
