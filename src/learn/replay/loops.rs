//! At γ 1, waiting ties with the best action, since that can still be taken later. A policy that waits never takes it.

use std::collections::VecDeque;

use super::{LogAgent, Outcomes};

/// Wherever the policy would go round for ever short of its value, has it take a way out that is as good, within
/// `tolerance`. The search runs backwards from the ends, and tries the policy's own actions first.
pub(super) fn leave(agent: &mut LogAgent, tolerance: f64) {
    let best = Vec::from_iter((0..agent.states.len() as u32).map(|state| agent.best(state)));
    let value = |state: u32| best[state as usize].map_or(0.0, |best| best.value);
    // A state that is worth nothing has nothing to miss.
    let mut is_safe = Vec::from_iter((0..best.len() as u32).map(|state| value(state).abs() <= tolerance));
    let (mut arrivals, mut found) = (vec![Vec::new(); best.len()], Vec::new());
    for &Outcomes { state, action, rows, ref next, .. } in &agent.outcomes {
        let Some(entry) = agent.entry(state, action).filter(|it| it.value >= value(state) - tolerance) else {
            continue;
        };
        if next.iter().filter(|next| !is_safe[next.0 as usize]).map(|next| next.1).sum::<u64>() < rows {
            found.push((state, entry));
        } else {
            next.iter().for_each(|next| arrivals[next.0 as usize].push((state, entry)));
        }
    }
    let mut queue = VecDeque::new();
    loop {
        for way in found.drain(..) {
            if best[way.0 as usize] == Some(way.1) { queue.push_front(way) } else { queue.push_back(way) }
        }
        let Some((state, entry)) = queue.pop_front() else { return };
        if !std::mem::replace(&mut is_safe[state as usize], true) {
            found.append(&mut arrivals[state as usize]);
            if best[state as usize] != Some(entry) {
                agent.prefer(state, entry);
            }
        }
    }
}
