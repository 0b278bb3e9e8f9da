//! Marks that several views draw.

use bevy_egui::egui::{Color32, Painter, Pos2, Rect, Shape, Stroke, Vec2, pos2, vec2};

/// An arrow with a solid head. It is geometry, because arrow glyphs are neither bold nor centred.
pub fn arrow(painter: &Painter, from: Pos2, to: Pos2, width: f32, colour: Color32) {
    let neck = head(painter, from, to, width, colour);
    painter.line_segment([from, neck], Stroke::new(width, colour));
}

/// An [`arrow`] with a dashed shaft, for what was meant or might be.
pub fn dashed_arrow(painter: &Painter, from: Pos2, to: Pos2, width: f32, colour: Color32) {
    let neck = head(painter, from, to, width, colour);
    painter.extend(Shape::dashed_line(
        &[neck, from],
        Stroke::new(width, colour),
        (width * 1.6).max(2.0),
        (width * 1.2).max(2.0),
    ));
}

/// Draws the head of an arrow, and gives the point where its shaft ends.
fn head(painter: &Painter, from: Pos2, to: Pos2, width: f32, colour: Color32) -> Pos2 {
    let (along, length) = ((to - from).normalized(), (width * 2.9 + 1.0).min(from.distance(to)));
    let (neck, across) = (to - along * length, along.rot90() * length * 0.58);
    painter.add(Shape::convex_polygon(vec![to, neck - across, neck + across], colour, Stroke::NONE));
    neck + along * 0.4
}

/// Diagonal lines across `rect`.
pub fn hatch(painter: &Painter, rect: Rect, colour: Color32) {
    let (painter, gap) = (painter.with_clip_rect(rect), (rect.height() / 6.0).clamp(4.0, 12.0));
    for index in 0..((rect.width() + rect.height()) / gap) as usize + 1 {
        let x = rect.left() + index as f32 * gap;
        painter.line_segment([pos2(x, rect.top()), pos2(x - rect.height(), rect.bottom())], Stroke::new(1.5, colour));
    }
}

/// The largest rectangle with the proportions of `shape` that is centred in `room`.
pub fn fit(room: Rect, shape: Vec2) -> Rect {
    Rect::from_center_size(room.center(), shape * (room.size() / shape).min_elem().max(0.0))
}

/// The middle of `room`, no larger than `size` either way.
pub fn at_most(room: Rect, size: Vec2) -> Rect {
    Rect::from_center_size(room.center(), room.size().min(size))
}

/// `room`, cut into so many `columns` and `rows` with a `gap` between them, row by row.
pub fn tiles(room: Rect, columns: usize, rows: usize, gap: f32) -> impl Iterator<Item = Rect> {
    let pitch = (room.size() + Vec2::splat(gap)) / vec2(columns as f32, rows as f32);
    let size = (pitch - Vec2::splat(gap)).max(Vec2::ZERO);
    (0..columns * rows).map(move |index| {
        Rect::from_min_size(room.min + pitch * vec2((index % columns) as f32, (index / columns) as f32), size)
    })
}

/// Eases a `share` from 0 to 1 in and out.
pub fn ease(share: f32) -> f32 {
    share * share * (3.0 - 2.0 * share)
}
