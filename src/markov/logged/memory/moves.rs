//! The changes that the search tries on a memory.

use super::automaton::{Automaton, NO_RULE};

/// The longest count of one event that is tried at once. No part of a count that wraps round predicts anything.
const LONGEST_COUNT: u8 = 6;

/// The memories of at most so many `states` that differ from `base` in how they use `event`.
pub fn with_event(base: &Automaton, event: u32, states: u8) -> Vec<Automaton> {
    let mut found = Vec::new();
    let edited = |base: &Automaton, change: &dyn Fn(&mut [u8])| {
        let mut changed = base.clone();
        changed.edit(event, change);
        changed
    };
    for to in 0..base.states {
        found.extend((0..base.states).map(|from| base.with_rule(from, event, to)));
        found.push(edited(base, &|targets| targets.fill(to)));
        // Two states swap.
        found.extend((0..to).map(|other| base.with_rule(to, event, other).with_rule(other, event, to)));
    }
    for column in base.columns.iter().filter(|column| column.event != event) {
        // It does what another event does, as well as that one or in its place.
        let mut both = edited(base, &|targets| targets.copy_from_slice(&column.targets[..targets.len()]));
        found.push(both.clone());
        both.edit(column.event, |targets| targets.fill(NO_RULE));
        found.push(both);
    }
    for (from, old, to) in base.rules().filter(|rule| rule.1 != event && rule.0 != rule.2) {
        found.push(base.with_rule(from, old, NO_RULE).with_rule(from, event, to));
    }
    let new = base.states;
    for state in (0..base.states).filter(|_| base.states < states) {
        // A state splits in two: before the event and after it, or by whether the event led to it.
        let grown = base.with_copy(state);
        let split = grown.with_rule(state, event, new);
        found.push(split.with_rule(new, event, state));
        found.push(edited(&grown, &|targets| targets.fill(new)));
        // The event must come before one of the state's rules applies, or it stops that rule.
        for (_, other, _) in base.rules().filter(|rule| rule.0 == state && rule.1 != event && rule.2 != state) {
            found.extend([state, new].map(|from| split.with_rule(from, other, NO_RULE)));
        }
        found.push(split);
        let leading_in = base.rules().filter(|rule| rule.1 == event && rule.2 == state && rule.0 != state);
        found.extend(leading_in.map(|rule| grown.with_rule(rule.0, event, new)));
    }
    if base.states > 1 && 2 * base.states <= states {
        found.extend(with_flag(base, event));
    }
    for length in (3..=states.min(LONGEST_COUNT)).filter(|_| base.states == 1) {
        for last in [0, NO_RULE] {
            let mut count = Automaton { states: length, ..Automaton::none() };
            count.edit(event, |targets| targets.iter_mut().zip((1..length).chain([last])).for_each(|it| *it.0 = it.1));
            found.push(count);
        }
    }
    tidied(base, found)
}

/// `base` beside a flag that `event` sets or flips, and that a return to the start does or does not clear.
fn with_flag(base: &Automaton, event: u32) -> Vec<Automaton> {
    let half = base.states;
    let variants = [(false, false), (false, true), (true, false)].map(|(flips, clears)| {
        let mut doubled = Automaton { states: 2 * half, ..base.clone() };
        for (from, other, to) in base.rules() {
            let to = if clears && to == 0 { 0 } else { to + half };
            doubled.edit(other, |targets| targets[usize::from(from + half)] = to);
        }
        doubled.edit(event, |targets| {
            for state in 0..half {
                targets[usize::from(state)] = state + half;
                targets[usize::from(state + half)] = if flips { state } else { NO_RULE };
            }
        });
        doubled
    });
    variants.into()
}

/// The memories that have less than `base`, or start elsewhere.
pub fn simpler(base: &Automaton) -> Vec<Automaton> {
    let mut found = Vec::from_iter((1..base.states).map(|start| base.reached_from(start)));
    for event in base.events() {
        let mut without = base.clone();
        without.edit(event, |targets| targets.fill(NO_RULE));
        found.push(without);
    }
    for (gone, kept) in (0..base.states).flat_map(|gone| (0..base.states).map(move |kept| (gone, kept))) {
        for inherits in [false, true].into_iter().filter(|_| gone != kept) {
            let mut merged = base.clone();
            for targets in merged.columns.iter_mut().map(|column| &mut column.targets) {
                if inherits && [NO_RULE, gone, kept].contains(&targets[usize::from(kept)]) {
                    targets[usize::from(kept)] = targets[usize::from(gone)];
                }
                targets.iter_mut().filter(|to| **to == gone).for_each(|to| *to = kept);
            }
            found.push(merged.reached_from(if gone == 0 { kept } else { 0 }));
        }
    }
    tidied(base, found)
}

fn tidied(base: &Automaton, found: Vec<Automaton>) -> Vec<Automaton> {
    let mut distinct = Vec::with_capacity(found.len());
    for automaton in found.iter().map(|it| it.reached_from(0)).filter(|it| it != base) {
        if !distinct.contains(&automaton) {
            distinct.push(automaton);
        }
    }
    distinct
}
