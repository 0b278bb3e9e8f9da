//! A Q-table for other programs: as CSV, or as a NumPy array in Gymnasium's shape and numbering.

use npyz::WriterBuilder;

use super::spreadsheet;
use crate::{
    experiment::Agent,
    learn::{Process, QTable},
    mdp::{Description, MAX_OUTCOMES},
};

/// The columns of an exported table.
pub const COLUMNS: [&str; 3] = ["state", "action", "value"];

/// The columns of the exported values of an agent that predicts.
pub const VALUE_COLUMNS: [&str; 2] = ["state", "value"];

/// Where each row of a table lies in an array.
pub struct Layout {
    /// The array's axes, but for that of the actions.
    pub shape: Vec<u64>,
    /// The place of each row, counted with the last of those axes changing fastest.
    pub places: Vec<u64>,
    /// The features behind the axes, unless there is one axis of rows.
    axes: Option<Axes>,
}

/// An axis for each of some features.
pub struct Axes {
    sizes: Vec<u32>,
    /// Their lengths, or in a world that numbers its states the product of those.
    pub shape: Vec<u64>,
}

impl Axes {
    /// The axes for features with so many values each, unless an array of Q-values on them would be too large.
    pub fn new(description: &Description, sizes: Vec<u32>) -> Option<Self> {
        let shape = Vec::from_iter(sizes.iter().copied().map(u64::from));
        let size = shape.iter().try_fold(description.actions.len() as u64, |size, &axis| size.checked_mul(axis));
        size.filter(|&size| size <= MAX_OUTCOMES as u64)?;
        Some(Self { sizes, shape: if description.single_axis { vec![shape.iter().product()] } else { shape } })
    }

    /// Where the features have these `values`.
    pub fn place(&self, values: impl IntoIterator<Item = u32>) -> u64 {
        values.into_iter().zip(&self.sizes).fold(0, |place, (value, &size)| place * u64::from(size) + u64::from(value))
    }
}

/// An axis per observed feature, where each row has a place of its own on those axes.
fn by_features(process: &Process) -> Option<Layout> {
    let observer = process.observer();
    if !observer.is_plain() {
        return None;
    }
    let axes = Axes::new(process.description(), process.feature_sizes())?;
    let places = Vec::from_iter((0..process.rows() as u32).map(|row| axes.place(process.feature_values(row))));
    places.is_sorted_by(|a, b| a < b).then(|| Layout { shape: axes.shape.clone(), places, axes: Some(axes) })
}

/// The layout, if an export gives states and actions by number.
fn numbering(process: &Process) -> Option<Layout> {
    let description = process.description();
    let whole = process.observer().features == description.varying_features();
    // A single number reads as Gymnasium's state, so it is only used if the agent observes the whole state. A tuple is
    // an index into the array.
    by_features(process).filter(|layout| description.gymnasium.is_some() && (whole || layout.shape.len() > 1))
}

/// What [`csv`] calls each row of `process`.
pub(super) fn state_names(process: &Process) -> impl Iterator<Item = String> {
    let numbered = numbering(process);
    (0..process.rows() as u32)
        .map(move |row| numbered.as_ref().map_or_else(|| process.label(row), |layout| layout.index(row)))
}

/// One line for each legal entry. A Gymnasium world gives states and actions by number, and any other by name.
pub fn csv(process: &Process, table: &QTable) -> Vec<u8> {
    let (description, is_numbered) = (process.description(), numbering(process).is_some());
    let name = move |action: usize| if is_numbered { action.to_string() } else { description.actions[action].clone() };
    let lines = (0..).zip(state_names(process)).flat_map(|(row, state)| {
        table.legal(row).iter().map(move |action| [state.clone(), name(action), table.get(row, action).to_string()])
    });
    spreadsheet::write(&COLUMNS, lines)
}

impl Layout {
    /// The layout of [`npy`].
    pub fn of(process: &Process) -> Self {
        let rows = process.rows() as u64;
        by_features(process).unwrap_or_else(|| Self { shape: vec![rows], places: (0..rows).collect(), axes: None })
    }

    /// The shape that also has a place for each observation at the end of an episode.
    pub fn shape_with_end(&self) -> Vec<u64> {
        if self.axes.is_some() { self.shape.clone() } else { vec![self.places.len() as u64 + 1] }
    }

    /// The place of any `observation` of `process`, in [that shape](Self::shape_with_end).
    pub fn place_in(&self, process: &Process, observation: u32) -> u64 {
        let as_row = u64::from(observation).min(self.places.len() as u64);
        self.axes.as_ref().map_or(as_row, |axes| axes.place(process.feature_values(observation)))
    }

