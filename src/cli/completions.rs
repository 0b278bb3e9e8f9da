//! `markov-lab completions`

use clap_complete::Shell;

use super::{failure::Failure, output};

/// Print a script that completes these commands in your shell
#[derive(clap::Args)]
#[command(after_help = "Example:\n  source <(markov-lab completions bash)")]
pub struct Args {
    /// The shell
    shell: Shell,
}

pub fn run(args: &Args, mut command: clap::Command) -> Result<(), Failure> {
    let mut script = Vec::new();
    clap_complete::generate(args.shell, &mut command, "markov-lab", &mut script);
    output::print(&String::from_utf8_lossy(&script))
}
