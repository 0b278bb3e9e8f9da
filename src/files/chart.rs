//! A study's curves as an SVG chart, fit to hand in.

use std::error::Error;

use plotters::{
    element::DashedPathElement,
    prelude::*,
    style::text_anchor::{HPos, Pos, VPos},
};

use super::text::for_xml;
use crate::{
    experiment::{Across, Axis, Band, Estimate, Metric, Scene, Summary},
    words,
};

/// The agents' colours, which colour-blind people can tell apart. The window uses them too.
pub const COLOURS: [[u8; 3]; 8] = [
    [226, 122, 22],
    [48, 110, 214],
    [176, 78, 170],
    [16, 146, 118],
    [200, 60, 66],
    [128, 112, 30],
    [84, 176, 226],
    [110, 116, 128],
];
/// The most curves on a chart: more could not be told apart.
pub const MAX_CURVES: usize = COLOURS.len();

pub(super) const INK: RGBColor = RGBColor(36, 41, 51);
pub(super) const FAINT: RGBColor = RGBColor(104, 112, 126);
const LEGEND_ROW: u32 = 26;

/// What a chart shows.
struct Chart<'a> {
    scene: &'a Scene,
    metric: Metric,
    caption: String,
    /// The setting along the chart. Without one, that is episodes.
    axis: Option<&'a Axis>,
    /// At most [`MAX_CURVES`].
    lines: Vec<Line>,
}

struct Line {
    name: String,
    band: Band,
    /// What the legend says after the name.
    result: String,
    is_pinned: bool,
}

/// A chart of `metric` for the first [`MAX_CURVES`] of `summaries`, each a mean within its confidence band.
pub fn svg(scene: &Scene, metric: Metric, summaries: &[&Summary]) -> String {
    svg_with_pins(scene, metric, summaries, summaries.len())
}

/// The same for summaries that are `ranked`. The best are charted in the scene's order, so that an agent has the same
/// colour as in the window.
pub fn svg_of_best(scene: &Scene, metric: Metric, ranked: &[Summary]) -> String {
    let mut charted = Vec::from_iter(ranked);
    charted[..ranked.len().min(MAX_CURVES)].sort_by_key(|summary| scene.agent(&summary.agent).ok());
    svg(scene, metric, &charted)
}

/// The same, where all but the first so many `live` summaries are earlier results. These are dashed, as in the window.
pub fn svg_with_pins(scene: &Scene, metric: Metric, summaries: &[&Summary], live: usize) -> String {
    let lines = summaries.iter().take(MAX_CURVES).enumerate().map(|(index, summary)| {
        let band = summary.band(metric);
        let result = band.last().map_or(String::new(), |point| format!("ends at {}", metric.reading(point.1.mean)));
        Line { name: summary.agent.to_string(), band, result, is_pinned: index >= live }
    });
    let mut caption = seeds(summaries);
    if summaries.len() > MAX_CURVES {
        caption += &format!(". The best {MAX_CURVES} of {} settings", summaries.len());
    }
    Chart { scene, metric, caption, axis: None, lines: lines.collect() }.svg()
}

/// A chart of `metric` across the setting called `key`, for the first [`MAX_CURVES`] lines that [`Across::of`] finds.
pub fn svg_across(scene: &Scene, metric: Metric, key: &str, summaries: &[&Summary]) -> String {
    let across = Across::of(key, metric, summaries.iter().copied());
    let lines = across.lines.iter().take(MAX_CURVES).enumerate().map(|(index, (name, band))| {
        let best = |(value, mean)| format!("best {} at {key} {}", metric.reading(mean), printable(value, 24));
        let name = if name.is_empty() { "agent" } else { name }.to_owned();
        let result = across.best(index, metric).map_or(String::new(), best);
        Line { name, band: band.clone(), result, is_pinned: false }
    });
    let mut caption = format!("Averaged over all episodes. {}", seeds(summaries));
    if across.lines.len() > MAX_CURVES {
        caption += &format!(". The first {MAX_CURVES} of {}", across.lines.len());
    }
    Chart { scene, metric, caption, axis: Some(&across.axis), lines: lines.collect() }.svg()
}

