//! Cells in which the best route needs different moves that the agent's table must keep in one row.

use bevy_egui::egui::{Align2, Painter, Stroke, vec2};

use super::way;
use crate::{
    mdp::{ActionSet, State},
    render::{Pane, board::Board, shapes, text},
    worlds::{
        Body,
        grid::{Grid, Walk},
    },
};

/// The room that the caption takes above the live map.
pub const CAPTION_HEIGHT: f32 = 30.0;

/// A state on the best route, and the move that it needs.
pub type Need = (Walk, usize);

/// The steps of the best route that share their row with another step, where no one move suits them all.
pub fn find(body: &Body<Grid>, pane: &Pane) -> Vec<Need> {
    let agent = &pane.experiment.agents[pane.agent];
    let (Some(model), Some(values)) = (&body.model, agent.exact.as_ref().and_then(|exact| exact.values())) else {
        return Vec::new();
    };
    if pane.row(State::Finite(model.start_weights()[0].1)).is_none_or(|row| !pane.is_visited(row)) {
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
        .filter_map(|&(state, best)| body.typed(State::Finite(state)).zip(best.iter().next()))
        .collect()
}

/// Pins a badge with the needed move to the top of each such cell.
pub fn draw(painter: &Painter, board: Board, grid: &Grid, needs: &[Need], pane: &Pane) {
    let radius = (board.cell * 0.155).clamp(6.0, 13.0);
    for (index, (walk, action)) in needs.iter().enumerate().filter(|_| board.is_detailed()) {
        let here = |needs: &[Need]| needs.iter().filter(|need| need.0.position == walk.position).count() as f32;
        let offset = (here(&needs[..index]) - (here(needs) - 1.0) / 2.0) * radius * 2.0;
        let at = board.square(walk.position.column, walk.position.row).center_top() + vec2(offset, radius * 0.4);
        let reach = way(grid.spec.actions[*action]) * radius * 0.62;
        painter.circle(at, radius, pane.palette.accent, Stroke::new(1.2, pane.palette.card));
        shapes::arrow(painter, at - reach, at + reach, radius * 0.19, pane.palette.on_accent);
    }
}

/// Says what the badges mean, above `board`.
pub fn caption(painter: &Painter, board: Board, pane: &Pane) {
    let at = board.rect.center_top() - vec2(0.0, 14.0);
    painter.text(
        at,
        Align2::CENTER_BOTTOM,
        "The route needs all these arrows. A row holds one.",
        text::bold(12.0),
        pane.palette.accent,
    );
}
