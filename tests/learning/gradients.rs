//! REINFORCE and actor-critic, on paper and in the short corridor.

use markov_lab::{
    experiment::{Agent, Estimate, Run},
    learn::{Algorithm, Trainer},
    markov::{Objective, best_policy, best_stochastic},
};
use rayon::prelude::*;

use crate::{agent, assert_near, experiment};

/// Two steps, whatever is done. They pay 2 and then 4.
const TWO_STEPS: &str = r#"Table(states: {
    "a": {"x": [(next: "b", reward: 2)], "y": [(next: "b", reward: 2)]},
    "b": {"x": [(reward: 4, ends: true)], "y": [(reward: 4, ends: true)], "z": [(reward: 4, ends: true)]},
})"#;
/// Sutton and Barto's figures for the short corridor.
const BEST_SHARE: f64 = 2.0 - std::f64::consts::SQRT_2;
const BEST_VALUE: f64 = -11.656854;

/// After one episode of at most so many steps: for each step, the preference of the action taken and that of the first
/// other one. Also V.
fn one_episode(algorithm: &str, max_steps: u32) -> (Vec<[f64; 2]>, Vec<f64>) {
    let training =
        format!(r#"algorithm: "{algorithm}", alpha: 0.1, critic_alpha: 0.25, gamma: 0.5, max_steps: {max_steps}"#);
    let Agent { process, settings, .. } = experiment(TWO_STEPS, &training).agents.remove(0);
    let (mut trainer, mut q) = (Trainer::new(&process, settings, 1), process.table(0.0));
    let taken = Vec::from_iter((0..max_steps).map(|_| trainer.step(&process, &mut q).decision.choice.action));
    let preferences = (0..).zip(taken).map(|(row, action)| [action, usize::from(action == 0)].map(|it| q.get(row, it)));
    (preferences.collect(), trainer.learner_state().values)
}

#[track_caller]
fn assert_all_near(found: &[[f64; 2]], expected: &[[f64; 2]]) {
    assert_eq!(found.len(), expected.len());
    found.as_flattened().iter().zip(expected.as_flattened()).for_each(|(&a, &b)| assert_near(a, b, 1e-15));
}

#[test]
fn reinforce_credits_each_action_with_its_whole_return() {
    // The returns are 2 + 0.5 × 4 and 4, and the second step is discounted by 0.5.
    let (preferences, values) = one_episode("reinforce", 2);
    assert_all_near(&preferences, &[[0.4 / 2.0, -0.4 / 2.0], [0.2 * 2.0 / 3.0, -0.2 / 3.0]]);
    assert_eq!(values, [1.0, 1.0]);
    // Cut short, the return is 2 + 0.5 × V(b).
    assert_all_near(&one_episode("reinforce", 1).0, &[[0.1, -0.1]]);
}

#[test]
fn actor_critic_credits_each_action_with_its_td_error() {
    let (preferences, values) = one_episode("actor-critic", 2);
    assert_all_near(&preferences, &[[0.2 / 2.0, -0.2 / 2.0], [0.2 * 2.0 / 3.0, -0.2 / 3.0]]);
    assert_eq!(values, [0.5, 1.0]);
}

/// The mean over fresh seeds of the final return, and of the final probability of the last action in the first row.
fn ends_at(agent: &Agent) -> (f64, f64) {
    let finish = |seed| {
        let (run, table) = Run::complete(agent, seed);
        let share = run.trainer.policy(&agent.process, &table)(0).probability(table.actions() - 1);
        (run.score(&table).mean_return, share)
    };
    let (returns, shares): (Vec<f64>, Vec<f64>) = (5000..5040).into_par_iter().map(finish).unzip();
    (Estimate::of(returns).unwrap().mean, Estimate::of(shares).unwrap().mean)
}

#[test]
fn in_the_short_corridor_only_reinforce_ends_at_the_peak() {
    let (value, share) = ends_at(&agent("short-corridor", "reinforce"));
    assert_near(value, BEST_VALUE, 0.15);
    assert_near(share, BEST_SHARE, 0.02);
    assert_eq!(ends_at(&agent("short-corridor", "q-learning")).0, -200.0);
    let (value, share) = ends_at(&agent("short-corridor", "actor-critic"));
    assert!(value < -25.0 && share > 0.9, "{value} at {share}");
}

#[test]
fn the_best_stochastic_policy_of_the_short_corridor_is_found_but_not_called_proved() {
    let Agent { process, settings, .. } = agent("short-corridor", "reinforce");
    let fixed = best_policy(process.clone(), settings.limit(), Objective::Return).finish().unwrap();
    assert_eq!((fixed.value, fixed.is_proved()), (-200.0, true));
    let best = best_stochastic(process, settings.limit(), fixed).finish();
    assert_near(best.value, BEST_VALUE, 1e-6);
    assert_near(best.probabilities[1], BEST_SHARE, 1e-5);
    assert!(!best.is_proved());
}

#[test]
fn where_the_state_is_markov_both_come_close_to_the_optimum() {
    for algorithm in [Algorithm::Reinforce, Algorithm::ActorCritic] {
        let mut agent = agent("gridworld", "agent");
        (agent.settings.algorithm, agent.settings.episodes, agent.settings.curve_points) = (algorithm, 3000, 1);
        // The shortest route earns 0.82.
        assert_near(ends_at(&agent).0, 0.82, 0.08);
    }
}

#[test]
fn a_gradient_agent_starts_from_the_policy_of_its_scene() {
    let agent = agent("short-corridor", "reinforce");
    let (run, table) = Run::new(&agent, 1);
    assert_near(run.trainer.policy(&agent.process, &table)(0).probability(1), 0.05, 1e-12);
}
