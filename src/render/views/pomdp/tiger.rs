//! Two doors, a tiger behind one of them, and the belief as a bar between them.

use std::f32::consts::PI;

use bevy_egui::egui::{
    Align, Align2, Color32, Painter, Pos2, Rect, Shape, Stroke, Ui, Vec2, pos2, text::LayoutJob, vec2,
};

use super::{belief::revealed, halves, line};
use crate::{
    render::{
        Overlay, Pane,
        art::{AGENT, Art, DOOR, Pose, art},
        board, explain, shapes,
        sheet::Cell,
        text,
    },
    words::percent,
    worlds::{
        CompiledRule,
        pomdp::{HiddenState, Observation, Pomdp},
    },
};

static TIGER: Art = art!("tiger");
static TREASURE: Art = art!("treasure");

/// The height of the bar with its figures.
const BAR: f32 = 24.0;
const DARKNESS: Color32 = Color32::from_rgb(0x23, 0x1c, 0x24);

pub(super) fn draw(compiled: &CompiledRule<Pomdp>, ui: &mut Ui, room: Rect, pane: &Pane, belief: Option<&[f64]>) {
    let has_plot = pane.overlay != Overlay::Nothing && room.height() >= 150.0 && room.area() >= 80_000.0;
    let (stage, plot) = if has_plot { halves(room, 0.52) } else { (room, Rect::NOTHING) };
    let belief = belief.map(|belief| belief[1]);
    let doors = shapes::fit(stage.with_max_y(stage.bottom() - BAR - 6.0), vec2(2.7, 1.0));
    let doors =
        if doors.height() > 210.0 { Rect::from_center_size(doors.center(), vec2(2.7, 1.0) * 210.0) } else { doors };
    if doors.height() < 10.0 {
        return;
    }
    scene(ui, doors, pane);
    let width = doors.width().max(stage.width().min(400.0));
    let rect = Rect::from_center_size(pos2(doors.center().x, doors.bottom() + 6.0 + BAR / 2.0), vec2(width, BAR));
    belief.into_iter().for_each(|belief| bar(ui.painter(), rect, belief, pane));
    if has_plot {
        line::draw(compiled, ui, plot, pane, belief, "belief that the tiger is on the right");
    }
}

fn scene(ui: &mut Ui, room: Rect, pane: &Pane) {
    let (Some(tiger), Some(heard)) = (pane.part::<HiddenState>(), pane.part::<Observation>()) else { return };
    let (painter, palette, unit) = (ui.painter(), pane.palette, room.height());
    let has_values = pane.overlay != Overlay::Nothing && unit >= 96.0;
    let floor = room.bottom() - if has_values { 24.0 } else { 0.0 };
    let size = floor - room.top();
    let centres = [room.left() + 0.42 * unit, room.center().x, room.right() - 0.42 * unit];
    let (last, swing) = (pane.trail.last().map(|last| last.action), shapes::ease(pane.blend));

    for (side, x) in [(0, centres[0]), (1, centres[2])] {
        let frame = Rect::from_center_size(pos2(x, floor - size / 2.0), vec2(0.8 * size, size));
        let opening = Rect::from_min_max(frame.min + Vec2::splat(0.06 * size), frame.max - vec2(0.06 * size, 0.0));
        painter.rect_filled(frame, 0.05 * size, Color32::from_rgb(0x5d, 0x39, 0x1b));
        painter.rect_filled(opening, 0.02 * size, DARKNESS);
        // The tiger moves as soon as a door is opened, so what an open door shows is where it was.
        let open = if last == Some(side + 1) { swing } else { 0.0 };
        let behind = Pose::new(opening.center() + vec2(0.04, 0.12) * size * open, 0.64 * size, pane.colour);
        if open > 0.0 {
            if tiger.from.0 as usize == side { &TIGER } else { &TREASURE }.draw(painter, behind);
        }
        let (leaf, width) = (opening.height() / 0.86, 1.0 - 0.86 * open);
        let stretch = opening.width() / (0.68 * leaf);
        let at = pos2(opening.left() + opening.width() * width / 2.0, opening.center().y - 0.03 * leaf);
        DOOR.draw(painter, Pose { width: width * stretch, ..Pose::new(at, leaf, pane.colour) });
        if revealed(pane) == Some(side) && last.is_none_or(|action| action == 0) {
            peephole(painter, opening.center() - vec2(0.02, 0.23) * size, 0.19 * size, pane);
        }
    }
    painter.hline(room.x_range(), floor, Stroke::new(2.0, palette.wall.gamma_multiply(0.6)));

    let towards = |action: Option<usize>| [0.0, -1.0, 1.0][action.unwrap_or(0)];
    let before = pane.trail.iter().rev().nth(1).map(|step| step.action);
    let lean = towards(before) + (towards(last) - towards(before)) * swing;
    let agent = pos2(centres[1] + lean * (centres[2] - centres[1] - 0.62 * size), floor - 0.19 * size);
    AGENT.draw(painter, Pose::new(agent, 0.42 * size, pane.colour));
    if let Some(side) = heard.to.0.filter(|&side| side < 2 && last.is_none_or(|action| action == 0)) {
        let (sign, door) = if side == 0 { (1.0, centres[0]) } else { (-1.0, centres[2]) };
        growl(painter, pos2(door + sign * 0.36 * size, floor - 0.58 * size), sign, size, pane);
    }
    board::reward_pop(painter, agent, 0.6 * size, pane, 0.0);

    let Some(values) = pane.current_values().filter(|_| has_values) else { return };
    for (action, x) in [1, 0, 2].into_iter().zip(centres) {
        let rect = Rect::from_center_size(pos2(x + 0.16 * unit, floor + 14.0), vec2((0.46 * unit).min(76.0), 20.0));
        let name = if action == 0 { "listen" } else { "open" };
        let beside = rect.left_center() - vec2(4.0, 0.0);
        painter.text(beside, Align2::RIGHT_CENTER, name, text::regular(11.0), palette.faint);
        Cell::of(&values, action, pane).draw(painter, rect, palette);
        explain(ui, rect, pane, |_| Some(values.clone()));
    }
    let Some(row) = values.observation.map(|observation| pane.process.reading(observation)) else { return };
    // A stack of frames reads as a long row, which wraps between the doors.
    let mut job = LayoutJob::simple(row, text::regular(11.5), palette.faint, centres[2] - centres[0] - 0.9 * size);
    (job.halign, job.wrap.max_rows) = (Align::Center, 2);
    painter.galley(room.center_top(), painter.layout_job(job), palette.faint);
}

