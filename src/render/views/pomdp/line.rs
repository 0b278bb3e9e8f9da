//! The optimal value of every belief between two hidden states: the alpha vectors, and their upper envelope.

use bevy_egui::egui::{Align2, Color32, Painter, Rect, Sense, Shape, Stroke, Ui, pos2, vec2};

use super::optima::Optima;
use crate::{
    plan::belief::{AlphaVector, BeliefOptimum, Line},
    render::{Palette, Pane, agent_colour, plot::Plot, text},
    words::percent,
    worlds::{CompiledRule, pomdp::Pomdp},
};

/// A plan's first action, and its values where the belief in the second state is 0 and 1.
#[derive(Clone, Copy)]
struct Plan {
    action: usize,
    ends: [f64; 2],
}

impl Plan {
    fn at(&self, belief: f64) -> f64 {
        self.ends[0] + (self.ends[1] - self.ends[0]) * belief
    }
}

/// Draws the value over the belief in the second state, which the `axis` puts in words, and marks the present `belief`.
pub(super) fn draw(
    compiled: &CompiledRule<Pomdp>,
    ui: &mut Ui,
    room: Rect,
    pane: &Pane,
    belief: Option<f64>,
    axis: &str,
) {
    let (painter, palette, gamma) = (ui.painter(), pane.palette, pane.experiment.agents[pane.agent].settings.gamma);
    let plans = match pane.world.resource::<Optima>().under(gamma) {
        None => return ui.ctx().request_repaint(),
        Some(Some(BeliefOptimum { line: Some(line), .. })) => plans(compiled, line),
        Some(Some(_)) => return,
        Some(None) => {
            let note = "With γ 1 a belief has no finite value.";
            text::centred(painter, room.center(), note, text::regular(12.0), palette.faint);
            return;
        }
    };
    let pieces = envelope(&plans);
    let heights = pieces.iter().flat_map(|&(plan, from, to)| [plan.at(from), plan.at(to)]);
    let (low, high) = heights.fold((f64::MAX, f64::MIN), |(low, high), value| (low.min(value), high.max(value)));
    let span = if high - low > 1e-6 * high.abs().max(1e-6) { high - low } else { high.abs().max(1.0) };
    let plot = Plot::new(room, 0.0..=1.0, low - 0.6 * span..=high + 0.15 * span);
    plot.axes(painter, "The best possible value of each belief", axis, palette);

    let inside = painter.with_clip_rect(plot.rect.expand2(vec2(2.0, 0.0)));
    let segment = |plan: Plan, from: f64, to: f64| [plot.at(from, plan.at(from)), plot.at(to, plan.at(to))];
    for &(plan, ..) in &pieces {
        inside
            .line_segment(segment(plan, 0.0, 1.0), Stroke::new(1.0, colour(plan.action, palette).gamma_multiply(0.45)));
    }
    for run in pieces.chunk_by(|one, next| one.0.action == next.0.action) {
        let (first, last, ink) = (run[0], run[run.len() - 1], colour(run[0].0.action, palette));
        let band = Rect::from_x_y_ranges(plot.at(first.1, low).x..=plot.at(last.2, low).x, plot.rect.y_range());
        inside.rect_filled(band, 0, ink.gamma_multiply(0.09));
        let corners = run.iter().map(|&(plan, from, to)| segment(plan, from, to)[1]);
        inside.add(Shape::line(
            [segment(first.0, first.1, first.2)[0]].into_iter().chain(corners).collect(),
            Stroke::new(3.0, ink),
        ));
    }
    name_actions(painter, &plot, &pieces, &compiled.rule, palette);

    let best = |belief: f64| pieces.iter().find(|piece| belief <= piece.2).or(pieces.last()).map(|piece| piece.0);
    if let Some((belief, plan)) = belief.and_then(|belief| Some((belief, best(belief)?))) {
        let at = plot.at(belief, plan.at(belief));
        let foot = pos2(at.x, plot.rect.bottom());
        painter.extend(Shape::dashed_line(&[foot, at], Stroke::new(1.2, pane.colour), 3.0, 3.0));
        painter.circle(at, 6.0, pane.colour, Stroke::new(2.0, palette.card));
    }
    let response = ui.interact(plot.rect, ui.id().with((pane.agent, "belief line")), Sense::hover());
    let pointed = response.hover_pos().map(|point| plot.numbers(point).0.clamp(0.0, 1.0));
    if let Some((belief, plan)) = pointed.and_then(|belief| Some((belief, best(belief)?))) {
        let (share, value, action) =
            (percent(belief), text::figure(plan.at(belief)), &compiled.rule.actions[plan.action]);
        response.on_hover_text_at_pointer(format!(
            "A belief of {share} is worth {value}, and the best action is {action}. Each thin line is the value of one plan."
        ));
    }
}

