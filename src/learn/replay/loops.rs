//! At γ 1, waiting ties with the best action, since that can still be taken later. A policy that waits never takes it.

use std::collections::VecDeque;

use super::{LogAgent, Outcomes};

/// A way out is as good as the best action if it falls short by less than this share of the state's value.
const TOLERANCE: f64 = 1e-7;

/// Wherever the policy would go round for ever short of its value, has it take a way out that is as good. The search
/// runs backwards from the ends, and tries the policy's own actions first.
pub(super) fn leave(agent: &mut LogAgent) {
    let missing = agent.states.missing();
    let best = Vec::from_iter((0..agent.states.len() as u32).map(|state| agent.best(state)));
    let value = |state: u32| best[state as usize].map_or(0.0, |best| best.value);
    // A state that is worth nothing has nothing to miss.
    let mut is_safe = Vec::from_iter((0..best.len() as u32).map(|state| value(state) == 0.0));
    let (mut arrivals, mut found) = (vec![Vec::new(); best.len()], Vec::new());
    for &Outcomes { state, action, rows, ref next, .. } in &agent.outcomes {
        let least = value(state) - TOLERANCE * value(state).abs();
        let Some(entry) = agent.entry(state, action).filter(|it| it.value >= least) else { continue };
        // Rows that were cut short go on as the others do, if there are others.
        let stays = |state: u32| !is_safe[state as usize] || (Some(state) == missing && next.len() > 1);
        if next.iter().filter(|next| stays(next.0)).map(|next| next.1).sum::<u64>() < rows {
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
