//! The brushes above the map, and the numbers that go with the chosen one.

use bevy_egui::egui::{Painter, Rect, Sense, StrokeKind, Ui, Vec2, vec2};

use super::{EditedMap, drawing};
use crate::{
    mdp::MAX_REWARD,
    render::{
        Palette,
        grid::{Look, effect_art, tile_art, wind_art},
        shapes, text,
    },
    ui::{field::Number, spoken, widgets},
    worlds::grid::{
        Direction, Effect, Position, Tile, Wind,
        draft::{Brush, Draft, Stroke},
    },
};

const fn tile(tile: Tile, name: &'static str, hint: &'static str) -> (Brush, &'static str, &'static str) {
    (Brush::Tile(tile), name, hint)
}

/// Each brush as it is at first, with its name and how it is used.
const BRUSHES: [(Brush, &str, &str); 14] = [
    tile(Tile::Wall, "Wall", "Drag to build walls. Click one to take it off."),
    tile(Tile::Floor, "Floor", "Drag to rub out. So does the right button."),
    tile(Tile::Start, "Start", "Click where episodes begin."),
    tile(Tile::Goal, "Goal", "Click to add a goal, or drag one to move it."),
    tile(Tile::Key, "Key", "Click where the key lies. It opens every door."),
    tile(Tile::Door, "Door", "A wall, until the agent holds the key."),
    tile(Tile::Checkpoint(0), "Checkpoint", "Click up to nine, in the order to pass them."),
    tile(Tile::Trap, "Trap", "Ends the episode, with the trap's reward."),
    tile(Tile::Hole, "Hole", "Ends the episode, with the hole's reward."),
    tile(Tile::Cliff, "Cliff", "Sends the agent back to the start."),
    (Brush::Reward(1.0), "Reward", "Pays each time the cell is entered."),
    (Brush::Exit(1.0), "Exit", "Pays and ends the episode, one step later."),
    (Brush::Teleport(0.0), "Teleport", "Click its cell and then where it leads, or drag."),
    (Brush::Wind(Wind { to: Direction::Up, strength: 1 }), "Wind", "Drag. It adds to each move from these cells."),
];
const HEIGHT: f32 = 54.0;
/// From this width on, the brushes stand in one row.
const ONE_ROW: f32 = 620.0;

/// Every brush with the numbers that it was last given, and which one is in use.
pub struct Brushes {
    all: [Brush; BRUSHES.len()],
    chosen: usize,
    /// The cell of a teleport whose destination is the next click.
    pub entrance: Option<Position>,
}

impl Default for Brushes {
    fn default() -> Self {
        Self { all: BRUSHES.map(|brush| brush.0), chosen: 0, entrance: None }
    }
}

impl Brushes {
    pub fn chosen(&self) -> Brush {
        self.all[self.chosen]
    }

    /// Chooses the brush so many `places` on, going round at the ends.
    pub fn go_on(&mut self, places: isize) {
        self.choose((self.chosen as isize + places).rem_euclid(BRUSHES.len() as isize) as usize);
    }

    fn choose(&mut self, index: usize) {
        (self.chosen, self.entrance) = (index, None);
    }

    /// Begins a stroke on `cell`. If a teleport waits for its destination, the stroke comes from there.
    pub fn bring_down(&self, draft: &Draft, cell: Position) -> Stroke {
        let mut stroke = Stroke::begin(draft, self.chosen(), self.entrance.unwrap_or(cell));
        stroke.extend(cell);
        stroke
    }

    /// Ends a `stroke`. A second click on a waiting teleport gives it up.
    pub fn lift(&mut self, stroke: Stroke) -> Draft {
        self.entrance = stroke.entrance().filter(|_| self.entrance.is_none());
        stroke.finish()
    }

    /// What to do with the chosen brush.
    pub fn hint(&self) -> &'static str {
        if self.entrance.is_some() { "Now choose where the teleport leads." } else { BRUSHES[self.chosen].2 }
    }

    pub fn show(&mut self, ui: &mut Ui, map: &EditedMap) {
        let (palette, rows) = (Palette::of(ui), if ui.available_width() < ONE_ROW { 2 } else { 1 });
        let strip = widgets::strip(ui, HEIGHT * rows as f32);
        for (index, rect) in shapes::tiles(strip, BRUSHES.len() / rows, rows, 1.0).enumerate() {
            // They have a key of their own, so Tab passes them by.
            let response = ui.interact(rect, ui.id().with(index), Sense::CLICK);
            if response.clicked() {
                self.choose(index);
            }
            spoken::option(&response, BRUSHES[index].1, self.chosen == index);
            if self.chosen == index {
                let outline = (1.0, palette.accent);
                ui.painter().rect(rect, 8, palette.wash(palette.accent), outline, StrokeKind::Inside);
            } else if response.hovered() {
                ui.painter().rect_filled(rect, 8, palette.page);
            }
            let square = Rect::from_center_size(rect.center() - vec2(0.0, 7.0), Vec2::splat(30.0));
            icon(ui.painter(), square, self.all[index], map.draft.checkpoints(), palette);
            let (name, ink) = (BRUSHES[index].1, if self.chosen == index { palette.accent } else { palette.faint });
            let font = text::fitted(ui.painter(), name, text::regular(11.0), rect.width() + 4.0);
            text::centred(ui.painter(), rect.center_bottom() - vec2(0.0, 10.0), name, font, ink);
        }
        numbers(ui, &mut self.all[self.chosen]);
    }
}

fn icon(painter: &Painter, square: Rect, brush: Brush, checkpoints: u8, palette: &Palette) {
    let (look, nowhere) = (Look::default(), Position { column: 0, row: 0 });
    let tile = match brush {
        Brush::Tile(Tile::Checkpoint(_)) => Tile::Checkpoint(checkpoints.min(Tile::CHECKPOINTS - 1)),
        Brush::Tile(tile) => tile,
        _ => Tile::Floor,
    };
    painter.rect_filled(square, 4, drawing::tile_colour(tile, true, palette));
    match brush {
        Brush::Tile(_) => tile_art(painter, square, tile, palette),
        Brush::Reward(reward) => effect_art(painter, square, Effect::Reward(reward), look, palette),
        Brush::Exit(reward) => effect_art(painter, square, Effect::Exit(reward), look, palette),
        Brush::Teleport(reward) => effect_art(painter, square, Effect::Teleport(reward, nowhere), look, palette),
        Brush::Wind(wind) => wind_art(painter, square, wind, look, palette),
    }
}

/// A row of fields for a `brush` that has numbers.
fn numbers(ui: &mut Ui, brush: &mut Brush) {
    match brush {
        Brush::Tile(_) => {}
        Brush::Reward(reward) | Brush::Exit(reward) | Brush::Teleport(reward) => {
            ui.horizontal(|ui| {
                ui.label("It pays");
                ui.add(Number::new("the reward", reward, -MAX_REWARD..=MAX_REWARD).width(84.0));
                ui.label(widgets::quiet("Type it, then paint."));
            });
        }
        Brush::Wind(Wind { to, strength }) => {
            let ways = [(Direction::Left, "←"), (Direction::Up, "↑"), (Direction::Right, "→"), (Direction::Down, "↓")];
            ui.horizontal(|ui| {
                ui.label("It blows");
                widgets::segmented(ui, to, &ways, Some(136.0));
                ui.label("by");
                ui.add(Number::new("the wind's strength", strength, 1..=Wind::STRONGEST).width(40.0));
            });
        }
    }
}