impl Chart<'_> {
    fn svg(&self) -> String {
        let mut text = String::new();
        draw(&mut text, self).expect("drawing into memory does not fail");
        text
    }
}

/// How much wider than usual each of `bands` is drawn, so that it shows on both sides of later ones that would hide it.
/// The chart covers values over this `span`.
pub fn extra_widths(bands: &[&[(u64, Estimate)]], span: f64) -> Vec<f32> {
    let mut layers = vec![0u8; bands.len()];
    for (index, band) in bands.iter().enumerate().rev() {
        let hides = |&later: &usize| {
            band.iter().filter(|point| is_covered(point, bands[later], span)).count() >= (band.len() / 3).max(2)
        };
        layers[index] = (index + 1..bands.len()).filter(hides).map(|later| layers[later] + 1).max().unwrap_or(0);
    }
    let step = (12.0 / f32::from(layers.iter().copied().max().unwrap_or(0).max(1))).min(3.5);
    layers.into_iter().map(|layer| f32::from(layer) * step).collect()
}

/// The curve at `index` among the `bands` in stretches, each with how much wider it is drawn: by its `extra` width
/// where a later curve hides it, and elsewhere by 0.
pub fn stretches<'a>(
    bands: &[&'a [(u64, Estimate)]],
    index: usize,
    extra: f32,
    span: f64,
) -> Vec<(&'a [(u64, Estimate)], f32)> {
    let is_hidden = |ends: &[(u64, Estimate)]| {
        bands[index + 1..].iter().any(|later| ends.iter().all(|point| is_covered(point, later, span)))
    };
    let (band, mut first) = (bands[index], 0);
    let segments = Vec::from_iter(band.windows(2).map(|ends| if is_hidden(ends) { extra } else { 0.0 }));
    let stretches = segments.chunk_by(|a, b| a == b).map(|same| {
        first += same.len();
        (&band[first - same.len()..=first], same[0])
    });
    stretches.collect()
}

/// Whether the line of a `later` curve passes through `point`, on a chart that covers values over this `span`.
fn is_covered(point: &(u64, Estimate), later: &[(u64, Estimate)], span: f64) -> bool {
    mean_at(later, point.0).is_some_and(|mean| (mean - point.1.mean).abs() <= span / 200.0)
}

/// The height of a curve's line at `episode`, if it reaches that far.
fn mean_at(band: &[(u64, Estimate)], episode: u64) -> Option<f64> {
    let next = band.partition_point(|point| point.0 < episode).max(1);
    let (from, to) = band.get(next - 1).zip(band.get(next)).filter(|pair| pair.0.0 <= episode)?;
    let share = (episode - from.0) as f64 / (to.0 - from.0).max(1) as f64;
    Some(from.1.mean + share * (to.1.mean - from.1.mean))
}

