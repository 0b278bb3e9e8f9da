//! `markov-lab export`

mod agent_file;

use std::path::PathBuf;

pub use agent_file::{AgentFile, Which};

use super::failure::Failure;
use crate::files::{disk, export, log};

/// Write a saved agent's Q-table as CSV or as a NumPy array
#[derive(clap::Args)]
#[command(after_help = "Examples:\n  markov-lab export car.ron q.npy\n  markov-lab export car.ron q.csv")]
pub struct Args {
    /// An agent saved by `train`, by `learn` or from the window
    file: PathBuf,
    /// A path that ends in .csv (columns state, action, value) or .npy
    out: PathBuf,
    #[command(flatten)]
    which: Which,
}

pub fn run(args: &Args) -> Result<(), Failure> {
    let as_array = match args.out.extension().map(|ending| ending.to_string_lossy().to_lowercase()).as_deref() {
        Some("npy") => true,
        Some("csv") => false,
        _ => return Err(Failure::Call(format!("{}: the name must end in .csv or .npy", args.out.display()))),
    };
    disk::check_distinct(&args.file, &args.out)?;
    let name = args.out.to_string_lossy();
    let array = |(shape, bytes): (Vec<u64>, Vec<u8>)| (format!("an array of shape {shape:?}"), bytes);
    let table = |bytes: Vec<u8>| ("the table".to_owned(), bytes);

    let ((what, bytes), whose) = match AgentFile::read(&args.file)? {
        AgentFile::Trained(saved) => {
            let (run, q) = args.which.of(&saved)?;
            let (description, process) = (&saved.experiment.world.description, &run.agent.process);
            let written = if as_array {
                array(export::npy(description, process, q))
            } else {
                table(export::csv(description, process, q))
            };
            (written, format!(" of `{}`, seed {}", run.agent.name, run.seed))
        }
        AgentFile::Learned(agent) => {
            args.which.check_unused()?;
            let written = if as_array {
                array(log::export::npy(&name, &agent)?)
            } else {
                table(log::export::csv(&name, &agent)?)
            };
            (written, String::new())
        }
    };
    disk::write(&args.out, &bytes)?;
    eprintln!("Wrote {name}: {what}{whose}");
    Ok(())
}
