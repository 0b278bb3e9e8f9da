//! The store on a desktop: a folder with a file for each key.

use std::{fs, io, path::PathBuf};

use etcetera::{BaseStrategy, base_strategy::choose_native_strategy};

use super::Store;
use crate::files::{FileError, disk, saved};

const ENDING: &str = ".ron";

/// The folder at this path, which is made when it is first written to.
#[derive(Clone)]
pub struct Folder(pub PathBuf);

impl Folder {
    /// The lab's folder among the user's application data, if the user has a home folder.
    pub fn of_user() -> Option<Self> {
        Some(Self(choose_native_strategy().ok()?.data_dir().join("markov-lab").join("work")))
    }

    fn file(&self, key: &str) -> PathBuf {
        self.0.join(format!("{key}{ENDING}"))
    }

    fn fault(&self, error: &io::Error) -> FileError {
        FileError::new(self.0.display(), error)
    }
}

impl Store for Folder {
    fn keys(&self) -> Result<Vec<String>, FileError> {
        let files = match fs::read_dir(&self.0) {
            Err(error) if error.kind() == io::ErrorKind::NotFound => return Ok(Vec::new()),
            files => files.map_err(|error| self.fault(&error))?,
        };
        let key = |file: fs::DirEntry| Some(file.file_name().to_str()?.strip_suffix(ENDING)?.to_owned());
        Ok(files.flatten().filter_map(key).collect())
    }

    fn read(&self, key: &str) -> Result<Option<String>, FileError> {
        match disk::read(&self.file(key), saved::MAX_BYTES) {
            Err(_) if !self.file(key).exists() => Ok(None),
            text => text.map(Some),
        }
    }

    fn write(&self, key: &str, text: &str) -> Result<(), FileError> {
        fs::create_dir_all(&self.0).map_err(|error| self.fault(&error))?;
        disk::write(&self.file(key), text.as_bytes())
    }

    fn remove(&self, key: &str) -> Result<(), FileError> {
        match fs::remove_file(self.file(key)) {
            Err(error) if error.kind() != io::ErrorKind::NotFound => Err(self.fault(&error)),
            _ => Ok(()),
        }
    }
}
