//! The value of the best controller against its number of memory states, as an SVG chart.

use std::error::Error;

use plotters::{
    prelude::*,
    style::text_anchor::{HPos, Pos, VPos},
};

use super::chart::{COLOURS, FAINT, INK, printable};
use crate::{markov::Controllers, words};

/// The name of the horizontal axis, by which a file is known to be such a chart.
pub(super) const AXIS: &str = "Memory states allowed";

/// The chart of the controllers that were `found`.
pub fn svg(title: &str, found: &Controllers) -> String {
    let mut text = String::new();
    draw(&mut text, title, found).expect("drawing into memory does not fail");
    text
}

fn draw(text: &mut String, title: &str, found: &Controllers) -> Result<(), Box<dyn Error>> {
    let page = SVGBackend::with_string(text, (800, 540)).into_drawing_area();
    page.fill(&WHITE)?;
    let font = |size: u32, colour: &RGBColor, across| {
        ("sans-serif", size).into_font().color(colour).pos(Pos::new(across, VPos::Center))
    };
    page.draw_text(&printable(title, 60), &font(28, &INK, HPos::Left), (24, 28))?;
    page.draw_text(
        "A filled point is proved best. A hollow one is the best found.",
        &font(18, &FAINT, HPos::Left),
        (24, 56),
    )?;

    let (range, count) = (found.range(), found.best.len());
    let (left, right) = (-0.5, count as f64 - 0.5);
    let mut chart = ChartBuilder::on(&page)
        .margin_top(80)
        .margin_left(16)
        .margin_right(32)
        .x_label_area_size(56)
        .y_label_area_size(84)
        .build_cartesian_2d(left..right, *range.start()..*range.end())?;
    let allowed = |&place: &f64| {
        let controller = found.best.get(place.round() as usize).filter(|_| (place - place.round()).abs() < 0.01);
        controller.map_or(String::new(), |controller| controller.allowed.to_string())
    };
    chart
        .configure_mesh()
        .max_light_lines(0)
        .disable_x_mesh()
        .set_tick_mark_size(LabelAreaPosition::Bottom, 0)
        .x_labels(count + 1)
        .y_labels(7)
        .x_label_formatter(&allowed)
        .y_label_formatter(&|&value| words::decimal(value, 9))
        .bold_line_style(RGBColor(228, 231, 236))
        .axis_style(FAINT)
        .label_style(("sans-serif", 17).into_font().color(&FAINT))
        .axis_desc_style(("sans-serif", 19).into_font().color(&INK))
        .x_desc(AXIS)
        .y_desc(found.measure())
        .draw()?;

    if let Some(optimum) = &found.optimum {
        chart.draw_series([Rectangle::new(
            [(left, optimum.value), (right, optimum.upper_bound)],
            FAINT.mix(0.12).filled(),
        )])?;
        let level = [(left, optimum.value), (right, optimum.value)];
        chart.draw_series(DashedLineSeries::new(level, 9, 5, FAINT.stroke_width(2)))?;
        let words = Text::new(optimum.label(), (10, -14), font(18, &FAINT, HPos::Left));
        chart.draw_series([EmptyElement::at((left, optimum.upper_bound)) + words])?;
    }
    let colour = RGBColor(COLOURS[1][0], COLOURS[1][1], COLOURS[1][2]);
    let points =
        || found.best.iter().zip(0..).map(|(controller, place)| ((f64::from(place), controller.value), controller));
    chart.draw_series(LineSeries::new(points().map(|point| point.0), colour.stroke_width(3)))?;
    chart.draw_series(points().map(|(at, controller)| {
        let inside = if controller.is_proved { colour } else { WHITE };
        EmptyElement::at(at)
            + Circle::new((0, 0), 8, colour.filled())
            + Circle::new((0, 0), 5, inside.filled())
            + Text::new(words::figure(controller.value), (8, 20), font(17, &INK, HPos::Center))
    }))?;
    Ok(page.present()?)
}
