//! Learning curves, with their bands and reference lines. The stage and studies both draw them here.

use bevy_egui::egui::{Color32, Rect, Stroke, Ui, Vec2b, pos2, vec2};
use egui_plot::{
    AxisHints, FilledArea, GridInput, GridMark, HLine, Line, LineStyle, Plot, PlotBounds, PlotPoint, Points,
};

use super::{
    context::PanelContext,
    hooks::{self, Level},
    interface::UiRequest,
    widgets,
};
use crate::{
    experiment::{Estimate, Metric},
    files::chart::{band_ends, extra_widths},
    render::{Palette, agent_colour, text},
    words,
};

/// The height of a reference line's label.
const LABEL_HEIGHT: f32 = 14.0;

/// One line of a chart.
pub struct Curve {
    /// What pointing at it says.
    pub name: String,
    /// Its colour.
    pub colour: Color32,
    /// Its episodes and values.
    pub band: Vec<(u64, Estimate)>,
    /// Whether it is an earlier result, kept for comparison.
    pub dashed: bool,
}

fn is_on_offer(cx: &PanelContext, metric: Metric) -> bool {
    let experiment = &cx.lab().experiment;
    match metric {
        Metric::Success => experiment.world.description.words.is_some(),
        Metric::Distance => experiment.agents.iter().any(|agent| agent.exact.is_some()),
        _ => true,
    }
}

/// What the charts show: the person's choice, or else the lesson's.
pub fn metric(cx: &PanelContext) -> Metric {
    let preferred = [cx.interface().metric, cx.lab().scene().lesson.chart, Some(Metric::Success)];
    preferred.into_iter().flatten().find(|&metric| is_on_offer(cx, metric)).unwrap_or(Metric::Return)
}

/// Lets the person choose among the metrics that this scene has, and gives the one chosen.
pub fn choose_metric(ui: &mut Ui, cx: &PanelContext) -> Metric {
    let short = ui.available_width() < 420.0;
    let label = |metric: Metric| match metric {
        Metric::Success => "Success",
        Metric::Return => "Return",
        Metric::Steps => "Steps",
        Metric::TrainingReturn if short => "Exploring",
        Metric::TrainingReturn => "While exploring",
        Metric::Distance if short => "Q*",
        Metric::Distance => "Gap to Q*",
    };
    let options: Vec<(Metric, &str)> = Metric::ALL
        .into_iter()
        .filter(|&metric| is_on_offer(cx, metric))
        .map(|metric| (metric, label(metric)))
        .collect();
    let mut metric = metric(cx);
    if widgets::segmented(ui, &mut metric, &options, None) {
        cx.send(UiRequest::Metric(Some(metric)));
    }
    metric
}

/// How a `value` of `metric` reads.
pub fn reading(metric: Metric, value: f64) -> String {
    if metric == Metric::Success { words::percent(value) } else { text::figure(value) }
}

