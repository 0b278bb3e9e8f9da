//! What the Markov tab is about: the log if one is open, and otherwise, or on request, the scene.

use bevy::prelude::*;
use bevy_egui::egui::{self, Ui};

use crate::{
    experiment::TabId,
    ui::{Interface, access::Access, cue, widgets},
};

/// How the tab reaches the log that is open.
#[derive(Resource)]
pub struct LogSource {
    /// The name of its file, if one is open.
    pub name: fn(&World) -> Option<&str>,
    /// Draws its check.
    pub show: fn(&mut Ui, &mut World),
}

/// Whether the scene was asked for. That holds until the tab is left.
#[derive(Resource, Default)]
pub struct SceneWanted(bool);

fn log_name(world: &World) -> Option<&str> {
    (world.get_resource::<LogSource>()?.name)(world)
}

/// Whether the tab is about the log. A step of a lesson always means the scene.
pub fn is_log(world: &World) -> bool {
    log_name(world).is_some() && !world.resource::<SceneWanted>().0 && !cue::is_pointing(&world.interface().context)
}

/// Opens the tab on the scene's verdict.
pub fn open_scene(world: &mut World) {
    world.resource_mut::<SceneWanted>().0 = true;
    world.interface_mut().tab = Some(TabId::Markov);
}

pub fn forget_on_leaving(interface: Res<Interface>, mut wanted: ResMut<SceneWanted>) {
    wanted.0 &= interface.tab == Some(TabId::Markov);
}

/// The choice between the log and the scene, if there is one to make.
pub fn switch(ui: &mut Ui, world: &mut World) {
    let Some(log) = log_name(world).map(|name| format!("Log: {name}")) else { return };
    let (scene, mut is_scene) = (format!("Scene: {}", world.lab().scene().heading()), !is_log(world));
    if widgets::segmented(ui, &mut is_scene, &[(false, &*log), (true, &*scene)], None) {
        ui.ctx().request_repaint();
    }
    world.resource_mut::<SceneWanted>().0 = is_scene;
}

pub fn show_log(ui: &mut Ui, world: &mut World, _room: egui::Vec2) {
    ui.spacing_mut().item_spacing.y = widgets::GAP;
    switch(ui, world);
    (world.resource::<LogSource>().show)(ui, world);
}
