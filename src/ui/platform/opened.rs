//! A file that a person has opened.

use std::{
    io::{Cursor, Read},
    sync::Arc,
};

use crate::files::{FileError, pomdp};

/// A file from a picker, a drop or the command line.
#[derive(Clone, Debug)]
pub struct Opened {
    /// Its name, without any folder.
    pub name: String,
    /// Where its bytes are.
    pub contents: Contents,
}

/// Where a file's bytes are.
#[derive(Clone, Debug)]
pub enum Contents {
    /// On disk, so that a large file need not be held whole.
    #[cfg(not(target_arch = "wasm32"))]
    Disk(std::path::PathBuf),
    /// In memory, as a browser gives them.
    Memory(Arc<[u8]>),
}

impl Opened {
    /// The file at `path`.
    #[cfg(not(target_arch = "wasm32"))]
    pub fn at(path: &std::path::Path) -> Self {
        Self {
            name: path.file_name().unwrap_or(path.as_os_str()).to_string_lossy().into_owned(),
            contents: Contents::Disk(path.to_owned()),
        }
    }

    /// Whether it is a scene, a `.pomdp` file or saved agents: by its name or, since a save dialog may drop `.ron`, by how it begins.
    pub fn is_ron(&self) -> bool {
        let begins_as_saved = || {
            let mut start = Vec::new();
            self.reader().ok()?.0.take(64).read_to_end(&mut start).ok()?;
            start.retain(|byte| !byte.is_ascii_whitespace());
            Some(String::from_utf8_lossy(&start).contains("(version:"))
        };
        self.name.to_lowercase().ends_with(".ron") || pomdp::is_named(&self.name) || begins_as_saved() == Some(true)
    }

    /// Its text, if it has no more than `limit` bytes.
    pub fn text(&self, limit: u64) -> Result<String, FileError> {
        match &self.contents {
            #[cfg(not(target_arch = "wasm32"))]
            Contents::Disk(path) => crate::files::disk::read(path, limit),
            Contents::Memory(bytes) => {
                FileError::check_size(&self.name, bytes.len() as u64, limit)?;
                String::from_utf8(bytes.to_vec())
                    .map_err(|error| FileError::new(&self.name, format!("cannot be read: {error}")))
            }
        }
    }

    /// A reader of its bytes, and how many there are.
    pub fn reader(&self) -> Result<(Box<dyn Read + Send + Sync>, u64), FileError> {
        match &self.contents {
            #[cfg(not(target_arch = "wasm32"))]
            Contents::Disk(path) => {
                let opened = std::fs::File::open(path).and_then(|file| Ok((file.metadata()?.len(), file)));
                let (size, file) =
                    opened.map_err(|error| FileError::new(&self.name, format!("cannot be read: {error}")))?;
                Ok((Box::new(file), size))
            }
            Contents::Memory(bytes) => Ok((Box::new(Cursor::new(bytes.clone())), bytes.len() as u64)),
        }
    }
}
