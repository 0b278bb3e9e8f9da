//! A game as the rows that a log would hold.

use bevy_egui::egui::{Align2, Color32, FontId, Painter, Rect, Stroke, Vec2, pos2};

use super::Drawing;
use crate::{
    render::{Palette, text},
    worlds::tic_tac_toe::{ACTIONS, Board, Turn},
};

const HEADER: f32 = 22.0;
/// The most turns in a game.
const TURNS: usize = 5;
/// The least height at which the rows can be read.
pub const HEIGHT: f32 = HEADER + 40.0 * TURNS as f32;

/// Lists `turns` in `room`, with X in this `colour`.
pub fn rows(painter: &Painter, room: Rect, turns: &[Turn], colour: Color32, palette: &Palette) {
    let pitch = (room.height() - HEADER) / TURNS as f32;
    let (side, is_spelled) = ((pitch - 7.0).clamp(9.0, 48.0), room.width() >= 335.0);
    let places = if is_spelled { [0.0, 0.41, 0.51, 1.0] } else { [0.0, 0.31, 0.46, 1.0] };
    let [state, action, next, reward] = places.map(|share| room.left() + share * room.width());
    let columns = [
        (state, Align2::LEFT_CENTER, "State"),
        (action, Align2::CENTER_CENTER, "Action"),
        (next, Align2::LEFT_CENTER, if is_spelled { "Next state" } else { "Next" }),
        (reward, Align2::RIGHT_CENTER, "Reward"),
    ];
    for (x, align, title) in columns {
        painter.text(pos2(x, room.top() + HEADER / 2.0 - 2.0), align, title, text::regular(12.0), palette.faint);
    }

    for index in 0..TURNS {
        let top = room.top() + HEADER + index as f32 * pitch;
        painter.hline(room.x_range(), top, Stroke::new(1.0, palette.line));
        let (Some(turn), y) = (turns.get(index), top + pitch / 2.0) else { continue };
        let board = |board: Board, x: f32| {
            let square = Rect::from_center_size(pos2(x + side / 2.0, y), Vec2::splat(side));
            Drawing::new(board, colour, palette).paint(painter, square);
            if is_spelled {
                let font = FontId::monospace((room.width() * 0.032).floor().min(13.0));
                painter.text(pos2(square.right() + 7.0, y), Align2::LEFT_CENTER, board, font, palette.ink);
            }
        };
        board(turn.from, state);
        text::centred(painter, pos2(action, y), ACTIONS[turn.cell], text::bold(14.0), colour);
        let Some(paid) = turn.reward() else { continue };
        board(turn.next, next);
        painter.text(
            pos2(reward, y),
            Align2::RIGHT_CENTER,
            text::signed(paid),
            text::bold(14.0),
            palette.of_reward(paid),
        );
    }
    if turns.is_empty() {
        let at = pos2(room.center().x, room.top() + HEADER + pitch / 2.0);
        text::centred(painter, at, "Each move adds a row", text::regular(12.5), palette.faint);
    }
}
