//! Our worlds against real Gymnasium 1.4, as `scripts/record_gymnasium.py` recorded it in `fixtures/`.

#![allow(clippy::unwrap_used)]

mod blackjack;
mod cart_pole;
mod mountain_car;
mod toy_text;

use markov_lab::{experiment::Experiment, files::builtin};
use serde::{Deserialize, de::DeserializeOwned};

/// A fixture's first line.
#[derive(Deserialize)]
struct Header {
    environment: String,
    limit: Option<u32>,
}

/// A state of a finite world, as Gymnasium names it.
#[derive(Deserialize)]
struct Recorded<S> {
    state: S,
    /// The probability of starting there.
    start: f64,
    /// For each action: probability, next state, reward, and whether the episode ends.
    outcomes: Vec<Vec<(f64, S, f64, bool)>>,
}

/// The built-in `scene` and its fixture's records, once the two are seen to be of the same environment.
fn recording<T: DeserializeOwned>(scene: &str) -> (Experiment, Vec<T>) {
    let path = format!("{}/tests/gymnasium/fixtures/{scene}.jsonl", env!("CARGO_MANIFEST_DIR"));
    let (text, experiment) = (std::fs::read_to_string(path).unwrap(), builtin::find(scene).unwrap().experiment());
    let header: Header = serde_json::from_str(text.lines().next().unwrap()).unwrap();
    assert_eq!(experiment.world.description.gymnasium, Some(header.environment));
    assert!(experiment.agents.iter().all(|agent| header.limit.is_none_or(|limit| limit == agent.settings.max_steps)));
    (experiment, text.lines().skip(1).map(|line| serde_json::from_str(line).unwrap()).collect())
}

/// Compares the starts and every transition of `scene`, whose features `name` turns into Gymnasium's state.
/// Gives how many states an episode can act in.
fn compare<S>(scene: &str, name: impl Fn(&[u32]) -> S) -> usize
where
    S: DeserializeOwned + Ord + Copy + std::fmt::Debug,
{
    let (experiment, records) = recording::<Recorded<S>>(scene);
    let model = experiment.world.model().unwrap();
    let name = |state: u32| name(model.features(state));
    assert_same_odds(
        model.starts().map(|(probability, state)| (name(state), probability)),
        records.iter().map(|record| (record.state, record.start)),
        scene,
    );

    // Since the starts and all that follows each state agree, so do the states that can be reached.
    let acting: Vec<u32> = (0..model.states() as u32).filter(|&state| !model.legal(state).is_empty()).collect();
    for &state in &acting {
        let theirs = &records.iter().find(|record| record.state == name(state)).unwrap().outcomes;
        assert_eq!(model.legal(state).len(), theirs.len());
        for (action, theirs) in theirs.iter().enumerate() {
            let ours = model.outcomes(state, action).iter();
            assert_same_odds(
                ours.map(|it| ((name(it.next), it.reward.to_string(), it.ended), it.probability)),
                theirs
                    .iter()
                    .map(|&(probability, next, reward, ended)| ((next, reward.to_string(), ended), probability)),
                &format!("{scene}, state {:?}, action {action}", name(state)),
            );
        }
    }
    acting.len()
}

fn assert_same_odds<K: Ord + std::fmt::Debug>(
    ours: impl Iterator<Item = (K, f64)>,
    theirs: impl Iterator<Item = (K, f64)>,
    case: &str,
) {
    let mut gaps = std::collections::BTreeMap::new();
    for (key, probability) in ours.chain(theirs.map(|(key, probability)| (key, -probability))) {
        *gaps.entry(key).or_insert(0.0) += probability;
    }
    assert!(gaps.values().all(|gap: &f64| gap.abs() < 1e-12), "{case}: {gaps:?}");
}
