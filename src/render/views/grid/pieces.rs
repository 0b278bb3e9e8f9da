//! Rewards, exits, teleports and wind, on the stage and in the editor.

use std::f32::consts::PI;

use bevy_egui::egui::{
    Align2, Color32, Painter, Pos2, Rect, Shape, Stroke, StrokeKind, Vec2, epaint::CubicBezierShape, vec2,
};

use super::way;
use crate::{
    render::{
        Palette,
        art::{Art, Pose, art},
        board::Board,
        mix, shapes, text,
    },
    worlds::grid::{Direction, Effect, Pieces, Position, Rewards, Wind},
};

static EXIT: Art = art!("exit");
static PORTAL: Art = art!("portal");

/// Teleports that lead to the same cell share one of these.
const PORTALS: [Color32; 4] = [
    Color32::from_rgb(0x8a, 0x4f, 0xe0),
    Color32::from_rgb(0xd6, 0x3f, 0x96),
    Color32::from_rgb(0x2a, 0x6f, 0xdb),
    Color32::from_rgb(0xb5, 0x6a, 0x12),
];
/// More lines from teleports than these would hide the map.
const MOST_LINES: usize = 24;
/// The room that [`wind_strengths`] and [`draw_bump`] each take under a map.
pub const NOTE_HEIGHT: f32 = 18.0;

/// How the pieces share their cells.
#[derive(Clone, Copy, Debug, Default)]
pub struct Look {
    /// Whether cells have arrows and values, which the pieces must leave room for.
    pub has_values: bool,
    /// How far the last step has come, from 0 to 1. The wind blows along with it.
    pub blend: f32,
}

/// The colour of the wind.
pub fn wind_colour(palette: &Palette) -> Color32 {
    if palette.dark { Color32::from_rgb(0xa5, 0xd3, 0xff) } else { Color32::from_rgb(0x1f, 0x6f, 0xc9) }
}

/// The floor under `wind`, where it shows no value.
pub fn sky(floor: Color32, wind: Wind, palette: &Palette) -> Color32 {
    mix(floor, wind_colour(palette), 0.03 + 0.07 * f32::from(wind.strength.min(3)))
}

/// The colour that stands for `effect`, where there is no room for its drawing.
pub fn effect_colour(effect: Effect, palette: &Palette) -> Color32 {
    if let Effect::Teleport(..) = effect { PORTALS[0] } else { palette.of_reward(effect.reward()) }
}

/// Draws the wind that is in view. It lies under everything else on the board.
pub fn draw_wind(painter: &Painter, board: Board, pieces: &Pieces, look: Look, palette: &Palette) {
    for (square, wind) in in_view(painter, board, pieces.winds.iter()) {
        wind_art(painter, square, wind, look, palette);
    }
}

/// Draws the rewards, exits and teleports that are in view, and where the teleports lead.
pub fn draw_effects(painter: &Painter, board: Board, pieces: &Pieces, look: Look, palette: &Palette) {
    let teleports = pieces.effects.iter().filter_map(|(&from, effect)| match *effect {
        Effect::Teleport(_, to) => Some((from, to)),
        _ => None,
    });
    let mut destinations: Vec<Position> = Vec::new();
    for (from, to) in teleports.take(MOST_LINES) {
        if !destinations.contains(&to) {
            destinations.push(to);
        }
        line(painter, board, from, to, mix(tint(&destinations, to), Color32::WHITE, 0.3 * f32::from(palette.dark)));
    }
    for (square, effect) in in_view(painter, board, pieces.effects.iter()) {
        match effect {
            Effect::Teleport(reward, to) => portal(painter, square, reward, tint(&destinations, to), look),
            _ => effect_art(painter, square, effect, look, palette),
        }
    }
}

fn tint(destinations: &[Position], to: Position) -> Color32 {
    PORTALS[destinations.iter().position(|&known| known == to).unwrap_or(0) % PORTALS.len()]
}

fn in_view<'a, T: Copy + 'a>(
    painter: &Painter,
    board: Board,
    cells: impl Iterator<Item = (&'a Position, &'a T)>,
) -> impl Iterator<Item = (Rect, T)> {
    let (clip, most) = (painter.clip_rect(), if board.is_detailed() { usize::MAX } else { 0 });
    let squares = cells.take(most).map(move |(cell, &piece)| (board.square(cell.column, cell.row), piece));
    squares.filter(move |(square, _)| clip.intersects(*square))
}

