//! `markov-lab record`

use std::path::PathBuf;

use serde_json::json;

use super::{
    destination::{Destination, OutputFlags},
    failure::Failure,
    output,
    settings::Settings,
};
use crate::{
    files::{
        disk::{self, Kind},
        log::Writer,
        spreadsheet,
    },
    learn::{self, MAX_EPISODES, replay::Recorder},
    words::{count, plural},
};

/// The most rows in a recorded log, so that a mistyped number does not fill the disk.
const MAX_RECORDED: u64 = 100_000_000;

/// Log what an agent observes and does in a scene
#[derive(clap::Args)]
#[command(after_help = "\
Actions are random, unless --epsilon, --exploration or --temperature is given: then the agent learns as it goes.
--episodes is how many episodes to log. Without --agent, the scene's first agent is logged.

Examples:
  markov-lab record tic-tac-toe --out games.csv
  markov-lab record pong --agent position --rows 20000 --out pong.csv
  markov-lab record taxi --epsilon 0.2 --episodes 5000 --out taxi.csv")]
pub struct Args {
    /// A built-in scene, or the path of a .ron or .pomdp file
    scene: String,
    /// The CSV file to write, or - for standard output
    #[arg(long, value_name = "LOG.csv")]
    out: PathBuf,
    /// Stop after so many rows, however many episodes that takes
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u64).range(1..=MAX_RECORDED))]
    rows: Option<u64>,
    #[command(flatten)]
    output: OutputFlags,
    #[command(flatten)]
    settings: Settings,
}

pub fn run(args: &Args) -> Result<(), Failure> {
    args.settings.check_single()?;
    let experiment = args.settings.apply(&disk::open_scene(&args.scene)?)?;
    if args.settings.seeds.is_some_and(|seeds| seeds > 1) {
        return Err(Failure::Call("a log has one seed: record each with --seed, and join the files".to_owned()));
    }
    let agent = &experiment.agents[0];
    let settings = behaviour(args, agent.settings)?;
    let destination =
        Destination::open(&args.out, Kind::RecordedLog, disk::scene_file(&args.scene), args.output.force)?;
    let (description, most) = (&experiment.world.description, args.rows.unwrap_or(MAX_RECORDED));
    let mut recorder =
        Recorder::new(agent.process.clone(), &description.actions, settings, experiment.scene.seed, most);
    agent.followed().into_iter().for_each(|policy| recorder.follow(policy.clone()));

    let bar = output::progress(args.rows.unwrap_or(settings.episodes), "recording");
    let (mut rows, mut episodes) = (0, 0);
    destination.write_with(|file| {
        spreadsheet::mark_encoding(file, description.names())?;
        let mut writer = Writer::new(file)?;
        loop {
            let finished = recorder.advance(16_384);
            writer.write(&recorder.log)?;
            rows += recorder.log.rows.len() as u64;
            episodes = recorder.log.rows.last().map_or(episodes, |row| u64::from(row.episode) + 1);
            recorder.log.rows.clear();
            bar.set_position(if args.rows.is_some() { rows } else { episodes });
            if finished {
                return Ok(());
            }
        }
    })?;
    drop(bar);

    if args.rows.is_none() && recorder.episodes() < settings.episodes {
        let (path, limit) = (destination.name(), count(MAX_RECORDED));
        return Err(Failure::Job(format!("{path} stops in episode {}, at the limit of {limit} rows", count(episodes))));
    }
    if args.output.json {
        return output::json(&json!({ "agent": &*agent.name, "rows": rows, "episodes": episodes }));
    }
    let (file, agent, observed) = (destination.name(), &agent.name, agent.process.observer().summary(description));
    let rows = plural!(rows, "1 row", "{n} rows");
    output::note(&plural!(
        episodes,
        "Wrote {file}: {rows} from 1 episode of `{agent}`, which observes {observed}",
        "Wrote {file}: {rows} from {n} episodes of `{agent}`, which observes {observed}",
    ));
    Ok(())
}

/// The agent's own `settings`, changed to what is to be logged.
fn behaviour(args: &Args, mut settings: learn::Settings) -> Result<learn::Settings, Failure> {
    let given = |keys: &[&str]| keys.iter().any(|key| args.settings.has(key));
    if args.rows.is_some() && !given(&["episodes"]) {
        settings.episodes = MAX_EPISODES;
    }
    if args.rows.is_none() && !(1..=MAX_RECORDED).contains(&settings.episodes) {
        let cause = format!("a log has from 1 to {} episodes, not {}", count(MAX_RECORDED), count(settings.episodes));
        return Err(Failure::Call(cause));
    }
    Ok(if given(&["epsilon", "exploration", "temperature"]) { settings } else { Recorder::at_random(settings) })
}
