//! Means over seeds, and when a curve has converged.

use markov_lab::{
    experiment::{Estimate, Metric, Point, Run, RunResult, Summary},
    plan::{Optimum, Score},
};

use crate::builtin;

fn assert_near(found: f64, expected: f64, tolerance: f64) {
    assert!((found - expected).abs() <= tolerance, "{found} is not {expected}");
}

/// A run with these greedy `returns`, scored every 10 episodes, that earns 2 an episode in training.
fn run(agent: &str, returns: &[f64]) -> RunResult {
    let point = |(index, &mean_return): (u64, &f64)| Point {
        episode: 10 * index,
        score: Score { mean_return, ..Score::default() },
        earned: 20.0 * index as f64,
        ..Point::default()
    };
    let curve: Vec<Point> = (0..).zip(returns).map(point).collect();
    let Point { episode: episodes, score, .. } = *curve.last().unwrap();
    RunResult {
        agent: agent.into(),
        seed: 1,
        episodes,
        steps: 0,
        score,
        curve: curve.into(),
        fingerprint: String::new(),
        own_optimum: None,
        diverged: false,
    }
}

#[test]
fn a_band_is_students_95_percent_interval() {
    let Estimate { mean, deviation, margin } = Estimate::of([1.0, 3.0, 5.0]).unwrap();
    assert_eq!((mean, deviation), (3.0, 2.0));
    assert_near(margin, 4.303 * 2.0 / 3f64.sqrt(), 1e-3);
    for (count, t) in [(11, 2.228), (20, 2.093), (101, 1.984)] {
        let estimate = Estimate::of((0..count).map(f64::from)).unwrap();
        assert_near(estimate.margin / estimate.deviation * f64::from(count).sqrt(), t, 1e-3);
    }
    assert_eq!(Estimate::of([7.0]).unwrap().margin, 0.0);
    assert_eq!(Estimate::of([]), None);
}

#[test]
fn a_run_converges_where_it_last_enters_5_percent_of_its_end() {
    assert_eq!(run("a", &[0.0, 100.0, 50.0, 96.0, 104.0, 100.0]).converged_at(None), Some(30));
    let climbing = Vec::from_iter((0..=20).map(|point| 100.0 + 10.0 * f64::from(point)));
    assert_eq!(run("a", &climbing).converged_at(None), None);
    assert_eq!(run("a", &[0.0, 50.0, 100.0]).converged_at(None), None);
}

#[test]
fn the_return_while_exploring_is_the_mean_since_the_point_before() {
    let curve = run("a", &[0.0; 3]).curve;
    assert_eq!([0, 1, 2].map(|index| Metric::TrainingReturn.at(&curve, index)), [None, Some(2.0), Some(2.0)]);
}

#[test]
fn ranking_puts_the_higher_return_first_and_then_the_sooner() {
    let runs = [run("low", &[1.0; 4]), run("late", &[0.0, 0.0, 2.0, 2.0]), run("soon", &[0.0, 2.0, 2.0, 2.0])];
    let mut summaries = Summary::of(&[], runs);
    Summary::rank(&mut summaries);
    assert_eq!(summaries.iter().map(|summary| &*summary.agent).collect::<Vec<_>>(), ["soon", "late", "low"]);
}

#[test]
fn a_steady_run_that_is_stuck_has_not_converged() {
    let best = |mean_return| Some(Optimum { success_rate: None, mean_return });
    let steady = run("a", &[0.0, 50.0, 50.0, 50.0]);
    assert_eq!([52.0, 100.0].map(|it| steady.converged_at(best(it))), [Some(10), None]);
    assert_eq!(run("a", &[3.0; 4]).converged_at(None), None);

    // A car that reaches the flag from a third of its starts.
    let mut car = run("a", &[-200.0, -195.0, -195.0]);
    std::sync::Arc::make_mut(&mut car.curve)[0].score.success_rate = Some(0.0);
    for (success, expected) in [(0.0, None), (0.33, None), (0.95, Some(0))] {
        car.score.success_rate = Some(success);
        assert_eq!(car.converged_at(None), expected);
    }
}

#[test]
fn an_agent_that_cannot_learn_never_converges() {
    for scene in ["robot", "taxi", "stones"] {
        let learner = builtin(scene).agents.remove(0);
        let mut idler = learner.clone();
        (idler.settings.alpha, idler.settings.episodes) = ("0".parse().unwrap(), 100);
        let converges = [learner, idler].map(|agent| {
            let (run, table) = Run::complete(&agent, 1);
            Summary::of(&[agent], [RunResult::of(&run, &table)])[0].converged_at().is_some()
        });
        assert_eq!(converges, [true, false], "{scene}");
    }
}
