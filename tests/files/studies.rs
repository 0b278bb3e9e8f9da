//! A study's CSV files and chart.

use markov_lab::{
    experiment::{Axis, Experiment, Metric, Run, RunResult, Scene, Summary},
    files::{
        chart,
        spreadsheet::in_memory,
        study::{self, Series},
    },
};

use crate::{builtin, sample};

const AWKWARD: &str = "=A1, \"<b>&\u{1}";

fn summaries(experiment: &Experiment) -> Vec<Summary> {
    let runs = experiment.agents.iter().flat_map(|agent| [1, 2].map(|seed| Run::complete(agent, seed)));
    Summary::of(&experiment.agents, runs.map(|(run, table)| RunResult::of(&run, &table)))
}

fn awkwardly_named() -> Experiment {
    let mut scene = sample().scene;
    scene.agents[0].name = AWKWARD.to_owned();
    Experiment::new(scene).unwrap()
}

fn axis(key: &str, values: &[&str]) -> Axis {
    Axis { key: key.to_owned(), values: values.iter().map(ToString::to_string).collect() }
}

#[test]
fn csv_has_a_row_for_each_run_or_point_with_exact_numbers_and_inert_names() {
    let experiment = awkwardly_named();
    let summaries = summaries(&experiment);
    let all: Vec<Series> = (0..).zip(&summaries).map(|(index, it)| Series::new(&experiment, index, it)).collect();
    let rows = |bytes: Vec<u8>| -> Vec<std::collections::HashMap<String, String>> {
        csv::Reader::from_reader(&bytes[..]).deserialize().map(Result::unwrap).collect()
    };
    let (runs, curves) =
        (rows(in_memory(|sink| study::runs(sink, &all))), rows(in_memory(|sink| study::curves(sink, &all))));
    assert_eq!((runs.len(), curves.len()), (5 * 2, 5 * 2 * 3));
    for row in [&runs[1], &curves[5]] {
        assert_eq!([&row["agent"], &row["seed"], &row["gamma"]], [&format!("'{AWKWARD}"), "2", "0.8"]);
        assert_eq!(row["mean_return"].parse(), Ok(summaries[0].runs[1].score.mean_return));
    }
}

#[test]
fn a_chart_is_labelled_and_keeps_names_as_text() {
    let summaries = summaries(&awkwardly_named());
    for metric in Metric::ALL {
        let svg =
            chart::svg(&Scene { title: "<script>".to_owned(), ..sample().scene }, metric, &Vec::from_iter(&summaries));
        for label in [metric.title(), "Episodes of training", "Mean over 2 seeds", "&lt;script&gt;", "&lt;b&gt;&amp;"] {
            assert!(svg.contains(label), "{label}");
        }
        assert!(!svg.contains("<b>") && !svg.contains('\u{1}') && !svg.contains("NaN"));
        assert_eq!(svg.matches("<polygon").count(), 5);
    }
}

#[test]
fn equal_curves_differ_in_width_and_only_pinned_ones_are_dashed() {
    let different = summaries(
        &Experiment::new(builtin("gridworld").scene.swept(&[axis("alpha", &["0", "0.5"])]).unwrap()).unwrap(),
    );
    let [idle, learning] = [&different[0], &different[1]];
    let bands = [learning, idle, learning, learning].map(|summary| summary.band(Metric::Success));
    assert_eq!(chart::extra_widths(&bands.each_ref().map(Vec::as_slice), 1.0), [7.0, 0.0, 3.5, 0.0]);

    // A curve that joins another half-way is wide only from there on.
    let (mut joining, later) = (bands[1].clone(), &bands[1]);
    joining[..8].iter_mut().for_each(|point| point.1.mean += 0.5);
    let stretches = chart::stretches(&[&joining, later], 0, 3.5, 1.0);
    assert_eq!(stretches, [(&joining[..=8], 0.0), (&joining[8..], 3.5)]);

    // A line from (10, 1) to (30, 3) hides the points on it, and none beyond its ends.
    let line = |episodes: &[u64]| {
        let mut points = Vec::from_iter(episodes.iter().map(|&episode| (episode, later[0].1)));
        points.iter_mut().for_each(|point| point.1.mean = point.0 as f64 / 10.0);
        points
    };
    let (long, short) = (line(&[0, 10, 15, 30, 40]), line(&[10, 30]));
    let stretches = chart::stretches(&[&long, &short], 0, 3.5, 1.0);
    assert_eq!(stretches, [(&long[..=1], 0.0), (&long[1..=3], 3.5), (&long[3..], 0.0)]);

    // A solid curve is one line, and so is its sample in the legend. Each dash is a line of its own.
    let lines = |svg: &str, index: usize| {
        let [red, green, blue] = chart::COLOURS[index];
        svg.matches(&format!("stroke=\"#{red:02X}{green:02X}{blue:02X}\"")).count()
    };
    let svg = chart::svg_with_pins(&sample().scene, Metric::Success, &[learning, idle, learning, learning], 3);
    assert_eq!([0, 1, 2].map(|index| lines(&svg, index)), [2; 3]);
    assert!(lines(&svg, 3) > 20 && svg.matches("(pinned)").count() == 1);
}

#[test]
fn a_chart_copes_with_no_training_and_with_too_many_curves() {
    let axes = [axis("episodes", &["0", "1", "3"]), axis("gamma", &["0", "0.5", "1"])];
    let summaries = summaries(&Experiment::new(builtin("gridworld").scene.swept(&axes).unwrap()).unwrap());
    for metric in Metric::ALL {
        assert!(chart::svg(&sample().scene, metric, &Vec::from_iter(&summaries)).contains("The best 8 of 9"));
        assert!(
            chart::svg(&sample().scene, metric, &[&summaries[0]]).contains("</svg>")
                && chart::svg(&sample().scene, metric, &[]).contains("</svg>")
        );
    }
}

#[test]
fn a_sweep_names_each_combination_once_by_what_sets_it_apart() {
    let names = |scene: &str, axes: &[Axis]| -> Vec<String> {
        builtin(scene).scene.swept(axes).unwrap().agents.into_iter().map(|agent| agent.name).collect()
    };
    assert_eq!(
        names("taxi", &[axis("alpha", &["0.1", "0.10", "1"]), axis("gamma", &["0.5"])]),
        ["alpha=0.1", "alpha=1"]
    );
    assert_eq!(names("cliff", &[axis("algorithm", &["sarsa"])]), ["sarsa"]);
    assert_eq!(names("cliff", &[axis("algorithm", &["sarsa", "dyna-q"])]), ["algorithm=sarsa", "algorithm=dyna-q"]);
    assert_eq!(
        names("pong", &[axis("frames", &["1", "2"])]),
        ["position frames=1", "position frames=2", "velocity frames=1", "velocity frames=2"]
    );
}

#[test]
fn agents_that_merge_into_several_groups_keep_distinct_names() {
    let mut scene = builtin("key-door").scene.swept(&[axis("alpha", &["0.1", "0.2"])]).unwrap();
    scene = Experiment::new(scene.swept(&[axis("alpha", &["0.3", "0.4"])]).unwrap()).unwrap().scene;
    assert_eq!(scene.agents.len(), 4);
}