/// The colour of an action. It skips the first two of the agents' colours, so that it is not taken for an agent.
fn colour(action: usize, palette: &Palette) -> Color32 {
    agent_colour([3, 2, 4, 5, 6, 7][action % 6], palette)
}

fn plans(compiled: &CompiledRule<Pomdp>, line: &Line) -> Vec<Plan> {
    let first = compiled.model.as_ref().map_or(0, |model| model.features(line.ends[0])[0] as usize);
    let plan =
        |vector: &AlphaVector| Plan { action: vector.action, ends: [vector.values[first], vector.values[1 - first]] };
    line.vectors.iter().map(plan).collect()
}

/// The upper envelope of the `plans`: from left to right, each plan that is best, and the beliefs between which it is.
fn envelope(plans: &[Plan]) -> Vec<(Plan, f64, f64)> {
    let slope = |plan: &Plan| plan.ends[1] - plan.ends[0];
    let (mut pieces, mut from) = (Vec::new(), 0.0);
    let mut highest = plans.iter().max_by(|one, other| one.ends[0].total_cmp(&other.ends[0]));
    while let Some(plan) = highest {
        let steeper = plans.iter().filter(|other| slope(other) > slope(plan));
        let crossings = steeper.map(|other| (other, (plan.ends[0] - other.ends[0]) / (slope(other) - slope(plan))));
        let next = crossings.filter(|crossing| crossing.1 < 1.0).min_by(|one, other| one.1.total_cmp(&other.1));
        let to = next.map_or(1.0, |next| next.1.max(from));
        pieces.extend((to > from).then_some((*plan, from, to)));
        (highest, from) = (next.map(|next| next.0), to);
    }
    pieces
}

/// Writes each action along the top, over the beliefs at which it is best, as far as the names leave each other room.
fn name_actions(painter: &Painter, plot: &Plot, pieces: &[(Plan, f64, f64)], rule: &Pomdp, palette: &Palette) {
    let mut free_from = f32::MIN;
    for run in pieces.chunk_by(|one, next| one.0.action == next.0.action) {
        let action = run[0].0.action;
        let words = painter.layout_no_wrap(rule.actions[action].clone(), text::bold(11.5), colour(action, palette));
        let (middle, half) = (plot.at((run[0].1 + run[run.len() - 1].2) / 2.0, *plot.y.end()).x, words.size().x / 2.0);
        // The envelope is highest at the edges, so a name there stands clear of it.
        let margin = (plot.rect.width() * 0.05 + half).min(plot.rect.width() / 2.0);
        let at =
            pos2(middle.clamp(plot.rect.left() + margin, plot.rect.right() - margin + 0.01), plot.rect.top() + 2.0);
        if at.x - half >= free_from && 2.0 * half <= plot.rect.width() {
            free_from = at.x + half + 6.0;
            painter.galley(Align2::CENTER_TOP.anchor_size(at, words.size()).min, words, palette.ink);
        }
    }
}
