//! The Q-table of a log agent, for other programs.

use super::{
    Decimal, Features, Role,
    features::{BETWEEN_FRAMES, BLANK_FRAME},
    spelling::standard,
    world,
};
use crate::{
    files::{
        FileError,
        export::{self, COLUMNS, array},
        spreadsheet,
        text::without_mark,
    },
    learn::replay::{Actions, LogAgent},
    mdp::MAX_OUTCOMES,
    words::count,
};

/// The file, to be called `name`, with a line for each action that a state offers, and a column for each feature.
pub fn csv(name: &str, agent: &LogAgent) -> Result<Vec<u8>, FileError> {
    let states = agent.sorted_states();
    if agent.method.actions == Actions::All {
        check_size(name, states.len(), agent.actions.len())?;
    }
    let (features, frames) = (Features::new(&agent.coding, agent.example_state()), agent.method.frames);
    let values = |state: u32| values(&features, frames, agent.states.get(state));
    // One column that is called the state would only be repeated.
    let is_state = |name: &str| Role::State.is_usually_called(name) || name.parse::<usize>().is_ok() || name.is_empty();
    let is_repeat = frames == 1 && matches!(&features.columns[..], [column] if is_state(&column.name));
    let is_split = !is_repeat && states.iter().all(|&state| values(state).is_some());
    let names = (0..frames).rev().filter(|_| is_split).flat_map(|age| {
        features.columns.iter().map(move |column| match &*column.name {
            name if age > 0 => format!("{name} ({age} before)"),
            name if COLUMNS.iter().any(|own| own.eq_ignore_ascii_case(name)) => format!("{name} (now)"),
            name => name.to_owned(),
        })
    });
    let names = Vec::from_iter(names.map(|name| spreadsheet::inert(&name).into_owned()));
    let lines = states.into_iter().flat_map(|state| {
        let values = values(state).filter(|_| is_split).unwrap_or_default();
        agent.offered(state).into_iter().map(move |entry| {
            let own =
                [agent.states.get(state), agent.actions.get(entry.action), &entry.value.to_string()].map(str::to_owned);
            Vec::from_iter(own.into_iter().chain(values.iter().map(|&value| value.to_owned())))
        })
    });
    Ok(spreadsheet::write(&Vec::from_iter(COLUMNS.into_iter().chain(names.iter().map(|name| &**name))), lines))
}

/// The value of each feature in each of the `frames` of `label`, the oldest first.
fn values<'a>(features: &Features, frames: usize, label: &'a str) -> Option<Vec<&'a str>> {
    let width = features.columns.len();
    let frame = |frame: &'a str| if frame == BLANK_FRAME { Some(vec![frame; width]) } else { features.values(frame) };
    let values = label.splitn(frames, BETWEEN_FRAMES).map(frame).collect::<Option<Vec<_>>>()?.concat();
    (values.len() == frames * width).then_some(values)
}

/// Whether `opening` is that of an exported table, of either kind of agent. Any further column must hold parts of the
/// state, in at least one row, so a table to which someone has added notes is not.
pub fn is_table(opening: &str) -> bool {
    let text = without_mark(opening);
    let whole_lines = &text[..text.rfind('\n').unwrap_or(text.len())];
    let is_own = |row: csv::StringRecord| {
        row.iter().skip(COLUMNS.len()).all(|cell| !cell.is_empty() && row[0].contains(cell.trim_start_matches('\'')))
    };
    let rest = whole_lines.strip_prefix(&COLUMNS.join(","));
    rest.is_some_and(|rest| rest.is_empty() || (rest.starts_with([',', '\n']) && rest.contains('\n')))
        && csv::Reader::from_reader(whole_lines.as_bytes()).into_records().all(|row| row.is_ok_and(is_own))
}

/// The shape of the table as states × actions, and the `.npy` file of it, to be called `name`.
///
/// A log that certainly came from a Gymnasium world has that world's shape instead.
///
/// Labels that are all whole numbers are their own indices. Others lie in the order of [`csv`]. An action that is not
/// on offer is −∞, and a state in which nothing was done is 0.
pub fn npy(name: &str, agent: &LogAgent) -> Result<(Vec<u64>, Vec<u8>), FileError> {
    if let Some(experiment) = world::recognise(agent) {
        let process = &experiment.agents[0].process;
        let table = world::table(agent, process).map_err(|cause| FileError::new(name, cause))?;
        return Ok(export::npy(process, &table));
    }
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
    Ok((shape.clone(), array(&shape, values)))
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
