//! A grid world: the live map and, where there is a key or progress, one small map for each value of it.

mod agent;
mod conflicts;
mod parts;
mod phases;
mod pieces;
mod queue;
mod trail;

use bevy::app::App;
use bevy_egui::egui::{Painter, Rect, StrokeKind, Ui, Vec2, pos2, vec2};

use parts::GridParts;
pub use parts::tile_art;
pub use pieces::{
    Look, NOTE_HEIGHT, bump_reward, draw_bump, draw_effects, draw_wind, effect_art, effect_colour, sky, wind_art,
    wind_colour,
};
pub use queue::QUEUE_SHOWN;

use crate::{
    mdp::State,
    render::{
        Boards, Overlay, Palette, Pane, Tween, View,
        board::{self, Board, Cells},
        mix, text, tween,
    },
    worlds::{
        CompiledRule,
        grid::{Checkpoint, Direction, Door, Effect, Grid, GridState, Key, Position, Tile},
    },
};

const LARGEST_CELL: f32 = 124.0;
/// No pane has room for small copies of a map with more cells than this, so their arrows are not derived.
const MOST_CELLS_FOR_PHASES: usize = 64 * 64;

impl View for Grid {
    fn height(&self, width: f32) -> f32 {
        self.bare_height(width) + if phases::of(self).len() > 1 { 180.0 } else { 0.0 }
    }

    fn bare_height(&self, width: f32) -> f32 {
        (width * self.map.height() as f32 / self.map.width() as f32).min(width * 1.2)
    }

    fn is_compact(&self) -> bool {
        self.map.width() < 2 * self.map.height()
    }

    fn tweens(app: &mut App) {
        tween::<Position>(app);
        tween::<Key>(app);
        tween::<Door>(app);
        tween::<Checkpoint>(app);
    }

    /// The live map, and then the small ones. One pass over the model is far quicker than a look-up for each cell.
    fn boards(compiled: &CompiledRule<Self>, step: Tween<GridState>, ended: bool) -> Boards {
        let (grid, cells) = (&compiled.rule, compiled.rule.map.width() * compiled.rule.map.height());
        let small = phases::of(grid).into_iter().map(|phase| phase.state).filter(|_| cells <= MOST_CELLS_FOR_PHASES);
        let phases = Vec::from_iter([live_phase(step, ended)].into_iter().chain(small));
        let mut boards = vec![vec![None; cells]; phases.len()];
        let Some(model) = &compiled.model else { return boards };
        for state in (0..model.states() as u32).filter(|&state| !model.legal(state).is_empty()) {
            let &[cell, key, progress] = model.features(state) else { continue };
            for (board, phase) in boards.iter_mut().zip(&phases) {
                if (key, progress) == (phase.key.into(), phase.progress.into()) {
                    board[cell as usize] = Some(State::Finite(state));
                }
            }
        }
        boards
    }

    fn draw(compiled: &CompiledRule<Self>, ui: &mut Ui, room: Rect, pane: &Pane) {
        let (Some(step), Some(parts)) = (pane.step(compiled), GridParts::of(pane)) else { return };
        let (columns, rows) = (compiled.rule.map.width(), compiled.rule.map.height());
        let has_phases = pane.has_small_maps && pane.overlay != Overlay::Nothing;
        let phases = if has_phases { phases::of(&compiled.rule) } else { Vec::new() };
        let needs = if phases.is_empty() || pane.overlay != Overlay::Values {
            Vec::new()
        } else {
            conflicts::find(compiled, pane)
        };
        // Panes side by side keep the same layout, whether or not each has a caption.
        let room = room.with_min_y(room.top() + if phases.is_empty() { 0.0 } else { conflicts::CAPTION_HEIGHT });
        let small_maps = phases.len().min(pane.arrows().len().saturating_sub(1));
        let (stage, rooms) = phases::layout(room, vec2(columns as f32, rows as f32), small_maps);

        let phase = live_phase(step, pane.ended_from().is_some());
        let winds = pieces::column_winds(&compiled.rule.pieces, columns).filter(|_| small_maps == 0);
        let (rewards, note) = (&compiled.rule.spec.rewards, |has_it: bool| f32::from(has_it) * NOTE_HEIGHT);
        let wind_note = note(winds.is_some());
        let foot = wind_note + note(bump_reward(rewards).is_some());
        let board = Board::new(stage.with_max_y(stage.bottom() - foot), columns, rows, LARGEST_CELL);
        draw_bump(ui.painter(), board, rewards, wind_note, pane.palette);
        let has_gusts = compiled.rule.spec.gusts > 0.0;
        pieces::wind_strengths(ui.painter(), board, &winds.unwrap_or_default(), has_gusts, pane.palette);
        floor(&compiled.rule, ui, board, 0, pane);
        // The path would cover a cell's four Q-values, and a training episode says nothing about exact values.
        if pane.overlay != Overlay::Actions && (pane.is_own || pane.rollout.is_some()) {
            trail::draw(compiled, ui.painter(), board, pane);
        }
        parts.draw(&compiled.rule, ui.painter(), board, pane);
        // The caption may be wider than the live map, so it stands above the small maps too.
        let top = rooms.iter().map(Rect::top).fold(board.rect.top(), f32::min);
        let caption = (pos2(room.center().x, top - 5.0), room.width());
        conflicts::draw(ui.painter(), board, caption, &compiled.rule, &needs, pane);
        queue::draw(&compiled.rule, ui.painter(), board, pane);
        name_cells(ui.painter(), board, columns, pane);
        if pane.has_agent {
            parts.draw_agent(compiled, ui.painter(), board, pane);
        }

        for (index, (own, room)) in (1..).zip(phases.iter().zip(rooms)) {
            let board = phases::frame(ui.painter(), room, &compiled.rule, own, own.holds(phase), pane);
            floor(&compiled.rule, ui, board, index, pane);
            parts.in_phase(own.state).draw(&compiled.rule, ui.painter(), board, pane);
        }
    }
}

