//! What pointing at a state shows.

use bevy_egui::egui::{Context, Grid, Id, Rect, RichText, Sense, Ui, vec2};

use super::{Pane, text};
use crate::words::{count, counted};

const PICKED: &str = "picked state";

/// The state of a finite world that was last clicked on any stage, once.
pub fn take_picked(context: &Context) -> Option<u32> {
    context.data_mut(|data| data.remove_temp(Id::new(PICKED)))
}

/// Makes `area` answer the pointer, or a finger, with the Q-values and visits of the row that `row_at` finds there.
pub fn explain(ui: &Ui, area: Rect, pane: &Pane, row_at: impl FnOnce(bevy_egui::egui::Pos2) -> Option<u32>) {
    let id = ui.id().with((pane.agent, area.left() as i32, area.top() as i32));
    let response = ui.interact(area, id, Sense::hover());
    let Some(row) = response.hover_pos().and_then(row_at) else { return };
    if let Some(observed) = pane.process.finite().filter(|_| ui.input(|input| input.pointer.primary_clicked()))
        && let Some(node) = (0..observed.nodes.states() as u32).find(|&node| observed.observation(node) == row)
    {
        ui.data_mut(|data| data.insert_temp(Id::new(PICKED), observed.state(node)));
    }
    response.on_hover_ui_at_pointer(|ui| {
        let (table, palette) = (pane.table, pane.palette);
        ui.label(RichText::new(pane.process.reading(row)).font(text::bold(13.0)));
        let visits = table.row_visits(row);
        let note = match visits {
            0 if pane.is_own() => "never visited".to_owned(),
            _ if pane.is_own() => counted(visits, "visit"),
            _ => format!("{} {}", pane.caption, text::number(table.max(row), 4)),
        };
        ui.label(RichText::new(note).small().color(palette.faint));
        Grid::new("values").min_col_width(10.0).min_row_height(14.0).spacing(vec2(10.0, 3.0)).show(ui, |ui| {
            for action in table.legal(row).iter() {
                let font =
                    if table.best(row).contains(action) && visits > 0 { text::bold(13.0) } else { text::regular(13.0) };
                let swatch = ui.allocate_exact_size(vec2(12.0, 12.0), Sense::hover()).0;
                ui.painter().rect_filled(swatch, 3, pane.value_colour(table.get(row, action)));
                ui.label(RichText::new(&pane.experiment.world.description.actions[action]).font(font.clone()));
                ui.label(RichText::new(text::number(table.get(row, action), 4)).font(font));
                if pane.is_own() {
                    let visits = format!("×{}", count(table.visits(row, action)));
                    ui.label(RichText::new(visits).small().color(palette.faint));
                }
                ui.end_row();
            }
        });
    });
}
