//! The exact check against brute force, on random small worlds.

use std::collections::{BTreeMap, BTreeSet};

use markov_lab::{
    markov::{Frames, Repairs, Verdict},
    mdp::{Description, Feature, Finite, Model, Observed, Outcome, Rule, Words},
};
use proptest::{collection::vec, prelude::*, test_runner::RngSeed};

use crate::*;

/// A world in which each outcome listed for an action is equally likely.
#[derive(Clone, Debug)]
pub struct Small {
    features: Vec<[u32; 2]>,
    /// By state and action: next state, reward and end.
    outcomes: Vec<Vec<Vec<(usize, u8, bool)>>>,
    starts: usize,
}

impl Rule for Small {
    type State = usize;

    fn describe(&self) -> Description {
        let features = ["a", "b"].map(|name| Feature::new(name, 0..2)).into_iter().chain([Feature::new("id", 0..4)]);
        let words = Some(Words { successes: "wins", failures: "losses" });
        Description { words, ..Description::new(["x", "y"], features.collect()) }
    }

    fn outcomes(&self, state: usize, action: usize) -> Vec<Outcome<usize>> {
        let listed = &self.outcomes[state][action];
        let outcome = |&(next, reward, ended): &(usize, u8, bool)| Outcome {
            probability: 1.0 / listed.len() as f64,
            next,
            reward: f64::from(reward) - 0.25,
            ended,
            scored: reward == 1,
        };
        listed.iter().map(outcome).collect()
    }
}

impl Finite for Small {
    fn starts(&self) -> Vec<(f64, usize)> {
        (0..self.starts).map(|state| (1.0, state)).collect()
    }

    fn features(&self, state: usize) -> Vec<u32> {
        vec![self.features[state][0], self.features[state][1], state as u32]
    }
}

impl Small {
    pub fn seen(&self, features: &[usize], frames: usize) -> Observed {
        let observer = Observer { features: features.to_vec(), frames, noise: false, memory: None };
        Observed::new(Arc::new(Model::compile(self).unwrap().0), observer).unwrap()
    }
}

/// Rewards and ends are rare, so that a good share of the worlds are Markov without being trivially so.
pub fn small_world() -> impl Strategy<Value = Small> {
    (2..=4usize).prop_flat_map(|states| {
        let outcome = (0..states, prop::bool::weighted(0.1).prop_map(u8::from), prop::bool::weighted(0.08));
        let parts = (vec([0..2u32, 0..2u32], states), vec(vec(vec(outcome, 1..=3), 2), states), 1..=2usize);
        parts.prop_map(|(features, outcomes, starts)| Small { features, outcomes, starts })
    })
}

/// The next observation, the bits of the reward, and the end.
pub type Event = (u32, u64, bool);
/// The joint probability of a history and of each node after it.
pub type Weights = BTreeMap<u32, f64>;

pub fn after(observed: &Observed, weights: &Weights, action: usize) -> BTreeMap<Event, Weights> {
    let mut events = BTreeMap::<Event, Weights>::new();
    for (&node, weight) in weights {
        for it in observed.nodes.outcomes(node, action) {
            let event = events.entry((observed.observation(it.next), it.reward.to_bits(), it.ended)).or_default();
            *event.entry(it.next).or_default() += weight * it.probability;
        }
    }
    events
}

pub fn openings(observed: &Observed) -> BTreeMap<u32, Weights> {
    let mut openings = BTreeMap::<u32, Weights>::new();
    for (share, node) in observed.nodes.starts() {
        *openings.entry(observed.observation(node)).or_default().entry(node).or_default() += share;
    }
    openings
}

/// The distribution of one `part` of the events that have it, rounded so that it can be compared.
fn marginal(events: &BTreeMap<Event, Weights>, part: impl Fn(Event) -> Option<Event>) -> Vec<(Event, i64)> {
    let mut sums = BTreeMap::<Event, f64>::new();
    for (key, weights) in events.iter().filter_map(|(&event, weights)| Some((part(event)?, weights))) {
        *sums.entry(key).or_default() += weights.values().sum::<f64>();
    }
    let total: f64 = sums.values().sum();
    sums.into_iter().map(|(key, sum)| (key, (sum / total * 999_999_937.0 + 0.123).round() as i64)).collect()
}

