//! Each algorithm's updates, in numbers that can be checked on paper.
//!
//! The world is the corridor `S.G`. A step pays −1 and the goal +10. α and γ are both ½.

use std::collections::BTreeSet;

use markov_lab::{
    experiment::Agent,
    learn::{Algorithm, QTable, Step, Trainer},
};

use crate::{agent, assert_near, experiment};

const START: u32 = 0;
const MIDDLE: u32 = 1;
const RIGHT: usize = 0;
const LEFT: usize = 1;

struct Corridor {
    agent: Agent,
    trainer: Trainer,
    q: QTable,
}

impl Corridor {
    fn new(actions: &str, algorithm: Algorithm, training: &str, seed: u64) -> Self {
        let world = format!(r#"Grid(map: ["S.G"], actions: [{actions}], rewards: (step: -1, goal: 10))"#);
        let training = format!(r#"algorithm: "{algorithm}", alpha: 0.5, gamma: 0.5, {training}"#);
        let agent = experiment(&world, &training).agents.remove(0);
        let (trainer, q) =
            (Trainer::new(&agent.process, agent.settings, seed), agent.process.table(agent.settings.initial_q));
        Self { agent, trainer, q }
    }

    /// The only move is to the right.
    fn one_way(algorithm: Algorithm, training: &str) -> Self {
        Self::new("Right", algorithm, training, 1)
    }

    /// In the middle cell, right is already worth 8 and left −4.
    fn two_way(algorithm: Algorithm, training: &str, seed: u64) -> Self {
        let mut corridor = Self::new("Right, Left", algorithm, training, seed);
        corridor.q.set(MIDDLE, RIGHT, 8.0);
        corridor.q.set(MIDDLE, LEFT, -4.0);
        corridor
    }

    fn go_right(&mut self) -> Step {
        let (mut decision, from) = (self.trainer.decide(&self.q), self.trainer.progress().episode.situation);
        decision.choice.action = RIGHT;
        let outcome = self.agent.process.step(from, RIGHT, decision.draw.chance());
        self.trainer.learn(&self.agent.process, &mut self.q, from, decision, outcome)
    }

    fn values(&self) -> [f64; 2] {
        [START, MIDDLE].map(|row| self.q.get(row, RIGHT))
    }
}

#[test]
fn q_learning_backs_up_the_best_next_action_however_it_explores() {
    for seed in 0..10 {
        let mut corridor = Corridor::two_way(Algorithm::QLearning, "epsilon: 1", seed);
        let update = corridor.go_right().update.unwrap();
        // 0 + ½ (−1 + ½ · 8 − 0)
        assert_eq!(
            (update.old, update.reward, update.next_value, update.error, update.new),
            (0.0, -1.0, 8.0, 3.0, 1.5)
        );
        corridor.go_right();
        // 8 + ½ (10 − 8)
        assert_eq!(corridor.values(), [1.5, 9.0]);
    }
}

#[test]
fn sarsa_backs_up_the_action_that_it_then_takes() {
    let taken = (0..20).map(|seed| {
        let mut corridor = Corridor::two_way(Algorithm::Sarsa, "epsilon: 1", seed);
        corridor.go_right();
        let next = corridor.trainer.decide(&corridor.q).choice.action;
        // ½ (−1 + ½ · 8), or ½ (−1 + ½ · −4)
        assert_eq!(corridor.q.get(START, RIGHT), if next == RIGHT { 1.5 } else { -1.5 });
        next
    });
    assert_eq!(taken.collect::<BTreeSet<_>>(), [RIGHT, LEFT].into());
}

#[test]
fn expected_sarsa_backs_up_the_average_next_action() {
    let mut corridor = Corridor::two_way(Algorithm::ExpectedSarsa, "epsilon: 0.5", 1);
    // Right is taken 3 times in 4: ¾ · 8 + ¼ · −4 = 5, and ½ (−1 + ½ · 5) = 0.75.
    assert_eq!(corridor.go_right().update.unwrap().next_value, 5.0);
    assert_eq!(corridor.q.get(START, RIGHT), 0.75);
}

#[test]
fn double_q_values_its_pick_with_the_other_estimate() {
    let cases = (0..20).map(|seed| {
        let mut corridor = Corridor::two_way(Algorithm::DoubleQ, "", seed);
        corridor.go_right();
        let learned_of_the_goal = corridor.go_right().decision.draw.coin();
        // One estimate went from (0, 8) to 1.5 or 9 at each step, and the table is the mean of the two.
        assert_eq!(corridor.values(), [0.75, 8.5]);
        let step = corridor.go_right();
        let same = step.decision.draw.coin() == learned_of_the_goal;
        assert_eq!(step.update.unwrap().next_value, if same { 8.0 } else { 9.0 });
        same
    });
    assert_eq!(cases.collect::<BTreeSet<_>>().len(), 2);
}

#[test]
fn sarsa_lambda_passes_an_error_back_along_fading_traces() {
    let mut corridor = Corridor::one_way(Algorithm::SarsaLambda, "lambda: 0.5");
    corridor.go_right();
    assert_eq!(corridor.values(), [-0.5, 0.0]);
    corridor.go_right();
    // The error is 10, and the first step's trace is γλ = ¼: −0.5 + ½ · 10 · ¼.
    assert_eq!(corridor.values(), [0.75, 5.0]);
    corridor.go_right();
    // A new episode has no traces, so its error of −1 + ½ · 5 − 0.75 reaches only its own step.
    assert_eq!(corridor.values(), [1.125, 5.0]);
}

#[test]
fn monte_carlo_waits_for_the_return() {
    let mut corridor = Corridor::one_way(Algorithm::MonteCarlo, "");
    assert_eq!(corridor.go_right().update, None);
    assert_eq!(corridor.values(), [0.0, 0.0]);
    corridor.go_right();
    // The returns are −1 + ½ · 10 = 4, and 10.
    assert_eq!(corridor.values(), [2.0, 5.0]);
}

#[test]
fn dyna_q_replays_what_it_has_seen() {
    let mut corridor = Corridor::one_way(Algorithm::DynaQ, "planning_steps: 3");
    corridor.go_right();
    // One real step and three replays of it each go half of the way to −1.
    assert_eq!(corridor.values(), [-0.9375, 0.0]);

    let mut corridor = Corridor::one_way(Algorithm::DynaQ, "planning_steps: 1000");
    corridor.go_right();
    corridor.go_right();
    assert_near(corridor.values()[0], 4.0, 1e-12);
    assert_near(corridor.values()[1], 10.0, 1e-12);
}

#[test]
fn without_traces_or_replays_the_longer_rules_are_the_short_ones() {
    let fingerprint = |training: &str| {
        let agent = experiment(r#"Grid(map: ["S..", ".H.", "..G"], slip: 0.3)"#, training).agents.remove(0);
        crate::results(&agent, 1).remove(0).fingerprint
    };
    assert_eq!(fingerprint(r#"algorithm: "sarsa-lambda", lambda: 0"#), fingerprint(r#"algorithm: "sarsa""#));
    assert_eq!(fingerprint(r#"algorithm: "n-step-sarsa", n_steps: 1"#), fingerprint(r#"algorithm: "sarsa""#));
    assert_eq!(fingerprint(r#"algorithm: "n-step-td", n_steps: 1"#), fingerprint(r#"algorithm: "td""#));
    assert_eq!(fingerprint(r#"algorithm: "td-lambda", lambda: 0"#), fingerprint(r#"algorithm: "td""#));
    assert_eq!(fingerprint(r#"algorithm: "dyna-q", planning_steps: 0"#), fingerprint(""));
    assert_eq!(fingerprint(r#"algorithm: "Prioritized sweeping", planning_steps: 0"#), fingerprint(""));
    assert_eq!(fingerprint(r#"algorithm: "expected-sarsa", epsilon: 0"#), fingerprint("epsilon: 0"));
    assert_ne!(fingerprint(r#"algorithm: "sarsa""#), fingerprint(""));
}

#[test]
fn n_step_rules_wait_for_n_rewards_and_finish_with_those_that_there_are() {
    for algorithm in [Algorithm::NStepTd, Algorithm::NStepSarsa] {
        let mut corridor = Corridor::one_way(algorithm, "n_steps: 2");
        assert_eq!((corridor.go_right().update, corridor.values()), (None, [0.0, 0.0]));
        corridor.go_right();
        // ½ (−1 + ½ · 10), and ½ · 10
        assert_eq!(corridor.values(), [2.0, 5.0]);
    }
}

#[test]
fn td_bootstraps_where_monte_carlo_prediction_waits_for_the_return() {
    // TD: ½ (−1 + ½ · 0). TD(λ) adds ½ · 10 · ¼ to that. Monte Carlo: ½ (−1 + ½ · 10).
    for (algorithm, start) in [(Algorithm::Td, -0.5), (Algorithm::TdLambda, 0.75), (Algorithm::McPrediction, 2.0)] {
        let mut corridor = Corridor::one_way(algorithm, "lambda: 0.5");
        corridor.go_right();
        corridor.go_right();
        assert_eq!(corridor.values(), [start, 5.0], "{algorithm}");
    }
}

#[test]
fn a_step_limit_bootstraps_and_a_true_end_does_not() {
    // A policy gradient's table holds preferences, not values.
    for &algorithm in Algorithm::ALL.iter().filter(|algorithm| !algorithm.is_gradient()) {
        let mut corridor = Corridor::one_way(algorithm, "initial_q: 8, planning_steps: 0, max_steps: 1");
        let step = corridor.go_right();
        assert!(step.over && !step.outcome.ended);
        // 8 + ½ (−1 + ½ · 8 − 8)
        assert_near(step.update.unwrap().new, 5.5, 1e-12);

        // The goal is reached on the very step of the limit.
        let mut corridor = Corridor::one_way(algorithm, "initial_q: 8, planning_steps: 0, max_steps: 2");
        corridor.go_right();
        assert_eq!(corridor.go_right().update.unwrap().new, 9.0, "{algorithm}");
    }
}

#[test]
fn pongs_limit_on_hits_bootstraps() {
    let mut agent = agent("pong", "velocity");
    (agent.settings.max_hits, agent.settings.alpha) = (1, "0".parse().unwrap());
    let (mut trainer, mut q) = (Trainer::new(&agent.process, agent.settings, 1), agent.process.table(8.0));
    let hit = (0..10_000).map(|_| trainer.step(&agent.process, &mut q)).find(|step| step.outcome.scored).unwrap();
    assert!(hit.over);
    assert_eq!(hit.update.unwrap().next_value, 8.0);
}
