//! A scene's runs over many seeds, computed in the background.

use std::sync::Arc;

use bevy_egui::egui::Context;

use super::agent_runs::AgentRuns;
use crate::{
    experiment::{Experiment, Job, Keep, RunId, Runner},
    sim::{Background, Lab, Revision},
};

/// Every agent of a scene under every seed.
pub struct Batch {
    /// The version of the scene that it was started for.
    pub revision: Revision,
    experiment: Experiment,
    pub seeds: u32,
    /// Each agent's finished runs.
    pub agents: Vec<AgentRuns>,
    /// None once it is complete or stopped.
    work: Option<Training>,
    /// The pass of the interface in which it was last polled.
    polled: Option<u64>,
}

struct Training {
    runner: Arc<Runner>,
    workers: Vec<Background<()>>,
    /// The time and the episodes trained, at the last poll.
    last: Option<(f64, u64)>,
    /// The seconds and episodes between polls, summed. They give the pace.
    measured: (f64, u64),
}

impl Batch {
    /// Begins, with what is already `known` of each agent of `experiment`.
    pub fn start(lab: &Lab, experiment: Experiment, seeds: u32, known: &[AgentRuns]) -> Self {
        let agents = known.iter().map(|entry| entry.within(seeds)).collect();
        let mut batch = Self { revision: lab.revision(), experiment, seeds, agents, work: None, polled: None };
        batch.go_on();
        batch
    }

    /// Starts the runs that have not finished.
    pub fn go_on(&mut self) {
        let (agents, first) = (&self.experiment.agents, self.experiment.scene.seed);
        let mut runs = RunId::all(agents.len(), (0..self.seeds.into()).map(|offset| first.wrapping_add(offset)));
        runs.retain(|run| !self.agents[run.agent].has(run.seed));
        let mut jobs = Job::split(agents, &runs, Background::workers());
        // Seed by seed, so that every agent's band grows together.
        jobs.sort_by_key(|job| job.runs[0].seed);
        let (runner, workers) = Background::train(&self.experiment, jobs, Keep::BestTables);
        self.work = Some(Training { runner, workers, last: None, measured: (0.0, 0) });
    }

    /// Gives up the runs under way, and keeps those that have finished.
    pub fn stop(&mut self) {
        self.collect();
        self.work = None;
    }

    pub fn stop_or_go_on(&mut self) {
        if self.is_running() { self.stop() } else { self.go_on() }
    }

    /// Lets the work go on, once in a frame however many panels show it.
    pub fn poll_once(&mut self, context: &Context) {
        let pass = Some(context.cumulative_pass_nr());
        if std::mem::replace(&mut self.polled, pass) != pass && self.is_running() {
            self.poll(context.input(|input| input.time));
            // Also after the last run, since a panel that was drawn earlier in this frame may not have seen it.
            if !(self.is_running() && Background::WAKES_THE_APP) {
                context.request_repaint();
            }
        }
    }

    /// Lets the work go on at this `time`, in seconds.
    fn poll(&mut self, time: f64) {
        if let Some(work) = &mut self.work {
            work.workers.retain_mut(|worker| !worker.poll());
            let now = (time, work.runner.progress().0);
            // On the web nothing is polled while the tab is out of sight, so a long gap says nothing of the pace.
            if let Some(last) = work.last.replace(now).filter(|last| now.0 - last.0 < 2.0) {
                work.measured = (work.measured.0 + now.0 - last.0, work.measured.1 + now.1 - last.1);
            }
        }
        self.collect();
        self.work.take_if(|work| work.workers.is_empty());
    }

    fn collect(&mut self) {
        for run in self.work.iter().flat_map(|work| work.runner.take_finished()) {
            self.agents[run.id.agent].add(run.result, run.table);
        }
    }

    pub fn is_running(&self) -> bool {
        self.work.is_some()
    }

    /// How many runs have finished, and how many there are.
    pub fn runs(&self) -> (usize, usize) {
        (self.agents.iter().map(|entry| entry.summary.runs.len()).sum(), self.agents.len() * self.seeds as usize)
    }

    /// The share of the work under way that is done and, once its pace shows, the seconds left.
    pub fn progress(&self) -> Option<(f32, Option<f64>)> {
        let Training { runner, measured: (seconds, trained), .. } = self.work.as_ref()?;
        let (done, episodes) = runner.progress();
        let left = (*seconds > 1.0 && *trained > 0).then(|| (episodes - done) as f64 * seconds / *trained as f64);
        Some((done as f32 / episodes.max(1) as f32, left))
    }
}
