//! A corridor of cells that look alike, over what it is worth to go right with each probability.

use std::sync::Arc;

use bevy_egui::egui::{Align2, Color32, Id, Painter, Pos2, Rect, Shape, Stroke, StrokeKind, Ui, Vec2, pos2, vec2};

use crate::{
    mdp::{Limit, Model},
    plan::{ActionDistribution, Scoring},
    render::{
        Overlay, Pane, Tween, agent_colour,
        art::{AGENT, FLAG, Pose},
        board, explain, mix,
        plot::Plot,
        shapes, text,
    },
    sim::Lab,
    words::percent,
    worlds::{
        AgentState, CompiledRule,
        table::{Place, Scenery, Table},
    },
};

/// The probabilities at which the curve is worked out are so many to the unit.
const SAMPLES: u8 = 100;
/// The picture holds at most so many cells.
const MOST_CELLS: usize = 8;

/// Whether `table` asks for this picture and has its shape: two actions with one outcome each in every state, but for a last state
/// that has none.
pub(super) fn fits(table: &Table) -> bool {
    if table.spec.scenery != Some(Scenery::Corridor) {
        return false;
    }
    let rows = Vec::from_iter((0..table.spec.states.0.len() as u32).map(|place| table.row(Place(place))));
    let is_cell =
        |row: &&[(usize, Vec<_>)]| matches!(row, [(0, left), (1, right)] if left.len() == 1 && right.len() == 1);
    rows.len() <= MOST_CELLS
        && rows.split_last().is_some_and(|(goal, cells)| goal.is_empty() && cells.iter().all(is_cell))
}

pub(super) fn draw(compiled: &CompiledRule<Table>, ui: &Ui, room: Rect, pane: &Pane) {
    let count = compiled.rule.spec.states.0.len() as f32;
    let side = (room.width() / count).min(room.height() * 0.25).min(110.0);
    let (top, rest) = room.split_top_bottom_at_y(room.top() + side + 22.0);
    cells(
        compiled,
        ui,
        Rect::from_center_size(top.center_top() + vec2(0.0, side / 2.0 + 4.0), vec2(count, 1.0) * side),
        pane,
    );
    if let Some(model) = compiled.model.as_ref().filter(|_| rest.height() > 80.0) {
        curve(model, ui, rest, pane);
    }
}

/// The cells in the file's order. Each shows where its two actions lead, by arrows as bold as they are likely.
fn cells(compiled: &CompiledRule<Table>, ui: &Ui, all: Rect, pane: &Pane) {
    let (painter, palette, side, table) = (ui.painter(), pane.palette, all.height(), &compiled.rule);
    let square = |place: Place| Rect::from_min_size(all.min + vec2(place.0 as f32 * side, 0.0), Vec2::splat(side));
    let names = &pane.experiment.world.description.actions;
    for place in (0..table.spec.states.0.len() as u32).map(Place) {
        let (rect, row) = (square(place).shrink(1.5), table.row(place));
        let is_swapped = row.last().is_some_and(|(_, right)| right[0].next.0 < place.0);
        let fill = if row.is_empty() { palette.wash(palette.good) } else { palette.well };
        painter.rect(rect, side * 0.12, fill, Stroke::new(1.0, palette.line), StrokeKind::Inside);
        if row.is_empty() {
            FLAG.draw(painter, Pose::new(rect.center(), side * 0.72, palette.good));
        }
        if is_swapped {
            let font = text::fitted(painter, "swapped", text::bold(11.0), side);
            painter.text(rect.center_bottom() + vec2(0.0, 2.0), Align2::CENTER_TOP, "swapped", font, palette.bad);
        }
        let values = compiled.untyped(place, false).and_then(|state| pane.values.at(state));
        let row_of_table =
            values.as_ref().and_then(|values| values.observation).filter(|_| pane.overlay != Overlay::Nothing);
        for (action, outcomes) in row {
            let share = match (row_of_table, &values) {
                (Some(observation), _) if pane.is_own => probability(pane, pane.agent, observation, *action),
                (Some(_), Some(values)) => f64::from(values.best.contains(*action)) / values.best.len() as f64,
                _ => 0.3,
            };
            let way = if outcomes[0].next.0 > place.0 { 1.0 } else { -1.0 };
            let middle = rect.center() + vec2(0.0, side * (*action as f32 - 0.5) * 0.44 + side * 0.08);
            let colour = mix(palette.faint.gamma_multiply(0.6), pane.colour, (2.0 * share) as f32);
            let reach = vec2(way * side * 0.34, 0.0);
            shapes::arrow(painter, middle - reach, middle + reach, side * (0.02 + 0.04 * share as f32), colour);
            let font = text::fitted(painter, &names[*action], text::regular((side * 0.17).max(9.0)), side * 0.5);
            painter.text(
                middle - reach - vec2(0.0, side * 0.03),
                if way > 0.0 { Align2::LEFT_BOTTOM } else { Align2::RIGHT_BOTTOM },
                &names[*action],
                font,
                palette.ink,
            );
        }
        explain(ui, rect, pane, |_| values.clone());
    }
    let Some(walker) = pane.part::<AgentState<Place>>() else { return };
    let at =
        Tween::point(walker.map(|AgentState(place)| square(place).center_bottom()).eased()) - vec2(0.0, side * 0.04);
    AGENT.draw(painter, Pose::new(at, side * 0.46, pane.colour));
    board::reward_pop(painter, at, side, pane, -1.0);
}

