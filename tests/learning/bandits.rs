//! Noisy rewards, sample averages and UCB, against the figures of Sutton and Barto.

use markov_lab::{
    experiment::{Agent, Estimate, Experiment, Metric, Run, RunResult, Scene},
    files::{saved, scene},
    learn::{Algorithm, Behaviour, QTable, Settings, Trainer},
    mdp::{ActionSet, Streams},
};
use rayon::prelude::*;

use crate::{agent, assert_near, builtin, experiment};

/// Seeds that the scenes do not use.
const FRESH: u64 = 1_000_000;
const TWO_COINS: &str = r#"Table(states: {"s": {"go": [
    (p: 0, reward: 9, deviation: 9, ends: true),
    (p: 0.25, reward: 100, deviation: 2, ends: true),
    (p: 0.25, reward: 0, ends: true),
    (p: 0.5, reward: -100, deviation: 0.5, ends: true),
]}})"#;

fn mean_over_seeds(agent: &Agent, seeds: u64, metric: Metric, from: u64, to: u64) -> f64 {
    let read = |seed| metric.over(&Run::complete(agent, seed).0.curve, &(from..=to)).unwrap();
    Estimate::of((FRESH..FRESH + seeds).into_par_iter().map(read).collect::<Vec<_>>()).unwrap().mean
}

fn rewards(agent: &Agent, steps: usize) -> Vec<f64> {
    let (mut trainer, mut q) = (Trainer::new(&agent.process, agent.settings, 1), agent.process.table(0.0));
    (0..steps).map(|_| trainer.step(&agent.process, &mut q).outcome.reward).collect()
}

#[test]
fn each_outcome_pays_a_normal_reward_of_its_own() {
    let rewards = rewards(&experiment(TWO_COINS, "").agents[0], 200_000);
    for (mean, deviation, share) in [(100.0, 2.0, 0.25), (-100.0, 0.5, 0.5)] {
        let z = Vec::from_iter(rewards.iter().map(|it| (it - mean) / deviation).filter(|z: &f64| z.abs() < 10.0));
        assert_near(z.len() as f64 / 200_000.0, share, 0.005);
        // Four standard errors or more.
        for (bound, below) in [(-3.0, 0.00135), (-1.0, 0.158655), (0.0, 0.5), (2.0, 0.97725)] {
            let tolerance = 4.0 * f64::sqrt(below * (1.0 - below) / 50_000.0);
            assert_near(z.iter().filter(|&&z| z < bound).count() as f64 / z.len() as f64, below, tolerance);
        }
    }
    assert!(rewards.iter().all(|&reward| reward == 0.0 || reward.abs() > 80.0));
}

#[test]
fn frames_change_no_reward_and_exact_scores_use_the_means() {
    let plain = experiment(TWO_COINS, "episodes: 10");
    let mut scene = plain.scene.clone();
    scene.set(None, "frames", "2").unwrap();
    scene.set(None, "observe", "state,noise").unwrap();
    assert_eq!(rewards(&Experiment::new(scene).unwrap().agents[0], 1000), rewards(&plain.agents[0], 1000));
    assert_eq!(Run::complete(&plain.agents[0], 1).0.curve[3].score.mean_return, -25.0);
}

