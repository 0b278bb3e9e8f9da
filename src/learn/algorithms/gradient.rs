//! Policy gradients: learn a stochastic policy directly. The table holds a *preference* H(s, a) for each action, and
//! π(a | s) is in proportion to exp H(s, a). Beside it, the learner estimates V(s) with step size β.
//!
//! H(s, ·) ← H(s, ·) + α γᵗ δ ∇ ln π(a | s), where ∇ ln π(a | s) is 1 − π(a | s) for a itself, and −π(b | s) for any
//! other action b. The two algorithms differ only in δ.

use std::{
    f64::consts::{LN_2, LOG2_E},
    hint::select_unpredictable,
};

use super::LearnerState;
use crate::{
    learn::{
        Behaviour, Choice, Context, Entry, Experience, Learner, QTable, Settings, Update,
        update::{Rates, temporal_difference},
    },
    mdp::Draw,
    plan::ActionDistribution,
};

/// REINFORCE with a baseline: δ is the whole return from a step, less V(s). It updates once an episode is over.
#[derive(Debug)]
pub struct Reinforce {
    model: Softmax,
    /// The steps of the episode so far.
    trajectory: Vec<Experience>,
    /// Working space: the return after each of those steps.
    later_returns: Vec<f64>,
    /// Working space: for each entry, the sum of γᵗ δ over the steps that took it.
    credits: Vec<f64>,
}

/// One-step actor-critic: δ is the TD error, r + γ V(s′) − V(s). It updates at every step.
#[derive(Debug)]
pub struct ActorCritic {
    model: Softmax,
    /// γᵗ, at step t of the episode.
    discount: f64,
}

/// What both keep beside the preferences. Both lists are empty until the first step.
#[derive(Debug)]
struct Softmax {
    /// V, by row.
    values: Vec<f64>,
    /// π, entry by entry. It follows from the table, and saves acting an exponential for each action.
    probabilities: Vec<f64>,
}

impl Softmax {
    fn resume(values: Vec<f64>) -> Self {
        Self { values, probabilities: Vec::new() }
    }

    #[inline(always)]
    fn prepare(&mut self, q: &QTable) {
        if self.probabilities.is_empty() {
            self.fill(q);
        }
    }

    #[cold]
    fn fill(&mut self, q: &QTable) {
        self.values.resize(q.rows(), 0.0);
        self.probabilities.resize(q.all_entries().len(), 0.0);
        for (row, shares) in (0..).zip(self.probabilities.chunks_mut(q.actions())) {
            softmax(q.entries(row), q.max(row), shares);
        }
    }

    #[inline(always)]
    fn act(&mut self, q: &QTable, row: u32, draw: Draw) -> Choice {
        self.prepare(q);
        let (unit, mut sum, mut action) = (draw.exploration(), 0.0, 0);
        // The draw is at least 2⁻²⁰ from both 0 and 1, so rounding cannot carry it to an action of probability 0.
        for share in &self.probabilities[row as usize * q.actions()..][..q.actions() - 1] {
            sum += share;
            action += usize::from(sum <= unit);
        }
        Choice { action, explored: false }
    }

    /// V(s′): 0 at a true end.
    #[inline(always)]
    fn value_after(&self, step: Experience) -> f64 {
        step.next.map_or(0.0, |next| self.values[next as usize])
    }

    /// V(s) ← V(s) + β [r + γ · `next_value` − V(s)]
    #[inline(always)]
    fn update_value(&mut self, step: Experience, next_value: f64, context: &Context) -> Update {
        let (value, rates) = (&mut self.values[step.row as usize], context.rates);
        let update = temporal_difference(
            *value,
            step.reward,
            next_value,
            Rates { alpha: context.settings.critic_alpha, ..rates },
        );
        *value = update.new;
        update
    }

    /// Adds Σ `credit`(a) ∇ ln π(a | s) to the preferences of `row`. The credits sum to `total`.
    #[inline(always)]
    fn ascend(&mut self, q: &mut QTable, row: u32, total: f64, credit: impl Fn(usize) -> f64) {
        // The usual widths are spelled out, so that the compiler unrolls the loops.
        match q.actions() {
            2 => self.ascend_among(2, q, row, total, credit),
            4 => self.ascend_among(4, q, row, total, credit),
            6 => self.ascend_among(6, q, row, total, credit),
            actions => self.ascend_among(actions, q, row, total, credit),
        }
    }

