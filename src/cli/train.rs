//! `markov-lab train`

use std::path::{Path, PathBuf};

use super::{
    destination::{Destination, OutputFlags},
    failure::Failure,
    output, report,
    runner::{self, Runs},
    schedules,
    settings::Settings,
};
use crate::{
    experiment::{Keep, Run, RunId, Scene, Summary},
    files::{
        FileError,
        disk::{self, Kind},
        saved::{self, Saved},
    },
};

/// Train a scene's agents and score their greedy policies
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  markov-lab train pong --seeds 30
  markov-lab train mountain-car --agent coarse --episodes 10000 --save car.ron
  markov-lab train mountain-car --resume car.ron --save car.ron")]
pub struct Args {
    /// A built-in scene, or the path of a .ron or .pomdp file
    scene: String,
    /// Save the agents here, also when stopped by Ctrl-C. - is standard output
    #[arg(long, value_name = "FILE")]
    save: Option<PathBuf>,
    /// Go on from these saved agents, with the settings they were saved with
    #[arg(long, value_name = "FILE")]
    resume: Option<PathBuf>,
    #[command(flatten)]
    output: OutputFlags,
    #[command(flatten)]
    settings: Settings,
}

pub fn run(args: &Args) -> Result<(), Failure> {
    args.settings.check_single()?;
    let opened = disk::open_scene(&args.scene)?;
    let Saved { experiment, runs } = match &args.resume {
        Some(path) => resume(&args.settings, &opened.scene, path)?,
        None => Saved { experiment: args.settings.apply(&opened)?, runs: Vec::new() },
    };
    let open = |path| Destination::open(path, Kind::TrainedAgent, disk::scene_file(&args.scene), args.output.force);
    let destination = args.save.as_deref().map(open).transpose()?;
    if let Some(destination) = &destination {
        saved::check_room(destination.name(), &experiment, experiment.scene.seeds)?;
    }

    // Agents that `--agent` leaves out of a resumed file are saved again as they were.
    let chosen = args.settings.agent.as_ref().and_then(|name| experiment.scene.agent(name).ok());
    let with_id = |(run, table): (Run, _)| {
        Ok((RunId { agent: experiment.scene.agent(&run.agent.name)?, seed: run.seed }, (run, table)))
    };
    let resumed: Runs = runs.into_iter().map(with_id).collect::<Result<_, Failure>>()?;
    let ids = match args.resume {
        Some(_) => resumed.keys().copied().filter(|id| chosen.is_none_or(|agent| agent == id.agent)).collect(),
        None => runner::all_runs(&experiment)?,
    };
    if args.resume.is_none() {
        schedules::note_unfinished(&args.settings, &opened.scene, &experiment);
    }
    schedules::note_exhausted(&args.settings, &experiment);
    let keep = if args.save.is_some() { Keep::Runs } else { Keep::Results };
    let (results, runs) = runner::run(&experiment, &ids, resumed, args.settings.threads, keep)?;

    let saving = destination.map(|destination| {
        let mut runs = Vec::from_iter(&runs);
        runs.sort_by_key(|(id, _)| runner::order(&experiment, **id));
        let runs = runs.into_iter().map(|(_, (run, table))| (run, table));
        destination.write(saved::write(destination.name(), &experiment, runs)?.as_bytes())?;
        output::note(&format!("Saved {}", destination.name()));
        Ok::<_, Failure>(())
    });
    // The scores are worth having even if the disk turns out to be full.
    let reported = (results.len() == ids.len())
        .then(|| report::study(&experiment, Summary::of(&experiment.agents, results), runs, args.output.json));
    let advice = saving.transpose()?.map_or("", |()| ". To go on from the saved file, use --resume");
    reported.unwrap_or_else(|| Err(Failure::Job(format!("interrupted{advice}"))))
}

/// The runs saved at `path`, under the settings that they are to go on with.
fn resume(settings: &Settings, asked: &Scene, path: &Path) -> Result<Saved, Failure> {
    let name = disk::input_name(path);
    let Saved { experiment: before, runs } = saved::read(&name, &disk::read(path, saved::MAX_BYTES)?)?;
    let mut scene = before.scene.clone();
    if scene.world != asked.world {
        let cause = format!(
            "this agent was trained in another world (`{}` as it was then), not in that of `{}`",
            scene.name, asked.name
        );
        return Err(FileError::new(name, cause).into());
    }
    let fixed = |cause: &str| Failure::Call(format!("{cause}: leave it out, or train afresh"));
    if settings.seed.is_some_and(|seed| seed != scene.seed) || settings.seeds.is_some_and(|seeds| seeds != scene.seeds)
    {
        return Err(fixed("the seed cannot change on resuming"));
    }

    if settings.policy.is_some() {
        return Err(fixed("the policy cannot change on resuming"));
    }

    let only = settings.agent.as_ref().map(|name| scene.agent(name)).transpose()?;
    if let Some(absent) =
        only.map(|only| &scene.agents[only].name).filter(|name| runs.iter().all(|(run, _)| *run.agent.name != ***name))
    {
        return Err(FileError::new(name, format!("the file holds no run of `{absent}`")).into());
    }
    for index in (0..scene.agents.len()).filter(|&index| only.is_none_or(|only| only == index)) {
        let own = asked.agent(&scene.agents[index].name).map_or(asked.training, |agent| asked.settings(agent));
        let budget = scene.settings(index).episodes.max(own.episodes);
        scene.agents[index].set(&scene.training, "episodes", &budget.to_string())?;
        settings.load_memory(&mut scene.agents[index..=index])?;
        for axis in settings.axes() {
            scene.agents[index].set(&scene.training, &axis.key, &axis.values[0])?;
        }
    }
    let experiment = before.edited(scene)?;
    settings.check_used(&experiment)?;

    let runs = runs.into_iter().map(|(run, table)| {
        let index = experiment.scene.agent(&run.agent.name)?;
        let agent = &experiment.agents[index];
        if !std::sync::Arc::ptr_eq(&agent.process, &before.agents[index].process) {
            return Err(fixed("what the agent observes cannot change on resuming"));
        }
        if (agent.settings.algorithm, agent.settings.initial_q)
            != (run.agent.settings.algorithm, run.agent.settings.initial_q)
        {
            return Err(fixed("the algorithm or initial Q cannot change on resuming"));
        }
        if agent.settings.episodes < run.episodes() {
            return Err(Failure::Call(format!(
                "--episodes is the total, and `{}` has already had {}",
                agent.name,
                run.episodes()
            )));
        }
        let trainer = run.trainer.with_settings(agent.settings);
        Ok((Run::resume(agent, run.seed, trainer, run.curve), table))
    });
    Ok(Saved { runs: runs.collect::<Result<_, Failure>>()?, experiment })
}