fn draw(text: &mut String, Chart { scene, metric, caption, axis, lines }: &Chart) -> Result<(), Box<dyn Error>> {
    let (metric, bands) = (*metric, Vec::from_iter(lines.iter().map(|line| line.band.as_slice())));
    let ends = bands.iter().copied().flatten().map(|point| metric.band_ends(point.1));
    let ends = ends.reduce(|a, b| (a.0.min(b.0), a.1.max(b.1))).unwrap_or_default();
    let (low, high) = if metric.is_share() { (0.0, 1.0) } else { ends };
    let margin = if high > low { (high - low) * 0.03 } else { 1.0 };
    let last = bands.iter().copied().flatten().map(|point| point.0).max().unwrap_or(0).max(1);

    let legend_height = LEGEND_ROW * lines.len() as u32 + 28;
    let page = SVGBackend::with_string(text, (960, 560 + legend_height)).into_drawing_area();
    page.fill(&WHITE)?;
    let font = |size: u32, colour: &RGBColor| {
        ("sans-serif", size).into_font().color(colour).pos(Pos::new(HPos::Left, VPos::Center))
    };
    page.draw_text(&printable(scene.heading(), 70), &font(28, &INK), (24, 28))?;
    page.draw_text(caption, &font(18, &FAINT), (24, 56))?;

    let (plot, legend) = page.split_vertically(560);
    let mut chart = ChartBuilder::on(&plot)
        .margin_top(80)
        .margin_left(16)
        .margin_right(48)
        .x_label_area_size(56)
        .y_label_area_size(84)
        .build_cartesian_2d(0.0..last as f64, low - margin..high + margin)?;
    let tick = |&value: &f64| if metric.is_share() { words::percent(value) } else { words::decimal(value, 6) };
    let place = |&place: &f64| match axis {
        Some(axis) => axis.values.get(place.round() as usize).map_or(String::new(), |value| printable(value, 14)),
        None => words::count(place.round() as u64),
    };
    chart
        .configure_mesh()
        // The axes must be floats. With integers and no light lines, plotters never returns.
        .max_light_lines(0)
        .x_labels(last.min(10) as usize + 1)
        .x_label_formatter(&place)
        .bold_line_style(RGBColor(228, 231, 236))
        .axis_style(FAINT)
        .label_style(("sans-serif", 17).into_font().color(&FAINT))
        .axis_desc_style(("sans-serif", 19).into_font().color(&INK))
        .y_label_formatter(&tick)
        .x_desc(axis.map_or("Episodes of training", |axis| &axis.key))
        .y_desc(printable(&scene.metric_title(metric), 60))
        .draw()?;

    let colour = |index: usize| RGBColor(COLOURS[index][0], COLOURS[index][1], COLOURS[index][2]);
    let crowded = lines.len() > 3;
    for (index, band) in bands.iter().enumerate() {
        let lower = band.iter().map(|&(episode, estimate)| (episode as f64, metric.band_ends(estimate).0));
        let upper = band.iter().rev().map(|&(episode, estimate)| (episode as f64, metric.band_ends(estimate).1));
        let tint = colour(index).mix(if crowded { 0.08 } else { 0.16 });
        chart.draw_series([Polygon::new(lower.chain(upper).collect::<Vec<_>>(), tint)])?;
    }
    let name = |line: &Line| printable(&line.name, 76) + if line.is_pinned { " (pinned)" } else { "" };
    let (names, extra) = (Vec::from_iter(lines.iter().map(name)), extra_widths(&bands, high - low));
    let longest = names.iter().map(|name| name.chars().count()).max().unwrap_or(0) as i32;
    for (index, (name, Line { result, is_pinned, .. })) in names.iter().zip(lines).enumerate() {
        let style = |extra: f32| colour(index).stroke_width(3 + extra.round() as u32);
        for (stretch, extra) in stretches(&bands, index, extra[index], high - low) {
            let means = stretch.iter().map(|point| (point.0 as f64, point.1.mean));
            if *is_pinned {
                chart.draw_series(DashedLineSeries::new(means, 9, 5, style(extra)))?;
            } else {
                chart.draw_series(LineSeries::new(means, style(extra)))?;
            }
        }
        let y = (index as u32 * LEGEND_ROW + 26) as i32;
        if *is_pinned {
            legend.draw(&DashedPathElement::new([(100, y), (137, y)], 9, 5, style(extra[index])))?;
        } else {
            legend.draw(&PathElement::new([(100, y), (137, y)], style(extra[index])))?;
        }
        legend.draw_text(name, &font(19, &INK), (147, y))?;
        legend.draw_text(result, &font(19, &FAINT), (171 + longest * 17 / 2, y))?;
    }
    Ok(page.present()?)
}

/// What the means of `all` rest on.
fn seeds(all: &[&Summary]) -> String {
    let seeds = all.iter().map(|summary| summary.runs.len()).filter(|&seeds| seeds > 0);
    match (seeds.clone().min().unwrap_or(0), seeds.max().unwrap_or(0)) {
        (_, 0..=1) => "One seed".to_owned(),
        (least, most) if least == most => format!("Mean over {most} seeds, with its 95% confidence band"),
        (least, most) => format!("Mean over {least} to {most} seeds, with its 95% confidence band"),
    }
}

/// `text` in at `most` so many characters, and without those that XML has no way to write, even escaped.
pub(super) fn printable(text: &str, most: usize) -> String {
    let text = for_xml(text);
    let length = text.chars().count();
    if length <= most {
        return text;
    }
    // The middle is cut, since the names in a sweep may differ at either end.
    text.chars().take(most / 2).chain(['…']).chain(text.chars().skip(length - most / 2)).collect()
}
