//! A view for each world, in a module named as the world's is. `build.rs` lists them.

use bevy::app::App;

pub use grid::tile_art;

use super::view;

macro_rules! views {
    ($($name:ident in $module:ident,)*) => {
        $(pub mod $module;)*

        pub(super) fn plugin(app: &mut App) {
            app$(.add_plugins(view::<crate::worlds::$module::$name>))*;
        }
    };
}

include!(concat!(env!("OUT_DIR"), "/views.rs"));
listed!(views);
