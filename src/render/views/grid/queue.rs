//! The moves that prioritised sweeping will replay next, numbered on the map.

use bevy_egui::egui::{Painter, Stroke};

use super::way;
use crate::{
    render::{Overlay, Palette, Pane, board::Board, text},
    sim::{Activity, Lab},
    worlds::grid::Grid,
};

/// How many of the first in a queue are shown.
pub const QUEUE_SHOWN: usize = 6;

/// Puts each one's place in the queue on its cell, at the side that its move leads to.
pub fn draw(grid: &Grid, painter: &Painter, board: Board, pane: &Pane) {
    if !pane.is_own || pane.activity != Activity::Train || pane.overlay == Overlay::Nothing || !board.is_detailed() {
        return;
    }
    let agent = Lab::current(pane.world).agent(pane.agent);
    if agent.run.agent.settings.planning_steps == 0 {
        return;
    }
    let head = agent.run.trainer.queue(agent.table, QUEUE_SHOWN).0;
    let radius = (board.cell * 0.2).clamp(5.5, 10.0);
    for (index, queued) in head.iter().enumerate().rev() {
        let has_its_row = |&(cell, _): &(_, _)| {
            pane.arrows().at(0, grid.map.index(cell)).is_some_and(|arrow| arrow.observation == Some(queued.row))
        };
        let Some((cell, _)) = grid.map.cells().find(has_its_row) else { continue };
        let at = board.centre(cell.column, cell.row)
            + way(grid.spec.actions[queued.action]) * (board.cell / 2.0 - radius * 0.8);
        painter.circle(at, radius, pane.palette.spark, Stroke::new(1.0, pane.palette.card));
        text::centred(painter, at, index + 1, text::bold(radius * 1.5), Palette::LIGHT.ink);
    }
}
