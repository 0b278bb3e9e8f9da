//! The agents' latest scores, side by side.

use bevy_egui::egui::{Align2, Color32, Rect, Ui, pos2, vec2};

use super::{chart, context::PanelContext, spoken, study, widgets};
use crate::{
    experiment::{Metric, Plot},
    plan::Score,
    render::{Palette, agent_colour, shapes, text},
    words::{count, plural},
};

/// One agent's result.
struct AgentResult {
    /// The value of the charted metric.
    value: Option<f64>,
    /// Further figures, each after its name.
    details: Vec<(String, String)>,
}

/// The card's title, what its figures rest on, and each agent's result.
type Results = (&'static str, String, Vec<AgentResult>);

/// The latest scores of the runs on the stage.
fn of_the_stage(cx: &PanelContext, metric: Metric) -> Results {
    let lab = cx.lab();
    let marks = Vec::from_iter(lab.runs().map(|run| run.curve.last().map_or(0, |point| point.episode)));
    let (least, scored) = (marks.iter().copied().min().unwrap_or(0), marks.iter().copied().max().unwrap_or(0));
    let title = match (lab.is_trained(), lab.is_untouched()) {
        (true, _) => "Final result",
        (false, true) => "Before training",
        (false, false) => "So far",
    };
    let is_behind = lab.runs().any(|run| run.episodes() > scored);
    let first = count(least);
    let is_greedy = (metric.is_score() || metric == Metric::Distance) && !lab.scene().learns_policies();
    let basis = match (is_greedy, least < scored, is_behind) {
        (false, true, _) => plural!(scored, "after {first} to 1 episode", "after {first} to {n} episodes"),
        (false, _, true) => plural!(scored, "last scored after 1 episode", "last scored after {n} episodes"),
        (false, ..) => plural!(scored, "after 1 episode", "after {n} episodes"),
        (true, true, _) => {
            plural!(scored, "greedy policy after {first} to 1 episode", "greedy policy after {first} to {n} episodes")
        }
        (true, _, true) => {
            plural!(scored, "greedy policy last scored after 1 episode", "greedy policy last scored after {n} episodes")
        }
        (true, ..) => plural!(scored, "greedy policy after 1 episode", "greedy policy after {n} episodes"),
    };
    let results = lab.runs().map(|run| AgentResult {
        value: metric.last(&run.curve),
        details: run.curve.last().map_or(Vec::new(), |point| others(point.score, metric)),
    });
    (title, basis, results.collect())
}

/// Where the curves over many seeds end.
fn over_seeds(cx: &PanelContext, metric: Metric) -> Results {
    let bands = study::bands(cx, metric);
    let results = bands.result.iter().map(|band| {
        let last = band.last().map(|point| point.1);
        let margin = last.map(|last| ("95% margin".to_owned(), format!("±{}", chart::reading(metric, last.margin))));
        AgentResult { value: last.map(|last| last.mean), details: Vec::from_iter(margin) }
    });
    ("At the end", bands.basis(), results.collect())
}

/// The best point of each line across a setting.
fn across(cx: &PanelContext, metric: Metric) -> Option<Results> {
    let across = study::across(cx, &chart::plot(cx).axis()?, metric).ok()?;
    let results = (0..across.result.lines.len()).map(|agent| {
        let best = across.result.best(agent, metric);
        let (key, line) = (&across.result.axis.key, &across.result.lines[agent].1);
        let is_flat = line.len() > 1 && line.iter().all(|point| point.1.mean == line[0].1.mean);
        let setting = best.map(|best| (format!("at {key}"), if is_flat { "of any size" } else { best.0 }.to_owned()));
        AgentResult { value: best.map(|best| best.1), details: Vec::from_iter(setting) }
    });
    Some(("At its best", across.basis(), results.collect()))
}

/// The results of the runs that the chart shows.
fn charted(cx: &PanelContext, metric: Metric) -> Results {
    match chart::plot(cx) {
        Plot::Seeds => over_seeds(cx, metric),
        _ => across(cx, metric).unwrap_or_else(|| of_the_stage(cx, metric)),
    }
}

/// What the results rest on, and a sentence for each agent.
pub fn in_words(cx: &PanelContext) -> (String, Vec<String>) {
    let metric = chart::metric(cx);
    let (title, basis, results) = charted(cx, metric);
    (format!("{title}: {basis}."), sentences(cx, &results, metric))
}

fn sentences(cx: &PanelContext, results: &[AgentResult], metric: Metric) -> Vec<String> {
    let sentences = cx.lab().runs().zip(results).map(|(run, result)| {
        let details = String::from_iter(result.details.iter().map(|(name, value)| format!(", {name} {value}")));
        match result.value {
            Some(value) => format!("{}: {} {}{details}.", run.agent.name, chart::reading(metric, value), metric.name()),
            None => format!("{}: no result yet.", run.agent.name),
        }
    });
    sentences.collect()
}

pub fn show(ui: &mut Ui, cx: &PanelContext) {
    let (lab, palette, metric) = (cx.lab(), Palette::of(ui), chart::metric(cx));
    let (title, basis, results) = charted(cx, metric);
    ui.horizontal(|ui| {
        ui.label(widgets::strong(title, 14.0));
        let font = text::fitted(ui.painter(), &basis, text::regular(12.0), ui.available_width());
        ui.label(widgets::quiet(basis).font(font));
    });

    let (room, count) = (ui.available_rect_before_wrap(), results.len());
    spoken::painted(ui, room, || sentences(cx, &results, metric).join(" "));
    if let [result] = &results[..] {
        return alone(ui, room, result, metric);
    }
    let columns = if count > 3 { 2 } else { 1 };
    let rows = count.div_ceil(columns);
    let room = Rect::from_center_size(
        room.center() - vec2(0.0, 4.0),
        vec2(room.width(), room.height().min(rows as f32 * 76.0)),
    );
    for ((agent, result), rect) in results.iter().enumerate().zip(shapes::tiles(room, columns, rows, 8.0)) {
        let rect = rect.with_max_x(rect.right() - if agent % columns + 1 < columns { 12.0 } else { 0.0 });
        let (painter, colour) = (ui.painter().with_clip_rect(rect.expand(3.0)), agent_colour(agent, palette));
        let (large, is_roomy) = ((rect.height() * 0.48).clamp(13.0, 28.0), rect.height() > 55.0 && columns == 1);
        let base = if is_roomy { rect.center().y + 4.0 } else { rect.bottom() - 7.0 };
        let at = pos2(rect.right(), base + large * 0.1);
        let figure = painter.text(at, Align2::RIGHT_BOTTOM, headline(result, metric), text::bold(large), colour);
        let mut edge = figure.left() - 6.0;
        if is_roomy {
            let at = pos2(edge, base - 1.0);
            edge =
                painter.text(at, Align2::RIGHT_BOTTOM, metric.name(), text::regular(12.0), palette.faint).left() - 6.0;
            let details =
                Vec::from_iter(result.details.iter().map(|(name, value)| format!("{name} {value}"))).join(" · ");
            painter.text(pos2(rect.left(), base + 12.0), Align2::LEFT_TOP, details, text::regular(12.0), palette.faint);
        }
        let (clipped, name) = (painter.with_clip_rect(rect.with_max_x(edge)), &lab.run(agent).agent.name);
        clipped.text(pos2(rect.left(), base - 1.0), Align2::LEFT_BOTTOM, name, text::bold(14.0), colour);
        underline(ui, Rect::from_x_y_ranges(rect.x_range(), base + 2.0..=base + 9.0), result, metric, colour);
    }
}

/// A single agent: its main score in large type, and the other scores in a row beneath.
fn alone(ui: &Ui, room: Rect, result: &AgentResult, metric: Metric) {
    let (painter, palette) = (ui.painter(), Palette::of(ui));
    let (colour, base) = (agent_colour(0, palette), pos2(room.left(), room.center().y - 10.0));
    let figure = painter.text(base, Align2::LEFT_BOTTOM, headline(result, metric), text::bold(40.0), colour);
    let beside = figure.right_bottom() + vec2(8.0, -7.0);
    painter.text(beside, Align2::LEFT_BOTTOM, metric.name(), text::regular(14.0), palette.faint);
    underline(ui, Rect::from_min_size(base + vec2(0.0, 2.0), vec2(room.width(), 7.0)), result, metric, colour);
    for ((name, value), place) in result.details.iter().zip(shapes::tiles(room.with_min_y(base.y + 20.0), 3, 1, 8.0)) {
        let value = painter.text(place.min, Align2::LEFT_TOP, value, text::bold(19.0), palette.ink);
        painter.text(value.left_bottom(), Align2::LEFT_TOP, name, text::regular(12.0), palette.faint);
    }
}

/// A meter for a share. Other scores have no full mark, and get a plain line.
fn underline(ui: &Ui, rect: Rect, result: &AgentResult, metric: Metric, colour: Color32) {
    match result.value.filter(|_| metric.is_share()) {
        Some(share) => widgets::meter(ui, rect, share as f32, colour),
        None => drop(ui.painter().hline(rect.x_range(), rect.center().y, (2.0, colour.gamma_multiply(0.35)))),
    }
}

fn headline(result: &AgentResult, metric: Metric) -> String {
    result.value.map_or("–".to_owned(), |value| chart::reading(metric, value))
}

/// The parts of `score` that the `headline` leaves out, with their names.
fn others(score: Score, headline: Metric) -> Vec<(String, String)> {
    let parts = [
        (Metric::Success, score.success_rate),
        (Metric::Steps, Some(score.mean_steps)),
        (Metric::Return, Some(score.mean_return)),
    ];
    let parts = parts.into_iter().filter(move |part| part.0 != headline);
    parts.filter_map(|(metric, value)| Some((metric.name().to_owned(), chart::reading(metric, value?)))).collect()
}
