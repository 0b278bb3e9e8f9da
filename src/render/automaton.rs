//! A memory, drawn as circles and arrows, with its present state lit.

use std::sync::Arc;

use bevy::math::Vec2 as Point;
use bevy_egui::egui::{
    Color32, Id, Painter, Pos2, Rect, RichText, Sense, Shape, Stroke, Ui, epaint::QuadraticBezierShape, vec2,
};

use super::{Palette, Tween, mix, text};
use crate::{
    files::automaton::{Diagram, Edge, FONT_SIZE, Label},
    mdp::Memory,
    words::count,
};

/// The most rules that pointing at a state lists.
const LISTED: usize = 10;

/// Draws `memory` within `room`, in this `colour`. If a state is `lit`, the arrow that last led to it is too.
pub fn draw(ui: &Ui, room: Rect, memory: &Memory, lit: Option<Tween<u32>>, colour: Color32) {
    let palette = Palette::of(ui);
    let Some(diagram) = layout(ui, room, memory) else {
        let words = format!("{} states are too many to draw", memory.states);
        text::centred(ui.painter(), room.center(), words, text::regular(13.5), palette.faint);
        return;
    };
    let scale = diagram.scale(Point::new(room.width(), room.height()));
    let origin = room.center() - vec2(diagram.size.x, diagram.size.y) * scale / 2.0;
    let canvas = Canvas { painter: ui.painter(), origin, scale };
    let (radius, lit) = (diagram.radius * scale, lit.map(Tween::eased));
    let response = ui.interact(room, ui.id().with("automaton"), Sense::hover());
    let is_near = |point: Pos2| diagram.states.iter().position(|&it| canvas.place(it).distance(point) <= radius);
    let pointed = response.hover_pos().and_then(is_near).map(|state| state as u32);

    let quiet = mix(palette.line, palette.faint, if diagram.edges.len() > 12 { 0.55 } else { 0.85 });
    canvas.arrow(&diagram.start, quiet, 1.8);
    for edge in &diagram.edges {
        let is_taken = lit.is_some_and(|lit| (lit.from, lit.to) == (edge.from, edge.to));
        let is_marked = is_taken || pointed == Some(edge.from);
        canvas.arrow(edge, if is_marked { colour } else { quiet }, if is_marked { 2.8 } else { 1.8 });
        edge.label.iter().for_each(|label| canvas.words(label, true, if is_marked { colour } else { palette.ink }));
        if let Some(lit) = lit.filter(|lit| is_taken && lit.blend < 1.0) {
            canvas.painter.circle(canvas.place(edge.at(lit.blend)), 6.0 * scale, colour, (1.5, palette.card));
        }
    }
    for (&centre, state) in diagram.states.iter().zip(0..) {
        let glow = lit.map_or(0.0, |lit| lit.map(|it| it == state).share());
        disc(canvas.painter, canvas.place(centre), radius, state, glow, colour, palette);
        if let Some(caption) = diagram.captions.get(state as usize) {
            canvas.words(caption, false, mix(palette.faint, palette.ink, glow));
        }
    }
    if let Some(state) = pointed {
        response.on_hover_ui_at_pointer(|ui| rules_from(ui, memory, state));
    }
}

/// The circle of one `state`, which is lit by a `glow` from 0 to 1.
pub fn disc(painter: &Painter, at: Pos2, radius: f32, state: u32, glow: f32, colour: Color32, palette: &Palette) {
    for (reach, opacity) in [(0.3, 0.12), (0.15, 0.2)] {
        painter.circle_filled(at, radius * (1.0 + reach * glow), colour.gamma_multiply(opacity * glow));
    }
    let outline = Stroke::new((radius * 0.075).max(1.2), mix(mix(palette.card, colour, 0.7), colour, glow));
    painter.circle(at, radius - outline.width, mix(palette.wash(colour), colour, glow), outline);
    let size = radius * if radius < 20.0 { 1.0 } else { 0.8 };
    text::centred(painter, at, state, text::bold(size), mix(colour, palette.card, glow));
}

/// The diagram, which is kept for as long as the memory and the room stay the same.
fn layout(ui: &Ui, room: Rect, memory: &Memory) -> Option<Arc<Diagram>> {
    let (slot, key) = (ui.id().with("diagram"), Id::new((memory, room.width().to_bits(), room.height().to_bits())));
    let kept = ui.data(|data| data.get_temp::<(Id, Option<Arc<Diagram>>)>(slot)).filter(|kept| kept.0 == key);
    let fit = || Diagram::fit(memory, Point::new(room.width(), room.height())).map(Arc::new);
    let diagram = kept.map_or_else(fit, |kept| kept.1);
    ui.data_mut(|data| data.insert_temp(slot, (key, diagram.clone())));
    diagram
}

fn rules_from(ui: &mut Ui, memory: &Memory, state: u32) {
    let rules = Vec::from_iter(memory.rules.iter().filter(|rule| rule.is_for(state)));
    for rule in rules.iter().take(LISTED) {
        ui.label(rule.sentence());
    }
    let rest = match rules.len() {
        0 => format!("State {state} is kept until the episode ends."),
        1..=LISTED => "On any other step, it stays.".to_owned(),
        all => format!("and {} more", count((all - LISTED) as u64)),
    };
    ui.label(RichText::new(rest).weak());
}

struct Canvas<'a> {
    painter: &'a Painter,
    origin: Pos2,
    scale: f32,
}

impl Canvas<'_> {
    fn place(&self, point: Point) -> Pos2 {
        self.origin + vec2(point.x, point.y) * self.scale
    }

    fn arrow(&self, edge: &Edge, colour: Color32, width: f32) {
        let (shaft, stroke) = (edge.shaft().map(|it| self.place(it)), Stroke::new(width * self.scale, colour));
        self.painter.add(QuadraticBezierShape::from_points_stroke(shaft, false, Color32::TRANSPARENT, stroke));
        self.painter.add(Shape::convex_polygon(edge.head().map(|it| self.place(it)).to_vec(), colour, Stroke::NONE));
    }

    fn words(&self, label: &Label, is_bold: bool, colour: Color32) {
        let size = FONT_SIZE * self.scale * 0.96;
        for (centre, line) in label.placed_lines() {
            let font = text::bold_if(is_bold, size);
            text::centred(self.painter, self.place(centre), line, font, colour);
        }
    }
}
