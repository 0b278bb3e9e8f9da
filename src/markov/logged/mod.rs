//! The check for logs: does anything earlier in the episode improve the prediction, given the state and action?
//!
//! A log shows only some histories, and only some facts about them are tried, so it can refute the property but not
//! prove it.

mod chain;
mod combined;
mod confounders;
mod counting;
mod evidence;
mod features;
mod frames;
mod likelihood;
mod memory;
mod past;
mod permutation;
mod power;
mod repairs;
mod search;
mod stacked;

use std::sync::Arc;

pub use confounders::confounders;
pub use evidence::{LoggedHistory, LoggedOffender, LoggedStep, LoggedWitness};
pub use features::{log_features, observe_log};
pub use memory::{HeldOut, MAX_LOG_STATES, MemoryReport, USUAL_LOG_STATES, WhichMemory, find_memory, report_memory};

use serde::{Deserialize, Serialize};

use super::{Affects, Frames, Verdict};
use crate::{
    learn::{
        MAX_EPISODES, Process, Settings,
        replay::{Log, Recorder, UnusedColumn},
    },
    mdp::Memory,
    task::{Meter, Task},
};
use chain::Chain;
use combined::Test;
use counting::BATCH;
use evidence::Evidence;
use search::Search;
use stacked::Stacked;

/// At most this share of Markov logs are wrongly called not Markov.
pub const LEVEL: f64 = 0.01;
/// Smaller p-values are reported as this one, since neither test is exact that far out.
pub const LEAST_P_VALUE: f64 = 0.001;
/// How many rows are recorded to check a world that has no finite model.
pub const RECORDED_ROWS: u64 = 400_000;

/// What the check of a log found.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct LogReport {
    /// Not Markov, no evidence, or too little data.
    pub verdict: Verdict,
    /// Why there is too little data.
    pub reason: Option<String>,
    /// The rows of the log.
    pub rows: usize,
    /// Those that were tested: they follow another, in a state and action with enough such rows.
    pub tested: usize,
    /// At most how often a Markov log would look this far from it.
    pub p_value: Option<f64>,
    /// How many shuffles the test of the previous step took: none if there was no doubt without it.
    pub shuffles: u32,
    /// The aspects for which there is evidence on their own.
    pub affects: Affects,
    /// The fact about the past that predicts best, such as "the action 2 steps back".
    pub past: Option<String>,
    /// The states in which it matters most, worst first.
    pub offenders: Vec<LoggedOffender>,
    /// An example.
    pub witness: Option<LoggedWitness>,
    /// How many of the log's states, stacked, remove the dependence.
    pub frames: Option<Frames>,
    /// The smallest sets of unused columns that do.
    pub repairs: Vec<Vec<UnusedColumn>>,
    /// A memory that does, if a short search found one.
    pub memory: Option<Memory>,
}

/// How much a check looks for.
#[derive(Clone, Copy, PartialEq)]
enum Seek {
    Evidence,
    /// Also columns and frames that remove the dependence.
    Repairs,
    /// Also a memory.
    Memory,
}

/// Begins the check of `log`, with its latest `frames` states taken together as the state.
pub fn check_log(log: Arc<Log>, frames: usize) -> Task<LogReport> {
    let seek = if frames == 1 && log.coding.memory.is_none() { Seek::Memory } else { Seek::Repairs };
    Task::new(move |meter| async move { run(&log, frames, seek, &meter).await })
}

/// The first rows of a log, kept for a short test that looks for no repair.
pub struct QuickCheck(Log);

impl QuickCheck {
    /// The most rows that are tested.
    const ROWS: usize = 20_000;
    /// A clue with so many nats leaves no doubt, whatever its weight, so the search stops there.
    const DECISIVE: f64 = 50.0;

    /// Copies what the test needs of `log`.
    pub fn of(log: &Log) -> Self {
        let rows = log.rows[..log.rows.len().min(Self::ROWS)].to_vec();
        Self(Log { rows, has_episodes: log.has_episodes, ..log.without_rows() })
    }

    /// Whether the rows leave no doubt that the state is not Markov.
    pub async fn refutes(mut self, meter: &Meter) -> bool {
        self.0.keep_testable_rows();
        let Ok(chain) = Chain::new(&self.0, meter).await else { return false };
        Search::new(&Stacked::new(&chain, 1, meter).await, Self::DECISIVE, meter).await.leaves_no_doubt()
    }
}

/// Begins to record `process` under random `actions`, in episodes as long as `settings` allow, and to check that log.
pub fn check_recorded(process: Arc<Process>, actions: &[String], settings: Settings, seed: u64) -> Task<LogReport> {
    let settings = Settings { episodes: MAX_EPISODES, max_steps: settings.max_steps, ..Settings::default() };
    let mut recorder = Recorder::new(process, actions, Recorder::at_random(settings), seed, RECORDED_ROWS);
    Task::new(move |meter| async move {
        while !recorder.advance(BATCH as u64) {
            meter.spend(20 * BATCH).await;
        }
        run(&recorder.log, 1, Seek::Repairs, &meter).await
    })
}

async fn run(log: &Log, frames: usize, seek: Seek, meter: &Meter) -> LogReport {
    let untested = LogReport {
        verdict: Verdict::TooLittleData,
        reason: None,
        rows: log.rows.len(),
        tested: 0,
        p_value: None,
        shuffles: 0,
        affects: Affects::default(),
        past: None,
        offenders: Vec::new(),
        witness: None,
        frames: None,
        repairs: Vec::new(),
        memory: None,
    };
    let chain = match Chain::new(log, meter).await {
        Ok(chain) => chain,
        Err(disorder) => return LogReport { reason: Some(disorder.cause), ..untested },
    };
    let test = Test::new(Stacked::new(&chain, frames, meter).await, f64::INFINITY, meter).await;
    let tested = test.power.shuffled();
    // Evidence in a few rows refutes the property, but its absence says nothing of the many that could show none.
    if let Some(reason) = test.power.shortage().filter(|_| test.p_value > LEVEL) {
        return LogReport { reason: Some(reason), tested, ..untested };
    }
    let shuffles = test.permutation.map_or(0, |finding| finding.shuffles);
    let report = LogReport { tested, p_value: Some(test.p_value), shuffles, ..untested };
    if test.p_value > LEVEL {
        return LogReport { verdict: Verdict::NoEvidence, ..report };
    }
    let affects = test.affects(meter).await;
    let (past, offenders, witness) = match Evidence::strongest(&test, meter).await {
        Some(it) => (Some(it.past.name(&chain)), it.offenders(), it.witness(affects, meter).await),
        None => Default::default(),
    };
    let report = LogReport { verdict: Verdict::NotMarkov, affects, past, offenders, witness, ..report };
    if seek == Seek::Evidence {
        return report;
    }
    let repairs = repairs::repairs(&test, meter).await;
    let memory = if seek == Seek::Memory { repairs::memory(&test, meter).await } else { None };
    let frames = Some(frames::enough_frames(test, meter).await);
    LogReport { frames, repairs, memory, ..report }
}
