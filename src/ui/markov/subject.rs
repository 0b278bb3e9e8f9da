//! What the Markov tab is about: the open log or the scene, whichever is asked for or else was chosen last.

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

#[derive(Default)]
pub struct Choice {
    /// Whether the tab is about the scene. Leaving the tab resets this to `is_scene_newer`.
    is_scene: bool,
    /// Whether another scene was chosen since the Log tab was last on show.
    is_scene_newer: bool,
}

fn log_name(cx: &PanelContext) -> Option<String> {
    (cx.get_resource::<LogSource>()?.name)(cx)
}

/// Whether the tab is about the log. A step of a lesson always means the scene.
pub fn is_log(cx: &PanelContext) -> bool {
    log_name(cx).is_some() && !cx.state::<Choice>().is_scene && !cue::step_was_just_taken(&cx.interface().context)
}

/// Opens the tab on the scene's verdict.
pub fn open_scene(cx: &PanelContext) {
    cx.state_mut::<Choice>().is_scene = true;
    cx.show_tab(Some(TabId::Markov));
}

pub fn follow_scene(cx: PanelContext) {
    *cx.state_mut() = Choice { is_scene: true, is_scene_newer: true };
}

pub fn follow_tab(cx: PanelContext) {
    let (choice, tab) = (&mut *cx.state_mut::<Choice>(), cx.interface().tab);
    choice.is_scene_newer &= tab != Some(TabId::Log);
    if tab != Some(TabId::Markov) {
        choice.is_scene = choice.is_scene_newer;
    }
}

/// The choice between the log and the scene, if there is one to make.
pub fn switch(ui: &mut Ui, cx: &PanelContext) {
    let Some(log) = log_name(cx).map(|name| format!("Log: {name}")) else { return };
    let (scene, mut is_scene) = (format!("Scene: {}", cx.lab().scene().heading()), !is_log(cx));
    if widgets::segmented(ui, &mut is_scene, &[(false, &*log), (true, &*scene)], None) {
        ui.ctx().request_repaint();
    }
    cx.state_mut::<Choice>().is_scene = is_scene;
}

pub fn show_log(ui: &mut Ui, cx: &PanelContext, _room: egui::Vec2) {
    ui.spacing_mut().item_spacing.y = widgets::GAP;
    switch(ui, cx);
    (cx.resource::<LogSource>().show)(ui, cx);
}
