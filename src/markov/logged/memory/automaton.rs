//! A candidate memory, over numbered events.

use arrayvec::ArrayVec;

/// The most states of a memory that is found in a log.
pub const MOST_STATES: usize = 12;
/// The most events that its rules wait for.
const MOST_EVENTS: usize = 14;
/// Stands where a state has no rule for an event.
pub const NO_RULE: u8 = u8::MAX;
/// What each state and each rule costs, in nats, besides naming the rule's event and states.
const STATE_COST: f64 = 2.0;
const RULE_COST: f64 = 2.0;

/// Rules of the form "in this state, on this event, go to that one". It starts in state 0.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Automaton {
    pub states: u8,
    /// In the order of their events, in which they apply.
    pub columns: ArrayVec<Column, MOST_EVENTS>,
}

/// The rules for one event.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Column {
    pub event: u32,
    /// Where each state goes.
    pub targets: [u8; MOST_STATES],
}

impl Column {
    /// The state to which it sends all of so many `states`, if there is one. That takes a single rule.
    pub fn common_target(&self, states: u8) -> Option<u8> {
        let first = self.targets[0];
        (first != NO_RULE && self.targets[..states.into()].iter().all(|&it| it == first)).then_some(first)
    }
}

impl Automaton {
    /// One state, and so no memory.
    pub fn none() -> Self {
        Self { states: 1, columns: ArrayVec::new() }
    }

    /// The events of its rules.
    pub fn events(&self) -> impl Iterator<Item = u32> {
        self.columns.iter().map(|column| column.event)
    }

    /// Each rule's state, event and target, in the order in which they apply.
    pub fn rules(&self) -> impl Iterator<Item = (u8, u32, u8)> {
        self.columns.iter().flat_map(|column| {
            let targets = (0..self.states).zip(column.targets).filter(|it| it.1 != NO_RULE);
            targets.map(|(from, to)| (from, column.event, to))
        })
    }

    /// Changes the targets of the rules for `event`, unless it has too many other events already.
    pub fn edit(&mut self, event: u32, change: impl FnOnce(&mut [u8])) {
        let place = self.columns.partition_point(|column| column.event < event);
        let is_there = self.columns.get(place).is_some_and(|column| column.event == event);
        if is_there || self.columns.try_insert(place, Column { event, targets: [NO_RULE; MOST_STATES] }).is_ok() {
            change(&mut self.columns[place].targets[..self.states.into()]);
        }
    }

    /// The same, with `from` going to `to` on `event`.
    #[must_use]
    pub fn with_rule(&self, from: u8, event: u32, to: u8) -> Self {
        let mut changed = self.clone();
        changed.edit(event, |targets| targets[usize::from(from)] = to);
        changed
    }

    /// The same, with one more state, which has the rules of `original`. Nothing leads to it yet.
    #[must_use]
    pub fn with_copy(&self, original: u8) -> Self {
        let mut grown = Self { states: self.states + 1, ..self.clone() };
        for column in &mut grown.columns {
            column.targets[usize::from(self.states)] = column.targets[usize::from(original)];
        }
        grown
    }

    /// The part that can be reached from `start`, with its states numbered as they are reached and no idle rule.
    #[must_use]
    pub fn reached_from(&self, start: u8) -> Self {
        let (mut order, mut numbers) = (ArrayVec::<u8, MOST_STATES>::from_iter([start]), [NO_RULE; MOST_STATES]);
        numbers[usize::from(start)] = 0;
        let mut done = 0;
        while let Some(&from) = order.get(done) {
            for to in self.columns.iter().map(|column| column.targets[usize::from(from)]) {
                if to != NO_RULE && numbers[usize::from(to)] == NO_RULE {
                    numbers[usize::from(to)] = order.len() as u8;
                    order.push(to);
                }
            }
            done += 1;
        }
        let mut tidy = Self { states: order.len() as u8, columns: ArrayVec::new() };
        for old in &self.columns {
            let mut column = Column { event: old.event, targets: [NO_RULE; MOST_STATES] };
            for (target, &from) in column.targets.iter_mut().zip(&order) {
                *target = numbers.get(usize::from(old.targets[usize::from(from)])).copied().unwrap_or(NO_RULE);
            }
            if tidy.states == 1 || column.common_target(tidy.states).is_none() {
                column.targets.iter_mut().zip(0..).filter(|it| *it.0 == it.1).for_each(|it| *it.0 = NO_RULE);
            }
            if column.targets != [NO_RULE; MOST_STATES] {
                tidy.columns.push(column);
            }
        }
        tidy
    }

    /// The length of its description in nats, given that of each event.
    pub fn cost(&self, events: &[f64]) -> f64 {
        // The logarithms of 1 to 12, to two places.
        const NAMING: [f64; MOST_STATES] = [0.0, 0.7, 1.1, 1.39, 1.61, 1.79, 1.95, 2.08, 2.2, 2.3, 2.4, 2.48];
        let rule = RULE_COST + NAMING[usize::from(self.states) - 1];
        let columns = self.columns.iter().map(|column| {
            // Starting afresh is the commonest thing for a rule to do.
            let each = column.targets.iter().map(|&to| match to {
                NO_RULE => 0.0,
                0 => 0.8,
                _ => 1.0,
            });
            // A rule for any state counts a little more than one, so that it is used only where it is needed.
            let rules = if column.common_target(self.states).is_some() { 1.1 } else { each.sum() };
            events[column.event as usize] + rules * rule
        });
        STATE_COST * f64::from(self.states - 1) + columns.sum::<f64>()
    }
}
