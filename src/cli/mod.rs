//! The command line: a file for each command.
// Printing goes through `output`, which escapes users' text and never panics.
#![warn(clippy::print_stdout, clippy::print_stderr)]

mod check;
mod completions;
mod destination;
mod eval;
mod export;
mod failure;
mod host;
mod interrupt;
mod learn;
mod memory;
mod open;
mod output;
mod policy;
mod predict;
mod record;
mod report;
mod runner;
mod scenes;
mod schedules;
mod settings;
mod solve;
mod subject;
mod sweep;
mod train;

use std::process::ExitCode;

use clap::{CommandFactory, Parser, Subcommand, error::ErrorKind};

use crate::mdp::unknown_name;
pub use failure::Failure;
pub use host::{Finding, Host, Outcome};

const EXAMPLES: &str = "\
Examples:
  markov-lab                                 open the window
  markov-lab key-door                        open it on one scene
  markov-lab train pong --seeds 30           compare Pong's two agents over 30 seeds
  markov-lab sweep cliff --alpha 0.1,0.5 --seeds 20 --out study
  markov-lab scenes gridworld > mine.ron     start a scene file of your own";

/// A laboratory for tabular reinforcement learning.
#[derive(Parser)]
#[command(name = "markov-lab", version, args_conflicts_with_subcommands = true, after_help = EXAMPLES)]
struct Call {
    /// What to open in the window: a built-in scene, a scene file, a saved agent or a share link
    scene: Option<String>,
    #[command(subcommand)]
    command: Option<Command>,
}

#[derive(Subcommand)]
enum Command {
    Scenes(scenes::Args),
    Train(train::Args),
    Sweep(sweep::Args),
    Eval(eval::Args),
    Export(export::Args),
    Solve(solve::Args),
    Record(record::Args),
    Learn(learn::Args),
    Predict(predict::Args),
    Check(check::Args),
    Memory(memory::Args),
    Completions(completions::Args),
}

/// Does what the process's arguments ask. The status is 0 if the job was done, 1 if not, and 2 for a wrong call.
pub fn main() -> ExitCode {
    let done = match Call::try_parse() {
        Ok(Call { command: Some(command), .. }) => interrupt::listen().and_then(|()| run(command)),
        Ok(Call { command: None, scene }) => open::run(scene.as_deref()),
        Err(error) if error.use_stderr() => Err(mistyped_command(&error).unwrap_or_else(|| error.into())),
        Err(help) => help.exit(),
    };
    done.map_or_else(Failure::report, |()| ExitCode::SUCCESS)
}

/// The command in these `words`, which follow the program's name.
fn parse(words: &[String]) -> Result<Command, Failure> {
    let call = Call::try_parse_from(["markov-lab"].into_iter().chain(words.iter().map(String::as_str)))?;
    call.command.ok_or_else(|| Failure::Call("there is no command".to_owned()))
}

fn run(command: Command) -> Result<(), Failure> {
    let done = match command {
        Command::Scenes(args) => scenes::run(&args),
        Command::Train(args) => train::run(&args),
        Command::Sweep(args) => sweep::run(&args),
        Command::Eval(args) => eval::run(&args),
        Command::Export(args) => export::run(&args),
        Command::Solve(args) => solve::run(&args),
        Command::Record(args) => record::run(&args),
        Command::Learn(args) => learn::run(&args),
        Command::Predict(args) => predict::run(&args),
        Command::Check(args) => check::run(&args),
        Command::Memory(args) => memory::run(&args),
        Command::Completions(args) => completions::run(&args, &Call::command()),
    };
    match done {
        // Ctrl-C ends every process of a pipeline. Then the closed pipe is an interruption, and no sign that the reader
        // had enough.
        Err(Failure::ReaderGone) if interrupt::is_pending() => Err(interrupt::failure()),
        done => done,
    }
}

/// clap takes a misspelled command for the name of a scene, and would report the next word as the error.
fn mistyped_command(error: &clap::Error) -> Option<Failure> {
    let (word, call) = (std::env::args_os().nth(1)?.into_string().ok()?, Call::command());
    let blames_next = matches!(error.kind(), ErrorKind::ArgumentConflict | ErrorKind::UnknownArgument);
    (blames_next && !word.starts_with('-') && call.find_subcommand(&word).is_none()).then(|| {
        let unknown =
            unknown_name("unknown command `{name}`", &word, call.get_subcommands().map(clap::Command::get_name));
        Failure::Call(format!("{unknown}. Settings go after a command, as in `markov-lab train pong --alpha 0.5`"))
    })
}
