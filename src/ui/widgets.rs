//! The few widgets that give every panel the same look.

use bevy_egui::egui::{
    Align, Align2, Button, Color32, ComboBox, Context, FontId, Frame, Id, Key, Layout, Margin, Modal, Painter, Pos2,
    Rect, Response, RichText, Sense, Stroke, StrokeKind, Ui, UiBuilder, Vec2, WidgetInfo, WidgetType, vec2,
};

use super::{
    cue::{self, Cue},
    spoken,
};
use crate::{
    experiment::Scene,
    render::{Palette, text},
};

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

/// A button of this `size`, in the accent colour if it `leads`, that is, if it is the obvious one to press next.
pub fn lead_button(ui: &mut Ui, label: &str, leads: bool, size: Vec2) -> Response {
    let palette = Palette::of(ui);
    let button =
        Button::new(strong(label, 14.5).color(if leads { palette.on_accent } else { palette.ink })).corner_radius(9);
    ui.add_sized(size, if leads { button.fill(palette.accent) } else { button })
}

/// A button in the accent colour, as large as its `label`.
pub fn accent_button(ui: &Ui, label: impl Into<RichText>) -> Button<'static> {
    let palette = Palette::of(ui);
    Button::new(label.into().color(palette.on_accent)).fill(palette.accent)
}

/// One option of a choice: `(value, label)`, or `(value, label, id)` if a lesson may press it.
pub trait Choice<T> {
    fn value(&self) -> &T;
    fn label(&self) -> &str;
    fn cue(&self) -> Option<Cue> {
        None
    }
}

impl<T> Choice<T> for (T, &str) {
    fn value(&self) -> &T {
        &self.0
    }
    fn label(&self) -> &str {
        self.1
    }
}

impl<T, C: Into<Cue> + Copy> Choice<T> for (T, &str, C) {
    fn value(&self) -> &T {
        &self.0
    }
    fn label(&self) -> &str {
        self.1
    }
    fn cue(&self) -> Option<Cue> {
        Some(self.2.into())
    }
}

fn is_cued<T>(ui: &Ui, option: &impl Choice<T>) -> bool {
    option.cue().is_some_and(|cue| cue::take(ui, cue))
}

/// The agents of `scene`, as options.
pub fn agents(scene: &Scene) -> Vec<(usize, &str, Cue)> {
    scene.agents.iter().enumerate().map(|(index, agent)| (index, &*agent.name, Cue::Agent(index))).collect()
}

/// A row of `options`, of which one is `chosen`. Says whether that changed. Given a `width`, it stretches to fill it.
/// Where the words would not fit, it is a drop-down list.
pub fn segmented<T: PartialEq + Clone>(
    ui: &mut Ui,
    chosen: &mut T,
    options: &[impl Choice<T>],
    width: Option<f32>,
) -> bool {
    let tightest = row_width(ui, options) - 12.0 * options.len() as f32;
    if tightest > width.unwrap_or(ui.max_rect().width()) {
        return list(ui, chosen, options, width.unwrap_or(0.0));
    }
    row_of(ui, chosen, options, width, false)
}

/// As [`segmented`], for the choice of a whole page: the chosen one is underlined.
pub fn tabs<T: PartialEq + Clone>(ui: &mut Ui, chosen: &mut T, options: &[impl Choice<T>], width: Option<f32>) -> bool {
    row_of(ui, chosen, options, width, true)
}

/// The width that a row of `options` takes if it is not stretched.
pub fn row_width<T>(ui: &Ui, options: &[impl Choice<T>]) -> f32 {
    options.iter().map(|option| text_width(ui, option.label(), text::regular(12.5)) + 18.0).sum::<f32>() + 4.0
}

fn row_of<T: PartialEq + Clone>(
    ui: &mut Ui,
    chosen: &mut T,
    options: &[impl Choice<T>],
    width: Option<f32>,
    are_tabs: bool,
) -> bool {
    let (palette, natural, mut changed) = (Palette::of(ui), row_width(ui, options), false);
    let width = width.unwrap_or(natural).min(ui.max_rect().width());
    let (id, rect) = ui.allocate_space(vec2(width, 26.0));
    if are_tabs {
        ui.painter().hline(rect.x_range(), rect.bottom(), (1.0, palette.faint.gamma_multiply(0.3)));
    } else {
        ui.painter().rect_filled(rect, 8, palette.faint.gamma_multiply(0.13));
    }

    let (mut left, padding) = (rect.left() + 2.0, 18.0 + (width - natural) / options.len() as f32);
    for (index, choice) in options.iter().enumerate() {
        let (option, label) = (choice.value(), choice.label());
        let right = left + text_width(ui, label, text::regular(12.5)) + padding;
        let own = Rect::from_x_y_ranges(std::mem::replace(&mut left, right)..=right, rect.shrink(2.0).y_range());
        let response = ui.interact(own, id.with(index), Sense::click());
        if chosen != option && (response.clicked() || is_cued(ui, choice)) {
            (*chosen, changed) = (option.clone(), true);
        }
        let (mut font, mut colour) =
            (text::regular(12.5), if response.hovered() { palette.ink } else { palette.faint });
        if chosen == option && are_tabs {
            let line = Rect::from_x_y_ranges(own.x_range(), rect.bottom() - 2.0..=rect.bottom() + 1.0);
            ui.painter().rect_filled(line, 2, palette.accent);
            (font, colour) = (text::bold(13.0), palette.accent);
        } else if chosen == option {
            let fill = if palette.dark { palette.line } else { palette.card };
            ui.painter().rect(own, 6, fill, Stroke::new(1.0, palette.faint.gamma_multiply(0.3)), StrokeKind::Inside);
            colour = palette.ink;
        }
        focus_ring(ui, &response);
        spoken::option(&response, label, chosen == option);
        text::centred(&ui.painter().with_clip_rect(own), own.center(), label, font, colour);
    }
    changed
}