fn way(direction: Direction) -> Vec2 {
    let (right, down) = direction.offset();
    vec2(right as f32, down as f32)
}

fn look(pane: &Pane) -> Look {
    Look { has_values: pane.overlay != Overlay::Nothing, blend: pane.blend }
}

/// The key and progress whose values the live map shows. They change half-way through a step, except for the step that
/// ends an episode: its last state has no values.
fn live_phase(step: Tween<GridState>, ended: bool) -> GridState {
    if ended || step.blend < 0.5 { step.from } else { step.to }
}

/// Rings each cell that the pane names, with its name on an edge.
fn name_cells(painter: &Painter, board: Board, columns: usize, pane: &Pane) {
    let (cells, palette) = (&pane.experiment.world.description.features[0].labels, pane.palette);
    for name in pane.named.iter().filter(|_| board.is_detailed()) {
        let Some(index) = cells.iter().position(|cell| cell == name) else { continue };
        let square = board.square((index % columns) as i32, (index / columns) as i32);
        painter.rect_stroke(square, board.rounding(), (2.0, palette.accent), StrokeKind::Inside);
        let words =
            painter.layout_no_wrap(name.clone(), text::bold((board.cell * 0.16).clamp(10.0, 14.0)), palette.on_accent);
        // Above a cell it would hide the value of the one there. Under a corridor it would hide the tally.
        let at = if index < columns { square.center_top() } else { square.center_bottom() + vec2(0.0, 5.0) };
        text::tag(painter, at, words, palette.accent);
    }
}

/// Paints the wall at `position`, joined to those right of it and below.
fn wall(painter: &Painter, board: Board, grid: &Grid, Position { column, row }: Position, palette: &Palette) {
    let is_wall = |right: i32, down: i32| {
        let position = Position { column: column + right, row: row + down };
        grid.map.contains(position) && grid.map.tile(position) == Tile::Wall
    };
    for (right, down) in [(0, 0), (1, 0), (0, 1), (1, 1)] {
        if is_wall(right, 0) && is_wall(0, down) && is_wall(right, down) {
            let block = board.square(column, row).union(board.square(column + right, row + down));
            painter.rect_filled(block, board.rounding(), palette.wall);
        }
    }
}

/// Paints every cell, with the arrows of the board at `index`.
fn floor(grid: &Grid, ui: &Ui, board: Board, index: usize, pane: &Pane) {
    let (Grid { map, spec, pieces, .. }, palette, arrows) = (grid, pane.palette, pane.arrows());
    let ways: Vec<Option<Vec2>> = spec.actions.iter().map(|&it| (it != Direction::Stay).then(|| way(it))).collect();
    let mut cells = Cells::new(ui.painter(), board);
    for (position, tile) in map.cells() {
        let square = board.square(position.column, position.row);
        let tint = if board.is_detailed() { 0.16 } else { 1.0 };
        match (tile, arrows.at(index, map.index(position))) {
            (Tile::Wall, _) if board.is_detailed() => wall(ui.painter(), board, grid, position, palette),
            (Tile::Wall, _) => cells.fill(square, palette.wall),
            (Tile::Goal, None) => cells.fill(square, mix(palette.card, palette.good, tint)),
            (Tile::Trap | Tile::Cliff, _) => cells.fill(square, mix(palette.card, palette.bad, tint)),
            (Tile::Hole, _) => cells.fill(square, mix(palette.card, parts::WATER, tint)),
            (_, arrow) => match pieces.effect(position).filter(|&effect| Effect::takes_over(effect)) {
                Some(effect) if !board.is_detailed() => cells.fill(square, effect_colour(effect, palette)),
                // Every action does the same there, so none is pointed out.
                Some(_) => cells.paint(square, pane, arrow, &[]),
                None => match pieces.wind(position) {
                    Some(wind) if pane.overlay == Overlay::Nothing => {
                        cells.fill(square, sky(palette.well, wind, palette))
                    }
                    Some(wind) if arrow.is_none_or(|arrow| !arrow.is_visited) => {
                        cells.fill(square, sky(palette.blank, wind, palette))
                    }
                    _ => cells.paint(square, pane, arrow, &ways),
                },
            },
        }
    }
    draw_wind(ui.painter(), board, pieces, look(pane), palette);
    board::explain_cells(ui, board, pane, index);
}
