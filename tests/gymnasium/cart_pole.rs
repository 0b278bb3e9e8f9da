//! Episodes of the cart and its pole. An upright pole magnifies any rounding, so each step starts from Gymnasium's state.

use markov_lab::{
    mdp::{Chance, Continuous, Point, State, Streams},
    worlds::cart_pole::{CartPole, MAX_ANGLE, MAX_POSITION},
};
use serde::Deserialize;

use crate::recording;

#[derive(Deserialize)]
struct Episode {
    /// A digit for each step.
    actions: String,
    ended: bool,
    /// The start, and the state after each step.
    states: Vec<Point>,
}

#[test]
fn every_transition_agrees_to_1e_14_and_episodes_end_in_all_four_ways() {
    let (experiment, episodes) = recording::<Episode>("cart-pole");
    let process = &experiment.agents[0].process;
    for episode in &episodes {
        for (step, action) in episode.actions.bytes().enumerate() {
            let from = process.situation_in(State::Continuous(episode.states[step])).unwrap();
            let outcome = process.step(from, usize::from(action - b'0'), Chance(0));
            assert_eq!((outcome.reward, outcome.ended), (1.0, episode.ended && step + 1 == episode.actions.len()));
            for (ours, theirs) in outcome.next.point.into_iter().zip(episode.states[step + 1]) {
                assert!((ours - theirs).abs() <= 1e-14, "step {step}: {ours} is not {theirs}");
            }
        }
    }
    for (feature, bound) in [(0, MAX_POSITION), (0, -MAX_POSITION), (2, MAX_ANGLE), (2, -MAX_ANGLE)] {
        assert!(episodes.iter().any(|episode| episode.states.last().unwrap()[feature] / bound > 1.0), "{bound}");
    }
}

#[test]
fn starts_fill_gymnasiums_box_evenly_in_training_and_in_scoring() {
    // How many starts lie in each of the boxes that come from cutting every feature into so many `parts`.
    let counts = |fractions: Vec<f64>, parts: usize| {
        let mut counts = vec![0; parts.pow(4)];
        for start in fractions.into_iter().map(|fraction| CartPole.start(fraction)) {
            assert!(start.iter().all(|value| value.abs() <= 0.05));
            let part = |value: f64| (((value + 0.05) * 10.0 * parts as f64) as usize).min(parts - 1);
            counts[start.into_iter().fold(0, |index, value| index * parts + part(value))] += 1;
        }
        counts
    };
    let mut draws = Streams::Starts.of(1);
    let drawn = counts((0..62_500).map(|_| draws.draw().unit()).collect(), 5);
    let chi_squared: f64 = drawn.iter().map(|&count| (f64::from(count) - 100.0).powi(2) / 100.0).sum();
    // Four standard deviations either side of its mean, 624.
    assert!((483.0..765.0).contains(&chi_squared), "{chi_squared}");

    let scored = counts((0..100).map(|index| f64::from(index) / 99.0).collect(), 2);
    assert!(scored.iter().all(|count| (4..=9).contains(count)), "{scored:?}");
}
