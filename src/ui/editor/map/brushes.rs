//! The row of brushes above the map.

use bevy_egui::egui::{Rect, Sense, Stroke, StrokeKind, Ui, Vec2, vec2};

use super::{EditedMap, canvas};
use crate::{
    render::{Palette, shapes, text, tile_art},
    ui::widgets,
    worlds::grid::Tile,
};

const BRUSHES: [(Tile, &str, &str); 10] = [
    (Tile::Wall, "Wall", "Drag to build walls. Click one to take it off."),
    (Tile::Floor, "Floor", "Drag to rub out. So does the right button."),
    (Tile::Start, "Start", "Click where episodes begin."),
    (Tile::Goal, "Goal", "Click to add a goal, or drag one to move it."),
    (Tile::Key, "Key", "Click where the key lies. It opens every door."),
    (Tile::Door, "Door", "A wall, until the agent holds the key."),
    (Tile::Checkpoint(0), "Checkpoint", "Click up to nine, in the order to pass them."),
    (Tile::Trap, "Trap", "Ends the episode, with the trap's reward."),
    (Tile::Hole, "Hole", "Ends the episode, with the hole's reward."),
    (Tile::Cliff, "Cliff", "Sends the agent back to the start."),
];
const HEIGHT: f32 = 54.0;

/// From this width on, the brushes stand in one row and the foot in two.
pub const WIDE: f32 = 490.0;

/// The brush so many `places` on from `brush`, going round at the ends.
pub fn neighbour(brush: Tile, places: isize) -> Tile {
    let here = BRUSHES.iter().position(|other| other.0 == brush).unwrap_or(0);
    BRUSHES[(here as isize + places).rem_euclid(BRUSHES.len() as isize) as usize].0
}

pub fn show(ui: &mut Ui, map: &EditedMap, brush: &mut Tile) {
    let (palette, rows) = (Palette::of(ui), if ui.available_width() < WIDE { 2 } else { 1 });
    let strip = widgets::strip(ui, HEIGHT * rows as f32);
    for ((tile, name, _), rect) in BRUSHES.into_iter().zip(shapes::tiles(strip, BRUSHES.len() / rows, rows, 1.0)) {
        // They have a key of their own, so Tab passes them by.
        let response = ui.interact(rect, ui.id().with(std::mem::discriminant(&tile)), Sense::CLICK);
        if response.clicked() {
            *brush = tile;
        }
        if *brush == tile {
            let outline = Stroke::new(1.0, palette.accent);
            ui.painter().rect(rect, 8, palette.wash(palette.accent), outline, StrokeKind::Inside);
        } else if response.hovered() {
            ui.painter().rect_filled(rect, 8, palette.page);
        }
        let next = map.draft.checkpoints().min(Tile::CHECKPOINTS - 1);
        let shown = if let Tile::Checkpoint(_) = tile { Tile::Checkpoint(next) } else { tile };
        let square = Rect::from_center_size(rect.center() - vec2(0.0, 7.0), Vec2::splat(30.0));
        ui.painter().rect_filled(square, 4, canvas::tile_colour(shown, true, palette));
        tile_art(ui.painter(), square, shown, palette);
        let ink = if *brush == tile { palette.accent } else { palette.faint };
        let font = text::fitted(ui.painter(), name, text::regular(11.0), rect.width() - 3.0);
        text::centred(ui.painter(), rect.center_bottom() - vec2(0.0, 10.0), name, font, ink);
    }
}

/// How `brush` is used.
pub fn hint(brush: Tile) -> &'static str {
    BRUSHES.iter().find(|other| other.0 == brush).map_or("", |brush| brush.2)
}
