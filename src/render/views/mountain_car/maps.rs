//! Value, policy and visits over position × velocity, with the episode's path across them.

use bevy_egui::egui::{
    Align2, Color32, Mesh, Painter, Pos2, Rect, Stroke, StrokeKind, Ui, epaint::TextShape, pos2, remap, vec2,
};

use crate::{
    learn::{ActionValues, Discretised},
    mdp::State,
    render::{Overlay, Pane, explain, mix, shapes, text},
    worlds::mountain_car::{Car, MAX_SPEED, TRACK},
};

/// Left, coast and right.
const PUSHES: [(Color32, &str); 3] = [
    (Color32::from_rgb(0x9a, 0x7b, 0xdc), "←"),
    (Color32::from_rgb(0xb8, 0xbe, 0xc9), "○"),
    (Color32::from_rgb(0xf0, 0xc2, 0x4b), "→"),
];

pub fn draw(ui: &Ui, room: Rect, car: Car, pane: &Pane) {
    let Some(cells) = pane.process.discretised() else { return };
    let (painter, palette) = (ui.painter(), pane.palette);
    let [columns, speeds] = [cells.cells(0), cells.cells(1)];
    let visited =
        Vec::from_iter((0..columns * speeds).map(|index| [index / speeds, index % speeds]).filter_map(|cell| {
            let values = pane.values.at(State::Continuous(car_in(cells, cell, 0.0).into()))?;
            values.is_visited().then_some((cell, values))
        }));
    let most_visits = visited.iter().map(|(_, values)| values.total_visits()).max().unwrap_or(0) as f32;
    let by_action = pane.overlay == Overlay::Actions;
    let colour = |map: usize, values: &ActionValues| match map {
        action if by_action => pane.entry_colour(values, action).unwrap_or(palette.blank),
        0 => pane.value_colour(values.value),
        1 if values.best.len() > 1 => palette.well,
        1 => mix(palette.card, PUSHES[values.best.pick(0)].0, 0.85),
        _ => mix(palette.well, palette.accent, 0.8 * (values.total_visits() as f32).ln_1p() / most_visits.ln_1p()),
    };

    let room = Rect::from_center_size(room.center(), vec2(room.width(), room.height().min(room.width() / 2.6 + 42.0)));
    let plots = Rect::from_min_max(room.min + vec2(34.0, 18.0), room.max - vec2(0.0, 27.0));
    axes(painter, plots, &format!("position →     {columns} × {speeds} cells"), pane);
    let titles = if by_action { ["Q of left", "Q of coasting", "Q of right"] } else { ["Value", "Policy", "Visits"] };
    for (map, (plot, title)) in shapes::tiles(plots, 3, 1, 8.0).zip(titles).enumerate() {
        let title =
            painter.text(plot.left_top() - vec2(0.0, 3.0), Align2::LEFT_BOTTOM, title, text::bold(12.0), palette.ink);
        let mut mesh = Mesh::default();
        mesh.add_colored_rect(plot, palette.blank);
        for (cell, values) in &visited {
            let [low, high] = [-0.5, 0.5].map(|side| place(plot, car_in(cells, *cell, side)));
            // Cells are centred on their grid points, so those at the edges are half as wide.
            mesh.add_colored_rect(Rect::from_two_pos(low, high).intersect(plot), colour(map, values));
        }
        painter.add(mesh);
        painter.rect_stroke(plot, 0, Stroke::new(1.0, palette.line), StrokeKind::Outside);
        position_marks(painter, plot, pane);
        if map == 1 && !by_action && plot.width() > 88.0 {
            let chips = title.with_min_x(title.right() + 5.0).with_max_x(plot.right().min(title.right() + 62.0));
            for (chip, (colour, sign)) in shapes::tiles(chips.shrink(1.0), 3, 1, 2.0).zip(PUSHES) {
                painter.rect_filled(chip, 3, colour);
                text::centred(painter, chip.center(), sign, text::bold(10.0), Color32::BLACK);
            }
        }

        let path = pane.trail.iter().filter_map(|step| step.from.point()).map(Car::from).chain([car]);
        painter.line(path.map(|car| place(plot, car)).collect(), Stroke::new(1.3, palette.ink.gamma_multiply(0.85)));
        painter.circle(place(plot, car), 4.0, pane.colour, Stroke::new(1.5, palette.card));
        // With frames or noise a cell has many observations, and there is no reason to show one that was never made.
        let is_worth_showing =
            |values: &ActionValues| values.is_visited() || pane.process.rows() == (columns * speeds) as usize;
        explain(ui, plot, pane, |point| {
            pane.values.at(State::Continuous(car_at(plot, point).into())).filter(is_worth_showing)
        });
    }
}

