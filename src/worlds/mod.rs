//! The worlds. `build.rs` lists them: `docs/worlds.md` says how to add one.

mod body;
mod compiled;
mod soundness;
mod stage;

use bevy::app::App;
use serde::{Deserialize, Serialize};

pub use body::Body;
pub use compiled::{Compile, CompiledWorld, Dynamics};
pub use stage::{Agent, Embodied, EnvironmentSystems, Order, Part, Parts, Stage, Transition, environment};

use crate::mdp::Invalid;

/// Declares the worlds. A module such as `tic_tac_toe` gives its rule, `TicTacToe`, and a `Spec` that can [`Compile`].
macro_rules! worlds {
    ($($name:ident in $module:ident,)*) => {
        $(pub mod $module;)*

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
        }

        /// Adds every world's environment system.
        pub fn plugin(app: &mut App) {
            app.add_plugins(stage::plugin)$(.add_plugins(environment::<$module::$name>))*;
        }
    };
}

include!(concat!(env!("OUT_DIR"), "/worlds.rs"));
listed!(worlds);
