//! What runs came to, alone and summed up over seeds.

use std::sync::Arc;

use serde::{Deserialize, Serialize};

use super::{Agent, Band, Estimate, Metric, Optima, Point, Run};
use crate::{
    learn::QTable,
    plan::{Optimum, Score},
};

/// What is kept of a run once its table is dropped.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct RunResult {
    /// The agent's name.
    pub agent: Arc<str>,
    /// The seed.
    pub seed: u64,
    /// Episodes finished.
    pub episodes: u64,
    /// Training steps taken.
    pub steps: u64,
    /// The score of the final greedy policy.
    pub score: Score,
    /// The scores along the way.
    #[serde(with = "super::run::by_position")]
    pub curve: Arc<[Point]>,
    /// The final table's [`QTable::fingerprint`].
    pub fingerprint: String,
    /// The best possible score, if the seed drew the world.
    pub own_optimum: Option<Optimum>,
    /// Whether its values grew without bound.
    pub diverged: bool,
}

/// One agent's runs, summed up.
#[derive(Clone, Debug, PartialEq)]
pub struct Summary {
    /// The agent's name.
    pub agent: Arc<str>,
    /// Its runs, by seed.
    pub runs: Vec<RunResult>,
    /// The best that any policy can score. It is only looked for if a run is steady, since it decides whether that run
    /// converged.
    pub optimum: Option<Optimum>,
}

impl RunResult {
    /// What `run` has come to with `table`.
    pub fn of(run: &Run, table: &QTable) -> Self {
        let (progress, drawn) =
            (run.trainer.progress(), run.agent.process.finite().filter(|_| run.agent.has_drawn_world()));
        Self {
            agent: run.agent.name.clone(),
            seed: run.seed,
            episodes: progress.episodes,
            steps: progress.steps + u64::from(progress.episode.steps),
            score: run.score(table),
            curve: run.curve.as_slice().into(),
            fingerprint: table.fingerprint(),
            own_optimum: drawn
                .map(|observed| Optimum::find(observed.world.clone(), run.agent.settings.limit()).finish()),
            diverged: run.agent.has_diverged(table),
        }
    }

    /// The final error of its values, if it predicted those of a policy.
    pub fn value_error(&self) -> Option<f64> {
        Metric::ValueError.last(&self.curve)
    }

    /// Whether it ends with a lower error or a higher return than its `rival`, or with the same under an earlier seed.
    pub fn beats(&self, rival: &Self) -> bool {
        (rival.value_error(), self.score.mean_return, rival.seed)
            > (self.value_error(), rival.score.mean_return, self.seed)
    }

    /// The first scored episode from which the greedy return stays within 5% of its final value.
    ///
    /// `None` if that is in the last 15% of the run, where a curve that still climbs looks the same, or if the run ends
    /// far from the `optimum`: it is then stuck.
    pub fn converged_at(&self, optimum: Option<Optimum>) -> Option<u64> {
        self.steady_from().filter(|_| self.ends_near(self.own_optimum.or(optimum)))
    }

    fn steady_from(&self) -> Option<u64> {
        let last = self.score.mean_return;
        let settled =
            self.curve.iter().rev().take_while(|point| (point.score.mean_return - last).abs() <= 0.05 * last.abs());
        let from = settled.skip(1).last()?.episode;
        // A policy that is only evaluated scores the same throughout.
        (20 * from <= 17 * self.episodes && self.value_error().is_none()).then_some(from)
    }

    /// Whether success and return both end nine tenths of the way from untrained to the best, or within 5% of it.
    fn ends_near(&self, optimum: Option<Optimum>) -> bool {
        let (first, last) = (self.curve.first().map_or(self.score, |point| point.score), self.score);
        let is_near = |first: f64, last: f64, best: f64| best - last <= (0.1 * (best - first)).max(0.05 * best.abs());
        let succeeds = first.success_rate.zip(last.success_rate).map(|(first, last)| {
            last > 0.0 && is_near(first, last, optimum.and_then(|best| best.success_rate).unwrap_or(1.0))
        });
        match optimum {
            Some(best) => succeeds != Some(false) && is_near(first.mean_return, last.mean_return, best.mean_return),
            None => succeeds.unwrap_or(last.mean_return > first.mean_return),
        }
    }
}

