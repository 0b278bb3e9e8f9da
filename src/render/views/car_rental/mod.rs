//! The car rental: its two lots, beside maps of the policy and the value.

mod lots;
mod maps;

use bevy::app::App;
use bevy_egui::egui::{Rect, Ui, vec2};

use crate::{
    render::{Overlay, Pane, View, shapes, tween},
    worlds::{
        CompiledRule,
        car_rental::{CarRental, FirstLot, SecondLot},
    },
};

const GAP: f32 = 14.0;
/// In a narrower pane, the maps go under the lots.
const WIDE: f32 = 480.0;

impl View for CarRental {
    const LEGEND: bool = false;

    fn height(&self, width: f32) -> f32 {
        if width < WIDE { 440.0 } else { (width * 0.38).max(280.0) }
    }

    fn tweens(app: &mut App) {
        app.add_plugins((tween::<FirstLot>, tween::<SecondLot>));
    }

    fn draw(compiled: &CompiledRule<Self>, ui: &mut Ui, room: Rect, pane: &Pane) {
        let Some(cars) = pane.part::<FirstLot>().zip(pane.part::<SecondLot>()) else { return };
        let state = (cars.0.to, cars.1.to);
        if pane.overlay == Overlay::Nothing {
            return lots::draw(ui.painter(), shapes::fit(room, vec2(1.0, 1.0)), &compiled.rule, cars, pane);
        }
        let (side, rest) = if room.width() > room.height() * 1.3 {
            let (left, right) = room.split_left_right_at_fraction(0.27);
            (left, right.with_min_x(right.left() + GAP))
        } else {
            let (top, bottom) = room.split_top_bottom_at_fraction(0.5);
            (top, bottom.with_min_y(bottom.top() + GAP))
        };
        // While the policy is being improved, the policies so far matter more than the cars.
        match &pane.earlier()[..] {
            [] => lots::draw(ui.painter(), side, &compiled.rule, cars, pane),
            earlier => maps::draw_earlier(ui.painter(), side, compiled, earlier, pane),
        }
        maps::draw(ui, rest, compiled, state, pane);
    }
}
