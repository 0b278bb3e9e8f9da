//! The Q-table.
//!
//! The training loop passes rows, never the whole table, to functions that are not inlined. The compiler can then keep
//! the table's own fields in registers.

use std::hint::cold_path;

use super::ranking::{Ranking, pick_among_many};
use crate::mdp::{ActionSet, SmallActionSet};

/// A value and a count of visits for each observation (a row) and action. With [tiles](super::Tiled), a row is a tile
/// and its values are weights.
#[derive(Clone, Debug, Default)]
pub struct QTable {
    actions: usize,
    /// Row by row, each as wide as the world's actions.
    entries: Box<[Entry]>,
    summaries: Box<[Summary]>,
    /// The best actions that [`Self::present`] gave each row. Empty in a table that is trained.
    presented: Vec<Option<ActionSet>>,
}

/// What an agent knows of one action under one observation.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Entry {
    /// Q. An illegal action holds −∞, so that no maximum counts it.
    pub value: f64,
    /// How often the action was taken.
    pub visits: u64,
}

/// What follows from a row's entries, kept up to date so that acting and bootstrapping search nothing.
#[derive(Clone, Copy, Debug)]
#[repr(align(32))]
struct Summary {
    ranking: Ranking,
    /// The legal actions, as far as it can hold them.
    legal: SmallActionSet,
    legal_count: u32,
}

impl Entry {
    /// Whether the action is on offer.
    #[inline(always)]
    pub fn is_legal(&self) -> bool {
        self.value > f64::NEG_INFINITY
    }

    /// The sum of the visits of `entries`.
    pub(super) fn total_visits(entries: &[Self]) -> u64 {
        entries.iter().fold(0, |sum, entry| sum.saturating_add(entry.visits))
    }
}

impl QTable {
    /// No value is larger in size than this, which keeps every sum of values finite.
    pub const MAX_VALUE: f64 = 1e100;

    /// A table with a row for each set of `legal` actions, every value `initial`.
    pub fn new(actions: usize, legal: impl Iterator<Item = ActionSet>, initial: f64) -> Self {
        let rows = legal.size_hint().0;
        let (mut entries, mut summaries) = (Vec::with_capacity(rows * actions), Vec::with_capacity(rows));
        for legal in legal {
            let value = |action: usize| if legal.contains(action) { initial } else { f64::NEG_INFINITY };
            entries.extend((0..actions).map(|action| Entry { value: value(action), visits: 0 }));
            // At first the best actions are just the legal ones.
            let ranking = Ranking::of(&entries[entries.len() - actions..], actions, |entry| entry.value);
            summaries.push(Summary { ranking, legal: ranking.best, legal_count: legal.len() as u32 });
        }
        Self { actions, entries: entries.into(), summaries: summaries.into(), presented: Vec::new() }
    }

    /// How many observations have a row.
    pub fn rows(&self) -> usize {
        self.summaries.len()
    }

    /// How many actions the world has.
    #[inline(always)]
    pub fn actions(&self) -> usize {
        self.actions
    }

    /// The entry of each of the world's actions in `row`.
    #[inline(always)]
    pub fn entries(&self, row: u32) -> &[Entry] {
        &self.entries[self.place(row, 0)..][..self.actions]
    }

    /// Every entry, row by row.
    #[inline(always)]
    pub fn all_entries(&self) -> &[Entry] {
        &self.entries
    }

    /// Q(row, action).
    #[inline(always)]
    pub fn get(&self, row: u32, action: usize) -> f64 {
        self.entries[self.place(row, action)].value
    }

    /// The largest value among the legal actions of `row`.
    #[inline(always)]
    pub fn max(&self, row: u32) -> f64 {
        self.summaries[row as usize].ranking.max
    }

    /// The best action of `row`, unless several are tied, and at least how far it is ahead of the others.
    #[inline(always)]
    pub(super) fn lead(&self, row: u32) -> Option<(usize, f64)> {
        let ranking = &self.summaries[row as usize].ranking;
        Some((ranking.sole_best()?, ranking.max - ranking.runner_up))
    }

    /// Every action that has the largest value in `row`.
    pub fn best(&self, row: u32) -> ActionSet {
        let ranked = || self.summaries[row as usize].ranking.all_best(self.entries(row), |entry| entry.value);
        self.presented.get(row as usize).copied().flatten().unwrap_or_else(ranked)
    }

