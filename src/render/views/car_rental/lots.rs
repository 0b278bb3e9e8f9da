//! The two lots with their cars, and the road on which cars are moved between them.

use bevy_egui::egui::{Align2, Painter, Rect, Stroke, StrokeKind, vec2};

use super::maps::move_colour;
use crate::{
    render::{
        Pane, Tween,
        art::{CAR, Pose},
        shapes, text,
    },
    worlds::car_rental::{CarRental, FirstLot, SecondLot},
};

/// The height of a lot's name, and of the road.
const HEADING: f32 = 19.0;
const ROAD: f32 = 40.0;

pub fn draw(painter: &Painter, room: Rect, rule: &CarRental, cars: (Tween<FirstLot>, Tween<SecondLot>), pane: &Pane) {
    let room = shapes::at_most(room, vec2(room.height() * 1.5, room.width() * 1.6));
    let counts = [cars.0.map(|it| it.0), cars.1.map(|it| it.0)];
    for (index, (rect, count)) in shapes::tiles(room, 1, 2, ROAD).zip(counts).enumerate() {
        lot(painter, rect, rule, index == 0, count, pane);
    }

    let Some(last) = pane.trail.last() else { return };
    let (moved, middle, palette) = (rule.moved(last.action), room.center(), pane.palette);
    let words = match moved.abs() {
        0 => "moved none".to_owned(),
        cars => format!("moved {cars}"),
    };
    let (at, reach) = (middle - vec2(room.width() / 2.0 - 10.0, 0.0), vec2(0.0, 13.0 * moved.signum() as f32));
    if moved != 0 {
        shapes::arrow(painter, at - reach, at + reach, 3.5, move_colour(moved.signum() as f32, palette));
    }
    painter.text(at + vec2(13.0, 0.0), Align2::LEFT_CENTER, words, text::bold(12.5), palette.ink);
    let (paid, right) = (last.outcome.reward, middle + vec2(room.width() / 2.0, 0.0));
    painter.text(right, Align2::RIGHT_CENTER, text::signed(paid.round()), text::bold(14.0), palette.of_reward(paid));
}

fn lot(painter: &Painter, rect: Rect, rule: &CarRental, is_first: bool, count: Tween<u32>, pane: &Pane) {
    let (palette, capacity) = (pane.palette, rule.spec.capacity as usize);
    let name = if is_first { format!("First lot: {}", count.to) } else { format!("Second lot: {}", count.to) };
    painter.text(rect.left_top(), Align2::LEFT_TOP, name, text::bold(12.5), palette.ink);
    let ground = rect.with_min_y((rect.top() + HEADING).min(rect.bottom()));
    painter.rect_filled(ground, 8, palette.well);

    let columns = ((capacity as f32 * ground.aspect_ratio() / 1.5).sqrt().round() as usize).clamp(1, capacity);
    let colour = move_colour(if is_first { -1.0 } else { 1.0 }, palette);
    let bays = shapes::tiles(ground.shrink(5.0), columns, capacity.div_ceil(columns), 2.0);
    for (bay, number) in bays.take(capacity).zip(0..) {
        painter.rect_stroke(bay, 3, Stroke::new(1.0, palette.card), StrokeKind::Inside);
        let there = count.map(|count| number < count).eased().share();
        let size = (bay.width() * 0.92).min(bay.height() * 1.55);
        let at = bay.center() + vec2((there - 1.0) * size * 0.3, 0.0);
        if there > 0.0 {
            CAR.draw(painter, Pose { opacity: there, ..Pose::new(at, size, colour) });
        }
    }
}
