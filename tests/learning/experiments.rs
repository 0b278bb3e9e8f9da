//! The three Markov experiments and the gridworld, against figures from a separate program.

use markov_lab::{
    experiment::{Run, RunResult},
    learn::Trainer,
    mdp::Streams,
};

use crate::{agent, assert_near, builtin, results};

fn success(run: &RunResult) -> f64 {
    run.score.success_rate.unwrap()
}

#[test]
fn with_velocity_pong_is_mastered_on_every_seed() {
    for run in results(&agent("pong", "velocity"), 300) {
        assert_eq!(success(&run), 1.0, "seed {}", run.seed);
    }
}

#[test]
fn without_velocity_pong_stalls_around_40_percent() {
    let mut rates: Vec<f64> = results(&agent("pong", "position"), 300).iter().map(success).collect();
    rates.sort_by(f64::total_cmp);
    // The seeds spread by 9 points, so two samples of 300 differ by 0.9 in the median and by 1.6 in these tails.
    // Each tolerance is three times that.
    assert_near(rates[150], 0.40, 0.027);
    assert_near(rates[15], 0.26, 0.048);
    assert_near(rates[285], 0.55, 0.048);
}

#[test]
fn in_the_mazes_position_never_arrives_and_the_whole_state_takes_the_shortest_route() {
    for (scene, whole, steps) in [("key-door", "key", 9.0), ("checkpoints", "progress", 13.0)] {
        assert!(results(&agent(scene, "position"), 100).iter().all(|run| success(run) == 0.0), "{scene}");
        for run in results(&agent(scene, whole), 100) {
            assert_eq!((success(&run), run.score.mean_steps), (1.0, steps), "{scene}, seed {}", run.seed);
        }
    }
}

#[test]
fn the_gridworlds_ten_step_route_is_found_on_every_seed() {
    for run in results(&agent("gridworld", "agent"), 100) {
        assert_eq!((success(&run), run.score.mean_steps), (1.0, 10.0), "seed {}", run.seed);
        assert_near(run.score.mean_return, 1.0 - 9.0 * 0.02, 1e-12);
    }
}

#[test]
fn q_learning_reaches_the_optimal_value_of_the_start() {
    for (scene, name, value) in [
        ("key-door", "key", 0.776_144_533_872_678_2),
        ("checkpoints", "progress", 2.523_885_874_181_387),
        ("gridworld", "agent", 0.482_349_173_614_452_73),
    ] {
        let mut agent = agent(scene, name);
        agent.settings.episodes = 4000;
        let start = agent.process.start(Streams::Starts.of(1).draw());
        assert_near(Run::complete(&agent, 1).1.max(start.observation), value, 1e-9);
    }
}

#[test]
fn only_an_agent_that_sees_the_key_can_come_to_q_star() {
    let distances = |name: &str| {
        let mut agent = agent("key-door", name);
        agent.settings.epsilon = "1".parse().unwrap();
        results(&agent, 1)[0].curve.iter().map(|point| point.distance.unwrap()).collect::<Vec<f64>>()
    };
    let (position, key) = (distances("position"), distances("key"));
    assert_eq!(position[0], key[0]);
    assert!(key[20] < 1e-3 && position.iter().all(|&distance| distance > 0.04), "{key:?} {position:?}");
}

#[test]
fn the_distance_is_the_root_mean_square_over_every_entry() {
    // With γ ½, Q* is −1 + ½ · 10 = 4 in the first cell and 10 in the second.
    let world = r#"Grid(map: ["S.G"], actions: [Right], rewards: (step: -1, goal: 10))"#;
    let agent = crate::experiment(world, "gamma: 0.5, initial_q: 3").agents.remove(0);
    assert_near(results(&agent, 1)[0].curve[0].distance.unwrap(), ((1.0 + 49.0) / 2.0f64).sqrt(), 1e-9);
}

#[test]
fn a_pair_differs_only_in_what_it_observes_and_is_scored_21_times() {
    for (scene, every) in [("pong", 250), ("key-door", 150), ("checkpoints", 200)] {
        let agents = builtin(scene).agents;
        assert_eq!(agents[0].settings, agents[1].settings);
        let scored: Vec<u64> = results(&agents[0], 1)[0].curve.iter().map(|point| point.episode).collect();
        assert_eq!(scored, (0..=20).map(|point| point * every).collect::<Vec<u64>>());
    }
}

#[test]
fn a_pair_meets_the_same_launches() {
    let launches = |name: &str| {
        let agent = agent("pong", name);
        let (mut trainer, mut q) = (Trainer::new(&agent.process, agent.settings, 7), agent.process.table(0.0));
        let launch = |episodes| {
            trainer.train(&agent.process, &mut q, episodes, u64::MAX);
            agent.process.state(trainer.progress().episode.situation)
        };
        (0..3000).map(launch).collect::<Vec<_>>()
    };
    let seen = launches("position");
    assert_eq!(seen, launches("velocity"));
    assert_eq!(seen.iter().map(|state| state.index()).collect::<std::collections::BTreeSet<_>>().len(), 176);
}
