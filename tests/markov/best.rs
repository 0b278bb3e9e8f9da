//! The best deterministic policy on an observation.

use markov_lab::{
    markov::{Best, Objective, best_policy, best_stochastic},
    mdp::Limit,
    plan::{ActionDistribution, Scoring},
};
use proptest::{prelude::*, test_runner::RngSeed};

use crate::{enumeration::small_world, *};

fn score(process: &Process, limit: Limit, objective: Objective, policy: impl Fn(usize) -> usize) -> f64 {
    let observed = process.finite().unwrap();
    objective.of(&Scoring::exact(&observed.nodes, limit, |node| policy(observed.observation(node) as usize)))
}

fn best_success(experiment: &Experiment, features: &str) -> Best {
    let (process, limit) = (seeing(experiment, features, 1), experiment.agents[0].settings.limit());
    let best = best_policy(process.clone(), limit, Objective::Success).finish().unwrap();
    assert_eq!(best.value, score(&process, limit, Objective::Success, |row| best.policy[row]));
    best
}

#[test]
fn no_policy_on_position_solves_either_maze() {
    for (scene, whole) in [("key-door", "position,key"), ("checkpoints", "position,progress")] {
        let [narrow, wide] = ["position", whole].map(|features| best_success(&built_in(scene), features));
        assert_eq!([(narrow.value, narrow.is_proved()), (wide.value, wide.is_proved())], [(0.0, true), (1.0, true)]);
    }
}

#[test]
fn a_good_policy_on_photographs_exists_but_is_not_proved_best() {
    let best = best_success(&built_in("pong"), "x,y,paddle");
    assert!(best.value * 176.0 > 173.5, "{}", best.value * 176.0);
    assert!(best.value == 1.0 || !best.is_proved());
    let whole = best_success(&built_in("pong"), "x,y,vx,vy,paddle");
    assert_eq!((whole.value, whole.is_proved()), (1.0, true));
}

#[test]
fn a_route_that_never_crosses_itself_needs_no_memory() {
    let rooms = |wall: &str| world(&format!(r#"Grid(map: ["K......", ".......", ".......", "{wall}", "S....DG"])"#));
    let [one_doorway, two] = ["##.####", "#.#.###"].map(|wall| best_success(&rooms(wall), "position"));
    assert_eq!(
        [(one_doorway.value, one_doorway.is_proved()), (two.value, two.is_proved())],
        [(0.0, true), (1.0, true)]
    );
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 100, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..ProptestConfig::default() })]

    #[test]
    fn it_matches_trying_every_policy(
        world in small_world(),
        frames in 1..=2usize,
        objective in prop::sample::select(vec![Objective::Success, Objective::Return]),
        steps in 1..12u32,
        hits in prop::option::of(1..3u32),
    ) {
        let (process, limit) = (Arc::new(Process::Finite(world.seen(&[0], frames))), Limit { steps, hits });
        let scores = (0..1 << process.rows()).map(|bits: usize| score(&process, limit, objective, |row| bits >> row & 1));
        let (expected, best) = (scores.fold(f64::MIN, f64::max), best_policy(process.clone(), limit, objective).finish().unwrap());
        prop_assert!(best.is_proved() && (best.value - expected).abs() < 1e-8, "{best:?} is not {expected}");
    }

    #[test]
    fn no_policy_on_a_grid_of_probabilities_beats_the_best_stochastic_one(
        world in small_world(),
        objective in prop::sample::select(vec![Objective::Success, Objective::Return]),
        steps in 1..12u32,
    ) {
        let (process, limit) = (Arc::new(Process::Finite(world.seen(&[0], 1))), Limit { steps, hits: None });
        let observed = process.finite().unwrap();
        let score = |second: &dyn Fn(u32) -> f64| {
            let mixed = |share: f64| ActionDistribution::Mixed(vec![(0, 1.0 - share), (1, share)]);
            objective.of(&Scoring::exact(&observed.nodes, limit, |node| mixed(second(observed.observation(node)))))
        };
        let fixed = best_policy(process.clone(), limit, objective).finish().unwrap();
        let best = best_stochastic(process.clone(), limit, fixed).finish();
        prop_assert!((best.value - score(&|row| best.probabilities[2 * row as usize + 1])).abs() < 1e-9);
        for digits in 0..6u32.pow(process.rows() as u32) {
            let other = score(&|row| f64::from(digits / 6u32.pow(row) % 6) / 5.0);
            prop_assert!(other <= best.value + 1e-6 && other <= best.ceiling + 1e-9, "{other} beats {best:?}");
        }
    }
}
