//! Saving, opening and sharing from the window.

use bevy::{prelude::Entity, window::FileDragAndDrop};
use markov_lab::{
    experiment::Run,
    files::{builtin, scene},
    ui::{Contents, Opened},
};

use crate::screen::{PICKED, SAVED, Screen};

fn open(screen: &mut Screen, name: &str, bytes: &[u8]) {
    PICKED.set(Some(Opened { name: name.to_owned(), contents: Contents::Memory(bytes.into()) }));
    screen.press_with_control("o");
    screen.frames(3);
}

fn tables(screen: &Screen) -> Vec<String> {
    screen.lab().agents().map(|agent| agent.table.fingerprint()).collect()
}

#[test]
fn agents_saved_in_mid_episode_go_on_as_if_unbroken() {
    let mut screen = Screen::new("cliff");
    screen.press("b");
    screen.settle();
    screen.press("sss");
    screen.press_with_control("s");
    let (name, bytes) = SAVED.take().remove(0);

    let mut later = Screen::new("pong");
    open(&mut later, &name, &bytes);
    assert_eq!(tables(&later), tables(&screen));
    later.train();
    let unbroken = screen.lab().experiment.agents.iter().map(|agent| Run::complete(agent, 1).1.fingerprint());
    assert_eq!(tables(&later), unbroken.collect::<Vec<_>>());
}

#[test]
fn a_broken_file_is_placed_and_nothing_is_lost() {
    let mut screen = Screen::new("gridworld");
    screen.train();
    let before = tables(&screen);
    open(&mut screen, "mine.ron", b"(version: 1, name: \"mine\",\n world: Grid(map: [\"S..\", \".G\"]))");
    assert!(screen.shows("mine.ron:2:27: the map is ragged"), "{:?}", screen.texts);
    assert_eq!((screen.lab().slot.as_str(), tables(&screen)), ("gridworld", before));
}

#[test]
fn a_file_that_is_dropped_on_the_window_opens() {
    let (mut screen, folder) = (Screen::new("pong"), tempfile::tempdir().unwrap());
    let (path_buf, cliff) = (folder.path().join("mine.ron"), builtin::find("cliff").unwrap().scene());
    std::fs::write(&path_buf, scene::write(&cliff)).unwrap();
    screen.app.world_mut().write_message(FileDragAndDrop::DroppedFile { window: Entity::PLACEHOLDER, path_buf });
    screen.until(|screen| screen.shows("Opened mine.ron"));
    assert_eq!(*screen.lab().scene(), cliff);
}

#[test]
fn the_menu_exports_a_table_in_gymnasiums_shape() {
    let mut screen = Screen::new("taxi");
    let menu = screen.find("?") + bevy_egui::egui::vec2(32.0, 0.0);
    screen.drag(menu, menu);
    screen.click("Export a Q-table");
    crate::text::assert_has_glyphs(&screen);
    screen.click("agent, for NumPy…");
    let (name, bytes) = SAVED.take().remove(0);
    assert_eq!((name.as_str(), npyz::NpyFile::new(&bytes[..]).unwrap().shape()), ("taxi-agent.npy", &[500, 6][..]));
}
