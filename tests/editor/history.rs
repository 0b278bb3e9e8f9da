//! Undo and redo.

use markov_lab::{
    experiment::{Scene, UndoStack},
    files::builtin,
};

/// Versions of one scene, told apart by their seeds.
fn versions() -> impl Fn(usize) -> Scene {
    let scene = builtin::find("gridworld").unwrap().scene();
    move |number| Scene { seed: number as u64, ..scene.clone() }
}

#[test]
fn undo_and_redo_walk_the_edits_and_a_new_edit_ends_redo() {
    let version = versions();
    let mut history = UndoStack::new(version(0));
    [1, 1, 2].into_iter().for_each(|number| history.follow(&version(number)));
    assert_eq!(history.go(1), None);
    assert_eq!(history.go(-1), Some(&version(1)));
    history.follow(&version(1));
    assert_eq!(history.go(1), Some(&version(2)));
    assert_eq!(history.go(-2), Some(&version(0)));
    assert_eq!(history.go(-1), None);
    history.follow(&version(3));
    assert!(!history.can_go(1));
    assert_eq!(history.go(-1), Some(&version(0)));
}

#[test]
fn the_oldest_edits_are_forgotten() {
    let version = versions();
    let mut history = UndoStack::new(version(0));
    (1..=UndoStack::DEPTH + 5).for_each(|number| history.follow(&version(number)));
    assert_eq!(history.go(-(UndoStack::DEPTH as isize)), Some(&version(5)));
    assert!(!history.can_go(-1));
}