/// A choice in a row of tools: [`segmented`], or a drop-down list where the row would not hold them all.
pub fn tool<T: PartialEq + Clone>(ui: &mut Ui, chosen: &mut T, options: &[impl Choice<T>]) -> bool {
    if ui.max_rect().width() >= 720.0 { segmented(ui, chosen, options, None) } else { list(ui, chosen, options, 0.0) }
}

fn list<T: PartialEq + Clone>(ui: &mut Ui, chosen: &mut T, options: &[impl Choice<T>], least_width: f32) -> bool {
    let before = chosen.clone();
    if let Some(option) = options.iter().find(|option| *option.value() != before && is_cued(ui, *option)) {
        *chosen = option.value().clone();
    }
    let label = options.iter().find(|option| *option.value() == before).map_or("Choose…", Choice::label);
    let list = ComboBox::from_id_salt(ui.next_auto_id()).width(least_width).selected_text(label).show_ui(ui, |ui| {
        for option in options {
            ui.selectable_value(chosen, option.value().clone(), option.label());
        }
    });
    spoken::name(&list.response, label);
    *chosen != before
}

/// A checkbox. With the corners of our buttons, egui's own would pass for a radio button.
pub fn checkbox(ui: &mut Ui, checked: &mut bool, label: &str) -> Response {
    let (palette, font) = (Palette::of(ui), text::regular(13.0));
    let (rect, mut response) =
        ui.allocate_exact_size(vec2(text_width(ui, label, font.clone()) + 30.0, 24.0), Sense::click());
    if response.clicked() {
        *checked = !*checked;
        response.mark_changed();
    }
    let (painter, centre) = (ui.painter(), rect.left_center() + vec2(12.0, 0.0));
    let fill = if *checked { palette.accent } else { palette.card };
    let outline = if *checked || response.hovered() { palette.accent } else { palette.faint };
    painter.rect(Rect::from_center_size(centre, Vec2::splat(15.0)), 3, fill, (1.2, outline), StrokeKind::Inside);
    if *checked {
        let tick = [vec2(-4.0, 0.0), vec2(-1.2, 3.0), vec2(4.0, -3.2)].map(|corner| centre + corner);
        painter.line(tick.to_vec(), (1.8, palette.on_accent));
    }
    painter.text(centre + vec2(13.0, 0.0), Align2::LEFT_CENTER, label, font, palette.ink);
    focus_ring(ui, &response);
    response.widget_info(|| WidgetInfo::selected(WidgetType::Checkbox, ui.is_enabled(), *checked, label));
    response
}

/// A switch with its `label`. A click is the caller's to act on.
pub fn switch(ui: &mut Ui, is_on: bool, label: &str) -> Response {
    let (palette, font) = (Palette::of(ui), text::regular(13.0));
    let (rect, response) =
        ui.allocate_exact_size(vec2(text_width(ui, label, font.clone()) + 41.0, 30.0), Sense::click());
    let (painter, track) =
        (ui.painter(), Rect::from_center_size(rect.left_center() + vec2(18.0, 0.0), vec2(26.0, 16.0)));
    if response.hovered() {
        painter.rect_filled(rect, 8, palette.well);
    }
    painter.rect_filled(track, 8, if is_on { palette.accent } else { palette.faint.gamma_multiply(0.6) });
    painter.circle_filled(track.center() + vec2(if is_on { 5.0 } else { -5.0 }, 0.0), 6.0, palette.card);
    painter.text(track.right_center() + vec2(6.0, 0.0), Align2::LEFT_CENTER, label, font, palette.ink);
    response.widget_info(|| WidgetInfo::selected(WidgetType::Checkbox, true, is_on, label));
    focus_ring(ui, &response);
    response
}

/// Tells a screen reader that a widget that we paint ourselves is a button, and what it is called.
pub fn name_button(response: &Response, name: &str) {
    response.widget_info(|| WidgetInfo::labeled(WidgetType::Button, response.enabled(), name));
}

