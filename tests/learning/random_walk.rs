//! The random walk, against Sutton and Barto's examples 6.2, 6.3, 6.4 and 7.1.

use markov_lab::{
    experiment::{Agent, Experiment, Metric, Recording, Run},
    files::export,
    learn::QTable,
};

use crate::{assert_near, builtin, experiment};

/// None of these was used to choose the scene's settings.
const SEEDS: std::ops::Range<u64> = 5000..5200;

/// The scene's agent at `index`, with the lesson's 19 states if `is_long`, and then these `settings`.
fn walker(index: usize, is_long: bool, settings: &[(&str, &str)]) -> Agent {
    let mut scene = builtin("random-walk").scene;
    let steps = scene.lesson.steps.clone();
    for (key, value) in
        steps.iter().filter(|_| is_long).flat_map(|step| step.settings()).chain(settings.iter().copied())
    {
        scene.set(None, key, value).unwrap();
    }
    Experiment::new(scene).unwrap().agents.remove(index)
}

/// The error over all episodes of training and all seeds.
fn mean_error(agent: &Agent) -> f64 {
    let errors = SEEDS.map(|seed| Metric::ValueError.over(&Run::complete(agent, seed).0.curve, &(1..=u64::MAX - 1)));
    errors.map(Option::unwrap).sum::<f64>() / SEEDS.count() as f64
}

/// The least mean error of `agent` under any of some step sizes.
fn at_best_alpha(alphas: &[&str], agent: impl Fn(&str) -> Agent) -> f64 {
    alphas.iter().map(|alpha| mean_error(&agent(alpha))).fold(f64::MAX, f64::min)
}

fn settled(recording: &Recording) -> QTable {
    let mut repetition = recording.repeat();
    while !repetition.is_over() {
        repetition.pass(recording);
    }
    assert!(repetition.is_settled);
    repetition.table
}

#[test]
fn the_true_values_rise_evenly_from_one_end_to_the_other() {
    for (is_long, states, left) in [(false, 5, 0.0), (true, 19, -1.0)] {
        let agent = walker(0, is_long, &[]);
        Run::complete(&agent, 1);
        let (values, world) =
            (agent.prediction.as_ref().unwrap().exact.values().unwrap(), &agent.process.finite().unwrap().world);
        let acting = Vec::from_iter((0..world.states() as u32).filter(|&state| !world.legal(state).is_empty()));
        assert_eq!(acting.len(), states);
        for state in acting {
            let share = f64::from(world.features(state)[0]) / (states + 1) as f64;
            assert_near(values.v(state), left + (1.0 - left) * share, 1e-12);
        }
    }
}

#[test]
fn td_beats_monte_carlo_at_the_scenes_step_size_and_at_the_best_of_each() {
    let [td, monte_carlo] = [0, 1].map(|index| mean_error(&walker(index, false, &[])));
    assert!(td < 0.7 * monte_carlo, "{td} against {monte_carlo}");
    let alphas = ["0.01", "0.02", "0.03", "0.05", "0.1", "0.15"];
    let [td, monte_carlo] =
        [0, 1].map(|index| at_best_alpha(&alphas, |alpha| walker(index, false, &[("alpha", alpha)])));
    assert!(td < 0.85 * monte_carlo, "{td} against {monte_carlo}");
}

#[test]
fn with_19_states_an_n_in_between_beats_both_ends_whatever_their_step_size() {
    let alphas = ["0.01", "0.02", "0.05", "0.1", "0.2", "0.4", "0.6", "0.8", "1"];
    let best = |n: &str| at_best_alpha(&alphas, |alpha| walker(0, true, &[("n_steps", n), ("alpha", alpha)]));
    let monte_carlo = at_best_alpha(&alphas, |alpha| walker(1, true, &[("alpha", alpha)]));
    let (one, four, many) = (best("1"), mean_error(&walker(0, true, &[("n_steps", "4")])), best("128"));
    // Figure 7.2 has its lowest points near 0.35, 0.27 and 0.48.
    assert_near(one, 0.35, 0.03);
    assert_near(four, 0.27, 0.03);
    assert!(four < 0.85 * one && four < 0.7 * many.min(monte_carlo), "{one}, {four}, {many}, {monte_carlo}");
}

#[test]
fn a_replay_moves_only_the_last_state_under_td_and_every_visited_one_under_monte_carlo() {
    for seed in 0..20 {
        let [td, monte_carlo] = [0, 1].map(|index| Recording::new(&walker(index, false, &[]), seed, 3));
        assert!(td.is_same_as(&monte_carlo));
        let (steps, tables) = (&td.episodes[0], [&td, &monte_carlo].map(|recording| recording.table_after(1)));
        let last = steps.last().unwrap();
        for row in 0..5 {
            let moved = if row == last.from.observation { 0.1 * (last.outcome.reward - 0.5) } else { 0.0 };
            assert_near(tables[0].max(row), 0.5 + moved, 1e-15);
            assert_eq!(tables[1].max(row) != 0.5, steps.iter().any(|step| step.from.observation == row));
        }
    }
}

#[test]
fn batch_td_settles_at_the_values_of_the_recorded_model_and_monte_carlo_at_the_mean_returns() {
    // Example 6.4: A always leads to B, so TD gives both one value, whatever happened to follow A itself.
    let world = r#"Table(start: {"A": 0.125, "B": 0.875}, states: {
        "A": {"go": [(next: "B")]}, "B": {"go": [(p: 0.75, reward: 1, ends: true), (p: 0.25, ends: true)]}})"#;
    let mut differed = 0;
    for seed in 0..30 {
        let recording =
            |rule: &str| Recording::new(&experiment(world, &format!("gamma: 1, {rule}")).agents[0], seed, 8);
        let episodes = recording(r#"algorithm: "td""#).episodes;
        let mean = |least: usize| {
            let paid = episodes.iter().filter(|it| it.len() >= least).map(|it| it.last().unwrap().outcome.reward);
            paid.clone().sum::<f64>() / paid.count() as f64
        };
        let (after_a, after_b) = (mean(2), mean(1));
        if after_a.is_nan() {
            continue;
        }
        for (rule, a) in [
            (r#"algorithm: "td""#, after_b),
            (r#"algorithm: "mc-prediction""#, after_a),
            (r#"algorithm: "n-step-td", n_steps: 2"#, after_a),
            (r#"algorithm: "td-lambda", lambda: 0.25"#, 0.75 * after_b + 0.25 * after_a),
        ] {
            let table = settled(&recording(rule));
            assert_near(table.max(0), a, 1e-6);
            assert_near(table.max(1), after_b, 1e-6);
        }
        differed += usize::from(after_a != after_b);
    }
    assert!(differed >= 10);
}

#[test]
fn batch_td_ends_nearer_the_truth_than_batch_monte_carlo() {
    let error = |index| Recording::settled_error(&walker(index, false, &[]), SEEDS.collect(), 10).finish().unwrap();
    assert!(error(0) < 0.9 * error(1), "{} against {}", error(0), error(1));
}

#[test]
fn a_predictor_exports_one_value_for_each_state() {
    let agent = walker(0, false, &[("episodes", "0")]);
    let text = String::from_utf8(export::agent_csv(&agent, &agent.table())).unwrap();
    assert_eq!(text, "state,value\nA,0.5\nB,0.5\nC,0.5\nD,0.5\nE,0.5\n");
    assert_eq!(export::agent_npy(&agent, &agent.table()).0, [7]);
}