#[test]
fn a_bad_bandit_or_deviation_is_refused() {
    for (world, cause) in [
        ("Bandit(arms: 0)", "arms"),
        ("Bandit(arms: 99999999999)", "arms"),
        ("Bandit(arms: [])", "arms"),
        ("Bandit(arms: [1, NaN])", "arms"),
        ("Bandit(deviation: -1)", "deviation"),
        (&TWO_COINS.replace("deviation: 2", "deviation: inf"), "deviation"),
    ] {
        let error = scene::read("", &format!(r#"(version: 1, name: "a", world: {world})"#)).err().unwrap();
        assert!(error.cause.contains(cause), "{error}");
    }
}

#[test]
fn with_alpha_1_over_n_a_value_is_the_average_of_its_rewards() {
    for algorithm in [Algorithm::QLearning, Algorithm::Sarsa, Algorithm::MonteCarlo, Algorithm::SarsaLambda] {
        let training = format!(r#"algorithm: "{algorithm}", alpha: "1/n", epsilon: 1, initial_q: 7"#);
        let Agent { process, settings, .. } = experiment("Bandit(arms: [0, 1, 2])", &training).agents.remove(0);
        let (mut trainer, mut q, mut sums) = (Trainer::new(&process, settings, 1), process.table(7.0), [0.0; 3]);
        for _ in 0..200 {
            let step = trainer.step(&process, &mut q);
            sums[step.decision.choice.action] += step.outcome.reward;
        }
        (0..3).for_each(|arm| assert_near(q.get(0, arm), sums[arm] / q.visits(0, arm) as f64, 1e-12));
    }
}

#[test]
fn ucb_tries_every_legal_action_and_then_takes_the_highest_bound() {
    let mut q = QTable::new(4, [ActionSet::from_iter([0, 1, 3])].into_iter(), 0.0);
    let mut draws = Streams::Steps.of(1);
    let mut taken =
        |q: &QTable, c| ActionSet::from_iter((0..60).map(|_| Behaviour::Ucb(c).choose(q, 0, draws.draw()).action));
    assert_eq!(taken(&q, 0.0), q.legal(0));
    for (action, value, visits) in [(0, 1.0, 9000), (1, 0.5, 9)] {
        q.set(0, action, value);
        q.visit(0, action, visits);
    }
    assert_eq!(taken(&q, 0.0), ActionSet::from_iter([3]));
    q.visit(0, 3, 1);
    // √(ln 9011) is 3.018, so the bounds are 1 + 0.0318 c, 0.5 + 1.006 c and 3.018 c.
    assert_eq!([0.33, 0.34].map(|c| taken(&q, c)), [[0], [3]].map(ActionSet::from_iter));
}

#[test]
fn a_seed_draws_the_same_bandit_in_a_study_as_in_a_scene_of_its_own_and_after_saving() {
    let study = builtin("bandit");
    let alone = study.edited(Scene { seed: 77, ..study.scene.clone() }).unwrap();
    let result = |agent: &Agent, seed| {
        let (run, table) = Run::complete(agent, seed);
        RunResult::of(&run, &table)
    };
    assert_eq!(result(&study.agents[4], 77), result(&alone.agents[4], 77));
    assert_ne!(result(&study.agents[4], 77).own_optimum, result(&study.agents[4], 78).own_optimum);

    let (mut run, mut table) = Run::new(&study.agents[4], 77);
    while !run.advance(&mut table, 333, u64::MAX) {}
    let text = saved::write("", &study, [(&run, &table)].into_iter()).unwrap();
    let (mut run, mut table) = saved::read("", &text).unwrap().runs.remove(0);
    while !run.advance(&mut table, u64::MAX, u64::MAX) {}
    assert_eq!(RunResult::of(&run, &table), result(&alone.agents[4], 77));
}

#[test]
fn the_model_of_dyna_q_stays_small_under_noisy_rewards() {
    let mut agent =
        experiment("Bandit(arms: [0, 1])", r#"algorithm: "dyna-q", alpha: 0.002, epsilon: 1"#).agents.remove(0);
    agent.settings = Settings { episodes: 5000, ..agent.settings };
    let (run, q) = Run::complete(&agent, 1);
    assert!(format!("{:?}", run.trainer.learner_state()).matches("reward").count() <= 64);
    assert_near(q.get(0, 1), 1.0, 0.15);
}

fn assert_the_testbed(seeds: u64, tolerance: f64) {
    for (agent, expected) in builtin("bandit").agents.iter().zip([0.35, 0.60, 0.80, 0.86, 0.85]) {
        assert_near(mean_over_seeds(agent, seeds, Metric::BestAction, 901, 1000), expected, tolerance);
    }
}

#[test]
fn the_five_agents_find_the_best_arm_about_as_often_as_in_the_book() {
    assert_the_testbed(400, 0.075);
}

#[test]
#[ignore = "slow without --release"]
fn the_five_agents_find_the_best_arm_as_often_as_in_the_book() {
    // The expected figures are rounded, and were themselves measured over 6,000 seeds.
    assert_the_testbed(20_000, 0.02);
}

#[test]
fn q_learning_goes_left_for_long_and_double_q_does_not() {
    let left = |name, from, to| mean_over_seeds(&agent("max-bias", name), 1500, Metric::CountedAction, from, to);
    assert_near(left("q-learning", 21, 30), 0.93, 0.03);
    assert_near(left("q-learning", 296, 300), 0.13, 0.03);
    assert_near(left("double-q", 296, 300), 0.06, 0.02);
}
