//! Planning with a learned model: Sutton and Barto's examples 8.1 and 8.4, and prioritised sweeping's queue.

use std::collections::BTreeMap;

use markov_lab::{
    experiment::{Agent, Run},
    learn::{QTable, Schedule, Trainer},
    plan::Solver,
};
use proptest::prelude::*;
use rayon::prelude::*;

use crate::{agent, assert_near, builtin, experiment, seeded};

const SWEEPING: &str = r#"algorithm: "prioritised-sweeping""#;

fn begin(agent: &Agent, seed: u64) -> (Trainer, QTable) {
    (Trainer::new(&agent.process, agent.settings, seed), agent.process.table(agent.settings.initial_q))
}

/// The mean steps of the second episode, over 1,500 seeds that the scene does not use.
fn second_episode(agent: &Agent) -> f64 {
    let steps = |seed| {
        let (mut trainer, mut q) = begin(agent, seed);
        let [first, both] = [1, 2].map(|episodes| {
            trainer.train(&agent.process, &mut q, episodes, u64::MAX);
            trainer.progress().steps
        });
        both - first
    };
    (10_000..11_500u64).into_par_iter().map(steps).sum::<u64>() as f64 / 1500.0
}

#[test]
fn the_way_through_the_dyna_maze_takes_14_steps() {
    let model = builtin("dyna-maze").world.model().unwrap().clone();
    let values = Solver::optimal(&model, 0.95).finish(&model).unwrap();
    assert_near(values.v(model.start_weights()[0].1), libm::pow(0.95, 13.0), 1e-9);
}

#[test]
fn replays_shorten_the_second_episode_as_in_figure_8_2() {
    // With no replays the episode is a random walk but for one cell, and its mean length solves a linear system. The
    // others are from 2,000 runs of a separate program. Each tolerance is four standard errors.
    for (name, expected, tolerance) in [("replay-0", 690.67, 63.0), ("replay-5", 153.9, 10.0), ("replay-50", 39.2, 1.3)]
    {
        let mut agent = agent("dyna-maze", name);
        // The scene's α, and the book's.
        for alpha in [agent.settings.alpha, Schedule::Constant(0.1)] {
            agent.settings.alpha = alpha;
            assert_near(second_episode(&agent), expected, tolerance);
        }
    }
}

#[test]
fn five_replays_by_priority_do_more_than_five_at_random() {
    let mut agent = agent("dyna-maze", "replay-5");
    let random = second_episode(&agent);
    agent.settings.set("algorithm", "prioritised-sweeping").unwrap();
    let sweeping = second_episode(&agent);
    assert!(sweeping < random / 3.0, "{sweeping} against {random}");
}

#[test]
fn noisy_rewards_do_not_make_the_model_grow() {
    let agent =
        experiment("Bandit(arms: [0.2, -0.8])", &format!(r#"{SWEEPING}, alpha: "1/n", epsilon: 1"#)).agents.remove(0);
    let (mut trainer, mut q) = begin(&agent, 1);
    trainer.train(&agent.process, &mut q, u64::MAX, 20_000);
    assert_eq!(trainer.learner_state().model.values().flatten().count(), 2);
    assert_near(q.get(0, 1), -0.8, 0.04);
}

#[test]
fn the_news_of_a_reward_goes_backwards_one_replay_at_a_time() {
    let world = r#"Grid(map: ["S....G"], actions: [Right], rewards: (step: 0, goal: 16))"#;
    let agent = experiment(world, &format!("{SWEEPING}, alpha: 1, gamma: 0.5, planning_steps: 2")).agents.remove(0);
    let (mut trainer, mut q) = begin(&agent, 1);
    trainer.train(&agent.process, &mut q, 1, u64::MAX);
    assert_eq!([0, 1, 2, 3, 4].map(|row| q.get(row, 0)), [0.0, 0.0, 4.0, 8.0, 16.0]);
    let (head, length) = trainer.queue(&q, 9);
    assert_eq!((head[0].row, head[0].error, length), (1, 2.0, 1));
}

#[test]
fn on_slippery_ground_it_finds_the_exact_values_even_with_a_step_size_of_1() {
    let mut agent = agent("exits", "agent");
    agent.settings.set("algorithm", "prioritised-sweeping").unwrap();
    (agent.settings.alpha, agent.settings.episodes, agent.settings.planning_steps) =
        (Schedule::Constant(1.0), 5000, 50);
    for seed in 1..=3 {
        let distance = Run::complete(&agent, seed).0.curve.last().unwrap().distance.unwrap();
        assert!(distance < 0.02, "{distance}");
    }
}

proptest! {
    #![proptest_config(seeded(40))]

    #[test]
    fn the_queue_is_every_pair_that_disagrees_with_what_was_seen(seed: u64, steps in 1..400, replays in 0..4) {
        let world = r#"Grid(map: ["S.K.", ".H..", "S.DG"], slip: 0.4)"#;
        let training = format!("{SWEEPING}, alpha: 0.5, epsilon: 0.5, threshold: 0.00271, planning_steps: {replays}");
        let agent = experiment(world, &training).agents.remove(0);
        let ((mut trainer, mut q), mut seen) = (begin(&agent, seed), BTreeMap::<_, Vec<_>>::new());
        for _ in 0..steps {
            let step = trainer.step(&agent.process, &mut q);
            seen.entry((step.from.observation, step.decision.choice.action)).or_default().push(step.outcome);
        }
        let errors = seen.iter().map(|(&(row, action), outcomes)| {
            let targets = outcomes.iter().map(|it| it.reward + if it.ended { 0.0 } else { 0.95 * q.max(it.next.observation) });
            ((row, action), targets.sum::<f64>() / outcomes.len() as f64 - q.get(row, action))
        });
        let expected = BTreeMap::from_iter(errors.filter(|(_, error)| error.abs() > 0.00271));

        let (queue, length) = trainer.queue(&q, usize::MAX);
        prop_assert_eq!(length, expected.len());
        prop_assert!(queue.iter().all(|it| (it.error - expected[&(it.row, it.action)]).abs() < 1e-12));
        prop_assert!(queue.is_sorted_by(|a, b| a.error.abs() >= b.error.abs() - 1e-7));
        // A copy is made as a saved agent is resumed.
        prop_assert_eq!(trainer.clone().queue(&q, 3), (queue[..length.min(3)].to_vec(), length));
    }
}
