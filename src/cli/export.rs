//! `markov-lab export`

mod agent_file;

use std::path::PathBuf;

pub use agent_file::{AgentFile, RunFlags};
use clap::ValueEnum;

use super::{
    destination::{Destination, Force},
    failure::Failure,
    output,
};
use crate::{
    experiment::Run,
    files::{
        disk::{self, Kind, Target},
        export,
        log::{self, world},
    },
};

/// Write a saved agent's Q-table as CSV or as a NumPy array
#[derive(clap::Args)]
#[command(
    after_help = "Examples:\n  markov-lab export car.ron q.npy\n  markov-lab export car.ron q.csv\n  markov-lab export car.ron - | head\n  markov-lab export from-a-log.ron q.npy --scene taxi"
)]
pub struct Args {
    /// An agent saved by `train`, by `learn` or from the window
    file: PathBuf,
    /// A path that ends in .csv (columns state, action, value, then a log's features) or .npy, or - for standard output
    out: PathBuf,
    /// What to write [default: by the ending of OUT, or csv for a stream]
    #[arg(long, value_enum, ignore_case = true)]
    format: Option<Format>,
    /// For an agent from a log: the scene whose shape and numbering to follow
    #[arg(long, value_name = "SCENE")]
    scene: Option<String>,
    #[command(flatten)]
    force: Force,
    #[command(flatten)]
    run_flags: RunFlags,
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
    let destination = Destination::open(&args.out, kind, [&*args.file], args.force)?;
    let name = destination.name();
    let array = |(shape, bytes): (Vec<u64>, Vec<u8>)| (format!("an array of shape {shape:?}"), bytes);
    let table = |bytes: Vec<u8>| ("the table".to_owned(), bytes);

    let file = AgentFile::read(&args.file)?;
    file.check_scene(args.scene.as_deref())?;
    let ((what, bytes), whose) = match (file, &args.scene) {
        (AgentFile::Trained(saved), _) => {
            let (Run { agent, seed, .. }, q) = args.run_flags.of(&saved)?;
            let written =
                if as_array { array(export::agent_npy(agent, q)) } else { table(export::agent_csv(agent, q)) };
            (written, format!(" (agent `{}`, seed {seed})", agent.name))
        }
        (AgentFile::Learned(agent), Some(scene)) => {
            args.run_flags.check_unused()?;
            let experiment = world::with_logged_agent(disk::open_scene(scene)?, &agent)?;
            let process = &experiment.agents[0].process;
            let refuse = |cause: String| Failure::Job(format!("this agent is not of `{scene}`: {cause}"));
            let q = world::table(&agent, process).map_err(refuse)?;
            let written = if as_array { array(export::npy(process, &q)) } else { table(export::csv(process, &q)) };
            (written, format!(" (as in `{scene}`)"))
        }
        (AgentFile::Learned(agent), None) => {
            args.run_flags.check_unused()?;
            let written =
                if as_array { array(log::export::npy(name, &agent)?) } else { table(log::export::csv(name, &agent)?) };
            (written, String::new())
        }
    };
    destination.write(&bytes)?;
    output::note(&format!("Wrote {name}: {what}{whose}"));
    Ok(())
}
