//! `markov-lab sweep`

use std::{
    fs,
    path::{Path, PathBuf},
};

use super::{
    destination::{Destination, Force, OutputFlags},
    failure::Failure,
    output, report, runner, schedules,
    settings::Settings,
};
use crate::{
    experiment::{Across, Agent, Experiment, Keep, Metric, Run, Summary},
    files::{
        FileError, chart,
        disk::{self, Kind},
        scene,
        study::{self, Series},
    },
};

/// Run every combination of settings over seeds, and rank them
#[derive(clap::Args)]
#[command(after_help = "\
Each setting takes a comma list. DIR gets runs.csv, curves.csv, chart.svg, and scene.ron, which repeats the study.

Examples:
  markov-lab sweep mountain-car --agent coarse --alpha 0.05,0.1,0.2 --episodes 10000 --seeds 5 --out study
  markov-lab sweep cliff --alpha 0.1,0.3,0.5,1 --chart training-return --across alpha --seeds 30 --out study
  markov-lab sweep pong --observe x,y,paddle --observe x,y,vx,paddle --seeds 30 --out study")]
pub struct Args {
    /// A built-in scene, or the path of a .ron or .pomdp file
    scene: String,
    /// The folder for the results
    #[arg(long, value_name = "DIR")]
    out: PathBuf,
    /// What the chart shows: a score of the greedy policy, what happened in training, or the table's error
    /// [default: return, or value-error if every agent predicts]
    #[arg(long, value_enum)]
    chart: Option<Metric>,
    /// Chart the mean over all episodes against this swept setting, such as alpha
    #[arg(long, value_name = "SETTING")]
    across: Option<String>,
    #[command(flatten)]
    output: OutputFlags,
    #[command(flatten)]
    settings: Settings,
}

pub fn run(args: &Args) -> Result<(), Failure> {
    let opened = disk::open_scene(&args.scene)?;
    let experiment = args.settings.apply(&opened)?;
    let usual = if experiment.only_predicts() { Metric::ValueError } else { Metric::Return };
    let metric = measured(args.chart.unwrap_or(usual), &experiment)?;
    let across = args.across.as_deref().map(|key| swept_key(key, &experiment)).transpose()?;
    let ids = runner::all_runs(&experiment)?;
    let (scene_path, scene_text) = (args.out.join("scene.ron"), scene::write(&experiment.scene));
    let files = Files::open(args, &scene_path, &scene_text)?;
    schedules::note_unfinished(&args.settings, &opened.scene, &experiment);
    schedules::note_exhausted(&args.settings, &experiment);

    let planned = ids.len();
    let (results, runs) = runner::run(&experiment, &ids, runner::Runs::new(), args.settings.threads, Keep::Results)?;
    let mut summaries = Summary::of(&experiment.agents, results);
    let finished: usize = summaries.iter().map(|summary| summary.runs.len()).sum();
    if finished == 0 {
        return Err(Failure::Job("interrupted before any run finished, so nothing was written".to_owned()));
    }
    let series = Series::all(&experiment, &summaries);
    files.runs.write_with(|file| study::runs(file, &series))?;
    files.curves.write_with(|file| study::curves(file, &series))?;
    let across = across.map(|key| chart::svg_across(&experiment.scene, metric, &key, &Vec::from_iter(&summaries)));
    Summary::rank(&mut summaries);
    files
        .chart
        .write(across.unwrap_or_else(|| chart::svg_of_best(&experiment.scene, metric, &summaries)).as_bytes())?;
    files.scene.write(scene_text.as_bytes())?;

    let (leader, seed) =
        (summaries[0].agent.clone(), summaries[0].best().map_or(experiment.scene.seed, |run| run.seed));
    report::study(&experiment, summaries, runs, args.output.json)?;
    output::note(&format!("Wrote runs.csv, curves.csv, chart.svg and scene.ron in {}", args.out.display()));
    if finished < planned {
        return Err(Failure::Job(format!(
            "interrupted: the files hold the {finished} of {planned} runs that finished"
        )));
    }
    let [scene, agent] = [&*scene_path.to_string_lossy(), &leader].map(output::argument);
    output::note(&format!(
        "To save the best run's table:\n  markov-lab train {scene} --agent {agent} --seed {seed} --seeds 1 --save best.ron\n  \
         markov-lab export best.ron q.npy"
    ));
    Ok(())
}

