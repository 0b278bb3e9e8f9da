//! The check for logs: does the previous step improve the prediction, given the state and action?
//!
//! A log shows only some histories, and this looks only one step back, so it can refute the property but not prove it.

mod chain;
mod evidence;
mod features;
mod permutation;
mod stacked;

use std::sync::Arc;

pub use evidence::{LoggedOffender, LoggedWitness, Past};
pub use features::{log_features, observe_log};

use super::{Affects, Aspect, Frames, Sliced, Verdict, sliced::Meter};
use crate::{
    learn::{
        MAX_EPISODES, Process, Settings,
        replay::{Log, Recorder},
    },
    mdp::MAX_FRAMES,
};
use chain::{BATCH, Chain, number};
use permutation::{Effort, Finding, Grains, Tables};
use stacked::Stacked;

/// The share of Markov logs that are wrongly called not Markov.
pub const LEVEL: f64 = 0.01;
/// How many rows are recorded to check a world that has no finite model.
pub const RECORDED_ROWS: u64 = 400_000;

/// What the check of a log found.
#[derive(Clone, Debug, PartialEq)]
pub struct LogReport {
    /// Not Markov, no evidence, or too little data.
    pub verdict: Verdict,
    /// Why there is too little data.
    pub reason: Option<String>,
    /// The rows of the log.
    pub rows: usize,
    /// Those that were tested: they follow another, in a state and action with enough such rows.
    pub tested: usize,
    /// How often a Markov log would look at least this far from it.
    pub p_value: Option<f64>,
    /// How many shuffles that rests on. It cannot be below 1 / (shuffles + 1).
    pub shuffles: u32,
    /// The aspects for which there is evidence on their own.
    pub affects: Affects,
    /// The states that offend most, worst first.
    pub offenders: Vec<LoggedOffender>,
    /// An example.
    pub witness: Option<LoggedWitness>,
    /// How many of the log's states, stacked, leave no evidence.
    pub frames: Option<Frames>,
}

/// Begins the check of `log`, with its latest `frames` states taken together as the state.
pub fn check_log(log: Arc<Log>, frames: usize) -> Sliced<LogReport> {
    Sliced::new(move |meter| async move { run(&log, frames, &meter).await })
}

/// Begins to record `process` under random `actions`, in episodes as long as `settings` allow, and to check that log.
pub fn check_recorded(process: Arc<Process>, actions: &[String], settings: Settings, seed: u64) -> Sliced<LogReport> {
    let settings = Settings { episodes: MAX_EPISODES, max_steps: settings.max_steps, ..Settings::default() };
    let mut recorder = Recorder::new(process, actions, Recorder::at_random(settings), seed, RECORDED_ROWS);
    Sliced::new(move |meter| async move {
        while !recorder.advance(BATCH as u64) {
            meter.spend(20 * BATCH).await;
        }
        run(&recorder.log, 1, &meter).await
    })
}

async fn run(log: &Log, frames: usize, meter: &Meter) -> LogReport {
    let untested = |reason: String, tested: usize| LogReport {
        verdict: Verdict::TooLittleData,
        reason: Some(reason),
        rows: log.rows.len(),
        tested,
        p_value: None,
        shuffles: 0,
        affects: Affects::default(),
        offenders: Vec::new(),
        witness: None,
        frames: None,
    };
    let chain = match Chain::new(log, meter).await {
        Ok(chain) => chain,
        Err(disorder) => return untested(disorder.cause, 0),
    };
    let mut stacked = Stacked::new(log, &chain);
    while stacked.frames < frames {
        stacked.deepen(meter).await;
    }
    let outcomes = log.rows.iter().zip(&chain.rewards).map(|(row, reward)| (row.next, reward, row.ended));
    let (outcomes, pasts) = (number(outcomes, meter).await, stacked.pasts(meter).await);
    let nexts = number(log.rows.iter().map(|row| (row.next, row.ended)), meter).await;
    let (pasts, outcomes) = ([&*pasts[0], &pasts[1]], [&*nexts, &outcomes]);
    let mut tables = Tables::new(stacked.chained(), &stacked.strata, pasts, outcomes, meter).await;
    let Finding { p_value, shuffles } = tables.test(Effort::PValue, meter).await;
    // Evidence in a few rows refutes the property, but its absence says nothing of the many that were not tested.
    if let Some(reason) = stacked.shortage(&tables).filter(|_| p_value > LEVEL) {
        return untested(reason, tables.tested);
    }
    let report = LogReport { reason: None, p_value: Some(p_value), shuffles, ..untested(String::new(), tables.tested) };
    if p_value > LEVEL {
        return LogReport { verdict: Verdict::NoEvidence, ..report };
    }
    LogReport {
        verdict: Verdict::NotMarkov,
        affects: affects(&stacked, pasts, meter).await,
        offenders: evidence::offenders(log, &tables),
        witness: evidence::witness(&stacked, &tables, [pasts[1], outcomes[1]], meter).await,
        frames: Some(enough_frames(stacked, outcomes, meter).await),
        ..report
    }
}

async fn affects(stacked: &Stacked<'_>, pasts: Grains<'_>, meter: &Meter) -> Affects {
    let (rows, mut found) = (&stacked.log.rows, Vec::new());
    for aspect in Aspect::ALL {
        let mut items = stacked.chained();
        items.retain(|&row| aspect != Aspect::Observation || !rows[row as usize].ended);
        let outcomes: Vec<u32> = match aspect {
            Aspect::Observation => rows.iter().map(|row| row.next).collect(),
            Aspect::Reward => stacked.chain.rewards.iter().map(|&class| class.into()).collect(),
            Aspect::End => rows.iter().map(|row| row.ended.into()).collect(),
        };
        let mut tables = Tables::new(items, &stacked.strata, pasts, [&outcomes; 2].map(Vec::as_slice), meter).await;
        if tables.test(Effort::Verdict, meter).await.p_value <= LEVEL {
            found.push(aspect);
        }
    }
    found.into_iter().collect()
}

async fn enough_frames(mut stacked: Stacked<'_>, outcomes: Grains<'_>, meter: &Meter) -> Frames {
    while stacked.frames < MAX_FRAMES {
        stacked.deepen(meter).await;
        let [coarse, fine] = stacked.pasts(meter).await;
        let mut tables = Tables::new(stacked.chained(), &stacked.strata, [&coarse, &fine], outcomes, meter).await;
        if tables.test(Effort::Verdict, meter).await.p_value > LEVEL {
            let is_thin = stacked.shortage(&tables).is_some();
            return if is_thin { Frames::MoreThan(stacked.frames - 1) } else { Frames::Enough(stacked.frames) };
        }
    }
    Frames::Never
}
