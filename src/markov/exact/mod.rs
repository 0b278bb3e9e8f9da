//! The exact check, for finite worlds: does any history change what an observation and an action predict?
//!
//! A history is all that the agent has seen, done and been paid since the start. Limits are no part of it.

mod basis;
mod belief;
mod repair;
mod search;
mod witness;

use std::sync::Arc;

pub use repair::Repairs;
pub use witness::{History, Move, Witness};

use serde::{Deserialize, Serialize};

use super::{Affects, Verdict};
use crate::{
    mdp::{Model, Observed, Observer},
    task::{Meter, Task},
};
use belief::Perception;
use search::{BLANK, Budget, Search, states_agree};

/// Once a conflict is found, the search only completes the list of offenders, so its budget is smaller.
const BUDGET: Budget = Budget { undecided: 100_000_000, refuted: 15_000_000 };

/// What the exact check found.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Report {
    /// Markov, not Markov, or too large.
    pub verdict: Verdict,
    /// What history predicts.
    pub affects: Affects,
    /// The clearest witness, then one for each aspect that the earlier ones do not show.
    pub witnesses: Vec<Witness>,
    /// The observations at which history matters, those where it matters most first.
    pub offenders: Vec<Offender>,
    /// How many observations the search met. It is 0 if there was no need to search.
    pub observations: usize,
    /// Whether the search got to its end. If not, there may be more `offenders` and `affects`.
    pub complete: bool,
    /// Whether the actions on offer tell apart states that the observed features do not.
    pub actions_tell: bool,
    /// What would help, if the verdict is not Markov.
    pub repairs: Option<Repairs>,
}

/// An observation at which history changes a prediction.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Offender {
    /// How it reads, without any noise.
    pub observation: String,
    /// The world's states behind it.
    pub states: Vec<u32>,
    /// What history predicts here.
    pub affects: Affects,
    /// The largest total variation distance found between two predictions, from 0 to 1.
    pub gap: f64,
}

/// Begins the exact check of `observed`.
pub fn check(observed: &Observed) -> Task<Report> {
    // The noise is independent of all else, so it cannot change a verdict.
    let (world, observer) = (observed.world.clone(), Observer { noise: false, ..observed.observer.clone() });
    Task::new(|meter| run(world, observer, meter))
}

/// The verdict alone, for an agent that sees one `frame`. `None` if the search is too large.
pub(super) async fn is_markov(frame: &Observed, meter: &Meter) -> Option<bool> {
    search::is_markov(&Perception::of(frame), 1, BUDGET.undecided, meter).await
}

async fn run(world: Arc<Model>, observer: Observer, meter: Meter) -> Report {
    let mut report = Report {
        verdict: Verdict::TooLarge,
        affects: Affects::default(),
        witnesses: Vec::new(),
        offenders: Vec::new(),
        observations: 0,
        complete: false,
        actions_tell: false,
        repairs: None,
    };
    let Ok(frame) = Observed::new(world, Observer { frames: 1, ..observer.clone() }) else { return report };
    let perception = Perception::of(&frame);
    report.actions_tell = (1..frame.rows() as u32)
        .any(|row| frame.values(row - 1) == frame.values(row) && frame.legal(row - 1) != frame.legal(row));
    meter.spend(40 * perception.sights.len()).await;
    if states_agree(&perception, &meter).await {
        return Report { verdict: Verdict::Markov, complete: true, ..report };
    }

    let mut search = Search::new(&perception, observer.frames);
    report.complete = search.run(&meter, BUDGET).await;
    report.observations = search.observations.len();
    let clearest = witness::clearest(&search);
    let Some(first) = clearest.first() else {
        return Report { verdict: if report.complete { Verdict::Markov } else { Verdict::TooLarge }, ..report };
    };

    let label = |prefix: u32| {
        let stack = search.observations.get_index(search.prefixes[prefix as usize].observation as usize);
        let sights = stack.into_iter().flat_map(|(stack, _)| &stack[..observer.frames]);
        observer.label(sights.map(|&sight| (sight != BLANK).then(|| (frame.label(sight), 0))))
    };
    let witnesses = clearest.iter().filter_map(|&it| Witness::new(&search, &frame, it, label(it.prefixes[0])));
    Report {
        verdict: Verdict::NotMarkov,
        affects: search.affects(),
        witnesses: witnesses.collect(),
        offenders: offenders(&search, &frame, label, &meter).await,
        repairs: Some(
            Repairs::find(&frame, observer.frames, first.prefixes.map(|it| search.belief(it).to_vec()), &meter).await,
        ),
        ..report
    }
}

/// `label` names the observation that a prefix reaches.
async fn offenders(
    search: &Search<'_>,
    frame: &Observed,
    label: impl Fn(u32) -> String,
    meter: &Meter,
) -> Vec<Offender> {
    let mut found: Vec<Option<Offender>> = vec![None; search.observations.len()];
    for conflict in &search.conflicts {
        let prefix = conflict.prefixes[0];
        let offender = found[search.prefixes[prefix as usize].observation as usize].get_or_insert_with(|| Offender {
            observation: label(prefix),
            states: Vec::new(),
            affects: Affects::default(),
            gap: 0.0,
        });
        offender.affects = offender.affects.union(conflict.difference.affects);
        offender.gap = offender.gap.max(conflict.difference.gap);
        meter.spend(30).await;
    }
    for (prefix, index) in search.prefixes.iter().zip(0..) {
        if let Some(offender) = &mut found[prefix.observation as usize] {
            offender.states.extend(search.belief(index).iter().map(|entry| frame.state(entry.0)));
        }
    }
    let mut offenders: Vec<Offender> = found.into_iter().flatten().collect();
    for offender in &mut offenders {
        offender.states.sort_unstable();
        offender.states.dedup();
        meter.spend(4 * offender.states.len()).await;
    }
    offenders.sort_by(|a, b| b.gap.total_cmp(&a.gap));
    offenders
}
