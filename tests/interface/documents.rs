//! Saving, opening and sharing from the window.

use bevy::{prelude::Entity, window::FileDragAndDrop};
use markov_lab::{
    experiment::Run,
    files::{builtin, export, scene},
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

/// The file that `markov-lab export` writes for the first agent of `scene`.
fn array_of(scene: &str) -> (Vec<u8>, String) {
    let mut agent = builtin::find(scene).unwrap().experiment().agents.remove(0);
    agent.settings.episodes = 300;
    let table = Run::complete(&agent, 1).1;
    (export::npy(&agent.process, &table).1, table.fingerprint())
}

#[test]
fn someones_array_goes_on_the_stage_of_the_world_that_it_fits_and_runs() {
    for (open_scene, own_scene) in [("key-door", "key-door"), ("pong", "taxi"), ("pong", "mountain-car")] {
        let (mut screen, (bytes, fingerprint)) = (Screen::new(open_scene), array_of(own_scene));
        open(&mut screen, "q.npy", &bytes);
        assert_eq!((screen.lab().scene().name.as_str(), tables(&screen)), (own_scene, vec![fingerprint]));
        assert!(screen.playback().running, "{own_scene}");
    }
}

#[test]
fn an_array_that_fits_no_world_gets_the_right_shape() {
    let mut screen = Screen::new("taxi");
    open(&mut screen, "q.npy", &export::array(&[6, 500], vec![0.0; 3000]));
    assert!(screen.shows("has the shape (6, 500), but one for “taxi” has (500, 6)"), "{:?}", screen.texts);
    assert_eq!(screen.lab().slot, "taxi");
}
