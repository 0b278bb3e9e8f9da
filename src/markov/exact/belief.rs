//! What a history tells about the world's hidden state, and what that predicts.

use std::{cmp::Ordering, sync::Arc};

use crate::{
    markov::{Affects, Aspect},
    mdp::{Model, Observed, Outcome},
};

/// Two numbers closer than this share of the larger are the same but for rounding.
pub const ROUNDING: f64 = 1e-9;
/// A probability below this is dropped, long before it would lose digits.
const VANISHING: f64 = 1e-200;

/// The probability of each state that the world may be in, by rising state.
pub type Belief = Vec<(u32, f64)>;

/// A world, and what each of its states shows in one frame. For an agent with a memory, these states are its nodes.
#[derive(Clone)]
pub struct Perception {
    pub world: Arc<Model>,
    /// For each state, a number that it shares with the states that look the same.
    pub sights: Vec<u32>,
}

/// All that the agent learns from one step.
#[derive(Clone, Copy, Debug, Default, PartialEq, PartialOrd)]
pub struct Signal {
    pub sight: u32,
    pub reward: f64,
    pub ended: bool,
}

/// What may follow one action: each signal and next state with its probability, in order.
#[derive(Default)]
pub struct Forecast(Vec<(Signal, u32, f64)>);

/// How two forecasts differ.
#[derive(Clone, Copy, Default)]
pub struct Difference {
    /// The total variation distance between their signals: 0 if they agree, 1 if they share none.
    pub gap: f64,
    pub affects: Affects,
}

impl Perception {
    /// The nodes of an agent that sees one `frame`.
    pub fn of(frame: &Observed) -> Self {
        let nodes = 0..frame.nodes.states() as u32;
        Self { world: frame.nodes.clone(), sights: nodes.map(|node| frame.observation(node)).collect() }
    }

    pub fn signal(&self, outcome: &Outcome<u32>) -> Signal {
        // Adding zero turns −0 into 0.
        Signal { sight: self.sights[outcome.next as usize], reward: outcome.reward + 0.0, ended: outcome.ended }
    }

    /// The starts, as if they followed a step.
    pub fn opening(&self) -> Forecast {
        let signal = |state: u32| Signal { sight: self.sights[state as usize], ..Signal::default() };
        let mut forecast = Forecast(self.world.starts().map(|(share, state)| (signal(state), state, share)).collect());
        forecast.tidy();
        forecast
    }

    pub fn forecast(&self, belief: &[(u32, f64)], action: usize) -> Forecast {
        let mut forecast = Forecast::default();
        self.forecast_into(belief, action, &mut forecast);
        forecast
    }

    /// Like [`Self::forecast`], reusing the memory of an old one.
    pub fn forecast_into(&self, belief: &[(u32, f64)], action: usize, forecast: &mut Forecast) {
        forecast.0.clear();
        for &(state, share) in belief {
            let outcomes = self.world.outcomes(state, action).iter();
            forecast.0.extend(outcomes.map(|it| (self.signal(it), it.next, share * it.probability)));
        }
        forecast.tidy();
    }
}

impl Forecast {
    fn tidy(&mut self) {
        self.0.retain(|entry| entry.2 > VANISHING);
        self.0.sort_by(|a, b| order(&(a.0, a.1), &(b.0, b.1)));
        self.0.dedup_by(|later, kept| {
            let same = (later.0, later.1) == (kept.0, kept.1);
            kept.2 += if same { later.2 } else { 0.0 };
            same
        });
    }

    /// The work that it took.
    pub fn cost(&self) -> usize {
        4 + 4 * self.0.len()
    }

    /// Each signal after which the episode goes on, with the belief that it leaves.
    pub fn branches(&self) -> impl Iterator<Item = (Signal, impl Iterator<Item = (u32, f64)>)> {
        self.0.chunk_by(|a, b| a.0 == b.0).filter(|group| !group[0].0.ended).map(|group| {
            let total: f64 = group.iter().map(|entry| entry.2).sum();
            (group[0].0, group.iter().map(move |entry| (entry.1, entry.2 / total)))
        })
    }

    /// The probability that the episode goes on.
    pub fn going_on(&self) -> f64 {
        self.0.iter().filter(|entry| !entry.0.ended).map(|entry| entry.2).sum()
    }

    /// Each signal of either forecast, with its probability in both.
    pub fn beside(&self, other: &Self) -> Vec<(Signal, [f64; 2])> {
        let own = self.0.iter().map(|entry| (entry.0, [entry.2, 0.0]));
        totals(own.chain(other.0.iter().map(|entry| (entry.0, [0.0, entry.2]))))
    }

    pub fn difference(&self, other: &Self) -> Difference {
        let joint = self.beside(other);
        let gap = distance(&joint);
        if gap == 0.0 {
            return Difference::default();
        }
        let going = [self.going_on(), other.going_on()];
        let differs = |aspect: &Aspect| match aspect {
            Aspect::Observation if going.contains(&0.0) => false,
            Aspect::Observation => {
                let next = joint.iter().filter(|entry| !entry.0.ended);
                distance(&totals(next.map(|(signal, [a, b])| (signal.sight, [a / going[0], b / going[1]])))) > 0.0
            }
            Aspect::Reward => distance(&totals(joint.iter().map(|entry| (entry.0.reward, entry.1)))) > 0.0,
            Aspect::End => distance(&totals(joint.iter().map(|entry| (entry.0.ended, entry.1)))) > 0.0,
        };
        Difference { gap, affects: Aspect::ALL.into_iter().filter(differs).collect() }
    }
}

/// Rewards are never NaN, so the order is total.
pub fn order<T: PartialOrd>(a: &T, b: &T) -> Ordering {
    a.partial_cmp(b).unwrap_or(Ordering::Equal)
}

/// The sums of the `entries` that share a key.
fn totals<K: PartialOrd>(entries: impl Iterator<Item = (K, [f64; 2])>) -> Vec<(K, [f64; 2])> {
    let mut entries: Vec<_> = entries.collect();
    entries.sort_by(|a, b| order(&a.0, &b.0));
    entries.dedup_by(|later, kept| {
        let same = later.0 == kept.0;
        if same {
            kept.1 = [kept.1[0] + later.1[0], kept.1[1] + later.1[1]];
        }
        same
    });
    entries
}

/// The total variation distance, leaving out what rounding or a dropped probability could explain.
fn distance<K>(entries: &[(K, [f64; 2])]) -> f64 {
    let gaps = entries.iter().map(|&(_, [a, b])| ((a - b).abs(), ROUNDING * a.max(b) + VANISHING.sqrt()));
    gaps.filter(|(gap, noise)| gap > noise).map(|(gap, _)| gap / 2.0).sum()
}
