//! A log summed up by state and action, which is all that its averaged update needs.

use std::collections::HashMap;

use foldhash::fast::FixedState;
use indexmap::IndexMap;

use super::Row;

/// So many next states of a pair are searched in turn. Any more are found through a hash table.
const FEW_NEXT: usize = 8;

/// What followed one action in one state, over all its rows.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Outcomes {
    /// The state's number.
    pub state: u32,
    /// The action's number.
    pub action: u32,
    /// How many rows there are.
    pub rows: u64,
    /// The sum of their rewards.
    pub earned: f64,
    /// The sum of the squares by which those differ from their mean.
    pub spread: f64,
    /// Each next state with its rows. Those that ended an episode have none, and those that were cut short have the
    /// state whose label is empty.
    pub next: Vec<(u32, u64)>,
}

impl Outcomes {
    /// Counts so many more `rows`, with the sum and the spread of their rewards.
    #[inline]
    pub(super) fn add_rewards(&mut self, rows: u64, earned: f64, spread: f64) {
        let (before, added) = (self.rows as f64, rows as f64);
        let gap = earned * before - self.earned * added;
        self.spread += spread + gap * gap / (before * added * (before + added)).max(1.0);
        (self.rows, self.earned) = (self.rows.saturating_add(rows), self.earned + earned);
    }

    /// Lists a new next `state`, with its `rows`.
    #[inline]
    fn add_next(&mut self, state: u32, rows: u64) {
        // Where states seldom recur, most pairs have very few next states.
        self.next.reserve_exact(usize::from(self.next.len() < 4));
        self.next.push((state, rows));
    }
}

/// The outcomes of each state and action, in the order in which they were met.
#[derive(Clone, Debug, Default)]
pub(super) struct Tally {
    pub pairs: IndexMap<(u32, u32), Outcomes, FixedState>,
    /// Where a pair, by its index, lists a next state after its first few.
    places: HashMap<(u32, u32), u32, FixedState>,
}

impl Tally {
    /// Counts one `row`.
    #[inline]
    pub fn count(&mut self, row: &Row) {
        self.add(row.state, row.action, (1, row.reward, 0.0), (!row.ended).then_some((row.next, 1)));
    }

    /// Counts so many rows, with the sum and the spread of their rewards, which led to these `next` states.
    #[inline]
    pub fn add(
        &mut self,
        state: u32,
        action: u32,
        (rows, earned, spread): (u64, f64, f64),
        next: impl IntoIterator<Item = (u32, u64)>,
    ) {
        let entry = self.pairs.entry((state, action));
        let (index, pair) =
            (entry.index() as u32, entry.or_insert_with(|| Outcomes { state, action, ..Outcomes::default() }));
        pair.add_rewards(rows, earned, spread);
        for (state, rows) in next {
            // Most pairs lead to a few states, which are quicker to look through than to look up.
            let place = match pair.next.iter().take(FEW_NEXT).position(|next| next.0 == state) {
                Some(place) => place,
                None if pair.next.len() < FEW_NEXT => pair.next.len(),
                None => *self.places.entry((index, state)).or_insert(pair.next.len() as u32) as usize,
            };
            if place == pair.next.len() {
                pair.add_next(state, 0);
            }
            let counted = &mut pair.next[place].1;
            *counted = counted.saturating_add(rows);
        }
    }
}
