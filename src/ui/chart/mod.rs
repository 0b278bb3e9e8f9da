//! Learning curves, with their bands and reference lines. The stage and studies both draw them here.

mod choices;

use bevy_egui::egui::{Color32, Rect, Stroke, Ui, Vec2b, pos2, vec2};
use egui_plot::{
    AxisHints, FilledArea, GridInput, GridMark, HLine, Line, LineStyle, Plot, PlotBounds, PlotPoint, Points, VLine,
};

use super::{
    context::PanelContext,
    hooks::{self, Level},
    spoken,
};
use crate::{
    experiment::{Across, Axis, Band, Estimate, Metric, Plot as Plotted},
    files::chart::{extra_widths, stretches},
    render::{Palette, agent_colour, text},
    words::{self, plural},
};
pub use choices::{choose_metric, choose_plot, metric, plot, plot_choice_width};

/// The height of a reference line's label.
const LABEL_HEIGHT: f32 = 14.0;

/// One line of a chart.
pub struct Curve {
    /// What pointing at it says.
    pub name: String,
    /// Its colour.
    pub colour: Color32,
    /// Its places along the chart, and its values there.
    pub band: Band,
    /// Whether it is an earlier result, kept for comparison.
    pub dashed: bool,
}

impl Curve {
    /// The curve of each agent of the scene, from its band.
    pub fn of_agents(ui: &Ui, cx: &PanelContext, bands: impl IntoIterator<Item = Band>) -> Vec<Self> {
        let curves = cx.lab().experiment.agents.iter().zip(bands).enumerate().map(|(index, (agent, band))| Self {
            name: agent.name.to_string(),
            colour: agent_colour(index, Palette::of(ui)),
            band,
            dashed: false,
        });
        curves.collect()
    }
}

/// What runs along a chart.
#[derive(Clone, Copy)]
pub enum Along<'a> {
    /// The episodes from 0 to `last`. A line marks the one that the stage has `reached`. Where the curves are of
    /// worlds that each seed draws anew, `best` is the mean of their best possible returns.
    Episodes { last: u64, reached: Option<u64>, best: Option<f64> },
    /// The values of a setting, evenly spaced.
    Setting(&'a Axis),
}

impl Along<'_> {
    fn last(self) -> f64 {
        match self {
            Self::Episodes { last, .. } => last.max(1) as f64,
            Self::Setting(axis) => (axis.values.len() - 1).max(1) as f64,
        }
    }

    fn tick(self, place: f64) -> String {
        match self {
            Self::Episodes { .. } if place == 0.0 => "episode 0".to_owned(),
            Self::Episodes { .. } => words::count(place as u64),
            Self::Setting(axis) => axis.values.get(place as usize).cloned().unwrap_or_default(),
        }
    }

    /// What pointing at a `value` at this `place` says.
    fn point(self, place: f64, value: &str) -> String {
        match self {
            Self::Episodes { .. } => plural!(place as u64, "{value} after 1 episode", "{value} after {n} episodes"),
            Self::Setting(axis) => format!("{value} at {} {}", axis.key, self.tick(place)),
        }
    }
}

/// How a `value` of `metric` reads.
pub fn reading(metric: Metric, value: f64) -> String {
    if metric.is_share() { words::percent(value) } else { text::figure(value) }
}

/// Fills the rest of `ui` with a line for each agent of the scene `across` a setting.
pub fn show_across(ui: &mut Ui, cx: &PanelContext, metric: Metric, across: Across) {
    let curves = Curve::of_agents(ui, cx, across.lines.into_iter().map(|line| line.1));
    show(ui, cx, metric, Along::Setting(&across.axis), &curves);
}

