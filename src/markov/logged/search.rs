//! The search of the whole episode for a fact about the past that predicts the outcome.
//!
//! Each fact has a share of a total weight of 1, and the weighted sum of their likelihood ratios obeys the same bound as
//! one ratio. So trying more facts raises no more false alarms.

use super::{
    LEAST_P_VALUE,
    chain::Chain,
    counting::span,
    likelihood::{Outcomes, log_sum},
    past::{Part, Past},
    stacked::Stacked,
};
use crate::{markov::Aspect, mdp::MAX_FRAMES, task::Meter};

/// The search's share of the level. Its p-values fall so fast with the evidence that a small share costs it little.
pub const SEARCH_SHARE: f64 = 0.2;
/// The work that decides how many facts are tried, so that a short log is searched further than a long one.
const BUDGET: usize = 120_000_000;
/// The fewest and the most steps back at which each part is tried.
const STEPS_BACK: [usize; 2] = [10, 64];
/// The fewest and the most states, and also actions, of which it is asked whether they occurred earlier.
const EVENTS: [usize; 2] = [24, 1024];
/// The parts that are tried together, over the fewest to the most of the latest steps.
const SEQUENCES: [(&[Part], u32, u32); 3] =
    [(&[Part::State], 2, MAX_FRAMES as u32 - 1), (&[Part::Action], 2, 4), (&[Part::State, Part::Action], 1, 3)];

/// A fact about the past, and how well it predicts one aspect of the outcome.
#[derive(Clone, Copy)]
pub struct Clue {
    pub past: Past,
    pub aspect: Aspect,
    /// The logarithm of its likelihood ratio.
    pub nats: f64,
    /// The same, with its weight.
    weighted: f64,
}

/// Every fact that was tried, on every aspect.
pub struct Search(Vec<Clue>);

impl Search {
    /// Tries the facts that `stacked` does not show, and stops early at one with more nats than are `enough`.
    pub async fn new(stacked: &Stacked<'_>, enough: f64, meter: &Meter) -> Self {
        let (chain, mut aspects) = (stacked.chain, Vec::new());
        for aspect in Aspect::ALL {
            let outcomes = stacked.outcomes(aspect, meter).await;
            aspects.extend((outcomes.work() > 0).then_some((aspect, outcomes)));
        }
        let mut clues = Vec::new();
        if aspects.is_empty() {
            return Self(clues);
        }
        let work = chain.ages.len() + aspects.iter().map(|it| &it.1).map(Outcomes::work).sum::<usize>();
        for (past, weight) in candidates(chain, BUDGET / work).into_iter().filter(|it| !it.0.is_within(stacked.frames))
        {
            let numbers = past.numbers(chain, meter).await;
            for (aspect, outcomes) in &aspects {
                let nats = outcomes.evidence(&numbers, meter).await;
                let weighted = nats + libm::log(weight / aspects.len() as f64);
                clues.push(Clue { past, aspect: *aspect, nats, weighted });
            }
            if clues.iter().rev().take(aspects.len()).any(|clue| clue.nats > enough) {
                break;
            }
        }
        Self(clues)
    }

    /// A bound on how often a Markov log gives this much evidence, about one `aspect` or about any.
    pub fn p_value(&self, aspect: Option<Aspect>) -> f64 {
        let clues = self.0.iter().filter(|clue| aspect.is_none_or(|aspect| aspect == clue.aspect));
        libm::exp(-log_sum(&Vec::from_iter(clues.map(|clue| clue.weighted)))).min(1.0)
    }

    /// Whether it refutes the property so clearly that no other test could lower the reported p-value.
    pub fn leaves_no_doubt(&self) -> bool {
        self.p_value(None) / SEARCH_SHARE <= LEAST_P_VALUE
    }

    /// The strongest clue.
    pub fn best(&self) -> Option<Clue> {
        strongest(self.0.iter())
    }

    /// The clue to show: a simpler one than the strongest, if that has much of its evidence.
    pub fn plainest(&self) -> Option<Clue> {
        let best = self.best()?;
        let with_share = |share: f64| self.0.iter().filter(move |clue| clue.nats >= share * best.nats);
        let is_sequence = |clue: &Clue| matches!(clue.past, Past::Latest(..));
        // Any fact about an old step also tells that the episode has lasted so long, which may be all that matters.
        let length = strongest(with_share(0.8).filter(|clue| matches!(clue.past, Past::Lasted(_))));
        // A sequence of steps is hard to read, so the latest step that tells a good part of it takes its place.
        let part = with_share(0.33).find(|clue| is_sequence(&best) && !is_sequence(clue));
        length.or(part.copied()).or(Some(best))
    }
}

/// Of equals it takes the first, so that a state is named before an action or reward that only reflects it.
fn strongest<'a>(clues: impl Iterator<Item = &'a Clue>) -> Option<Clue> {
    clues.min_by(|a, b| b.weighted.total_cmp(&a.weighted)).copied()
}

/// Roughly as many facts as are `affordable`, with weights that sum to at most 1. Simple and recent ones weigh most.
fn candidates(chain: &Chain, affordable: usize) -> Vec<(Past, f64)> {
    let parts: Vec<Part> = Part::ALL.into_iter().filter(|part| part.varies(chain)).collect();
    let (oldest, each) = (span(&chain.ages).saturating_sub(1) as u32, 1.0 / parts.len() as f64);
    let furthest = oldest.min((affordable / 4).clamp(STEPS_BACK[0], STEPS_BACK[1]) as u32);
    // These sum to 1 over all ranks from 1.
    let by_rank = |rank: u32| 1.0 / f64::from(rank) / f64::from(rank + 1);

    let mut facts = Vec::new();
    for steps in 1..=furthest {
        facts.extend(parts.iter().map(|&part| (Past::Back(part, steps), 0.45 * each * by_rank(steps))));
    }
    facts.extend(parts.iter().map(|&part| (Past::First(part), 0.12 * each)));
    for &part in &parts {
        let events = part.events(chain);
        let weight = 0.2 * each / events.len() as f64;
        let tried = events.into_iter().take(affordable.clamp(EVENTS[0], EVENTS[1]));
        facts.extend(tried.map(|event| (Past::Ever(part, event), weight)));
    }
    for (together, fewest, most) in SEQUENCES.into_iter().filter(|it| it.0.iter().all(|part| parts.contains(part))) {
        let lengths = (fewest..=most.min(oldest)).zip(1..);
        facts.extend(lengths.map(|(steps, rank)| (Past::Latest(together, steps), 0.03 * by_rank(rank))));
    }
    // The longest episodes are tried exactly, because that is where a time limit falls.
    let long = std::iter::successors(Some(oldest), |steps| Some(steps / 2)).take_while(|&steps| steps > furthest);
    let lengths: Vec<u32> = (1..=furthest).chain(long).collect();
    facts
        .extend(lengths.iter().map(|&steps| (Past::Lasted(steps), 0.1 * by_rank(steps) + 0.04 / lengths.len() as f64)));
    facts
}
