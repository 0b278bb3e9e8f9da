//! Drives a [`Runner`] on all cores, with a progress bar, until it is done or Ctrl-C is pressed.

use std::collections::BTreeMap;

use super::{failure::Failure, host, interrupt, output};
use crate::{
    experiment::{Experiment, Job, Keep, Run, RunId, RunResult, Runner},
    learn::QTable,
};

/// The most curve points that the runs of one call may come to, which bounds its memory.
const MAX_POINTS: u64 = 10_000_000;
/// The most entries that the tables of one call may have in all, for a host to be given them.
const MOST_KEPT_ENTRIES: usize = 20_000_000;
/// The work between looks at Ctrl-C and updates of the progress bar.
const SLICE: u64 = 50 * Run::SLICE;

/// Runs with their tables.
pub type Runs = BTreeMap<RunId, (Run, QTable)>;

/// Every agent of `experiment` under every seed.
pub fn all_runs(experiment: &Experiment) -> Result<Vec<RunId>, Failure> {
    let points: u64 = experiment.agents.iter().map(|agent| u64::from(agent.settings.curve_points) + 1).sum();
    if points * u64::from(experiment.scene.seeds) > MAX_POINTS {
        return Err(Failure::Call(format!(
            "these runs come to more than {MAX_POINTS} curve points, which is the limit: split them by seed"
        )));
    }
    Ok(RunId::all(experiment.agents.len(), experiment.scene.seed_range()))
}

/// Trains the runs with these `ids`, of which some may be `resumed`. Gives the results of those that finished, by agent
/// and seed, and any runs that it was told to `keep`.
pub fn run(
    experiment: &Experiment,
    ids: &[RunId],
    resumed: Runs,
    threads: Option<u16>,
    keep: Keep,
) -> Result<(Vec<RunResult>, Runs), Failure> {
    interrupt::defer();
    let entries = |id: &RunId| experiment.agents[id.agent].process.rows() * experiment.world.description.actions.len();
    let is_wanted = host::current().is_some() && ids.iter().map(entries).sum::<usize>() <= MOST_KEPT_ENTRIES;
    let (keep, is_interrupted) = (if is_wanted { Keep::Runs } else { keep }, interrupt::watcher());
    let pool = rayon::ThreadPoolBuilder::new()
        .num_threads(threads.unwrap_or(0).into())
        .build()
        .map_err(|cause| Failure::Job(format!("cannot start the workers: {cause}")))?;
    let jobs = Job::split(&experiment.agents, ids, pool.current_num_threads());
    let runner = Runner::resuming(&experiment.agents, jobs, keep, resumed);
    let bar = output::progress(runner.progress().1, "training");
    pool.broadcast(|_| {
        let mut worker = runner.worker();
        while worker.advance(SLICE).is_none() {
            bar.set_position(runner.progress().0);
            if is_interrupted() {
                runner.stop();
            }
        }
    });
    let mut finished = runner.take_finished();
    finished.sort_by_key(|run| order(experiment, run.id));
    Ok((finished.into_iter().map(|run| run.result).collect(), runner.take_runs()))
}

/// A key that sorts runs by agent, and then as the scene counts its seeds, which may wrap around.
pub fn order(experiment: &Experiment, id: RunId) -> (usize, u64) {
    (id.agent, id.seed.wrapping_sub(experiment.scene.seed))
}
