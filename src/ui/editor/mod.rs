//! Making experiments of one's own: what the agents observe, the map of a grid, and scene files edited elsewhere.

mod agents;
mod stepper;

use bevy::app::App;

pub(super) fn plugin(app: &mut App) {
    app.add_plugins(agents::plugin);
}
