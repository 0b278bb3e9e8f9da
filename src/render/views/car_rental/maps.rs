//! The policy and the value over the cars in both lots.

use bevy_egui::egui::{Align2, Color32, Painter, Rect, Stroke, StrokeKind, Ui, epaint::TextShape, vec2};

use crate::{
    learn::{ActionValues, Tabular, ValueFunction},
    render::{
        Overlay, Palette, Pane, explain,
        legend::{self, Mark},
        mix,
        plot::{Plot, heat_map},
        shapes, text,
    },
    worlds::{
        CompiledRule,
        car_rental::{CarRental, FirstLot, SecondLot},
    },
};

const TO_FIRST: Color32 = Color32::from_rgb(0x8f, 0x6f, 0xdc);
const TO_SECOND: Color32 = Color32::from_rgb(0xec, 0xa9, 0x26);
/// The room for the name of the vertical axis.
const AXIS_NAME: f32 = 8.0;

/// The colour of a move that is this `share` of the largest. A negative one goes to the first lot.
pub fn move_colour(share: f32, palette: &Palette) -> Color32 {
    let colour = if share < 0.0 { TO_FIRST } else { TO_SECOND };
    mix(palette.well, colour, if share == 0.0 { 0.0 } else { 0.12 + 0.88 * share.abs() })
}

/// The values of each state that has any, with its place on a map: the second lot across, and the first upwards.
fn known<'a>(compiled: &CompiledRule<CarRental>, values: &'a dyn ValueFunction) -> Vec<((f64, f64), ActionValues<'a>)> {
    let cars = || 0..=compiled.rule.spec.capacity;
    let states = cars().flat_map(|first| cars().map(move |second| (FirstLot(first), SecondLot(second))));
    let known = states.filter_map(|state| {
        let values = values.at(compiled.untyped(state, false)?).filter(ActionValues::is_visited)?;
        Some(((state.1.0.into(), state.0.0.into()), values))
    });
    known.collect()
}

/// The smallest of the best moves.
fn best_move(rule: &CarRental, values: &ActionValues) -> i32 {
    values.best.iter().map(|action| rule.moved(action)).min_by_key(|moved| moved.abs()).unwrap_or(0)
}

fn policy(painter: &Painter, plot: &Plot, rule: &CarRental, known: &[((f64, f64), ActionValues)], palette: &Palette) {
    let share = |values| best_move(rule, values) as f32 / rule.spec.largest_move.max(1) as f32;
    let cells = known.iter().map(|((x, y), values)| (plot.cell(*x, *y), move_colour(share(values), palette)));
    heat_map(painter, plot.rect, cells, palette);
    let side = plot.cell(0.0, 0.0).size().min_elem();
    for ((x, y), values) in known.iter().filter(|_| side >= 9.0) {
        if let cars @ 1.. = best_move(rule, values).abs() {
            let ink = if palette.dark && share(values).abs() > 0.7 { palette.page } else { palette.ink };
            text::centred(painter, plot.at(*x, *y), cars, text::regular(side * 0.76), ink);
        }
    }
}

fn range(rule: &CarRental) -> std::ops::RangeInclusive<f64> {
    -0.5..=f64::from(rule.spec.capacity) + 0.5
}

/// The two large maps, with a ring around the present `state`.
pub fn draw(ui: &Ui, room: Rect, compiled: &CompiledRule<CarRental>, state: (FirstLot, SecondLot), pane: &Pane) {
    let (painter, palette, rule) = (ui.painter(), pane.palette, &compiled.rule);
    let room = shapes::at_most(room, vec2(room.height() * 2.1, room.width() / 2.0 + 14.0));
    let plots = shapes::tiles(room.with_min_x(room.left() + AXIS_NAME), 2, 1, 0.0);
    let plots = Vec::from_iter(plots.map(|room| Plot::new(room, range(rule), range(rule))));
    let known = known(compiled, &*pane.values);

    let beside_title = plots[0].axes(painter, "Cars to move", "cars in the second lot", palette);
    let ways =
        [(-1.0, "to first"), (1.0, "to second")].map(|(way, words)| (Mark::Swatch, move_colour(way, palette), words));
    legend::draw(painter, beside_title, ways, palette);
    policy(painter, &plots[0], rule, &known, palette);
    let name = painter.layout_no_wrap("cars in the first lot".to_owned(), text::regular(11.0), palette.faint);
    let at = plots[0].rect.left_center() + vec2(-32.0 - AXIS_NAME, name.size().x / 2.0);
    painter.add(TextShape::new(at, name, palette.faint).with_angle(-std::f32::consts::FRAC_PI_2));

    // Every state is worth much, so the colours span only the values that occur.
    let shown = |values: &ActionValues| match pane.overlay {
        Overlay::Actions => values.value - values.q(rule.spec.largest_move as usize),
        _ => values.value,
    };
    let (low, high) =
        known.iter().map(|it| shown(&it.1)).fold((f64::MAX, f64::MIN), |(a, b), it| (a.min(it), b.max(it)));
    let (from, to) = (text::figure(low.round()), text::figure(high.round()));
    let title = match pane.overlay {
        _ if known.is_empty() => "Value".to_owned(),
        Overlay::Actions => format!("Gain from moving, {from} to {to}"),
        _ => format!("Value, {from} to {to}"),
    };
    let colour = |values| mix(palette.well, palette.values[2], ((shown(values) - low) / (high - low).max(1e-9)) as f32);
    plots[1].axes(painter, &title, "cars in the second lot", palette);
    let cells = known.iter().map(|((x, y), values)| (plots[1].cell(*x, *y), colour(values)));
    heat_map(painter, plots[1].rect, cells, palette);

    for plot in &plots {
        let changed =
            known.iter().filter(|it| pane.changed_in(it.1.observation).is_some()).map(|it| (it.0, palette.spark));
        for ((x, y), colour) in changed.chain([((state.1.0.into(), state.0.0.into()), pane.colour)]) {
            painter.rect_stroke(plot.cell(x, y), 2, Stroke::new(2.0, colour), StrokeKind::Outside);
        }
        explain(ui, plot.rect, pane, |point| {
            let (second, first) = plot.numbers(point);
            pane.values.at(compiled.untyped((FirstLot(first.round() as u32), SecondLot(second.round() as u32)), false)?)
        });
    }
}

/// A small map of each `earlier` policy.
pub fn draw_earlier(
    painter: &Painter,
    room: Rect,
    compiled: &CompiledRule<CarRental>,
    earlier: &[(&str, Tabular)],
    pane: &Pane,
) {
    const CAPTION: f32 = 17.0;
    let count = earlier.len().max(4);
    let side =
        |columns: usize| (room.width() / columns as f32).min(room.height() / count.div_ceil(columns) as f32 - CAPTION);
    let columns = (1..=count).max_by(|&a, &b| side(a).total_cmp(&side(b))).unwrap_or(1);
    let size = vec2(side(columns) * columns as f32, (side(columns) + CAPTION) * count.div_ceil(columns) as f32);
    let rooms = shapes::tiles(Rect::from_center_size(room.center(), size), columns, count.div_ceil(columns), 8.0);
    for (room, (caption, values)) in rooms.zip(earlier) {
        painter.text(room.left_top(), Align2::LEFT_TOP, caption, text::bold(11.5), pane.palette.faint);
        let rect = room.with_min_y((room.top() + CAPTION).min(room.bottom()));
        let plot = Plot { rect, x: range(&compiled.rule), y: range(&compiled.rule) };
        policy(painter, &plot, &compiled.rule, &known(compiled, values), pane.palette);
    }
}