/// `metric`, unless no agent of `experiment` measures it.
fn measured(metric: Metric, experiment: &Experiment) -> Result<Metric, Failure> {
    let lack = match metric {
        Metric::Return | Metric::Steps | Metric::TrainingReturn | Metric::TrainingSteps => return Ok(metric),
        Metric::Success => "this world has no goal, so there is no success to chart",
        Metric::Distance => "this world has no exact values at hand, so there is no distance to chart",
        Metric::BestAction => {
            "best actions cannot be counted: that needs exact values, and an agent that can tell apart states with \
             different best actions"
        }
        Metric::CountedAction => {
            "no action is counted: the scene needs a `counted_action`, in a state that an agent observes"
        }
        Metric::ValueError => {
            "there is no error to chart: that needs an agent that predicts, and a policy that has values"
        }
    };
    let is_measured = experiment.agents.iter().any(|agent| measures(agent, metric));
    if is_measured { Ok(metric) } else { Err(Failure::Call(lack.to_owned())) }
}

fn measures(agent: &Agent, metric: Metric) -> bool {
    let (mut run, table) = Run::new(agent, 0);
    while !run.settle(&table, u64::MAX) {}
    run.curve.iter().any(|point| metric.is_measured_at(point))
}

/// The key of the setting that `--across` names, unless the agents of `experiment` do not differ in it.
fn swept_key(name: &str, experiment: &Experiment) -> Result<String, Failure> {
    let key = name.trim().trim_start_matches('-').to_lowercase().replace('-', "_");
    let untrained = |agent: &Agent| Summary { agent: agent.name.clone(), runs: Vec::new(), optimum: None };
    let summaries = Vec::from_iter(experiment.agents.iter().map(untrained));
    if Across::of(&key, Metric::Return, &summaries).axis.values.len() < 2 {
        let cause =
            format!("--across needs a setting that is swept, and `{name}` is not: give it a comma list of values");
        return Err(Failure::Call(cause));
    }
    Ok(key)
}

/// The files of a study.
struct Files {
    runs: Destination,
    curves: Destination,
    chart: Destination,
    scene: Destination,
}

impl Files {
    /// Makes the folder, and checks that writing to it will lose nothing but an earlier study.
    fn open(args: &Args, scene_path: &Path, scene_text: &str) -> Result<Self, Failure> {
        if args.out.as_os_str() == disk::STANDARD {
            let cause =
                "a study is four files, so --out needs a folder. For the results on standard output, add --json";
            return Err(Failure::Call(cause.to_owned()));
        }
        fs::create_dir_all(&args.out)
            .map_err(|error| FileError::new(args.out.display(), format!("cannot be made a folder: {error}")))?;
        let input = disk::scene_file(&args.scene);
        let open = |name, kind| Destination::open(&args.out.join(name), kind, input, args.output.force);
        // A study may be repeated in place. Its scene file is then the input, but writing it again loses nothing.
        // An earlier release spelled the same lesson another way.
        let is_same = |old: String| {
            scene::is_generated(&old) && scene::parse("", &old).is_ok_and(|old| scene::write(&old) == scene_text)
        };
        let is_unchanged = scene_path.is_file() && fs::read_to_string(scene_path).is_ok_and(is_same);
        let (scene_input, scene_force) = if is_unchanged { (None, Force::GIVEN) } else { (input, args.output.force) };
        Ok(Self {
            runs: open(study::RUNS_FILE, Kind::StudyRuns)?,
            curves: open("curves.csv", Kind::StudyCurves)?,
            chart: open("chart.svg", Kind::StudyChart)?,
            scene: Destination::open(scene_path, Kind::StudyScene, scene_input, scene_force)?,
        })
    }
}
