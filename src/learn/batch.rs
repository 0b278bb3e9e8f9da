//! Batch updating: a predictor sees the same episodes again and again, and its values change only between passes.

use super::{
    Algorithm, Context, Experience, Learner, LearnerState, QTable, Schedule, Settings, Step, Update,
    algorithms::{Estimator, MonteCarlo, NStep, WithTraces},
};
use crate::mdp::{Draw, Streams};

/// A change this small is none, even to a value that tends to 0.
const NEGLIGIBLE: f64 = 1e-14;
/// The share of its mean error that a value moves by in one pass. Any smaller share settles in the same place.
const STEP_SIZE: f64 = 0.5;
/// The values have settled when none moves by more than this share of the largest.
const SETTLED: f64 = 1e-8;

/// Replays `episodes` once under the rule of the predictor with these `settings`, and then moves each value of `table`
/// by part of the mean of its errors. Says whether the values have settled.
pub fn pass(settings: &Settings, episodes: &[Vec<Step>], table: &mut QTable) -> bool {
    let (mut sums, mut visits) = (vec![0.0f64; table.rows()], vec![0.0f64; table.rows()]);
    let (td, fresh) = (Summing(&mut sums), LearnerState::default());
    match settings.algorithm {
        Algorithm::NStepTd => replay(NStep::resume(td, fresh), settings, episodes, table),
        Algorithm::TdLambda => replay(WithTraces::resume(td, fresh), settings, episodes, table),
        Algorithm::McPrediction => replay(MonteCarlo::resume(td, fresh), settings, episodes, table),
        _ => replay(td, settings, episodes, table),
    }
    episodes.iter().flatten().for_each(|step| visits[step.from.observation as usize] += 1.0);
    let (mut moved, mut largest) = (0.0f64, 0.0f64);
    for row in (0..table.rows()).filter(|&row| visits[row] > 0.0) {
        let (old, change) = (table.max(row as u32), STEP_SIZE * sums[row] / visits[row]);
        table.set_row(row as u32, old + change);
        (moved, largest) = (change.abs().max(moved), old.abs().max(largest));
    }
    moved <= SETTLED * largest + NEGLIGIBLE
}

fn replay(mut learner: impl Learner, settings: &Settings, episodes: &[Vec<Step>], table: &mut QTable) {
    // With a step size of 1, each update is its whole error.
    let settings = &Settings { alpha: Schedule::Constant(1.0), ..*settings };
    let (rates, behaviour) = settings.scheduled(0);
    let (next_draws, mut planning) = (&Streams::Steps.of(0), Streams::Planning.of(0));
    for step in episodes.iter().flatten() {
        let draw = Draw::default();
        learner.learn(
            table,
            step.experience(),
            Context { settings, rates, behaviour, draw, next_draws, planning: &mut planning },
        );
        if step.over {
            learner
                .end_episode(table, Context { settings, rates, behaviour, draw, next_draws, planning: &mut planning });
        }
    }
}

/// TD(0) that leaves the table alone, and sums the change that it would make to each row.
struct Summing<'a>(&'a mut [f64]);

impl Estimator for Summing<'_> {
    const OF_STATES: bool = true;

    fn next_value(&mut self, q: &QTable, next: u32, _: &Context) -> f64 {
        q.max(next)
    }

    fn store(&mut self, q: &mut QTable, row: u32, _: usize, value: f64) {
        self.0[row as usize] += value - q.max(row);
    }

    fn draft(&mut self, q: &mut QTable, row: u32, action: usize, value: f64) {
        self.store(q, row, action, value);
    }

    fn drafting(&mut self, _: &mut QTable) -> impl FnMut(usize, f64) {
        |row, change| self.0[row] += change
    }

    fn commit(_: &mut QTable, _: u32) {}
}

impl Learner for Summing<'_> {
    fn learn(&mut self, q: &mut QTable, step: Experience, context: Context) -> Option<Update> {
        let update = self.update(q, step, &context);
        self.store(q, step.row, step.action, update.new);
        Some(update)
    }
}
