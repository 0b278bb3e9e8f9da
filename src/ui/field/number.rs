//! Fields for numbers: alone, beside a slider, and between a minus and a plus.

use std::{fmt::Display, ops::RangeInclusive, str::FromStr};

use bevy_egui::egui::{self, Align2, Button, Response, SliderClamping, Ui, Widget, emath::Numeric, vec2};

use super::{
    Field, HEIGHT, PADDING,
    parse::{self, Fault},
};
use crate::{
    render::{Palette, text},
    ui::{spoken, widgets},
    words::count,
};

/// A field for a whole or decimal number. Its response is `changed` when another number was committed.
pub struct Number<'a, T> {
    name: &'a str,
    value: &'a mut T,
    range: RangeInclusive<T>,
    wording: &'a dyn Fn(String) -> String,
    width: Option<f32>,
}

impl<'a, T> Number<'a, T> {
    /// A field that takes a `value` within `range`. A refusal calls it by its `name`.
    pub fn new(name: &'a str, value: &'a mut T, range: RangeInclusive<T>) -> Self {
        Self { name, value, range, wording: &|number| number, width: None }
    }

    /// Shows the number within the words of `wording`, except while it is typed.
    pub fn worded(self, wording: &'a dyn Fn(String) -> String) -> Self {
        Self { wording, ..self }
    }

    /// Gives it this `width`, in place of that of its text.
    pub fn width(self, width: f32) -> Self {
        Self { width: Some(width), ..self }
    }
}

impl<T: Numeric + FromStr + Display> Widget for Number<'_, T> {
    fn ui(self, ui: &mut Ui) -> Response {
        let Self { name, value, range, wording, width } = self;
        let (shown, font) = (wording(written(*value)), text::regular(13.0));
        let needed = || widgets::text_width(ui, &shown, font.clone()).ceil() + f32::from(2 * PADDING + 4);
        let (width, colour) = (width.unwrap_or_else(|| needed().max(60.0)), Palette::of(ui).ink);
        let field =
            Field { name, shown, editable: value.to_string(), width, font, colour, align: Align2::CENTER_CENTER };
        field
            .show(ui, value, |typed| parse::number(typed, &range).map_err(|fault| refusal(name, typed, &range, &fault)))
    }
}

fn written<T: Numeric + Display>(value: T) -> String {
    let digits = value.to_string();
    match digits.trim_start_matches('-').parse() {
        Ok(whole) => format!("{}{}", if value.to_f64() < 0.0 { "−" } else { "" }, count(whole)),
        Err(_) => text::setting(value.to_f64()),
    }
}

fn refusal<T: Numeric + Display>(name: &str, typed: &str, range: &RangeInclusive<T>, fault: &Fault) -> String {
    // A label may be spaced out to line up with others.
    let name = Vec::from_iter(name.split_whitespace()).join(" ");
    let (least, most) = (written(*range.start()), written(*range.end()));
    match fault {
        Fault::Unfit => match (T::INTEGRAL, typed.is_empty()) {
            (true, true) => format!("{name} must be a whole number from {least} to {most}."),
            (true, false) => format!("{name} must be a whole number from {least} to {most}, not “{typed}”."),
            (false, true) => format!("{name} must be a number from {least} to {most}."),
            (false, false) => format!("{name} must be a number from {least} to {most}, not “{typed}”."),
        },
        Fault::Ambiguous => {
            format!("“{typed}” could be {} or {}. Type one of those.", typed.replace(',', ""), typed.replace(',', "."))
        }
    }
}

/// A row across the whole width: a label, a slider and a field. Its response is `changed` by either.
pub struct Slider<'a, T> {
    field: Number<'a, T>,
    rail: RangeInclusive<T>,
    is_logarithmic: bool,
    is_labelled: bool,
}

impl<'a, T: Clone> Slider<'a, T> {
    /// A slider for a `value` within `range`.
    pub fn new(label: &'a str, value: &'a mut T, range: RangeInclusive<T>) -> Self {
        Self { rail: range.clone(), field: Number::new(label, value, range), is_logarithmic: false, is_labelled: true }
    }

    /// Has the handle cover only this part of the range. The rest can still be typed.
    pub fn rail(self, rail: RangeInclusive<T>) -> Self {
        Self { rail, ..self }
    }

    /// Leaves the label out, where a heading says the same.
    pub fn unlabelled(self) -> Self {
        Self { is_labelled: false, ..self }
    }

    /// Gives each power of ten the same length of rail.
    pub fn logarithmic(self) -> Self {
        Self { is_logarithmic: true, ..self }
    }
}

impl<T: Numeric + FromStr + Display> Widget for Slider<'_, T> {
    fn ui(self, ui: &mut Ui) -> Response {
        const FIELD_WIDTH: f32 = 76.0;
        let label = Some(self.field.name).filter(|_| self.is_labelled);
        let contents = |ui: &mut Ui| {
            ui.spacing_mut().slider_width = (ui.available_width() - FIELD_WIDTH - 8.0).max(20.0);
            ui.spacing_mut().interact_size.y = 20.0;
            // The handle's outline would otherwise be as black as the text.
            ui.visuals_mut().widgets.inactive.fg_stroke.color = Palette::of(ui).faint;
            let rail = egui::Slider::new(self.field.value, self.rail).logarithmic(self.is_logarithmic);
            let rail = ui.add(rail.clamping(SliderClamping::Edits).show_value(false));
            spoken::name(&rail, self.field.name);
            rail | ui.add(self.field.width(FIELD_WIDTH))
        };
        match label {
            Some(label) => widgets::labelled(ui, label, contents),
            None => ui.horizontal(contents).inner,
        }
    }
}

/// A labelled whole number between a minus and a plus, for fingers as well as for typing. Says whether it changed.
pub fn stepper(ui: &mut Ui, label: &str, value: &mut usize, range: RangeInclusive<usize>) -> bool {
    let step = |ui: &mut Ui, sign: &str, name: String, enabled: bool| {
        let button = ui.add_enabled(enabled, Button::new(sign).min_size(vec2(28.0, HEIGHT)));
        spoken::name(&button, &name);
        button.clicked()
    };
    let before = *value;
    widgets::labelled(ui, label, |ui| {
        (ui.spacing_mut().item_spacing.x, ui.spacing_mut().button_padding.x) = (2.0, 9.0);
        *value -= usize::from(step(ui, "−", format!("Decrease {label}"), *value > *range.start()));
        ui.add(Number::new(label, value, range.clone()).width(44.0));
        *value += usize::from(step(ui, "+", format!("Increase {label}"), *value < *range.end()));
    });
    *value != before
}
