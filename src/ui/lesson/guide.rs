//! The lesson in the simple view: all that has been read so far, the controls of the current step, and one button for
//! the next.

use bevy_egui::egui::{
    Align2, CursorIcon, Frame, Id, Label, Margin, Response, ScrollArea, Sense, StrokeKind, Ui, Vec2, vec2,
};

use super::{LessonStatus, conclusions, other_agents_note, start_again_button, step, steps, undo_button, words};
use crate::{
    render::{Palette, mix, text},
    ui::{
        context::PanelContext,
        cue::{self, Subject},
        hooks::{Hooks, SectionId},
        parts::Part,
        scene_list, settings, transport, widgets,
    },
};

/// The room that the scroll bar has beside the text.
const GUTTER: i8 = 10;
/// The share of the window's height that the text may take in a bar under the stage.
const MOST_OF_WINDOW: f32 = 0.27;
/// The height that the text keeps in any window.
const LEAST_HEIGHT: f32 = 32.0;
/// How far the text fades at an edge beyond which there is more.
const FADE: f32 = 8.0;

/// The lesson as a column beside the stage, under the `question`.
pub fn column(ui: &mut Ui, cx: &PanelContext, question: &str) {
    let is_roomy = ui.available_width() >= 300.0 && ui.available_height() >= 480.0;
    let (heading, size) = if is_roomy { (27.0, 16.5) } else { (17.0, 14.0) };
    ui.spacing_mut().item_spacing.y = if is_roomy { 15.0 } else { 6.0 };
    ui.add(Label::new(widgets::strong(question, heading)).wrap());
    let id = Id::new("height under the lesson's text");
    let beneath = ui.data(|data| data.get_temp(id)).unwrap_or(0.0);
    let most = ui.available_height() - beneath - ui.spacing().item_spacing.y;
    reading(ui, cx, size, most);
    let height = ui.scope(|ui| controls(ui, cx, size)).response.rect.height();
    if (height - beneath).abs() > 0.5 {
        ui.data_mut(|data| data.insert_temp(id, height));
        ui.ctx().request_repaint();
    }
}

/// The lesson as a bar under the stage. It is as tall as the current passage, until it is unfolded to read the rest.
pub fn bar(ui: &mut Ui, cx: &PanelContext) {
    let (window, (_, (passage, _))) = (ui.ctx().viewport_rect().height(), remembered(ui, cx));
    let whole = passage.bottom - (passage.top - FADE).max(0.0);
    let folded = whole.min(window * MOST_OF_WINDOW);
    // The next step folds it again.
    let (id, now) = (Id::new("lesson unfolded at"), Some((cx.lab().entity, steps::next(cx))));
    let is_unfolded = ui.data(|data| data.get_temp(id)) == Some(now);
    ui.spacing_mut().item_spacing.y = 8.0;
    if passage.bottom > folded + 1.0 && fold_button(ui, is_unfolded).clicked() {
        ui.data_mut(|data| data.insert_temp(id, now.filter(|_| !is_unfolded)));
    }
    reading(ui, cx, 15.0, if is_unfolded { window * 0.55 } else { folded });
    controls(ui, cx, 15.0);
}

/// A line across the top of the bar. A finger can also hit the bar's margin above it.
fn fold_button(ui: &mut Ui, is_unfolded: bool) -> Response {
    let (rect, label) = (widgets::strip(ui, 4.0), if is_unfolded { "Show less ↓" } else { "Read back ↑" });
    let response = ui.interact(rect.expand2(vec2(0.0, 10.0)), Id::new("lesson's fold"), Sense::click());
    text::centred(ui.painter(), rect.center(), label, text::regular(12.0), Palette::of(ui).faint);
    widgets::name_button(&response, label);
    widgets::focus_ring(ui, &response);
    response
}

/// Where the current step's words, and the conclusion that follows them, lie in the whole text.
#[derive(Clone, Copy, Default, PartialEq)]
struct Passage {
    top: f32,
    /// Where its last paragraph begins.
    last: f32,
    bottom: f32,
}

impl Passage {
    /// How far to scroll a view of this `height`: to the end of the passage, but not past the start of its last paragraph.
    fn offset(self, height: f32) -> f32 {
        (self.bottom - height).min(self.last - FADE).max(0.0)
    }
}

/// The current passage as it was last drawn, and the offset and height that the text was last scrolled for.
fn remembered(ui: &Ui, cx: &PanelContext) -> (Id, (Passage, (f32, f32))) {
    let id = Id::new(("lesson's text", cx.lab().entity));
    (id, ui.data(|data| data.get_temp(id)).unwrap_or_default())
}

/// The text so far, in at most this `height`. It scrolls to each new passage.
fn reading(ui: &mut Ui, cx: &PanelContext, size: f32, height: f32) {
    let ((id, (known, scrolled_for)), height) = (remembered(ui, cx), height.max(LEAST_HEIGHT));
    ui.spacing_mut().scroll.fade.size = FADE;
    let mut area = ScrollArea::vertical().id_salt(id).max_height(height).min_scrolled_height(height);
    let wanted = (known.offset(height), height);
    if wanted != scrolled_for {
        area = area.vertical_scroll_offset(wanted.0);
    }
    let shown = area.show(ui, |ui| {
        let passage = Frame::new().inner_margin(Margin { right: GUTTER, ..Margin::ZERO });
        let passage = passage.show(ui, |ui| so_far(ui, cx, size)).inner;
        // A bar that holds only the current passage leaves the page keys to the stage.
        if height > ui.ctx().viewport_rect().height() * MOST_OF_WINDOW && !cx.interface().is_covered() {
            widgets::scroll_by_pages(ui, height);
        }
        widgets::reveal_focus(ui);
        passage
    });
    let passage = shown.inner;
    // Scrolling moves the text by fractions of a point, and that is no new passage.
    let moved = [passage.top - known.top, passage.last - known.last, passage.bottom - known.bottom];
    let is_new = moved.iter().any(|moved| moved.abs() > 1.5);
    ui.data_mut(|data| data.insert_temp(id, (if is_new { passage } else { known }, wanted)));
    if is_new {
        ui.ctx().request_repaint();
        // A bar that grows by a conclusion must not cover the curves that it is about.
        if steps::is_at_curves(cx) {
            cue::scroll_to(ui.ctx(), Subject::Curves);
        }
    }
}

