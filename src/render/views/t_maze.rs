//! The T-maze, with the state of the agent's memory in a thought bubble.

use bevy::app::App;
use bevy_egui::egui::{Painter, Pos2, Rect, Ui, vec2};

use crate::{
    render::{
        Boards, Palette, Pane, Tween, View,
        art::{AGENT, Art, Pose, art},
        automaton,
        board::{self, Board, Cells},
        mix, shapes, tween,
    },
    worlds::{
        CompiledRule,
        t_maze::{Sign, TMaze, Walker},
    },
};

static SIGNPOST: Art = art!("signpost");
static CHEESE: Art = art!("cheese");
static PLATE: Art = art!("plate");

const LARGEST_CELL: f32 = 96.0;
/// The length of an arm, and the height of the whole maze, in cells.
const ARM: f32 = 0.74;
const HEIGHT: f32 = 1.0 + 2.0 * ARM;

impl View for TMaze {
    fn height(&self, width: f32) -> f32 {
        // Low enough for three panes to stand one above another.
        self.bare_height(width).min(88.0)
    }

    fn bare_height(&self, width: f32) -> f32 {
        (HEIGHT * width / (self.junction() + 1) as f32).clamp(40.0, HEIGHT * LARGEST_CELL)
    }

    fn tweens(app: &mut App) {
        tween::<Walker>(app);
        tween::<Sign>(app);
    }

    fn boards(compiled: &CompiledRule<Self>, step: Tween<(Walker, Sign)>, _: bool) -> Boards {
        let state = |column: i32| compiled.untyped((Walker { column, row: 0 }, step.to.1), false);
        vec![(0..=compiled.rule.junction()).map(state).collect()]
    }

    fn draw(compiled: &CompiledRule<Self>, ui: &mut Ui, room: Rect, pane: &Pane) {
        let (Some(walker), Some(sign)) = (pane.part::<Walker>(), pane.part::<Sign>()) else { return };
        let (painter, junction, palette) = (ui.painter(), compiled.rule.junction(), pane.palette);
        let board = Board::new(room, junction as usize + 1, 1, (room.height() / HEIGHT).min(LARGEST_CELL));
        let (cell, ways) = (board.cell, TMaze::MOVES.map(|(right, down)| Some(vec2(right as f32, down as f32))));
        let centre = |column: i32, row: i32| board.centre(column, 0) + vec2(0.0, row as f32 * cell * (1.0 + ARM) / 2.0);

        let mut cells = Cells::new(painter, board);
        for column in 0..=junction {
            cells.paint(board.square(column, 0), pane, pane.arrows().at(0, column as usize), &ways);
        }
        for row in [-1, 1] {
            let size = board.square(junction, row).size() - vec2(0.0, cell * (1.0 - ARM));
            let (square, has_prize) = (Rect::from_center_size(centre(junction, row), size), row == sign.to.row());
            cells.fill(square, if has_prize { mix(palette.card, palette.good, 0.16) } else { palette.well });
            let pose = Pose::new(square.center(), cell * 0.8, palette.ink);
            [&PLATE, &CHEESE].into_iter().take(1 + usize::from(has_prize)).for_each(|art| art.draw(painter, pose));
        }
        drop(cells);
        board::explain_cells(ui, board, pane, 0);

        // The sign fades once the agent has walked past it, since it can no longer be seen from there.
        let opacity = if pane.has_agent { 0.35 + 0.65 * walker.map(|it| it.column == 0).eased().share() } else { 1.0 };
        let (post, reach) = (centre(0, 1), vec2(0.0, 0.17 * cell * sign.to.row() as f32));
        SIGNPOST.draw(painter, Pose { opacity, ..Pose::new(post, cell * 0.8, palette.ink) });
        let (face, ink) = (post - vec2(0.0, 0.096 * cell), Palette::LIGHT.ink.gamma_multiply(opacity));
        shapes::arrow(painter, face - reach, face + reach, cell * 0.055, ink);

        if pane.has_agent {
            let (offset, scale) = board.occupant(pane);
            // In an arm it stands beside the plate, which it would otherwise hide.
            let place =
                |it: Walker| centre(it.column, it.row) + if it.row == 0 { offset } else { vec2(-0.78 * cell, 0.0) };
            let at = walker.map(place).eased().point();
            AGENT.draw(painter, Pose::new(at, (cell * 0.72 * scale).max(10.0), pane.colour));
            if let Some(memory) = pane.memory.filter(|_| walker.to.row == 0) {
                bubble(painter, at, cell, if memory.blend < 0.5 { memory.from } else { memory.to }, pane);
            }
            board::reward_pop(painter, at + vec2(-1.0, 0.65) * cell, cell, pane, 0.0);
        }
    }
}

/// A thought bubble over the agent `at` some point, which holds the `state` of its memory.
fn bubble(painter: &Painter, at: Pos2, cell: f32, state: u32, pane: &Pane) {
    painter.circle_filled(at + vec2(0.2, -0.46) * cell, cell * 0.055, pane.colour);
    automaton::disc(
        painter,
        at + vec2(0.0, -0.86) * cell,
        (cell * 0.28).max(8.0),
        state,
        0.0,
        pane.colour,
        pane.palette,
    );
}
