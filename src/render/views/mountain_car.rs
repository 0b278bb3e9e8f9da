//! The car on its hill, and maps of its table over position and velocity.

use bevy::app::App;
use bevy_egui::egui::{Color32, Mesh, Painter, Pos2, Rect, Stroke, Ui, Vec2, lerp, pos2, remap, vec2};

use super::continuous::{self, LEFT, Maps, RIGHT};
use crate::{
    render::{
        Pane, View,
        art::{CAR, FLAG, Pose},
        mix, shapes, tween,
    },
    worlds::{
        CompiledRule,
        mountain_car::{self, Car, MountainCar, TRACK},
    },
};

const COAST: (Color32, &str) = (Color32::from_rgb(0xb8, 0xbe, 0xc9), "○");
const MAPS: Maps = Maps { features: [0, 1], symbol: "v", actions: &[LEFT, COAST, RIGHT], is_wide: false };
const GRASS: Color32 = Color32::from_rgb(0x5f, 0xa8, 0x6b);

impl View for MountainCar {
    fn height(&self, width: f32) -> f32 {
        width * 0.8
    }

    fn tweens(app: &mut App) {
        tween::<Car>(app);
    }

    fn draw(_: &CompiledRule<Self>, ui: &mut Ui, room: Rect, pane: &Pane) {
        let Some(car) = pane.part::<Car>() else { return };
        let point = continuous::between(car.map(Car::into));
        hill(ui.painter(), MAPS.draw(ui, room, pane, point), point.into(), pane);
    }
}

fn hill(painter: &Painter, room: Rect, car: Car, pane: &Pane) {
    let room = shapes::at_most(room, vec2(1.0, 0.7) * room.width());
    let (palette, size) = (pane.palette, (room.height() * 0.27).min(room.width() * 0.11));
    let ground = |position: f64| -> Pos2 {
        let x = remap(
            position as f32,
            *TRACK.start() as f32..=*TRACK.end() as f32,
            room.left() + size * 0.5..=room.right() - size * 0.4,
        );
        pos2(x, remap((3.0 * position as f32).sin(), -1.0..=1.0, room.bottom() - 7.0..=room.top() + size * 1.2))
    };
    painter.rect_filled(room, 0, continuous::sky(palette));
    let painter = painter.with_clip_rect(room);

    let road: Vec<Pos2> = (-10..=110).map(|step| ground(lerp(TRACK, f64::from(step) / 100.0))).collect();
    let mut earth = Mesh::default();
    for (index, &point) in (0..).zip(&road) {
        earth.colored_vertex(point, mix(palette.card, GRASS, 0.5));
        earth.colored_vertex(pos2(point.x, room.bottom()), mix(palette.card, GRASS, 0.28));
        if index > 0 {
            earth.add_triangle(2 * index - 2, 2 * index - 1, 2 * index);
            earth.add_triangle(2 * index - 1, 2 * index, 2 * index + 1);
        }
    }
    painter.add(earth);
    painter.line(road, Stroke::new(2.5, mix(GRASS, palette.ink, 0.25)));
    FLAG.draw(&painter, Pose::new(ground(mountain_car::FLAG) + vec2(0.24, -0.5) * size, size * 1.25, pane.colour));

    let along = (ground(car.position + 0.01) - ground(car.position - 0.01)).normalized();
    let up: Vec2 = along.rot90();
    let at = ground(car.position) + up * size * 0.27;
    CAR.draw(&painter, Pose { angle: along.angle(), ..Pose::new(at, size, pane.colour) });
    if let Some(last) = pane.trail.last().filter(|last| last.action != 1 && !last.outcome.ended) {
        let (above, push) = (at + up * size * 0.5, along * size * 0.3 * (last.action as f32 - 1.0));
        shapes::arrow(&painter, above - push, above + push, size * 0.07, palette.ink);
    }
}
