//! KeptWork that is kept between visits: by several windows at once, and in a store that fails or is damaged.

use std::{
    collections::BTreeMap,
    fs,
    sync::{Arc, Mutex},
};

use markov_lab::{
    files::{
        FileError, builtin,
        store::{Archive, Folder, Store},
        work::KeptWork,
    },
    worlds::WorldSpec,
};
use proptest::prelude::*;

use crate::{sample, seeded};

/// Texts in memory, and whether there is no room for more.
#[derive(Clone, Default)]
struct Memory(Arc<Mutex<(BTreeMap<String, String>, bool)>>);

impl Store for Memory {
    fn keys(&self) -> Result<Vec<String>, FileError> {
        Ok(self.0.lock().unwrap().0.keys().cloned().collect())
    }

    fn read(&self, key: &str) -> Result<Option<String>, FileError> {
        Ok(self.0.lock().unwrap().0.get(key).cloned())
    }

    fn write(&self, key: &str, text: &str) -> Result<(), FileError> {
        let (texts, is_full) = &mut *self.0.lock().unwrap();
        if *is_full {
            return Err(FileError::new("memory", "it is full"));
        }
        texts.insert(key.to_owned(), text.to_owned());
        Ok(())
    }

    fn remove(&self, key: &str) -> Result<(), FileError> {
        self.0.lock().unwrap().0.remove(key);
        Ok(())
    }
}

/// A new window on `store`, and what it finds there.
fn window(store: impl Store + 'static) -> (Archive, Vec<KeptWork>) {
    let mut archive = Archive::new(store);
    let works = archive.load(Ok).0;
    (archive, works)
}

/// The cliff under another `seed`. Seed 1 is no edit.
fn cliff(seed: u64) -> KeptWork {
    let original = builtin::find("cliff").unwrap().scene();
    let steps_taken = [(original.lesson.id.clone(), 1)].into();
    let ticked = [(original.lesson.id.clone(), [0].into())].into();
    let scene = markov_lab::experiment::Scene { seed, ..original.clone() };
    KeptWork { slot: "cliff".to_owned(), path: None, original, scene, is_saved: false, steps_taken, ticked }
}

fn seeds(store: &Memory) -> Vec<(String, u64)> {
    window(store.clone()).1.into_iter().map(|work| (work.slot, work.scene.seed)).collect()
}

#[test]
fn every_scene_comes_back_from_a_folder_that_holds_one_file_for_each() {
    let scratch = tempfile::tempdir().unwrap();
    let folder = || Folder(scratch.path().join("not/yet/there"));
    let scenes = builtin::ALL.iter().map(|builtin| builtin.scene()).chain([sample().scene]);
    let mut works: Vec<KeptWork> = scenes
        .map(|scene| KeptWork { slot: format!("{} \"é/′", scene.name), original: scene.clone(), scene, ..cliff(1) })
        .collect();
    works[0].path = Some(scratch.path().join("mine.ron"));
    let mut archive = window(folder()).0;
    for gamma in [0.5, 0.1 + 0.2] {
        works.iter_mut().for_each(|work| work.scene.training.gamma = gamma);
        archive.save(&works).unwrap();
    }
    works.reverse();
    assert_eq!(window(folder()).1, works);
    assert_eq!(fs::read_dir(folder().0).unwrap().count(), works.len());
    archive.save(&[]).unwrap();
    assert_eq!(fs::read_dir(folder().0).unwrap().count(), 0);
}

#[test]
fn version_1_work_opens_with_the_built_in_scene_and_lesson_of_this_release() {
    let (text, gridworld) = (include_str!("samples/work-v1.ron"), builtin::find("gridworld").unwrap().scene());
    let work = KeptWork::read("work", text).unwrap();
    assert_eq!((&work.original, &work.scene.lesson), (&gridworld, &gridworld.lesson));
    let WorldSpec::Grid(grid) = &work.scene.world else { panic!("{work:?}") };
    assert_eq!((grid.map.join("/").as_str(), work.scene.seed), ("S.#/..G", 7));
    assert_eq!(Vec::from_iter(work.steps_taken.into_values()), [2]);
    assert_eq!(Vec::from_iter(work.ticked.into_values().flatten()), [0, 1]);
}

#[test]
fn two_windows_that_edit_one_scene_both_keep_their_version() {
    let store = Memory::default();
    window(store.clone()).0.save(&[cliff(2)]).unwrap();
    let (mut first, mut second) = (window(store.clone()).0, window(store.clone()).0);
    first.save(&[cliff(3)]).unwrap();
    second.save(&[cliff(4)]).unwrap();
    assert_eq!(seeds(&store), [("cliff".to_owned(), 4), ("cliff′".to_owned(), 3)]);
}

#[test]
fn a_window_that_only_follows_the_lesson_neither_hides_nor_doubles_an_edit() {
    let store = Memory::default();
    let mut windows = [2, 2, 1].map(|seed| (window(store.clone()).0, seed));
    windows.iter_mut().for_each(|(archive, seed)| archive.save(&[cliff(*seed)]).unwrap());
    assert_eq!(seeds(&store), [("cliff".to_owned(), 2)]);
}

#[test]
fn a_full_store_keeps_the_earlier_version_until_there_is_room() {
    let store = Memory::default();
    let mut archive = window(store.clone()).0;
    archive.save(&[cliff(2)]).unwrap();
    store.0.lock().unwrap().1 = true;
    assert_eq!(archive.save(&[cliff(3)]).unwrap_err().cause, "it is full");
    assert_eq!((seeds(&store)[0].1, Vec::from_iter(archive.works())), (2, vec![&cliff(2)]));
    store.0.lock().unwrap().1 = false;
    archive.save(&[cliff(3)]).unwrap();
    assert_eq!(seeds(&store), [("cliff".to_owned(), 3)]);
}

#[test]
fn what_cannot_be_read_is_reported_once_and_never_removed() {
    let whole = cliff(2).write();
    let later = whole.replace("version: 1", "version: 2");
    for text in ["", "\0\0\0", &whole[..whole.len() / 2], &whole.replace("data=e", "data=f"), &later] {
        let store = Memory::default();
        store.write("1-0", text).unwrap();
        for faults in [1, 0] {
            let mut archive = Archive::new(store.clone());
            let loaded = archive.load(Ok);
            assert_eq!((loaded.0.len(), loaded.1.len()), (0, faults), "{text}");
            archive.save(&[cliff(3)]).unwrap();
            archive.save(&[]).unwrap();
        }
        assert_eq!(store.read("1-0").unwrap().unwrap(), text);
    }
}

proptest! {
    #![proptest_config(seeded(40))]

    /// Each act restarts one of three windows, or edits its first scene. Every edit gives a new seed.
    #[test]
    fn an_edit_goes_only_when_a_window_that_has_seen_it_edits_further(
        acts in prop::collection::vec((0..3usize, any::<bool>()), 1..16),
    ) {
        let store = Memory::default();
        let (mut windows, mut latest) = ([(); 3].map(|()| window(store.clone())), Vec::new());
        for (seed, (index, restarts)) in (2..).zip(acts) {
            if restarts {
                windows[index] = window(store.clone());
                continue;
            }
            let (archive, works) = &mut windows[index];
            if works.is_empty() {
                works.push(cliff(1));
            }
            latest.retain(|&earlier| earlier != works[0].scene.seed);
            latest.insert(0, seed);
            works[0].scene.seed = seed;
            archive.save(works).unwrap();
        }
        prop_assert_eq!(Vec::from_iter(seeds(&store).into_iter().map(|kept| kept.1)), latest);
    }
}
