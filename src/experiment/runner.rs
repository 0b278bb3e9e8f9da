//! Trains many runs on any number of workers. The command line, the Study tab and the Summary all go through this.
//!
//! A [`Job`] and a [`Finished`] run are plain data. So a worker with no shared memory can be sent the scene and some
//! jobs, do them with a [`Runner`] of its own, and send the results back.

use std::{
    collections::{BTreeMap, VecDeque},
    sync::{
        Arc, Mutex, MutexGuard, PoisonError,
        atomic::{AtomicBool, AtomicU64, Ordering::Relaxed},
    },
};

use serde::{Deserialize, Serialize};

use super::{Agent, Run, RunResult};
use crate::{
    learn::QTable,
    task::{Meter, Task},
};

/// One run of a scene.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub struct RunId {
    /// The agent's index in the scene.
    pub agent: usize,
    /// The seed.
    pub seed: u64,
}

/// Runs that one worker trains side by side.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Job {
    /// At least one. Their agents observe the same.
    pub runs: Vec<RunId>,
}

/// A run that has spent its budget.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Finished {
    /// Which it is.
    pub id: RunId,
    /// What it came to.
    pub result: RunResult,
    /// Its table, if [`Keep::BestTables`] kept it.
    pub table: Option<TableData>,
}

/// A table's value and visits for each legal action, row by row.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct TableData(Vec<(f64, u64)>);

/// What a [`Runner`] keeps besides results. Tables are large, and there may be a million runs.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub enum Keep {
    /// Nothing else.
    Results,
    /// In each call of [`Runner::take_finished`], the table of each agent's best run.
    BestTables,
    /// Every run, finished or not, for [`Runner::take_runs`].
    Runs,
}

/// A queue of jobs, and what has come of them.
pub struct Runner {
    agents: Vec<Agent>,
    keep: Keep,
    /// The episodes that were left to train at the start.
    episodes: u64,
    trained: AtomicU64,
    is_stopped: AtomicBool,
    shared: Mutex<Shared>,
}

struct Shared {
    jobs: VecDeque<Job>,
    finished: Vec<Finished>,
    /// Runs that no worker has at present: those to resume, and those that are kept.
    runs: BTreeMap<RunId, (Run, QTable)>,
}

impl RunId {
    /// Each of so many `agents` under each of the `seeds`, agent by agent.
    pub fn all(agents: usize, seeds: impl Iterator<Item = u64> + Clone) -> Vec<Self> {
        (0..agents).flat_map(|agent| seeds.clone().map(move |seed| Self { agent, seed })).collect()
    }
}

impl Job {
    /// Groups neighbours among some `runs` of `agents` that are faster side by side, but into no fewer jobs than keep
    /// so many `workers` busy.
    pub fn split(agents: &[Agent], runs: &[RunId], workers: usize) -> Vec<Self> {
        let share = runs.len().div_ceil(workers);
        let mut jobs: Vec<Self> = Vec::new();
        for &run in runs {
            let has_room = |job: &&mut Self| {
                let (first, new) = (&agents[job.runs[0].agent], &agents[run.agent]);
                Arc::ptr_eq(&first.process, &new.process)
                    && job.runs.len() < first.runs_per_group(share).min(new.runs_per_group(share))
            };
            match jobs.last_mut().filter(has_room) {
                Some(job) => job.runs.push(run),
                None => jobs.push(Self { runs: vec![run] }),
            }
        }
        jobs
    }

    /// Shares `jobs` out among at most so many `workers` that have no common queue. Each gets its share of every agent's
    /// jobs, since agents differ in speed, and keeps their order.
    pub fn deal(jobs: Vec<Self>, workers: usize) -> Vec<Vec<Self>> {
        let mut by_agent = Vec::from_iter(0..jobs.len());
        by_agent.sort_by_key(|&job| jobs[job].runs[0].agent);
        let mut owners = vec![0; jobs.len()];
        by_agent.into_iter().enumerate().for_each(|(turn, job)| owners[job] = turn % workers);
        let mut shares = vec![Vec::new(); workers.min(jobs.len())];
        jobs.into_iter().zip(owners).for_each(|(job, owner)| shares[owner].push(job));
        shares
    }
}

impl TableData {
    fn of(table: &QTable) -> Self {
        Self(entries(table).map(|(row, action)| (table.get(row, action), table.visits(row, action))).collect())
    }

    /// The table again, given the `agent` that learned it.
    pub fn table(&self, agent: &Agent) -> QTable {
        let mut table = agent.process.table(0.0);
        for ((row, action), &(value, visits)) in Vec::from_iter(entries(&table)).into_iter().zip(&self.0) {
            table.set(row, action, value);
            table.visit(row, action, visits);
        }
        table
    }
}

