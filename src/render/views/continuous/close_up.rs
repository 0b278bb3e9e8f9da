//! A close-up of the states around the agent: its grid or tilings, the cell or tiles that are active, and how much of an
//! update reaches some neighbours.

use bevy_egui::egui::{Align2, Color32, Painter, Rect, Stroke, StrokeKind, ecolor::HsvaGamma, vec2};

use super::plane::{Plane, place};
use crate::{
    render::{Palette, Pane, mix, shapes, text},
    words::{percent, plural},
};

/// How many tiles wide and high the close-up is. The active tiles together span almost two.
const TILES_SHOWN: f64 = 2.5;
/// Where the neighbours are, as shares of the close-up away from the agent.
const NEIGHBOURS: [[f64; 2]; 3] = [[0.09, 0.05], [-0.13, -0.2], [-0.07, 0.32]];
/// Lines that are closer together than so many points would merge.
const CLOSEST_LINES: f32 = 2.5;

/// The part of `whole` to show, where the scene's tilings have so many `tiles` across and up.
pub fn part<'a>(whole: &Plane<'a>, pane: &Pane, tiles: [u32; 2]) -> Plane<'a> {
    // A step that was watched has just updated the state that it left.
    let updated = pane.changed.and(pane.trail.last()).and_then(|step| step.from.point());
    whole.around(updated.unwrap_or(whole.point), tiles.map(|tiles| TILES_SHOWN / f64::from(tiles)))
}

pub fn draw(painter: &Painter, room: Rect, pane: &Pane, plane: &Plane) {
    let (here, palette) = (plane.shares(plane.point), pane.palette);
    let active = plane.rows(here);

    let room = shapes::at_most(room, vec2(room.width(), room.width() * 1.3 + 45.0));
    let plot = Rect::from_min_max(room.min + vec2(0.0, 18.0), room.max - vec2(1.0, 27.0));
    let is_roomy = plot.size().min_elem() >= 130.0;
    captions(painter, plot, pane, active.len(), is_roomy);
    painter.rect(plot, 0, palette.blank, Stroke::new(1.0, palette.spark), StrokeKind::Outside);

    let (painter, edges) = (painter.with_clip_rect(plot.expand(1.0)), [0, 1].map(|axis| plane.edges(axis)));
    let colour =
        |tiling: usize| if active.len() > 1 { tiling_colour(tiling, active.len(), palette) } else { palette.faint };
    for (axis, edges) in edges.iter().enumerate() {
        for &(share, tiling) in edges.iter().filter(|_| plot.size()[axis] > CLOSEST_LINES * edges.len() as f32) {
            let ends = [0.0, 1.0].map(|end| place(plot, if axis == 0 { [share, end] } else { [end, share] }));
            painter.line_segment(ends, Stroke::new(1.0, colour(tiling).gamma_multiply(0.22)));
        }
    }
    let outlines = Vec::from_iter((0..active.len()).map(|tiling| {
        let own = |axis: usize| edges[axis].iter().filter(move |edge| edge.1 == tiling).map(|edge| edge.0);
        let low = [0, 1].map(|axis| own(axis).rfind(|&edge| edge <= here[axis]).unwrap_or(-0.1));
        let high = [0, 1].map(|axis| own(axis).find(|&edge| edge > here[axis]).unwrap_or(1.1));
        Rect::from_two_pos(place(plot, low), place(plot, high))
    }));
    // The fills add up, so each state is as strongly coloured as the share of the update that reaches it.
    let opacity = 1.0 - 0.2f32.powf(1.0 / active.len() as f32);
    for &outline in &outlines {
        painter.rect_filled(outline, 0, palette.spark.gamma_multiply(opacity));
    }
    for (tiling, &outline) in outlines.iter().enumerate() {
        let ink = if active.len() > 1 { colour(tiling) } else { palette.ink };
        painter.rect_stroke(outline, 0, Stroke::new(if is_roomy { 1.6 } else { 1.1 }, ink), StrokeKind::Middle);
    }

    painter.circle(place(plot, here), 3.0, pane.colour, Stroke::new(1.2, palette.card));
    for offset in NEIGHBOURS.into_iter().filter(|_| is_roomy) {
        let towards = |axis: usize, sign: f64| here[axis] + sign * offset[axis];
        let there =
            [0, 1].map(|axis| towards(axis, if (0.09..0.91).contains(&towards(axis, 1.0)) { 1.0 } else { -1.0 }));
        let shared = plane.rows(there).iter().zip(&active).filter(|(theirs, own)| theirs == own).count();
        let share = percent((100.0 * shared as f64 / active.len() as f64).round() / 100.0);
        let words = painter.layout_no_wrap(share, text::bold(11.0), palette.ink);
        painter.circle(place(plot, there), 2.5, palette.ink, Stroke::new(1.0, palette.card));
        let beside = place(plot, there) + vec2(0.0, if there[1] > here[1] { -12.0 } else { 12.0 });
        text::tag(&painter, beside, words, palette.card.gamma_multiply(0.9));
    }
}

fn captions(painter: &Painter, plot: Rect, pane: &Pane, active: usize, is_roomy: bool) {
    let write =
        |at, align, words: &str, font, colour| text::within(painter, at, align, words, font, plot.width(), colour);
    let (ink, faint) = (pane.palette.ink, pane.palette.faint);
    let title = match pane.process.tiled() {
        Some(_) => plural!(active, "Close-up: 1 active tile", "Close-up: {n} active tiles"),
        None => plural!(active, "Close-up: 1 active cell", "Close-up: {n} active cells"),
    };
    write(plot.left_top() - vec2(0.0, 3.0), Align2::LEFT_BOTTOM, &title, text::bold(12.0), ink);
    let lines = if is_roomy {
        ["An update at the dot gives each", "neighbour the share shown"]
    } else {
        ["An update at the dot", "reaches the yellow"]
    };
    for (line, down) in lines.into_iter().zip([2.0, 14.0]) {
        write(plot.center_bottom() + vec2(0.0, down), Align2::CENTER_TOP, line, text::regular(11.0), faint);
    }
}

/// Hues from green through blue to red, which keep clear of the yellow that they enclose.
fn tiling_colour(tiling: usize, tilings: usize, palette: &Palette) -> Color32 {
    let hue = HsvaGamma { h: 0.33 + 0.7 * tiling as f32 / tilings as f32, s: 0.75, v: 0.85, a: 1.0 };
    mix(hue.into(), palette.ink, 0.2)
}
