//! A scene's runs over many seeds, computed in the background.

use std::sync::{
    Arc, Mutex, PoisonError,
    atomic::{AtomicU64, AtomicUsize, Ordering::Relaxed},
};

use super::finding::Finding;
use crate::{
    experiment::{Run, RunResult},
    learn::QTable,
    mdp::Limit,
    plan::Optimum,
    sim::{Background, Lab},
};

/// Every agent of a scene under every seed.
pub struct Batch {
    /// The [`Lab::revision`] that it was started for.
    pub generation: crate::sim::Revision,
    pub seeds: u32,
    /// What each agent's finished runs have found.
    pub findings: Vec<Finding>,
    /// The searches under way for the best possible score within each of the agents' limits.
    optima: Vec<(Limit, Background<Optimum>)>,
    /// None once it is complete or stopped.
    work: Option<Work>,
}

struct Work {
    queue: Arc<Queue>,
    workers: Vec<Background<()>>,
    /// The episodes of all its runs.
    episodes: u64,
    /// The time and the episodes trained, at the last look and summed over looks.
    last: Option<(f64, u64)>,
    watched: (f64, u64),
}

/// What the workers share.
#[derive(Default)]
struct Queue {
    /// An agent, and seeds of it that are faster side by side.
    jobs: Vec<(usize, Vec<u64>)>,
    next: AtomicUsize,
    episodes: AtomicU64,
    finished: Mutex<Vec<(usize, RunResult, Option<QTable>)>>,
}

impl Batch {
    /// Begins, with what is already `known` of each agent.
    pub fn start(lab: &Lab, seeds: u32, known: &[Finding]) -> Self {
        let mut optima = Vec::new();
        for agent in known.iter().filter(|finding| finding.summary.optimum.is_none()).map(Finding::agent) {
            let limit = agent.settings.limit();
            if let Some(mut search) = agent.optimum().filter(|_| optima.iter().all(|(sought, _)| *sought != limit)) {
                optima.push((limit, Background::spawn(move || search(5 * Run::SLICE))));
            }
        }
        let findings = known.iter().map(|finding| finding.within(seeds)).collect();
        let mut batch = Self { generation: lab.revision(), seeds, findings, optima, work: None };
        batch.go_on();
        batch
    }

    /// Starts the runs that have not finished.
    pub fn go_on(&mut self) {
        let agents: Vec<_> = self.findings.iter().map(|finding| finding.agent().clone()).collect();
        let share = (self.runs().1 - self.runs().0).div_ceil(Background::<()>::workers());
        let mut jobs = Vec::new();
        for ((index, finding), agent) in self.findings.iter().enumerate().zip(&agents) {
            let seeds = (0..self.seeds.into()).map(|offset| finding.experiment.scene.seed.wrapping_add(offset));
            let seeds: Vec<u64> = seeds.filter(|&seed| !finding.has(seed)).collect();
            let teams = seeds.chunks(agent.runs_per_group(share));
            jobs.extend(teams.map(|team| (index, team.to_vec())));
        }
        // Seed by seed, so that every agent's band grows together.
        jobs.sort_by_key(|job| job.1[0]);
        let queue = Arc::new(Queue { jobs, ..Queue::default() });
        let worker = |_| {
            let (agents, queue, mut current) = (agents.clone(), queue.clone(), None::<(usize, Vec<_>)>);
            Background::spawn(move || {
                if current.is_none() {
                    current = queue.jobs.get(queue.next.fetch_add(1, Relaxed)).map(|&(index, ref seeds)| {
                        (index, seeds.iter().map(|&seed| Run::new(&agents[index], seed)).collect())
                    });
                }
                let Some((index, runs)) = &mut current else { return Some(()) };
                queue.episodes.fetch_add(Run::advance_together(runs, Run::SLICE), Relaxed);
                for (run, table) in runs.extract_if(.., |(run, _)| run.is_finished()) {
                    queue.hand_in(*index, RunResult::of(&run, &table), table);
                }
                current.take_if(|current| current.1.is_empty());
                None
            })
        };
        let workers = (0..Background::<()>::workers().min(queue.jobs.len())).map(worker).collect();
        let episodes = queue.jobs.iter().map(|job| agents[job.0].settings.episodes * job.1.len() as u64).sum();
        self.work = Some(Work { queue, workers, episodes, last: None, watched: (0.0, 0) });
    }

    /// Gives up the runs under way, and keeps those that have finished.
    pub fn stop(&mut self) {
        self.collect();
        self.work = None;
    }

    /// Lets the work go on at this `time`, in seconds, and says whether any is left.
    pub fn poll(&mut self, time: f64) -> bool {
        self.optima.retain_mut(|(limit, search)| {
            let Some(optimum) = search.poll() else { return true };
            let alike = self.findings.iter_mut().filter(|finding| finding.agent().settings.limit() == *limit);
            alike.for_each(|finding| finding.summary.optimum = Some(optimum));
            false
        });
        if let Some(work) = &mut self.work {
            work.workers.retain_mut(|worker| worker.poll().is_none());
            let now = (time, work.queue.episodes.load(Relaxed));
            // On the web nothing runs while the tab is out of sight, so a long gap says nothing of the pace.
            if let Some(last) = work.last.replace(now).filter(|last| now.0 - last.0 < 2.0) {
                work.watched = (work.watched.0 + now.0 - last.0, work.watched.1 + now.1 - last.1);
            }
        }
        self.collect();
        self.work.take_if(|work| work.workers.is_empty());
        self.is_running() || !self.optima.is_empty()
    }

    fn collect(&mut self) {
        let Some(work) = &self.work else { return };
        for (index, run, table) in work.queue.finished.lock().unwrap_or_else(PoisonError::into_inner).drain(..) {
            self.findings[index].add(run, table);
        }
    }

    pub fn is_running(&self) -> bool {
        self.work.is_some()
    }

    /// How many runs have finished, and how many there are.
    pub fn runs(&self) -> (usize, usize) {
        (
            self.findings.iter().map(|finding| finding.summary.runs.len()).sum(),
            self.findings.len() * self.seeds as usize,
        )
    }

    /// The share of the work under way that is done and, once its pace shows, the seconds left.
    pub fn progress(&self) -> Option<(f32, Option<f64>)> {
        let Work { queue, episodes, watched: (seconds, trained), .. } = self.work.as_ref()?;
        let done = queue.episodes.load(Relaxed);
        let left = (*seconds > 1.0 && *trained > 0).then(|| (episodes - done) as f64 * seconds / *trained as f64);
        Some((done as f32 / *episodes.max(&1) as f32, left))
    }
}

impl Queue {
    /// Of an agent's runs that wait to be collected only the best keeps its table, since they may wait long.
    fn hand_in(&self, index: usize, run: RunResult, table: QTable) {
        let (mut finished, mut table) = (self.finished.lock().unwrap_or_else(PoisonError::into_inner), Some(table));
        if let Some((_, rival, kept)) = finished.iter_mut().find(|other| other.0 == index && other.2.is_some()) {
            *(if run.beats(rival) { kept } else { &mut table }) = None;
        }
        finished.push((index, run, table));
    }
}
