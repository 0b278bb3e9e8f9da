//! The backup diagram: open circles for states, solid ones for actions, and an arc for a max.

use bevy_egui::egui::{
    Align, Align2, Color32, CursorIcon, Painter, Pos2, Rect, Shape, Stroke, Ui, Vec2, pos2, text::LayoutJob, vec2,
};

use super::Node;
use crate::{
    render::{Palette, mix, text},
    ui::planning::math::{Part, number, probability},
};

/// The least width of a leaf, with its labels.
pub const LEAST_SLOT: f32 = 66.0;
const WIDEST_SLOT: f32 = 190.0;
/// Below this width, a probability stands over its reward instead of beside it.
const STACKED: f32 = 136.0;
const RADIUS: f32 = 11.0;

/// A state, and its action if it has one.
type Target = (u32, Option<usize>);

struct Drawing<'a> {
    ui: &'a Ui,
    painter: &'a Painter,
    palette: &'static Palette,
    optimal: bool,
    is_partial: bool,
    lit: Option<Part>,
    pointed: Option<Part>,
    clicked: Option<Target>,
}

/// Draws the tree under `root` with one part `lit`. Gives the part that is pointed at, and any node that was clicked.
pub fn draw(
    ui: &Ui,
    room: Rect,
    root: &Node,
    optimal: bool,
    is_partial: bool,
    lit: Option<Part>,
) -> (Option<Part>, Option<Target>) {
    let (painter, palette) = (ui.painter(), Palette::of(ui));
    let mut drawing = Drawing { ui, painter, palette, optimal, is_partial, lit, pointed: None, clicked: None };
    let has_long_names = root.children.iter().flat_map(|child| &child.children).any(|leaf| leaf.name.len() > 11);
    let (top, bottom) = (room.top() + RADIUS + 4.0, room.bottom() - RADIUS - if has_long_names { 48.0 } else { 36.0 });
    let (apex, middle) = (pos2(room.center().x, top), top + (bottom - top) * 0.42);
    // The centre and width of the place at `index`, among so many `slots` centred on `centre` as nearly as they can be.
    let slot = |centre: f32, slots: usize, index: f32| {
        let width = (room.width() / slots as f32).min(WIDEST_SLOT);
        let span = width * slots as f32;
        ((centre - span / 2.0).min(room.right() - span).max(room.left()) + width * index, width)
    };

    let (mut branches, mut used) = (Vec::new(), 0);
    for (index, branch) in root.children.iter().enumerate() {
        let (slots, own) = if is_partial { (root.children.len(), 1) } else { (root.leaves(), branch.leaves()) };
        let (x, width) = slot(apex.x, slots, used as f32 + own as f32 / 2.0);
        let leaves = (0..branch.children.len()).map(|leaf| match is_partial {
            true => slot(x, branch.children.len(), leaf as f32 + 0.5),
            false => slot(apex.x, slots, (used + leaf) as f32 + 0.5),
        });
        let leaves: Vec<(Pos2, f32)> = leaves.map(|(x, width)| (pos2(x, bottom), width)).collect();
        drawing.fan(pos2(x, middle), branch, &leaves, |leaf| Part::Leaf(index, leaf));
        branches.push((pos2(x, middle), width * own as f32));
        used += own;
    }
    drawing.fan(apex, root, &branches, Part::Branch);
    drawing.node(apex, root, Part::Root, room.width());

    if room.width() > 600.0 {
        drawing.key(room.left_top() + vec2(8.0, 8.0));
    }
    (drawing.pointed, drawing.clicked)
}