    /// The actions that `row` offers.
    #[inline]
    pub fn legal(&self, row: u32) -> ActionSet {
        if self.actions <= SmallActionSet::CAPACITY {
            self.summaries[row as usize].legal.into()
        } else {
            ActionSet::matching(self.entries(row), Entry::is_legal)
        }
    }

    /// One of the best actions of `row`, each equally likely when `random` is uniform.
    #[inline(always)]
    pub fn pick_best(&self, row: u32, random: u16) -> usize {
        self.summaries[row as usize].ranking.pick(self.actions, || self.entries(row), |entry| entry.value, random)
    }

    /// One of the legal actions of `row`, each equally likely when `random` is uniform.
    #[inline(always)]
    pub fn pick_legal(&self, row: u32, random: u16) -> usize {
        if self.actions <= SmallActionSet::CAPACITY {
            self.summaries[row as usize].legal.pick(random)
        } else {
            pick_among_many(self.entries(row), Entry::is_legal, random)
        }
    }

    /// The same action as [`Self::pick_legal`] gives. Where every action is legal, the answer does not depend on the row,
    /// so the processor can take the next step before it has read that row.
    #[inline(always)]
    pub(super) fn pick_uniformly(&self, row: u32, random: u16) -> usize {
        if self.summaries[row as usize].legal_count as usize == self.actions {
            (usize::from(random) * self.actions) >> 16
        } else {
            cold_path();
            self.pick_legal(row, random)
        }
    }

    /// The sum of the values of the legal actions of `row`, and how many there are.
    #[inline(always)]
    pub fn legal_sum(&self, row: u32) -> (f64, f64) {
        let (entries, count) = (self.entries(row), self.summaries[row as usize].legal_count);
        let sum = if count as usize == entries.len() {
            entries.iter().fold(0.0, |sum, entry| sum + entry.value)
        } else {
            entries.iter().fold(0.0, |sum, entry| sum + if entry.is_legal() { entry.value } else { 0.0 })
        };
        (sum, count.into())
    }

    /// The greedy policy's action in `row`: the first best one in `tie_order`.
    #[inline]
    pub fn greedy(&self, row: u32, tie_order: &[usize]) -> usize {
        let sole_best = self.summaries[row as usize].ranking.sole_best().filter(|_| self.presented.is_empty());
        sole_best.or_else(|| self.best(row).first_in(tie_order)).unwrap_or_default()
    }

    /// How often `action` was taken in `row`.
    pub fn visits(&self, row: u32, action: usize) -> u64 {
        self.entries[self.place(row, action)].visits
    }

    /// How often any action was taken in `row`.
    pub fn row_visits(&self, row: u32) -> u64 {
        Entry::total_visits(self.entries(row))
    }

    /// The most visited of several `rows` for one state, as with stacked frames.
    pub fn most_visited(&self, rows: &[u32]) -> Option<u32> {
        if let [only] = rows { Some(*only) } else { rows.iter().copied().max_by_key(|&row| self.row_visits(row)) }
    }

    /// Counts `visits` more of `action` in `row`.
    #[inline(always)]
    pub fn visit(&mut self, row: u32, action: usize, visits: u64) {
        let entry = self.entry_mut(row, action);
        entry.visits = entry.visits.wrapping_add(visits);
    }

    /// Gives a legal `action` of `row` a finite `value`.
    #[inline(always)]
    pub fn set(&mut self, row: u32, action: usize, value: f64) {
        let old = std::mem::replace(&mut self.entry_mut(row, action).value, value);
        if value != old && !self.summaries[row as usize].ranking.absorb(action, old, value) {
            self.summaries[row as usize].ranking = self.rank(row);
        }
    }

    /// Gives every legal action of `row` the same finite `value`, in a table of state values.
    #[inline(always)]
    pub fn set_row(&mut self, row: u32, value: f64) {
        let (first, summary) = (self.place(row, 0), &mut self.summaries[row as usize]);
        summary.ranking.max = value;
        let fill = |entries: &mut [Entry]| entries.iter_mut().for_each(|entry| entry.value = value);
        let entries = &mut self.entries[first..][..self.actions];
        // The usual widths are spelled out, so that the compiler unrolls them.
        match self.actions {
            actions if actions != summary.legal_count as usize => {
                entries.iter_mut().filter(|entry| entry.is_legal()).for_each(|entry| entry.value = value);
            }
            2 => fill(&mut entries[..2]),
            4 => fill(&mut entries[..4]),
            6 => fill(&mut entries[..6]),
            _ => fill(entries),
        }
    }

    /// Changes only what [`Self::max`] gives for `row`, until [`Self::set_row`] is called.
    #[inline(always)]
    pub(super) fn set_max(&mut self, row: u32, value: f64) {
        self.summaries[row as usize].ranking.max = value;
    }

