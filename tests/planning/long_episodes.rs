//! Exact scores under a limit of many steps, most of which are skipped.

use std::cell::Cell;

use markov_lab::{
    mdp::Limit,
    plan::{Score, Scoring},
};
use rand::{Rng, SeedableRng};
use rand_pcg::Pcg64;

use crate::*;

/// The steps, return and success of `policy`, by backward induction over every step and count of hits.
fn by_induction(model: &Model, limit: Limit, policy: &[usize]) -> [f64; 3] {
    let layers = limit.hits.map_or(2, |hits| hits as usize);
    let mut later = vec![vec![[0.0; 3]; model.states()]; layers];
    for _ in 0..limit.steps {
        let mut now = vec![vec![[0.0; 3]; model.states()]; layers];
        for (hits, layer) in now.iter_mut().enumerate() {
            for (state, sums) in layer.iter_mut().enumerate() {
                for outcome in model.outcomes(state as u32, policy[state]) {
                    let after = hits + usize::from(outcome.scored);
                    let goes_on = !outcome.ended && (limit.hits.is_none() || after < layers);
                    let rest = if goes_on { later[after.min(layers - 1)][outcome.next as usize] } else { [0.0; 3] };
                    let own = [1.0, outcome.reward, f64::from(outcome.scored && hits == 0)];
                    (0..3).for_each(|index| sums[index] += outcome.probability * (own[index] + rest[index]));
                }
            }
        }
        later = now;
    }
    [0, 1, 2].map(|index| model.starts().map(|(share, state)| share * later[0][state as usize][index]).sum())
}

#[track_caller]
fn assert_agrees(model: &Model, limit: Limit, policy: &[usize]) {
    let Score { mean_steps, mean_return, success_rate } = Scoring::exact(model, limit, |state| policy[state as usize]);
    let [steps, earned, success] = by_induction(model, limit, policy);
    assert_near(mean_steps, steps, 1e-10 * steps);
    assert_near(mean_return, earned, 1e-10 * steps);
    assert_near(success_rate.unwrap_or(0.0), success, 1e-11);
}

fn random_policy(model: &Model, seed: u64) -> Vec<usize> {
    let mut random = Pcg64::seed_from_u64(seed);
    (0..model.states()).map(|_| random.next_u32() as usize % model.actions()).collect()
}

#[test]
fn random_policies_on_slippery_floors_score_as_they_do_step_by_step() {
    for seed in 0..24 {
        let model =
            square(3 + seed as usize % 6, ["slip: 0", "slip: 0.002", "slip: 0.2", "slip: 1"][seed as usize % 4]);
        assert_agrees(&model, Limit { steps: 2001 + 700 * seed as u32, hits: None }, &random_policy(&model, seed));
    }
}

/// A ring of so many `states`, where one step now and then is a success that pays, and now and then the end.
fn ring(states: usize, rarely: f64) -> Arc<Model> {
    let gamble = format!(
        r#"(p: {}, next: "1"), (p: {rarely}, next: "1", r: 5, success: true), (p: {rarely}, ends: true)"#,
        1.0 - 2.0 * rarely
    );
    let rest = (1..states)
        .map(|state| format!(r#""{state}": {{"go": [(next: "{}", r: {})]}},"#, (state + 1) % states, state % 3));
    model(&format!(r#"Table(states: {{"0": {{"go": [{gamble}]}}, {}}})"#, rest.collect::<String>()))
}

#[test]
fn a_chain_that_never_settles_scores_as_it_does_step_by_step_also_under_a_limit_on_hits() {
    for (states, rarely) in [(2, 0.0), (2, 1e-4), (7, 1e-3), (101, 0.0), (101, 0.01)] {
        let model = ring(states, rarely);
        for hits in [None, Some(1), Some(3)] {
            assert_agrees(&model, Limit { steps: 9001, hits }, &vec![0; model.states()]);
        }
    }
}

#[test]
fn a_million_steps_give_the_geometric_sum() {
    let model =
        model(r#"Table(states: {"a": {"go": [(p: 0.999999, next: "a"), (p: 0.000001, ends: true, success: true)]}})"#);
    let score = Scoring::exact(&model, Limit { steps: 1_000_000, hits: None }, |_| 0);
    let ended = 1.0 - 0.999_999_f64.powf(1e6);
    assert_near(score.success_rate.unwrap(), ended, 1e-9);
    assert_near(score.mean_steps, ended * 1e6, 1e-3);
}

#[test]
fn a_wandering_policy_is_followed_for_few_of_its_steps_and_slices_change_no_bit() {
    let (model, limit) = (square(32, "slip: 0.2"), Limit { steps: 100_000, hits: None });
    let (policy, asked) = (random_policy(&model, 1), Cell::new(0));
    let whole = Scoring::exact(&model, limit, |state| {
        asked.set(asked.get() + 1);
        policy[state as usize]
    });
    assert!(whole.mean_steps > 50_000.0 && asked.get() < 10_000 * model.states(), "{whole:?} after {}", asked.get());

    let mut scoring = Scoring::new(&model, limit);
    let mut slices = std::iter::repeat_with(|| scoring.advance(&model, |state| policy[state as usize], 5000));
    assert_eq!(slices.find_map(|score| score), Some(whole));
}
