//! `markov-lab completions`

use clap::{Arg, Command, builder::PossibleValuesParser};
use clap_complete::Shell;

use super::{failure::Failure, output, policy};
use crate::files::builtin;

const NAME: &str = "markov-lab";

/// Print a script that completes these commands in your shell
#[derive(clap::Args)]
#[command(after_help = "Example:\n  source <(markov-lab completions bash)")]
pub struct Args {
    /// The shell
    shell: Shell,
}

pub fn run(args: &Args, call: &Command) -> Result<(), Failure> {
    let scenes: Vec<&str> = builtin::ALL.iter().map(|builtin| builtin.name).collect();
    let offer_scenes = |arg: Arg| {
        let takes_scene = arg.get_value_names().is_some_and(|names| names.iter().any(|name| name.starts_with("SCENE")));
        match arg.get_long() {
            _ if takes_scene => arg.value_parser(PossibleValuesParser::new(scenes.clone())),
            Some("policy") => arg.value_parser(policy::KEYWORDS),
            _ => arg,
        }
    };
    // The optional first argument, the scene to open, is left out. zsh would match the command to it and be one word
    // behind.
    let commands = call.get_subcommands().map(|command| command.clone().mut_args(offer_scenes));
    let mut call = Command::new(NAME).version(env!("CARGO_PKG_VERSION")).subcommands(commands);
    let mut generate = |name: &str| {
        let mut script = Vec::new();
        clap_complete::generate(args.shell, &mut call, name, &mut script);
        String::from_utf8_lossy(&script).into_owned()
    };
    output::print(&match args.shell {
        // clap_complete spells a hyphen in two ways in its bash script, so that no command is ever matched.
        Shell::Bash => generate("markov_lab").replace("default markov_lab", &format!("default {NAME}")),
        // A scene or a policy may also be a file. Bash turns to files by itself when no name fits.
        Shell::Zsh => [scenes.join(" "), policy::KEYWORDS.join(" ")].iter().fold(generate(NAME), |script, names| {
            script.replace(&format!(":({names})"), &format!(":{{compadd {names}; _files}}"))
        }),
        _ => generate(NAME),
    })
}
