//! Finding the best actions among some values.

use std::hint::{cold_path, select_unpredictable};

use crate::mdp::{ActionSet, MAX_ACTIONS, SmallActionSet};

/// What each best action adds to a [`Ranking::tally`], beside its own number.
const ONE_BEST: u16 = MAX_ACTIONS as u16;

/// Which of a row's values are the largest.
#[derive(Clone, Copy, Debug)]
pub struct Ranking {
    /// The largest value.
    pub max: f64,
    /// No action that falls short of the largest value has more than this.
    pub runner_up: f64,
    /// `ONE_BEST + action` if one action is the best, and at least `2 × ONE_BEST` if several are tied.
    tally: u16,
    /// Every action that has the largest value. Not filled in where there are more actions than it can hold.
    pub best: SmallActionSet,
}

impl Ranking {
    /// Ranks the first so many `actions` of `items` by their `value`.
    #[inline(always)]
    pub fn of<T>(items: &[T], actions: usize, value: impl Fn(&T) -> f64) -> Self {
        // The usual widths are spelled out, so that the compiler unrolls them.
        match actions {
            3 => Self::of_few(&items[..3], value),
            4 => Self::of_few(&items[..4], value),
            6 => Self::of_few(&items[..6], value),
            ..=SmallActionSet::CAPACITY => Self::of_few(&items[..actions], value),
            _ => Self::of_many(&items[..actions], value),
        }
    }

    #[inline(always)]
    fn of_few<T>(items: &[T], value: impl Fn(&T) -> f64) -> Self {
        // One sum gives both the tally, in its low half, and the set of best actions, in its high half.
        let (max, mut sum) = (largest(items, &value), 0u32);
        for (action, item) in items.iter().enumerate() {
            sum +=
                select_unpredictable(value(item) >= max, (1 << 16 << action) + u32::from(ONE_BEST) + action as u32, 0);
        }
        let (tally, best) = (sum as u16, SmallActionSet((sum >> 16) as u16));
        Self { max, runner_up: largest_below(max, items, value), tally, best }
    }

    #[inline(always)]
    fn of_many<T>(items: &[T], value: impl Fn(&T) -> f64) -> Self {
        cold_path();
        let max = largest(items, &value);
        let mut best = (0..).zip(items).filter(|(_, item)| value(item) >= max);
        let tally =
            if let (Some((action, _)), None) = (best.next(), best.next()) { ONE_BEST + action } else { u16::MAX };
        Self { max, runner_up: largest_below(max, items, &value), tally, best: SmallActionSet(0) }
    }

    /// The same with the maximum as its bound on the runner-up, which spares the work of finding that.
    #[inline(always)]
    pub fn without_runner_up(self) -> Self {
        Self { runner_up: self.max, ..self }
    }

    /// The best action, unless several are tied.
    #[inline(always)]
    pub fn sole_best(&self) -> Option<usize> {
        (self.tally < 2 * ONE_BEST).then_some(usize::from(self.tally % ONE_BEST))
    }

    /// Every action that has the largest value among the `items` that were ranked.
    #[inline]
    pub fn all_best<T>(&self, items: &[T], value: impl Fn(&T) -> f64) -> ActionSet {
        if items.len() <= SmallActionSet::CAPACITY {
            self.best.into()
        } else {
            ActionSet::matching(items, |item| value(item) >= self.max)
        }
    }

    /// One of the best of the so many `actions` that were ranked, each equally likely when `random` is uniform.
    /// The `items` are needed only for a tie among many actions.
    #[inline(always)]
    pub fn pick<'a, T: 'a>(
        &self,
        actions: usize,
        items: impl FnOnce() -> &'a [T],
        value: impl Fn(&T) -> f64,
        random: u16,
    ) -> usize {
        let max = self.max;
        if let Some(action) = self.sole_best() {
            action
        } else if actions <= SmallActionSet::CAPACITY {
            self.best.pick(random)
        } else {
            pick_among_many(items(), move |item| value(item) >= max, random)
        }
    }

    /// Takes note that `action` went from `old` to `new`, if the best actions stay the same, as they do in most
    /// updates. Otherwise gives `false`, and the row must be ranked again.
    #[inline(always)]
    pub fn absorb(&mut self, action: usize, old: f64, new: f64) -> bool {
        if self.tally == ONE_BEST + action as u16 {
            if new > self.runner_up {
                self.max = new;
                return true;
            }
        } else if new < self.max && old < self.max {
            self.runner_up = larger(new, self.runner_up);
            return true;
        }
        false
    }
}

/// One of the `wanted` among `items`. Kept out of line, so that worlds with few actions do not pay for it.
#[cold]
#[inline(never)]
pub fn pick_among_many<T>(items: &[T], wanted: impl Fn(&T) -> bool, random: u16) -> usize {
    ActionSet::matching(items, wanted).pick(random)
}

#[inline(always)]
fn largest<T>(items: &[T], value: impl Fn(&T) -> f64) -> f64 {
    let mut max = value(&items[0]);
    for item in &items[1..] {
        max = larger(value(item), max);
    }
    max
}

#[inline(always)]
fn largest_below<T>(max: f64, items: &[T], value: impl Fn(&T) -> f64) -> f64 {
    largest(items, |item| select_unpredictable(value(item) < max, value(item), f64::NEG_INFINITY))
}

/// A single instruction, unlike `f64::max`, which has to handle NaN.
#[inline(always)]
fn larger(a: f64, b: f64) -> f64 {
    if a > b { a } else { b }
}
