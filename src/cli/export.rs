//! `markov-lab export`

mod agent_file;

use std::path::PathBuf;

pub use agent_file::{AgentFile, Which};
use clap::ValueEnum;

use super::{
    destination::{Destination, Force},
    failure::Failure,
    output,
};
use crate::files::{
    disk::{Kind, Target},
    export, log,
};

/// Write a saved agent's Q-table as CSV or as a NumPy array
#[derive(clap::Args)]
#[command(
    after_help = "Examples:\n  markov-lab export car.ron q.npy\n  markov-lab export car.ron q.csv\n  markov-lab export car.ron - | head"
)]
pub struct Args {
    /// An agent saved by `train`, by `learn` or from the window
    file: PathBuf,
    /// A path that ends in .csv (columns state, action, value) or .npy, or - for standard output
    out: PathBuf,
    /// What to write [default: by the ending of OUT, or csv for a stream]
    #[arg(long, value_enum, ignore_case = true)]
    format: Option<Format>,
    #[command(flatten)]
    force: Force,
    #[command(flatten)]
    which: Which,
}

#[derive(Clone, Copy, PartialEq, ValueEnum)]
enum Format {
    Csv,
    Npy,
}

impl Args {
    fn format(&self) -> Result<Format, Failure> {
        let by_name = self.out.extension().and_then(|ending| Format::from_str(ending.to_str()?, true).ok());
        let wrong = |cause: &str| Err(Failure::Call(format!("{}: {cause}", self.out.display())));
        match (self.format, by_name) {
            (Some(asked), Some(named)) if asked != named => wrong("the ending does not match --format"),
            (Some(format), _) | (_, Some(format)) => Ok(format),
            _ if Target::is_stream(&self.out) => Ok(Format::Csv),
            _ => wrong("the name must end in .csv or .npy"),
        }
    }
}

pub fn run(args: &Args) -> Result<(), Failure> {
    let as_array = args.format()? == Format::Npy;
    let kind = if as_array { Kind::Array } else { Kind::Table };
    let destination = Destination::open(&args.out, kind, Some(&args.file), args.force)?;
    let name = destination.name();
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
            let written =
                if as_array { array(log::export::npy(name, &agent)?) } else { table(log::export::csv(name, &agent)?) };
            (written, String::new())
        }
    };
    destination.write(&bytes)?;
    output::note(&format!("Wrote {name}: {what}{whose}"));
    Ok(())
}