/// Shows a watcher where the tiger is. The agent cannot look through it.
fn peephole(painter: &Painter, at: Pos2, radius: f32, pane: &Pane) {
    painter.circle_filled(at, radius, DARKNESS.gamma_multiply(0.85));
    TIGER.draw(painter, Pose::new(at, 1.6 * radius, pane.colour));
    let ring = Vec::from_iter((0..=48).map(|step| at + radius * Vec2::angled(step as f32 * PI / 24.0)));
    painter.extend(Shape::dashed_line(&ring, Stroke::new(1.2, Color32::WHITE), 3.0, 3.0));
}

/// Waves of sound that spread `from` a door, to the right if `sign` is positive.
fn growl(painter: &Painter, from: Pos2, sign: f32, size: f32, pane: &Pane) {
    for wave in 1..=3 {
        let radius = size * (0.05 + 0.075 * wave as f32 * pane.blend);
        let arc = (-6..=6).map(|step| from + radius * Vec2::angled(step as f32 * 0.1) * vec2(sign, 1.0));
        let ink = pane.palette.spark.gamma_multiply(1.15 - 0.2 * wave as f32);
        painter.add(Shape::line(arc.collect(), Stroke::new((0.022 * size).max(1.5), ink)));
    }
}

/// The knob stands as far to the right as the tiger is likely to be on the right.
fn bar(painter: &Painter, rect: Rect, belief: f64, pane: &Pane) {
    let (palette, track) = (pane.palette, rect.shrink2(vec2(94.0_f32.min(rect.width() / 3.0), 8.0)));
    let knob = pos2(track.left() + track.width() * belief as f32, track.center().y);
    painter.rect_filled(track, 4, palette.well);
    let lean = Rect::from_two_pos(track.center_top(), pos2(knob.x, track.bottom()));
    painter.rect_filled(lean, 0, pane.colour.gamma_multiply(0.6));
    painter.vline(track.center().x, track.y_range().expand(3.0), Stroke::new(1.0, palette.faint));
    TIGER.draw(painter, Pose::new(knob, rect.height(), pane.colour));
    for (at, align, share, words) in [
        (rect.left_center(), Align2::LEFT_CENTER, 1.0 - belief, format!("left {}", percent(1.0 - belief))),
        (rect.right_center(), Align2::RIGHT_CENTER, belief, format!("{} right", percent(belief))),
    ] {
        let (font, ink) =
            if share > 0.5 { (text::bold(12.0), palette.ink) } else { (text::regular(12.0), palette.faint) };
        text::within(painter, at, align, &words, font, track.left() - rect.left() - 14.0, ink);
    }
}
