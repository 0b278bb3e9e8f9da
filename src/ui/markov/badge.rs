//! The check on the stage: each pane's verdict, and the switch for hatching.

use bevy_egui::egui::{CursorIcon, Response, Ui};

use super::{
    checks::{Check, Checks},
    parts, subject,
};
use crate::{
    markov::Verdict,
    render::Palette,
    ui::{context::PanelContext, widgets},
};

pub fn show(ui: &mut Ui, cx: &PanelContext, agent: usize) {
    let mut checks = cx.state_mut::<Checks>();
    let Some(check) = checks.agents.get(agent) else { return };
    let response = verdict_pill(ui, check.verdict()).on_hover_cursor(CursorIcon::PointingHand).on_hover_ui(|ui| {
        ui.label(
            check.explanation().unwrap_or_else(|| "Does history change what this observation predicts?".to_owned()),
        );
        ui.label(widgets::quiet("Click for the evidence"));
    });
    if response.clicked() {
        checks.chosen = agent;
        subject::open_scene(cx);
    }
}

/// A `verdict` as a small label.
pub fn verdict_pill(ui: &mut Ui, verdict: Option<Verdict>) -> Response {
    let (label, colour) = parts::badge(verdict, Palette::of(ui));
    widgets::pill(ui, &label, colour)
}

/// The verdict on `agent` and its explanation, once it is in.
pub fn verdict_in_words(cx: &PanelContext, agent: usize) -> Option<String> {
    let checks = cx.state::<Checks>();
    let check = checks.agents.get(agent)?;
    Some(format!("{}. {}", check.verdict()?.title(), check.explanation()?))
}

pub fn shading_switch(ui: &mut Ui, cx: &PanelContext) {
    let mut checks = cx.state_mut::<Checks>();
    if checks.agents.iter().filter_map(Check::report).any(|report| !report.offenders.is_empty()) {
        let mut shading = checks.is_shading();
        let hint = "The observations at which two histories predict different things";
        let label = if ui.max_rect().width() < 420.0 { "Hatch for history" } else { "Hatch where history matters" };
        if widgets::checkbox(ui, &mut shading, label).on_hover_text(hint).changed() {
            checks.shading = Some(shading);
            ui.ctx().request_repaint();
        }
    }
}
