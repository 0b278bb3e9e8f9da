//! How much of its time a way of acting spends in each state.

use super::model::Model;
use crate::task::Meter;

/// What is left once so small a share of the episodes goes on, or their spread moves so little, is summed in one go.
const STILL: f64 = 1e-4;
/// The most work, and the steps that any model gets.
const PATIENCE: (usize, usize) = (1_000_000_000, 1000);

/// The expected discounted visits to each state of a `model` that has one action in each, from the shares that are in
/// each state `now`. The last entry is the weight of an unknown future. There is none if episodes do not die away.
pub(super) async fn occupancy(model: &Model, mut now: Vec<f64>, gamma: f64, meter: &Meter) -> Option<Vec<f64>> {
    let (unknown, mut visits) = (model.unknown(), vec![0.0; now.len()]);
    for _ in 0..(PATIENCE.0 / model.size().max(1)).clamp(PATIENCE.1, 1_000_000) {
        let mut next = vec![0.0; now.len()];
        for (state, &share) in now[..unknown].iter().enumerate().filter(|it| *it.1 > 0.0) {
            model.transitions_of(state).iter().for_each(|it| next[it.0 as usize] += gamma * share * it.1);
        }
        visits.iter_mut().zip(&now).for_each(|(visits, share)| *visits += share);
        meter.spend(model.size()).await;

        let [before, after] = [&now, &next].map(|shares| shares[..unknown].iter().sum::<f64>());
        let kept = after / before.max(f64::MIN_POSITIVE);
        let moved: f64 = now.iter().zip(&next).take(unknown).map(|(now, next)| (next - kept * now).abs()).sum();
        if after < STILL * STILL || (kept < 1.0 - 1e-12 && moved <= STILL * after * (1.0 - kept)) {
            // From here on every step keeps the same share, so the rest is a geometric series.
            let steps = if after < STILL * STILL { 1.0 } else { 1.0 / (1.0 - kept) };
            visits.iter_mut().zip(&next).for_each(|(visits, share)| *visits += steps * share);
            return Some(visits);
        }
        // At γ 1 an episode may stay for ever where nothing is paid, and then its return is complete.
        let is_paid = |state: usize| next[state] > STILL * STILL && model.choices[state].reward != 0.0;
        if kept >= 1.0 - 1e-12 && moved <= STILL * STILL && !(0..unknown).any(is_paid) {
            return Some(visits);
        }
        now = next;
    }
    None
}
