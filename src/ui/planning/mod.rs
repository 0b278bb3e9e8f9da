//! Planning in the window: exact values and sweeps on the stage, backup diagrams, replayed episodes and tree search.

mod bellman;
mod game;
mod math;
mod replay;
mod search;
mod solution;
mod source;
mod sweeps;

use bevy::prelude::*;
use bevy_egui::egui::Context;

use super::context::PanelContext;

pub(super) fn plugin(app: &mut App) {
    app.add_plugins((bellman::plugin, game::plugin, replay::plugin, search::plugin, source::plugin, sweeps::plugin));
}

/// Outcomes followed on one frame: a few milliseconds.
const WORK: u64 = 1_200_000;

/// Paces sweeps or simulations that run by themselves: slowly at first, to be watched, then ever faster.
#[derive(Default)]
struct AutoPlay {
    /// The fraction of a step that is carried over to the next frame.
    credit: f32,
}

impl AutoPlay {
    /// The steps to take on this frame, with so many `done`.
    fn steps(&mut self, context: &Context, done: u64) -> u64 {
        context.request_repaint();
        self.credit += (5.0 + 1.3 * done as f32) * context.input(|input| input.stable_dt).min(0.2);
        let steps = self.credit.floor();
        self.credit -= steps;
        steps as u64
    }
}

fn is_finite(cx: &PanelContext) -> bool {
    cx.lab().experiment.world.model().is_some()
}

/// The discount that planning uses: the first agent's.
fn gamma(cx: &PanelContext) -> f64 {
    cx.lab().experiment.agents[0].settings.gamma
}
