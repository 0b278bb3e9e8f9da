//! What the Markov tab is about: the log if one is open, and otherwise, or on request, the scene.

use bevy::prelude::*;
use bevy_egui::egui::{self, Ui};

use crate::{
    experiment::TabId,
    ui::{context::PanelContext, cue, widgets},
};

/// How the tab reaches the log that is open.
#[derive(Resource)]
pub struct LogSource {
    /// The name of its file, if one is open.
    pub name: fn(&PanelContext) -> Option<String>,
    /// Draws its check.
    pub show: fn(&mut Ui, &PanelContext),
}

/// Whether the scene was asked for. That holds until the tab is left.
#[derive(Default)]
pub struct SceneWanted(bool);

fn log_name(cx: &PanelContext) -> Option<String> {
    (cx.get_resource::<LogSource>()?.name)(cx)
}

/// Whether the tab is about the log. A step of a lesson always means the scene.
pub fn is_log(cx: &PanelContext) -> bool {
    log_name(cx).is_some() && !cx.state::<SceneWanted>().0 && !cue::step_was_just_taken(&cx.interface().context)
}

/// Opens the tab on the scene's verdict.
pub fn open_scene(cx: &PanelContext) {
    cx.state_mut::<SceneWanted>().0 = true;
    cx.show_tab(Some(TabId::Markov));
}

pub fn forget_on_leaving(cx: PanelContext) {
    cx.state_mut::<SceneWanted>().0 &= cx.interface().tab == Some(TabId::Markov);
}

/// The choice between the log and the scene, if there is one to make.
pub fn switch(ui: &mut Ui, cx: &PanelContext) {
    let Some(log) = log_name(cx).map(|name| format!("Log: {name}")) else { return };
    let (scene, mut is_scene) = (format!("Scene: {}", cx.lab().scene().heading()), !is_log(cx));
    if widgets::segmented(ui, &mut is_scene, &[(false, &*log), (true, &*scene)], None) {
        ui.ctx().request_repaint();
    }
    cx.state_mut::<SceneWanted>().0 = is_scene;
}

pub fn show_log(ui: &mut Ui, cx: &PanelContext, _room: egui::Vec2) {
    ui.spacing_mut().item_spacing.y = widgets::GAP;
    switch(ui, cx);
    (cx.resource::<LogSource>().show)(ui, cx);
}
