//! Finding a world's states and actions by the names that they have in files.

use std::{
    cell::OnceCell,
    collections::{HashMap, HashSet},
};

use super::{
    Decimal, Features,
    features::{BETWEEN_FRAMES, without_memory},
    spelling::{folded, standard, standardise},
};
use crate::{
    files::{export, spreadsheet::inert},
    learn::{
        Process, QTable,
        replay::{BEFORE_MEMORY, LogAgent},
    },
    mdp::Description,
};

/// The rows of one agent's table, by every name that they go by.
pub struct RowNames(HashMap<String, u32>);

impl RowNames {
    /// Knows each row of `process` by its label, and by what an export calls it: Gymnasium's number, if it has one.
    pub fn new(process: &Process) -> Self {
        let exported = export::state_names(process).map(|name| inert(&name).into_owned()).zip(0..);
        let names = Vec::from_iter(exported.chain((0..process.rows() as u32).map(|row| (process.label(row), row))));
        // A log's labels have their standard spelling, which a scene's need not have.
        let respelled = Vec::from_iter(names.iter().map(|(name, row)| (standard(name, Decimal::Point).into(), *row)));
        Self(respelled.into_iter().chain(names).collect())
    }

    /// The row called `name`.
    pub fn find(&self, name: &str) -> Option<u32> {
        self.0.get(name).or_else(|| self.0.get(&*standard(name.trim(), Decimal::Point))).copied()
    }
}

/// The states of an agent from a log, by every name that they go by.
pub struct StateNames<'a> {
    /// The agent.
    pub agent: &'a LogAgent,
    features: Features,
    /// The states by their standard spelling, and by what folding leaves of that. It is made only if a name needs it.
    loosely: OnceCell<[HashMap<String, u32>; 2]>,
}

impl<'a> StateNames<'a> {
    /// Knows the states in which `agent` has acted.
    pub fn new(agent: &'a LogAgent) -> Self {
        Self { agent, features: Features::new(&agent.coding, agent.example_state()), loosely: OnceCell::new() }
    }

    /// The state that someone means by `name`, who may have added spaces or not know of a log's apostrophe. Letter case
    /// counts only if it tells some of the agent's states apart. Features may come in any order, and a number
    /// stands for its bin.
    pub fn find(&self, name: &str) -> Option<u32> {
        self.find_label(name).or_else(|| self.find_label(&self.features.state_of(name)?))
    }

    /// How the agent's log spelled the state that someone means by `name`, which leaves out the memory.
    pub(super) fn logged_state(&self, name: &str) -> Option<&'a str> {
        let (agent, states) = (self.agent, self.agent.coding.memory.as_ref()?.states);
        let state = (0..states).find_map(|memory| self.find(&format!("{name}{BEFORE_MEMORY}{memory}")))?;
        Some(without_memory(&agent.coding, agent.states.get(state)))
    }

    /// How it spelled the action that someone means by `name`.
    pub(super) fn logged_action(&self, name: &str) -> Option<&'a str> {
        let (actions, name) = (&self.agent.actions, standard(name.trim(), Decimal::Point));
        let exact = actions.find(&name).map(|action| actions.get(action));
        exact.or_else(|| actions.iter().find(|own| folded(own) == folded(&name)))
    }

    fn find_label(&self, name: &str) -> Option<u32> {
        let agent = self.agent;
        agent.find(name).or_else(|| agent.find(&inert(name))).or_else(|| {
            let [spelled, fold] = self.loosely.get_or_init(|| {
                let spelled =
                    agent.acted().map(|state| (standard(agent.states.get(state), Decimal::Point).into(), state));
                let spelled: HashMap<String, u32> = spelled.collect();
                let fold: HashMap<_, _> = spelled.iter().map(|(name, &state)| (folded(name).into(), state)).collect();
                let fold = if fold.len() == spelled.len() { fold } else { HashMap::new() };
                [spelled, fold]
            });
            let names = [Decimal::Point, Decimal::Comma].map(|mark| standard(name.trim(), mark));
            names.iter().find_map(|name| spelled.get(&**name)).or_else(|| fold.get(&*folded(&names[0]))).copied()
        })
    }
}

/// How many rows of `process` the log behind `agent` names. Of stacked frames, it is the newest that the log named.
pub fn recognised(agent: &LogAgent, process: &Process) -> usize {
    let names = RowNames::new(process);
    let logged = |state: u32| {
        without_memory(&agent.coding, agent.states.get(state)).rsplitn(agent.method.frames, BETWEEN_FRAMES).next()
    };
    agent.acted().filter_map(|state| names.find(logged(state)?)).collect::<HashSet<_>>().len()
}

/// What `agent` numbers each of a world's actions. They go by name, or else by number.
pub(super) fn actions(agent: &LogAgent, description: &Description) -> Vec<Option<u32>> {
    let mut logged = agent.actions.clone();
    standardise(&mut logged);
    let find = |name: &String| logged.find(&inert(name)).or_else(|| logged.find(&standard(name, Decimal::Point)));
    let mut actions: Vec<Option<u32>> = description.actions.iter().map(find).collect();
    if actions.iter().all(Option::is_none) {
        actions = (0..actions.len()).map(|number| find(&number.to_string())).collect();
    }
    actions
}

/// The policy of `agent` as a table of `process`, and how many of that table's rows the agent knows.
///
/// In a row that it knows, an action not on offer is worth less than any other.
pub fn table(agent: &LogAgent, process: &Process) -> (QTable, usize) {
    let names = RowNames::new(process);
    let actions = actions(agent, process.description());
    let (mut table, mut known) = (process.table(0.0), 0);
    for state in agent.acted() {
        let Some(row) = names.find(agent.states.get(state)) else { continue };
        for action in table.legal(row).iter() {
            let entry = actions[action].and_then(|action| agent.entry(state, action));
            table.set(row, action, entry.map_or(-QTable::MAX_VALUE, |entry| entry.value));
            table.visit(row, action, entry.map_or(0, |entry| entry.count));
        }
        known += usize::from(table.row_visits(row) > 0);
    }
    (table, known)
}
