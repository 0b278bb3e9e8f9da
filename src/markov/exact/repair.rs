//! The smallest changes that make an observation Markov.

use foldhash::fast::FixedState;
use indexmap::IndexSet;
use serde::{Deserialize, Serialize};

use super::{
    belief::{Belief, Perception},
    search::is_markov,
};
use crate::{
    markov::Frames,
    mdp::{MAX_FRAMES, Observed, Observer},
    task::Meter,
};

/// The work allowed for trying one repair.
const TRIAL: u64 = 10_000_000;
/// The work after which no further set of features is tried.
const ALL_TRIALS: u64 = 30_000_000;
/// How many pairs of histories are followed in step, to rule out stacks of frames without searching them.
const PAIRS: usize = 128;

/// What would make an observation Markov. Each repair listed is proved to.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Repairs {
    /// The smallest sets of features to add. Any one set is enough.
    pub features: Vec<Vec<usize>>,
    /// Whether every set up to that size was decided. If not, a smaller one may exist.
    pub exhaustive: bool,
    /// How many frames of the same features would do instead.
    pub frames: Frames,
}

impl Repairs {
    /// `observer` with one set of features `added`.
    pub fn widen(observer: &Observer, added: &[usize]) -> Observer {
        let mut features = [&observer.features, added].concat();
        features.sort_unstable();
        Observer { features, ..observer.clone() }
    }

    /// Repairs a stack of so many `frames`, each a `frame`, under which the beliefs of a `witness` predict differently.
    pub(super) async fn find(frame: &Observed, frames: usize, witness: [Belief; 2], meter: &Meter) -> Self {
        let (features, exhaustive) = by_features(frame, frames, meter).await;
        Self { features, exhaustive, frames: by_frames(&Perception::of(frame), frames, witness, meter).await }
    }
}

/// A further feature can spoil a Markov observation, since it must be predicted too. So every set has to be tried.
async fn by_features(frame: &Observed, frames: usize, meter: &Meter) -> (Vec<Vec<usize>>, bool) {
    let mut hidden = frame.world.description.observable_features();
    hidden.retain(|feature| !frame.observer.features.contains(feature));
    let (begun, mut exhaustive, mut found) = (meter.spent(), true, Vec::new());
    let mut sets = vec![Vec::new()];
    while found.is_empty() && !sets.is_empty() {
        let smaller = std::mem::take(&mut sets);
        for set in &smaller {
            for &feature in hidden.iter().filter(|&feature| set.last() < Some(feature)) {
                if meter.spent() - begun > ALL_TRIALS {
                    if found.is_empty() && repairs(frame, &hidden, frames, meter).await == Some(true) {
                        found.push(hidden.clone());
                    }
                    return (found, false);
                }
                let set = [set, &[feature][..]].concat();
                match repairs(frame, &set, frames, meter).await {
                    Some(true) => found.push(set.clone()),
                    Some(false) => {}
                    None => exhaustive = false,
                }
                sets.push(set);
            }
        }
    }
    (found, exhaustive)
}

/// Whether `frame` becomes Markov once it also shows the `added` features.
async fn repairs(frame: &Observed, added: &[usize], frames: usize, meter: &Meter) -> Option<bool> {
    let mut wider = Perception::of(frame);
    for &feature in added {
        let mut sights = IndexSet::<_, FixedState>::default();
        for (state, sight) in wider.sights.iter_mut().enumerate() {
            *sight = sights.insert_full((*sight, frame.world.features(frame.state(state as u32))[feature])).0 as u32;
            meter.spend(4).await;
        }
    }
    is_markov(&wider, frames, TRIAL, meter).await
}

async fn by_frames(perception: &Perception, frames: usize, witness: [Belief; 2], meter: &Meter) -> Frames {
    for more in ruled_out(perception, frames, witness, meter).await + 1..=MAX_FRAMES {
        match is_markov(perception, more, TRIAL, meter).await {
            Some(true) => return Frames::Enough(more),
            Some(false) => {}
            None => return Frames::MoreThan(more - 1),
        }
    }
    Frames::Never
}

/// The most frames that `witness` still refutes if both its histories are extended by the same observations. Searching
/// stacks takes exponential time, and this usually rules them all out at once. In a maze, for example, walking into a
/// wall fills any stack with equal frames.
async fn ruled_out(perception: &Perception, frames: usize, witness: [Belief; 2], meter: &Meter) -> usize {
    let (mut pairs, mut refuted, begun) = (vec![witness], frames, meter.spent());
    for shared in frames..=MAX_FRAMES {
        let mut next: Vec<[Belief; 2]> = Vec::new();
        for pair in &pairs {
            for action in perception.world.legal(pair[0][0].0).iter() {
                let [one, other] = pair.each_ref().map(|belief| perception.forecast(belief, action));
                if one.difference(&other).gap > 0.0 {
                    refuted = shared;
                }
                let others: Vec<(u32, Belief)> = other.branches().map(|it| (it.0.sight, it.1.collect())).collect();
                for (signal, belief) in one.branches() {
                    let Ok(twin) = others.binary_search_by_key(&signal.sight, |other| other.0) else { continue };
                    let pair = [belief.collect(), others[twin].1.clone()];
                    if next.len() < PAIRS && pair[0] != pair[1] && !next.contains(&pair) {
                        next.push(pair);
                    }
                }
                meter.spend(4 * (one.cost() + other.cost()) + next.len()).await;
                if meter.spent() - begun > TRIAL {
                    return refuted;
                }
            }
        }
        pairs = next;
    }
    refuted
}