/// Draws `effect` on a `square`, with its pay.
pub fn effect_art(painter: &Painter, square: Rect, effect: Effect, look: Look, palette: &Palette) {
    match effect {
        Effect::Teleport(reward, _) => portal(painter, square, reward, PORTALS[0], look),
        Effect::Exit(reward) => {
            // The opening is pale in both themes.
            let (colour, (at, size)) = (Palette::LIGHT.of_reward(reward), place(square, look));
            EXIT.draw(painter, Pose::new(at, size, colour));
            if size >= 36.0 {
                text::centred(painter, at - vec2(0.0, 0.35 * size), "EXIT", text::bold(size * 0.2), Color32::WHITE);
            }
            pay(painter, at + vec2(0.0, 0.12 * size), size * 0.64, reward, mix(colour, Color32::BLACK, 0.25));
        }
        Effect::Reward(reward) => {
            let (side, colour) = (square.width(), palette.of_reward(reward));
            let (at, size) = match look.has_values {
                true => (square.center_top() + vec2(0.0, (0.11 * side).max(5.0)), (0.17 * side).clamp(8.0, 14.0)),
                // Low down, where it leaves a flag or a key to be seen.
                false => (square.center() + vec2(0.0, 0.27 * side), (0.25 * side).clamp(8.0, 20.0)),
            };
            if side < 22.0 {
                painter.circle(at, side * 0.2, colour, Stroke::new(1.0, palette.card));
                return;
            }
            let words = text::signed(reward);
            let font = text::fitted(painter, &words, text::bold(size), side - 10.0);
            text::tag(painter, at, painter.layout_no_wrap(words, font, palette.card), colour);
        }
    }
}

/// The centre and the size of an exit or a teleport, clear of the value under it.
fn place(square: Rect, look: Look) -> (Pos2, f32) {
    match look.has_values && square.width() >= 40.0 {
        true => (square.center() - vec2(0.0, 0.1 * square.width()), square.width() * 0.68),
        false => (square.center(), square.width() * 0.86),
    }
}

fn portal(painter: &Painter, square: Rect, reward: f64, tint: Color32, look: Look) {
    let (at, size) = place(square, look);
    // A quarter turn leaves it looking the same.
    PORTAL.draw(painter, Pose { angle: -look.blend.fract() * PI / 2.0, ..Pose::new(at, size, tint) });
    if reward != 0.0 {
        pay(painter, at, size * 0.58, reward, Color32::WHITE);
    }
}

/// Writes a `reward` within `width`, if that can be read.
fn pay(painter: &Painter, at: Pos2, width: f32, reward: f64, colour: Color32) {
    if width >= 12.0 {
        text::centred_within(painter, at, &text::signed(reward), text::bold(width * 0.56), width, colour);
    }
}

/// The curve `from` a teleport `to` its destination. It bows out to one side, clear of the middles of the cells.
pub fn flight(board: Board, from: Position, to: Position) -> CubicBezierShape {
    let [from, to] = [from, to].map(|cell| board.centre(cell.column, cell.row));
    let along = if from == to { Vec2::DOWN } else { (to - from).normalized() } * board.cell;
    let side = along.rot90();
    let points = [
        from + side * 0.3,
        from + side * 0.62 + along * 0.25,
        to + side * 0.66 - along * 0.6,
        to + side * 0.27 - along * 0.2,
    ];
    CubicBezierShape::from_points_stroke(points, false, Color32::TRANSPARENT, Stroke::NONE)
}

fn line(painter: &Painter, board: Board, from: Position, to: Position, colour: Color32) {
    let (curve, width) = (flight(board, from, to), (board.cell * 0.04).clamp(1.2, 3.5));
    painter.rect_stroke(board.square(to.column, to.row), board.rounding(), (width, colour), StrokeKind::Inside);
    let points = Vec::from_iter((0..=32u8).map(|step| curve.sample(f32::from(step) / 32.0)));
    let (tip, length) = (points[32], width * 4.0 + 1.0);
    let neck = points.iter().rposition(|point| point.distance(tip) >= length).unwrap_or(0);
    painter.extend(Shape::dashed_line(&points[..=neck], Stroke::new(width, colour), width * 2.6, width * 1.6));
    shapes::arrow(painter, points[neck], tip, width, colour);
}

