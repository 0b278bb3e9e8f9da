//! The agents' latest scores, side by side.

use bevy_egui::egui::{Align2, Color32, Rect, Ui, pos2, vec2};

use super::{chart, context::PanelContext, widgets};
use crate::{
    experiment::{Metric, Run},
    plan::Score,
    render::{Palette, agent_colour, shapes, text},
    words::{count, counted},
};

pub fn show(ui: &mut Ui, cx: &PanelContext) {
    let (lab, palette, metric) = (cx.lab(), Palette::of(ui), chart::metric(cx));
    let marks = Vec::from_iter(lab.runs().map(|run| run.curve.last().map_or(0, |point| point.episode)));
    let (least, scored) = (marks.iter().copied().min().unwrap_or(0), marks.iter().copied().max().unwrap_or(0));
    ui.horizontal(|ui| {
        ui.label(widgets::strong(
            if lab.is_trained() {
                "Final result"
            } else if lab.is_untouched() {
                "Before training"
            } else {
                "So far"
            },
            14.0,
        ));
        let is_behind = lab.runs().any(|run| run.episodes() > scored);
        let (first, last) = (count(least), counted(scored, "episode"));
        let words = match (metric == Metric::TrainingReturn, least < scored, is_behind) {
            (true, true, _) => format!("after {first} to {last}"),
            (true, _, true) => format!("last scored after {last}"),
            (true, ..) => format!("after {last}"),
            (false, true, _) => format!("greedy policy after {first} to {last}"),
            (false, _, true) => format!("greedy policy last scored after {last}"),
            (false, ..) => format!("greedy policy after {last}"),
        };
        let font = text::fitted(ui.painter(), &words, text::regular(12.0), ui.available_width());
        ui.label(widgets::quiet(words).font(font));
    });

    let (room, count) = (ui.available_rect_before_wrap(), lab.runs().len());
    if count == 1 {
        let run = lab.run(0);
        return alone(ui, room, run, metric);
    }
    let columns = if count > 3 { 2 } else { 1 };
    let rows = count.div_ceil(columns);
    let room = Rect::from_center_size(
        room.center() - vec2(0.0, 4.0),
        vec2(room.width(), room.height().min(rows as f32 * 76.0)),
    );
    for ((agent, run), rect) in lab.runs().enumerate().zip(shapes::tiles(room, columns, rows, 8.0)) {
        let rect = rect.with_max_x(rect.right() - if agent % columns + 1 < columns { 12.0 } else { 0.0 });
        let Some(score) = run.curve.last().map(|point| point.score) else { continue };
        let (painter, colour) = (ui.painter().with_clip_rect(rect.expand(3.0)), agent_colour(agent, palette));
        let (large, is_roomy) = ((rect.height() * 0.48).clamp(13.0, 28.0), rect.height() > 44.0 && columns == 1);
        let base = if is_roomy { rect.center().y + 4.0 } else { rect.bottom() - 7.0 };
        let figure = painter.text(
            pos2(rect.right(), base + large * 0.1),
            Align2::RIGHT_BOTTOM,
            headline(run, metric),
            text::bold(large),
            colour,
        );
        let mut edge = figure.left() - 6.0;
        if is_roomy {
            edge = painter
                .text(pos2(edge, base - 1.0), Align2::RIGHT_BOTTOM, name(metric), text::regular(12.0), palette.faint)
                .left()
                - 6.0;
            let details =
                Vec::from_iter(others(score, metric).map(|(name, value)| format!("{name} {value}"))).join(" · ");
            painter.text(pos2(rect.left(), base + 12.0), Align2::LEFT_TOP, details, text::regular(12.0), palette.faint);
        }
        painter.with_clip_rect(rect.with_max_x(edge)).text(
            pos2(rect.left(), base - 1.0),
            Align2::LEFT_BOTTOM,
            &*run.agent.name,
            text::bold(14.0),
            colour,
        );
        rule(ui, Rect::from_x_y_ranges(rect.x_range(), base + 2.0..=base + 9.0), score, metric, colour);
    }
}

/// A single agent: its main score in large type, and the other scores in a row beneath.
fn alone(ui: &Ui, room: Rect, run: &Run, metric: Metric) {
    let Some(score) = run.curve.last().map(|point| point.score) else { return };
    let (painter, palette) = (ui.painter(), Palette::of(ui));
    let (colour, base) = (agent_colour(0, palette), pos2(room.left(), room.center().y - 10.0));
    let figure = painter.text(base, Align2::LEFT_BOTTOM, headline(run, metric), text::bold(40.0), colour);
    painter.text(
        figure.right_bottom() + vec2(8.0, -7.0),
        Align2::LEFT_BOTTOM,
        name(metric),
        text::regular(14.0),
        palette.faint,
    );
    rule(ui, Rect::from_min_size(base + vec2(0.0, 2.0), vec2(room.width(), 7.0)), score, metric, colour);
    for ((name, value), place) in others(score, metric).zip(shapes::tiles(room.with_min_y(base.y + 20.0), 3, 1, 8.0)) {
        let value = painter.text(place.min, Align2::LEFT_TOP, value, text::bold(19.0), palette.ink);
        painter.text(value.left_bottom(), Align2::LEFT_TOP, name, text::regular(12.0), palette.faint);
    }
}

/// A meter for a success rate. Other scores have no full mark, and get a plain line.
fn rule(ui: &Ui, rect: Rect, score: Score, metric: Metric, colour: Color32) {
    match score.success_rate.filter(|_| metric == Metric::Success) {
        Some(success) => widgets::meter(ui, rect, success as f32, colour),
        None => drop(ui.painter().hline(rect.x_range(), rect.center().y, (2.0, colour.gamma_multiply(0.35)))),
    }
}

fn headline(run: &Run, metric: Metric) -> String {
    metric.at(&run.curve, run.curve.len() - 1).map_or("–".to_owned(), |value| chart::reading(metric, value))
}

fn name(metric: Metric) -> &'static str {
    match metric {
        Metric::Success => "success",
        Metric::Return => "return",
        Metric::Steps => "steps",
        Metric::TrainingReturn => "return while exploring",
        Metric::Distance => "gap to Q*",
    }
}

/// The parts of `score` that the `headline` leaves out, with their names.
fn others(score: Score, headline: Metric) -> impl Iterator<Item = (&'static str, String)> {
    let parts = [
        (Metric::Success, score.success_rate),
        (Metric::Steps, Some(score.mean_steps)),
        (Metric::Return, Some(score.mean_return)),
    ];
    let parts = parts.into_iter().filter(move |part| part.0 != headline);
    parts.filter_map(|(metric, value)| Some((name(metric), chart::reading(metric, value?))))
}
