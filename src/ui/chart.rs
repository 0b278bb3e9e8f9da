//! Learning curves, with their bands and reference lines. The stage and studies both draw them here.

use bevy::prelude::World;
use bevy_egui::egui::{Align2, Color32, Stroke, Ui, Vec2b, pos2, vec2};
use egui_plot::{
    AxisHints, FilledArea, GridInput, GridMark, HLine, Line, LineStyle, Plot, PlotBounds, PlotPoint, Points,
};

use super::{access::Access, hooks, widgets};
use crate::{
    experiment::{Estimate, Metric},
    files::chart::band_ends,
    render::{Palette, agent_colour, text},
    words,
};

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

fn is_on_offer(world: &World, metric: Metric) -> bool {
    let experiment = &world.lab().experiment;
    match metric {
        Metric::Success => experiment.world.description.words.is_some(),
        Metric::Distance => experiment.agents.iter().any(|agent| agent.exact.is_some()),
        _ => true,
    }
}

/// What the charts show: the person's choice, or else the lesson's.
pub fn metric(world: &World) -> Metric {
    let wishes = [world.interface().metric, world.lab().scene().lesson.chart, Some(Metric::Success)];
    wishes.into_iter().flatten().find(|&metric| is_on_offer(world, metric)).unwrap_or(Metric::Return)
}

/// Lets the person choose among the metrics that this scene has, and gives the one chosen.
pub fn choose_metric(ui: &mut Ui, world: &mut World) -> Metric {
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
        .filter(|&metric| is_on_offer(world, metric))
        .map(|metric| (metric, label(metric)))
        .collect();
    let mut metric = metric(world);
    if widgets::segmented(ui, &mut metric, &options, None) {
        world.interface_mut().metric = Some(metric);
    }
    metric
}

/// How a `value` of `metric` reads.
pub fn reading(metric: Metric, value: f64) -> String {
    if metric == Metric::Success { words::percent(value) } else { text::figure(value) }
}

/// Fills the rest of `ui` with a chart of `curves`, from episode 0 to `last`.
pub fn show(ui: &mut Ui, world: &World, metric: Metric, last: u64, curves: &[Curve]) {
    let (palette, levels, size) = (Palette::of(ui), hooks::levels(world, metric), ui.available_size());
    if size.min_elem() < 50.0 {
        return;
    }
    let ends = curves.iter().flat_map(|curve| &curve.band).map(|point| band_ends(metric, point.1));
    let ends =
        ends.chain(levels.iter().map(|level| (level.value, level.value))).reduce(|a, b| (a.0.min(b.0), a.1.max(b.1)));
    let (low, high) = ends.filter(|_| metric != Metric::Success).unwrap_or((0.0, 1.0));
    let (margin, last) = (if high - low > 1e-9 { (high - low) * 0.09 } else { 1.3 }, last.max(1) as f64);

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
        .y_grid_spacer(move |input| marks(&input, (size.y / 36.0).min(7.0), 0.0))
        .custom_x_axes(vec![tick(true, |_, episode| words::count(episode as u64))])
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
        let bounds = PlotBounds::from_min_max([-last * 0.012, low - margin], [last * 1.05, high + margin]);
        plot.set_plot_bounds(bounds);
        let input = GridInput { bounds: (low - margin, high + margin), base_step_size: 0.0 };
        for mark in marks(&input, (size.y / 36.0).min(7.0), 0.0) {
            plot.hline(HLine::new("", mark.value).stroke(Stroke::new(1.0, palette.line)).allow_hover(false));
        }
        for level in &levels {
            let colour = level.agent.map_or(palette.faint, |agent| agent_colour(agent, palette));
            plot.hline(
                HLine::new("", level.value)
                    .stroke(Stroke::new(1.2, colour))
                    .style(LineStyle::dashed_dense())
                    .allow_hover(false),
            );
        }
        curves.iter().for_each(|curve| draw(plot, metric, curve));
    });

    // Labels stand under their lines, and step to the left past one another.
    let mut right = drawn.response.rect.right() - 2.0;
    for level in &levels {
        let y = drawn.transform.position_from_point(&PlotPoint::new(0.0, level.value)).y;
        let (align, y) = if y > drawn.response.rect.center().y {
            (Align2::RIGHT_BOTTOM, y - 3.0)
        } else {
            (Align2::RIGHT_TOP, y + 3.0)
        };
        let colour = level.agent.map_or(palette.faint, |agent| agent_colour(agent, palette));
        let words = ui.painter().layout_no_wrap(
            format!("{} {}", level.label, reading(metric, level.value)),
            text::regular(11.0),
            colour,
        );
        let rect = align.anchor_size(pos2(right, y), words.size());
        if rect.left() > drawn.response.rect.left() {
            ui.painter().rect_filled(rect.expand2(vec2(3.0, 0.0)), 3, palette.card.gamma_multiply(0.8));
            ui.painter().galley(rect.min, words, colour);
            right = rect.left() - 12.0;
        }
    }
}

fn draw(plot: &mut egui_plot::PlotUi, metric: Metric, curve: &Curve) {
    let episodes: Vec<f64> = curve.band.iter().map(|point| point.0 as f64).collect();
    if curve.band.len() > 1 && curve.band.iter().any(|point| point.1.margin > 0.0) {
        let (lows, highs): (Vec<f64>, Vec<f64>) = curve.band.iter().map(|point| band_ends(metric, point.1)).unzip();
        let fill = curve.colour.gamma_multiply(if curve.dashed { 0.1 } else { 0.2 });
        plot.add(
            FilledArea::new("", &episodes, &lows, &highs).fill_color(fill).stroke(Stroke::NONE).allow_hover(false),
        );
    }
    let points: Vec<[f64; 2]> = curve.band.iter().map(|point| [point.0 as f64, point.1.mean]).collect();
    let end = Points::new(&curve.name, Vec::from_iter(points.last().copied())).radius(3.8).color(curve.colour);
    let style = if curve.dashed { LineStyle::dashed_loose() } else { LineStyle::Solid };
    plot.line(Line::new(&curve.name, points).stroke(Stroke::new(2.4, curve.colour)).style(style));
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
