//! Double Q-learning: one estimate picks the best next action and the other values it, so luck is not taken for merit.

use serde::{Deserialize, Serialize};

use crate::{
    learn::{
        Experience, QTable, Update,
        table::rank,
        update::{Rates, temporal_difference},
    },
    mdp::{ActionSet, Draw},
};

/// Two tables, row by row. The agent's Q-table holds their mean, and it acts on that.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(transparent)]
pub struct Estimates([Vec<f64>; 2]);

impl Estimates {
    /// Updates the estimate that the coin of `draw` picks.
    #[inline(always)]
    pub fn learn(&mut self, q: &mut QTable, step: Experience, draw: Draw, rates: Rates) -> Update {
        if self.0[0].is_empty() {
            self.begin(q);
        }
        let (actions, coin) = (q.actions(), usize::from(draw.coin()));
        let (own, other) = (&self.0[coin], &self.0[1 - coin]);
        let next_value = match step.next.map(|next| next as usize * actions) {
            Some(row) => other[row + best(&own[row..][..actions]).pick(draw.pick())],
            None => 0.0,
        };
        let entry = step.row as usize * actions + step.action;
        let update = temporal_difference(own[entry], step.reward, next_value, rates);
        q.set(step.row, step.action, (update.new + other[entry]) / 2.0);
        self.0[coin][entry] = update.new;
        update
    }

    #[cold]
    fn begin(&mut self, q: &QTable) {
        let values: Vec<f64> =
            (0..q.rows() as u32).flat_map(|row| (0..q.actions()).map(move |action| q.get(row, action))).collect();
        self.0 = [values.clone(), values];
    }

    pub(super) fn fits(&self, q: &QTable) -> bool {
        let fits = |(entry, &value): (usize, &f64)| {
            let legal = q.legal((entry / q.actions()) as u32).contains(entry % q.actions());
            if legal { value.abs() <= QTable::MAX_VALUE } else { value == f64::NEG_INFINITY }
        };
        self.0.iter().all(Vec::is_empty)
            || self.0.iter().all(|values| values.len() == q.rows() * q.actions() && values.iter().enumerate().all(fits))
    }
}

/// Every place that has the largest of `values`.
#[inline(always)]
fn best(values: &[f64]) -> ActionSet {
    // The usual widths, spelled out so that the compiler unrolls them.
    match values.len() {
        3 => rank(values[..3].iter().copied()).2,
        4 => rank(values[..4].iter().copied()).2,
        6 => rank(values[..6].iter().copied()).2,
        _ => rank(values.iter().copied()).2,
    }
}