    /// The index along each axis of a `place`.
    pub fn indices(&self, place: u64) -> Vec<u64> {
        let on_axis = |axis: usize| place / self.shape[axis + 1..].iter().product::<u64>() % self.shape[axis];
        if self.shape.len() == 1 { vec![place] } else { (0..self.shape.len()).map(on_axis).collect() }
    }

    /// How Python would index `row`: `7`, or `(9, 7)`.
    pub(super) fn index(&self, row: u32) -> String {
        let indices = Vec::from_iter(self.indices(self.places[row as usize]).iter().map(u64::to_string));
        if indices.len() == 1 { indices.concat() } else { format!("({})", indices.join(", ")) }
    }

    /// The place that is written as an [`index`](Self::index), or as its own number.
    pub(super) fn place_of(&self, index: &str) -> Option<u64> {
        let number = |text: &str| text.parse().ok().or_else(|| Some(u64::from(text.parse::<bool>().ok()?)));
        let indices =
            index.trim_matches(['(', ')', '[', ']']).split_terminator(',').map(number).collect::<Option<Vec<u64>>>()?;
        let shape = if indices.len() == 1 { &vec![self.shape_with_end().iter().product()] } else { &self.shape };
        let mut axes = indices.iter().zip(shape);
        axes.try_fold(0, |place, (&index, &length)| (index < length).then(|| place * length + index))
            .filter(|_| indices.len() == shape.len())
    }
}

/// The shape of the table as an array, and the `.npy` file of it. Actions lie along the last axis.
///
/// An illegal action is −∞, and an observation in which the agent never has to act is 0. A table with stacked
/// frames, noise or a memory has one axis of rows, in the order of [`csv`].
pub fn npy(process: &Process, table: &QTable) -> (Vec<u64>, Vec<u8>) {
    let Layout { mut shape, places, .. } = Layout::of(process);
    shape.push(table.actions() as u64);
    let mut values = vec![0.0; shape.iter().product::<u64>() as usize];
    for (row, place) in (0..).zip(places) {
        for action in 0..table.actions() {
            values[place as usize * table.actions() + action] = table.get(row, action);
        }
    }
    (shape.clone(), array(&shape, values))
}

/// What `agent` has learned, as [`csv`] writes it. An agent that predicts has a line for each state, with no action.
pub fn agent_csv(agent: &Agent, table: &QTable) -> Vec<u8> {
    let process = &agent.process;
    if !agent.settings.algorithm.predicts() {
        return csv(process, table);
    }
    let lines = (0..).zip(state_names(process)).map(|(row, state)| [state, table.max(row).to_string()]);
    spreadsheet::write(&VALUE_COLUMNS, lines)
}

/// What `agent` has learned, as [`npy`] writes it. The array of an agent that predicts has no axis of actions.
pub fn agent_npy(agent: &Agent, table: &QTable) -> (Vec<u64>, Vec<u8>) {
    let process = &agent.process;
    if !agent.settings.algorithm.predicts() {
        return npy(process, table);
    }
    let Layout { shape, places, .. } = Layout::of(process);
    let mut values = vec![0.0; shape.iter().product::<u64>() as usize];
    (0..).zip(places).for_each(|(row, place)| values[place as usize] = table.max(row));
    (shape.clone(), array(&shape, values))
}

/// The `.npy` file of `values` in this `shape`.
pub fn array(shape: &[u64], values: impl IntoIterator<Item = f64>) -> Vec<u8> {
    let mut bytes = Vec::new();
    let attempt = || {
        let mut writer = npyz::WriteOptions::new().default_dtype().shape(shape).writer(&mut bytes).begin_nd()?;
        writer.extend(values)?;
        writer.finish()
    };
    attempt().expect("the values fill the shape, and memory takes any write");
    bytes
}

/// Whether a file's `opening` has just the header of a [`csv`], with any separator.
pub fn is_headed_as_table(opening: &[u8]) -> bool {
    let header = String::from_utf8_lossy(opening).lines().next().unwrap_or_default().to_lowercase();
    header.split(|symbol: char| !symbol.is_ascii_alphabetic()).filter(|name| !name.is_empty()).eq(COLUMNS)
}

/// Whether a file's `opening` is that of an [`array`]. NumPy spells the header of the same array another way.
pub fn is_array(opening: &[u8]) -> bool {
    let header = |shape: &[u64]| {
        let options = npyz::WriteOptions::new_header_only().dtype(<f64 as npyz::AutoSerialize>::default_dtype());
        options.shape(shape).writer(Vec::new()).write_header_only()
    };
    npyz::NpyHeader::from_reader(opening)
        .and_then(|found| header(found.shape()))
        .is_ok_and(|own| opening.starts_with(&own))
}
