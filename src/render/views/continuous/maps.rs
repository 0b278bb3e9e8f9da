//! Value, policy and visits over two features, with the episode's path across them.

use bevy_egui::egui::{Align2, Color32, Painter, Rect, Stroke, StrokeKind, Ui, epaint::TextShape, remap, vec2};

use super::{
    Maps,
    plane::{Plane, place, shares_at},
};
use crate::{
    learn::ActionValues,
    render::{Overlay, Pane, explain, mix, plot::heat_map, shapes, text},
};

/// Narrower cells than this share of a map are drawn together.
const NARROWEST: f64 = 1.0 / 200.0;

/// Draws the maps of `plane`. A `close_up` takes the place of the visits, and is framed on the first map.
pub fn draw(ui: &Ui, room: Rect, pane: &Pane, maps: &Maps, plane: &Plane, close_up: Option<&Plane>) {
    let (painter, palette, description) = (ui.painter(), pane.palette, &pane.experiment.world.description);
    let [columns, rows] = [0, 1].map(|axis| bounds(plane, axis));
    let cells = columns.windows(2).flat_map(|across| rows.windows(2).map(move |up| (across, up)));
    let visited = Vec::from_iter(cells.filter_map(|(across, up)| {
        let values = pane.values.at(plane.state([across, up].map(|ends| (ends[0] + ends[1]) / 2.0)))?;
        values.is_visited().then_some(([0, 1].map(|end| [across[end], up[end]]), values))
    }));
    let most_visits = visited.iter().map(|(_, values)| values.total_visits()).max().unwrap_or(0) as f32;
    let by_action = pane.overlay == Overlay::Actions;
    let colour = |map: usize, values: &ActionValues| match map {
        action if by_action => pane.entry_fill(values, action),
        0 => pane.value_colour(values.value),
        1 if values.best.len() > 1 => palette.well,
        1 => mix(palette.card, maps.actions[values.best.pick(0)].0, 0.85),
        _ => mix(palette.well, palette.accent, 0.8 * (values.total_visits() as f32).ln_1p() / most_visits.ln_1p()),
    };
    let titles = match by_action {
        true => Vec::from_iter(description.actions.iter().map(|action| format!("Q of {action}"))),
        false => {
            ["Value", "Policy", "Visits"][..2 + usize::from(close_up.is_none())].iter().map(|&it| it.into()).collect()
        }
    };

    let tallest = room.width() * 1.15 / titles.len() as f32 + 42.0;
    let room = shapes::at_most(room, vec2(room.width(), tallest));
    let plots = Rect::from_min_max(room.min + vec2(34.0, 18.0), room.max - vec2(0.0, 27.0));
    axes(painter, plots, pane, maps, plane);
    for (map, (plot, title)) in shapes::tiles(plots, titles.len(), 1, 8.0).zip(&titles).enumerate() {
        let above = plot.left_top() - vec2(0.0, 3.0);
        let title =
            text::within(painter, above, Align2::LEFT_BOTTOM, title, text::bold(12.0), plot.width(), palette.ink);
        let cell = |[low, high]: [[f64; 2]; 2]| Rect::from_two_pos(place(plot, low), place(plot, high));
        heat_map(painter, plot, visited.iter().map(|(corners, values)| (cell(*corners), colour(map, values))), palette);
        marks_across(painter, plot, pane, plane);
        if map == 1 && !by_action && plot.width() > 43.0 + 13.0 * maps.actions.len() as f32 {
            let right = plot.right().min(title.right() + 5.0 + 19.0 * maps.actions.len() as f32);
            let chips = title.with_min_x(title.right() + 5.0).with_max_x(right).shrink(1.0);
            for (chip, &(colour, sign)) in shapes::tiles(chips, maps.actions.len(), 1, 2.0).zip(maps.actions) {
                painter.rect_filled(chip, 3, colour);
                text::centred(painter, chip.center(), sign, text::bold(10.0), Color32::BLACK);
            }
        }

        if let Some(close_up) = close_up.filter(|_| map == 0) {
            let [low, high] = [0.0, 1.0].map(|end| place(plot, plane.shares(close_up.at([end; 2]))));
            painter.rect_stroke(Rect::from_two_pos(low, high), 0, Stroke::new(1.2, palette.spark), StrokeKind::Middle);
        }
        let path = pane.trail.iter().filter_map(|step| step.from.point()).chain([plane.point]);
        let path = Vec::from_iter(path.map(|point| place(plot, plane.shares(point))));
        painter.line(path, Stroke::new(1.3, palette.ink.gamma_multiply(0.85)));
        painter.circle(place(plot, plane.shares(plane.point)), 4.0, pane.colour, Stroke::new(1.5, palette.card));
        // With frames or noise a cell has many observations, and there is no reason to show one that was never made.
        let observer = pane.process.observer();
        let is_worth_showing = |values: &ActionValues| values.is_visited() || observer.frames == 1 && !observer.noise;
        explain(ui, plot, pane, |at| pane.values.at(plane.state(shares_at(plot, at))).filter(is_worth_showing));
    }
}

