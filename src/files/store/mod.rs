//! Keeps [`KeptWork`] between visits, in a [`Store`] that several windows may use at once.
//!
//! An entry is never changed. A window writes a scene's work under a new key, and then removes the entry that it had
//! read or written for that scene. So it needs no lock, and cannot remove work that it has not seen: if two windows
//! edit one scene, both versions remain.

#[cfg(not(target_arch = "wasm32"))]
mod folder;

use std::{cmp::Reverse, hash::BuildHasher};

#[cfg(not(target_arch = "wasm32"))]
pub use folder::Folder;

use super::{FileError, work::KeptWork};

/// Texts by key: a folder on a desktop, and `localStorage` on a page.
pub trait Store: Send + Sync {
    /// Every key.
    fn keys(&self) -> Result<Vec<String>, FileError>;
    /// The text under `key`, unless another window has removed it.
    fn read(&self, key: &str) -> Result<Option<String>, FileError>;
    /// Puts `text` under `key`, whole or not at all.
    fn write(&self, key: &str, text: &str) -> Result<(), FileError>;
    /// Removes `key`, if it is there.
    fn remove(&self, key: &str) -> Result<(), FileError>;
}

/// One window's use of a store.
pub struct Archive {
    store: Box<dyn Store>,
    /// The entries that this window has read or written, at most one for each slot.
    entries: Vec<(String, KeptWork)>,
}

impl Archive {
    /// An archive that has read nothing yet.
    pub fn new(store: impl Store + 'static) -> Self {
        Self { store: Box::new(store), entries: Vec::new() }
    }

    /// Gives what `open` makes of each scene's work, and the faults that no window has met before.
    /// An entry that cannot be read or opened stays in the store.
    pub fn load<T>(&mut self, open: impl Fn(KeptWork) -> Result<T, FileError>) -> (Vec<T>, Vec<FileError>) {
        // A store that cannot be read is not reported now. The first write to it will fail, and is reported.
        let keys = self.store.keys().unwrap_or_default();
        let (mut found, mut opened, mut unreadable) = (Vec::new(), Vec::new(), Vec::new());
        for key in keys.iter().filter(|key| revision(key).is_some()) {
            match self.store.read(key).and_then(|text| text.map(|text| KeptWork::read(key, &text)).transpose()) {
                Ok(work) => found.extend(work.map(|work| (key, work))),
                Err(fault) => unreadable.push((key, fault)),
            }
        }
        // Of two windows' versions of a scene, the latest edit keeps the name.
        found.sort_by_key(|(key, work)| Reverse((work.is_edited(), revision(key))));
        for (key, mut work) in found {
            if self.works().any(|other| supersedes(other, &work)) {
                // If it stays, the next window passes over it likewise.
                _ = self.store.remove(key);
                continue;
            }
            work.slot = free_slot(&work.slot, |slot| self.works().any(|other| other.slot == slot));
            match open(work.clone()) {
                Ok(value) => {
                    opened.push(value);
                    self.entries.push((key.clone(), work));
                }
                Err(fault) => unreadable.push((key, fault)),
            }
        }
        let mut faults = Vec::new();
        for (key, fault) in unreadable {
            let marker = format!("reported-{key}");
            if !keys.contains(&marker) {
                // Without the marker, the fault is only reported once more.
                _ = self.store.write(&marker, "");
                faults.push(fault);
            }
        }
        (opened, faults)
    }

    /// The work that is in the store.
    pub fn works(&self) -> impl Iterator<Item = &KeptWork> {
        self.entries.iter().map(|(_, work)| work)
    }

    /// Makes `works` all that this window keeps. A scene that cannot be written keeps its earlier entry.
    pub fn save(&mut self, works: &[KeptWork]) -> Result<(), FileError> {
        // Removing comes first, since it may make room.
        let mut outcome = self.remove(|kept| works.iter().all(|work| work.slot != kept.slot));
        for work in works {
            if self.works().all(|kept| kept != work) {
                outcome = outcome.and(self.replace(work));
            }
        }
        outcome
    }

    fn replace(&mut self, work: &KeptWork) -> Result<(), FileError> {
        let (text, latest) = (work.write(), self.store.keys()?.iter().filter_map(|key| revision(key)).max());
        // The hash keeps apart two windows that write at the same moment.
        let hash = foldhash::quality::FixedState::default().hash_one(&text);
        let key = format!("{}-{hash:016x}", latest.unwrap_or(0).saturating_add(1));
        self.store.write(&key, &text)?;
        // If another window removed the earlier entry, the new key may equal the old one.
        self.entries.retain(|(earlier, _)| *earlier != key);
        let removed = self.remove(|kept| kept.slot == work.slot);
        self.entries.push((key, work.clone()));
        removed
    }

    fn remove(&mut self, is_outdated: impl Fn(&KeptWork) -> bool) -> Result<(), FileError> {
        let outdated = self.entries.extract_if(.., |(_, work)| is_outdated(work));
        outdated.map(|(key, _)| self.store.remove(&key)).fold(Ok(()), Result::and)
    }
}

/// `name`, with as many primes as it needs to be a slot that is not taken.
pub fn free_slot(name: &str, is_taken: impl Fn(&str) -> bool) -> String {
    let mut slot = name.to_owned();
    while is_taken(&slot) {
        slot.push('′');
    }
    slot
}

/// The number that a key begins with, which is higher for later entries.
fn revision(key: &str) -> Option<u64> {
    key.split_once('-')?.0.parse().ok()
}

/// Whether `other` is a version of the same scene as `work`, with no edits that `work` lacks.
fn supersedes(work: &KeptWork, other: &KeptWork) -> bool {
    (&work.slot, &work.original) == (&other.slot, &other.original) && (!other.is_edited() || other.scene == work.scene)
}
