//! Finding the best actions among some values.

use crate::mdp::{ActionSet, SmallActionSet};

/// [`Ranking::sole_best`] when several actions are tied. No action has this number.
pub const TIED: u32 = u32::MAX;

/// Which of a row's values are the largest.
#[derive(Clone, Copy, Debug)]
pub struct Ranking {
    /// The largest value.
    pub max: f64,
    /// No value is larger than this, once one best action is left out.
    pub runner_up: f64,
    /// The one action that has the largest value, or [`TIED`].
    pub sole_best: u32,
    /// Every action that has the largest value. Not filled in where there are more actions than it can hold.
    pub best: SmallActionSet,
}

impl Ranking {
    /// Ranks `items`, one for each action, by their `value`.
    #[inline(always)]
    pub fn of<T>(items: &[T], value: impl Fn(&T) -> f64) -> Self {
        // The usual widths are spelled out, so that the compiler unrolls them.
        match items.len() {
            3 => Self::of_few(&items[..3], value),
            4 => Self::of_few(&items[..4], value),
            6 => Self::of_few(&items[..6], value),
            ..=SmallActionSet::CAPACITY => Self::of_few(items, value),
            _ => Self::of_many(items, value),
        }
    }

    #[inline(always)]
    fn of_few<T>(items: &[T], value: impl Fn(&T) -> f64) -> Self {
        let (max, runner_up) = two_largest(items, &value);
        let mut best = 0u32;
        for (action, item) in items.iter().enumerate() {
            best |= u32::from(value(item) >= max) << action;
        }
        let sole_best = std::hint::select_unpredictable(best & best.wrapping_sub(1) == 0, best.trailing_zeros(), TIED);
        Self { max, runner_up, sole_best, best: SmallActionSet(best as u16) }
    }

    #[cold]
    fn of_many<T>(items: &[T], value: impl Fn(&T) -> f64) -> Self {
        let (max, runner_up) = two_largest(items, &value);
        let sole_best = items.iter().position(|item| value(item) > runner_up).map_or(TIED, |action| action as u32);
        Self { max, runner_up, sole_best, best: SmallActionSet(0) }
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

    /// One of the best of so many `actions`, each equally likely when `random` is uniform. Calls `all_best` only
    /// for a tie among many actions.
    #[inline(always)]
    pub fn pick(&self, actions: usize, random: u16, all_best: impl FnOnce() -> ActionSet) -> usize {
        if self.sole_best != TIED {
            self.sole_best as usize
        } else if actions <= SmallActionSet::CAPACITY {
            self.best.pick(random)
        } else {
            pick_among_many(all_best, random)
        }
    }

    /// Takes note that `action` went from `old` to `new`, if the best actions stay the same, as they do in most
    /// updates. Otherwise gives `false`, and the row must be ranked again.
    #[inline(always)]
    pub fn absorb(&mut self, action: usize, old: f64, new: f64) -> bool {
        if self.sole_best == action as u32 {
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

/// Kept out of line, so that worlds with few actions do not pay for it.
#[cold]
#[inline(never)]
pub fn pick_among_many(actions: impl FnOnce() -> ActionSet, random: u16) -> usize {
    actions().pick(random)
}

/// The largest value, and the largest of the rest.
#[inline(always)]
fn two_largest<T>(items: &[T], value: impl Fn(&T) -> f64) -> (f64, f64) {
    let (mut max, mut runner_up) = (f64::NEG_INFINITY, f64::NEG_INFINITY);
    for item in items {
        let value = value(item);
        (max, runner_up) = (larger(value, max), larger(if value < max { value } else { max }, runner_up));
    }
    (max, runner_up)
}

/// A single instruction, unlike `f64::max`, which has to handle NaN.
#[inline(always)]
fn larger(a: f64, b: f64) -> f64 {
    if a > b { a } else { b }
}
