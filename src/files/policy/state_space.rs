//! Finding the states and actions that a file names, and making a policy of what it says about them.

use std::{
    collections::{HashMap, HashSet},
    sync::Arc,
};

use super::{Entry, Fault, Given, Meaning};
use crate::{
    experiment::NamedStates,
    files::export::{self, Layout},
    learn::Process,
    mdp::{ActionSet, Arrow, Description, unknown_name},
    plan::{Policy, reached},
    words::{decimal, plural, quoted},
    worlds::CompiledWorld,
};

/// The state that stands for every state that a file does not name.
const OTHERS: &str = "*";
/// The action that stands for all those on offer.
const UNIFORM: &str = "uniform";
const AS_VALUES: &str = "If these are Q-values, head their column `value`, or each `Q(ACTION)`";
/// How far from 1 probabilities may sum, as three times 0.33 does.
const ROUNDING: f64 = 0.021;

/// What a file's states may be: those of the world, or the observations of an agent. Either are its *rows*.
pub struct StateSpace {
    states: NamedStates,
    /// The row of each state of the model.
    row_of: Vec<u32>,
    /// The actions of each row.
    legal: Vec<ActionSet>,
    /// The row behind each name, and behind its folded form.
    rows: HashMap<String, u32>,
    /// The folded names of places where nothing is chosen, such as goals and walls. A file may list them anyway.
    idle: HashSet<String>,
    /// For an agent's observations, their places in an array.
    pub layout: Option<Layout>,
    /// Whether those places also count as names.
    is_numbered: bool,
    is_by_state: bool,
}

impl StateSpace {
    pub fn listed(states: NamedStates) -> Self {
        let (model, all) = (states.model.clone(), 0..states.model.states() as u32);
        Self {
            row_of: all.clone().collect(),
            legal: all.clone().map(|state| model.legal(state)).collect(),
            rows: by_name(states.states.iter().map(|(state, name)| (name.clone(), *state)).collect()),
            idle: all.filter(|&state| model.legal(state).is_empty()).map(|state| folded(&model.label(state))).collect(),
            layout: None,
            is_numbered: false,
            is_by_state: true,
            states,
        }
    }

    pub fn observed(world: &CompiledWorld, process: &Process) -> Option<Self> {
        let (observed, description) = (process.finite()?, &*world.description);
        let (rows, is_by_state) = (0..observed.rows() as u32, Arc::ptr_eq(&observed.nodes, &observed.world));
        let with_history = |node| {
            format!(
                "{} (seeing {})",
                observed.world.label(observed.state(node)),
                observed.label(observed.observation(node))
            )
        };
        let states = if is_by_state {
            NamedStates::reachable(world)?
        } else {
            NamedStates::new(observed.nodes.clone(), with_history)
        };
        let labels = rows.clone().map(|row| (observed.label(row), row));
        let ends = (rows.end..observed.observations() as u32).map(|observation| observed.label(observation));
        let features = &observed.observer.features;
        let values = features.iter().filter(|_| features.len() == 1).flat_map(|&it| &description.features[it].labels);
        Some(Self {
            row_of: (0..observed.nodes.states() as u32).map(|node| observed.observation(node)).collect(),
            legal: rows.map(|row| observed.legal(row)).collect(),
            rows: by_name(export::state_names(process).zip(0..).chain(labels).collect()),
            idle: ends.chain(values.cloned()).map(|name| folded(&name)).collect(),
            layout: Some(Layout::of(process)),
            is_numbered: description.gymnasium.is_some(),
            is_by_state,
            states,
        })
    }

    /// The first of some `spaces` that knows every state of `entries`, or else the one that knows the most.
    pub fn best_for(entries: &[Entry], spaces: impl Iterator<Item = Self>) -> Option<Self> {
        let mut best: Option<(usize, Self)> = None;
        for space in spaces {
            let known = entries.iter().filter(|entry| space.find(&entry.state).is_some()).count();
            if known == entries.len() {
                return Some(space);
            }
            best = best.filter(|best| best.0 >= known).or(Some((known, space)));
        }
        best.map(|best| best.1)
    }

    pub fn description(&self) -> &Description {
        &self.states.model.description
    }

    pub fn legal(&self, row: u32) -> ActionSet {
        self.legal[row as usize]
    }

