//! What stands on a grid: flags, traps, keys, doors, checkpoints and the agent.

use bevy_egui::egui::{Align2, Color32, Painter, Pos2, Rect, Stroke, Vec2, lerp, vec2};

use super::way;
use crate::{
    mdp::{Rule, sample},
    render::{
        Overlay, Palette, Pane,
        art::{AGENT, Art, FLAG, Pose, art},
        board::{self, Board},
        mix, shapes, text,
    },
    worlds::{
        Body,
        grid::{Grid, Tile, Walk},
    },
};

pub const WATER: Color32 = Color32::from_rgb(0x3f, 0x8f, 0xd9);

static KEY: Art = art!("key");
static DOOR: Art = art!("door");
static DOORWAY: Art = art!("doorway");
static TRAP: Art = art!("trap");
static HOLE: Art = art!("hole");
static CLIFF: Art = art!("cliff");

/// Draws `tile` on a `square`, as it is when an episode starts. Floor and walls have no drawing.
pub fn tile_art(painter: &Painter, square: Rect, tile: Tile, palette: &Palette) {
    let pose = |share: f32| Pose::new(square.center(), square.width() * share, palette.ink);
    match tile {
        Tile::Floor | Tile::Wall => {}
        Tile::Start => AGENT.draw(painter, Pose { tint: palette.faint, ..pose(0.7) }),
        Tile::Goal => FLAG.draw(painter, pose(0.74)),
        Tile::Trap => TRAP.draw(painter, pose(0.74)),
        Tile::Hole => HOLE.draw(painter, pose(0.92)),
        Tile::Cliff => CLIFF.draw(painter, pose(1.0)),
        Tile::Key => KEY.draw(painter, Pose { angle: -0.6, ..pose(0.72) }),
        Tile::Door => door(painter, square, 0.0),
        Tile::Checkpoint(turn) => checkpoint(painter, square.center(), square.width() * 0.3, turn, 0.0, palette),
    }
}

/// Draws all but the agent, a share of the way from one state to the next.
pub fn draw(grid: &Grid, painter: &Painter, board: Board, (before, now, blend): (Walk, Walk, f32), pane: &Pane) {
    let between = |of: &dyn Fn(Walk) -> bool| lerp(f32::from(of(before))..=f32::from(of(now)), shapes::ease(blend));
    let (palette, held) = (pane.palette, between(&|walk| walk.key));
    for (position, tile) in grid.map.cells().filter(|cell| !matches!(cell.1, Tile::Floor | Tile::Wall)) {
        let square = board.square(position.column, position.row);
        match tile {
            Tile::Start if board.cell >= 30.0 => {
                let (at, font) = (
                    square.left_top() + vec2(0.07, 0.03) * board.cell,
                    text::bold((board.cell * 0.19).clamp(9.0, 15.0)),
                );
                painter.text(at, Align2::LEFT_TOP, "S", font, palette.ink.gamma_multiply(0.55));
            }
            Tile::Start => {}
            Tile::Key => KEY.draw(
                painter,
                Pose { angle: -0.6, opacity: 1.0 - held, ..Pose::new(square.center(), board.cell * 0.72, palette.ink) },
            ),
            Tile::Door => door(painter, square, held),
            Tile::Checkpoint(turn) => {
                // With values on show it steps aside, so that the cell's arrow can be seen.
                let aside = pane.overlay != Overlay::Nothing;
                let (at, radius) = if aside {
                    (square.left_top() + Vec2::splat(board.cell * 0.19), if board.cell < 30.0 { 0.25 } else { 0.19 })
                } else {
                    (square.center(), 0.3)
                };
                checkpoint(painter, at, board.cell * radius, turn, between(&|walk| walk.progress > turn), palette);
            }
            Tile::Cliff if board.is_detailed() => {
                tile_art(painter, Rect::from_center_size(square.center(), Vec2::splat(board.cell + 0.6)), tile, palette)
            }
            _ if board.is_detailed() => tile_art(painter, square, tile, palette),
            _ => {}
        }
    }
}

fn door(painter: &Painter, square: Rect, open: f32) {
    let (pose, width) = (Pose::new(square.center(), square.width(), Color32::WHITE), 1.0 - 0.84 * open);
    DOORWAY.draw(painter, pose);
    DOOR.draw(painter, Pose { at: pose.at - vec2(0.34 * pose.size * (1.0 - width), 0.0), width, ..pose });
}

fn checkpoint(painter: &Painter, at: Pos2, radius: f32, turn: u8, lit: f32, palette: &Palette) {
    const LAMP: Color32 = Color32::from_rgb(0xff, 0xc9, 0x33);
    painter.circle_filled(at, radius * (1.0 + 0.3 * lit), LAMP.gamma_multiply(0.4 * lit));
    painter.circle(
        at,
        radius,
        mix(palette.card, LAMP, lit),
        Stroke::new((radius * 0.11).max(1.0), mix(palette.faint, palette.spark, lit)),
    );
    text::centred(
        painter,
        at,
        Tile::Checkpoint(turn).symbol(),
        text::bold(radius * 1.25),
        mix(palette.ink, Palette::LIGHT.ink, lit),
    );
}

/// Draws the agent on its way from one state to the next, with the key if it holds it.
pub fn agent(body: &Body<Grid>, painter: &Painter, board: Board, (before, now): (Walk, Walk), pane: &Pane) {
    let (grid, share) = (&body.rule, shapes::ease(pane.blend));
    let (offset, scale) = board.occupant(pane);
    let centre = |walk: Walk| board.centre(walk.position.column, walk.position.row) + offset;
    let (mut at, mut size) = (centre(before).lerp(centre(now), share), (board.cell * 0.64 * scale).max(10.0));

    if let Some((last, from)) = pane.trail.last().and_then(|last| Some((last, body.typed(last.from)?))) {
        let (meant, went) = (
            grid.spec.actions[last.action],
            grid.moves(last.action)[sample(&grid.outcomes(from, last.action), last.chance)].1,
        );
        let fell = grid.map.neighbour(from.position, went).is_some_and(|cell| grid.map.tile(cell) == Tile::Cliff);
        if fell && pane.blend < 1.0 {
            (at, size) = (centre(from) + way(went) * board.cell * share, size * (1.0 - 0.7 * share));
        } else if from.position == now.position {
            at += way(went) * board.cell * 0.2 * (std::f32::consts::PI * pane.blend).sin();
        }
        if grid.spec.slip > 0.0 && pane.since.is_finite() {
            let (start, width) = (centre(from), (board.cell * 0.05 * scale).max(1.5));
            // From a corner, a long arrow would cross the numbers.
            let reach = board.cell * if scale < 1.0 { 0.24 } else { 0.62 };
            shapes::arrow(painter, start, start + way(went) * reach, width, pane.colour);
            if meant != went {
                shapes::dashed_arrow(painter, start, start + way(meant) * reach, width, pane.colour);
            }
        }
        if grid.map.tile(now.position) == Tile::Goal {
            // It stands beside the flag, which it would otherwise hide.
            at += (vec2(0.17, 0.2) * board.cell - offset) * share;
            size *= 1.0 - 0.22 * share;
        } else if last.outcome.ended && !last.outcome.scored {
            size *= 1.0 - 0.35 * share;
        }
    }

    AGENT.draw(painter, Pose::new(at, size, pane.colour));
    if now.key && (before.key || pane.blend > 0.6) {
        KEY.draw(painter, Pose { angle: -1.0, ..Pose::new(at + vec2(0.44, 0.2) * size, size * 0.62, pane.colour) });
    }
    board::reward_pop(painter, at, board.cell, pane, grid.spec.rewards.step);
}
