//! Running many runs on all cores, with a progress bar, until they are done or Ctrl-C is pressed.

use std::sync::atomic::{AtomicBool, Ordering};

use rayon::prelude::*;

use super::{failure::Failure, output};
use crate::{
    experiment::{Agent, Experiment, Run, RunResult},
    learn::QTable,
};

/// The most curve points that the runs of one call may come to, which bounds its memory.
const MAX_POINTS: u64 = 10_000_000;

static INTERRUPTED: AtomicBool = AtomicBool::new(false);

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

/// Whether Ctrl-C was pressed during [`run`].
pub fn interrupted() -> bool {
    INTERRUPTED.load(Ordering::Relaxed)
}

/// Does the `jobs` and gives what came of each, in their order. Tables are dropped unless asked to `keep` them.
pub fn run(jobs: Vec<Job>, threads: Option<u16>, keep: bool) -> Result<Vec<Done>, Failure> {
    let failed = |cause: &dyn std::fmt::Display| Failure::Job(format!("cannot start the workers: {cause}"));
    ctrlc::set_handler(|| INTERRUPTED.store(true, Ordering::Relaxed)).map_err(|cause| failed(&cause))?;
    let pool = rayon::ThreadPoolBuilder::new()
        .num_threads(threads.unwrap_or(0).into())
        .build()
        .map_err(|cause| failed(&cause))?;
    let bar = output::progress(jobs.iter().map(Job::episodes_left).sum(), "training");

    let work = |job: Job| {
        let (mut run, mut table) = match job {
            Job::Fresh(..) if interrupted() && !keep => return Done { result: None, kept: None },
            Job::Fresh(agent, seed) => Run::new(agent, seed),
            Job::Resumed(resumed) => *resumed,
        };
        while !run.is_finished() && !interrupted() {
            let before = run.episodes();
            run.advance(&mut table, u64::MAX, 50 * Run::SLICE);
            bar.inc(run.episodes() - before);
        }
        Done {
            result: run.is_finished().then(|| RunResult::of(&run, &table)),
            kept: keep.then(|| Box::new((run, table))),
        }
    };
    // One job at a time, so that no thread is left alone with a batch of long ones.
    Ok(pool.install(|| jobs.into_par_iter().with_max_len(1).map(work).collect()))
}

impl Job<'_> {
    fn episodes_left(&self) -> u64 {
        match self {
            Self::Fresh(agent, _) => agent.settings.episodes,
            Self::Resumed(resumed) => resumed.0.agent.settings.episodes.saturating_sub(resumed.0.episodes()),
        }
    }
}