/// Where the cells begin and end along `axis`, from 0 to 1.
fn bounds(plane: &Plane, axis: usize) -> Vec<f64> {
    let mut bounds = Vec::from_iter([0.0].into_iter().chain(plane.edges(axis).into_iter().map(|edge| edge.0)));
    bounds.dedup_by(|later, earlier| *later - *earlier < NARROWEST);
    bounds.push(1.0);
    bounds
}

/// Names both axes, and numbers the upward one, which the maps share.
fn axes(painter: &Painter, plots: Rect, pane: &Pane, maps: &Maps, plane: &Plane) {
    let (font, colour) = (text::regular(11.0), pane.palette.faint);
    let [across, up] = maps.features.map(|it| pane.experiment.world.description.features[it].name.replace('_', " "));
    let across = match pane.process.discretised().map(|grid| maps.features.map(|feature| grid.cells(feature))) {
        Some([columns, rows]) => format!("{across} →     {columns} × {rows} cells"),
        None => format!("{across} →"),
    };
    let below = plots.center_bottom() + vec2(0.0, 14.0);
    text::within(painter, below, Align2::CENTER_TOP, &across, font.clone(), plots.width(), colour);
    let up = painter.layout_no_wrap(up, font.clone(), colour);
    let at = plots.left_center() + vec2(-34.0, up.size().x / 2.0);
    // In a low map a letter goes up beside the titles, clear of the numbers.
    if plots.height() > up.size().x + 26.0 {
        painter.add(TextShape::new(at, up, colour).with_angle(-std::f32::consts::FRAC_PI_2));
    } else {
        painter.text(plots.left_top() - vec2(5.0, 3.0), Align2::RIGHT_BOTTOM, maps.symbol, font, colour);
    }
    let range = &plane.ranges[1];
    let marks =
        [(*range.end(), Align2::RIGHT_TOP), (0.0, Align2::RIGHT_CENTER), (*range.start(), Align2::RIGHT_BOTTOM)];
    for (value, align) in marks.into_iter().filter(|mark| range.contains(&mark.0)) {
        let at = place(plots, [0.0, remap(value, range.clone(), 0.0..=1.0)]) - vec2(3.0, 0.0);
        painter.text(at, align, text::number(value, 2), text::regular(10.0), colour);
    }
}

/// Numbers the ends of the range under `plot`, and 0 if there is room.
fn marks_across(painter: &Painter, plot: Rect, pane: &Pane, plane: &Plane) {
    let range = &plane.ranges[0];
    let zero = (plot.width() > 80.0 && range.contains(&0.0)).then_some((0.0, Align2::CENTER_TOP));
    for (value, align) in
        [(*range.start(), Align2::LEFT_TOP), (*range.end(), Align2::RIGHT_TOP)].into_iter().chain(zero)
    {
        let at = place(plot, [remap(value, range.clone(), 0.0..=1.0), 0.0]);
        painter.vline(at.x, at.y..=at.y + 3.0, Stroke::new(1.0, pane.palette.faint));
        painter.text(at + vec2(0.0, 3.0), align, text::number(value, 2), text::regular(10.0), pane.palette.faint);
    }
}
