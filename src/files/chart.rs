//! A study's curves as an SVG chart, fit to hand in.

use std::error::Error;

use plotters::prelude::*;
use plotters::style::text_anchor::{HPos, Pos, VPos};

use crate::experiment::{Estimate, Metric, Summary};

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

const INK: RGBColor = RGBColor(36, 41, 51);
const FAINT: RGBColor = RGBColor(104, 112, 126);
const LEGEND_ROW: u32 = 24;

/// A chart of `metric` for the first [`MAX_CURVES`] of `summaries`, each a mean within its confidence band.
pub fn svg(title: &str, metric: Metric, summaries: &[Summary]) -> String {
    let mut text = String::new();
    draw(&mut text, title, metric, summaries).expect("drawing into memory does not fail");
    text
}

/// The ends of the band around `estimate`, kept to what `metric` can be.
pub fn band_ends(metric: Metric, estimate: Estimate) -> (f64, f64) {
    let (low, high) = (estimate.mean - estimate.margin, estimate.mean + estimate.margin);
    match metric {
        Metric::Success => (low.max(0.0), high.min(1.0)),
        Metric::Steps => (low.max(0.0), high),
        _ => (low, high),
    }
}

fn draw(text: &mut String, title: &str, metric: Metric, all: &[Summary]) -> Result<(), Box<dyn Error>> {
    let shown = &all[..all.len().min(MAX_CURVES)];
    let bands: Vec<Vec<(u64, Estimate)>> = shown.iter().map(|summary| summary.band(metric)).collect();
    let ends = bands.iter().flatten().map(|point| band_ends(metric, point.1));
    let (low, high) = match metric {
        Metric::Success => (0.0, 1.0),
        _ => ends.reduce(|a, b| (a.0.min(b.0), a.1.max(b.1))).unwrap_or_default(),
    };
    let margin = if high > low { (high - low) * 0.03 } else { 1.0 };
    let last = bands.iter().flatten().map(|point| point.0).max().unwrap_or(0).max(1);

    let legend_height = LEGEND_ROW * shown.len() as u32 + 16;
    let page = SVGBackend::with_string(text, (960, 560 + legend_height)).into_drawing_area();
    page.fill(&WHITE)?;
    let font = |size: u32, colour: &RGBColor| {
        ("sans-serif", size).into_font().color(colour).pos(Pos::new(HPos::Left, VPos::Center))
    };
    page.draw_text(&printable(title), &font(28, &INK), (24, 28))?;
    page.draw_text(&caption(all), &font(18, &FAINT), (24, 56))?;

    let (plot, legend) = page.split_vertically(560);
    let mut chart = ChartBuilder::on(&plot)
        .margin_top(80)
        .margin_left(16)
        .margin_right(40)
        .x_label_area_size(56)
        .y_label_area_size(84)
        .build_cartesian_2d(0..last, low - margin..high + margin)?;
    let tick = |value: &f64| {
        if metric == Metric::Success {
            format!("{:.0}%", value * 100.0)
        } else {
            ((value * 1e6).round() / 1e6 + 0.0).to_string()
        }
    };
    chart
        .configure_mesh()
        .max_light_lines(0)
        .bold_line_style(RGBColor(228, 231, 236))
        .axis_style(FAINT)
        .label_style(("sans-serif", 17).into_font().color(&FAINT))
        .axis_desc_style(("sans-serif", 19).into_font().color(&INK))
        .y_label_formatter(&tick)
        .x_desc("Episodes of training")
        .y_desc(metric.title())
        .draw()?;

    for (index, (summary, band)) in shown.iter().zip(&bands).enumerate() {
        let [red, green, blue] = COLOURS[index];
        let colour = RGBColor(red, green, blue);
        let lower = band.iter().map(|&(episode, estimate)| (episode, band_ends(metric, estimate).0));
        let upper = band.iter().rev().map(|&(episode, estimate)| (episode, band_ends(metric, estimate).1));
        chart.draw_series([Polygon::new(lower.chain(upper).collect::<Vec<_>>(), colour.mix(0.16))])?;
        chart.draw_series(LineSeries::new(band.iter().map(|point| (point.0, point.1.mean)), colour.stroke_width(3)))?;
        let y = (index as u32 * LEGEND_ROW + 12) as i32;
        legend.draw(&PathElement::new([(100, y), (128, y)], colour.stroke_width(4)))?;
        legend.draw_text(&printable(&summary.agent), &font(18, &INK), (138, y))?;
    }
    Ok(page.present()?)
}

fn caption(all: &[Summary]) -> String {
    let seeds = all.iter().map(|summary| summary.runs.len());
    let over = match (seeds.clone().min().unwrap_or(0), seeds.max().unwrap_or(0)) {
        (_, 0..=1) => "One seed".to_owned(),
        (least, most) if least == most => format!("Mean over {most} seeds, with its 95% confidence band"),
        (least, most) => format!("Mean over {least} to {most} seeds, with its 95% confidence band"),
    };
    if all.len() > MAX_CURVES { format!("{over}. The best {MAX_CURVES} of {} settings", all.len()) } else { over }
}

/// XML has no way to write a control character, even escaped.
fn printable(text: &str) -> String {
    text.replace(char::is_control, " ")
}
