//! The results of runs, as a table or as JSON.

use std::sync::Arc;

use serde::{Serialize, Serializer, ser::SerializeMap};

use super::{
    failure::Failure,
    host::{self, Finding},
    output,
    runner::Runs,
};
use crate::{
    experiment::{Estimate, Experiment, Metric, Point, Summary},
    words::{count, figure, percent, plural},
};

#[derive(Serialize)]
struct Report<'a> {
    scene: &'a str,
    #[serde(serialize_with = "every_run")]
    runs: &'a [Summary],
}

/// Each run is printed at once: held whole, a large study would take ten times the memory.
fn every_run<S: Serializer>(summaries: &[Summary], serializer: S) -> Result<S::Ok, S::Error> {
    let runs = summaries.iter().flat_map(|summary| summary.runs.iter().map(move |run| (summary, run)));
    serializer.collect_seq(runs.map(|(summary, run)| RunObject {
        agent: &run.agent,
        seed: run.seed,
        episodes: run.episodes,
        steps: run.steps,
        success_rate: run.score.success_rate,
        mean_steps: run.score.mean_steps,
        mean_return: run.score.mean_return,
        value_error: run.value_error(),
        converged_at: run.converged_at(summary.optimum),
        fingerprint: &run.fingerprint,
        diverged: run.diverged,
        curve: (0..run.curve.len()).map(|index| PointObject(&run.curve, index)).collect(),
    }))
}

/// What `--json` prints of `summaries`, to add to.
pub fn object(experiment: &Experiment, summaries: &[Summary]) -> serde_json::Value {
    serde_json::json!(Report { scene: &experiment.scene.name, runs: summaries })
}

/// Prints the `summaries` of a study. A host gets them together with the `runs` that were kept.
pub fn study(experiment: &Experiment, summaries: Vec<Summary>, runs: Runs, as_json: bool) -> Result<(), Failure> {
    let study = Arc::new((experiment.clone(), summaries));
    host::keep(|| Finding::Study(study.clone(), runs));
    output::each_form_later(as_json, move |as_json| print(&study.0, &study.1, as_json))
}

/// Prints `summaries` of the agents of `experiment`, in the order given.
pub fn print(experiment: &Experiment, summaries: &[Summary], as_json: bool) -> Result<(), Failure> {
    let agent = |summary: &Summary| experiment.agents.iter().find(|agent| agent.name == summary.agent);
    let (predicting, controlling): (Vec<&Summary>, Vec<&Summary>) =
        summaries.iter().partition(|summary| agent(summary).is_some_and(|agent| agent.settings.algorithm.predicts()));
    if let Some(cause) = predicting.iter().find_map(|summary| agent(summary)?.prediction.as_ref()?.exact.fault()) {
        output::warn(&format!("There are no true values to measure an error against: {cause}"));
    }
    for summary in summaries {
        if let diverged @ 1.. = summary.runs.iter().filter(|run| run.diverged).count() {
            let name = &summary.agent;
            output::warn(&plural!(
                summary.runs.len(),
                "`{name}` diverged in 1 of 1 run: its values grew without bound. Try a smaller --alpha",
                "`{name}` diverged in {diverged} of {n} runs: its values grew without bound. Try a smaller --alpha",
            ));
        }
    }
    if as_json {
        return output::json(&Report { scene: &experiment.scene.name, runs: summaries });
    }
    let who = |summary: &Summary| {
        vec![
            summary.agent.to_string(),
            agent(summary).map(|it| it.process.observer().summary(&experiment.world.description)).unwrap_or_default(),
            agent(summary).map(|it| it.settings.algorithm.to_string()).unwrap_or_default(),
            count(summary.runs[0].episodes),
            count(summary.runs.len() as u64),
        ]
    };
    if !controlling.is_empty() {
        print_scores(&controlling, who, experiment.scene.learns_policies())?;
    }
    if !controlling.is_empty() && !predicting.is_empty() {
        output::print("")?;
    }
    if predicting.is_empty() { Ok(()) } else { print_errors(&predicting, who) }
}

