//! What pointing at a state shows.

use bevy_egui::egui::{Context, Grid, Id, Label, Pos2, Rect, RichText, Sense, Ui, vec2};

use super::{Pane, text};
use crate::{
    learn::ActionValues,
    words::{count, plural},
};

const PICKED: &str = "picked state";
/// More actions than this would not fit on the screen, so only the best are listed.
const MOST_LISTED: usize = 16;

/// The state of a finite world that was last clicked on any stage. Taking it clears it.
pub fn take_picked(context: &Context) -> Option<u32> {
    context.data_mut(|data| data.remove_temp(Id::new(PICKED)))
}

/// Makes `area` answer the pointer, or a finger, with the Q-values and visits that `values_at` finds there.
pub fn explain<'a>(ui: &Ui, area: Rect, pane: &Pane, values_at: impl FnOnce(Pos2) -> Option<ActionValues<'a>>) {
    let id = ui.id().with((pane.agent, area.left() as i32, area.top() as i32));
    let response = ui.interact(area, id, Sense::hover());
    let Some(values) = response.hover_pos().and_then(values_at) else { return };
    if let Some(observed) = pane.process.finite().filter(|_| ui.input(|input| input.pointer.primary_clicked()))
        && let Some(node) =
            (0..observed.nodes.states() as u32).find(|&node| Some(observed.observation(node)) == values.observation)
    {
        ui.data_mut(|data| data.insert_temp(Id::new(PICKED), observed.state(node)));
    }
    response.on_hover_ui_at_pointer(|ui| {
        let palette = pane.palette;
        if let Some(observation) = values.observation {
            ui.label(RichText::new(pane.process.reading(observation)).font(text::bold(13.0)));
        }
        let visits = values.total_visits();
        let note = match visits {
            0 if pane.is_own => "never visited".to_owned(),
            _ if pane.is_own => plural!(visits, "1 visit", "{n} visits"),
            _ => format!("{} {}", pane.caption, text::number(values.value, 4)),
        };
        ui.label(RichText::new(note).small().color(palette.faint));
        if pane.predicts() {
            ui.add(Label::new(format!("value {}", text::number(values.value, 4))).extend());
            return;
        }
        let mut listed = Vec::from_iter(values.legal().iter());
        let offered = listed.len();
        if offered > MOST_LISTED {
            listed.sort_by(|&a, &b| values.q(b).total_cmp(&values.q(a)));
            listed.truncate(MOST_LISTED);
            ui.label(
                RichText::new(format!("the best {MOST_LISTED} of {offered} actions")).small().color(palette.faint),
            );
        }
        Grid::new("values").min_col_width(10.0).min_row_height(14.0).spacing(vec2(10.0, 3.0)).show(ui, |ui| {
            for action in listed {
                let font = text::bold_if(values.best.contains(action) && visits > 0, 13.0);
                let swatch = ui.allocate_exact_size(vec2(12.0, 12.0), Sense::hover()).0;
                ui.painter().rect_filled(swatch, 3, pane.value_colour(values.q(action)));
                ui.label(RichText::new(&pane.experiment.world.description.actions[action]).font(font.clone()));
                ui.label(RichText::new(text::number(values.q(action), 4)).font(font));
                if pane.is_own {
                    let visits = format!("×{}", count(values.visits(action)));
                    ui.label(RichText::new(visits).small().color(palette.faint));
                }
                ui.end_row();
            }
        });
    });
}
