//! The latest episode's path, with its exploring moves marked.

use bevy_egui::egui::{Painter, Stroke, Vec2};

use super::way;
use crate::{
    render::{Pane, board::Board},
    worlds::{Body, grid::Grid},
};

/// Older steps than these would only blot the map.
const SHOWN: usize = 160;

pub fn draw(body: &Body<Grid>, painter: &Painter, board: Board, pane: &Pane) {
    let width = (board.cell * 0.04).clamp(1.2, 3.0);
    let done = pane.trail.len().saturating_sub(usize::from(pane.blend < 1.0));
    let steps = &pane.trail[done.saturating_sub(SHOWN)..done];
    // The path runs through a corner of each cell, clear of the arrow and the number.
    let place = |state| {
        body.typed(state)
            .map(|walk| board.centre(walk.position.column, walk.position.row) + Vec2::new(0.31, -0.31) * board.cell)
    };
    for (index, step) in steps.iter().enumerate() {
        let (Some(from), Some(to)) = (place(step.from), place(step.outcome.next)) else { continue };
        let colour = pane.colour.gamma_multiply(0.35 + 0.55 * (index + 1) as f32 / steps.len() as f32);
        let is_move = from != to && from.distance(to) < board.cell * 1.2;
        let to = if is_move { to } else { from + way(body.rule.spec.actions[step.action]) * board.cell * 0.14 };
        painter.line_segment([from, to], Stroke::new(width, colour));
        if step.explored {
            painter.circle(
                from.lerp(to, if is_move { 0.3 } else { 1.0 }),
                width * 1.7,
                pane.palette.spark,
                Stroke::new(1.0, pane.palette.card),
            );
        }
    }
}
