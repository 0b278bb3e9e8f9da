//! `markov-lab memory SCENE`

use super::{Args, Outputs, memory_json, print_memory};
use crate::{
    cli::{failure::Failure, output},
    files::disk,
};

pub fn run(args: &Args) -> Result<(), Failure> {
    let outputs = Outputs::open(args, disk::scene_file(&args.subject))?;
    let memory = args.loaded()?.ok_or_else(|| Failure::Call("give the memory with --load FILE".to_owned()))?;
    if args.json { output::json(&memory_json(&memory, false)) } else { print_memory(&memory) }?;
    outputs.write(&memory)
}
