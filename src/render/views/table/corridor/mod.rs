//! A corridor of cells that look alike, over what it is worth to go right with each probability.

mod curve;

use bevy_egui::egui::{Align2, Rect, Stroke, StrokeKind, Ui, Vec2, vec2};

use crate::{
    render::{
        Overlay, Pane,
        art::{AGENT, FLAG, Pose},
        board, explain, mix, shapes, text,
    },
    sim::Lab,
    worlds::{
        AgentState, CompiledRule,
        table::{Place, Scenery, Table},
    },
};

/// The picture holds at most so many cells.
const MOST_CELLS: usize = 8;
/// The room above the cells, for the mark on those whose actions are swapped.
const LABEL_HEIGHT: f32 = 13.0;

/// Whether `table` asks for this picture and has its shape: two actions with one outcome each in every state, but for
/// a last state that has none.
pub(super) fn fits(table: &Table) -> bool {
    if table.spec.scenery != Some(Scenery::Corridor) {
        return false;
    }
    let rows = Vec::from_iter(table.places().map(|place| table.row(place)));
    let is_cell =
        |row: &&[(usize, Vec<_>)]| matches!(row, [(0, left), (1, right)] if left.len() == 1 && right.len() == 1);
    rows.len() <= MOST_CELLS
        && rows.split_last().is_some_and(|(goal, cells)| goal.is_empty() && cells.iter().all(is_cell))
}

pub(super) fn draw(compiled: &CompiledRule<Table>, ui: &Ui, room: Rect, pane: &Pane) {
    let count = compiled.rule.places().len() as f32;
    // Where the curve would not fit anyway, the cells have all the height.
    let tallest = if room.height() < 135.0 { (room.height() - LABEL_HEIGHT) / 1.36 } else { room.height() * 0.22 };
    let side = (room.width() / count).min(tallest).min(110.0);
    let (top, rest) = room.split_top_bottom_at_y(room.top() + LABEL_HEIGHT + 1.36 * side);
    let centre = top.center_top() + vec2(0.0, LABEL_HEIGHT + side / 2.0);
    cells(compiled, ui, Rect::from_center_size(centre, vec2(count, 1.0) * side), pane);
    if let Some(model) = compiled.model.as_ref().filter(|_| rest.height() > 80.0) {
        curve::draw(model, ui, rest, pane);
    }
}

/// The cells in the file's order. Each shows where its two actions lead, by arrows as bold as they are likely.
fn cells(compiled: &CompiledRule<Table>, ui: &Ui, all: Rect, pane: &Pane) {
    let (painter, palette, side, table) = (ui.painter(), pane.palette, all.height(), &compiled.rule);
    let square = |place: Place| Rect::from_min_size(all.min + vec2(place.0 as f32 * side, 0.0), Vec2::splat(side));
    let names = &pane.experiment.world.description.actions;
    for place in table.places() {
        let (rect, row) = (square(place).shrink(1.5), table.row(place));
        let is_swapped = row.last().is_some_and(|(_, right)| right[0].next.0 < place.0);
        let fill = if row.is_empty() { palette.wash(palette.good) } else { palette.well };
        painter.rect(rect, side * 0.12, fill, Stroke::new(1.0, palette.line), StrokeKind::Inside);
        if row.is_empty() {
            FLAG.draw(painter, Pose::new(rect.center(), side * 0.72, palette.good));
        }
        if is_swapped {
            let above = rect.center_top() - vec2(0.0, 1.0);
            text::within(painter, above, Align2::CENTER_BOTTOM, "swapped", text::bold(11.0), side, palette.bad);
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
            let (tail, font) = (middle - reach - vec2(0.0, side * 0.03), text::regular((side * 0.17).max(9.0)));
            let align = if way > 0.0 { Align2::LEFT_BOTTOM } else { Align2::RIGHT_BOTTOM };
            text::within(painter, tail, align, &names[*action], font, side * 0.5, palette.ink);
        }
        explain(ui, rect, pane, |_| values.clone());
    }
    let Some(walker) = pane.part::<AgentState<Place>>() else { return };
    let at = walker.map(|AgentState(place)| square(place).center_bottom()).eased().point() + vec2(0.0, side * 0.11);
    AGENT.draw(painter, Pose::new(at, side * 0.46, pane.colour));
    board::reward_pop(painter, at, side, pane, -1.0);
}

/// The probability that the learned policy of `agent` takes `action` on `observation`.
fn probability(pane: &Pane, agent: usize, observation: u32, action: usize) -> f64 {
    let learner = Lab::current(pane.world).agent(agent);
    learner.run.trainer.policy(&learner.run.agent.process, learner.table)(observation).probability(action)
}
