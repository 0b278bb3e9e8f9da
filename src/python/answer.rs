//! What a command found, in the forms that the package turns into text, pictures, arrays and frames.

use pyo3::prelude::*;

use super::{error, wording};
use crate::{
    cli::{Finding, Outcome},
    experiment::{Experiment, Metric, NamedStates, Run},
    files::{
        self, automaton, chart,
        export::{self, Axes, Layout},
        link, log, spreadsheet,
        study::{self, Series},
    },
    learn::QTable,
    mdp::unknown_name,
    plan::Values,
};

/// The outcome of one call.
#[pyclass(module = "markov_lab._core", frozen)]
pub struct Answer(pub Outcome);

#[pymethods]
impl Answer {
    /// What the command line prints with `--json`.
    fn json(&self, py: Python) -> PyResult<String> {
        py.detach(|| self.0.report(true)).map_err(error)
    }

    /// What it prints without.
    fn text(&self, py: Python) -> PyResult<String> {
        Ok(wording::with_keywords(&py.detach(|| self.0.report(false)).map_err(error)?))
    }

    /// What it warns of.
    fn warnings(&self) -> Vec<String> {
        self.0.warnings.iter().map(|warning| wording::with_keywords(warning)).collect()
    }

    /// The fragment of the share link of the scene that was worked on, if there was one.
    fn fragment(&self) -> Option<String> {
        self.find(|finding| match finding {
            Finding::Scene(scene) => Some(link::write(scene)),
            Finding::Study(study, _) => Some(link::write(&study.0.scene)),
            _ => None,
        })
    }

    /// The chart of a study's `metric`, or the drawing of a memory.
    fn svg(&self, metric: Option<&str>) -> PyResult<Option<String>> {
        let known = |key: &str| {
            let found = Metric::ALL.into_iter().find(|metric| metric.key() == key);
            found.ok_or_else(|| error(unknown_name("unknown curve `{name}`", key, Metric::ALL.map(Metric::key))))
        };
        let metric = metric.map(known).transpose()?;
        Ok(self.find(|finding| match finding {
            Finding::Study(study, _) => {
                let (Experiment { scene, world, .. }, summaries) = &**study;
                let usual = if world.description.words.is_some() { Metric::Success } else { Metric::Return };
                Some(chart::svg_of_best(scene, metric.or(scene.lesson.chart).unwrap_or(usual), summaries))
            }
            Finding::Memory(memory) => automaton::svg(memory),
            _ => None,
        }))
    }

    /// The file of the memory that was found.
    fn memory(&self) -> Option<String> {
        self.find(
            |finding| if let Finding::Memory(memory) = finding { Some(files::memory::write(memory)) } else { None },
        )
    }

    /// The `.npy` file of the Q-values: the exact ones, those from a log, or those of a run.
    fn q(&self, agent: Option<&str>, seed: Option<u64>) -> PyResult<Vec<u8>> {
        self.find(|finding| match finding {
            Finding::Values(listed, values) => Some(Ok(exact_array(listed, values))),
            Finding::Learned(agent) => Some(log::export::npy("q", agent).map(|it| it.1).map_err(error)),
            _ => None,
        })
        .unwrap_or_else(|| {
            let (Run { agent, .. }, table) = self.run(agent, seed)?;
            Ok(export::npy(&agent.process, table).1)
        })
    }

    /// The name of the observation at each place of a run's array, or none where the agent never acts.
    fn states(&self, agent: Option<&str>) -> PyResult<Vec<Option<String>>> {
        let process = &self.run(agent, None)?.0.agent.process;
        let layout = Layout::of(process);
        let mut names = vec![None; layout.shape.iter().product::<u64>() as usize];
        (0..).zip(layout.places).for_each(|(row, place)| names[place as usize] = Some(process.label(row)));
        Ok(names)
    }

    /// The CSV file of the table called `name`, if there is one.
    fn csv(&self, name: &str, agent: Option<&str>, seed: Option<u64>) -> PyResult<Option<Vec<u8>>> {
        let written = self.find(|finding| match (name, finding) {
            ("runs" | "curves", Finding::Study(study, _)) => {
                let series = Series::all(&study.0, &study.1);
                let write = if name == "runs" { study::runs } else { study::curves };
                Some(Ok(spreadsheet::in_memory(|sink| write(sink, &series))))
            }
            ("q", Finding::Study(..)) => {
                Some(self.run(agent, seed).map(|(run, table)| export::csv(&run.agent.process, table)))
            }
            ("q", Finding::Values(listed, values)) => Some(Ok(exact_csv(listed, values))),
            ("q", Finding::Learned(agent)) => Some(log::export::csv("q", agent).map_err(error)),
            _ => None,
        });
        written.transpose()
    }
}

impl Answer {
    fn find<'a, T>(&'a self, wanted: impl FnMut(&'a Finding) -> Option<T>) -> Option<T> {
        self.0.findings.iter().find_map(wanted)
    }

    /// The run of `agent` under `seed`. Either is the first of the report unless it is given.
    fn run(&self, agent: Option<&str>, seed: Option<u64>) -> PyResult<&(Run, QTable)> {
        let study = self.find(|it| if let Finding::Study(study, runs) = it { Some((&**study, runs)) } else { None });
        let ((experiment, summaries), runs) = study.ok_or_else(|| error("this result has no Q-table"))?;
        if runs.is_empty() {
            return Err(error(
                "these runs were too many to keep their tables: train the one that you want again, by its seed",
            ));
        }
        let first = summaries.first().map_or("", |summary| &summary.agent);
        let (agent, seed) =
            (experiment.scene.agent(agent.unwrap_or(first)).map_err(error)?, seed.unwrap_or(experiment.scene.seed));
        let found = runs.iter().find(|(id, _)| (id.agent, id.seed) == (agent, seed));
        found.map(|it| it.1).ok_or_else(|| error(format!("there is no run with the seed {seed}")))
    }
}

/// The exact Q-values, with a line for each state and action.
fn exact_csv(NamedStates { model, states }: &NamedStates, values: &Values) -> Vec<u8> {
    let lines = states.iter().flat_map(|&(state, ref name)| {
        model.legal(state).iter().map(move |action| {
            [name.clone(), model.description.actions[action].clone(), values.q(model, state, action).to_string()]
        })
    });
    spreadsheet::write(&export::COLUMNS, lines)
}

/// The exact Q-values, laid out as the export of an agent that sees the whole state is.
fn exact_array(NamedStates { model, states }: &NamedStates, values: &Values) -> Vec<u8> {
    let (description, actions) = (&model.description, model.actions());
    let features = description.varying_features();
    let axes =
        Axes::new(description, features.iter().map(|&it| description.features[it].labels.len() as u32).collect());
    let mut shape = axes.as_ref().map_or(vec![states.len() as u64], |axes| axes.shape.clone());
    shape.push(actions as u64);
    let mut array = vec![0.0; shape.iter().product::<u64>() as usize];
    for (&(state, _), row) in states.iter().zip(0..) {
        let place = axes.as_ref().map_or(row, |axes| axes.place(features.iter().map(|&it| model.features(state)[it])));
        for (action, q) in array[place as usize * actions..][..actions].iter_mut().enumerate() {
            *q = if model.legal(state).contains(action) { values.q(model, state, action) } else { f64::NEG_INFINITY };
        }
    }
    export::array(&shape, array)
}