/// The columns that say whose results a row holds.
const WHO: [&str; 5] = ["agent", "observes", "algorithm", "episodes", "seeds"];

fn steps_in_all(summaries: &[&Summary]) -> u64 {
    summaries.iter().flat_map(|summary| &summary.runs).map(|run| run.steps).sum()
}

fn print_errors(summaries: &[&Summary], who: impl Fn(&Summary) -> Vec<String>) -> Result<(), Failure> {
    let rows = summaries.iter().map(|summary| {
        let first = Estimate::of(summary.runs.iter().filter_map(|run| Metric::ValueError.at(&run.curve, 0)));
        let last = summary.value_error();
        let spread = last.filter(|_| summary.runs.len() > 1).map(|last| last.deviation);
        let figures = [first.map(|first| first.mean), last.map(|last| last.mean), spread];
        who(summary).into_iter().chain(figures.map(|it| it.map_or("-".to_owned(), figure))).collect()
    });
    output::table(&[&WHO[..], &["error at first", "error", "spread"]].concat(), 3, rows)?;
    output::print(&plural!(
        steps_in_all(summaries),
        "\nThe final values, averaged over seeds, after 1 step of training in all.",
        "\nThe final values, averaged over seeds, after {n} steps of training in all.",
    ))?;
    output::print(
        "error: the root mean square of V minus the policy's true values, over the states that it can reach\n\
         spread: the standard deviation of the error between seeds",
    )
}

/// The scores are those of the greedy policy, unless the agents learn their policies.
fn print_scores(
    summaries: &[&Summary],
    who: impl Fn(&Summary) -> Vec<String>,
    is_learned: bool,
) -> Result<(), Failure> {
    let rows = summaries.iter().map(|summary| {
        let shown = |estimate: Option<Estimate>, show: fn(f64) -> String| {
            estimate.map_or("-".to_owned(), |estimate| show(estimate.mean))
        };
        let returns = summary.finally(|score| Some(score.mean_return));
        let scores = [
            shown(summary.finally(|score| score.success_rate), percent),
            shown(summary.finally(|score| Some(score.mean_steps)), figure),
            shown(returns, figure),
            returns.filter(|_| summary.runs.len() > 1).map_or("-".to_owned(), |estimate| figure(estimate.deviation)),
            summary.converged_at().map_or("-".to_owned(), count),
        ];
        who(summary).into_iter().chain(scores).collect()
    });
    output::table(&[&WHO[..], &["success", "steps", "return", "spread", "converged"]].concat(), 3, rows)?;
    let scored = match is_learned {
        true => "The final learned policy, averaged over seeds.",
        false => "The final greedy policy, averaged over seeds.",
    };
    let steps = plural!(steps_in_all(summaries), "Training took 1 step in all.", "Training took {n} steps in all.");
    output::print(&format!("\n{scored} {steps}"))?;
    output::print(Summary::LEGEND)
}

#[derive(Serialize)]
struct RunObject<'a> {
    agent: &'a str,
    seed: u64,
    episodes: u64,
    steps: u64,
    success_rate: Option<f64>,
    mean_steps: f64,
    mean_return: f64,
    value_error: Option<f64>,
    converged_at: Option<u64>,
    fingerprint: &'a str,
    diverged: bool,
    curve: Vec<PointObject<'a>>,
}

/// The point of a curve at an index.
struct PointObject<'a>(&'a [Point], usize);

impl Serialize for PointObject<'_> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let (&Self(curve, index), mut object) = (self, serializer.serialize_map(None)?);
        object.serialize_entry("episode", &curve[index].episode)?;
        Metric::ALL.iter().try_for_each(|metric| object.serialize_entry(metric.key(), &metric.at(curve, index)))?;
        object.end()
    }
}