    #[inline(always)]
    fn ascend_among(&mut self, actions: usize, q: &mut QTable, row: u32, total: f64, credit: impl Fn(usize) -> f64) {
        let shares = &mut self.probabilities[row as usize * actions..][..actions];
        q.add_to_row(row, actions, |action| credit(action) - shares[action] * total);
        softmax(&q.entries(row)[..actions], q.max(row), shares);
    }
}

/// Fills `shares` with π for some `entries`, whose largest preference is `max`.
#[inline(always)]
fn softmax(entries: &[Entry], max: f64, shares: &mut [f64]) {
    // Two at a time, which the compiler does with one set of instructions.
    let ((pairs, odd), (shared, last)) = (entries.as_chunks(), shares.as_chunks_mut());
    for ([a, b], shares) in pairs.iter().zip(shared) {
        *shares = [exp(a.value - max), exp(b.value - max)];
    }
    odd.iter().zip(last).for_each(|(entry, share)| *share = exp(entry.value - max));
    let scale = 1.0 / shares.iter().sum::<f64>();
    shares.iter_mut().for_each(|share| *share *= scale);
}

/// eˣ for x ≤ 0, to 13 digits, and 0 below e⁻⁶⁰⁰. Plain arithmetic gives the same bits on every platform, and
/// unlike `libm::exp`, which took half of a step's time, it has no branch and no division.
#[inline(always)]
fn exp(x: f64) -> f64 {
    const LEAST: f64 = -600.0;
    /// Adding this leaves the nearest whole number in the low bits of a float.
    const ROUNDER: f64 = 1.5 * (1u64 << 52) as f64;
    let bounded = if x > LEAST { x } else { LEAST };
    // x = k ln 2 + r, so eˣ = 2ᵏ eʳ, and r is small enough for a Taylor series.
    let rounded = bounded * LOG2_E + ROUNDER;
    let r = bounded - (rounded - ROUNDER) * LN_2;
    let (r2, r4) = (r * r, (r * r) * (r * r));
    let low = (1.0 + r) + r2 * (1.0 / 2.0 + r * (1.0 / 6.0));
    let middle = (1.0 / 24.0 + r * (1.0 / 120.0)) + r2 * (1.0 / 720.0 + r * (1.0 / 5040.0));
    let high = (1.0 / 40_320.0 + r * (1.0 / 362_880.0)) + r2 * (1.0 / 3_628_800.0 + r * (1.0 / 39_916_800.0));
    let power_of_two = f64::from_bits(rounded.to_bits().wrapping_add(1023) << 52);
    select_unpredictable(x > LEAST, (low + r4 * (middle + r4 * high)) * power_of_two, 0.0)
}

/// π in `row`, by the preferences in `q`.
fn policy(q: &QTable, row: u32) -> ActionDistribution {
    let mut shares = vec![0.0; q.actions()];
    softmax(q.entries(row), q.max(row), &mut shares);
    ActionDistribution::Mixed(shares.into_iter().enumerate().filter(|(_, share)| *share > 0.0).collect())
}

impl Reinforce {
    pub fn resume(state: LearnerState) -> Self {
        let model = Softmax::resume(state.values);
        Self { model, trajectory: state.trajectory, later_returns: Vec::new(), credits: Vec::new() }
    }
}

impl Learner for Reinforce {
    #[inline(always)]
    fn act(&mut self, q: &QTable, observation: u32, _: Behaviour, draw: Draw) -> Choice {
        self.model.act(q, observation, draw)
    }

    #[inline(always)]
    fn learn(&mut self, _: &mut QTable, step: Experience, _: Context) -> Option<Update> {
        self.trajectory.push(step);
        None
    }

