//! The latest episode's path, with its exploring moves marked.

use bevy_egui::egui::{Painter, Pos2, Stroke, Vec2};

use super::{agent, way};
use crate::{
    render::{Pane, ShownStep, board::Board},
    worlds::{
        CompiledRule,
        grid::{Effect, Grid},
    },
};

/// Older steps than these would only blot the map.
const SHOWN: usize = 160;

pub fn draw(compiled: &CompiledRule<Grid>, painter: &Painter, board: Board, pane: &Pane) {
    let width = (board.cell * 0.055).clamp(2.2, 3.5);
    let done = pane.trail.len().saturating_sub(usize::from(pane.blend < 1.0));
    let steps = &pane.trail[done.saturating_sub(SHOWN)..done];
    // The path runs through a corner of each cell, clear of the arrow and the number.
    let place = |state| {
        compiled
            .typed(state)
            .map(|it| board.centre(it.position.column, it.position.row) + Vec2::new(0.34, -0.36) * board.cell)
    };
    let stroke = |step: &ShownStep| {
        let (from, to) = (place(step.from)?, place(step.outcome.next)?);
        let ((before, motion), next) = (agent::motion(compiled, step)?, compiled.typed(step.outcome.next)?);
        // A teleport, or a fall from the cliff, is no path across the map.
        let is_move = from != to
            && motion.landing == next.position
            && !compiled.rule.pieces.effect(before.position).is_some_and(Effect::takes_over);
        let (to, reach) = if is_move { (to, 0.3) } else { (from, 0.08) };
        Some((
            [from, to],
            step.explored.then(|| from + way(compiled.rule.spec.actions[step.action]) * board.cell * reach),
        ))
    };
    let strokes: Vec<([Pos2; 2], Option<Pos2>)> = steps.iter().filter_map(stroke).collect();
    // An outline in the background colour keeps the path visible on a cell of any colour.
    for (width, colour) in [(width + 2.0, pane.palette.card), (width, pane.colour)] {
        if let Some(([start, _], _)) = strokes.first() {
            painter.circle_filled(*start, width / 2.0 + 2.0, colour);
        }
        for (ends, _) in &strokes {
            painter.line_segment(*ends, Stroke::new(width, colour));
            painter.circle_filled(ends[1], width / 2.0, colour);
        }
    }
    for at in strokes.iter().filter_map(|stroke| stroke.1) {
        painter.circle(at, width * 1.4, pane.palette.spark, Stroke::new(1.0, pane.palette.card));
    }
}
