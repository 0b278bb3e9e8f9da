//! Where the stage, the automaton and the tables go.

use bevy_egui::egui::{Rect, Ui};

use super::tables;
use crate::ui::widgets::{self, GAP};

/// Below this width in points, things stand one above the other.
pub const NARROW: f32 = 620.0;
/// The width of a card's margins.
const MARGINS: f32 = 26.0;
/// The height of the stage's title and foot, and of the heading over the tables, each with its card's margins.
const STAGE_TRIM: f32 = 74.0;
const TABLES_TRIM: f32 = 36.0;

pub struct Places {
    pub stage: Rect,
    pub diagram: Rect,
    /// The card of the tables, with its columns and rows.
    pub tables: Option<(Rect, (usize, usize))>,
}

impl Places {
    /// Takes about this `height` of `ui`, with a table for each of so many `states` as far as they fit. A map is as
    /// tall as `suits` its width, and no narrower than `least`.
    pub fn new(ui: &mut Ui, height: f32, states: Option<u32>, least: f32, suits: impl Fn(f32) -> f32) -> Self {
        let (width, states) = (ui.available_width(), states.map(|states| states as usize));
        let stage_height = (suits(width - MARGINS) + STAGE_TRIM).floor();
        let table_height = |width: f32| suits(width - 2.0 * GAP) + tables::TRIM + GAP;
        let halves = |row: Rect, share: f32| {
            let (left, right) = row.split_left_right_at_x((row.left() + share * width).round());
            (left.with_max_x(left.right() - GAP / 2.0), right.with_min_x(right.left() + GAP / 2.0))
        };

        if width < NARROW {
            let stage = widgets::strip(ui, stage_height);
            let diagram = widgets::strip(ui, if states.is_some_and(|states| states > 3) { 330.0 } else { 180.0 });
            let tables = states.map(|states| states.min(3)).map(|rows| {
                (widgets::strip(ui, (table_height(width - MARGINS) * rows as f32 + TABLES_TRIM).floor()), (1, rows))
            });
            return Self { stage, diagram, tables };
        }
        // A corridor takes the whole width, and its tables stand one above another.
        if let Some(states) = states.filter(|_| suits(width) < 0.24 * width) {
            let stage = widgets::strip(ui, stage_height.min((0.44 * height).max(170.0).floor()));
            let row = widgets::strip(ui, (height - stage.height() - GAP).max(230.0).floor());
            let (diagram, tables) = halves(row, if states > 3 { 0.58 } else { 0.46 });
            let rows = ((row.height() - TABLES_TRIM) / table_height(tables.width() - MARGINS)) as usize;
            return Self { stage, diagram, tables: Some((tables, (1, rows.clamp(2, states)))) };
        }
        let columns = states.map(|states| (((width - MARGINS) / (least + 24.0)) as usize).clamp(1, states.min(5)));
        let below = columns.map_or(0.0, |columns| {
            (table_height((width - MARGINS) / columns as f32) + TABLES_TRIM).min(0.45 * height).max(150.0).floor()
        });
        let (stage, diagram) = halves(widgets::strip(ui, (height - below - GAP).max(210.0).floor()), 0.48);
        Self { stage, diagram, tables: columns.map(|columns| (widgets::strip(ui, below), (columns, 1))) }
    }
}
