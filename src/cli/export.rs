//! `markov-lab export`

use std::path::PathBuf;

use super::failure::Failure;
use crate::files::{disk, export, saved};

/// Write a saved agent's Q-table as CSV or as a NumPy array
#[derive(clap::Args)]
#[command(after_help = "Examples:\n  markov-lab export car.ron q.npy\n  markov-lab export car.ron q.csv")]
pub struct Args {
    /// A saved agent
    file: PathBuf,
    /// A path that ends in .csv (columns state, action, value) or .npy
    out: PathBuf,
    /// Which agent, if the file holds several [default: the first]
    #[arg(long, value_name = "NAME")]
    agent: Option<String>,
    /// Which seed, if the file holds several [default: the first]
    #[arg(long, value_name = "S")]
    seed: Option<u64>,
}

pub fn run(args: &Args) -> Result<(), Failure> {
    let as_array = match args.out.extension().map(|ending| ending.to_string_lossy().to_lowercase()).as_deref() {
        Some("npy") => true,
        Some("csv") => false,
        _ => return Err(Failure::Call(format!("{}: the name must end in .csv or .npy", args.out.display()))),
    };
    disk::check_distinct(&args.file, &args.out)?;
    let saved = saved::read(&args.file.to_string_lossy(), &disk::read(&args.file, saved::MAX_BYTES)?)?;

    let agent = args
        .agent
        .as_ref()
        .map(|name| saved.experiment.scene.agent(name))
        .transpose()?
        .map(|index| &saved.experiment.agents[index]);
    let mut runs = saved.runs.iter();
    let wanted = runs.find(|(run, _)| {
        agent.is_none_or(|agent| agent.name == run.agent.name) && args.seed.is_none_or(|seed| seed == run.seed)
    });
    let (run, table) =
        wanted.ok_or_else(|| Failure::Call("the file holds no run of that agent and seed".to_owned()))?;

    let (description, process) = (&saved.experiment.world.description, &run.agent.process);
    let (what, bytes) = if as_array {
        let (shape, bytes) = export::npy(description, process, table);
        (format!("an array of shape {shape:?}"), bytes)
    } else {
        ("the table".to_owned(), export::csv(description, process, table))
    };
    disk::write(&args.out, &bytes)?;
    eprintln!("Wrote {}: {what} of `{}`, seed {}", args.out.display(), run.agent.name, run.seed);
    if saved.runs.len() > 1 && args.agent.is_none() && args.seed.is_none() {
        eprintln!("The file holds {} runs: --agent and --seed pick another", saved.runs.len());
    }
    Ok(())
}