impl Drawing<'_> {
    /// Whether `part` is lit: its edge, which leads to an action or not, or else its node.
    fn is_lit(&self, part: Part, edge_to_action: Option<bool>) -> bool {
        match (self.lit, part) {
            (Some(Part::Actions), _) => edge_to_action == Some(true),
            (Some(Part::Outcomes), _) => edge_to_action == Some(false),
            (Some(Part::Leaves), Part::Leaf(..)) => edge_to_action.is_none(),
            (Some(Part::Branch(lit)), Part::Leaf(own, _)) | (Some(Part::Leaf(lit, _)), Part::Branch(own)) => lit == own,
            (lit, _) => lit == Some(part),
        }
    }

    /// Draws the children of `parent` in their `places`, and the edges to them.
    fn fan(&mut self, from: Pos2, parent: &Node, places: &[(Pos2, f32)], part: impl Fn(usize) -> Part) {
        let (painter, palette, is_max) = (self.painter, self.palette, self.optimal && !parent.is_action);
        let children = || {
            parent.children.iter().zip(places).enumerate().map(|(index, (child, place))| (part(index), child, *place))
        };
        // In a crowded fan each edge turns to come straight down, so that its label has the leaf's width to itself.
        let is_crowded = parent.is_action && places.len() > 2 && places[0].1 < STACKED;
        let elbow = |to: Pos2| if is_crowded { to - vec2(0.0, RADIUS + 36.0) } else { from };
        for (part, child, (to, _)) in children() {
            let share = child.weight as f32;
            let stroke = match self.is_lit(part, Some(child.is_action)) {
                true => Stroke::new(3.5, palette.accent),
                false => Stroke::new(1.2 + 1.6 * share, mix(palette.line, palette.ink, 0.22 + 0.5 * share)),
            };
            painter.line_segment([from, elbow(to)], stroke);
            painter.line_segment([elbow(to), to], stroke);
        }
        if let (true, Some(first), Some(last)) = (is_max, places.first(), places.last()) {
            let (left, right) = ((first.0 - from).angle() + 0.06, (last.0 - from).angle() - 0.06);
            let (left, right) = if places.len() == 1 { (left + 0.4, right - 0.4) } else { (left, right) };
            let arc = (0..=24u8).map(|step| from + Vec2::angled(left + (right - left) * f32::from(step) / 24.0) * 31.0);
            let colour = if self.lit == Some(Part::Actions) { palette.accent } else { palette.ink };
            self.tag(from + Vec2::angled((left + right) / 2.0) * 42.0, &[("max".to_owned(), colour)], false);
            painter.add(Shape::line(arc.collect(), Stroke::new(2.0, colour)));
        }
        for (part, child, (to, width)) in children() {
            let ink = if self.is_lit(part, Some(child.is_action)) { palette.accent } else { palette.ink };
            let words = match child.is_action {
                true if is_max => Vec::new(),
                true => vec![(format!("π {}", probability(child.weight)), ink)],
                false => vec![
                    (format!("p {}", probability(child.weight)), ink),
                    (format!("r {}", text::signed(child.reward)), palette.of_reward(child.reward)),
                ],
            };
            let is_stacked = width < STACKED;
            let clear = (RADIUS + if is_stacked && words.len() > 1 { 18.0 } else { 16.0 }) / (to.y - elbow(to).y);
            let rect =
                self.tag(to.lerp(elbow(to), if is_stacked { clear } else { clear.max(0.42) }), &words, is_stacked);
            if self.ui.rect_contains_pointer(rect) {
                self.pointed = Some(part);
            }
            self.node(to, child, part, width);
        }
    }

    /// Writes `words` on an edge, side by side or `stacked`.
    fn tag(&self, centre: Pos2, words: &[(String, Color32)], stacked: bool) -> Rect {
        let mut job = LayoutJob { halign: Align::Center, ..LayoutJob::default() };
        let separator = if stacked { "\n" } else { "  " };
        for (index, (words, colour)) in words.iter().enumerate() {
            let gap = if index == 0 { "" } else { separator };
            let font = text::regular(if stacked { 11.0 } else { 12.5 });
            job.append(&format!("{gap}{words}"), 0.0, bevy_egui::egui::TextFormat::simple(font, *colour));
        }
        if words.is_empty() {
            return Rect::NOTHING;
        }
        text::tag(self.painter, centre, self.painter.layout_job(job), self.palette.card)
    }

    fn mark(&self, at: Pos2, radius: f32, is_action: bool, colour: Color32) {
        if is_action {
            self.painter.circle_filled(at, radius * 0.68, colour);
        } else {
            self.painter.circle(at, radius, self.palette.card, Stroke::new(radius / 5.5, colour));
        }
    }

    /// Draws a node with its name and value: under it if nothing hangs there, and else beside it.
    fn node(&mut self, at: Pos2, node: &Node, part: Part, width: f32) {
        let (painter, palette) = (self.painter, self.palette);
        let colour = if self.is_lit(part, None) { palette.accent } else { palette.ink };
        if node.is_end {
            let square = Rect::from_center_size(at, Vec2::splat(RADIUS * 1.6));
            painter.rect_filled(square, 3, mix(colour, palette.card, 0.45));
        } else {
            self.mark(at, RADIUS, node.is_action, colour);
        }

        let is_leaf = node.children.is_empty()
            && !(self.is_partial && node.name.len() <= 6 && width >= 96.0 && matches!(part, Part::Branch(_)));
        let size = if part == Part::Root {
            15.0
        } else if width < 104.0 {
            11.5
        } else {
            13.0
        };
        let span = if is_leaf { width - 4.0 } else { (width / 2.0 - RADIUS - 4.0).max(44.0) };
        let mut name = LayoutJob::simple(node.name.clone(), text::regular(size), colour, span);
        (name.wrap.max_rows, name.halign) = (2, if is_leaf { Align::Center } else { Align::RIGHT });
        let (name, value) = (painter.layout_job(name), number(node.value));
        let beside = if node.is_action { RADIUS + 1.0 } else { RADIUS + 6.0 };
        let font = text::fitted(painter, &value, text::bold(size), if is_leaf { span } else { width / 2.0 - beside });
        let value = painter.layout_no_wrap(value, font, colour);
        let (name_at, value_at) = if is_leaf {
            let under = at + vec2(0.0, RADIUS + 2.0);
            (under + vec2(0.0, value.size().y), under - vec2(value.size().x / 2.0, 0.0))
        } else {
            let lift = if part == Part::Root { 4.0 } else { 0.0 };
            (at - vec2(beside, name.size().y / 2.0 + lift), at + vec2(beside, -value.size().y / 2.0 - lift))
        };
        let mut area = Rect::from_center_size(at, Vec2::splat(RADIUS * 3.0));
        for (at, galley) in [(name_at, name), (value_at, value)] {
            let rect = galley.rect.translate(at.to_vec2());
            painter.rect_filled(rect.expand2(vec2(2.0, 0.0)), 4, palette.card.gamma_multiply(0.9));
            painter.galley(at, galley, colour);
            area = area.union(rect);
        }
        if self.ui.rect_contains_pointer(area) {
            self.pointed = Some(part);
            let target = node.target.filter(|_| part != Part::Root);
            if target.is_some() {
                self.ui.ctx().set_cursor_icon(CursorIcon::PointingHand);
            }
            self.clicked = target.filter(|_| self.ui.input(|input| input.pointer.primary_clicked()));
        }
    }

    fn key(&self, at: Pos2) {
        let faint = self.palette.faint;
        let say = |at: Pos2, words: &str| self.painter.text(at, Align2::LEFT_CENTER, words, text::regular(12.0), faint);
        for (line, is_action, words) in [(0.0, false, "a state, and its V"), (18.0, true, "an action, and its Q")] {
            self.mark(at + vec2(0.0, line), 6.0, is_action, faint);
            say(at + vec2(12.0, line), words);
        }
        if self.is_partial {
            say(at + vec2(-6.0, 36.0), "Point at a branch to open it");
        }
    }
}
