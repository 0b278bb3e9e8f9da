//! A file that could not be read: why, and a way to say which column is which.

use bevy::prelude::World;
use bevy_egui::egui::{Key, Label, RichText, TextEdit, Ui, vec2};

use super::desk::Arrival;
use crate::{
    files::log::{Columns, Decimal},
    render::Palette,
    ui::{documents, widgets},
};

/// Says whether the file is still wanted.
pub fn show(ui: &mut Ui, world: &mut World, arrival: &mut Arrival) -> bool {
    let palette = Palette::of(ui);
    ui.add(Label::new(widgets::strong(format!("{} was not opened", arrival.file.name), 16.0)).truncate());
    let fault = arrival.fault.as_ref().map(ToString::to_string).unwrap_or_default();
    ui.add(Label::new(RichText::new(fault).color(palette.bad)).wrap());

    let mut entered = false;
    if !arrival.file.is_ron() {
        ui.separator();
        ui.label(widgets::quiet(
            "A log is a CSV file with a row for each step. If its columns have other names than the usual ones, give \
             them here. These fields stand for the flags of the command line.",
        ));
        let Columns { state, action, reward, next, episode, ended, decimal } = &mut arrival.columns;
        for (label, name, hint) in [
            ("State", state, "usually state, s or obs"),
            ("Action", action, "usually action or a"),
            ("Reward", reward, "usually reward or r"),
            ("Next state", next, "usually next_state or s_new"),
            ("Episode", episode, "optional"),
            ("Ended", ended, "optional"),
        ] {
            let mut typed = name.take().unwrap_or_default();
            let response = widgets::labelled(ui, label, |ui| ui.add(field(&mut typed, hint, f32::INFINITY)));
            entered |= response.lost_focus() && ui.input(|input| input.key_pressed(Key::Enter));
            *name = Some(typed).filter(|typed| !typed.trim().is_empty());
        }
        let marks = [(None, "As found"), (Some(Decimal::Point), "1,234.5"), (Some(Decimal::Comma), "1.234,5")];
        widgets::labelled(ui, "Decimals", |ui| widgets::segmented(ui, decimal, &marks, None));
    }

    ui.add_space(4.0);
    let buttons = ui.horizontal_wrapped(|ui| {
        if widgets::lead_button(ui, "Try again", true, vec2(96.0, 26.0)).clicked() || entered {
            *arrival = Arrival::new(arrival.file.clone(), arrival.columns.clone());
        }
        if ui.button("Another file…").clicked() {
            documents::pick(world);
        }
        !ui.button("Cancel").clicked()
    });
    buttons.inner
}

/// A line to type in.
pub fn field<'a>(typed: &'a mut String, hint: &'a str, width: f32) -> TextEdit<'a> {
    TextEdit::singleline(typed).hint_text(hint).desired_width(width).margin(vec2(8.0, 4.0))
}
