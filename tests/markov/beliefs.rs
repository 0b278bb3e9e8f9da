//! The optimum under beliefs, against published figures and against looking ahead through every history.

use std::collections::BTreeMap;

use markov_lab::{
    mdp::Observed,
    plan::{
        Unsolved,
        belief::{self, BeliefOptimum},
    },
};
use proptest::{prelude::*, test_runner::RngSeed};

use crate::{
    enumeration::small_world,
    pomdp_files::{VALVES, open},
    *,
};

/// What the first agent of `experiment` observes.
pub fn observed(experiment: &Experiment) -> Arc<Observed> {
    let own = experiment.agents[0].process.finite().unwrap();
    Arc::new(Observed::new(own.world.clone(), own.observer.clone()).unwrap())
}

pub fn shared(name: &str) -> Experiment {
    built_in(&format!("{}/../shared/data/pomdp/{name}.pomdp", env!("CARGO_MANIFEST_DIR")))
}

fn solved(experiment: &Experiment) -> Result<BeliefOptimum, Unsolved> {
    belief::solve(observed(experiment), experiment.agents[0].settings.gamma, 50_000_000).finish()
}

#[track_caller]
fn assert_optimum(experiment: &Experiment, expected: f64, tolerance: f64) {
    let found = solved(experiment).unwrap();
    assert!((found.value - expected).abs() <= tolerance && found.is_tight(), "{found:?}");
}

#[test]
fn the_tiger_is_worth_its_published_value_and_200_if_it_could_be_seen() {
    assert_optimum(&built_in("tiger"), 19.37137, 5e-6);
    let found = solved(&built_in("tiger")).unwrap();
    assert!((found.if_seen - 200.0).abs() < 1e-9);
    let doors = found.histories.iter().filter(|history| history.action != 0);
    assert_eq!(
        Vec::from_iter(doors.map(|it| (&it.steps[..], it.action))),
        [(&[(0, 1), (0, 1)][..], 2), (&[(0, 2), (0, 2)][..], 1)]
    );
    // Sure of the tiger's side, one opens the other door and begins again.
    let sure = found.line.unwrap().vectors.iter().map(|vector| vector.values[0]).fold(f64::MIN, f64::max);
    assert!((sure - (10.0 + 0.95 * found.value)).abs() < 1e-7, "{sure}");
}

#[test]
fn the_bounds_meet_also_under_a_discount_near_1() {
    let found = belief::solve(observed(&built_in("tiger")), 0.99, 50_000_000).finish().unwrap();
    assert!(found.is_tight() && found.value > 0.0, "{found:?}");
}

#[test]
fn probing_and_then_fixing_is_best() {
    assert_optimum(&open(VALVES).unwrap(), (-1.0 + 0.9 * 5.0) / (1.0 - 0.81), 1e-8);
}

#[test]
fn in_a_maze_remembering_is_as_good_as_seeing() {
    assert_optimum(&built_in("key-door"), 0.7761445338726782, 1e-9);
    assert_optimum(&built_in("checkpoints"), 2.523885874181387, 1e-9);
    assert_optimum(&built_in("stones"), 0.857375, 1e-6);
}

#[test]
fn without_a_discount_there_is_a_value_only_if_rewards_stop() {
    let endless = VALVES.replace("discount: 0.9", "");
    assert!(matches!(solved(&open(&endless).unwrap()), Err(Unsolved::WorldNeverEnds(_))));
    assert_optimum(&open(&format!("{endless}T: fix-a reset T: fix-b reset")).unwrap(), 4.0, 1e-9);
    // Probing for free and for ever earns nothing, and must not stall the search.
    assert_optimum(
        &open(&format!("{endless}T: fix-a reset T: fix-b reset R: probe : * : * : * 0")).unwrap(),
        5.0,
        1e-9,
    );
}

#[test]
fn the_answer_does_not_depend_on_how_the_work_is_sliced() {
    let task = || belief::solve(observed(&built_in("tiger")), 0.95, 300_000);
    let mut sliced = task();
    assert_eq!(std::iter::repeat_with(|| sliced.advance(777)).flatten().next().unwrap(), task().finish());
}

#[test]
#[ignore = "reads ../shared"]
fn the_shared_files_have_their_published_optima() {
    let optima =
        [("tiger.original", 19.37137), ("1d", 1.26034), ("cheese", 3.48621), ("4x3", 1.88988), ("loadunload", 4.56331)];
    for (name, expected) in optima.into_iter().chain([("concert", 0.0), ("heavenhell_1", 0.99_f64.powi(6))]) {
        let found = solved(&shared(name)).unwrap();
        assert!((found.value - expected).abs() < 1e-5 && found.upper_bound < expected + 0.005, "{name}: {found:?}");
    }
}

/// The best return within `steps`, where `weights` are the probabilities of some nodes and the history so far.
fn look_ahead(observed: &Observed, weights: &[(f64, u32)], gamma: f64, steps: u32) -> f64 {
    let mut by_observation = BTreeMap::<u32, BTreeMap<u32, f64>>::new();
    for &(weight, node) in weights.iter().filter(|it| steps > 0 && !observed.nodes.legal(it.1).is_empty()) {
        *by_observation.entry(observed.observation(node)).or_default().entry(node).or_default() += weight;
    }
    let best = by_observation.values().map(|belief| {
        let q = (0..2).map(|action| {
            let outcomes = belief.iter().flat_map(|(&node, &weight)| {
                observed.nodes.outcomes(node, action).iter().map(move |it| (weight * it.probability, it))
            });
            let next = Vec::from_iter(outcomes.clone().map(|(weight, it)| (weight, it.next)));
            outcomes.map(|(weight, it)| weight * it.reward).sum::<f64>()
                + gamma * look_ahead(observed, &next, gamma, steps - 1)
        });
        q.fold(f64::MIN, f64::max)
    });
    best.sum()
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 40, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..ProptestConfig::default() })]

    #[test]
    fn the_bounds_enclose_the_optimum_however_little_work_is_allowed(world in small_world()) {
        let (observed, gamma, steps) = (Arc::new(world.seen(&[0], 1)), 0.35_f64, 8);
        let expected = look_ahead(&observed, &Vec::from_iter(observed.nodes.starts()), gamma, steps);
        let tail = 0.75 * gamma.powi(steps as i32) / (1.0 - gamma);
        for work in [0, 2_000, 1_000_000] {
            let found = belief::solve(observed.clone(), gamma, work).finish().unwrap();
            prop_assert!(found.value <= expected + tail && expected - tail <= found.upper_bound, "{found:?} leaves out {expected}");
            prop_assert!(work < 1_000_000 || found.upper_bound - found.value < tail, "{found:?}");
        }
    }
}