    /// The row called `name`. `Some(None)` for a name that is known but is no row's.
    fn find(&self, name: &str) -> Option<Option<u32>> {
        if let Some(&row) = self.rows.get(name) {
            return Some(Some(row));
        }
        let (name, places) = (folded(name), self.layout.iter().map(|it| it.shape.iter().product::<u64>()).sum::<u64>());
        let as_cell = name.trim_matches(['(', ')']).split_once(',').map(|(row, column)| format!("r{row}c{column}"));
        let is_place = self.is_numbered && name.parse().is_ok_and(|place: u64| place < places);
        let names = [Some(&name), as_cell.as_ref()].into_iter().flatten();
        let row = names.clone().find_map(|name| self.rows.get(name)).copied();
        (row.is_some() || is_place || name == OTHERS || names.clone().any(|name| self.idle.contains(name)))
            .then_some(row)
    }

    /// The policy that `entries` describe.
    pub fn read(self, entries: &[Entry], meaning: Meaning) -> Result<Given, Fault> {
        let mut of_rows: Vec<Vec<&Entry>> = vec![Vec::new(); self.legal.len()];
        let mut others = Vec::new();
        for entry in entries {
            match self.find(&entry.state) {
                Some(Some(row)) => of_rows[row as usize].push(entry),
                Some(None) => others.extend((entry.state == OTHERS).then_some(entry)),
                None => {
                    let names = self.states.states.iter().map(|state| &*state.1);
                    return Err(Fault(entry.line, unknown_name("unknown state `{name}`", &entry.state, names)));
                }
            }
        }
        let rows = of_rows.iter().zip(0..).map(|(own, row)| {
            let listed = if own.is_empty() && !self.legal(row).is_empty() { &others } else { own };
            let Some(first) = listed.first() else { return Ok(None) };
            let numbers = self.numbers(row, listed, meaning)?;
            let shares = self.shares(row, numbers, meaning);
            shares.map(Some).map_err(|cause| Fault(first.line, format!("in {}: {cause}", quoted(&first.state))))
        });
        let rows = rows.collect::<Result<_, Fault>>()?;
        self.complete(rows)
    }

    /// The actions of `row` that are `listed`, each with its number.
    fn numbers(&self, row: u32, listed: &[&Entry], meaning: Meaning) -> Result<Vec<(usize, f64)>, Fault> {
        let (description, legal, mut numbers) = (self.description(), self.legal(row), Vec::<(usize, f64)>::new());
        let offered = || legal.iter().map(|action| description.actions[action].as_str());
        for entry in listed {
            let fault = |cause: String| Fault(entry.line, format!("in {}: {cause}", quoted(&entry.state)));
            let number = entry.number.unwrap_or(1.0 / listed.len() as f64);
            match action(description, &entry.action) {
                None if folded(&entry.action) == UNIFORM && listed.len() == 1 => {
                    numbers.extend(legal.iter().map(|action| (action, number / legal.len() as f64)));
                }
                None => return Err(fault(unknown_name("unknown action `{name}`", &entry.action, offered()))),
                Some(action) if numbers.iter().any(|known| known.0 == action) => {
                    return Err(fault(format!("{} is listed twice", quoted(&entry.action))));
                }
                Some(action) if legal.contains(action) => numbers.push((action, number)),
                // A table has a column for every action, whether or not a state offers it.
                Some(_) if number == 0.0 || meaning == Meaning::Values => {}
                Some(_) => {
                    let (action, offered) = (quoted(&entry.action), Vec::from_iter(offered()).join(", "));
                    return Err(fault(format!("{action} is not on offer. The choices there are {offered}")));
                }
            }
        }
        Ok(numbers)
    }

    /// The probability of each of the world's actions in `row`, from the `numbers` of some that it offers.
    pub fn shares(&self, row: u32, numbers: Vec<(usize, f64)>, meaning: Meaning) -> Result<Vec<f64>, String> {
        let (description, sum) = (self.description(), numbers.iter().map(|it| it.1).sum::<f64>());
        let mut shares = vec![0.0; description.actions.len()];
        if meaning == Meaning::Values {
            let max = numbers.iter().map(|it| it.1).fold(f64::NEG_INFINITY, f64::max);
            let best = ActionSet::from_iter(numbers.iter().filter(|it| it.1 == max).map(|it| it.0));
            let greedy = best.first_in(&description.tie_order).filter(|&action| self.legal(row).contains(action));
            shares[greedy.ok_or("no action that is on offer has a value")?] = 1.0;
        } else if let Some((_, number)) = numbers.iter().find(|it| !(0.0..=1.0).contains(&it.1)) {
            return Err(format!("{number} is no probability. {AS_VALUES}"));
        } else if (sum - 1.0).abs() > ROUNDING {
            return Err(format!("the probabilities sum to {}, not 1. {AS_VALUES}", decimal(sum, 4)));
        } else {
            numbers.into_iter().for_each(|(action, number)| shares[action] = number / sum);
        }
        Ok(shares)
    }