fn entries(table: &QTable) -> impl Iterator<Item = (u32, usize)> {
    (0..table.rows() as u32).flat_map(|row| table.legal(row).iter().map(move |action| (row, action)))
}

impl Runner {
    /// A runner that does `jobs` of `agents` from the start, in their order.
    pub fn new(agents: &[Agent], jobs: Vec<Job>, keep: Keep) -> Arc<Self> {
        Self::resuming(agents, jobs, keep, BTreeMap::new())
    }

    /// As [`Self::new`], but each of these `runs` goes on from where it is.
    pub fn resuming(agents: &[Agent], jobs: Vec<Job>, keep: Keep, runs: BTreeMap<RunId, (Run, QTable)>) -> Arc<Self> {
        let left = |id: &RunId| {
            agents[id.agent].settings.episodes.saturating_sub(runs.get(id).map_or(0, |(run, _)| run.episodes()))
        };
        Arc::new(Self {
            agents: agents.to_vec(),
            keep,
            episodes: jobs.iter().flat_map(|job| &job.runs).map(left).sum(),
            trained: AtomicU64::new(0),
            is_stopped: AtomicBool::new(false),
            shared: Mutex::new(Shared { jobs: jobs.into(), finished: Vec::new(), runs }),
        })
    }

    /// A task that does one job after another until none is left. Any number of them may run at once.
    pub fn worker(self: &Arc<Self>) -> Task<()> {
        let runner = self.clone();
        Task::new(|meter| async move {
            while let Some(job) = runner.next_job() {
                runner.train(job, &meter).await;
            }
        })
    }

    /// Has the workers train no further. They still have to be finished, if the runs are to be kept.
    pub fn stop(&self) {
        self.is_stopped.store(true, Relaxed);
    }

    /// The episodes trained so far, and how many there are to train.
    pub fn progress(&self) -> (u64, u64) {
        (self.trained.load(Relaxed), self.episodes)
    }

    /// The runs that have finished since the last call, in the order in which they did.
    pub fn take_finished(&self) -> Vec<Finished> {
        std::mem::take(&mut self.shared().finished)
    }

    /// What [`Keep::Runs`] kept, once the workers are done.
    pub fn take_runs(&self) -> BTreeMap<RunId, (Run, QTable)> {
        std::mem::take(&mut self.shared().runs)
    }

    /// Counts so many `episodes` and these `finished` runs as its own, when another runner has done its jobs.
    pub fn gather(&self, episodes: u64, finished: Vec<Finished>) {
        self.trained.fetch_add(episodes, Relaxed);
        self.shared().finished.extend(finished);
    }

    fn shared(&self) -> MutexGuard<'_, Shared> {
        self.shared.lock().unwrap_or_else(PoisonError::into_inner)
    }

    fn next_job(&self) -> Option<Job> {
        // A run that has not begun is kept too, so that a saved file holds every seed.
        let goes_on = self.keep == Keep::Runs || !self.is_stopped.load(Relaxed);
        self.shared().jobs.pop_front().filter(|_| goes_on)
    }

    async fn train(&self, Job { runs: ids }: Job, meter: &Meter) {
        let begin = |id: &RunId| {
            let resumed = self.shared().runs.remove(id);
            resumed.unwrap_or_else(|| Run::new(&self.agents[id.agent], id.seed))
        };
        let mut runs: Vec<(Run, QTable)> = ids.iter().map(begin).collect();
        while runs.iter().any(|(run, _)| !run.is_finished()) && !self.is_stopped.load(Relaxed) {
            self.trained.fetch_add(Run::advance_together(&mut runs, Run::SLICE), Relaxed);
            meter.spend(Run::SLICE as usize * runs.len()).await;
        }
        for (id, (run, table)) in ids.into_iter().zip(runs) {
            if run.is_finished() {
                self.add_finished(id, RunResult::of(&run, &table), &table);
            }
            if self.keep == Keep::Runs {
                self.shared().runs.insert(id, (run, table));
            }
        }
    }

    fn add_finished(&self, id: RunId, result: RunResult, table: &QTable) {
        let (mut shared, mut kept) = (self.shared(), None);
        if self.keep == Keep::BestTables {
            match shared.finished.iter_mut().find(|other| other.id.agent == id.agent && other.table.is_some()) {
                Some(best) if !result.beats(&best.result) => {}
                best => {
                    best.into_iter().for_each(|best| best.table = None);
                    kept = Some(TableData::of(table));
                }
            }
        }
        shared.finished.push(Finished { id, result, table: kept });
    }
}
