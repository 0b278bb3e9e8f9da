//! Reading and writing on disk.

mod kind;
mod recorded;
mod target;

use std::{
    borrow::Cow,
    fs::File,
    io::{self, Read},
    path::Path,
};

pub use kind::Kind;
pub use target::{Target, abandon_writes};

use super::{FileError, builtin, link, memory, scene, text};
use crate::{
    experiment::Experiment,
    mdp::{Memory, unknown_name},
};

/// The path that stands for standard input or standard output.
pub const STANDARD: &str = "-";

/// What messages call the input at `path`.
pub fn input_name(path: &Path) -> Cow<'_, str> {
    if path == STANDARD { "standard input".into() } else { path.to_string_lossy() }
}

/// The text of the file at `path`, or of standard input for `-`, if it has no more than `limit` bytes.
pub fn read(path: &Path, limit: u64) -> Result<String, FileError> {
    text::decode(&input_name(path), &read_bytes(path, limit)?).map(str::to_owned)
}

/// As [`read`], for a file that need not be text.
pub fn read_bytes(path: &Path, limit: u64) -> Result<Vec<u8>, FileError> {
    let name = input_name(path);
    let fault = |error: io::Error| FileError::new(&name, format!("cannot be read: {error}"));
    let source: Box<dyn Read> = if path == STANDARD {
        Box::new(io::stdin())
    } else {
        let file = File::open(path).map_err(fault)?;
        FileError::check_size(&name, file.metadata().map_err(fault)?.len(), limit)?;
        Box::new(file)
    };
    // A pipe has no size until it has been read.
    let mut bytes = Vec::new();
    source.take(limit + 1).read_to_end(&mut bytes).map_err(fault)?;
    FileError::check_size(&name, bytes.len() as u64, limit)?;
    Ok(bytes)
}

/// Whether `name` is a share link, and no file.
pub fn is_link(name: &str) -> bool {
    name.contains('#') && !Path::new(name).exists()
}

/// The built-in scene called `name`, or else the scene in that file or link.
pub fn open_scene(name: &str) -> Result<Experiment, FileError> {
    if let Some(builtin) = builtin::find(name) {
        return Ok(builtin.experiment());
    }
    if is_link(name) {
        return link::read(name)?
            .ok_or_else(|| FileError::new(name, "this is no file, and as a link it names no scene"));
    }
    if name != STANDARD && !Path::new(name).exists() && !name.contains(['.', '/', '\\']) {
        let names = builtin::ALL.iter().map(|builtin| builtin.name);
        return Err(FileError::new(
            name,
            format!("{}. Or give the path of a .ron file", unknown_name("unknown scene `{name}`", name, names)),
        ));
    }
    scene::read(&input_name(Path::new(name)), &read(Path::new(name), scene::MAX_BYTES)?)
}

/// The file that [`open_scene`] reads for `name`, if it reads one.
pub fn scene_file(name: &str) -> Option<&Path> {
    (builtin::find(name).is_none() && !is_link(name)).then(|| Path::new(name))
}

/// The memory in the file at `path`.
pub fn open_memory(path: &Path) -> Result<Memory, FileError> {
    memory::read(&input_name(path), &read(path, memory::MAX_BYTES)?)
}

/// Writes `bytes` to `path`, whatever it holds now. A failure leaves any old file whole.
pub fn write(path: &Path, bytes: &[u8]) -> Result<(), FileError> {
    Target::open(path)?.write(|sink| sink.write_all(bytes))
}
