//! What the views of all continuous worlds share: maps of an agent's values over two features, and a close-up of the
//! cell or the tiles that it is in.

mod close_up;
mod maps;
mod plane;

use bevy_egui::egui::{Color32, Rect, Ui, lerp};

use self::plane::Plane;
use crate::{
    mdp::Point,
    render::{Overlay, Palette, Pane, Tween, mix},
};

/// The colour and sign of a push to the left on a policy's map.
pub const LEFT: (Color32, &str) = (Color32::from_rgb(0x9a, 0x7b, 0xdc), "←");
/// Those of a push to the right.
pub const RIGHT: (Color32, &str) = (Color32::from_rgb(0xf0, 0xc2, 0x4b), "→");

/// The colour behind a world's own picture.
pub fn sky(palette: &Palette) -> Color32 {
    mix(palette.card, Color32::from_rgb(0x6f, 0xb0, 0xe6), 0.13)
}

/// The state to draw, part of the way through a `step`.
pub fn between(step: Tween<Point>) -> Point {
    std::array::from_fn(|feature| lerp(step.from[feature]..=step.to[feature], f64::from(step.blend)))
}

/// How one world's maps are drawn.
pub struct Maps {
    /// The feature that runs across, and the one that runs up.
    pub features: [usize; 2],
    /// A letter for the second, where its name does not fit.
    pub symbol: &'static str,
    /// The colour and sign of each action.
    pub actions: &'static [(Color32, &'static str)],
    /// Whether the world's own picture needs the pane's whole width.
    pub is_wide: bool,
}

impl Maps {
    /// Draws the maps for a world that is at `point`, and gives what is left of `room` for the world's own picture.
    pub fn draw(&self, ui: &Ui, room: Rect, pane: &Pane, point: Point) -> Rect {
        let Some(plane) = Plane::new(pane, self.features, point).filter(|_| pane.overlay != Overlay::Nothing) else {
            return room;
        };
        // Every pane has the close-up or none does, so that tiles can be compared with a plain grid.
        let tiled = pane.experiment.agents.iter().find_map(|agent| agent.process.tiled());
        let is_flat = room.width() > 2.2 * room.height();
        let (room, close_up) = match tiled {
            Some(_) if self.is_wide && !is_flat => (room, None),
            Some(_) => {
                let width = (room.width() * if is_flat { 0.3 } else { 0.48 }).min(room.height());
                let (rest, right) = room.split_left_right_at_x(room.right() - width);
                (rest.with_max_x(rest.right() - 12.0), Some(right))
            }
            None => (room, None),
        };
        let (world, maps) = if is_flat && !self.is_wide {
            let (left, right) = room.split_left_right_at_fraction(0.34);
            (left.with_max_x(left.right() - 14.0), right)
        } else {
            let (count, most) = (if close_up.is_some() { 2.0 } else { 3.0 }, if self.is_wide { 0.53 } else { 0.62 });
            let height = (room.width() / count + 36.0).min(room.height() * most);
            let (top, bottom) = room.split_top_bottom_at_y(room.bottom() - height);
            (top.with_max_y(top.bottom() - 6.0), bottom)
        };
        let (maps, close_up) = match (tiled, close_up) {
            (Some(_), None) => {
                let (left, right) = maps.split_left_right_at_fraction(0.69);
                (left.with_max_x(left.right() - 8.0), Some(right))
            }
            _ => (maps, close_up),
        };
        let part = tiled.map(|tiled| close_up::part(&plane, pane, self.features.map(|feature| tiled.tiles()[feature])));
        maps::draw(ui, maps, pane, self, &plane, part.as_ref());
        if let Some((part, room)) = part.zip(close_up) {
            close_up::draw(ui.painter(), room, pane, &part);
        }
        world
    }
}
