//! A study's results as tidy CSV: one observation a row, with the settings that produced it.

use std::{
    borrow::Cow,
    io::{self, Write},
};

use super::spreadsheet;
use crate::{
    experiment::{Experiment, Metric, RunResult, Summary},
    learn::Settings,
    plan::Score,
};

/// What a study's folder calls the file of [`runs`].
pub const RUNS_FILE: &str = "runs.csv";
/// The columns for what an agent sees. Those for its training settings follow them.
const OBSERVATION: [&str; 3] = ["observe", "frames", "resolution"];
/// The column after those: how many states the agent's memory has.
const MEMORY: &str = "memory_states";
/// The last columns, in a study in which any agent has tile coding.
const TILING: [&str; 2] = ["tilings", "tiles"];
/// What the file of [`runs`] measures.
const RUN_COLUMNS: [&str; 7] =
    ["seed", "success_rate", "mean_steps", "mean_return", "converged_at", "steps", "value_error"];

/// What the file of [`curves`] measures.
fn curve_columns() -> Vec<&'static str> {
    ["seed", "episode"].into_iter().chain(Metric::ALL.map(Metric::key)).collect()
}

/// One agent's runs, and the columns that say who it is.
#[derive(Clone, Debug, PartialEq)]
pub struct Series<'a> {
    summary: &'a Summary,
    columns: Vec<(&'static str, String)>,
}

impl<'a> Series<'a> {
    /// The `summary` of the agent at `index` of `experiment`.
    pub fn new(experiment: &Experiment, index: usize, summary: &'a Summary) -> Self {
        let (agent, spec) = (&experiment.agents[index], &experiment.scene.agents[index]);
        let observation = [
            agent.process.observer().names(&experiment.world.description).join(" "),
            spec.frames.to_string(),
            text(agent.process.resolution()),
        ];
        let mut columns = Vec::from_iter(OBSERVATION.into_iter().zip(observation).chain(agent.settings.written()));
        columns.push((MEMORY, agent.process.observer().memory_states().to_string()));
        if experiment.agents.iter().any(|agent| agent.process.tiled().is_some()) {
            let tiled = agent.process.tiled();
            let values = [text(tiled.map(|it| it.tiling().tilings())), text(tiled.map(|it| it.tiles()))];
            columns.extend(TILING.into_iter().zip(values));
        }
        Self { summary, columns }
    }

    /// One for each of the `summaries` of agents of `experiment`.
    pub fn all(experiment: &Experiment, summaries: &'a [Summary]) -> Vec<Self> {
        let series = |it: &'a Summary| Some(Self::new(experiment, experiment.scene.agent(&it.agent).ok()?, it));
        summaries.iter().filter_map(series).collect()
    }
}

fn text(value: Option<impl ToString>) -> String {
    value.map_or_else(String::new, |value| value.to_string())
}

/// A file whose columns are the agent, then `measured`, then the settings.
fn write(
    sink: &mut dyn Write,
    all: &[Series],
    measured: &[&str],
    rows: impl Fn(&Summary, &RunResult) -> Vec<Vec<String>>,
) -> io::Result<()> {
    let settings = all.iter().take(1).flat_map(|series| series.columns.iter().map(|column| column.0));
    let header: Vec<&str> = ["agent"].into_iter().chain(measured.iter().copied()).chain(settings).collect();
    let rows = all.iter().flat_map(|series| {
        let (Series { summary, columns }, rows) = (series, &rows);
        summary.runs.iter().flat_map(move |run| rows(summary, run)).map(move |row| {
            let settings = columns.iter().map(|column| Cow::from(&column.1));
            [Cow::from(&*summary.agent)].into_iter().chain(row.into_iter().map(Cow::from)).chain(settings)
        })
    });
    let values = all.iter().flat_map(|series| &series.columns).map(|column| &*column.1);
    spreadsheet::mark_encoding(sink, all.iter().map(|series| &*series.summary.agent).chain(values))?;
    spreadsheet::write_to(sink, &header, rows)
}

/// Whether `line` is a header that [`write`] gives for these `measured` columns, with no column added. Earlier releases
/// wrote only the first so many, `released`.
fn is_header(line: &str, measured: &[&str], released: usize) -> bool {
    let training = Settings::default().written();
    let is_known = |name: &str| {
        measured[released..].contains(&name)
            || OBSERVATION.contains(&name)
            || name == MEMORY
            || TILING.contains(&name)
            || training.iter().any(|setting| setting.0 == name)
    };
    let rest = line.strip_prefix(&format!("agent,{},", measured[..released].join(",")));
    rest.is_some_and(|rest| rest.split(',').all(is_known))
}

/// Whether `line` is the header of [`runs`].
pub fn is_runs_header(line: &str) -> bool {
    is_header(line, &RUN_COLUMNS, 6)
}

/// Whether `line` is the header of [`curves`].
pub fn is_curves_header(line: &str) -> bool {
    is_header(line, &curve_columns(), 7)
}

/// One row for each run.
pub fn runs(sink: &mut dyn Write, all: &[Series]) -> io::Result<()> {
    write(sink, all, &RUN_COLUMNS, |summary, run| {
        let Score { success_rate, mean_steps, mean_return } = run.score;
        vec![vec![
            run.seed.to_string(),
            text(success_rate),
            mean_steps.to_string(),
            mean_return.to_string(),
            text(run.converged_at(summary.optimum)),
            run.steps.to_string(),
            text(run.value_error()),
        ]]
    })
}

/// One row for each point of each run's curve.
pub fn curves(sink: &mut dyn Write, all: &[Series]) -> io::Result<()> {
    write(sink, all, &curve_columns(), |_, run| {
        let rows = (0..run.curve.len()).map(|index| {
            let values = Metric::ALL.map(|metric| text(metric.at(&run.curve, index)));
            [run.seed.to_string(), run.curve[index].episode.to_string()].into_iter().chain(values).collect()
        });
        rows.collect()
    })
}