/// The probability that the learned policy of `agent` takes `action` on `observation`.
fn probability(pane: &Pane, agent: usize, observation: u32, action: usize) -> f64 {
    let learner = Lab::current(pane.world).agent(agent);
    learner.run.trainer.policy(&learner.run.agent.process, learner.table)(observation).probability(action)
}

/// The exact return of going right with probability `share` in every cell.
fn worth(model: &Model, limit: Limit, share: f64) -> f64 {
    Scoring::exact(model, limit, |_| ActionDistribution::Mixed(vec![(0, 1.0 - share), (1, share)])).mean_return
}

/// [`worth`] at each of the [`SAMPLES`], with what it was worked out for.
#[derive(Clone)]
struct Worths {
    model: Arc<Model>,
    limit: Limit,
    values: Arc<[f64]>,
}

impl Worths {
    fn remembered(ui: &Ui, model: &Arc<Model>, limit: Limit, agent: usize) -> Arc<[f64]> {
        let id = Id::new(("corridor", agent));
        let known = ui.data(|data| data.get_temp::<Self>(id));
        known.filter(|it| Arc::ptr_eq(&it.model, model) && it.limit == limit).map(|it| it.values).unwrap_or_else(|| {
            let values: Arc<[f64]> =
                (0..=SAMPLES).map(|at| worth(model, limit, f64::from(at) / f64::from(SAMPLES))).collect();
            ui.data_mut(|data| data.insert_temp(id, Self { model: model.clone(), limit, values: values.clone() }));
            values
        })
    }
}

/// The return against the probability of the second action, with its peak and the place of each agent that cannot tell
/// the cells apart.
fn curve(model: &Arc<Model>, ui: &Ui, room: Rect, pane: &Pane) {
    let (painter, palette, agents) = (ui.painter(), pane.palette, &pane.experiment.agents);
    let values = Worths::remembered(ui, model, agents[pane.agent].settings.limit(), pane.agent);
    let samples = || (0..=SAMPLES).map(|at| f64::from(at) / f64::from(SAMPLES)).zip(values.iter().copied());
    let (best_share, best) = samples().fold((0.0, f64::MIN), |best, other| if other.1 > best.1 { other } else { best });
    // Both ends may fall away to the limit on steps, which would flatten the rest.
    let low = values[4..values.len() - 4].iter().copied().fold(best - 1e-6, f64::min);
    let plot = Plot::new(room, 0.0..=1.0, low..=best + (best - low) * 0.2);
    let action = &pane.experiment.world.description.actions[1];
    plot.axes(painter, "Return", &format!("probability of {action}"), palette);
    let line = samples().map(|(share, value)| plot.at(share, value.max(2.0 * low - best))).collect();
    painter.with_clip_rect(plot.rect.expand2(vec2(2.0, 0.0))).add(Shape::line(line, Stroke::new(2.2, palette.ink)));

    let peak = plot.at(best_share, best);
    painter.extend(Shape::dashed_line(
        &[peak, pos2(peak.x, plot.rect.bottom())],
        Stroke::new(1.0, palette.faint),
        3.0,
        3.0,
    ));
    let words = format!("best {} at {}", text::figure(best), percent(best_share));
    label(painter, peak - vec2(0.0, 16.0), words, palette.faint, &plot, palette.card);

    let others = (0..agents.len()).filter(|&agent| agent != pane.agent);
    for agent in others.chain([pane.agent]).filter(|&agent| agents[agent].process.rows() == 1) {
        let share = probability(pane, agent, 0, 1);
        let place = share * f64::from(SAMPLES);
        let below = (place as usize).min(values.len() - 2);
        let value = values[below] + (place - below as f64) * (values[below + 1] - values[below]);
        let (at, colour) = (plot.at(share, value.max(low)), agent_colour(agent, palette));
        if agent != pane.agent {
            painter.circle_filled(at, 3.5, colour.gamma_multiply(0.7));
            continue;
        }
        painter.circle(at, 6.5, colour, Stroke::new(2.0, palette.card));
        let words = format!("{action} {}", percent((share * 100.0).round() / 100.0));
        let is_low = at.y > plot.rect.bottom() - 30.0;
        let inward = vec2(if share < 0.5 { 44.0 } else { -44.0 }, -9.0);
        label(painter, at + if is_low { inward } else { vec2(0.0, 19.0) }, words, colour, &plot, palette.card);
    }
}

/// Writes `words` around `centre`, or as near as keeps them within the `plot`.
fn label(painter: &Painter, centre: Pos2, words: String, colour: Color32, plot: &Plot, patch: Color32) {
    let words = painter.layout_no_wrap(words, text::bold(11.5), colour);
    let half = words.size().x / 2.0 + 2.0;
    let x = centre.x.min(plot.rect.right() - half).max(plot.rect.left() + half);
    text::tag(painter, pos2(x, centre.y), words, patch.gamma_multiply(0.85));
}
