//! `markov-lab eval`

use std::path::PathBuf;

use super::{failure::Failure, report};
use crate::{
    experiment::{RunResult, Summary},
    files::{disk, saved},
    learn::Evaluation,
};

/// Score a saved agent's greedy policy
#[derive(clap::Args)]
#[command(after_help = "Example:\n  markov-lab eval car.ron")]
pub struct Args {
    /// A file from `train --save`, or from the window
    file: PathBuf,
    /// Print one JSON object
    #[arg(long)]
    json: bool,
}

pub fn run(args: &Args) -> Result<(), Failure> {
    let saved = saved::read(&args.file.to_string_lossy(), &disk::read(&args.file, saved::MAX_BYTES)?)?;
    // The score comes from the table and not from the saved curve, since people may edit the table.
    let results = saved.runs.iter().map(|(run, table)| RunResult {
        score: Evaluation::score(&run.agent.process, table, run.agent.settings.limit()),
        ..RunResult::of(run, table)
    });
    report::print(&saved.experiment, &Summary::of(&results.collect::<Vec<_>>()), args.json)
}
