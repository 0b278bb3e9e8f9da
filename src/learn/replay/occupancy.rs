//! How much of its time a policy spends in each state.

use super::model::Model;
use crate::task::Meter;

/// What is left once so small a share of the episodes goes on, or their spread moves so little, is summed in one go.
const STILL: f64 = 1e-4;
/// The most work, and the steps that any model gets.
const PATIENCE: (usize, usize) = (1_000_000_000, 1000);

/// The expected discounted visits to each state of a `model` that has one action in each, from the shares that are in
/// each state and `waiting` to go on. The last entry is the weight of an unknown future. There is none if episodes do not
/// die away.
///
/// A step sweeps the states in place, so a share that moves to a later state goes on within the same step.
pub(super) async fn occupancy(model: &Model, mut waiting: Vec<f64>, gamma: f64, meter: &Meter) -> Option<Vec<f64>> {
    let (unknown, mut visits) = (model.unknown(), vec![0.0; waiting.len()]);
    let (mut now, mut next) = (visits.clone(), visits.clone());
    sweep(model, gamma, &mut waiting, &mut now);
    for _ in 0..(PATIENCE.0 / model.size().max(1)).clamp(PATIENCE.1, 1_000_000) {
        sweep(model, gamma, &mut waiting, &mut next);
        visits.iter_mut().zip(&now).for_each(|(visits, share)| *visits += share);
        meter.spend(model.size()).await;

        let [before, after] = [&now, &next].map(|shares| shares[..unknown].iter().sum::<f64>());
        let kept = after / before.max(f64::MIN_POSITIVE);
        let moved: f64 = now.iter().zip(&next).take(unknown).map(|(now, next)| (next - kept * now).abs()).sum();
        let is_spent = after < STILL * STILL.max(1.0 - gamma);
        if is_spent || (kept < 1.0 - 1e-12 && moved <= STILL * after * (1.0 - kept)) {
            // From here on every step keeps the same share, so the rest is a geometric series.
            let steps = if is_spent { 1.0 } else { 1.0 / (1.0 - kept) };
            visits.iter_mut().zip(&next).for_each(|(visits, share)| *visits += steps * share);
            return Some(visits);
        }
        // At γ 1 an episode may stay for ever where nothing is paid, and then its return is complete.
        let is_paid = |state: usize| next[state] > STILL * STILL && model.choices[state].reward != 0.0;
        if kept >= 1.0 - 1e-12 && moved <= STILL * STILL && !(0..unknown).any(is_paid) {
            return Some(visits);
        }
        std::mem::swap(&mut now, &mut next);
    }
    None
}

/// Moves on the share that is `waiting` in each state, and notes it in `visits`.
fn sweep(model: &Model, gamma: f64, waiting: &mut [f64], visits: &mut [f64]) {
    for (state, visits) in visits.iter_mut().enumerate() {
        *visits = std::mem::take(&mut waiting[state]);
        if *visits > 0.0 && state < model.unknown() {
            let share = gamma * *visits;
            model.transitions_of(state).iter().for_each(|it| waiting[it.0 as usize] += share * it.1);
        }
    }
}