    /// Every step is judged by the π and V that the episode was played with, which keeps the gradient unbiased.
    fn end_episode(&mut self, q: &mut QTable, context: Context) -> Option<Update> {
        let (Self { model, trajectory, later_returns, credits }, gamma, actions) =
            (self, context.rates.gamma, q.actions());
        model.prepare(q);
        credits.resize(q.all_entries().len(), 0.0);
        later_returns.resize(trajectory.len(), 0.0);
        // An episode that was cut short has no real return beyond the cut, so V stands in for it.
        let mut later_return = model.value_after(*trajectory.last()?);
        for (step, slot) in trajectory.iter().zip(later_returns.iter_mut()).rev() {
            *slot = later_return;
            later_return = step.reward + gamma * later_return;
        }
        let mut discount = 1.0;
        for (step, later_return) in trajectory.iter().zip(&*later_returns) {
            let error = step.reward + gamma * later_return - model.values[step.row as usize];
            credits[step.row as usize * actions + step.action] += discount * error;
            discount = faded(discount * gamma);
        }
        let mut of_last_step = None;
        for (step, later_return) in trajectory.drain(..).zip(later_returns.drain(..)) {
            let credits = &mut credits[step.row as usize * actions..][..actions];
            if credits[step.action] != 0.0 {
                let alpha = context.rates_for(|| q.row_visits(step.row)).alpha;
                model.ascend(q, step.row, alpha * credits.iter().sum::<f64>(), |action| alpha * credits[action]);
                credits.fill(0.0);
            }
            of_last_step = Some(model.update_value(step, later_return, &context));
        }
        of_last_step
    }

    fn policy(&self, q: &QTable, observation: u32, _: &[usize]) -> ActionDistribution {
        policy(q, observation)
    }

    fn save(&self) -> LearnerState {
        LearnerState {
            values: self.model.values.clone(),
            trajectory: self.trajectory.clone(),
            ..LearnerState::default()
        }
    }

    fn work_per_step(&self, _: &Settings) -> u64 {
        4
    }
}

impl ActorCritic {
    pub fn resume(state: LearnerState) -> Self {
        Self { model: Softmax::resume(state.values), discount: state.discount.unwrap_or(1.0) }
    }
}

impl Learner for ActorCritic {
    #[inline(always)]
    fn act(&mut self, q: &QTable, observation: u32, _: Behaviour, draw: Draw) -> Choice {
        self.model.act(q, observation, draw)
    }

    #[inline(always)]
    fn learn(&mut self, q: &mut QTable, step: Experience, context: Context) -> Option<Update> {
        self.model.prepare(q);
        let update = self.model.update_value(step, self.model.value_after(step), &context);
        let credit = context.rates.alpha * self.discount * update.error;
        self.model.ascend(q, step.row, credit, |action| credit * f64::from(action == step.action));
        self.discount = faded(self.discount * context.rates.gamma);
        Some(update)
    }

    #[inline(always)]
    fn end_episode(&mut self, _: &mut QTable, _: Context) -> Option<Update> {
        self.discount = 1.0;
        None
    }

    fn policy(&self, q: &QTable, observation: u32, _: &[usize]) -> ActionDistribution {
        policy(q, observation)
    }

    /// Every step updates all of a row's preferences.
    #[inline(always)]
    fn updates(&self, q: &QTable, row: u32, _: usize) -> f64 {
        q.row_visits(row) as f64
    }

    fn save(&self) -> LearnerState {
        LearnerState { values: self.model.values.clone(), discount: Some(self.discount), ..LearnerState::default() }
    }

    fn work_per_step(&self, _: &Settings) -> u64 {
        6
    }
}

/// A `discount` that is too small to matter, as 0. Arithmetic on the smallest floats is very slow.
#[inline(always)]
fn faded(discount: f64) -> f64 {
    if discount < 1e-100 { 0.0 } else { discount }
}

pub fn fits(state: &LearnerState, q: &QTable) -> bool {
    (state.values.is_empty() || state.values.len() == q.rows())
        && state.values.iter().all(|value| value.abs() <= QTable::MAX_VALUE)
        && state.discount.is_none_or(|discount| (0.0..=1.0).contains(&discount))
}

#[cfg(test)]
mod tests {
    use super::exp;

    #[test]
    fn the_exponential_matches_the_library() {
        for x in (0..59_000).map(|step| f64::from(step) * -0.010_137) {
            assert!((exp(x) / libm::exp(x) - 1.0).abs() < 1e-13, "{x}");
        }
        assert_eq!([0.0, -1e100, f64::NEG_INFINITY].map(exp), [1.0, 0.0, 0.0]);
    }
}
