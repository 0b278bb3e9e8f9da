//! The Gymnasium scenes and the textbook's grids at their defaults, on 20 seeds. The ignored ones are slow unless built with `--release`.

use markov_lab::experiment::RunResult;

use crate::{agent, results};

#[track_caller]
fn assert_19_of_20(scene: &str, name: &str, good: impl Fn(&RunResult) -> bool) -> Vec<RunResult> {
    let runs = results(&agent(scene, name), 20);
    let failures: Vec<_> = runs.iter().filter(|run| !good(run)).map(|run| (run.seed, run.score)).collect();
    assert!(failures.len() <= 1, "{scene}, {name}: {failures:?}");
    runs
}

/// Whether `found` is within 5% of the `best` possible, which it cannot pass by more than that figure's rounding.
fn near_best(found: f64, best: f64) -> bool {
    (0.95..1.001).contains(&(found / best))
}

#[test]
#[ignore = "slow without --release"]
fn the_coarse_car_always_reaches_the_top_within_160_steps_on_average() {
    assert_19_of_20("mountain-car", "coarse", |run| {
        run.score.success_rate == Some(1.0) && run.score.mean_steps <= 160.0
    });
}

#[test]
#[ignore = "slow without --release"]
fn the_fine_car_is_solved_by_gymnasiums_measure() {
    assert_19_of_20("mountain-car", "fine", |run| run.score.mean_steps <= 110.0);
}

#[test]
fn the_small_lake_comes_within_5_percent_of_the_best() {
    assert_19_of_20("frozen-lake", "agent", |run| near_best(run.score.success_rate.unwrap(), 0.744));
}

#[test]
#[ignore = "slow without --release"]
fn the_big_lake_comes_within_5_percent_of_the_best() {
    assert_19_of_20("frozen-lake-8x8", "agent", |run| near_best(run.score.success_rate.unwrap(), 0.913));
}

#[test]
fn the_taxi_comes_within_5_percent_of_the_best() {
    assert_19_of_20("taxi", "agent", |run| near_best(run.score.mean_return, 7.93));
}

#[test]
#[ignore = "slow without --release"]
fn blackjack_comes_within_5_percent_of_the_best() {
    // The best return, −0.0431, is worked out from Gymnasium's own odds in tests/gymnasium/blackjack.rs.
    assert_19_of_20("blackjack", "agent", |run| (-0.0431 * 1.05..-0.0430).contains(&run.score.mean_return));
}

#[test]
fn on_the_cliff_q_learning_takes_the_edge_and_sarsa_earns_more_away_from_it() {
    let on_the_edge = assert_19_of_20("cliff", "q-learning", |run| run.score.mean_return == -13.0);
    let earned = |run: &RunResult| run.curve.last().unwrap().earned;
    assert_19_of_20("cliff", "sarsa", |run| {
        let rival = &on_the_edge[run.seed as usize - 1];
        run.score.success_rate == Some(1.0) && run.score.mean_steps >= 15.0 && earned(run) > earned(rival)
    });
}

#[test]
fn on_the_teleports_td_finds_the_random_walks_values_and_q_learning_the_best() {
    assert_19_of_20("teleports", "random", |run| run.curve.last().unwrap().value_error.unwrap() < 0.1);
    assert_19_of_20("teleports", "q-learning", |run| run.curve.last().unwrap().distance.unwrap() < 1e-6);
}

#[test]
fn the_exits_values_are_learned_to_about_two_decimals() {
    assert_19_of_20("exits", "agent", |run| run.curve.last().unwrap().distance.unwrap() < 0.015);
}

#[test]
fn sarsa_finds_the_15_steps_through_the_wind() {
    assert_19_of_20("windy", "agent", |run| run.score.mean_steps == 15.0);
}
