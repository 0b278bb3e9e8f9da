//! Whether stacking frames removes a dependence that was found.
//!
//! Each frame thins the data, so some stack always leaves no evidence. That alone does not make it enough: it must also
//! tell what the past told, and leave enough data to show a dependence that had only grown fainter.

use super::{
    LEVEL,
    combined::Test,
    counting::{grouped, runs, span, varies},
    permutation::FEWEST_ROWS,
    stacked::Stacked,
};
use crate::{
    markov::{Aspect, Frames},
    mdp::MAX_FRAMES,
    task::Meter,
};

/// The share of a clue's evidence that a stack must give in its place.
const REPLACED: f64 = 0.9;
/// The share of it that must lie in stacks frequent enough to be tested.
const TESTABLE: f64 = 0.5;
/// The standard deviations of the test's noise at which it would not miss a dependence.
const VISIBLE: f64 = 10.0;
/// What each further frame tells is taken to fall by no more than this factor.
const STEEPEST_FALL: f64 = 5.0;
/// So many nats show that a stack is not enough, and save the search for a stronger clue.
const PLAIN: f64 = 200.0;

/// How many frames are enough, given a `test` that found evidence.
pub async fn enough_frames(test: Test<'_>, meter: &Meter) -> Frames {
    let (mut clue, mut stacked) = (test.clue(), test.stacked);
    // Evidence too faint for the search would vanish with one more frame, whether that removed it or not.
    while let Some(found) = clue {
        let (outcomes, pasts) =
            (stacked.outcomes(found.aspect, meter).await, found.past.numbers(stacked.chain, meter).await);
        let share = loop {
            if stacked.frames >= MAX_FRAMES {
                return Frames::Never;
            }
            stacked = stacked.deeper(meter).await;
            let (told, is_decided) = told_by_stacks(&stacked, &pasts, meter).await;
            let share = outcomes.evidence(&told, meter).await / found.nats;
            if is_decided || share >= REPLACED {
                break share;
            }
        };
        let test = Test::new(stacked, PLAIN, meter).await;
        if test.p_value > LEVEL {
            let noise = test.permutation.map_or(0.0, |finding| finding.excess.deviation() / 2.0);
            let is_enough = share >= TESTABLE
                && test.power.shortage().is_none()
                && next_in_series(&test.stacked, found.aspect, meter).await > VISIBLE * noise;
            let frames = test.stacked.frames;
            return if is_enough { Frames::Enough(frames) } else { Frames::MoreThan(frames - 1) };
        }
        (clue, stacked) = (test.clue(), test.stacked);
    }
    if stacked.frames >= MAX_FRAMES { Frames::Never } else { Frames::MoreThan(stacked.frames) }
}

/// What one more frame would tell about `aspect`, in nats, if the frames went on telling less at the rate so far. They
/// do that when the states are noisy readings of a hidden one, and then no stack is enough.
async fn next_in_series(stacked: &Stacked<'_>, aspect: Aspect, meter: &Meter) -> f64 {
    let (mut fewer, mut nats) = (Stacked::new(stacked.chain, stacked.frames - 2, meter).await, [0.0; 2]);
    for nats in &mut nats {
        let older = fewer.older_state().numbers(fewer.chain, meter).await;
        *nats = fewer.outcomes(aspect, meter).await.evidence(&older, meter).await;
        fewer = fewer.deeper(meter).await;
    }
    let [before, last] = nats;
    last / (before / last).clamp(1.0, STEEPEST_FALL)
}

/// For each row, the number of what its stack tells of `pasts`. And whether each stack always comes with one past.
async fn told_by_stacks(stacked: &Stacked<'_>, pasts: &[u32], meter: &Meter) -> (Vec<u32>, bool) {
    let (strata, first_free) = (&stacked.strata, span(pasts) as u32);
    let (mut told, mut is_decided) = (pasts.to_vec(), true);
    for rows in runs(&grouped(stacked.chain.rows_after(0), strata, meter).await, strata) {
        let is_mixed = varies(rows, pasts);
        is_decided &= !is_mixed;
        // A frequent stack that always comes with one past tells that past. Any other tells only which stack it is.
        if is_mixed || rows.len() < FEWEST_ROWS {
            rows.iter().for_each(|&row| told[row as usize] = first_free + strata[row as usize]);
        }
        meter.spend(2 * rows.len()).await;
    }
    (told, is_decided)
}