    /// Changes only what [`Self::get`] gives for that entry, until [`Self::rank_again`] is called.
    #[inline(always)]
    pub(super) fn set_unranked(&mut self, row: u32, action: usize, value: f64) {
        self.entry_mut(row, action).value = value;
    }

    /// Adds to the value at a place among [`Self::all_entries`]. Only [`Self::get`] shows that, until [`Self::rank_again`] is called.
    #[inline(always)]
    pub(super) fn adding_unranked(&mut self) -> impl FnMut(usize, f64) {
        let entries = &mut *self.entries;
        move |place, change| entries[place].value += change
    }

    /// Adds to what [`Self::max`] gives for a row, until [`Self::set_row`] is called.
    #[inline(always)]
    pub(super) fn adding_to_max(&mut self) -> impl FnMut(usize, f64) {
        let summaries = &mut *self.summaries;
        move |row, change| summaries[row].ranking.max += change
    }

    /// Finds the best actions of `row` afresh, with no branch that depends on the values.
    #[inline(always)]
    pub(super) fn rank_again(&mut self, row: u32) {
        self.summaries[row as usize].ranking = self.rank(row).without_runner_up();
    }

    /// The same as [`Self::set`], with more instructions but no branch that depends on the values.
    #[inline(always)]
    pub(super) fn set_without_branching(&mut self, row: u32, action: usize, value: f64) {
        self.set_unranked(row, action, value);
        self.rank_again(row);
    }

    /// Adds the `change` of each of its so many `actions` to the legal values of `row`, as far as [`Self::MAX_VALUE`].
    #[inline(always)]
    pub(super) fn add_to_row(&mut self, row: u32, actions: usize, change: impl Fn(usize) -> f64) {
        let entries = &mut self.entries[row as usize * actions..][..actions];
        for (action, entry) in entries.iter_mut().enumerate() {
            let changed = (entry.value + change(action)).clamp(-Self::MAX_VALUE, Self::MAX_VALUE);
            entry.value = if entry.is_legal() { changed } else { entry.value };
        }
        self.summaries[row as usize].ranking = Ranking::of(entries, actions, |entry| entry.value).without_runner_up();
    }

    /// Gives the actions of `row` these finite `values`, one for each.
    #[inline(always)]
    pub(super) fn set_each(&mut self, row: u32, values: &[f64]) {
        let place = self.place(row, 0);
        self.entries[place..][..values.len()].iter_mut().zip(values).for_each(|(entry, &value)| entry.value = value);
        self.summaries[row as usize].ranking = Ranking::of(values, values.len(), |&value| value);
    }

    /// Every entry, to change as weights. The rows are not ranked again, since one tile's best action means nothing.
    #[inline(always)]
    pub(super) fn weights_mut(&mut self) -> &mut [Entry] {
        &mut self.entries
    }

    /// Makes `row` read as worth `value`, with these `best` actions, whatever its entries. For a table that is only
    /// shown, such as a policy's values, whose V is not the largest Q.
    pub fn present(&mut self, row: u32, value: f64, best: ActionSet) {
        self.summaries[row as usize].ranking.max = value;
        self.presented.resize(self.summaries.len(), None);
        self.presented[row as usize] = Some(best);
    }

    /// A hash of every bit of every value, the same on every platform. Equal fingerprints mean equal tables.
    pub fn fingerprint(&self) -> String {
        let mix = |hash: u64, entry: &Entry| {
            (hash.rotate_left(23) ^ entry.value.to_bits()).wrapping_mul(0x9e37_79b9_7f4a_7c15)
        };
        format!("{:016x}", self.entries.iter().fold(self.entries.len() as u64, mix))
    }

    #[inline(always)]
    fn rank(&self, row: u32) -> Ranking {
        Ranking::of(&self.entries[self.place(row, 0)..], self.actions, |entry| entry.value)
    }

    #[inline(always)]
    fn entry_mut(&mut self, row: u32, action: usize) -> &mut Entry {
        let place = self.place(row, action);
        &mut self.entries[place]
    }

    #[inline(always)]
    fn place(&self, row: u32, action: usize) -> usize {
        debug_assert!(action < self.actions);
        row as usize * self.actions + action
    }
}

/// The rest of a table follows from its entries.
impl PartialEq for QTable {
    fn eq(&self, other: &Self) -> bool {
        (self.actions, &self.entries) == (other.actions, &other.entries)
    }
}
