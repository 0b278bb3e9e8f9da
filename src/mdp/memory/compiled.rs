//! A memory whose names have been turned into the numbers of one world or log.

use std::collections::HashMap;

use foldhash::fast::FixedState;
use indexmap::IndexSet;

use super::{Memory, MemoryRule};
use crate::mdp::{Invalid, unknown_name};

/// A [`Memory`] that steps on numbered observations and actions.
#[derive(Clone, Debug)]
pub struct CompiledMemory {
    states: u32,
    rules: Vec<Rule>,
    /// For each observation, the names in rules that fit it, as an index into `fitting`.
    class_of: Vec<u32>,
    fitting: Vec<Vec<u32>>,
    /// For each name, the rules that have it as `seen`, or as `entered` with no `seen`. A step tries only those.
    by_seen: Vec<Vec<u32>>,
    by_entered: Vec<Vec<u32>>,
    /// The rules that name no observation.
    others: Vec<u32>,
    unknown: Option<Invalid>,
}

#[derive(Clone, Debug)]
struct Rule {
    action: Option<u32>,
    entered: Option<u32>,
    /// The rule without its names.
    rest: MemoryRule,
}

impl Memory {
    /// Numbers the names in the rules by their places among the labels of `observations` and `actions`.
    ///
    /// A name that fits none is no error, since a log may lack what another log had: its rule never applies, and
    /// [`CompiledMemory::check_names`] tells.
    pub fn compile<'a>(
        &self,
        observations: impl IntoIterator<Item = &'a str>,
        actions: impl IntoIterator<Item = &'a str>,
    ) -> CompiledMemory {
        let observations: Vec<&str> = observations.into_iter().collect();
        let actions: IndexSet<&str, FixedState> = actions.into_iter().collect();
        let named = self.rules.iter().flat_map(|rule| [&rule.seen, &rule.entered]).flatten();
        let names: IndexSet<&str, FixedState> = named.map(String::as_str).collect();
        let number = |name: &Option<String>| name.as_deref().and_then(|name| names.get_index_of(name));

        let (class_of, fitting) = classify(&names, &observations);
        let mut is_met = vec![false; names.len()];
        fitting.iter().flatten().for_each(|&name| is_met[name as usize] = true);
        let unknown = |message: &str, name: &str, known: &mut dyn Iterator<Item = &str>| {
            Invalid::new(unknown_name(message, name, known)).within_text(name).within("rules")
        };
        let unmet = names.iter().zip(&is_met).find(|(_, is_met)| !**is_met);
        let mut compiled = CompiledMemory {
            states: self.states,
            rules: Vec::new(),
            class_of,
            fitting,
            by_seen: vec![Vec::new(); names.len()],
            by_entered: vec![Vec::new(); names.len()],
            others: Vec::new(),
            unknown: unmet
                .map(|(name, _)| unknown("unknown observation `{name}`", name, &mut observations.iter().copied())),
        };
        for rule in &self.rules {
            let action = rule.action.as_deref().map(|name| actions.get_index_of(name).ok_or(name)).transpose();
            match action {
                Ok(action) => compiled.add(rule, number(&rule.seen), action, number(&rule.entered)),
                Err(name) => {
                    compiled
                        .unknown
                        .get_or_insert_with(|| unknown("unknown action `{name}`", name, &mut actions.iter().copied()));
                }
            }
        }
        compiled
    }
}

impl CompiledMemory {
    /// How many states it has.
    pub fn states(&self) -> u32 {
        self.states
    }

    /// Refuses a memory that names an observation or an action that does not occur.
    pub fn check_names(&self) -> Result<(), Invalid> {
        self.unknown.clone().map_or(Ok(()), Err)
    }

    /// The state after `state`, when `action` was taken at the observation `seen`, led to the observation `entered`
    /// and paid `reward`.
    #[inline]
    pub fn step(&self, state: u32, seen: u32, action: u32, entered: u32, reward: f64) -> u32 {
        let moved = seen != entered;
        let [seen, entered] = [seen, entered].map(|it| &self.fitting[self.class_of[it as usize] as usize]);
        let fits = |index: &&u32| {
            let rule = &self.rules[**index as usize];
            rule.rest.is_for(state)
                && rule.action.is_none_or(|own| own == action)
                && rule.entered.is_none_or(|name| entered.contains(&name))
                && (moved || !rule.rest.moved)
                && rule.rest.accepts(reward)
        };
        let lists = (seen.iter().map(|&name| &self.by_seen[name as usize]))
            .chain(entered.iter().map(|&name| &self.by_entered[name as usize]))
            .chain([&self.others]);
        let first = lists.filter_map(|list| list.iter().find(fits)).min();
        first.map_or(state, |&index| self.rules[index as usize].rest.to)
    }

    fn add(&mut self, rule: &MemoryRule, seen: Option<usize>, action: Option<usize>, entered: Option<usize>) {
        let list = match (seen, entered) {
            (Some(name), _) => &mut self.by_seen[name],
            (None, Some(name)) => &mut self.by_entered[name],
            (None, None) => &mut self.others,
        };
        list.push(self.rules.len() as u32);
        let rest = MemoryRule { seen: None, action: None, entered: None, ..*rule };
        self.rules.push(Rule { action: action.map(|it| it as u32), entered: entered.map(|it| it as u32), rest });
    }
}

/// The class of each of the `observations`, and for each class the `names` that fit it.
fn classify(names: &IndexSet<&str, FixedState>, observations: &[&str]) -> (Vec<u32>, Vec<Vec<u32>>) {
    let wanted: Vec<Vec<&str>> = names.iter().map(|name| as_pairs(name, observations)).collect();
    let mut by_first_pair = HashMap::<&str, Vec<u32>, FixedState>::default();
    for (pairs, name) in wanted.iter().zip(0..) {
        by_first_pair.entry(pairs[0]).or_default().push(name);
    }
    let mut classes = IndexSet::<Vec<u32>, FixedState>::default();
    let class_of = observations.iter().map(|label| {
        let own = pairs(label);
        let candidates = own.iter().filter_map(|pair| by_first_pair.get(pair)).flatten().copied();
        let fitting = candidates.filter(|&name| wanted[name as usize].iter().all(|pair| own.contains(pair)));
        classes.insert_full(fitting.collect()).0 as u32
    });
    (class_of.collect(), classes.into_iter().collect())
}

/// The pairs that `name` asks for. A bare value stands for its pair if just one feature takes it, so that a memory of
/// `r0c0` also suits an agent that observes `position=r0c0 key=no`.
fn as_pairs<'a>(name: &'a str, observations: &[&'a str]) -> Vec<&'a str> {
    if name.contains('=') || !observations.first().is_some_and(|label| label.contains('=')) {
        return pairs(name);
    }
    let all = observations.iter().filter(|label| label.contains(name)).flat_map(|label| pairs(label));
    let mut taking = all.filter(|pair| pair.split_once('=').map_or(*pair, |(_, value)| value) == name);
    match taking.next() {
        Some(first) if taking.all(|other| other == first) => vec![first],
        _ => vec![name],
    }
}

/// The `name=value` pairs of `label`, whose values may hold spaces. A label of any other form is one piece.
pub(crate) fn pairs(label: &str) -> Vec<&str> {
    let (mut pairs, mut begin, mut place) = (Vec::new(), 0, 0);
    if label.split(' ').next().is_some_and(|word| word.contains('=')) {
        for word in label.split(' ') {
            if place > 0 && word.contains('=') {
                pairs.push(&label[begin..place - 1]);
                begin = place;
            }
            place += word.len() + 1;
        }
    }
    pairs.push(&label[begin..]);
    pairs
}