/// Walks every history up to `depth` steps. Gives the observations that offend, and the aspects.
pub fn brute_force(observed: &Observed, depth: usize) -> (BTreeSet<String>, Vec<&'static str>) {
    let parts: [fn(Event) -> Option<Event>; 4] =
        [|it| (!it.2).then_some((it.0, 0, false)), |it| Some((0, it.1, false)), |it| Some((0, 0, it.2)), Some];
    let (mut known, mut offenders, mut differs) = (BTreeMap::new(), BTreeSet::new(), [false; 4]);
    let mut histories: Vec<(usize, u32, Weights)> = openings(observed).into_iter().map(|it| (0, it.0, it.1)).collect();
    while let Some((steps, observation, weights)) = histories.pop() {
        for action in observed.legal(observation).iter() {
            let events = after(observed, &weights, action);
            for (index, part) in parts.iter().enumerate() {
                let found = marginal(&events, part);
                if !found.is_empty() && *known.entry((observation, action, index)).or_insert(found.clone()) != found {
                    differs[index] = true;
                    offenders.insert(observed.label(observation));
                }
            }
            let going_on = events.into_iter().filter(|(event, _)| !event.2 && steps < depth);
            histories.extend(going_on.map(|(event, weights)| (steps + 1, event.0, weights)));
        }
    }
    (offenders, ["observation", "reward", "end"].into_iter().zip(differs).filter(|it| it.1).map(|it| it.0).collect())
}

/// Replays each witness from the start, and compares what it then predicts with what it claims.
pub fn assert_replays(observed: &Observed, report: &Report) {
    let newest = |observation: u32| observed.label(observation).rsplit(" > ").next().unwrap().to_owned();
    assert!(!report.witnesses.is_empty());
    for witness in &report.witnesses {
        assert!(witness.possibilities.iter().any(|it| it.probabilities[0] != it.probabilities[1]));
        for (side, history) in witness.histories.iter().enumerate() {
            let opening = openings(observed).into_iter().find(|it| newest(it.0) == history.observation);
            let ((mut observation, mut weights), mut state) = (opening.unwrap(), history.start);
            assert!(weights.keys().any(|&node| observed.state(node) == state));
            for step in &history.steps {
                assert!(observed.world.outcomes(state, step.action).contains(&step.outcome));
                let seen = (step.observation.clone(), step.outcome.reward.to_bits(), false);
                let mut events = after(observed, &weights, step.action).into_iter();
                ((observation, ..), weights) = events.find(|(it, _)| (newest(it.0), it.1, it.2) == seen).unwrap();
                state = step.outcome.next;
                assert!(weights.keys().any(|&node| observed.state(node) == state));
            }
            assert_eq!(observed.label(observation), witness.observation);
            assert!(observed.world.outcomes(state, witness.action).contains(&history.then.outcome));

            let (total, events) = (weights.values().sum::<f64>(), after(observed, &weights, witness.action));
            let claimed: Vec<_> = witness.possibilities.iter().filter(|it| it.probabilities[side] > 0.0).collect();
            assert_eq!(claimed.len(), events.len());
            for ((next, reward, ended), weights) in events {
                let same = (&newest(next), reward, ended);
                let claim = claimed.iter().find(|it| (&it.observation, it.reward.to_bits(), it.ended) == same).unwrap();
                assert!((claim.probabilities[side] - weights.values().sum::<f64>() / total).abs() < 1e-12);
            }
        }
    }
}

/// Each further step that shows anything new adds a dimension, and there are no more of those than nodes.
fn depth(observed: &Observed) -> usize {
    (0..observed.nodes.states() as u32).filter(|&node| !observed.nodes.legal(node).is_empty()).count().min(6)
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 300, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..ProptestConfig::default() })]

    #[test]
    fn the_check_agrees_with_enumeration(world in small_world(), seen in 0..=2usize, frames in 1..=2usize) {
        let observed = world.seen(&[0, 1][..seen], frames);
        let (report, (offenders, affects)) = (check(&observed).finish(), brute_force(&observed, depth(&observed)));
        prop_assert_eq!(report.verdict, if offenders.is_empty() { Verdict::Markov } else { Verdict::NotMarkov });
        prop_assert_eq!(keys(report.affects), affects);
        prop_assert_eq!(report.offenders.iter().map(|it| it.observation.clone()).collect::<BTreeSet<_>>(), offenders);
        if report.verdict == Verdict::NotMarkov {
            assert_replays(&observed, &report);
        }
    }

    #[test]
    fn repairs_work_and_none_is_smaller(world in small_world(), seen in 0..=1usize) {
        let observed = world.seen(&[0][..seen], 1);
        let Some(repairs) = check(&observed).finish().repairs else { return Ok(()) };
        let is_markov = |features: &[usize], frames| check(&world.seen(features, frames)).finish().verdict == Verdict::Markov;

        let sets = (1..8).map(|bits| (seen..3).filter(|feature| bits >> feature & 1 == 1).collect::<Vec<_>>());
        let working: BTreeSet<_> = sets.filter(|set| is_markov(&Repairs::widen(&observed.observer, set).features, 1)).collect();
        let smallest = working.iter().map(Vec::len).min();
        prop_assert_eq!(repairs.features, working.into_iter().filter(|set| Some(set.len()) == smallest).collect::<Vec<_>>());

        let fewest = (2..=8).find(|&frames| is_markov(&[0][..seen], frames));
        prop_assert_eq!(repairs.frames, fewest.map_or(Frames::Never, Frames::Enough));
    }
}
