//! The agent on its way from one cell to the next.

use std::f32::consts::PI;

use bevy_egui::egui::{Painter, Pos2, Vec2, lerp, vec2};

use super::{pieces, way};
use crate::{
    mdp::{Rule, sample},
    render::{Pane, ShownStep, Tween, art::Pose, board::Board, shapes},
    worlds::{
        CompiledRule,
        grid::{Direction, Effect, Grid, GridState, Motion, Position, Tile},
    },
};

/// The state that `step` was taken from, and the way that it went.
pub fn motion(compiled: &CompiledRule<Grid>, step: &ShownStep) -> Option<(GridState, Motion)> {
    let (grid, from) = (&compiled.rule, compiled.typed(step.from)?);
    Some((from, grid.motions(from, step.action)[sample(&grid.outcomes(from, step.action), step.chance)]))
}

/// Where and how to draw the `agent`. On ice, this also draws the move that it meant and the one that it made.
pub fn pose(
    compiled: &CompiledRule<Grid>,
    agent: Tween<Position>,
    painter: &Painter,
    board: Board,
    pane: &Pane,
) -> Pose {
    let (grid, share) = (&compiled.rule, agent.eased().blend);
    let [(start, start_size), (end, end_size)] = [agent.from, agent.to].map(|cell| resting(grid, cell, board, pane));
    let mut pose = Pose::new(start.lerp(end, share), lerp(start_size..=end_size, share), pane.colour);
    let Some((last, (from, motion))) = pane.trail.last().and_then(|last| Some((last, motion(compiled, last)?))) else {
        return pose;
    };
    let (start, went, swing) =
        (resting(grid, from.position, board, pane).0, way(motion.direction), (PI * pane.blend).sin());
    match grid.pieces.effect(from.position) {
        Some(Effect::Exit(_)) => {
            pose.at = start.lerp(board.centre(from.position.column, from.position.row), share);
            return Pose { size: pose.size * (1.0 - 0.5 * share), opacity: 1.0 - share, ..pose };
        }
        Some(Effect::Teleport(_, to)) if pane.blend < 1.0 => {
            let curve = pieces::flight(board, from.position, to);
            let off_the_curve = (start - curve.points[0]) * (1.0 - share) + (end - curve.points[3]) * share;
            let (at, size) = (curve.sample(share) + off_the_curve * (1.0 - swing), pose.size * (1.0 - 0.55 * swing));
            return Pose { at, size, angle: 2.0 * PI * share, ..pose };
        }
        Some(Effect::Teleport(..)) => return pose,
        Some(Effect::Reward(_)) | None => {}
    }

    if grid.map.tile(motion.landing) == Tile::Cliff && pane.blend < 1.0 {
        pose.at = start.lerp(resting(grid, motion.landing, board, pane).0, share);
        pose.size *= 1.0 - 0.7 * share;
    } else if let Some(wind) = motion.wind.filter(|_| pane.blend < 1.0) {
        // It sets off the way it chose, and the wind bends its path and tips it over.
        let aim = start + went * board.cell * if motion.bumped { 0.3 } else { 1.0 };
        pose.at = start.lerp(aim, share).lerp(aim.lerp(end, share), share);
        pose.angle = 0.4 * swing * (way(wind.to).x + went.x * way(wind.to).y);
    } else if from.position == agent.to && pane.blend < 1.0 {
        pose.at += if motion.direction == Direction::Stay { Vec2::UP * 0.4 } else { went } * board.cell * 0.2 * swing;
    }
    if grid.spec.slip.total() > 0.0 && pane.since.is_finite() {
        let (meant, scale) = (way(grid.spec.actions[last.action]), board.occupant(pane).1);
        // From a corner, a long arrow would cross the numbers.
        let (reach, width) = (board.cell * if scale < 1.0 { 0.24 } else { 0.62 }, (board.cell * 0.05 * scale).max(1.5));
        if went != Vec2::ZERO {
            shapes::arrow(painter, start, start + went * reach, width, pane.colour);
        }
        if meant != went {
            shapes::dashed_arrow(painter, start, start + meant * reach, width, pane.colour);
        }
    }
    if last.outcome.ended && !last.outcome.scored {
        pose.size *= 1.0 - 0.35 * share;
    }
    pose
}

/// Where the agent stands in `cell`, and its size. It stands beside a flag, an exit or a teleport, so as not to hide it.
fn resting(grid: &Grid, cell: Position, board: Board, pane: &Pane) -> (Pos2, f32) {
    let (offset, scale) = board.occupant(pane);
    let (offset, scale) = if grid.pieces.effect(cell).is_some_and(Effect::takes_over) {
        (vec2(0.31, 0.22) * board.cell, 0.55)
    } else if grid.map.contains(cell) && grid.map.tile(cell) == Tile::Goal {
        (vec2(0.17, 0.2) * board.cell, scale * 0.78)
    } else {
        (offset, scale)
    };
    (board.centre(cell.column, cell.row) + offset, (board.cell * 0.64 * scale).max(10.0))
}