/// Fills the rest of `ui` with a chart of `curves`.
pub fn show(ui: &mut Ui, cx: &PanelContext, metric: Metric, along: Along, curves: &[Curve]) {
    let (palette, size, is_swept) = (Palette::of(ui), ui.available_size(), matches!(along, Along::Setting(_)));
    // The usual reference lines hold only for the world and the settings on the stage.
    let levels = match (along, metric) {
        (Along::Episodes { best: None, .. }, _) => levels(cx, metric),
        (Along::Episodes { best: Some(value), .. }, Metric::Return | Metric::TrainingReturn) => {
            vec![Level::best(value)]
        }
        _ => Vec::new(),
    };
    if size.min_elem() < 50.0 {
        return;
    }
    let ends = curves.iter().flat_map(|curve| &curve.band).map(|point| metric.band_ends(point.1));
    let ends =
        ends.chain(levels.iter().map(|level| (level.value, level.value))).reduce(|a, b| (a.0.min(b.0), a.1.max(b.1)));
    let (low, high) = match (metric, ends) {
        (_, None) => (0.0, 1.0),
        _ if metric.is_share() => (0.0, 1.0),
        (Metric::Distance | Metric::ValueError | Metric::TrainingSteps, Some((_, high))) if !is_swept => (0.0, high),
        (_, Some(ends)) => ends,
    };
    let (margin, last) = (if high - low > 1e-9 { (high - low) * 0.09 } else { 1.3 }, along.last());
    // A line at the very top needs room for its label.
    let headroom = (high - low + margin) * f64::from(LABEL_HEIGHT / (size.y - 40.0));
    let top = levels.iter().map(|level| level.value + headroom).fold(high + margin, f64::max);

    let rows = (size.y / 32.0).min(7.0);
    let tick = |across: bool| {
        let hints = if across {
            AxisHints::new_x().label_spacing(20.0..=21.0)
        } else {
            AxisHints::new_y().min_thickness(38.0).label_spacing(8.0..=9.0)
        };
        hints
            .formatter(move |mark, _| if across { along.tick(mark.value) } else { reading(metric, mark.value) })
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
        .x_grid_spacer(move |input| marks(&input, size.x / if is_swept { 48.0 } else { 95.0 }, 1.0))
        .y_grid_spacer(move |input| marks(&input, rows, 0.0))
        .custom_x_axes(vec![tick(true)])
        .custom_y_axes(vec![tick(false)])
        .label_formatter(move |hover| match hover {
            egui_plot::HoverPosition::NearDataPoint { plot_name, position, .. } if !plot_name.is_empty() => {
                Some(format!("{plot_name}\n{}", along.point(position.x, &reading(metric, position.y))))
            }
            _ => None,
        });

    let drawn = plot.show(ui, |plot| {
        let bounds = PlotBounds::from_min_max(
            [-last * if is_swept { 0.04 } else { 0.012 }, low - margin],
            [last * f64::from(1.0 + 22.0 / size.x), top],
        );
        plot.set_plot_bounds(bounds);
        let input = GridInput { bounds: (low - margin, top), base_step_size: 0.0 };
        for mark in marks(&input, rows, 0.0) {
            plot.hline(HLine::new("", mark.value).stroke(Stroke::new(1.0, palette.line)).allow_hover(false));
        }
        for level in &levels {
            let line = HLine::new("", level.value).stroke(Stroke::new(1.2, colour_of(level, palette)));
            plot.hline(line.style(LineStyle::dashed_dense()).allow_hover(false));
        }
        if let Along::Episodes { reached: Some(episode), .. } = along {
            plot.vline(VLine::new("", episode as f64).stroke(Stroke::new(1.2, palette.faint)).allow_hover(false));
        }
        let bands = Vec::from_iter(curves.iter().map(|curve| curve.band.as_slice()));
        for (index, extra) in extra_widths(&bands, high - low).into_iter().enumerate() {
            draw(plot, metric, &curves[index], &stretches(&bands, index, extra, high - low), is_swept);
        }
    });

    spoken::axes(ui, &drawn.response, || {
        let across = format!("A chart, from {} to {}", along.tick(0.0), along.tick(last));
        let curves = Vec::from_iter(curves.iter().filter_map(|curve| in_words(metric, along, curve))).join(" ");
        [across, format!("What its curves show: {}. {curves}", metric.name())]
    });

    if cx.lab().is_untouched() && self::plot(cx) == Plotted::Run && curves.iter().all(|curve| curve.band.len() < 2) {
        let hint = "Training draws the curves here".to_owned();
        let words = ui.painter().layout_no_wrap(hint, text::regular(13.0), palette.faint);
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

/// Where `curve` begins, is halfway and ends.
fn in_words(metric: Metric, along: Along, curve: &Curve) -> Option<String> {
    let last = curve.band.len().checked_sub(1)?;
    let mut places = vec![0, last / 2, last];
    places.dedup();
    let point = |index: usize| along.point(curve.band[index].0 as f64, &reading(metric, curve.band[index].1.mean));
    Some(format!("{}: {}.", curve.name, Vec::from_iter(places.into_iter().map(point)).join(", ")))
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

fn draw(
    plot: &mut egui_plot::PlotUi,
    metric: Metric,
    curve: &Curve,
    stretches: &[(&[(u64, Estimate)], f32)],
    has_dots: bool,
) {
    let episodes: Vec<f64> = curve.band.iter().map(|point| point.0 as f64).collect();
    if curve.band.len() > 1 && curve.band.iter().any(|point| point.1.margin > 0.0) {
        let (lows, highs): (Vec<f64>, Vec<f64>) = curve.band.iter().map(|point| metric.band_ends(point.1)).unzip();
        let fill = curve.colour.gamma_multiply(if curve.dashed { 0.1 } else { 0.2 });
        plot.add(
            FilledArea::new("", &episodes, &lows, &highs).fill_color(fill).stroke(Stroke::NONE).allow_hover(false),
        );
    }
    let points = |band: &[(u64, Estimate)]| Vec::from_iter(band.iter().map(|point| [point.0 as f64, point.1.mean]));
    let style = if curve.dashed { LineStyle::dashed_loose() } else { LineStyle::Solid };
    for &(stretch, extra) in stretches {
        plot.line(Line::new(&curve.name, points(stretch)).stroke(Stroke::new(2.4 + extra, curve.colour)).style(style));
    }
    let dots = if has_dots { &curve.band } else { &curve.band[curve.band.len().saturating_sub(1)..] };
    let radius = 3.8 + stretches.last().map_or(0.0, |last| last.1 / 2.0);
    plot.points(Points::new(&curve.name, points(dots)).radius(radius).color(curve.colour));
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