/// Draws `wind` on a `square`: a streak for each unit of strength, up to two, and beyond that a number.
pub fn wind_art(painter: &Painter, square: Rect, wind: Wind, look: Look, palette: &Palette) {
    let (along, colour, side) = (way(wind.to) * square.width(), wind_colour(palette), square.width());
    // Where the streaks lie, as a share of the cell, and their length. Among values they keep to the sides or the top.
    let (places, length) = match (look.has_values, along.x == 0.0) {
        (true, true) => ([vec2(-0.38, -0.1), vec2(0.38, -0.1)], 0.6),
        (true, false) => ([vec2(-0.23, -0.38), vec2(0.23, -0.38)], 0.42),
        (false, _) if wind.strength == 1 => ([Vec2::ZERO; 2], 0.74),
        (false, _) => ([1.0, -1.0].map(|sign| (way(wind.to).rot90() * 0.19 + way(wind.to) * 0.07) * sign), 0.7),
    };
    // In each step a streak blows away and the next comes in its place.
    let drift = (look.blend + 0.5).fract() - 0.5;
    let opacity = if look.has_values { 0.55 } else { 0.85 } * (PI * drift).cos();
    for place in places.into_iter().take(wind.strength.into()) {
        let stroke = Stroke::new((side * 0.045).clamp(1.2, 3.0), colour.gamma_multiply(opacity));
        streak(painter, square.center() + place * side + along * 0.4 * drift, along * length, stroke);
    }
    if wind.strength > 2 && square.width() >= 22.0 {
        let at = square.right_bottom() - Vec2::splat(square.width() * 0.13);
        text::centred(painter, at, wind.strength, text::bold((square.width() * 0.22).clamp(9.0, 15.0)), colour);
    }
}

/// A wavy line that runs `along` through `middle`, from a faint tail to an open arrowhead.
fn streak(painter: &Painter, middle: Pos2, along: Vec2, stroke: Stroke) {
    const PARTS: u8 = 12;
    let point = |part: u8| {
        let share = f32::from(part) / f32::from(PARTS);
        middle + along * (share - 0.5) + along.rot90() * 0.13 * (1.0 - share) * (3.0 * PI * share).sin()
    };
    for (first, share) in [(0, 0.35), (2, 0.65), (5, 1.0)] {
        let stroke = Stroke::new(stroke.width * (0.4 + 0.6 * share), stroke.color.gamma_multiply(share));
        painter.line((first..=PARTS).map(point).collect(), stroke);
    }
    let (tip, barb) = (point(PARTS), along.normalized() * (along.length() * 0.16).max(3.0));
    painter.line(vec![tip - barb + barb.rot90() * 0.85, tip, tip - barb - barb.rot90() * 0.85], stroke);
}

/// What a bump pays, if that differs from a step.
pub fn bump_reward(rewards: &Rewards) -> Option<f64> {
    rewards.bump.filter(|&bump| bump != rewards.step)
}

/// Frames the map in the colour of what a bump pays, and says under it how much that is, `below` so many points.
pub fn draw_bump(painter: &Painter, board: Board, rewards: &Rewards, below: f32, palette: &Palette) {
    let Some(bump) = bump_reward(rewards) else { return };
    let colour = if bump < rewards.step { palette.bad } else { palette.good };
    painter.rect_stroke(board.rect, board.rounding(), (2.0, colour), StrokeKind::Outside);
    let (at, words) =
        (board.rect.center_bottom() + vec2(0.0, 4.0 + below), format!("A bump pays {}", text::signed(bump)));
    painter.text(at, Align2::CENTER_TOP, words, text::bold(12.0), colour);
}

/// The wind of each of so many `columns`, if there is any and it blows along whole columns, as in the textbook.
pub fn column_winds(pieces: &Pieces, columns: usize) -> Option<Vec<Option<Wind>>> {
    let mut winds = vec![None; columns];
    let is_plain = pieces.winds.iter().all(|(cell, &wind)| {
        matches!(wind.to, Direction::Up | Direction::Down) && *winds[cell.column as usize].get_or_insert(wind) == wind
    });
    (is_plain && !pieces.winds.is_empty()).then_some(winds)
}

/// Writes the strength of each column's wind under the map. Where it has gusts, that is only its average.
pub fn wind_strengths(painter: &Painter, board: Board, winds: &[Option<Wind>], has_gusts: bool, palette: &Palette) {
    for (column, wind) in (0..).zip(winds).filter(|_| board.cell >= 20.0) {
        let Some(Wind { to, strength }) = wind else { continue };
        let words =
            format!("{}{strength}{}", if *to == Direction::Up { "↑" } else { "↓" }, if has_gusts { "±1" } else { "" });
        let at = Pos2::new(board.centre(column, 0).x, board.rect.bottom() + NOTE_HEIGHT / 2.0);
        text::centred_within(painter, at, &words, text::bold(13.0), board.cell, wind_colour(palette));
    }
}
