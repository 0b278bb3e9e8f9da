//! A memory's rules in words, with the buttons that save it.

use bevy_egui::egui::{Label, RichText, Ui};

use crate::{
    files::{self, automaton},
    mdp::Memory,
    ui::{context::PanelContext, documents, widgets},
    words::plural,
};

/// The most rules that are listed.
pub const LISTED: usize = 12;

/// Draws them. The names of saved files begin with `stem`.
pub fn show(ui: &mut Ui, cx: &PanelContext, memory: &Memory, stem: &str) {
    let save = |ending: &str, text: String| documents::save(cx, &format!("{stem}-memory.{ending}"), text.into());
    ui.horizontal_wrapped(|ui| {
        ui.label(widgets::strong("Rules", 14.5));
        if memory.states <= automaton::MAX_DRAWN_STATES && ui.button("Save as SVG").clicked() {
            automaton::svg(memory).into_iter().for_each(|svg| save("svg", svg));
        }
        if ui.button("Save as DOT").on_hover_text("For Graphviz").clicked() {
            save("dot", automaton::dot(memory));
        }
        if ui.button("Save the memory").on_hover_text("For --memory on the command line").clicked() {
            save("ron", files::memory::write(memory));
        }
    });
    for rule in memory.rules.iter().take(LISTED) {
        ui.add(Label::new(rule.sentence()).wrap());
    }
    let rest = match memory.rules.len().saturating_sub(LISTED) {
        0 => "Each episode begins in state 0. On any other step, the memory stays as it is.".to_owned(),
        more => plural!(
            more,
            "There is 1 more, which the saved memory lists.",
            "There are {n} more, which the saved memory lists."
        ),
    };
    ui.add(Label::new(RichText::new(rest).weak()).wrap());
}
