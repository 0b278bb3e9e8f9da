//! The Q-table of a log agent, for other programs.

use super::{Decimal, spelling::standard};
use crate::{
    files::{
        FileError,
        export::{COLUMNS, array},
        spreadsheet,
    },
    learn::replay::{Actions, LogAgent},
    mdp::MAX_OUTCOMES,
    words::count,
};

/// The file, to be called `name`, with a line for each action that a state offers.
pub fn csv(name: &str, agent: &LogAgent) -> Result<Vec<u8>, FileError> {
    let states = agent.sorted_states();
    if agent.method.actions == Actions::All {
        check_size(name, states.len(), agent.actions.len())?;
    }
    let lines = states.into_iter().flat_map(|state| {
        agent.offered(state).into_iter().map(move |entry| {
            [agent.states.get(state).to_owned(), agent.actions.get(entry.action).to_owned(), entry.value.to_string()]
        })
    });
    Ok(spreadsheet::write(&COLUMNS, lines))
}

/// The shape of the table as states × actions, and the `.npy` file of it, to be called `name`.
///
/// Labels that are all whole numbers are their own indices. Others lie in the order of [`csv`]. An action that is not
/// on offer is −∞, and a state in which nothing was done is 0.
pub fn npy(name: &str, agent: &LogAgent) -> Result<(Vec<u64>, Vec<u8>), FileError> {
    let states = agent.sorted_states();
    let rows = indices(states.iter().map(|&state| agent.states.get(state)));
    let columns = indices(agent.actions.iter());
    let [height, width] = [&rows, &columns].map(|indices| indices.last().map_or(0, |last| last.saturating_add(1)));
    check_size(name, height, width)?;
    let mut values = vec![0.0; height * width];
    for (state, row) in states.into_iter().zip(rows) {
        let row = &mut values[row * width..][..width];
        row.fill(f64::NEG_INFINITY);
        for entry in agent.offered(state) {
            row[columns[entry.action as usize]] = entry.value;
        }
    }
    let shape = vec![height as u64, width as u64];
    let bytes = array(&shape, values);
    Ok((shape, bytes))
}

/// The place on an axis of each of some sorted `labels`.
fn indices<'a>(labels: impl ExactSizeIterator<Item = &'a str>) -> Vec<usize> {
    let length = labels.len();
    let number = |label: &str| {
        let label = standard(label, Decimal::Point);
        label.parse::<usize>().ok().filter(|number| number.to_string() == label)
    };
    let numbers = labels.map(number).collect::<Option<Vec<_>>>();
    numbers.filter(|numbers| numbers.is_sorted_by(|a, b| a < b)).unwrap_or_else(|| (0..length).collect())
}

fn check_size(name: &str, states: usize, actions: usize) -> Result<(), FileError> {
    if states.saturating_mul(actions) <= MAX_OUTCOMES {
        return Ok(());
    }
    let [states, actions, limit] = [states, actions, MAX_OUTCOMES].map(|number| count(number as u64));
    let cause = format!(
        "{states} states × {actions} actions pass the limit of {limit} values: export as .csv an agent that was \
         learned with --actions seen"
    );
    Err(FileError::new(name, cause))
}
