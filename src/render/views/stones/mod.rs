//! Not built yet.

pub(super) fn plugin(_: &mut bevy::app::App) {}
