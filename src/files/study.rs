//! A study's results as tidy CSV: one observation a row, with the settings that produced it.

use std::{
    borrow::Cow,
    io::{self, Write},
};

use super::spreadsheet;
use crate::{
    experiment::{Experiment, Metric, RunResult, Summary},
    plan::Score,
    worlds::mountain_car::DEFAULT_RESOLUTION,
};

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
        let resolution = agent.process.finite().is_none().then(|| spec.resolution.unwrap_or(DEFAULT_RESOLUTION));
        let mut columns = vec![
            ("observe", agent.process.observer().names(&experiment.world.description).join(" ")),
            ("frames", spec.frames.to_string()),
            ("resolution", text(resolution.map(|(position, velocity)| format!("{position}x{velocity}")))),
        ];
        columns.extend(agent.settings.written());
        Self { summary, columns }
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
    spreadsheet::write_to(sink, &header, rows)
}

/// One row for each run.
pub fn runs(sink: &mut dyn Write, all: &[Series]) -> io::Result<()> {
    write(sink, all, &["seed", "success_rate", "mean_steps", "mean_return", "converged_at", "steps"], |summary, run| {
        let Score { success_rate, mean_steps, mean_return } = run.score;
        let score = [text(success_rate), mean_steps.to_string(), mean_return.to_string()];
        vec![
            [&[run.seed.to_string()][..], &score, &[text(run.converged_at(summary.optimum)), run.steps.to_string()]]
                .concat(),
        ]
    })
}

/// One row for each point of each run's curve.
pub fn curves(sink: &mut dyn Write, all: &[Series]) -> io::Result<()> {
    let measured: Vec<&str> = ["seed", "episode"].into_iter().chain(Metric::ALL.map(Metric::key)).collect();
    write(sink, all, &measured, |_, run| {
        let rows = (0..run.curve.len()).map(|index| {
            let values = Metric::ALL.map(|metric| text(metric.at(&run.curve, index)));
            [run.seed.to_string(), run.curve[index].episode.to_string()].into_iter().chain(values).collect()
        });
        rows.collect()
    })
}
