//! The Map tab, by keyboard alone.

use bevy::prelude::KeyCode;
use markov_lab::{sim::Activity, ui::Closing, worlds::WorldSpec};

use crate::screen::Screen;

/// The key-and-door corridor, `K..S.DG`, on the Map tab.
pub fn corridor() -> Screen {
    let mut screen = Screen::new("key-door");
    while !screen.shows("As text…") {
        screen.press("g");
    }
    screen
}

fn map(screen: &Screen) -> String {
    let WorldSpec::Grid(grid) = &screen.lab().scene().world else { panic!("no grid") };
    grid.map.join("/")
}

#[test]
fn keys_resize_draw_erase_and_undo() {
    let mut screen = corridor();
    screen.holding(KeyCode::ControlLeft, |screen| screen.arrows("↓"));
    screen.arrows("↑←↓↓→");
    screen.holding(KeyCode::ShiftLeft, |screen| screen.arrows("→→→"));
    assert_eq!(map(&screen), "K..S.DG/.####..");
    screen.press_at(KeyCode::Delete, "");
    screen.press("cccc");
    screen.arrows("←←←←");
    screen.press("d");
    assert_eq!(map(&screen), "...S.DG/K###...");
    screen.press_with_control("zz");
    assert_eq!(map(&screen), "K..S.DG/.####..");
    screen.press_with_control("y");
    assert_eq!(map(&screen), "K..S.DG/.###...");
    assert_eq!(screen.playback().activity, Activity::Train, "the arrows steered nothing");
}

#[test]
fn a_line_passes_the_only_start_and_drawing_twice_takes_off() {
    let mut screen = corridor();
    screen.arrows("→");
    screen.holding(KeyCode::ShiftLeft, |screen| screen.arrows("→→→"));
    assert_eq!(map(&screen), "K##S#DG");
    screen.press("d");
    assert_eq!(map(&screen), "K##S.DG");
}

#[test]
fn the_maps_keys_do_nothing_on_the_stage() {
    let mut screen = Screen::new("key-door");
    screen.press("d");
    screen.press_at(KeyCode::Delete, "");
    screen.holding(KeyCode::ControlLeft, |screen| screen.arrows("↓"));
    assert_eq!(map(&screen), "K..S.DG");
}

#[test]
fn no_key_changes_the_scene_behind_a_question() {
    let mut screen = corridor();
    screen.arrows("→");
    screen.press("d");
    screen.app.insert_resource(Closing);
    screen.frames(3);
    let before = screen.lab().revision();
    screen.press("dn1");
    screen.press_at(KeyCode::Delete, "");
    screen.press_with_control("z");
    screen.holding(KeyCode::ControlLeft, |screen| screen.arrows("↓"));
    screen.paste("#scene=cliff");
    assert_eq!(screen.lab().revision(), before);
    screen.click("Stay");
    screen.press_with_control("z");
    assert_eq!(map(&screen), "K..S.DG");
}
