//! Where the nodes of a transition graph go: states round an ellipse, and each action near its state.

use std::f32::consts::{PI, TAU};

use bevy_egui::egui::{Pos2, Rect, Vec2, vec2};

use crate::worlds::table::{Place, Table};

/// The centres of the nodes.
pub(super) struct Layout {
    pub states: Vec<Pos2>,
    /// For each state, its actions in the file's order.
    pub actions: Vec<Vec<Pos2>>,
}

/// How often each action looks for a less crowded spot nearby.
const ROUNDS: usize = 3;

/// Lays `table` out in `room`. An action's node is of this `size`.
pub(super) fn arrange(table: &Table, room: Rect, size: Vec2) -> Layout {
    let count = table.places().len();
    let is_tall = room.height() > room.width();
    let reach = room.size() * if count <= 2 { 0.25 } else { 0.37 };
    let outward = |state: usize| Vec2::angled(if is_tall { 1.5 * PI } else { PI } + TAU * state as f32 / count as f32);
    let states: Vec<Pos2> =
        (0..count).map(|state| room.center() + outward(state) * reach * f32::from(count > 1)).collect();
    let inside = room.shrink2(size / 2.0 + Vec2::splat(2.0));
    // `Rect::clamp` would panic in a room that is smaller than one node.
    let keep_inside = |at: Pos2| at.max(inside.min).min(inside.max);

    let mut homes = Vec::new();
    for (state, &at) in states.iter().enumerate() {
        // Actions that go the same way fan out from the straight line, always to its left, so the way back is free.
        let mut ways: Vec<Option<usize>> = Vec::new();
        for (_, outcomes) in table.row(Place(state as u32)).iter().rev() {
            let away = outcomes.iter().map(|outcome| outcome.next.0 as usize).find(|&next| next != state);
            let rank = ways.iter().filter(|&&way| way == away).count() as f32;
            ways.push(away);
            let home = match away.map(|next| states[next] - at) {
                Some(span) => {
                    let side = span.normalized().rot90();
                    let wide = (side * room.size()).length() * if count <= 2 { 1.0 } else { 0.3 };
                    let step = if outcomes.len() > 1 || rank > 0.0 { 0.3 + 0.07 * rank } else { 0.04 };
                    at + span * if count <= 2 { 0.5 } else { 0.42 } + side * wide * step
                }
                None => at + Vec2::angled(outward(state).angle() + rank * 1.1) * vec2(0.22, 0.22) * room.size(),
            };
            homes.push(keep_inside(home));
        }
        let first = homes.len() - ways.len();
        homes[first..].reverse();
    }

    let rows = (0..count).flat_map(|state| table.row(Place(state as u32)).iter().map(move |listed| (state, &listed.1)));
    let ends: Vec<Vec<usize>> =
        rows.map(|(state, outcomes)| outcomes.iter().map(|it| it.next.0 as usize).chain([state]).collect()).collect();
    let mut tags = homes.clone();
    for index in (0..ROUNDS).flat_map(|_| 0..homes.len()) {
        let cost = |at: Pos2| crowding(at, index, &tags, &states, &ends, size) + 0.002 * at.distance(homes[index]);
        let steps = (0..49u8).map(|step| vec2(f32::from(step % 7) - 3.0, f32::from(step / 7) - 3.0) * size * 0.3);
        let spots = steps.map(|step| keep_inside(tags[index] + step)).map(|at| (cost(at), at));
        tags[index] = spots.min_by(|a, b| a.0.total_cmp(&b.0)).map_or(homes[index], |best| best.1);
    }
    let mut tags = tags.into_iter();
    let actions = table.places().map(|place| tags.by_ref().take(table.row(place).len()).collect()).collect();
    Layout { states, actions }
}

/// How much the action at `index` would hide or be hidden if it stood `at` a spot. Each action's `ends` are the states
/// that it has lines to.
fn crowding(at: Pos2, index: usize, tags: &[Pos2], states: &[Pos2], ends: &[Vec<usize>], size: Vec2) -> f32 {
    // Measured in tags, so that 1 is the distance at which two of them touch.
    let shrunk = |point: Pos2| (point.to_vec2() / size).to_pos2();
    let near = |a: Pos2, b: Pos2, clear: f32| 4.0 * (clear - shrunk(a).distance(shrunk(b))).max(0.0);
    let crosses = |from: Pos2, to: Pos2, node: Pos2| {
        let (way, offset) = (shrunk(to) - shrunk(from), shrunk(node) - shrunk(from));
        near(from.lerp(to, (way.dot(offset) / way.length_sq().max(1e-6)).clamp(0.0, 1.0)), node, 0.9)
    };
    let own_lines = |node: Pos2| ends[index].iter().map(|&end| crosses(at, states[end], node)).sum::<f32>();
    let with_states = states.iter().enumerate().map(|(state, &node)| {
        4.0 * (1.3 - at.distance(node) / size.x).max(0.0)
            + if ends[index].contains(&state) { 0.0 } else { own_lines(node) }
    });
    let with_tags = tags.iter().zip(ends).enumerate().filter(|other| other.0 != index).map(|(_, (&node, ends))| {
        near(at, node, 1.4) + own_lines(node) + ends.iter().map(|&end| crosses(node, states[end], at)).sum::<f32>()
    });
    with_states.chain(with_tags).sum()
}
