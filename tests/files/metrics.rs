//! What curves measure, and the figures that lessons read from them.

use markov_lab::{
    experiment::{Across, Axis, Experiment, Figure, Metric, Point, Run, RunResult, Summary},
    files::{chart, link, scene, study},
    learn::Trainer,
};

use crate::{builtin, refusal};

/// From `A`, `left` leads to `B` and is worse. From `B`, both actions are equally good.
const FORK: &str = r#"(version: 1, name: "fork",
    world: Table(states: {
        "A": {"left": [(next: "B")], "right": [(ends: true)]},
        "B": {"left": [(reward: -1, ends: true)], "wait": [(reward: -1, ends: true)]},
    }),
    counted_action: (action: "left", state: "A"),
    training: (epsilon: 0.7, episodes: 60, curve_points: 6),
)"#;

fn fork() -> Experiment {
    scene::read("fork.ron", FORK).unwrap()
}

#[test]
fn curves_of_training_equal_a_tally_of_its_steps() {
    let agent = fork().agents.remove(0);
    let (curve, mut table) = (Run::complete(&agent, 3).0.curve, agent.process.table(0.0));
    let mut trainer = Trainer::new(&agent.process, agent.settings, 3);
    for index in 1..=6 {
        let (mut steps, mut lefts) = (0.0, 0.0);
        while trainer.progress().episodes < 10 * index as u64 {
            let step = trainer.step(&agent.process, &mut table);
            steps += 1.0;
            lefts += f64::from(agent.process.label(step.from.observation) == "A" && step.decision.choice.action == 0);
        }
        let found = [Metric::TrainingSteps, Metric::CountedAction, Metric::BestAction].map(|it| it.at(&curve, index));
        assert_eq!(found, [steps / 10.0, lefts / 10.0, (steps - lefts) / steps].map(Some));
    }
}

#[test]
fn best_actions_are_not_counted_where_one_observation_has_different_ones() {
    let measured = builtin("key-door").agents.into_iter().map(|agent| {
        let (mut run, table) = Run::new(&agent, 1);
        while !run.settle(&table, u64::MAX) {}
        Metric::BestAction.is_measured_at(&run.curve[0])
    });
    assert_eq!(Vec::from_iter(measured), [false, true]);
}

#[test]
fn a_figure_weighs_each_point_by_its_episodes() {
    // 10 steps an episode up to episode 2, and then 4.
    let curve =
        [(0, 0), (2, 20), (8, 44)].map(|(episode, steps)| Point { episode, steps: Some(steps), ..Point::default() });
    let read = |text: &str| match Figure::all_in(text).next().unwrap() {
        (_, "ε 0.1", Figure::Run(reading) | Figure::Seeds(reading)) => reading.of(&curve),
        other => panic!("{other:?}"),
    };
    assert_eq!(read("{ε 0.1.training_steps}"), Some(4.0));
    assert_eq!(read("{ε 0.1.training_steps@2 over seeds}"), Some(10.0));
    assert_eq!(read("{ε 0.1.training_steps@2-4}"), Some(6.0));
    assert_eq!(read("{ε 0.1.training_steps@9}"), None);
    assert_eq!(Figure::all_in("{a.b} {a.steps@x} {steps}").count(), 0);
}

#[test]
fn a_line_across_a_setting_is_the_mean_over_episodes_and_seeds() {
    let scene = fork().scene.across(&Axis::listed("epsilon", "1, 0.1,0.5")).unwrap();
    let experiment = Experiment::new(scene).unwrap();
    let runs = experiment.agents.iter().flat_map(|agent| [1, 2].map(|seed| Run::complete(agent, seed)));
    let summaries = Summary::of(&experiment.agents, runs.map(|(run, table)| RunResult::of(&run, &table)));
    let across = Across::of("epsilon", Metric::TrainingSteps, &summaries);
    let [(name, band)] = &across.lines[..] else { panic!("{across:?}") };
    assert_eq!((name.as_str(), band.len()), ("agent", 3));
    for ((_, estimate), summary) in band.iter().zip(&summaries) {
        let steps: u64 = summary.runs.iter().map(|run| run.steps).sum();
        assert!((estimate.mean - steps as f64 / 120.0).abs() < 1e-12);
    }
    assert_eq!(across.best(0, Metric::TrainingSteps).unwrap().0, "0.1");
    let svg = chart::svg_across(&experiment.scene, Metric::CountedAction, "epsilon", &Vec::from_iter(&summaries));
    assert!(
        ["How often left is taken in A", "\nepsilon\n", "\n0.5\n"].iter().all(|words| svg.contains(words)),
        "{svg}"
    );
}

#[test]
fn plots_and_counted_actions_are_checked_and_survive_a_link() {
    let with = |lesson: &str| FORK.replace("training:", &format!("lesson: ({lesson}), training:"));
    for (text, cause) in [
        (FORK.replace("action: \"left\"", "action: \"lefd\""), "did you mean `left`?"),
        (FORK.replace("state: \"A\"", "state: \"C\""), "state"),
        (with(r#"plot: Across("alfa", "0.1,0.2")"#), "setting"),
        (with(r#"plot: Across("alpha", "0.1")"#), "needs from 2"),
        (with(r#"plot: Across("alpha", "0.1,0.1")"#), "twice"),
        (with(r#"steps: [(say: "", press: Plot(Across("alpha", "1,2")))]"#), "from 0 to 1"),
        (with(r#"notice: "{agent.best alpha for steps}""#), "needs a plot"),
    ] {
        let error = refusal(scene::read("fork.ron", &text));
        assert!(error.cause.contains(cause), "expected `{cause}`, not {error}");
    }
    let scene = scene::read("fork.ron", &with(r#"plot: Across("alpha", "0.1,0.2")"#)).unwrap().scene;
    assert_eq!(link::read(&link::write(&scene)).unwrap().unwrap().scene, scene);
}

#[test]
fn the_curves_of_an_earlier_release_are_known_as_a_study() {
    let released = "agent,seed,episode,success_rate,mean_return,mean_steps,training_return,distance,observe,alpha";
    assert!(study::is_curves_header(released) && !study::is_curves_header(&format!("{released},notes")));
}
