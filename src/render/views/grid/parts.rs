//! What stands on a grid: flags, traps, keys, doors, checkpoints and the agent.

use bevy_egui::egui::{Align2, Color32, Painter, Pos2, Rect, Stroke, Vec2, vec2};

use super::{agent, look, pieces};
use crate::{
    render::{
        Overlay, Palette, Pane, Tween,
        art::{AGENT, Art, DOOR, FLAG, Pose, art},
        board::{self, Board},
        mix, text,
    },
    worlds::{
        CompiledRule,
        grid::{Checkpoint, Door, Grid, GridState, Key, Position, Tile},
    },
};

pub const WATER: Color32 = Color32::from_rgb(0x3f, 0x8f, 0xd9);

static KEY: Art = art!("key");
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

/// The entities of a grid's stage.
pub struct GridParts {
    agent: Tween<Position>,
    keys: Vec<Tween<Key>>,
    doors: Vec<Tween<Door>>,
    checkpoints: Vec<Tween<Checkpoint>>,
}

impl GridParts {
    pub fn of(pane: &Pane) -> Option<Self> {
        Some(Self { agent: pane.part()?, keys: pane.parts(), doors: pane.parts(), checkpoints: pane.parts() })
    }

    /// The same parts in the same places, at rest, with the key and progress of `phase`.
    pub fn in_phase(&self, phase: GridState) -> Self {
        let checkpoint =
            |it: &Tween<Checkpoint>| Tween::at_rest(Checkpoint { lit: it.to.turn < phase.progress, ..it.to });
        Self {
            agent: self.agent,
            keys: self.keys.iter().map(|key| Tween::at_rest(Key { held: phase.key, ..key.to })).collect(),
            doors: self.doors.iter().map(|door| Tween::at_rest(Door { open: phase.key, ..door.to })).collect(),
            checkpoints: self.checkpoints.iter().map(checkpoint).collect(),
        }
    }

    /// Draws all but the agent, after the tiles of `grid` that never change.
    pub fn draw(&self, grid: &Grid, painter: &Painter, board: Board, pane: &Pane) {
        fixed_tiles(grid, painter, board, pane.palette);
        pieces::draw_effects(painter, board, &grid.pieces, look(pane), pane.palette);
        let square = |cell: Position| board.square(cell.column, cell.row);
        for key in &self.keys {
            let pose = Pose::new(square(key.to.cell).center(), board.cell * 0.72, pane.palette.ink);
            KEY.draw(painter, Pose { angle: -0.6, opacity: 1.0 - key.map(|key| key.held).eased().share(), ..pose });
        }
        for it in &self.doors {
            door(painter, square(it.to.cell), it.map(|door| door.open).eased().share());
        }
        for it in &self.checkpoints {
            // With values on show it moves to a corner, so that the cell's arrow can be seen.
            let (square, lit) = (square(it.to.cell), it.map(|checkpoint| checkpoint.lit).eased().share());
            let (at, radius) = match pane.overlay {
                Overlay::Nothing => (square.center(), 0.3),
                _ => (square.left_top() + Vec2::splat(board.cell * 0.19), if board.cell < 30.0 { 0.25 } else { 0.19 }),
            };
            checkpoint(painter, at, board.cell * radius, it.to.turn, lit, pane.palette);
        }
    }

    /// Draws the agent on its way from one state to the next, with the key if it holds it.
    pub fn draw_agent(&self, compiled: &CompiledRule<Grid>, painter: &Painter, board: Board, pane: &Pane) {
        let pose = agent::pose(compiled, self.agent, painter, board, pane);
        AGENT.draw(painter, pose);
        if self.keys.iter().any(|key| key.to.held && (key.from.held || key.blend > 0.6)) {
            let (at, size) = (pose.at + vec2(0.44, 0.2) * pose.size, pose.size * 0.62);
            KEY.draw(painter, Pose { at, size, angle: -1.0, ..pose });
        }
        board::reward_pop(painter, pose.at, board.cell, pane, compiled.rule.spec.rewards.step);
    }
}

/// Draws the tiles that have no entity. Cells that are too small for drawings have only their colour.
fn fixed_tiles(grid: &Grid, painter: &Painter, board: Board, palette: &Palette) {
    if !board.is_detailed() {
        return;
    }
    for (position, tile) in grid.map.cells() {
        let square = board.square(position.column, position.row);
        match tile {
            Tile::Start if board.cell >= 30.0 => {
                let at = square.left_top() + vec2(0.07, 0.03) * board.cell;
                let font = text::bold((board.cell * 0.19).clamp(9.0, 15.0));
                painter.text(at, Align2::LEFT_TOP, "S", font, palette.ink.gamma_multiply(0.55));
            }
            Tile::Cliff => {
                tile_art(painter, Rect::from_center_size(square.center(), Vec2::splat(board.cell + 0.6)), tile, palette)
            }
            Tile::Goal | Tile::Trap | Tile::Hole => tile_art(painter, square, tile, palette),
            Tile::Floor | Tile::Wall | Tile::Start | Tile::Key | Tile::Door | Tile::Checkpoint(_) => {}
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
    let outline = Stroke::new((radius * 0.11).max(1.0), mix(palette.faint, palette.spark, lit));
    painter.circle(at, radius, mix(palette.card, LAMP, lit), outline);
    let ink = mix(palette.ink, Palette::LIGHT.ink, lit);
    text::centred(painter, at, Tile::Checkpoint(turn).symbol(), text::bold(radius * 1.25), ink);
}
