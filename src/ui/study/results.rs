//! A study's results for the panels outside its tab: the curves under the stage, their card and the lesson.
//! Asking for a result starts the runs that it needs.

use super::{batch::Batch, state::Study};
use crate::{
    experiment::{Across, Axis, Band, Estimate, Metric, Reading},
    ui::context::PanelContext,
    words::{count, plural},
};

/// A result, and how many of its runs have finished.
pub struct SoFar<T> {
    pub result: T,
    seeds: u32,
    runs: (usize, usize),
}

impl<T> SoFar<T> {
    fn of(batch: &Batch, result: T) -> Self {
        Self { result, seeds: batch.seeds, runs: batch.runs() }
    }

    pub fn is_complete(&self) -> bool {
        self.runs.0 == self.runs.1
    }

    /// What the result rests on.
    pub fn basis(&self) -> String {
        if self.is_complete() {
            plural!(self.seeds, "mean of 1 seed", "mean of {n} seeds")
        } else {
            let finished = count(self.runs.0 as u64);
            plural!(self.runs.1, "{finished} of 1 run", "{finished} of {n} runs")
        }
    }
}

fn over_seeds<T>(cx: &PanelContext, read: impl FnOnce(&Batch) -> T) -> SoFar<T> {
    let mut study = cx.scene_state::<Study>();
    let batch = study.follow(&cx.lab()).0;
    batch.poll_once(&cx.interface().context);
    SoFar::of(batch, read(batch))
}

/// Each agent's curve of `metric`, as a mean over the scene's seeds.
pub fn bands(cx: &PanelContext, metric: Metric) -> SoFar<Vec<Band>> {
    over_seeds(cx, |batch| batch.agents.iter().map(|entry| entry.band(metric)).collect())
}

/// The mean of a `reading` over the scene's seeds, for the `agent` at that index.
pub fn mean(cx: &PanelContext, agent: usize, reading: &Reading) -> SoFar<Option<f64>> {
    over_seeds(cx, |batch| {
        let runs = batch.agents[agent].summary.runs.iter();
        Estimate::of(runs.filter_map(|run| reading.of(&run.curve))).map(|estimate| estimate.mean)
    })
}

/// The mean of the best possible returns, where each seed draws its own world.
pub fn mean_optimum(cx: &PanelContext) -> Option<f64> {
    over_seeds(cx, |batch| batch.agents[0].summary.mean_optimum()).result
}

/// Each agent's line of `metric` across `axis`, unless the agents cannot take its values.
pub fn across(cx: &PanelContext, axis: &Axis, metric: Metric) -> Result<SoFar<Across>, String> {
    let mut study = cx.scene_state::<Study>();
    let sweep = study.follow_across(&cx.lab(), axis)?;
    sweep.batch.poll_once(&cx.interface().context);
    let lines = sweep.lines(metric);
    Ok(SoFar::of(&sweep.batch, lines))
}
