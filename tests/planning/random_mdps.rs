//! On random small MDPs the methods agree, satisfy the Bellman equation, and are approached by Q-learning.

use markov_lab::{
    experiment::{Experiment, Run},
    mdp::Limit,
    plan::{Method, Optimum, Policy, Scoring, Sweeps},
};
use proptest::{collection::vec, prelude::*, test_runner::RngSeed};

use crate::*;

/// A table of up to five states, any of which may be the start. `leak` is each action's weight on ending.
fn table(leak: u32) -> impl Strategy<Value = String> {
    let outcome = (1..4u32, 0..5usize, -2..3i32);
    vec(vec(vec(outcome, 1..4), 1..4), 1..6).prop_map(move |states| {
        let action = |(action, outcomes): (usize, &Vec<(u32, usize, i32)>)| {
            let total = leak + outcomes.iter().map(|outcome| outcome.0).sum::<u32>();
            let listed = outcomes.iter().map(|(weight, next, reward)| {
                format!(r#"(p: "{weight}/{total}", next: "s{}", reward: {reward}),"#, next % states.len())
            });
            format!(r#""a{action}": [{} (p: "{leak}/{total}", ends: true)],"#, listed.collect::<String>())
        };
        let listed = states.iter().enumerate().map(|(state, actions)| {
            format!(r#""s{state}": {{{}}},"#, actions.iter().enumerate().map(action).collect::<String>())
        });
        let starts: Vec<String> = (0..states.len()).map(|state| format!("s{state}")).collect();
        format!("Table(start: {starts:?}, states: {{{}}})", listed.collect::<String>())
    })
}

fn agree(model: &Model, gamma: f64) {
    let (best, random, policy) = (optimal(model, gamma), uniform(model, gamma), Policy::uniform(model));
    let swept = |method| Sweeps::new(model, gamma, method, policy.clone()).finish(model).unwrap();
    let [by_values, by_policies, evaluated] =
        [Method::ValueIteration, Method::PolicyIteration, Method::PolicyEvaluation].map(swept);
    for state in 0..model.states() as u32 {
        assert_near(by_values.v(state), best.v(state), 1e-8);
        assert_near(by_policies.v(state), best.v(state), 1e-8);
        assert_near(evaluated.v(state), random.v(state), 1e-8);
        let backups = model.legal(state).iter().map(|action| {
            model.outcomes(state, action).iter().map(|it| it.probability * (it.reward + gamma * best.v(it.next))).sum()
        });
        assert_near(best.v(state), backups.reduce(f64::max).unwrap_or(0.0), 1e-10);
    }
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 100, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..ProptestConfig::default() })]

    #[test]
    fn the_methods_agree_when_discounted(world in table(0), gamma in prop::sample::select(vec![0.0, 0.5, 0.9, 0.99])) {
        agree(&model(&world), gamma);
    }

    #[test]
    fn the_methods_agree_undiscounted_where_every_policy_ends(world in table(1)) {
        agree(&model(&world), 1.0);
    }

    #[test]
    fn undiscounted_values_are_the_limit_of_discounted_ones_or_are_refused(world in table(0)) {
        let model = model(&world);
        let near = optimal(&model, 1.0 - 1e-8);
        match Solver::optimal(&model, 1.0).finish(&model) {
            Ok(values) => (0..model.states() as u32).for_each(|state| assert_limit(values.v(state), near.v(state))),
            Err(cause) => prop_assert!(cause.to_string().contains("never ends")),
        }
    }

    #[test]
    fn no_policy_beats_the_best_within_the_limit(world in table(1), steps in 1..30u32) {
        let (model, limit) = (model(&world), Limit { steps, hits: None });
        let values = optimal(&model, 1.0);
        let greedy = Scoring::exact(&model, limit, |state| values.best(&model, state).iter().next().unwrap());
        prop_assert!(greedy.mean_return <= Optimum::find(model.clone(), limit).finish().mean_return + 1e-12);
        let long = Optimum::find(model.clone(), Limit { steps: 1000, hits: None }).finish();
        assert_near(long.mean_return, values.start(&model), 1e-9);
    }

    #[test]
    fn q_learning_approaches_the_exact_values(world in table(0)) {
        let mut scene = read(&world).unwrap().scene;
        for (key, value) in [("gamma", "0.7"), ("epsilon", "1"), ("alpha", "decay:0.2:0.9999:0.0002"), ("episodes", "100000"), ("max_steps", "5")] {
            scene.training.set(key, value).unwrap();
        }
        let experiment = Experiment::new(scene).unwrap();
        let (model, (_, table)) = (model_of(&experiment), Run::complete(&experiment.agents[0], 1));
        let exact = optimal(&model, 0.7);
        for row in 0..table.rows() as u32 {
            let state = (0..).find(|&state| model.features(state) == [row]).unwrap();
            // Values span ±6.7. The noisiest, a seldom taken gamble that leads back to itself, is off by about 0.06.
            table.legal(row).iter().for_each(|action| assert_near(table.get(row, action), exact.q(&model, state, action), 0.3));
        }
    }
}

/// A loop whose rewards cancel on average has no sum, and is never chosen at γ 1; discounted, it may be worth more.
fn assert_limit(undiscounted: f64, discounted: f64) {
    assert!(undiscounted <= discounted + 1e-4 && discounted < undiscounted + 100.0, "{undiscounted} and {discounted}");
}
