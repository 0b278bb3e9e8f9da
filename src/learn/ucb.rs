//! Upper confidence bounds: take the action with the largest Q(s, a) + c √(ln t / N(s, a)), where this is the t-th
//! visit to the state. An action that was never tried comes first.

use std::sync::LazyLock;

use super::Entry;
use crate::mdp::ActionSet;

/// √(ln (n + 1)) and 1 / √n for the smaller counts n. They would otherwise take most of a step's time.
static ROOTS: LazyLock<Box<[(f64, f64)]>> =
    LazyLock::new(|| (0..4096).map(|count| (root_of_log(count), inverse_root(count))).collect());

fn root_of_log(visits: u64) -> f64 {
    libm::log(visits as f64 + 1.0).sqrt()
}

fn inverse_root(visits: u64) -> f64 {
    1.0 / (visits as f64).sqrt()
}

/// What is added to the value of each of a state's `entries`: infinite for one that was never tried.
#[inline(always)]
pub fn bonus(entries: &[Entry], c: f64) -> impl Fn(&Entry) -> f64 + use<> {
    let roots: &'static [_] = &ROOTS;
    let known = move |count: u64| usize::try_from(count).ok().and_then(|count| roots.get(count));
    let total = Entry::total_visits(entries);
    // Above 0, so that an untried action's bonus is infinite even on the first visit, or when c is 0.
    let scale = (c * known(total).map_or_else(|| root_of_log(total), |roots| roots.0)).max(1e-200);
    move |entry| scale * known(entry.visits).map_or_else(|| inverse_root(entry.visits), |roots| roots.1)
}

/// The legal actions whose bound is the highest.
fn highest(entries: &[Entry], c: f64) -> ActionSet {
    let bonus = bonus(entries, c);
    let bound = |entry: &Entry| entry.value + bonus(entry);
    // An illegal action's bound is −∞ + ∞, which is no number and equals nothing.
    let max = entries.iter().map(bound).fold(f64::NEG_INFINITY, f64::max);
    ActionSet::matching(entries, |entry| bound(entry) == max)
}

/// One of the actions whose bound is the highest, each equally likely when `random` is uniform.
#[cold]
#[inline(never)]
pub(super) fn choose(entries: &[Entry], c: f64, random: u16) -> usize {
    let bonus = bonus(entries, c);
    let (mut max, mut best, mut tied) = (f64::NEG_INFINITY, 0, f64::NEG_INFINITY);
    for (action, entry) in entries.iter().enumerate() {
        let bound = entry.value + bonus(entry);
        tied = std::hint::select_unpredictable(bound == max, bound, tied);
        best = std::hint::select_unpredictable(bound > max, action, best);
        max = if bound > max { bound } else { max };
    }
    if tied == max { highest(entries, c).pick(random) } else { best }
}

/// The mean value of the actions that [`choose`] may take.
#[cold]
#[inline(never)]
pub(super) fn mean(entries: &[Entry], c: f64) -> f64 {
    let highest = highest(entries, c);
    highest.iter().map(|action| entries[action].value).sum::<f64>() / highest.len() as f64
}
