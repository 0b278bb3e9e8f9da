//! Where written bytes go: into a stream as they come, or into a temporary file that then takes the place of the old one.

use std::{
    fs::{self, File},
    io::{self, Write},
    path::{Path, PathBuf},
    sync::{Mutex, MutexGuard, PoisonError},
};

use same_file::Handle;
use tempfile::NamedTempFile;

use super::STANDARD;
use crate::files::FileError;

/// The most symbolic links that are followed, as on Linux.
const MAX_LINKS: usize = 40;

/// The temporary files being written.
static UNFINISHED: Mutex<Vec<PathBuf>> = Mutex::new(Vec::new());

/// A place that has been found to take a write.
#[derive(Debug)]
pub struct Target {
    name: String,
    place: Place,
}

#[derive(Debug)]
enum Place {
    StandardOutput,
    /// It is not opened again by path. If it is redirected to a file, that would give two offsets, and messages would
    /// overwrite the data.
    StandardError,
    /// A device, a pipe, or a file that the shell has opened. A rename would destroy it.
    Stream(File),
    /// A file, which need not exist yet. The path is no symbolic link.
    File(PathBuf),
}

impl Target {
    /// Finds out now, and not after long work, whether `path` can be written. `-` is standard output.
    pub fn open(path: &Path) -> Result<Self, FileError> {
        let attempt = || {
            let followed = follow_links(path)?;
            let is_numbered = |number: &str| is_descriptor(&followed) && followed.ends_with(number);
            if path == STANDARD || is_numbered("1") {
                Ok(Place::StandardOutput)
            } else if is_numbered("2") {
                Ok(Place::StandardError)
            } else if Self::is_stream(path) {
                File::options().append(true).open(path).map(Place::Stream)
            } else {
                Temporary::beside(&followed).map(|_| Place::File(followed))
            }
        };
        let place = attempt().map_err(|error| unwritable(&path.to_string_lossy(), &error))?;
        let name = if path == STANDARD { "standard output".to_owned() } else { path.display().to_string() };
        Ok(Self { name, place })
    }

    /// Whether `path` names a stream, and not a file to create or replace.
    pub fn is_stream(path: &Path) -> bool {
        path == STANDARD
            || fs::metadata(path).is_ok_and(|found| !found.is_file() && !found.is_dir())
            || follow_links(path).is_ok_and(|followed| is_descriptor(&followed))
    }

    /// What messages call it.
    pub fn name(&self) -> &str {
        &self.name
    }

    /// Whether it is standard output, by whatever name.
    pub fn is_standard_output(&self) -> bool {
        matches!(self.place, Place::StandardOutput)
    }

    /// The file that a write will create or replace, unless this is a stream.
    pub fn file(&self) -> Option<&Path> {
        if let Place::File(path) = &self.place { Some(path) } else { None }
    }

    /// Whether a write would change the file that is read as `input`, where `-` is standard input.
    pub fn is_same_file(&self, input: &Path) -> bool {
        let input = match input {
            _ if input == STANDARD => Handle::stdin(),
            // Opening a named pipe would wait for its writer.
            _ if !input.is_file() => return false,
            _ => Handle::from_path(input),
        };
        let own = match &self.place {
            Place::StandardOutput => Handle::stdout(),
            Place::StandardError => Handle::stderr(),
            Place::Stream(stream) => stream.try_clone().and_then(Handle::from_file),
            Place::File(path) => Handle::from_path(path),
        };
        // One terminal is often both standard input and standard output.
        let is_file = |handle: &Handle| handle.as_file().metadata().is_ok_and(|found| found.is_file());
        input.is_ok_and(|input| is_file(&input) && own.is_ok_and(|own| own == input))
    }

    /// Writes what `fill` produces. A failure leaves any old file whole.
    pub fn write(&self, fill: impl FnOnce(&mut dyn Write) -> io::Result<()>) -> Result<(), FileError> {
        let attempt = || match &self.place {
            Place::StandardOutput => fill(&mut io::stdout()).and_then(|()| io::stdout().flush()),
            Place::StandardError => fill(&mut io::stderr()),
            Place::Stream(stream) => fill(&mut &*stream),
            Place::File(path) => {
                let mut temporary = Temporary::beside(path)?;
                fill(temporary.0.as_file_mut())?;
                temporary.rename(path)
            }
        };
        attempt().map_err(|error| unwritable(&self.name, &error))
    }
}

/// Deletes every temporary file, and blocks any thread that would create another. For a process that is about to exit.
pub fn abandon_writes() {
    let unfinished = unfinished();
    for path in unfinished.iter() {
        fs::remove_file(path).ok();
    }
    std::mem::forget(unfinished);
}

fn unfinished() -> MutexGuard<'static, Vec<PathBuf>> {
    UNFINISHED.lock().unwrap_or_else(PoisonError::into_inner)
}

/// A hidden file, which is deleted when it is dropped or by [`abandon_writes`].
struct Temporary(NamedTempFile);

impl Temporary {
    fn beside(path: &Path) -> io::Result<Self> {
        let existing = match fs::metadata(path) {
            // Too long, or on Windows with a character such as `?`. Otherwise only the rename would find that out.
            Err(error) if error.kind() == io::ErrorKind::InvalidFilename => return Err(error),
            existing => existing.ok(),
        };
        if existing.as_ref().is_some_and(fs::Metadata::is_dir) {
            return Err(io::Error::other("it is a folder"));
        }
        if existing.as_ref().is_some_and(|found| found.permissions().readonly()) {
            return Err(io::Error::other("it is read-only"));
        }
        if path.to_string_lossy().ends_with(std::path::is_separator) {
            return Err(io::Error::other("it needs a file name"));
        }
        let temporary = {
            let mut unfinished = unfinished();
            let file = tempfile::Builder::new().make_in(folder_of(path), |name| File::create_new(name))?;
            unfinished.push(file.path().to_owned());
            Self(file)
        };
        if let Some(existing) = existing {
            temporary.0.as_file().set_permissions(existing.permissions())?;
        }
        Ok(temporary)
    }

    fn rename(self, path: &Path) -> io::Result<()> {
        self.0.as_file().sync_all()?;
        let _no_abandoning_meanwhile = unfinished();
        fs::rename(self.0.path(), path)
    }
}

impl Drop for Temporary {
    fn drop(&mut self) {
        let mut unfinished = unfinished();
        fs::remove_file(self.0.path()).ok();
        unfinished.retain(|path| path != self.0.path());
    }
}

fn folder_of(path: &Path) -> &Path {
    path.parent().filter(|folder| !folder.as_os_str().is_empty()).unwrap_or(Path::new("."))
}

/// Where `path` leads, whether or not a file is there yet. It stops at a file descriptor.
fn follow_links(path: &Path) -> io::Result<PathBuf> {
    let mut path = path.to_owned();
    for _ in 0..MAX_LINKS {
        if !path.is_symlink() || is_descriptor(&path) {
            return Ok(path);
        }
        path = folder_of(&path).join(fs::read_link(&path)?);
    }
    Err(io::Error::other("it is a symbolic link that leads back to itself"))
}

/// Whether `path` names one of this process's open files, as `/dev/fd/3` does.
fn is_descriptor(path: &Path) -> bool {
    fs::canonicalize("/dev/fd").is_ok_and(|own| fs::canonicalize(folder_of(path)).is_ok_and(|folder| folder == own))
}

fn unwritable(name: &str, error: &io::Error) -> FileError {
    match error.kind() {
        io::ErrorKind::NotFound => FileError::new(name, "cannot be written: its folder does not exist"),
        _ => FileError::new(name, format!("cannot be written: {error}")),
    }
}
