//! Which row of a log follows which, and stacking each state on those before it.

use std::collections::HashMap;

use foldhash::fast::FixedState;

use super::{Log, MAX_LABELS, Row};
use crate::{
    mdp::{Invalid, MAX_FRAMES},
    words::count,
};

/// What stands for a state from before its episode began.
const BLANK: u32 = u32::MAX;

impl Log {
    /// Each row's place, with that of the row above it in its episode.
    pub fn neighbours(&self) -> impl Iterator<Item = [usize; 2]> {
        let mut latest = Vec::new();
        self.rows.iter().enumerate().filter_map(move |(index, row)| {
            latest.resize(latest.len().max(row.episode as usize + 1), None);
            Some([latest[row.episode as usize].replace(index)?, index])
        })
    }

    /// How many rows do not start where their neighbour stopped: reading each episode downwards, and upwards.
    pub fn breaks(&self) -> (usize, usize) {
        let mut is_acted_in = vec![false; self.states.len()];
        self.rows.iter().for_each(|row| is_acted_in[row.state as usize] = true);
        // After a state in which nothing is ever done, the next row is bound to start afresh.
        let breaks = |earlier: usize, later: usize| {
            let Row { next, ended, .. } = self.rows[earlier];
            usize::from(!ended && is_acted_in[next as usize] && next != self.rows[later].state)
        };
        self.neighbours().fold((0, 0), |sum, [a, b]| (sum.0 + breaks(a, b), sum.1 + breaks(b, a)))
    }

    /// For each row, the one that led to it. A log may list its newest rows first, but one in no order is refused.
    ///
    /// A log without episodes is one long one, in which each break in the chain of states starts afresh.
    pub fn previous(&self) -> Result<Vec<Option<u32>>, Invalid> {
        let (down, up) = self.breaks();
        let (newest_first, broken) = if 4 * up < down { (true, up) } else { (false, down) };
        if 4 * broken > self.rows.len() {
            // A break takes two rows, so there is always more than one.
            let [rows, broken] = [self.rows.len(), broken].map(|number| count(number as u64));
            return Err(Invalid::new(if self.has_episodes {
                format!("of {rows} rows, {broken} cannot be chained to what came before. Sort the rows by time")
            } else {
                format!(
                    "of {rows} rows, {broken} cannot be chained to what came before. Sort the rows by time, and name \
                     the column that tells episodes apart"
                )
            }));
        }
        let mut previous = vec![None; self.rows.len()];
        for [above, below] in self.neighbours() {
            let (earlier, later) = if newest_first { (below, above) } else { (above, below) };
            let Row { next, ended, .. } = self.rows[earlier];
            previous[later] = (!ended && next == self.rows[later].state).then_some(earlier as u32);
        }
        Ok(previous)
    }

    /// The places of the rows, episode by episode and in the order in which they happened, each with the number of steps
    /// before it in its episode. A break in the chain of states begins a new episode.
    pub fn in_order(&self) -> Result<impl Iterator<Item = (u32, u32)> + use<>, Invalid> {
        let (previous, mut following) = (self.previous()?, vec![None; self.rows.len()]);
        for (place, &previous) in (0..).zip(&previous) {
            previous.into_iter().for_each(|previous| following[previous as usize] = Some(place));
        }
        let mut firsts = (0..).zip(previous).filter(|it| it.1.is_none()).map(|it| (it.0, 0));
        let mut last: Option<(u32, u32)> = None;
        Ok(std::iter::from_fn(move || {
            last = last.and_then(|(place, age)| Some((following[place as usize]?, age + 1))).or_else(|| firsts.next());
            last
        }))
    }

    /// For each row, whether a test of the Markov property may use it. That leaves out the cut rows, and all others at
    /// the step of a limit that cut some: only ends would be left there, so that step would seem to cause them.
    pub fn testable_rows(&self) -> Vec<bool> {
        let missing = self.states.missing();
        let mut testable = Vec::from_iter(self.rows.iter().map(|row| row.ended || Some(row.next) != missing));
        if testable.contains(&false)
            && let Ok(order) = self.in_order().map(Vec::from_iter)
        {
            let oldest = order.iter().map(|it| it.1).max();
            let last_step = order.iter().filter(|it| Some(it.1) == oldest).map(|it| it.0 as usize);
            if last_step.clone().any(|place| !testable[place]) {
                last_step.for_each(|place| testable[place] = false);
            }
        }
        testable
    }

    /// Keeps only the [testable rows](Self::testable_rows).
    pub fn keep_testable_rows(&mut self) {
        let mut testable = self.testable_rows().into_iter();
        self.rows.retain(|_| testable.next() == Some(true));
    }

    /// Makes each state the latest so many `frames`, written `older > newer` with `_` before the start.
    pub fn stack(&mut self, frames: usize) -> Result<(), Invalid> {
        if frames < 2 {
            return Ok(());
        }
        let (previous, states) = (self.previous()?, Vec::from_iter(self.rows.iter().map(|row| row.state)));
        let mut numbers = HashMap::<[u32; MAX_FRAMES], u32, FixedState>::default();
        for (row, index) in self.rows.iter_mut().zip(0..) {
            // The next state, this one, and those before it.
            let mut trail = [BLANK; MAX_FRAMES + 1];
            let earlier = std::iter::successors(Some(index), |&row: &u32| previous[row as usize]);
            let known = [row.next].into_iter().chain(earlier.map(|row| states[row as usize]));
            trail[..=frames].iter_mut().zip(known).for_each(|(slot, state)| *slot = state);
            let next = row.next;
            [row.next, row.state] = [0, 1].map(|newest| {
                let stack = std::array::from_fn(|age| if age < frames { trail[newest + age] } else { BLANK });
                *numbers.entry(stack).or_insert_with(|| {
                    let label = |&state: &u32| if state == BLANK { "_" } else { self.states.get(state) };
                    let label = Vec::from_iter(stack[..frames].iter().rev().map(label)).join(" > ");
                    self.states.number(&label)
                })
            });
            if self.states.get(next).is_empty() {
                row.next = next;
            } else if self.end_states.contains(&next) {
                self.end_states.insert(row.next);
            }
            Invalid::unless(numbers.len() <= MAX_LABELS, "frames", || {
                format!("the stacks pass the limit of {} different states: use fewer frames", count(MAX_LABELS as u64))
            })?;
        }
        Ok(())
    }
}