    /// The policy with these shares in each of the `rows`. One may be missing only where that changes no episode.
    pub fn complete(self, rows: Vec<Option<Vec<f64>>>) -> Result<Given, Fault> {
        let (model, mut policy) = (&self.states.model, Policy::uniform(&self.states.model));
        let shares = |state: u32| rows[self.row_of[state as usize] as usize].as_deref();
        for (state, shares) in self.states.states.iter().filter_map(|&(state, _)| Some((state, shares(state)?))) {
            policy.row_mut(state).copy_from_slice(shares);
        }
        let mut missing = reached(model, |state| policy.actions(state));
        missing.retain(|&state| shares(state).is_none() && model.legal(state).len() > 1);
        if let Some((_, name)) = missing.first().and_then(|first| self.states.states.iter().find(|it| it.0 == *first)) {
            let name = quoted(name);
            let cause = plural!(
                missing.len(),
                "no action is given for 1 state that the policy can reach, such as {name}",
                "no action is given for {n} states that the policy can reach, such as {name}",
            );
            return Err(Fault::from(format!(
                "{cause}. In a table, the state `{OTHERS}` stands for all the rest, and the action `{UNIFORM}` for a \
                 random one"
            )));
        }
        Ok(Given { policy, is_by_state: self.is_by_state, states: self.states })
    }
}

/// Each row by its name, and by that name folded unless another row has a claim to it.
fn by_name(names: Vec<(String, u32)>) -> HashMap<String, u32> {
    let mut loose: HashMap<String, Option<u32>> = HashMap::new();
    for (name, row) in &names {
        let claim = loose.entry(folded(name)).or_insert(Some(*row));
        *claim = claim.filter(|claim| claim == row);
    }
    loose.into_iter().filter_map(|(name, row)| Some((name, row?))).chain(names).collect()
}

/// `name` without letter case, spaces, the apostrophe that guards a cell in a spreadsheet, or the `.0` of a whole number.
pub fn folded(name: &str) -> String {
    let name = String::from_iter(name.trim_start_matches('\'').split_whitespace()).to_lowercase();
    name.strip_suffix(".0").filter(|whole| whole.parse::<i64>().is_ok()).map_or(name.clone(), str::to_owned)
}

/// The way that an arrow or its initial points.
pub fn arrow(symbol: char) -> Option<Arrow> {
    let ways = [("←<◀⬅Ll", Arrow::Left), ("→>▶➡Rr", Arrow::Right), ("↑^▲⬆Uu", Arrow::Up), ("↓vV▼⬇Dd", Arrow::Down)];
    ways.into_iter().find(|way| way.0.contains(symbol)).map(|way| way.1)
}

/// The action that goes by `name`: its own in any letter case, an arrow, its initial, or its number from 0.
pub fn action(description: &Description, name: &str) -> Option<usize> {
    let (actions, loose) = (&description.actions, folded(name));
    let sole = |fits: &dyn Fn(&String) -> bool| {
        let mut fitting = (0..actions.len()).filter(|&action| fits(&actions[action]));
        fitting.next().filter(|_| fitting.next().is_none())
    };
    let symbol = loose.parse::<char>().ok();
    // Where names are numbers, a number that is none of them is a mistake and not a place in the list.
    let is_numbered = actions.iter().all(|action| action.parse::<f64>().is_err());
    sole(&|own| own == name)
        .or_else(|| sole(&|own| folded(own) == loose))
        .or_else(|| symbol.filter(|it| it.is_alphabetic()).and_then(|it| sole(&|own| folded(own).starts_with(it))))
        .or_else(|| description.steered(arrow(symbol?)?))
        .or_else(|| loose.parse().ok().filter(|&number| is_numbered && number < actions.len()))
}