impl Summary {
    /// Explains the less obvious columns of a table of summaries.
    pub const LEGEND: &str = "spread: the standard deviation of the return between seeds\n\
        converged: the episode from which the return stays within 5% of its last value (median)\n\
        A run that still moves, or is stuck well below the best possible, has not converged.";

    /// Groups the `results` of some `agents` of one world, in which each agent's runs stand together.
    pub fn of(agents: &[Agent], results: impl IntoIterator<Item = RunResult>) -> Vec<Self> {
        let mut summaries: Vec<Self> = Vec::new();
        for run in results {
            match summaries.last_mut().filter(|summary| summary.agent == run.agent) {
                Some(summary) => summary.runs.push(run),
                None => summaries.push(Self { agent: run.agent.clone(), runs: vec![run], optimum: None }),
            }
        }
        // In a large world the optimum can cost more than a short training did.
        let steady_agent = |summary: &Self| {
            let agent = agents.iter().find(|agent| agent.name == summary.agent);
            agent.filter(|_| summary.runs.iter().any(|run| run.steady_from().is_some()))
        };
        let optima = Optima::find(summaries.iter().filter_map(steady_agent)).finish();
        for summary in &mut summaries {
            summary.optimum = steady_agent(summary).and_then(|agent| optima.of(agent));
        }
        summaries
    }

    /// The run that [beats](RunResult::beats) the others.
    pub fn best(&self) -> Option<&RunResult> {
        self.runs.iter().reduce(|best, run| if run.beats(best) { run } else { best })
    }

    /// The mean of `metric` at each scored episode.
    pub fn band(&self, metric: Metric) -> Band {
        metric.band(self.runs.iter().map(|run| &*run.curve))
    }

    /// The mean of some `part` of the final score.
    pub fn finally(&self, part: impl Fn(&Score) -> Option<f64>) -> Option<Estimate> {
        Estimate::of(self.runs.iter().filter_map(|run| part(&run.score)))
    }

    /// The mean of the best possible returns, where each seed draws its own world.
    pub fn mean_optimum(&self) -> Option<f64> {
        Estimate::of(self.runs.iter().filter_map(|run| Some(run.own_optimum?.mean_return))).map(|it| it.mean)
    }

    /// The mean of the runs' final errors, if they predicted the values of a policy.
    pub fn value_error(&self) -> Option<Estimate> {
        Estimate::of(self.runs.iter().filter_map(RunResult::value_error))
    }

    /// The median of [`RunResult::converged_at`], if at least half of the runs converged.
    pub fn converged_at(&self) -> Option<u64> {
        let mut episodes: Vec<u64> = self.runs.iter().filter_map(|run| run.converged_at(self.optimum)).collect();
        episodes.sort_unstable();
        episodes.get(self.runs.len().saturating_sub(1) / 2).copied()
    }

    /// Sorts the best first: by final return, then by how soon it was reached. Agents that predict come last,
    /// by their final error.
    pub fn rank(summaries: &mut [Self]) {
        let mean_return = |summary: &Self| {
            summary.finally(|score| Some(score.mean_return)).map_or(f64::MIN, |estimate| estimate.mean)
        };
        let converged = |summary: &Self| summary.converged_at().unwrap_or(u64::MAX);
        let error = |summary: &Self| summary.value_error().map_or(-1.0, |estimate| estimate.mean);
        summaries.sort_by(|a, b| {
            let by_return = || mean_return(b).total_cmp(&mean_return(a)).then(converged(a).cmp(&converged(b)));
            error(a).total_cmp(&error(b)).then_with(by_return)
        });
    }
}
