//! The few widgets that give every panel the same look.

use std::ops::RangeInclusive;

use bevy_egui::egui::{
    Align, Button, Color32, Context, FontId, Frame, Id, Layout, Margin, Modal, Rect, Response, RichText, Sense, Slider,
    SliderClamping, Stroke, StrokeKind, Ui, UiBuilder, Vec2, vec2,
};

use crate::render::{Palette, text};

/// The space between cards.
pub const GAP: f32 = 10.0;

/// Draws a card that fills `rect`, with `contents` laid out inside its margin.
pub fn card<R>(ui: &mut Ui, rect: Rect, contents: impl FnOnce(&mut Ui) -> R) -> R {
    let palette = Palette::of(ui);
    ui.painter().rect(rect, 12, palette.card, Stroke::new(1.0, palette.line), StrokeKind::Inside);
    let inner = Rect::from_center_size(rect.center(), (rect.size() - vec2(26.0, 20.0)).max(Vec2::ZERO));
    let mut inside = ui.new_child(UiBuilder::new().max_rect(inner).layout(Layout::top_down(Align::Min)));
    inside.shrink_clip_rect(rect.shrink(1.0));
    contents(&mut inside)
}

/// A card across the whole width, as tall as its `contents`.
pub fn sheet<R>(ui: &mut Ui, contents: impl FnOnce(&mut Ui) -> R) -> R {
    let palette = Palette::of(ui);
    let frame = Frame::new().fill(palette.card).stroke((1.0, palette.line)).corner_radius(12);
    let shown = frame.inner_margin(Margin::symmetric(13, 10)).show(ui, |ui| {
        ui.set_width(ui.available_width());
        ui.spacing_mut().item_spacing.y = 6.0;
        contents(ui)
    });
    shown.inner
}

/// A dialog over the whole window.
pub fn modal(context: &Context, name: &str) -> Modal {
    Modal::new(Id::new(name)).frame(Frame::window(&context.global_style()))
}

/// Takes a strip of this `height` across the whole width.
pub fn strip(ui: &mut Ui, height: f32) -> Rect {
    ui.allocate_space(vec2(ui.available_width(), height).max(Vec2::ZERO)).1
}

/// Text in the heavier weight.
pub fn strong(words: impl Into<String>, size: f32) -> RichText {
    RichText::new(words).font(text::bold(size))
}

/// Small, secondary text.
pub fn quiet(words: impl Into<String>) -> RichText {
    RichText::new(words).small().weak()
}

/// The one obvious button if it `leads`, and otherwise a plain one of the same `size`.
pub fn lead_button(ui: &mut Ui, label: &str, leads: bool, size: Vec2) -> Response {
    let palette = Palette::of(ui);
    let button =
        Button::new(strong(label, 14.5).color(if leads { palette.on_accent } else { palette.ink })).corner_radius(9);
    ui.add_sized(size, if leads { button.fill(palette.accent) } else { button })
}

/// A row of `options`, of which one is `chosen`. Says whether that changed. Given a `width`, it stretches to fill it.
pub fn segmented<T: PartialEq + Clone>(ui: &mut Ui, chosen: &mut T, options: &[(T, &str)], width: Option<f32>) -> bool {
    let (palette, mut changed) = (Palette::of(ui), false);
    let label_width = |label: &str| text_width(ui, label, text::regular(12.5));
    let (words, count) = (options.iter().map(|option| label_width(option.1)).sum::<f32>(), options.len() as f32);
    let width = width.unwrap_or(words + 18.0 * count + 4.0).min(ui.max_rect().width());
    let widths: Vec<f32> = options.iter().map(|option| label_width(option.1) + (width - 4.0 - words) / count).collect();
    let (id, rect) = ui.allocate_space(vec2(width, 26.0));
    ui.painter().rect_filled(rect, 8, palette.faint.gamma_multiply(0.13));

    let mut left = rect.left() + 2.0;
    for (index, ((option, label), width)) in options.iter().zip(widths).enumerate() {
        let own = Rect::from_x_y_ranges(left..=left + width, rect.shrink(2.0).y_range());
        left += width;
        let response = ui.interact(own, id.with(index), Sense::click());
        if response.clicked() && chosen != option {
            (*chosen, changed) = (option.clone(), true);
        }
        if chosen == option {
            let fill = if palette.dark { palette.line } else { palette.card };
            ui.painter().rect(own, 6, fill, Stroke::new(1.0, palette.faint.gamma_multiply(0.3)), StrokeKind::Inside);
        }
        focus_ring(ui, &response);
        let colour = if chosen == option || response.hovered() { palette.ink } else { palette.faint };
        text::centred(&ui.painter().with_clip_rect(own), own.center(), label, text::regular(12.5), colour);
    }
    changed
}