/// The setup, and each step as far as the furthest that was taken, with the conclusions between them.
fn so_far(ui: &mut Ui, cx: &PanelContext, size: f32) -> Passage {
    ui.set_width(ui.available_width());
    let (lab, reached, origin) = (cx.lab(), conclusions::all(cx), ui.cursor().top());
    let (lesson, current) = (&lab.scene().lesson, steps::next(cx));
    let furthest = (0..lesson.steps.len()).rfind(|&index| lab.is_ticked(index)).map_or(0, |index| index + 1);
    let mut passage = Passage::default();
    for taken in 0..=furthest.max(current) {
        let here = |ui: &Ui| ui.cursor().top() - origin;
        let top = here(ui);
        match taken.checked_sub(1) {
            Some(index) => drop(step(ui, cx, index, taken == current, size)),
            None if lesson.setup.is_empty() => {}
            None => drop(ui.label(words::prose(&lesson.setup, &lab, Palette::of(ui), size))),
        }
        let mut last = top;
        for conclusion in reached.iter().filter(|conclusion| conclusion.after == taken) {
            last = here(ui);
            conclusion.show(ui, cx, size);
        }
        if taken == current {
            other_agents_note(ui, cx);
            sections(ui, cx);
            passage = Passage { top, last, bottom: here(ui) - ui.spacing().item_spacing.y };
        }
    }
    passage
}

/// The sections of the side panel that the current step speaks of.
fn sections(ui: &mut Ui, cx: &PanelContext) {
    for section in &cx.resource::<Hooks>().sections {
        let part = match section.id {
            SectionId::Equation => Part::Equation,
            SectionId::Game => Part::Game,
            _ => continue,
        };
        if cx.interface().shows(part) && (section.applies)(cx) {
            ui.scope(|ui| (section.show)(ui, cx));
        }
    }
}

fn controls(ui: &mut Ui, cx: &PanelContext, size: f32) {
    ui.spacing_mut().item_spacing.y = ui.spacing().item_spacing.y.max(8.0);
    settings::simple_controls(ui, cx);
    transport::simple_controls(ui, cx);
    let (steps, next) = (&cx.lab().scene().lesson.steps, steps::next(cx));
    let (caption, label) = match steps.get(next) {
        Some(step) => (format!("Step {} of {}", next + 1, steps.len()), words::plain(&step.say)),
        None if cx.interface().embed => return start_again_button(ui, cx),
        None => {
            let scene = scene_list::neighbour(cx, 1);
            (format!("Next: {}", scene.title), if scene.question.is_empty() { scene.title } else { scene.question })
        }
    };
    let button = next_button(ui, &caption, &label, size, !transport::is_training(cx));
    if button.on_hover_text("The key N does this too").clicked() {
        steps::take_next(cx);
    }
    let (is_over, has_edits) = (next == steps.len(), cx.resource::<LessonStatus>().has_own_edits);
    if is_over || has_edits {
        ui.horizontal_wrapped(|ui| {
            if is_over {
                start_again_button(ui, cx);
            }
            if has_edits {
                undo_button(ui, cx);
            }
        });
    }
}

/// The one button: a small `caption` over a `label` that may take several lines. It is in the accent colour if it `leads`.
fn next_button(ui: &mut Ui, caption: &str, label: &str, size: f32, leads: bool) -> Response {
    const ARROW: f32 = 24.0;
    let palette = Palette::of(ui);
    let padding = if size < 16.0 { vec2(12.0, 7.0) } else { vec2(16.0, 11.0) };
    let (fill, ink) = if leads { (palette.accent, palette.on_accent) } else { (palette.well, palette.ink) };
    let width = (ui.available_width() - 2.0 * padding.x - ARROW).max(40.0);
    let above = ui.painter().layout(caption.to_owned(), text::regular(12.0), ink, width);
    let words = ui.painter().layout(label.to_owned(), text::bold(size), ink, width);
    let height = above.size().y + 2.0 + words.size().y + 2.0 * padding.y;
    // Its id stays the same from step to step, so that the keyboard stays on it.
    let rect = widgets::strip(ui, height);
    let response = ui.interact(rect, Id::new("next step"), Sense::click());
    let painter = ui.painter();
    painter.rect_filled(rect, 12, if response.hovered() { mix(fill, ink, 0.1) } else { fill });
    painter.galley(rect.min + padding + (above.size().y + 2.0) * Vec2::Y, words, ink);
    painter.galley(rect.min + padding, above, ink);
    painter.text(rect.right_center() - padding.x * Vec2::X, Align2::RIGHT_CENTER, "→", text::bold(18.0), ink);
    if response.has_focus() {
        painter.rect_stroke(rect.shrink(3.0), 9, (1.5, ink), StrokeKind::Inside);
    }
    widgets::name_button(&response, &format!("{caption}. {label}"));
    response.on_hover_cursor(CursorIcon::PointingHand)
}
