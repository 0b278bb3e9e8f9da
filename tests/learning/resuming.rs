//! Stopping, slicing, saving and resuming never change a run.

use markov_lab::{
    experiment::{Experiment, Run},
    files::saved,
    learn::{Algorithm, Exploration, QTable},
};
use proptest::prelude::*;

use crate::{every_method, experiment, seeded};

const WORLDS: [&str; 3] = [r#"Grid(map: ["S.K", ".H.", "SDG"], slip: 0.4)"#, "MountainCar()", "Stones()"];

fn small(world: &str, (algorithm, exploration): (Algorithm, Exploration), episodes: u64) -> Experiment {
    let schedules = r#"alpha: "decay:0.5:0.99:0.1", epsilon: "linear:1:0.1:30", temperature: "linear:1:0.1:30""#;
    let method = format!(r#"algorithm: "{algorithm}", exploration: "{exploration}""#);
    experiment(world, &format!("{method}, {schedules}, episodes: {episodes}, max_steps: 40, curve_points: 4"))
}

fn text(experiment: &Experiment, (run, table): &(Run, QTable)) -> String {
    saved::write("agent.ron", experiment, [(run, table)].into_iter()).unwrap()
}

/// Saves and opens the run after each of these amounts of `work`, and gives how often that was within an episode.
fn assert_unbroken(experiment: &Experiment, seed: u64, work: &[u64]) -> usize {
    let (mut pair, mut within_an_episode) = (Run::new(&experiment.agents[0], seed), 0);
    for &work in work {
        pair.0.settle(&pair.1, u64::MAX);
        pair.0.advance(&mut pair.1, u64::MAX, work);
        within_an_episode += usize::from(pair.0.trainer.progress().episode.steps > 0);
        pair = saved::read("agent.ron", &text(experiment, &pair)).unwrap().runs.remove(0);
    }
    while !pair.0.advance(&mut pair.1, u64::MAX, 97) {}

    let unbroken = Run::complete(&experiment.agents[0], seed);
    assert_eq!(pair.1.fingerprint(), unbroken.1.fingerprint(), "{:?}", experiment.agents[0].settings);
    // The file also holds the visits, the curve, the streams and the algorithm's memory.
    assert!(text(experiment, &pair) == text(experiment, &unbroken), "{:?}", experiment.agents[0].settings);
    within_an_episode
}

#[test]
fn every_method_resumes_bit_for_bit_also_within_an_episode() {
    for world in WORLDS {
        for method in every_method() {
            assert!(assert_unbroken(&small(world, method, 40), 3, &[0, 1, 1, 23, 150, 1, u64::MAX, 7]) > 0);
        }
    }
}

#[test]
fn what_a_run_keeps_does_not_grow_with_its_episodes() {
    // Every transition here is common, so that Dyna-Q's model is complete by the first count.
    let world = r#"Grid(map: ["S.K", ".DG"], slip: 0.4)"#;
    for &algorithm in Algorithm::ALL {
        let kept = |episodes| {
            let mut experiment = small(world, (algorithm, Exploration::EpsilonGreedy), episodes);
            experiment.agents[0].settings.epsilon = "1".parse().unwrap();
            format!("{:?}", Run::complete(&experiment.agents[0], 1)).matches(',').count()
        };
        assert_eq!(kept(3000), kept(12_000), "{algorithm}");
    }
}

proptest! {
    #![proptest_config(seeded(60))]

    #[test]
    fn a_run_may_be_saved_anywhere(
        world in prop::sample::select(&WORLDS[..]),
        method in prop::sample::select(every_method().collect::<Vec<_>>()),
        seed: u64,
        work in prop::collection::vec(0..400u64, 1..5),
    ) {
        assert_unbroken(&small(world, method, 20), seed, &work);
    }
}
