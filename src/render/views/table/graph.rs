//! The transition graph: a disc for each state, a tag for each action, and an arrow for each outcome.

use bevy_egui::egui::{Painter, Pos2, Rect, Shape, Stroke, StrokeKind, Ui, Vec2, vec2};

use super::layout::{self, Layout};
use crate::{
    mdp::{Outcome, Rule, sample},
    render::{Overlay, Pane, explain, shapes, text},
    sim::Activity,
    worlds::{
        CompiledRule,
        table::{Place, Table},
    },
};

struct Graph<'a> {
    compiled: &'a CompiledRule<Table>,
    pane: &'a Pane<'a>,
    painter: &'a Painter,
    room: Rect,
    layout: Layout,
    /// The size of everything, as a share of normal.
    zoom: f32,
    tag: Vec2,
    radius: f32,
}

pub(super) fn draw(compiled: &CompiledRule<Table>, ui: &Ui, room: Rect, pane: &Pane) {
    let count = compiled.rule.places().len();
    let zoom = (room.area() / (620.0 * 270.0)).sqrt().clamp(0.72, 1.3) * if count > 2 { 0.86 } else { 1.0 };
    let (tag, radius) = (vec2(72.0, 36.0) * zoom, 33.0 * zoom);
    let layout = layout::arrange(&compiled.rule, room, tag);
    let graph = Graph { compiled, pane, painter: ui.painter(), room, layout, zoom, tag, radius };

    let mut labels = Vec::new();
    for place in compiled.rule.places() {
        (0..compiled.rule.row(place).len()).for_each(|slot| graph.arrows(place, slot, &mut labels));
    }
    let mut taken: Vec<Rect> =
        graph.layout.actions.iter().flatten().map(|&at| Rect::from_center_size(at, tag)).collect();
    taken.extend(graph.layout.states.iter().map(|&at| Rect::from_center_size(at, Vec2::splat(2.0 * radius))));
    for (points, outcome, deviation) in labels {
        graph.label(&points, &outcome, deviation, &mut taken);
    }
    for place in compiled.rule.places() {
        graph.nodes(ui, place);
    }
}

