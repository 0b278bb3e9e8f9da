//! Memory files.

use serde::{Deserialize, Serialize};

use super::{FileError, notation};
use crate::mdp::{Memory, MemoryRule};

/// The name that a memory file opens with.
pub const KIND: &str = "Memory";
/// The version of the format that this release writes.
pub const VERSION: u32 = 1;
/// The largest memory file.
pub const MAX_BYTES: u64 = 8_000_000;

#[derive(Serialize, Deserialize)]
#[serde(rename = "Memory", deny_unknown_fields)]
struct MemoryFile {
    version: u32,
    states: u32,
    #[serde(default)]
    rules: Vec<MemoryRule>,
}

/// Reads and checks the `text` of the memory file called `name`.
pub fn read(name: &str, text: &str) -> Result<Memory, FileError> {
    FileError::check_size(name, text.len() as u64, MAX_BYTES)?;
    if notation::kind(text) != KIND {
        let cause = format!("this is not a memory file, which opens with `{KIND}(`: `memory --save` writes one");
        return Err(FileError::new(name, cause));
    }
    notation::check_version(name, text, VERSION)?;
    let MemoryFile { states, rules, .. } = notation::read(name, text)?;
    let memory = Memory { states, rules };
    memory.check().map_err(|fault| notation::locate(name, text, &fault))?;
    Ok(memory)
}

/// The text of a file that reads back as `memory`.
pub fn write(memory: &Memory) -> String {
    let file = MemoryFile { version: VERSION, states: memory.states, rules: memory.rules.clone() };
    format!("{KIND}{}", notation::write(&file, 2))
}