/// Rings a widget that we paint ourselves, while the keyboard is on it.
pub fn focus_ring(ui: &Ui, response: &Response) {
    if response.has_focus() {
        ui.painter().rect_stroke(response.rect, 7, Stroke::new(1.5, Palette::of(ui).accent), StrokeKind::Inside);
    }
}

/// A small rounded label in `colour`, which can be clicked.
pub fn pill(ui: &mut Ui, label: &str, colour: Color32) -> Response {
    let (rect, response) =
        ui.allocate_exact_size(vec2(text_width(ui, label, text::bold(12.0)) + 18.0, 22.0), Sense::click());
    ui.painter().rect_filled(rect, 11, Palette::of(ui).wash(colour));
    text::centred(ui.painter(), rect.center(), label, text::bold(12.0), colour);
    focus_ring(ui, &response);
    response
}

/// A dot in an agent's `colour`.
pub fn dot(ui: &mut Ui, colour: Color32) {
    let rect = ui.allocate_space(vec2(11.0, 11.0)).1;
    ui.painter().circle_filled(rect.center(), 5.0, colour);
}

/// A slider across the whole width, between its `label` and its value. It leaves a value outside its `range` alone.
pub fn slider(
    ui: &mut Ui,
    label: &str,
    value: &mut f64,
    range: RangeInclusive<f64>,
    adjust: impl FnOnce(Slider) -> Slider,
) -> Response {
    labelled(ui, label, |ui| {
        ui.spacing_mut().slider_width = (ui.available_width() - 84.0).max(20.0);
        ui.spacing_mut().interact_size = vec2(76.0, 20.0);
        ui.spacing_mut().button_padding = vec2(2.0, 2.0);
        let readable = Slider::new(value, range)
            .clamping(SliderClamping::Edits)
            .custom_formatter(|value, _| crate::words::decimal(value, 4));
        ui.add(adjust(readable))
    })
}

/// A row with a `label` in a column of fixed width, and then the `contents`.
pub fn labelled<R>(ui: &mut Ui, label: &str, contents: impl FnOnce(&mut Ui) -> R) -> R {
    let row = ui.horizontal(|ui| {
        let rect = ui.allocate_space(vec2(88.0, 22.0)).1;
        let painter = ui.painter().with_clip_rect(rect.expand(3.0));
        painter.text(
            rect.left_center(),
            bevy_egui::egui::Align2::LEFT_CENTER,
            label,
            text::regular(13.0),
            Palette::of(ui).ink,
        );
        contents(ui)
    });
    row.inner
}

/// A thin bar that is a `share` full.
pub fn meter(ui: &Ui, rect: Rect, share: f32, colour: Color32) {
    ui.painter().rect_filled(rect, 4, Palette::of(ui).faint.gamma_multiply(0.16));
    ui.painter().rect_filled(rect.with_max_x(rect.left() + rect.width() * share.clamp(0.0, 1.0)), 4, colour);
}

/// How wide `words` are on one line.
pub fn text_width(ui: &Ui, words: &str, font: FontId) -> f32 {
    ui.painter().layout_no_wrap(words.to_owned(), font, Color32::PLACEHOLDER).size().x
}
