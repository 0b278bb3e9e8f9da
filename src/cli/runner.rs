//! Running many runs on all cores, with a progress bar, until they are done or Ctrl-C is pressed.

use std::sync::Arc;

use rayon::prelude::*;

use super::{failure::Failure, interrupt, output};
use crate::{
    experiment::{Agent, Experiment, Run, RunResult},
    learn::QTable,
};

/// The most curve points that the runs of one call may come to, which bounds its memory.
const MAX_POINTS: u64 = 10_000_000;

/// A run to do.
pub enum Job<'a> {
    /// From the start, for this agent and seed.
    Fresh(&'a Agent, u64),
    /// From where it stopped.
    Resumed(Box<(Run, QTable)>),
}

/// What came of a job.
pub struct Done {
    /// Its result, if it was not interrupted.
    pub result: Option<RunResult>,
    /// The run itself, finished or not, if that was asked for.
    pub kept: Option<Box<(Run, QTable)>>,
}

/// A job for every agent and seed of `experiment`.
pub fn jobs(experiment: &Experiment) -> Result<Vec<Job<'_>>, Failure> {
    let points: u64 = experiment.agents.iter().map(|agent| u64::from(agent.settings.curve_points) + 1).sum();
    if points * u64::from(experiment.scene.seeds) > MAX_POINTS {
        return Err(Failure::Call(format!(
            "these runs come to more than {MAX_POINTS} curve points, which is the limit: split them by seed"
        )));
    }
    Ok(experiment
        .agents
        .iter()
        .flat_map(|agent| experiment.scene.seed_range().map(move |seed| Job::Fresh(agent, seed)))
        .collect())
}

/// Does the `jobs` and gives what came of each, in their order. Tables are dropped unless asked to `keep` them.
pub fn run(jobs: Vec<Job>, threads: Option<u16>, keep: bool) -> Result<Vec<Done>, Failure> {
    interrupt::defer();
    let pool = rayon::ThreadPoolBuilder::new()
        .num_threads(threads.unwrap_or(0).into())
        .build()
        .map_err(|cause| Failure::Job(format!("cannot start the workers: {cause}")))?;
    let bar = output::progress(jobs.iter().map(Job::episodes_left).sum(), "training");

    let work = |team: Vec<Job>| -> Vec<Done> {
        if interrupt::is_pending() && !keep {
            return team.iter().map(|_| Done { result: None, kept: None }).collect();
        }
        let mut runs: Vec<(Run, QTable)> = team.into_iter().map(Job::begin).collect();
        while runs.iter().any(|(run, _)| !run.is_finished()) && !interrupt::is_pending() {
            bar.inc(Run::advance_together(&mut runs, 50 * Run::SLICE));
        }
        let done = |(run, table): (Run, QTable)| Done {
            result: run.is_finished().then(|| RunResult::of(&run, &table)),
            kept: keep.then(|| Box::new((run, table))),
        };
        runs.into_iter().map(done).collect()
    };
    // One team at a time, so that no thread is left alone with a batch of long ones.
    let teams = teams(jobs, pool.current_num_threads());
    Ok(pool.install(|| teams.into_par_iter().with_max_len(1).flat_map_iter(work).collect()))
}

/// Groups neighbours among the `jobs` that are faster side by side, in teams that share out evenly among the `threads`.
fn teams(jobs: Vec<Job>, threads: usize) -> Vec<Vec<Job>> {
    let share = jobs.len().div_ceil(threads);
    let room = |agent: &Agent| agent.runs_per_group(share);
    let mut teams: Vec<Vec<Job>> = Vec::new();
    for job in jobs {
        let joins = |team: &&mut Vec<Job>| {
            let (first, new) = (team[0].agent(), job.agent());
            Arc::ptr_eq(&first.process, &new.process) && team.len() < room(first).min(room(new))
        };
        match teams.last_mut().filter(joins) {
            Some(team) => team.push(job),
            None => teams.push(vec![job]),
        }
    }
    teams
}

impl Job<'_> {
    fn agent(&self) -> &Agent {
        match self {
            Self::Fresh(agent, _) => agent,
            Self::Resumed(resumed) => &resumed.0.agent,
        }
    }

    fn begin(self) -> (Run, QTable) {
        match self {
            Self::Fresh(agent, seed) => Run::new(agent, seed),
            Self::Resumed(resumed) => *resumed,
        }
    }

    fn episodes_left(&self) -> u64 {
        match self {
            Self::Fresh(agent, _) => agent.settings.episodes,
            Self::Resumed(resumed) => resumed.0.agent.settings.episodes.saturating_sub(resumed.0.episodes()),
        }
    }
}
