//! Finding a world's states and actions by the names that they have in files.

use std::collections::{HashMap, HashSet};

use crate::{
    files::{export, spreadsheet::inert},
    learn::{Process, QTable, replay::LogAgent},
    mdp::Description,
};

/// The rows of one agent's table, by every name that they go by.
pub struct RowNames(HashMap<String, u32>);

impl RowNames {
    /// Knows each row of `process` by its label, and by what an export calls it: Gymnasium's number, if it has one.
    pub fn new(description: &Description, process: &Process) -> Self {
        let exported = export::state_names(description, process).map(|name| inert(&name).into_owned()).zip(0..);
        Self(exported.chain((0..process.rows() as u32).map(|row| (process.label(row), row))).collect())
    }

    /// The row called `name`.
    pub fn find(&self, name: &str) -> Option<u32> {
        self.0.get(name).or_else(|| self.0.get(name.trim())).copied()
    }
}

/// The state of `agent` that someone means by `name`, who may have added spaces or not know of a log's apostrophe.
pub fn state(agent: &LogAgent, name: &str) -> Option<u32> {
    agent.find(name).or_else(|| agent.find(name.trim())).or_else(|| agent.find(&inert(name)))
}

/// How many rows of `process` the log behind `agent` names. Of stacked frames, it is the newest that the log named.
pub fn recognised(agent: &LogAgent, description: &Description, process: &Process) -> usize {
    let names = RowNames::new(description, process);
    let logged = |state: u32| agent.states.get(state).rsplitn(agent.method.frames, " > ").next();
    agent.acted().filter_map(|state| names.find(logged(state)?)).collect::<HashSet<_>>().len()
}

/// The policy of `agent` as a table of `process`, and how many of that table's rows the agent knows.
///
/// Actions go by name, or else by number. In a row that it knows, an action not on offer is worth less than any other.
pub fn table(agent: &LogAgent, description: &Description, process: &Process) -> (QTable, usize) {
    let names = RowNames::new(description, process);
    let mut actions: Vec<Option<u32>> =
        description.actions.iter().map(|name| agent.actions.find(&inert(name)).or(agent.actions.find(name))).collect();
    if actions.iter().all(Option::is_none) {
        actions = (0..actions.len()).map(|number| agent.actions.find(&number.to_string())).collect();
    }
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
