//! The lesson of the example log. Its step follows from what is on show.

use bevy_egui::egui::{Label, Ui, vec2};

use super::state::{LogView, OpenLog};
use crate::{
    files::log::{Role, example},
    ui::widgets,
};

pub fn show(ui: &mut Ui, open: &mut OpenLog) {
    let Some(rows) = open.rows.as_ref().filter(|_| open.source.file.name == example::NAME) else { return };
    let is_repaired = rows.dialect.names_of(Role::State).contains(example::MISSING);
    let (title, words, next) = match (is_repaired, open.view) {
        (false, LogView::Check) => (
            "2 of 3 · What does the state leave out?",
            "If wear were all that mattered, a machine's past would not predict its next week. The check tries the \
             columns that are not in the state. Add the one that it names.",
            None,
        ),
        (false, _) => (
            "1 of 3 · Is there a better way to service these machines?",
            "This made-up log follows 800 machines for 20 weeks. Each week a machine was run or serviced, by habit. \
             The policy below knows only a machine's wear. Before you act on it, ask whether wear is enough.",
            Some((LogView::Check, "Check the state")),
        ),
        (true, view) => (
            "3 of 3 · The policy on the whole state",
            "A high load wears a machine faster, so a service buys it fewer good weeks. Compare the grid's two rows: on \
             wear alone, both got the same advice. Each cell gives the margin by which its action wins.",
            (view != LogView::Advice).then_some((LogView::Advice, "See the policy")),
        ),
    };
    widgets::sheet(ui, |ui| {
        ui.spacing_mut().item_spacing.y = 4.0;
        ui.add(Label::new(widgets::strong(title, 14.0)).wrap());
        ui.add(Label::new(words).wrap());
        if let Some((view, label)) = next
            && widgets::lead_button(ui, label, true, vec2(150.0, 26.0)).clicked()
        {
            open.view = view;
        }
    });
}
