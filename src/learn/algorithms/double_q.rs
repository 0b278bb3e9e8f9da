//! Double Q-learning: one estimate picks the best next action and the other values it, which removes the upward bias
//! of a maximum over noisy values.

use super::LearnerState;
use crate::learn::{
    Context, Entry, Experience, Learner, QTable, Update, ranking::Ranking, update::temporal_difference,
};

/// Two tables, row by row. Both are empty until the first step.
pub type Estimates = [Vec<f64>; 2];

/// The agent's Q-table holds the mean of the two estimates, and it acts on that.
#[derive(Debug)]
pub struct DoubleQ {
    estimates: Estimates,
}

impl DoubleQ {
    pub fn resume(state: LearnerState) -> Self {
        Self { estimates: state.estimates }
    }
}

impl Learner for DoubleQ {
    /// Updates the estimate that a coin picks.
    #[inline(always)]
    fn learn(&mut self, q: &mut QTable, step: Experience, Context { draw, rates, .. }: Context) -> Option<Update> {
        if self.estimates[0].is_empty() {
            self.estimates = copies_of(q.all_entries());
        }
        let (actions, coin) = (q.actions(), usize::from(draw.coin()));
        let (own, other) = (&self.estimates[coin], &self.estimates[1 - coin]);
        let next_value = match step.next.map(|next| next as usize * actions) {
            Some(row) => {
                let ranking = Ranking::of(&own[row..], actions, f64::clone);
                other[row + ranking.pick(actions, || &own[row..][..actions], f64::clone, draw.pick())]
            }
            None => 0.0,
        };
        let entry = step.row as usize * actions + step.action;
        let update = temporal_difference(own[entry], step.reward, next_value, rates);
        q.set(step.row, step.action, (update.new + other[entry]) / 2.0);
        self.estimates[coin][entry] = update.new;
        Some(update)
    }

    /// Each estimate gets about half of them.
    #[inline(always)]
    fn updates(&self, q: &QTable, row: u32, action: usize) -> f64 {
        q.visits(row, action) as f64 / 2.0
    }

    fn save(&self) -> LearnerState {
        LearnerState { estimates: self.estimates.clone(), ..LearnerState::default() }
    }
}

#[cold]
fn copies_of(entries: &[Entry]) -> Estimates {
    let values = Vec::from_iter(entries.iter().map(|entry| entry.value));
    [values.clone(), values]
}

pub fn is_empty(estimates: &Estimates) -> bool {
    estimates.iter().all(Vec::is_empty)
}

pub fn fits(estimates: &Estimates, q: &QTable) -> bool {
    let fits = |(entry, &value): (&Entry, &f64)| {
        if entry.is_legal() { value.abs() <= QTable::MAX_VALUE } else { value == f64::NEG_INFINITY }
    };
    let entries = q.all_entries();
    is_empty(estimates)
        || estimates.iter().all(|values| values.len() == entries.len() && entries.iter().zip(values).all(fits))
}
