//! Choosing which column of a log is which, and why a file could not be read.

use bevy::prelude::World;
use bevy_egui::egui::{ComboBox, Label, RichText, Ui, vec2};

use super::desk::Arrival;
use crate::{
    files::log::{Columns, Decimal, LastRow},
    render::Palette,
    ui::{documents, widgets},
};

/// Says whether the file is still wanted.
pub fn show(ui: &mut Ui, world: &mut World, arrival: &mut Arrival) -> bool {
    let Arrival { file, headings, columns, fault, .. } = arrival;
    // Until all is chosen, the fault is only that it is not.
    fault.take_if(|_| !headings.is_empty() && missing(columns).is_some());
    let title = if fault.is_some() { "was not opened" } else { "· which column is which?" };
    ui.add(Label::new(widgets::strong(format!("{} {title}", file.name), 16.0)).wrap());
    if let Some(fault) = fault {
        ui.add(Label::new(RichText::new(fault.to_string()).color(Palette::of(ui).bad)).wrap());
    }
    if !headings.is_empty() {
        form(ui, headings, columns);
    }
    let missing = missing(columns).filter(|_| !headings.is_empty());
    ui.add_space(4.0);
    let buttons = ui.horizontal_wrapped(|ui| {
        let label = if arrival.fault.is_some() { "Try again" } else { "Open" };
        let open = |ui: &mut Ui| widgets::lead_button(ui, label, missing.is_none(), vec2(96.0, 26.0)).clicked();
        if ui.add_enabled_ui(missing.is_none(), open).inner {
            arrival.read();
        }
        if ui.button("Another file…").clicked() {
            documents::pick(world);
        }
        let is_wanted = !ui.button("Cancel").clicked();
        ui.add(Label::new(widgets::quiet(missing.unwrap_or_default())).extend());
        is_wanted
    });
    buttons.inner
}

/// The first choice that is still to be made.
fn missing(columns: &Columns) -> Option<&'static str> {
    let Columns { state, action, reward, next, last_row, .. } = columns;
    let choices = [
        (state.is_empty(), "Choose the state"),
        (action.is_none(), "Choose the action"),
        (reward.is_none(), "Choose the reward"),
        (next.is_empty() && last_row.is_none(), "Choose the next state, or what the last row does"),
        (!next.is_empty() && next.len() != state.len(), "Choose a next column for each state column"),
    ];
    choices.into_iter().find(|choice| choice.0).map(|choice| choice.1)
}

fn form(ui: &mut Ui, headings: &[String], columns: &mut Columns) {
    let Columns { state, action, reward, next, episode, ended, decimal, last_row, newest_first } = columns;
    let one = |ui: &mut Ui, label: &str, hint: &str, chosen: &mut Option<String>| {
        let mut all = Vec::from_iter(chosen.take());
        choice(ui, label, hint, headings, &mut all, false);
        *chosen = all.pop();
    };
    choice(ui, "State", "what was known: one column or several", headings, state, true);
    one(ui, "Action", "what was done", action);
    one(ui, "Reward", "what it earned", reward);
    choice(ui, "Next state", "none: the state of the episode's next row", headings, next, state.len() > 1);
    one(ui, "Episode", "none, or the game, patient or machine", episode);
    one(ui, "Ended", "none, or where an episode is over", ended);
    if next.is_empty() {
        let ways = [(Some(LastRow::Ends), "Ends its episode"), (Some(LastRow::Cut), "The log just stops")];
        widgets::labelled(ui, "Last row", |ui| widgets::segmented(ui, last_row, &ways, Some(ui.available_width())));
        let orders = [(false, "Oldest first"), (true, "Newest first")];
        widgets::labelled(ui, "Order", |ui| widgets::segmented(ui, newest_first, &orders, Some(ui.available_width())));
    }
    let marks = [(None, "As found"), (Some(Decimal::Point), "1,234.5"), (Some(Decimal::Comma), "1.234,5")];
    widgets::labelled(ui, "Decimals", |ui| widgets::segmented(ui, decimal, &marks, Some(ui.available_width())));
}

/// A list of `headings`, in which a click chooses one or lets it go. Unless it takes `several`, that replaces the rest.
fn choice(ui: &mut Ui, label: &str, hint: &str, headings: &[String], chosen: &mut Vec<String>, several: bool) {
    let shown = if chosen.is_empty() { RichText::new(hint).weak() } else { RichText::new(chosen.join(", ")) };
    widgets::labelled(ui, label, |ui| {
        let list = ComboBox::from_id_salt(label).width(ui.available_width()).height(320.0).truncate();
        list.selected_text(shown).show_ui(ui, |ui| {
            for heading in headings {
                let mut is_chosen = chosen.contains(heading);
                let entry = if several {
                    widgets::checkbox(ui, &mut is_chosen, heading)
                } else {
                    ui.toggle_value(&mut is_chosen, heading)
                };
                if entry.changed() {
                    chosen.retain(|other| several && other != heading);
                    chosen.extend(is_chosen.then(|| heading.clone()));
                }
            }
        })
    });
}
