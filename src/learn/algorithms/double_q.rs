//! Double Q-learning: one estimate picks the best next action and the other values it, which removes the upward bias
//! of a maximum over noisy values.

use super::LearnerState;
use crate::learn::{Context, Experience, Learner, QTable, Update, ranking::Ranking, update::temporal_difference};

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

    #[cold]
    fn begin(&mut self, q: &QTable) {
        let values = Vec::from_iter((0..q.rows() as u32).flat_map(|row| q.entries(row)).map(|entry| entry.value));
        self.estimates = [values.clone(), values];
    }
}

impl Learner for DoubleQ {
    /// Updates the estimate that a coin picks.
    #[inline(always)]
    fn learn(&mut self, q: &mut QTable, step: Experience, Context { draw, rates, .. }: Context) -> Option<Update> {
        if self.estimates[0].is_empty() {
            self.begin(q);
        }
        let (actions, coin) = (q.actions(), usize::from(draw.coin()));
        let (own, other) = (&self.estimates[coin], &self.estimates[1 - coin]);
        let next_value = match step.next.map(|next| next as usize * actions) {
            Some(row) => other[row + pick_best(&own[row..][..actions], draw.pick())],
            None => 0.0,
        };
        let entry = step.row as usize * actions + step.action;
        let update = temporal_difference(own[entry], step.reward, next_value, rates);
        q.set(step.row, step.action, (update.new + other[entry]) / 2.0);
        self.estimates[coin][entry] = update.new;
        Some(update)
    }

    fn save(&self) -> LearnerState {
        LearnerState { estimates: self.estimates.clone(), ..LearnerState::default() }
    }
}

/// One of the places that have the largest of `values`, each equally likely when `random` is uniform.
#[inline(always)]
fn pick_best(values: &[f64], random: u16) -> usize {
    let rank = move || Ranking::of(values, |&value| value);
    Ranking::of(values, |&value| value).pick(values.len(), random, move || rank().all_best(values, |&value| value))
}

pub fn is_empty(estimates: &Estimates) -> bool {
    estimates.iter().all(Vec::is_empty)
}

pub fn fits(estimates: &Estimates, q: &QTable) -> bool {
    let fits = |(entry, &value): (usize, &f64)| {
        let legal = q.entries((entry / q.actions()) as u32)[entry % q.actions()].is_legal();
        if legal { value.abs() <= QTable::MAX_VALUE } else { value == f64::NEG_INFINITY }
    };
    is_empty(estimates)
        || estimates.iter().all(|values| values.len() == q.rows() * q.actions() && values.iter().enumerate().all(fits))
}