impl Graph<'_> {
    /// Draws the way from a state through the action in its `slot` to each outcome, and notes their `labels`.
    fn arrows(&self, place: Place, slot: usize, labels: &mut Vec<(Vec<Pos2>, Outcome<Place>, f64)>) {
        let Self { pane, painter, zoom, .. } = *self;
        let (action, outcomes) = &self.compiled.rule.row(place)[slot];
        let (from, via) = (self.layout.states[place.0 as usize], self.layout.actions[place.0 as usize][slot]);
        let outcomes: Vec<Outcome<Place>> =
            outcomes.iter().filter(|outcome| outcome.probability > 0.0).copied().collect();
        let last =
            pane.trail.last().filter(|last| last.action == *action && self.compiled.typed(last.from) == Some(place));
        let happened = last.map(|last| sample(&outcomes, last.chance));
        let quiet = pane.palette.faint.gamma_multiply(0.75);
        let stem = if last.is_some() { Stroke::new(3.0 * zoom, pane.colour) } else { Stroke::new(1.5, quiet) };
        painter.line_segment([from, via], stem);

        for (index, outcome) in outcomes.iter().enumerate() {
            let twins = outcomes[..index].iter().filter(|other| other.next == outcome.next).count() as f32;
            let is_stub = outcome.ended && !self.compiled.rule.row(outcome.next).is_empty();
            let (to, stop) = if is_stub {
                let way = Vec2::angled((via - from).angle() + 1.3 + twins * 0.9);
                (self.room.shrink(8.0).clamp(via + way * self.tag * vec2(1.3, 1.8)), 8.0)
            } else {
                (self.layout.states[outcome.next.0 as usize], self.radius + 3.0)
            };
            // The way back to the same state bows outwards, clear of the way out.
            let side = (to - via).normalized().rot90();
            let side = side * side.dot(via.lerp(to, 0.5) - self.room.center() + vec2(0.0, -1.0)).signum();
            let bow = if outcome.next == place && !is_stub { 78.0 } else { 8.0 } + 46.0 * twins;
            let bend = via.lerp(to, 0.5) + side * bow * zoom;
            let curve =
                (0..=48u8).map(|step| f32::from(step) / 48.0).map(|t| via.lerp(bend, t).lerp(bend.lerp(to, t), t));
            let points: Vec<Pos2> = curve.take_while(|point| point.distance(to) > stop).collect();
            let Some(&tip) = points.last() else { continue };

            let is_lit = happened == Some(index);
            let (width, colour) =
                if is_lit { (3.0 * zoom, pane.colour) } else { (1.0 + 1.2 * outcome.probability as f32, quiet) };
            let neck = points.iter().rposition(|point| point.distance(tip) > 9.0 * zoom).unwrap_or(0);
            painter.add(Shape::line(points[..=neck].to_vec(), Stroke::new(width, colour)));
            shapes::arrow(painter, points[neck], tip, width.max(2.2), colour);
            if is_stub {
                painter.rect_filled(Rect::from_center_size(to, Vec2::splat(12.0)), 2, pane.palette.faint);
            }
            if is_lit && pane.blend < 1.0 {
                let along = pane.blend * 2.0;
                let late = points[(((along - 1.0).max(0.0) * points.len() as f32) as usize).min(points.len() - 1)];
                painter.circle_filled(if along < 1.0 { from.lerp(via, along) } else { late }, 7.0 * zoom, pane.colour);
            }
            labels.push((points, *outcome, self.compiled.rule.deviation(place, *action, index)));
        }
    }

    /// Writes an outcome's probability and reward on its arrow, wherever that covers the least of what is `taken`.
    fn label(&self, points: &[Pos2], outcome: &Outcome<Place>, deviation: f64, taken: &mut Vec<Rect>) {
        let (palette, size) = (self.pane.palette, (12.0 * self.zoom).max(9.5));
        let chance = if outcome.probability < 1.0 {
            format!("p {}  ", text::figure(outcome.probability))
        } else {
            String::new()
        };
        let colour = palette.of_reward(outcome.reward);
        let chance = self.painter.layout_no_wrap(chance, text::regular(size), palette.ink);
        let mean = text::signed(outcome.reward);
        let reward = if deviation > 0.0 { format!("{mean} ± {}", text::figure(deviation)) } else { mean };
        let reward = self.painter.layout_no_wrap(reward, text::bold(size), colour);
        let extent = vec2(chance.size().x + reward.size().x + 8.0, reward.size().y + 2.0);

        let spots = [0.6, 0.7, 0.5, 0.8, 0.4, 0.88].map(|share| points[(share * points.len() as f32) as usize]);
        let covered = |rect: &Rect| {
            taken.iter().map(|other| other.intersect(*rect).size().max(Vec2::ZERO)).map(|it| it.x * it.y).sum::<f32>()
        };
        let spots = spots.into_iter().map(|at| Rect::from_center_size(at, extent));
        let Some(rect) = spots.min_by(|a, b| covered(a).total_cmp(&covered(b))) else { return };
        taken.push(rect);
        self.painter.rect_filled(rect, 6, palette.card);
        self.painter.galley(rect.min + vec2(4.0 + chance.size().x, 1.0), reward, colour);
        self.painter.galley(rect.min + vec2(4.0, 1.0), chance, colour);
    }

    /// Draws a state and its actions, with their values.
    fn nodes(&self, ui: &Ui, place: Place) {
        let Self { pane, painter, compiled, .. } = *self;
        let (palette, listed) = (pane.palette, compiled.rule.row(place));
        let state = compiled.untyped(place, false).filter(|_| pane.overlay != Overlay::Nothing);
        let values = state.and_then(|state| pane.values.at(state));
        let observation = values.as_ref().and_then(|values| values.observation);
        let known = values.as_ref().filter(|values| values.is_visited());
        let fill = |value: Option<f64>| value.map_or(palette.blank, |value| pane.value_colour(value));
        let plain = Stroke::new(1.0, palette.faint.gamma_multiply(0.6));

        for (&(action, _), &at) in listed.iter().zip(&self.layout.actions[place.0 as usize]) {
            let value = known.filter(|values| values.visits(action) > 0).map(|values| values.q(action));
            let outline = match known {
                _ if pane.changed_in(observation) == Some(action) => Stroke::new(3.0, palette.spark),
                Some(values) if values.best.contains(action) => Stroke::new(2.0, palette.ink),
                _ => plain,
            };
            let rect = Rect::from_center_size(at, self.tag);
            painter.rect(rect, 8.0 * self.zoom, fill(value), outline, StrokeKind::Inside);
            self.caption(rect, &pane.experiment.world.description.actions[action], value, 12.5);
            explain(ui, rect, pane, |_| values.clone());
            if pane.activity == Activity::Play && compiled.typed(pane.state) == Some(place) {
                pane.act_on_click(ui, rect, ui.id().with(("action", action)), action);
            }
        }

        let rect = Rect::from_center_size(self.layout.states[place.0 as usize], Vec2::splat(2.0 * self.radius));
        let value = known.map(|values| values.value);
        let is_here = compiled.typed(pane.state) == Some(place) && pane.blend >= 1.0;
        let outline = if is_here { Stroke::new(4.0 * self.zoom, pane.colour) } else { plain };
        if listed.is_empty() {
            painter.rect(rect.shrink(self.radius * 0.12), 5, palette.well, outline, StrokeKind::Inside);
        } else {
            painter.rect(rect, self.radius, fill(value), outline, StrokeKind::Inside);
        }
        pane.hatch(painter, rect.shrink(self.radius * 0.3), observation);
        self.caption(rect.shrink(self.radius * 0.16), compiled.rule.name(place), value, 15.0);
        explain(ui, rect, pane, |_| values.clone());
    }

    /// Writes a `name`, made smaller if it is long, over its `value`.
    fn caption(&self, rect: Rect, name: &str, value: Option<f64>, size: f32) {
        let (painter, size, colour) = (self.painter.with_clip_rect(rect), size * self.zoom, self.pane.palette.ink);
        let shift = vec2(0.0, if value.is_some() { size * 0.56 } else { 0.0 });
        text::centred_within(&painter, rect.center() - shift, name, text::bold(size), rect.width() - 6.0, colour);
        if let Some(value) = value {
            text::centred(&painter, rect.center() + shift, text::figure(value), text::regular(size * 0.95), colour);
        }
    }
}
