//! One scene on the map of the course: its picture, name and question, and how far its lesson has come.

use bevy_egui::egui::{
    Align2, CursorIcon, Painter, Pos2, Rect, Response, Sense, Stroke, StrokeKind, TextFormat, Ui, text::LayoutJob, vec2,
};

use super::pictures::{self, Pictures};
use crate::{
    render::{Palette, text},
    sim::Unopened,
    ui::{context::PanelContext, scene_list::Entry, widgets},
};

pub const LEAST_WIDTH: f32 = 150.0;
const MARGIN: f32 = 9.0;
/// The height of the words under the picture.
const WORDS: f32 = 76.0;

/// How many of a lesson's steps have been taken, and how many it has.
#[derive(Clone, Copy, Default)]
pub struct Progress(usize, usize);

impl Progress {
    pub fn of(cx: &PanelContext, entry: &Entry) -> Self {
        if let Some(work) = cx.resource::<Unopened>().iter().find(|work| work.slot == entry.slot) {
            let (ticked, steps) = (work.ticked.get(&work.scene.lesson.id), work.scene.lesson.steps.len());
            return Self(ticked.map_or(0, |ticked| ticked.range(..steps).count()), steps);
        }
        let open = cx.labs().find(|lab| lab.slot == entry.slot);
        open.map_or_else(Self::default, |lab| Self(lab.ticks(), lab.scene().lesson.steps.len()))
    }

    pub fn is_done(self) -> bool {
        self.0 > 0 && self.0 == self.1
    }
}

/// The height of a card of this `width`.
pub fn height(width: f32) -> f32 {
    ((width - 2.0 * MARGIN) * pictures::SIZE.y / pictures::SIZE.x + MARGIN + WORDS).round()
}

pub fn show(ui: &mut Ui, cx: &PanelContext, rect: Rect, entry: &Entry, source: &str) -> Response {
    let response = ui.interact(rect, ui.id().with(&entry.slot), Sense::click());
    widgets::name_button(&response, &format!("{}. {}", entry.title, entry.question));
    if !ui.is_rect_visible(rect) {
        return response;
    }
    let (palette, painter) = (Palette::of(ui), ui.painter().with_clip_rect(rect.expand(1.0)));
    let outline = match (entry.slot == cx.lab().slot, response.hovered()) {
        (true, _) => Stroke::new(2.0, palette.accent),
        (_, true) => Stroke::new(1.5, palette.faint),
        _ => Stroke::new(1.0, palette.line),
    };
    painter.rect(rect, 10, palette.card, outline, StrokeKind::Inside);
    let (picture, words) = rect.shrink(MARGIN).split_top_bottom_at_y(rect.bottom() - WORDS);
    if !cx.state_mut::<Pictures>().draw(ui, cx, picture, &entry.slot) {
        painter.rect_filled(picture, 6, palette.page);
    }

    let mut name = words.left_top() + vec2(0.0, 14.0);
    if let Some(key) = entry.key {
        widgets::key_cap(&painter, name + vec2(7.5, 0.0), key, palette.faint);
        name.x += 21.0;
    }
    text::within(
        &painter,
        name,
        Align2::LEFT_CENTER,
        &entry.title,
        text::bold(13.5),
        words.right() - name.x,
        palette.ink,
    );
    let mut question =
        LayoutJob::single_section(entry.question.clone(), TextFormat::simple(text::regular(11.5), palette.ink));
    (question.wrap.max_width, question.wrap.max_rows) = (words.width(), 2);
    painter.galley(words.left_top() + vec2(0.0, 25.0), painter.layout_job(question), palette.ink);
    let foot = words.left_bottom() - vec2(0.0, 4.0);
    painter.text(foot, Align2::LEFT_CENTER, source, text::regular(11.0), palette.faint);
    progress(&painter, foot + vec2(words.width(), 0.0), Progress::of(cx, entry), palette);
    widgets::focus_ring(ui, &response);
    response.on_hover_cursor(CursorIcon::PointingHand)
}

/// Ends at `right`.
fn progress(painter: &Painter, right: Pos2, progress: Progress, palette: &Palette) {
    let (words, colour) = match progress {
        Progress(0, _) => return,
        _ if progress.is_done() => ("✓ Done".to_owned(), palette.good),
        Progress(taken, steps) => (format!("{taken} of {steps}"), palette.accent),
    };
    painter.text(right, Align2::RIGHT_CENTER, words, text::bold(11.0), colour);
}
