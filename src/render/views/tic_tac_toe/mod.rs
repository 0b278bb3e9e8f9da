//! Tic-tac-toe: the board with each free cell's value, and the game as rows of a log.

mod drawing;
mod rows;

use bevy_egui::egui::{Rect, Ui, Vec2, vec2};

pub use drawing::Drawing;
pub use rows::{HEIGHT as ROWS_HEIGHT, rows};

use crate::{
    learn::{ActionValues, replay::Appraisal},
    render::{Overlay, Pane, View, board::reward_pop, explain, shapes, text},
    sim::{Activity, Request},
    worlds::{
        CompiledRule,
        tic_tac_toe::{Board, TicTacToe, Turn},
    },
};

const GAP: f32 = 24.0;
/// The least width at which the rows can be read.
const ROWS_WIDTH: f32 = 200.0;

/// The height that suits a board and its rows at this `width`.
pub fn height(width: f32) -> f32 {
    if width < 2.0 * ROWS_WIDTH + GAP { width.min(300.0) + GAP / 2.0 + ROWS_HEIGHT } else { 290.0 }
}

/// Shares out `room`: to the board, to the rows, and if the `openings` are wanted and fit, to those.
pub fn arrange(room: Rect, openings: bool) -> (Rect, Option<Rect>, Option<Rect>) {
    if room.width() < 2.0 * ROWS_WIDTH + GAP {
        let (above, below) = room.split_top_bottom_at_y(room.bottom() - ROWS_HEIGHT);
        if above.height() < 150.0 {
            return (shapes::fit(room, Vec2::splat(1.0)), None, None);
        }
        return (shapes::fit(above.with_max_y(above.bottom() - GAP / 2.0), Vec2::splat(1.0)), Some(below), None);
    }
    let side = room.height().min(room.width() * 0.5).min(420.0);
    let small = (side * 0.72).max(170.0);
    let third = if openings && room.width() - side - small - 2.0 * GAP >= 340.0 { small + GAP } else { 0.0 };
    let listed = (room.width() - side - GAP - third).min(440.0);
    let all = Rect::from_center_size(
        room.center(),
        vec2(side + GAP + listed + third, side.max(ROWS_HEIGHT).min(room.height())),
    );
    let board = shapes::fit(all.with_max_x(all.left() + side), Vec2::splat(1.0));
    let rows = all.with_min_x(board.right() + GAP).with_max_x(all.right() - third);
    (board, Some(rows), (third > 0.0).then(|| all.with_min_x(all.right() - small)))
}

fn appraisal(values: &ActionValues) -> Appraisal {
    Appraisal(std::array::from_fn(|cell| values.legal().contains(cell).then(|| (values.q(cell), values.visits(cell)))))
}

impl View for TicTacToe {
    fn height(&self, width: f32) -> f32 {
        height(width)
    }

    fn draw(compiled: &CompiledRule<Self>, ui: &mut Ui, room: Rect, pane: &Pane) {
        let Some(board) = compiled.typed(pane.state) else { return };
        let turns = pane.trail.iter().filter_map(|step| {
            Some(Turn { from: compiled.typed(step.from)?, cell: step.action, next: compiled.typed(step.outcome.next)? })
        });
        let turns: Vec<Turn> = turns.collect();
        let has_values = pane.overlay != Overlay::Nothing;
        let (main, listed, openings) = arrange(room, has_values);

        let first_moves = || pane.values.at(compiled.untyped(Board::default(), false)?);
        let drawing = |board: Board, values: Option<&ActionValues>| Drawing {
            values: values.filter(|_| has_values).map(appraisal),
            // A substitute's visits only mark its values as known.
            counts: pane.is_own,
            scale: pane.scale,
            changed: pane.changed_in(values.and_then(|values| values.observation)),
            ..Drawing::new(board, pane.colour, pane.palette)
        };
        let opening = |ui: &Ui, rect: Rect| {
            let (title, below) = rect.split_top_bottom_at_y(rect.top() + 22.0);
            let square = Rect::from_center_size(below.center(), Vec2::splat(below.size().min_elem()));
            let square = square.translate(vec2(0.0, below.top() - square.top()));
            text::centred(
                ui.painter(),
                title.center() - vec2(0.0, 2.0),
                "First moves",
                text::regular(12.0),
                pane.palette.faint,
            );
            drawing(Board::default(), first_moves().as_ref()).paint(ui.painter(), square);
            explain(ui, square, pane, |_| first_moves());
        };
        openings.into_iter().for_each(|rect| opening(ui, rect));
        listed.into_iter().for_each(|rect| rows(ui.painter(), rect, &turns, pane.colour, pane.palette));

        // Fast training stops on a finished board, which has no values to show. The first moves are drawn instead.
        let flashed = pane.activity == Activity::Train && pane.since.is_infinite() && board.ending().is_some();
        if flashed && has_values && openings.is_none() {
            return opening(ui, main);
        }
        let values = pane.current_values().filter(|_| board.ending().is_none());
        let drawing = Drawing {
            before: turns.last().map_or(board, |turn| turn.from),
            blend: pane.blend,
            changed: pane.changed.map(|changed| changed.1),
            ..drawing(board, values.as_ref())
        };
        drawing.paint(ui.painter(), main);
        if pane.activity == Activity::Play {
            drawing.clicked(ui, main).into_iter().for_each(|cell| pane.request(Request::Act(cell)));
        } else {
            explain(ui, main, pane, |_| values);
        }
        reward_pop(ui.painter(), main.center(), main.width() / 4.0, pane, 0.0);
    }
}
