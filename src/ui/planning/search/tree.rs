//! The search tree. Every node has its place before it exists, so the tree grows without shifting.

use bevy_egui::egui::{Painter, Pos2, Rangef, Rect, Stroke, Ui, Vec2, pos2, vec2};

use crate::{
    mdp::Model,
    plan::Search,
    render::{Palette, Scale, mix, sheet::Cell, text},
    ui::widgets,
    words::{count, plural},
};

/// How far below the first actions each level lies: the root, those actions, their outcomes, and so on.
const LEVELS: [f32; 8] = [0.0, 0.0, 0.38, 0.6, 0.77, 0.9, 0.96, 1.0];
/// Nodes with less width than this to themselves are left out.
const NARROWEST: f32 = 0.7;
const SCALE: Scale = Scale { low: -1.0, high: 1.0 };

struct Tree<'a> {
    painter: &'a Painter,
    palette: &'static Palette,
    model: &'a Model,
    search: &'a Search,
    area: Rect,
}

pub fn show(ui: &mut Ui, model: &Model, search: &Search) {
    ui.spacing_mut().item_spacing.y = 2.0;
    let simulations = plural!(search.simulations(), "1 simulation", "{n} simulations");
    let nodes = plural!(search.nodes.len(), "1 node", "{n} nodes");
    ui.label(widgets::strong(format!("{simulations}, {nodes}"), 14.0));
    ui.label(widgets::quiet(match search.simulations() {
        0 => "Each simulation walks down, adds one pile and scores it. Press +1 or Search.",
        _ => "Circles are piles after the reply. Width is visits, ★ the most visited, and gold the last walk.",
    }));
    let room = ui.available_rect_before_wrap();
    let area = Rect::from_min_max(room.min + vec2(0.0, 28.0), room.max - vec2(0.0, 4.0));
    Tree { painter: ui.painter(), palette: Palette::of(ui), model, search, area }.node(0, area.x_range(), 0);
}

impl Tree<'_> {
    fn place(&self, span: Rangef, level: usize) -> Pos2 {
        // However short the card, the names of the first actions stay clear of the root.
        let top = if level == 0 { 0.0 } else { (self.area.height() * 0.23).max(50.0) };
        pos2(span.center(), self.area.top() + top + (self.area.height() - top) * LEVELS[level])
    }

    fn line(&self, from: Pos2, to: Pos2, visits: u32, is_walked: bool) {
        let share = (visits as f32 / self.search.simulations().max(1) as f32).sqrt();
        let colour =
            if is_walked { self.palette.spark } else { mix(self.palette.line, self.palette.faint, 0.3 + share) };
        self.painter
            .line_segment([from, to], Stroke::new((0.5 + 8.0 * share).max(if is_walked { 2.0 } else { 0.0 }), colour));
    }

    /// Draws the node at `index` and all under it, within `span`.
    fn node(&self, index: usize, span: Rangef, level: usize) {
        let (node, at, palette) = (&self.search.nodes[index], self.place(span, level), self.palette);
        for (slot, edge) in node.edges.iter().enumerate().filter(|(_, edge)| edge.visits > 0 || level == 0) {
            let own = part(span, slot, node.edges.len());
            if level + 1 >= LEVELS.len() || own.span() < NARROWEST {
                break;
            }
            let via = self.place(own, level + 1);
            let walked = self.search.path.iter().position(|step| (step.0, step.1) == (index, slot));
            self.line(at, via, edge.visits, walked.is_some());

            let outcomes = self.model.outcomes(node.state, edge.action);
            for &child in edge.children.iter().filter(|_| level + 2 < LEVELS.len()) {
                let next = &self.search.nodes[child];
                let below =
                    part(own, outcomes.iter().position(|it| it.next == next.state).unwrap_or(0), outcomes.len());
                let is_walked = walked.is_some_and(|step| {
                    self.search.path.get(step + 1).map(|next| next.0).or(self.search.leaf) == Some(child)
                });
                self.line(via, self.place(below, level + 2), next.visits, is_walked);
                self.node(child, below, level + 2);
            }

            let fill = (edge.visits > 0).then(|| SCALE.colour(edge.value, palette));
            if level == 0 && own.span() >= 50.0 {
                let rect = Rect::from_center_size(via, vec2(own.span().min(92.0) - 6.0, 26.0));
                self.note(via - vec2(0.0, 21.0), &self.model.description.actions[edge.action], true);
                self.note(via + vec2(0.0, 21.0), &plural!(edge.visits, "1 visit", "{n} visits"), false);
                let starred = self.search.choice() == Some(edge.action);
                Cell { value: edge.value, fill, starred }.draw(self.painter, rect, palette);
            } else if own.span() >= 3.0 {
                let side = (own.span() * 0.72).min(16.0);
                let square = Rect::from_center_size(via, Vec2::splat(side));
                self.painter.rect_filled(square, side * 0.25, fill.unwrap_or(palette.line));
            }
        }

        let radius = (span.span() * 0.36).min(if level == 0 { 19.0 } else { 14.0 });
        if radius >= 8.0 {
            self.painter.circle(at, radius, palette.card, Stroke::new(1.5, palette.ink));
            let name = self.model.label(node.state);
            let font = text::bold(radius * if name.len() > 2 { 0.75 } else { 0.95 });
            text::centred(self.painter, at, name, font, palette.ink);
            if level > 0 && span.span() >= 48.0 && self.area.height() >= 280.0 {
                self.note(at - vec2(0.0, radius + 9.0), &format!("×{}", count(node.visits.into())), false);
            }
        } else if radius >= 1.2 {
            self.painter.circle(at, radius, palette.card, Stroke::new(1.0, palette.faint));
        }
    }

    fn note(&self, at: Pos2, words: &str, is_name: bool) {
        let (font, colour) =
            if is_name { (text::bold(12.5), self.palette.ink) } else { (text::regular(11.0), self.palette.faint) };
        let galley = self.painter.layout_no_wrap(words.to_owned(), font, colour);
        text::tag(self.painter, at, galley, self.palette.card);
    }
}

/// The part at `index` of `span`, cut into so many equal `parts` with a margin between it and its neighbours.
fn part(span: Rangef, index: usize, parts: usize) -> Rangef {
    let (left, width) = (span.min + span.span() * 0.03, span.span() * 0.94 / parts as f32);
    Rangef::new(left + width * index as f32, left + width * (index + 1) as f32)
}
