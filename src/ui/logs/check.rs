//! Lends the open log to the Markov tab.

use bevy::prelude::*;
use bevy_egui::egui::Ui;

use super::desk::Desk;
use crate::ui::markov::{self, LogSource};

pub(super) fn plugin(app: &mut App) {
    app.insert_resource(LogSource { name, show });
}

fn name(world: &World) -> Option<&str> {
    let open = world.get_resource::<Desk>()?.open.as_ref()?;
    open.rows.as_ref().map(|_| &*open.source.file.name)
}

fn show(ui: &mut Ui, world: &mut World) {
    if let Some(open) = &mut world.resource_mut::<Desk>().open
        && let Some(rows) = &open.rows
        && markov::log_check(ui, &rows.whole, &mut open.method.frames)
    {
        open.learn_again();
    }
}
