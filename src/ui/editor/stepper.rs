//! A whole number between a minus and a plus, for fingers as well as for typing.

use std::ops::RangeInclusive;

use bevy_egui::egui::{Button, DragValue, Ui, vec2};

/// Lets the person change `value` within `range`.
pub fn stepper(ui: &mut Ui, value: &mut usize, range: RangeInclusive<usize>) {
    let step = |ui: &mut Ui, sign: &str, enabled: bool| {
        ui.add_enabled(enabled, Button::new(sign).min_size(vec2(28.0, 24.0))).clicked()
    };
    ui.horizontal(|ui| {
        (ui.spacing_mut().item_spacing.x, ui.spacing_mut().button_padding.x) = (2.0, 9.0);
        *value -= usize::from(step(ui, "−", *value > *range.start()));
        ui.add(DragValue::new(value).range(range.clone()).speed(0.1).update_while_editing(false));
        *value += usize::from(step(ui, "+", *value < *range.end()));
    });
}
