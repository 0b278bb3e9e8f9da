//! `markov-lab memory`

mod controllers;
mod logged;
mod scene;

use std::path::{Path, PathBuf};

pub use logged::{check_frames, remember};
pub use scene::smallest;
use serde_json::{Value, json};

use super::{
    destination::{Destination, OutputFlags},
    failure::Failure,
    host::{self, Finding},
    learn::LogFlags,
    output,
    subject::Subject,
};
use crate::{
    files::{self, automaton, disk, disk::Kind},
    mdp::{MAX_MEMORY_STATES, Memory},
    words::count,
};

/// The most rules that are printed.
const SHOWN: usize = 16;

/// Find the least that an agent must remember for its state to be Markov
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  markov-lab memory key-door
  markov-lab memory tiger --states 3 --chart value.svg
  markov-lab memory checkpoints --save memory.ron --out memory.svg
  markov-lab memory pong --observe x,y,paddle
  markov-lab memory errands.csv --out with-memory.csv")]
pub struct Args {
    #[command(flatten)]
    subject: Subject,
    /// Find the best memory with no more than this many states
    #[arg(long, value_name = "K", value_parser = clap::value_parser!(u32).range(1..=i64::from(MAX_MEMORY_STATES)))]
    states: Option<u32>,
    /// With --states: the discount [default: the agent's]
    #[arg(long, value_name = "G", requires = "states", allow_hyphen_values = true)]
    gamma: Option<String>,
    /// With --states: draw the best value against the number of states
    #[arg(long, value_name = "OUT.svg", requires = "states")]
    chart: Option<PathBuf>,
    /// Save the memory, for --load and --memory
    #[arg(long, value_name = "FILE")]
    save: Option<PathBuf>,
    /// Judge this saved memory, in place of searching for one
    #[arg(long, value_name = "FILE", conflicts_with = "states")]
    load: Option<PathBuf>,
    /// Write the log with a `memory` column (.csv), or a drawing of the memory (.svg or .dot)
    #[arg(long, value_name = "OUT.csv|OUT.svg|OUT.dot")]
    out: Option<PathBuf>,
    #[command(flatten)]
    output: OutputFlags,
    #[command(flatten)]
    columns: LogFlags,
}

pub fn run(args: &Args) -> Result<(), Failure> {
    if args.subject.is_scene() {
        args.states.map_or_else(|| scene::run(args), |states| controllers::run(args, states))
    } else {
        logged::run(args)
    }
}

impl Args {
    /// The memory that `--load` names.
    fn loaded(&self) -> Result<Option<Memory>, Failure> {
        Ok(self.load.as_deref().map(disk::open_memory).transpose()?)
    }

    /// The path of `--out`, if its name has this `ending`.
    fn out_as(&self, ending: &str) -> Option<&Path> {
        self.out.as_deref().filter(|path| path.extension().is_some_and(|own| own.eq_ignore_ascii_case(ending)))
    }

    /// The path of `--out`, unless that names a drawing.
    fn out_table(&self) -> Option<&Path> {
        self.out.as_deref().filter(|_| self.out_as("svg").or(self.out_as("dot")).is_none())
    }
}

/// The files that the memory itself is written to. Open them before any long work.
struct Outputs {
    saved: Option<Destination>,
    svg: Option<Destination>,
    dot: Option<Destination>,
}

impl Outputs {
    /// Opens `--save`, and `--out` if it is a drawing. Neither may be the `input`.
    fn open(args: &Args, input: Option<&Path>) -> Result<Self, Failure> {
        if let Some(out) = args.out_table().filter(|_| args.subject.is_scene()) {
            let cause = "a scene's memory is drawn as .svg or .dot, and saved with --save";
            return Err(Failure::Call(format!("{}: {cause}", out.display())));
        }
        if args.out.is_some() && args.out == args.save {
            return Err(Failure::Call("--save and --out need a file each".to_owned()));
        }
        let open = |path: Option<&Path>, kind| {
            path.map(|it| Destination::open(it, kind, input, args.output.force)).transpose()
        };
        Ok(Self {
            saved: open(args.save.as_deref(), Kind::Memory)?,
            svg: open(args.out_as("svg"), Kind::MemoryDrawing)?,
            dot: open(args.out_as("dot"), Kind::MemoryDrawing)?,
        })
    }

    fn write(&self, memory: &Memory) -> Result<(), Failure> {
        host::keep(|| Finding::Memory(memory.clone()));
        let write = |file: &Option<Destination>, text: &dyn Fn() -> Result<String, Failure>| {
            file.iter().try_for_each(|file| {
                file.write(text()?.as_bytes()).map(|()| output::note(&format!("Wrote {}", file.name())))
            })
        };
        write(&self.saved, &|| Ok(files::memory::write(memory)))?;
        write(&self.dot, &|| Ok(automaton::dot(memory)))?;
        write(&self.svg, &|| {
            let (most, states) = (automaton::MAX_DRAWN_STATES, memory.states);
            let cause = format!("a picture holds {most} states, and this memory has {states}: write it as .dot");
            automaton::svg(memory).ok_or(Failure::Job(cause))
        })
    }
}

/// Prints what `memory` holds, and its rules.
fn print_memory(memory: &Memory) -> Result<(), Failure> {
    output::print(&memory.summary())?;
    print_rules(memory)
}

pub fn print_rules(memory: &Memory) -> Result<(), Failure> {
    memory.rules.iter().take(SHOWN).try_for_each(|rule| output::print(&format!("  {}", rule.sentence())))?;
    match memory.rules.len().saturating_sub(SHOWN) {
        0 => Ok(()),
        more => output::print(&format!("  and {} more, which --json and --save list", count(more as u64))),
    }
}

/// The keys that every answer has. `exact` says whether the state is proved to be Markov with this memory.
pub fn memory_json(memory: &Memory, exact: bool) -> Value {
    let rules = memory.rules.iter().map(|rule| {
        let mut object = json!(rule);
        object["text"] = json!(rule.sentence());
        object
    });
    json!({ "states": memory.states, "rules": rules.collect::<Value>(), "exact": exact, "summary": memory.summary() })
}
