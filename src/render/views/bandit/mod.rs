//! The bandit: a row of slot machines.

pub(super) mod row;

use bevy::app::App;
use bevy_egui::egui::{Rect, Ui};

use crate::{
    render::{Pane, View, tween},
    worlds::{
        CompiledRule,
        bandit::{Arm, Bandit},
    },
};

impl View for Bandit {
    const LEGEND: bool = false;
    const NARROWEST: f32 = 170.0;

    fn height(&self, width: f32) -> f32 {
        if width < 280.0 { 270.0 } else { (width * 0.42).clamp(170.0, 300.0) }
    }

    fn tweens(app: &mut App) {
        tween::<Arm>(app);
    }

    fn draw(compiled: &CompiledRule<Self>, ui: &mut Ui, room: Rect, pane: &Pane) {
        let arms = Vec::from_iter(pane.parts::<Arm>().into_iter().map(|arm| arm.to).enumerate());
        if let Some(state) = compiled.untyped((), false) {
            row::draw(ui, room, pane, state, &arms);
        }
    }
}
