//! Writes a controller's decisions as a [`Memory`] with few rules.

use std::collections::{BTreeMap, BTreeSet};

use foldhash::fast::FixedState;
use indexmap::IndexMap;

use super::choices::{Choices, Context, Decision};
use crate::mdp::{Memory, MemoryRule, Observed};

/// The state of the memory, the observation left, the action, and the observation entered.
type Event = [u32; 4];

/// Which parts of an event a rule names, the most general first. The last tells all events apart.
const PATTERNS: [[bool; 4]; 11] = {
    let (yes, no) = (true, false);
    [
        [yes, no, no, no],
        [no, no, no, yes],
        [no, yes, no, no],
        [yes, no, no, yes],
        [yes, yes, no, no],
        [no, no, yes, no],
        [yes, no, yes, no],
        [no, no, yes, yes],
        [yes, no, yes, yes],
        [no, yes, no, yes],
        [yes, yes, no, yes],
    ]
};

/// The memory of `policy`, and its action in each context that it meets. `met` says which rows it meets.
pub fn write(
    choices: &Choices,
    policy: &[usize],
    met: &[bool],
    observed: &Observed,
) -> (Memory, Vec<(Context, usize)>) {
    let (mut actions, mut updates) = (BTreeMap::new(), BTreeMap::<Context, Vec<Context>>::new());
    for (row, &decision) in choices.decisions.iter().enumerate().filter(|(row, _)| met[*row]) {
        match decision {
            Decision::Act(context) => drop(actions.insert(context, policy[row])),
            Decision::Update(from, entered) => {
                updates.entry(from).or_default().push(choices.updated(from, entered, policy[row]))
            }
        }
    }
    if choices.states == 1 {
        return (Memory::NONE, actions.into_iter().collect());
    }
    let numbers = renumber(choices, &updates);
    let events = updates.iter().flat_map(|(from, targets)| targets.iter().map(move |to| (from, to)));
    let events =
        events.map(|(from, to)| ([numbers[from], from.observation, actions[from] as u32, to.observation], numbers[to]));
    let rules = generalise(events.collect()).into_iter().map(|([from, seen, action, entered], to)| MemoryRule {
        from,
        seen: seen.map(|seen| observed.label(seen)),
        action: action.map(|action| observed.world.description.actions[action as usize].clone()),
        entered: entered.map(|entered| observed.label(entered)),
        to,
        ..MemoryRule::default()
    });
    let memory = Memory { states: numbers.values().max().map_or(1, |last| last + 1), rules: rules.collect() };
    let mut table =
        Vec::from_iter(actions.into_iter().map(|(at, action)| (Context { memory: numbers[&at], ..at }, action)));
    table.sort_unstable();
    (memory, table)
}

/// New numbers for the memory states at each observation, under which a step keeps its state wherever it can.
fn renumber(choices: &Choices, updates: &BTreeMap<Context, Vec<Context>>) -> IndexMap<Context, u32, FixedState> {
    let (mut numbers, mut taken) = (IndexMap::default(), BTreeSet::new());
    for (_, node) in choices.nodes.starts() {
        if let Decision::Act(context) = choices.decisions[choices.row(node) as usize] {
            numbers.insert(context, 0);
            taken.insert(context);
        }
    }
    let mut done = 0;
    while let Some((&from, &number)) = numbers.get_index(done) {
        for &to in updates.get(&from).into_iter().flatten() {
            let is_free = |&memory: &u32| taken.insert(Context { memory, ..to });
            numbers
                .entry(to)
                .or_insert_with(|| (number..choices.states).chain(0..number).find(is_free).unwrap_or(number));
        }
        done += 1;
    }
    numbers
}

/// Rules that give each of the `events` its next state, if the first that fits applies and otherwise the state stays.
fn generalise(mut events: Vec<(Event, u32)>) -> Vec<([Option<u32>; 4], u32)> {
    let mut rules = Vec::new();
    for pattern in PATTERNS {
        let named = |event: &Event| std::array::from_fn(|part| pattern[part].then_some(event[part]));
        // For each rule of this pattern, the next state if all its events agree on one, and whether any changes it.
        let mut groups = BTreeMap::<[Option<u32>; 4], (Option<u32>, bool)>::new();
        for (event, to) in &events {
            let group = groups.entry(named(event)).or_insert((Some(*to), false));
            *group = (group.0.filter(|agreed| agreed == to), group.1 || event[0] != *to);
        }
        let found: BTreeMap<_, _> =
            groups.into_iter().filter_map(|(rule, (to, changes))| Some((rule, to.filter(|_| changes)?))).collect();
        events.retain(|(event, _)| !found.contains_key(&named(event)));
        rules.extend(found);
    }
    rules
}
