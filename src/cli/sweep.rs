//! `markov-lab sweep`

use std::{
    fs,
    path::{Path, PathBuf},
};

use super::{failure::Failure, output, report, runner, settings::Settings};
use crate::{
    experiment::{Agent, Experiment, Metric, Run, Summary},
    files::{
        FileError, chart, disk, scene,
        study::{self, Series},
    },
};

/// Run every combination of settings over seeds, and rank them
#[derive(clap::Args)]
#[command(after_help = "\
Each setting takes a comma list. DIR gets runs.csv, curves.csv, chart.svg, and scene.ron, which repeats the study.

Examples:
  markov-lab sweep mountain-car --agent coarse --alpha 0.05,0.1,0.2 --episodes 10000 --seeds 5 --out study
  markov-lab sweep pong --observe x,y,paddle --observe x,y,vx,paddle --seeds 30 --out study")]
pub struct Args {
    /// A built-in scene, or the path of a .ron file
    scene: String,
    /// The folder for the results
    #[arg(long, value_name = "DIR")]
    out: PathBuf,
    /// What the chart shows: a score of the greedy policy, the return in training, or the table's distance from Q*
    #[arg(long, value_enum, default_value = "return")]
    chart: Charted,
    /// Print one JSON object
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    settings: Settings,
}

#[derive(Clone, Copy, clap::ValueEnum)]
enum Charted {
    Success,
    Return,
    Steps,
    TrainingReturn,
    Distance,
}

pub fn run(args: &Args) -> Result<(), Failure> {
    let experiment = args.settings.open(&args.scene)?;
    let metric = match args.chart {
        Charted::Success if experiment.world.description.words.is_none() => {
            return Err(Failure::Call("this world has no goal, so there is no success to chart".to_owned()));
        }
        Charted::Distance if !experiment.agents.iter().any(knows_exact_values) => {
            return Err(Failure::Call(
                "this world has no exact values at hand, so there is no distance to chart".to_owned(),
            ));
        }
        Charted::Distance => Metric::Distance,
        Charted::Success => Metric::Success,
        Charted::Return => Metric::Return,
        Charted::Steps => Metric::Steps,
        Charted::TrainingReturn => Metric::TrainingReturn,
    };
    let jobs = runner::jobs(&experiment)?;
    fs::create_dir_all(&args.out)
        .map_err(|error| FileError::new(args.out.display(), format!("cannot be made a folder: {error}")))?;
    let paths = ["runs.csv", "curves.csv", "chart.svg", "scene.ron"].map(|name| args.out.join(name));
    paths.iter().try_for_each(|path| disk::check_writable(path))?;
    let holds_a_study = paths[..2].iter().all(|path| path.exists());
    if let Some(foreign) = paths.iter().find(|path| !holds_a_study && path.exists()) {
        let cause = "this is not part of an earlier study, and would be replaced: move it, or choose another --out";
        return Err(FileError::new(foreign.display(), cause).into());
    }
    let scene_text = scene::write(&experiment.scene);
    if !fs::read(&paths[3]).is_ok_and(|earlier| earlier == scene_text.as_bytes()) {
        disk::check_distinct(Path::new(&args.scene), &paths[3])?;
    }

    let planned = jobs.len();
    let results = runner::run(jobs, args.settings.threads, false)?.into_iter().filter_map(|done| done.result);
    let mut summaries = Summary::of(&experiment.agents, results);
    let finished: usize = summaries.iter().map(|summary| summary.runs.len()).sum();
    if finished == 0 {
        return Err(Failure::Job("interrupted before any run finished, so nothing was written".to_owned()));
    }
    write_tables(&experiment, &summaries, &paths[0], &paths[1])?;
    Summary::rank(&mut summaries);
    // The best are charted, in the scene's order, so that an agent has the same colour as in the window.
    let mut charted: Vec<&Summary> = summaries.iter().collect();
    charted[..summaries.len().min(chart::MAX_CURVES)]
        .sort_by_key(|summary| experiment.scene.agent(&summary.agent).ok());
    disk::write(&paths[2], chart::svg(experiment.scene.heading(), metric, &charted).as_bytes())?;
    disk::write(&paths[3], scene_text.as_bytes())?;

    report::print(&experiment, &summaries, args.json)?;
    eprintln!("Wrote runs.csv, curves.csv, chart.svg and scene.ron in {}", args.out.display());
    if finished < planned {
        return Err(Failure::Job(format!(
            "interrupted: the files hold the {finished} of {planned} runs that finished"
        )));
    }
    let leader = &summaries[0];
    let [scene, agent] = [&*paths[3].to_string_lossy(), &leader.agent].map(output::argument);
    eprintln!(
        "To save the best run's table:\n  markov-lab train {scene} --agent {agent} --seed {} --seeds 1 --save best.ron\n  \
         markov-lab export best.ron q.npy",
        leader.best().map_or(experiment.scene.seed, |run| run.seed)
    );
    Ok(())
}

fn knows_exact_values(agent: &Agent) -> bool {
    // The first point of a curve has a distance if any has.
    let (mut run, table) = Run::new(agent, 0);
    while agent.exact.is_some() && !run.settle(&table, u64::MAX) {}
    run.curve.iter().any(|point| point.distance.is_some())
}

fn write_tables(experiment: &Experiment, summaries: &[Summary], runs: &Path, curves: &Path) -> Result<(), Failure> {
    let series =
        summaries.iter().map(|summary| Ok(Series::new(experiment, experiment.scene.agent(&summary.agent)?, summary)));
    let series: Vec<Series> = series.collect::<Result<_, Failure>>()?;
    disk::write_with(runs, |file| study::runs(file, &series))?;
    Ok(disk::write_with(curves, |file| study::curves(file, &series))?)
}
