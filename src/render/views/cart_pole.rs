//! The cart and its pole on their track, and maps over the pole's angle and angular velocity.

use bevy::app::App;
use bevy_egui::egui::{Color32, Painter, Rect, Shape, Stroke, Ui, Vec2, pos2, vec2};

use super::continuous::{self, LEFT, Maps, RIGHT};
use crate::{
    mdp::Point,
    render::{
        Pane, Tween, View,
        art::{Art, Pose, art},
        shapes, text, tween,
    },
    worlds::{
        CompiledRule,
        cart_pole::{Balance, Cart, CartPole, HALF_LENGTH, MAX_ANGLE, MAX_POSITION, Pole},
    },
};

static CART: Art = art!("cart");
static POLE: Art = art!("pole");

const MAPS: Maps = Maps { features: [2, 3], symbol: "ω", actions: &[LEFT, RIGHT], is_wide: true };
const WOOD: Color32 = Color32::from_rgb(0xd9, 0xa0, 0x5b);
/// The width of the cart's drawing, in lengths of the pole.
const CART_SIZE: f32 = 0.72;

impl View for CartPole {
    fn height(&self, width: f32) -> f32 {
        width * 0.8
    }

    fn tweens(app: &mut App) {
        tween::<Cart>(app);
        tween::<Pole>(app);
    }

    fn draw(_: &CompiledRule<Self>, ui: &mut Ui, room: Rect, pane: &Pane) {
        let Some((cart, pole)) = pane.part::<Cart>().zip(pane.part::<Pole>()) else { return };
        let [from, to] =
            [(cart.from, pole.from), (cart.to, pole.to)].map(|(cart, pole)| Point::from(Balance { cart, pole }));
        let point = continuous::between(Tween { from, to, blend: cart.blend });
        track(ui.painter(), MAPS.draw(ui, room, pane, point), point.into(), pane);
    }
}

fn track(painter: &Painter, room: Rect, Balance { cart, pole }: Balance, pane: &Pane) {
    let room = shapes::at_most(room, vec2(1.0, 0.5) * room.width());
    let (palette, painter) = (pane.palette, painter.with_clip_rect(room));
    // In a tall pane the cart and pole are drawn larger than life against the track, so that the lean can be seen.
    let length = ((room.height() - 14.0) / 1.52).min(room.width() * 0.26);
    let metre = (room.width() - length * CART_SIZE - 20.0) / (2.0 * MAX_POSITION) as f32;
    let (along, rail) = (|position: f64| room.center().x + position as f32 * metre, room.bottom() - 14.0);
    painter.rect_filled(room, 0, continuous::sky(palette));
    painter.rect_filled(room.with_min_y(rail), 0, palette.well);
    painter.hline(room.x_range(), rail + 1.0, Stroke::new(2.0, palette.faint));
    for metres in [-2.0, -1.0, 0.0, 1.0, 2.0] {
        let words = if metres == 0.0 { "0".to_owned() } else { format!("{} m", text::number(metres, 0)) };
        text::centred(&painter, pos2(along(metres), rail + 8.0), words, text::regular(9.5), palette.faint);
    }
    for side in [-1.0, 1.0] {
        let x = along(f64::from(side) * MAX_POSITION) + side * (length * CART_SIZE * 0.46 + 3.0);
        let is_struck = f64::from(side) * cart.position > MAX_POSITION;
        let stop = Rect::from_x_y_ranges(x - 3.0..=x + 3.0, rail - length * 0.3..=rail);
        painter.rect_filled(stop, 2, if is_struck { palette.bad } else { palette.faint });
    }

    let size = length * CART_SIZE;
    let body = pos2(along(cart.position), rail - size * 0.25);
    let (hinge, up) = (body - vec2(0.0, size * 0.2), |angle: f64| Vec2::angled(angle as f32).rot90());
    let has_fallen = pole.angle.abs() > MAX_ANGLE;
    let fan = (-4..=4).map(|step| hinge + up(MAX_ANGLE * f64::from(step) / 4.0) * length * 1.08);
    let safe = if has_fallen { palette.bad } else { palette.good }.gamma_multiply(0.16);
    painter.add(Shape::convex_polygon([hinge].into_iter().chain(fan).collect(), safe, Stroke::NONE));
    CART.draw(&painter, Pose::new(body, size, pane.colour));
    let wood = if has_fallen { palette.bad } else { WOOD };
    POLE.draw(&painter, Pose { angle: pole.angle as f32, ..Pose::new(hinge, 2.0 * length, wood) });

    if let Some(last) = pane.trail.last().filter(|last| !last.outcome.ended) {
        let push = vec2(2.0 * last.action as f32 - 1.0, 0.0) * size;
        shapes::arrow(&painter, body - push * 0.92, body - push * 0.5, size * 0.06, MAPS.actions[last.action].0);
    }
    // Motion is drawn only for an agent that sees it: each arrow reaches where a third of a second would take it.
    let tip = hinge + up(pole.angle) * length;
    let sway = -up(pole.angle).rot90() * (pole.angular_velocity * 2.0 * HALF_LENGTH) as f32 * length;
    for (feature, from, velocity) in
        [("velocity", body, Vec2::X * cart.velocity as f32 * metre), ("angular_velocity", tip, sway)]
    {
        if pane.observes(feature) && velocity.length() > 9.0 {
            shapes::arrow(&painter, from, from + velocity / 3.0, 2.0, palette.ink);
        }
    }
}
