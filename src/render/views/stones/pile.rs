//! The pile, with the latest moves marked on it.

use bevy_egui::egui::{Color32, CursorIcon, Rect, Sense, Stroke, Ui, Vec2, pos2, vec2};

use crate::{
    render::{
        Palette,
        art::{Art, Pose, art},
        board::Board,
        mix, shapes, text,
    },
    worlds::stones::Stones,
};

static STONE: Art = art!("stone");

const GREY: Color32 = Color32::from_rgb(150, 158, 172);
const LIFT_SECONDS: f32 = 0.3;

/// Who makes a move.
#[allow(missing_docs)]
#[derive(Clone, Copy, Debug)]
pub enum Player {
    Person,
    Agent,
    Opponent,
}

/// One player's move.
#[derive(Clone, Copy, Debug)]
pub struct Take {
    /// The player.
    pub who: Player,
    /// How many stones.
    pub count: u32,
    /// The player's colour.
    pub colour: Color32,
    /// Seconds since it was made. Negative while it is yet to show.
    pub since: f32,
}

/// Draws the stones that are `left` after the latest `takes`. If a person `may_take`, gives how many they clicked on.
pub fn pile(ui: &Ui, room: Rect, game: &Stones, left: u32, takes: &[Take], title: &str, may_take: bool) -> Option<u32> {
    let (painter, palette) = (ui.painter(), Palette::of(ui));
    let floor = Rect::from_min_max(room.min + vec2(6.0, 30.0), room.max - vec2(6.0, 24.0));
    let arranged = |columns: u32| Board::new(floor, columns as usize, game.pile.div_ceil(columns) as usize, 68.0);
    // Of the arrangements with the largest stones, this picks the one nearest to a square.
    let least = (game.pile as f32).sqrt() as u32;
    let columns = (least.max(1)..=game.pile).rev().max_by_key(|&columns| arranged(columns).cell as u32).unwrap_or(1);
    let board = arranged(columns);
    let last_row = (game.pile - 1) / columns;
    let place = |stone: u32| board.centre((stone % columns) as i32, (last_row - stone / columns) as i32);

    // Only a pointer can choose a stone. The keyboard has a button for each take.
    let response = ui.interact(board.rect, ui.id().with("pile"), if may_take { Sense::CLICK } else { Sense::hover() });
    let pointed = response.hover_pos().filter(|_| may_take).and_then(|pointer| {
        (1..=game.largest_take.min(left)).find(|count| place(left - count).distance(pointer) < board.cell * 0.55)
    });

    let taken: u32 = takes.iter().map(|take| take.count).sum();
    for stone in 0..game.pile {
        // Each pebble has its own tilt and shade, the same on every frame.
        let quirk = (stone * 37 % 11) as f32 / 10.0 - 0.5;
        let grey = mix(GREY, palette.wall, 0.12 + quirk * 0.2);
        let mut pose = Pose { angle: quirk * 0.5, ..Pose::new(place(stone), board.cell * 0.92, grey) };
        let mut top = left + taken;
        let take = takes.iter().find(|take| {
            top -= take.count;
            (top..top + take.count).contains(&stone)
        });
        if let Some(take) = take {
            let share = shapes::ease((take.since / LIFT_SECONDS).clamp(0.0, 1.0));
            pose.tint = mix(grey, mix(take.colour, palette.card, 0.25), share * 2.0);
            pose.at -= vec2(0.0, board.cell * 1.2 * share * (1.0 - share));
            pose.size *= 1.0 - 0.45 * share;
        } else if stone >= left {
            painter.circle_stroke(pose.at, board.cell * 0.12, Stroke::new(1.0, palette.line));
            continue;
        } else if pointed.is_some_and(|count| stone >= left - count) {
            pose.tint = palette.spark;
        }
        STONE.draw(painter, pose);
    }

    text::centred(painter, board.rect.center_top() - vec2(0.0, 16.0), title, text::bold(18.0), palette.ink);
    let words = takes.iter().map(|take| {
        let colour = take.colour.gamma_multiply((take.since / LIFT_SECONDS).clamp(0.0, 1.0));
        let words = match take.who {
            Player::Person => format!("you took {}", take.count),
            Player::Agent => format!("agent took {}", take.count),
            Player::Opponent => format!("opponent took {}", take.count),
        };
        painter.layout_no_wrap(words, text::bold(13.0), colour)
    });
    let words: Vec<_> = words.collect();
    let width: f32 = words.iter().map(|words| words.size().x + 14.0).sum();
    let mut at = pos2(room.center().x - width / 2.0 + 7.0, board.rect.bottom() + 5.0);
    for words in words {
        let step = Vec2::X * (words.size().x + 14.0);
        painter.galley(at, words, palette.ink);
        at += step;
    }
    pointed.inspect(|_| ui.ctx().set_cursor_icon(CursorIcon::PointingHand)).filter(|_| response.clicked())
}
