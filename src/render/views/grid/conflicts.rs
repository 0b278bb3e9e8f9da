//! Cells where the best route needs different moves at different times, which the agent cannot tell apart.

use bevy_egui::egui::{Align2, Painter, Pos2, Vec2};

use super::way;
use crate::{
    mdp::{ActionSet, State},
    render::{Pane, board::Board, shapes, text},
    worlds::{
        CompiledRule,
        grid::{Grid, GridState, Position},
    },
};

/// The room that the caption takes above the live map.
pub const CAPTION_HEIGHT: f32 = 22.0;

/// A state on the best route, and the move that it needs.
pub type Need = (GridState, usize);

/// The steps of the best route that share their row with another step, where no one move suits them all.
pub fn find(compiled: &CompiledRule<Grid>, pane: &Pane) -> Vec<Need> {
    let agent = &pane.experiment.agents[pane.agent];
    let (Some(model), Some(values)) = (&compiled.model, agent.exact.as_ref().and_then(|exact| exact.values())) else {
        return Vec::new();
    };
    if pane.values.at(State::Finite(model.start_weights()[0].1)).is_none_or(|start| !start.is_visited()) {
        return Vec::new();
    }
    let mut route: Vec<(u32, ActionSet)> = Vec::new();
    let mut state = model.start_weights()[0].1;
    while route.len() < agent.settings.max_steps.min(300) as usize && route.iter().all(|step| step.0 != state) {
        let best = values.best(model, state);
        let Some(action) = best.iter().next() else { break };
        route.push((state, best));
        state = model
            .outcomes(state, action)
            .iter()
            .max_by(|a, b| a.probability.total_cmp(&b.probability))
            .map_or(state, |outcome| outcome.next);
    }

    let row = |state: u32| {
        pane.process.finite().filter(|observed| observed.observer.frames == 1)?.rows_of(state).first().copied()
    };
    let clashes = |&&(state, best): &&(u32, ActionSet)| {
        let twins = route.iter().filter(|other| row(state).is_some() && row(other.0) == row(state));
        !best.iter().any(|action| twins.clone().all(|twin| twin.1.contains(action)))
    };
    route
        .iter()
        .filter(clashes)
        .filter_map(|&(state, best)| compiled.typed(State::Finite(state)).zip(best.iter().next()))
        .collect()
}

/// Lays a band with the needed moves along the foot of each such cell, and says what the bands mean in a
/// `caption` that stands on this point and is at most so wide.
pub fn draw(painter: &Painter, board: Board, caption: (Pos2, f32), grid: &Grid, needs: &[Need], pane: &Pane) {
    if needs.is_empty() || !board.is_detailed() {
        return;
    }
    let mut places: Vec<_> = needs.iter().map(|need| (need.0.position.column, need.0.position.row)).collect();
    places.sort_unstable();
    places.dedup();
    for (column, row) in places {
        let here = needs.iter().filter(|need| need.0.position == Position { column, row });
        let mut ways: Vec<Vec2> = here.map(|need| way(grid.spec.actions[need.1])).collect();
        ways.sort_by(|a, b| (2.0 * a.x + a.y).total_cmp(&(2.0 * b.x + b.y)));
        ways.dedup();
        let square = board.square(column, row).shrink(board.cell * 0.04);
        let band = square.with_min_y(square.bottom() - board.cell * 0.29);
        painter.rect_filled(band, board.rounding(), pane.palette.accent);
        for (way, slot) in ways.iter().zip(shapes::tiles(band.shrink(1.0), ways.len(), 1, 0.0)) {
            let (at, reach) = (slot.center(), *way * slot.size() * 0.36);
            shapes::arrow(painter, at - reach, at + reach, board.cell * 0.03, pane.palette.on_accent);
        }
    }
    let (at, width) = caption;
    let long = "The best route needs all the purple arrows. A row holds one.";
    let words = if width < 290.0 { "The route needs each purple arrow" } else { long };
    text::within(painter, at, Align2::CENTER_BOTTOM, words, text::bold(12.0), width, pane.palette.accent);
}
