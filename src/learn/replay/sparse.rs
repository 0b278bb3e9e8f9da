//! A Q-table that holds only the pairs of state and action that were logged, so any number of either will fit.

use std::collections::HashMap;

use foldhash::fast::FixedState;

use super::{Change, Entry};

/// The table while it is being learned.
#[derive(Clone, Debug, Default)]
pub(super) struct SparseTable {
    /// Each state's slots form a binary tree, in which slot `i` is above slots `2i + 1` and `2i + 2`. So the
    /// state's maximum is at the top, and keeping it there is quick even among thousands of actions.
    states: Vec<Vec<Slot>>,
    places: HashMap<(u32, u32), u32, FixedState>,
}

#[derive(Clone, Copy, Debug)]
struct Slot {
    entry: Entry,
    /// The largest value in this slot or below it.
    peak: f64,
    /// The value when the pass began.
    before: f64,
}

impl SparseTable {
    /// Where `action` lies among the entries of `state`. A new pair is added, worth 0.
    #[inline]
    pub fn place(&mut self, state: u32, action: u32) -> usize {
        match self.places.get(&(state, action)) {
            Some(&place) => place as usize,
            None => self.add(state, Entry { action, value: 0.0, count: 0 }),
        }
    }

    /// Adds an `entry` that `state` does not have yet, and gives its place.
    pub fn add(&mut self, state: u32, entry: Entry) -> usize {
        if state as usize >= self.states.len() {
            self.states.resize_with(state as usize + 1, Vec::new);
        }
        let slots = &mut self.states[state as usize];
        let place = slots.len();
        // Where states seldom recur, most never get a second action.
        slots.reserve_exact(usize::from(place == 0));
        slots.push(Slot { entry, peak: entry.value, before: entry.value });
        self.places.insert((state, entry.action), place as u32);
        self.set(state, place, entry.value, 0);
        place
    }

    /// The value at a `place` of `state`.
    #[inline]
    pub fn get(&self, state: u32, place: usize) -> f64 {
        self.states[state as usize][place].entry.value
    }

    /// Gives a `place` of `state` a new `value`, and counts so many more `rows` there.
    #[inline]
    pub fn set(&mut self, state: u32, mut place: usize, value: f64, rows: u64) {
        let slots = &mut self.states[state as usize];
        let entry = &mut slots[place].entry;
        (entry.value, entry.count) = (value, entry.count.saturating_add(rows));
        loop {
            let below = slots.iter().skip(2 * place + 1).take(2);
            slots[place].peak = below.fold(slots[place].entry.value, |peak, slot| peak.max(slot.peak));
            if place == 0 {
                return;
            }
            place = (place - 1) / 2;
        }
    }

    /// The largest value logged in `state`, and how many actions were. A state with none is worth 0.
    #[inline]
    pub fn max(&self, state: u32) -> (f64, usize) {
        let slots = self.states.get(state as usize).map_or(&[][..], Vec::as_slice);
        (slots.first().map_or(0.0, |top| top.peak), slots.len())
    }

    /// How far the values have moved since this was last asked.
    pub fn take_change(&mut self) -> Change {
        let (mut largest, mut sum) = (0.0_f64, 0.0);
        for slot in self.states.iter_mut().flatten() {
            let moved = (slot.entry.value - slot.before).abs();
            (largest, sum, slot.before) = (largest.max(moved), sum + moved, slot.entry.value);
        }
        Change { largest, mean: sum / self.places.len().max(1) as f64 }
    }

    /// Each state's entries.
    pub fn into_entries(self) -> Vec<Vec<Entry>> {
        self.states.into_iter().map(|slots| slots.iter().map(|slot| slot.entry).collect()).collect()
    }
}