/// Rings a widget that we paint ourselves, while the keyboard is on it.
pub fn focus_ring(ui: &Ui, response: &Response) {
    if response.has_focus() {
        ui.painter().rect_stroke(response.rect, 7, Stroke::new(1.5, Palette::of(ui).accent), StrokeKind::Inside);
    }
}

/// Scrolls to a widget of `ui` that the keyboard has just moved to.
pub fn reveal_focus(ui: &Ui) {
    let focused = ui.memory(|memory| memory.focused()).and_then(|id| ui.ctx().read_response(id));
    let Some(widget) = focused.filter(|widget| ui.min_rect().contains_rect(widget.rect)) else { return };
    let (id, seen) = (Id::new("revealed"), Some(widget.id));
    if ui.data_mut(|data| std::mem::replace(data.get_temp_mut_or_default(id), seen)) != seen {
        ui.scroll_to_rect(widget.rect.expand(24.0), None);
    }
}

/// Scrolls a view of this `height` by the page keys.
pub fn scroll_by_pages(ui: &Ui, height: f32) {
    let pages = ui.input(|input| input.num_presses(Key::PageUp) as f32 - input.num_presses(Key::PageDown) as f32);
    if pages != 0.0 {
        ui.scroll_with_delta(vec2(0.0, pages * height * 0.6));
    }
}

/// Scrolls a sheet over the window by the arrows and the page keys.
pub fn scroll_by_keys(ui: &Ui) {
    let turn = |up, down| ui.input(|input| input.num_presses(up) as f32 - input.num_presses(down) as f32);
    let rows = turn(Key::ArrowUp, Key::ArrowDown) * 2.0 + turn(Key::PageUp, Key::PageDown) * 8.0;
    ui.scroll_with_delta(vec2(0.0, rows * 28.0));
}

/// The digit that picks a scene, drawn as its key.
pub fn key_cap(painter: &Painter, centre: Pos2, key: u8, colour: Color32) {
    let cap = Rect::from_center_size(centre, vec2(15.0, 17.0));
    painter.rect_stroke(cap, 4, Stroke::new(1.0, colour.gamma_multiply(0.5)), StrokeKind::Inside);
    text::centred(painter, centre, key, text::bold(10.5), colour);
}

/// A small rounded label in `colour`, which can be clicked.
pub fn pill(ui: &mut Ui, label: &str, colour: Color32) -> Response {
    let (rect, response) =
        ui.allocate_exact_size(vec2(text_width(ui, label, text::bold(12.0)) + 18.0, 22.0), Sense::click());
    ui.painter().rect_filled(rect, 11, Palette::of(ui).wash(colour));
    text::centred(ui.painter(), rect.center(), label, text::bold(12.0), colour);
    focus_ring(ui, &response);
    name_button(&response, label);
    response
}

/// A dot in an agent's `colour`.
pub fn dot(ui: &mut Ui, colour: Color32) {
    let rect = ui.allocate_space(vec2(11.0, 11.0)).1;
    ui.painter().circle_filled(rect.center(), 5.0, colour);
}

/// A row with a `label` in a column of fixed width, and then the `contents`.
pub fn labelled<R>(ui: &mut Ui, label: &str, contents: impl FnOnce(&mut Ui) -> R) -> R {
    let row = ui.horizontal(|ui| {
        let rect = ui.allocate_space(vec2(88.0, 22.0)).1;
        spoken::painted(ui, rect, || label.to_owned());
        let painter = ui.painter().with_clip_rect(rect.expand(3.0));
        let (font, ink) = (text::regular(13.0), Palette::of(ui).ink);
        text::within(&painter, rect.left_center(), Align2::LEFT_CENTER, label, font, rect.width() + 2.0, ink);
        contents(ui)
    });
    row.inner
}

/// A [`labelled`] row that is filled by a [`segmented`] choice. Says whether that changed.
pub fn labelled_choice<T: PartialEq + Clone>(
    ui: &mut Ui,
    label: &str,
    chosen: &mut T,
    ways: &[impl Choice<T>],
) -> bool {
    labelled(ui, label, |ui| segmented(ui, chosen, ways, Some(ui.available_width())))
}

/// A thin bar that is a `share` full.
pub fn meter(ui: &Ui, rect: Rect, share: f32, colour: Color32) {
    ui.painter().rect_filled(rect, 4, Palette::of(ui).faint.gamma_multiply(0.16));
    ui.painter().rect_filled(rect.with_max_x(rect.left() + rect.width() * share.clamp(0.0, 1.0)), 4, colour);
}

/// A [`meter`] of this `size` for work that is a `share` done.
pub fn progress_bar(ui: &mut Ui, size: Vec2, share: f32) {
    let rect = ui.allocate_space(size.max(Vec2::ZERO)).1;
    meter(ui, rect, share, Palette::of(ui).accent);
}

/// How wide `words` are on one line.
pub fn text_width(ui: &Ui, words: &str, font: FontId) -> f32 {
    ui.painter().layout_no_wrap(words.to_owned(), font, Color32::PLACEHOLDER).size().x
}
