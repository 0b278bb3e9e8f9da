//! Runs that train side by side come to just what each does alone.

use markov_lab::{
    experiment::{Agent, Run},
    learn::{Algorithm, QTable},
};
use proptest::prelude::*;

use crate::{experiment, seeded};

fn assert_same((run, table): &(Run, QTable), (alone, its_table): &(Run, QTable)) {
    assert_eq!((run.trainer.progress(), &run.curve), (alone.trainer.progress(), &alone.curve));
    assert!(table == its_table);
    for row in 0..table.rows() as u32 {
        assert_eq!((table.max(row), table.best(row)), (its_table.max(row), its_table.best(row)));
    }
}

proptest! {
    #![proptest_config(seeded(40))]

    #[test]
    fn whatever_their_number_settings_and_slices(
        world in prop::sample::select(&["MountainCar()", "MountainCar()", "Pong()"][..]),
        lanes in prop::collection::vec((any::<u64>(), 0..60u64, 0.05..1.0f64, 0..12usize), 1..10),
        work in 50..20_000u64,
    ) {
        let first = experiment(world, r#"epsilon: "linear:1:0:40", max_steps: 400, curve_points: 3"#).agents.remove(0);
        let agents = lanes.iter().map(|&(seed, episodes, gamma, kind)| {
            let mut agent = first.clone();
            (agent.settings.episodes, agent.settings.gamma) = (episodes, gamma);
            agent.settings.algorithm = if kind == 0 { Algorithm::DoubleQ } else { Algorithm::QLearning };
            (agent, seed)
        });
        let agents: Vec<(Agent, u64)> = agents.collect();
        let mut runs: Vec<_> = agents.iter().map(|(agent, seed)| Run::new(agent, *seed)).collect();
        while runs.iter().any(|run| !run.0.is_finished()) {
            Run::advance_together(&mut runs, work);
        }
        for (together, (agent, seed)) in runs.iter().zip(&agents) {
            assert_same(together, &Run::complete(agent, *seed));
        }
    }
}