/// Names both axes, and numbers that of velocity, which the maps share.
fn axes(painter: &Painter, plots: Rect, across: &str, pane: &Pane) {
    let (font, colour) = (text::regular(11.0), pane.palette.faint);
    painter.text(plots.center_bottom() + vec2(0.0, 14.0), Align2::CENTER_TOP, across, font.clone(), colour);
    let up = painter.layout_no_wrap("velocity".to_owned(), font, colour);
    let at = plots.left_center() + vec2(-34.0, up.size().x / 2.0);
    // In a low map the name goes up beside the titles, clear of the numbers.
    if plots.height() > up.size().x + 26.0 {
        painter.add(TextShape::new(at, up, colour).with_angle(-std::f32::consts::FRAC_PI_2));
    } else {
        painter.text(plots.left_top() - vec2(5.0, 3.0), Align2::RIGHT_BOTTOM, "v", text::regular(11.0), colour);
    }
    for (velocity, align) in
        [(MAX_SPEED, Align2::RIGHT_TOP), (0.0, Align2::RIGHT_CENTER), (-MAX_SPEED, Align2::RIGHT_BOTTOM)]
    {
        let at = place(plots, Car { position: *TRACK.start(), velocity }) - vec2(3.0, 0.0);
        painter.text(at, align, text::number(velocity, 2), text::regular(10.0), colour);
    }
}

/// Numbers the ends of the track under `plot`, and 0 if there is room.
fn position_marks(painter: &Painter, plot: Rect, pane: &Pane) {
    let zero = (plot.width() > 80.0).then_some((0.0, Align2::CENTER_TOP));
    for (position, align) in
        [(*TRACK.start(), Align2::LEFT_TOP), (*TRACK.end(), Align2::RIGHT_TOP)].into_iter().chain(zero)
    {
        let at = place(plot, Car { position, velocity: -MAX_SPEED });
        painter.vline(at.x, at.y..=at.y + 3.0, Stroke::new(1.0, pane.palette.faint));
        painter.text(at + vec2(0.0, 3.0), align, text::number(position, 1), text::regular(10.0), pane.palette.faint);
    }
}

fn place(plot: Rect, car: Car) -> Pos2 {
    let across = remap(car.position, TRACK, plot.left().into()..=plot.right().into());
    pos2(across as f32, remap(car.velocity, -MAX_SPEED..=MAX_SPEED, plot.bottom().into()..=plot.top().into()) as f32)
}

fn car_at(plot: Rect, point: Pos2) -> Car {
    let position = remap(point.x.into(), plot.left().into()..=plot.right().into(), TRACK);
    Car { position, velocity: remap(point.y.into(), plot.bottom().into()..=plot.top().into(), -MAX_SPEED..=MAX_SPEED) }
}

/// The car at the centre of `cell`, or so much of a cell `off` it along both axes.
fn car_in(cells: &Discretised, cell: [u32; 2], off: f64) -> Car {
    // An axis that is not observed has a scale of 0, and one cell that spans it.
    let along = |axis: usize| ((f64::from(cell[axis]) + off) / cells.scale(axis).max(f64::EPSILON)).clamp(-10.0, 10.0);
    Car { position: TRACK.start() + along(0), velocity: along(1) - MAX_SPEED }
}
