//! Reading and writing on disk.

use std::{
    fs::{self, File},
    io::{self, Read, Write},
    path::Path,
};

use tempfile::NamedTempFile;

use super::{FileError, builtin, link, scene};
use crate::{experiment::Experiment, mdp::unknown_name};

/// The text of the file at `path`, if it has no more than `limit` bytes.
pub fn read(path: &Path, limit: u64) -> Result<String, FileError> {
    let fault = |error: io::Error| match error.kind() {
        io::ErrorKind::InvalidData => FileError::new(path.display(), "this is not UTF-8 text: save it as UTF-8"),
        _ => FileError::new(path.display(), format!("cannot be read: {error}")),
    };
    let file = File::open(path).map_err(fault)?;
    FileError::check_size(path.display(), file.metadata().map_err(fault)?.len(), limit)?;
    // A pipe has no size until it has been read.
    let text = io::read_to_string(file.take(limit + 1)).map_err(fault)?;
    FileError::check_size(path.display(), text.len() as u64, limit)?;
    Ok(text)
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
    if !Path::new(name).exists() && !name.contains(['.', '/', '\\']) {
        let names = builtin::ALL.iter().map(|builtin| builtin.name);
        return Err(FileError::new(
            name,
            format!("{}, or the path of a .ron file", unknown_name("scene", name, names)),
        ));
    }
    scene::read(name, &read(Path::new(name), scene::MAX_BYTES)?)
}

/// Writes `bytes` beside `path` and renames them into place, so that a failure leaves any old file whole.
pub fn write(path: &Path, bytes: &[u8]) -> Result<(), FileError> {
    write_with(path, |file| file.write_all(bytes))
}

/// Like [`write`], for contents that `fill` produces bit by bit.
pub fn write_with(path: &Path, fill: impl FnOnce(&mut dyn Write) -> io::Result<()>) -> Result<(), FileError> {
    let attempt = || {
        if is_stream(path) {
            return fill(&mut File::create(path)?);
        }
        let target = fs::canonicalize(path).unwrap_or_else(|_| path.to_owned());
        let mut file = temporary_beside(&target)?;
        fill(file.as_file_mut())?;
        file.as_file().sync_all()?;
        file.persist(&target).map(drop).map_err(|failure| failure.error)
    };
    attempt().map_err(|error| unwritable(path, &error))
}

/// Finds out now, and not after long work, that `path` cannot be written.
pub fn check_writable(path: &Path) -> Result<(), FileError> {
    if is_stream(path) { Ok(()) } else { temporary_beside(path).map(drop).map_err(|error| unwritable(path, &error)) }
}

/// Refuses to write an `output` over the `input` that it is made from.
pub fn check_distinct(input: &Path, output: &Path) -> Result<(), FileError> {
    if fs::canonicalize(input).is_ok_and(|input| fs::canonicalize(output).is_ok_and(|output| input == output)) {
        return Err(FileError::new(
            output.display(),
            "this is the file being read: choose another name, so that it is not lost",
        ));
    }
    Ok(())
}

/// Whether `path` is a device or pipe, which a rename would destroy.
fn is_stream(path: &Path) -> bool {
    fs::metadata(path).is_ok_and(|found| !found.is_file() && !found.is_dir())
}

fn temporary_beside(path: &Path) -> io::Result<NamedTempFile> {
    let existing = fs::metadata(path).ok();
    if existing.as_ref().is_some_and(fs::Metadata::is_dir) {
        return Err(io::Error::other("it is a folder"));
    }
    if existing.as_ref().is_some_and(|found| found.permissions().readonly()) {
        return Err(io::Error::other("it is read-only"));
    }
    let folder = path.parent().filter(|folder| !folder.as_os_str().is_empty()).unwrap_or(Path::new("."));
    let file = tempfile::Builder::new().make_in(folder, |name| File::create_new(name))?;
    if let Some(existing) = existing {
        file.as_file().set_permissions(existing.permissions())?;
    }
    Ok(file)
}

fn unwritable(path: &Path, error: &io::Error) -> FileError {
    let cause = if error.kind() == io::ErrorKind::NotFound {
        "its folder does not exist".to_owned()
    } else {
        error.to_string()
    };
    FileError::new(path.display(), format!("cannot be written: {cause}"))
}
