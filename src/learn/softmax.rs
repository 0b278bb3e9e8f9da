//! Softmax: each legal action in proportion to exp(Q / temperature).
//!
//! The weights come from `libm`, which gives the same bits on every platform but is slow. A draw seldom falls near the
//! border between two actions, so two quicker tests come first. Each answers only when the exact weights must agree.

use std::f64::consts::LOG2_E;

use arrayvec::ArrayVec;

use super::{Entry, QTable};
use crate::mdp::MAX_ACTIONS;

/// The most actions that rough weights are tried for.
const FEW_ACTIONS: usize = 8;
/// Rough weights decide only this far from a border, as a share of the total. They are off by a fifth of it at most.
const MARGIN: f64 = 1e-3;

/// The action of `row` that a `unit` number in (0, 1) picks.
#[inline(always)]
pub fn sample(q: &QTable, row: u32, temperature: f64, unit: f64) -> usize {
    // A gap in value times this is the base 2 logarithm of a weight.
    let scale = LOG2_E / temperature;
    if let Some((best, lead)) = q.lead(row) {
        // Together the others weigh less than 2^(bits − lead × scale), and the draw is at least 2^exponent from either
        // end of (0, 1). If they weigh less than half of that, it cannot fall on any of them.
        let exponent = ((unit * (1.0 - unit)).to_bits() >> 52) as i32 - 1023;
        let bits = (usize::BITS - q.actions().leading_zeros()) as i32;
        if lead * scale > f64::from(bits + 1 - exponent) {
            return best;
        }
    }
    sample_by_weights(q.entries(row), q.max(row), temperature, unit)
}

// Marked cold so that the loop keeps its registers for ε-greedy.
#[cold]
#[inline(never)]
fn sample_by_weights(entries: &[Entry], max: f64, temperature: f64, unit: f64) -> usize {
    sample_roughly(entries, max, temperature, unit).unwrap_or_else(|| sample_exactly(entries, max, temperature, unit))
}

#[inline(always)]
fn sample_roughly(entries: &[Entry], max: f64, temperature: f64, unit: f64) -> Option<usize> {
    let scale = Some(LOG2_E / temperature).filter(|scale| scale.is_finite())?;
    let (mut borders, mut total) = ([f64::INFINITY; FEW_ACTIONS], 0.0);
    for (border, entry) in borders.get_mut(..entries.len())?.iter_mut().zip(entries) {
        total += rough_power_of_two((entry.value - max) * scale);
        *border = total;
    }
    let passed = |unit: f64| borders.iter().filter(|&&border| border <= unit * total).count();
    let action = passed(unit - MARGIN);
    (action == passed(unit + MARGIN)).then_some(action)
}

/// 2 to an `exponent` that is at most 0, to within a share of 10⁻⁴, but at least 2⁻⁶⁰.
#[inline(always)]
fn rough_power_of_two(exponent: f64) -> f64 {
    // Adding this rounds to a whole number, and leaves that plus the bias of a float's exponent in the low bits.
    const ROUNDER: f64 = (1u64 << 52) as f64 + 1023.0;
    let exponent = if exponent > -60.0 { exponent } else { -60.0 };
    let whole = exponent + ROUNDER;
    let x = exponent - (whole - ROUNDER);
    ((0.999929 + 0.693277 * x) + x * x * (0.242610 + 0.055090 * x)) * f64::from_bits(whole.to_bits() << 52)
}

#[inline(never)]
fn sample_exactly(entries: &[Entry], max: f64, temperature: f64, unit: f64) -> usize {
    let mut weights = Weights::new();
    let mut rest = unit * weigh(entries, max, temperature, &mut weights);
    let drawn = weights.iter().position(|weight| {
        rest -= weight;
        rest < 0.0
    });
    // Rounding can leave a remainder after the last weight.
    drawn.or_else(|| entries.iter().rposition(Entry::is_legal)).unwrap_or_default()
}

/// The mean value of `entries`, whose largest is `max`.
#[cold]
#[inline(never)]
pub fn mean(entries: &[Entry], max: f64, temperature: f64) -> f64 {
    let mut weights = Weights::new();
    let total = weigh(entries, max, temperature, &mut weights);
    let legal = entries.iter().zip(&weights).filter(|(entry, _)| entry.is_legal());
    legal.map(|(entry, weight)| weight / total * entry.value).sum()
}

type Weights = ArrayVec<f64, MAX_ACTIONS>;

/// Fills `weights` with that of each of `entries`, whose largest value is `max`, and gives their sum.
/// An illegal action weighs 0.
#[inline(always)]
fn weigh(entries: &[Entry], max: f64, temperature: f64, weights: &mut Weights) -> f64 {
    for entry in entries {
        // At temperature 0 the best actions would divide 0 by 0.
        weights.push(match entry.value - max {
            0.0 => 1.0,
            f64::NEG_INFINITY => 0.0,
            gap => libm::exp(gap / temperature),
        });
    }
    weights.iter().sum()
}