/// Fills the rest of `ui` with a chart of `curves`, from episode 0 to `last`.
pub fn show(ui: &mut Ui, cx: &PanelContext, metric: Metric, last: u64, curves: &[Curve]) {
    let (palette, levels, size) = (Palette::of(ui), levels(cx, metric), ui.available_size());
    if size.min_elem() < 50.0 {
        return;
    }
    let ends = curves.iter().flat_map(|curve| &curve.band).map(|point| band_ends(metric, point.1));
    let ends =
        ends.chain(levels.iter().map(|level| (level.value, level.value))).reduce(|a, b| (a.0.min(b.0), a.1.max(b.1)));
    let (low, high) = match (metric, ends) {
        (Metric::Success, _) | (_, None) => (0.0, 1.0),
        (Metric::Distance, Some((_, high))) => (0.0, high),
        (_, Some(ends)) => ends,
    };
    let (margin, last) = (if high - low > 1e-9 { (high - low) * 0.09 } else { 1.3 }, last.max(1) as f64);
    // A line at the very top needs room for its label.
    let headroom = (high - low + margin) * f64::from(LABEL_HEIGHT / (size.y - 40.0));
    let top = levels.iter().map(|level| level.value + headroom).fold(high + margin, f64::max);

    let rows = (size.y / 32.0).min(7.0);
    let tick = |across: bool, format: fn(Metric, f64) -> String| {
        let hints = if across {
            AxisHints::new_x().label_spacing(20.0..=21.0)
        } else {
            AxisHints::new_y().min_thickness(38.0).label_spacing(8.0..=9.0)
        };
        hints
            .formatter(move |mark, _| format(metric, mark.value))
            .tick_label_color(palette.faint)
            .tick_label_font(text::regular(11.5))
    };
    let plot = Plot::new("curves")
        .width(size.x)
        .height(size.y)
        .min_size(vec2(10.0, 10.0))
        .sense(bevy_egui::egui::Sense::hover())
        .allow_zoom(false)
        .allow_drag(false)
        .allow_scroll(false)
        .allow_boxed_zoom(false)
        .allow_axis_zoom_drag(false)
        .show_background(false)
        .show_crosshair(false)
        .show_grid(Vec2b::FALSE)
        .x_grid_spacer(move |input| marks(&input, size.x / 95.0, 1.0))
        .y_grid_spacer(move |input| marks(&input, rows, 0.0))
        .custom_x_axes(vec![tick(true, |_, episode| {
            if episode == 0.0 { "episode 0".to_owned() } else { words::count(episode as u64) }
        })])
        .custom_y_axes(vec![tick(false, reading)])
        .label_formatter(move |hover| match hover {
            egui_plot::HoverPosition::NearDataPoint { plot_name, position, .. } if !plot_name.is_empty() => {
                Some(format!(
                    "{plot_name}\n{} after {}",
                    reading(metric, position.y),
                    words::counted(position.x as u64, "episode")
                ))
            }
            _ => None,
        });

    let drawn = plot.show(ui, |plot| {
        let bounds =
            PlotBounds::from_min_max([-last * 0.012, low - margin], [last * f64::from(1.0 + 22.0 / size.x), top]);
        plot.set_plot_bounds(bounds);
        let input = GridInput { bounds: (low - margin, top), base_step_size: 0.0 };
        for mark in marks(&input, rows, 0.0) {
            plot.hline(HLine::new("", mark.value).stroke(Stroke::new(1.0, palette.line)).allow_hover(false));
        }
        for level in &levels {
            plot.hline(
                HLine::new("", level.value)
                    .stroke(Stroke::new(1.2, colour_of(level, palette)))
                    .style(LineStyle::dashed_dense())
                    .allow_hover(false),
            );
        }
        let extra = extra_widths(&Vec::from_iter(curves.iter().map(|curve| curve.band.as_slice())), high - low);
        curves.iter().zip(extra).for_each(|(curve, extra)| draw(plot, metric, curve, extra));
    });

    if cx.lab().is_untouched() && curves.iter().all(|curve| curve.band.len() < 2) {
        let words = ui.painter().layout_no_wrap(
            "Training draws the curves here".to_owned(),
            text::regular(13.0),
            palette.faint,
        );
        text::tag(ui.painter(), drawn.response.rect.lerp_inside(vec2(0.5, 0.62)), words, palette.card);
    }

    // No curve rises above a best result, so labels go above their lines. One that would overlap moves left.
    let mut taken: Vec<Rect> = Vec::new();
    for level in &levels {
        let y = drawn.transform.position_from_point(&PlotPoint::new(0.0, level.value)).y - LABEL_HEIGHT / 2.0 - 4.5;
        let beside = taken.iter().filter(|other| (other.center().y - y).abs() < LABEL_HEIGHT);
        let right = beside.map(|other| other.left() - 12.0).fold(drawn.response.rect.right() - 4.0, f32::min);
        let words = format!("{} {}", level.label, reading(metric, level.value));
        let words = ui.painter().layout_no_wrap(words, text::regular(11.0), colour_of(level, palette));
        if right - words.size().x > drawn.response.rect.left() {
            let centre = pos2(right - words.size().x / 2.0, y);
            taken.push(text::tag(ui.painter(), centre, words, palette.card.gamma_multiply(0.8)));
        }
    }
}

/// The reference lines. An agent's own line is left out where it equals the best possible.
fn levels(cx: &PanelContext, metric: Metric) -> Vec<Level> {
    let mut levels = hooks::levels(cx, metric);
    let best = levels.iter().find(|level| level.agent.is_none()).map(|level| reading(metric, level.value));
    levels.retain(|level| level.agent.is_none() || Some(reading(metric, level.value)) != best);
    levels
}

fn colour_of(level: &Level, palette: &Palette) -> Color32 {
    level.agent.map_or(palette.faint, |agent| agent_colour(agent, palette))
}

fn draw(plot: &mut egui_plot::PlotUi, metric: Metric, curve: &Curve, extra_width: f32) {
    let episodes: Vec<f64> = curve.band.iter().map(|point| point.0 as f64).collect();
    if curve.band.len() > 1 && curve.band.iter().any(|point| point.1.margin > 0.0) {
        let (lows, highs): (Vec<f64>, Vec<f64>) = curve.band.iter().map(|point| band_ends(metric, point.1)).unzip();
        let fill = curve.colour.gamma_multiply(if curve.dashed { 0.1 } else { 0.2 });
        plot.add(
            FilledArea::new("", &episodes, &lows, &highs).fill_color(fill).stroke(Stroke::NONE).allow_hover(false),
        );
    }
    let points: Vec<[f64; 2]> = curve.band.iter().map(|point| [point.0 as f64, point.1.mean]).collect();
    let end = Points::new(&curve.name, Vec::from_iter(points.last().copied()))
        .radius(3.8 + extra_width / 2.0)
        .color(curve.colour);
    let style = if curve.dashed { LineStyle::dashed_loose() } else { LineStyle::Solid };
    plot.line(Line::new(&curve.name, points).stroke(Stroke::new(2.4 + extra_width, curve.colour)).style(style));
    plot.points(end);
}

/// At most about `count` round values across an axis, no closer than `least`.
fn marks(input: &GridInput, count: f32, least: f64) -> Vec<GridMark> {
    let (low, high) = input.bounds;
    let rough = ((high - low) / f64::from(count.max(2.0))).max(least);
    let unit = 10f64.powf(rough.log10().floor());
    let step_size = [1.0, 2.0, 2.5, 5.0]
        .into_iter()
        .map(|factor| factor * unit)
        .find(|&step| step >= rough * 0.8 && (step % 1.0 == 0.0 || least == 0.0));
    let step_size = step_size.unwrap_or(10.0 * unit);
    let steps = (low / step_size).ceil() as i64..=(high / step_size).floor() as i64;
    steps.take(50).map(|step| GridMark { value: step as f64 * step_size, step_size }).collect()
}
