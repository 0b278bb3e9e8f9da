//! The Map tab, mostly by keyboard.

use bevy::prelude::KeyCode;
use bevy_egui::egui::Key;
use markov_lab::{
    sim::Activity,
    ui::Closing,
    worlds::{
        WorldSpec,
        grid::{Direction, Piece, Slip},
    },
};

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

fn pieces(screen: &Screen) -> Vec<Piece> {
    let WorldSpec::Grid(grid) = &screen.lab().scene().world else { panic!("no grid") };
    grid.pieces.clone()
}

#[test]
fn keys_paint_wind_and_a_teleport_and_undo_takes_each_back() {
    let mut screen = corridor();
    screen.holding(KeyCode::ShiftLeft, |screen| screen.press("c"));
    screen.arrows("→");
    screen.holding(KeyCode::ShiftLeft, |screen| screen.arrows("→"));
    let wind = Piece::Wind { at: "r0c1-2".into(), to: Direction::Up, strength: 1 };
    assert_eq!(pieces(&screen), std::slice::from_ref(&wind));
    screen.holding(KeyCode::ShiftLeft, |screen| screen.press("c"));
    screen.press("d");
    assert!(screen.shows("Now choose where the teleport leads."));
    screen.arrows("→→");
    screen.press("d");
    assert_eq!(pieces(&screen), [Piece::Teleport { at: "r0c2".into(), to: "r0c4".into(), reward: 0.0 }, wind.clone()]);
    screen.press_with_control("z");
    assert_eq!(pieces(&screen), [wind]);
}

#[test]
fn an_exit_is_painted_with_the_pay_that_was_just_typed() {
    let mut screen = Screen::tall("windy");
    screen.click("Map");
    screen.click("Exit");
    screen.type_beside("It pays", "-7");
    let cell = screen.find("↺ Undo").lerp(screen.find("Wind"), 0.5);
    screen.drag(cell, cell);
    assert!(matches!(pieces(&screen)[0], Piece::Exit { reward: -7.0, .. }), "{:?}", pieces(&screen));
}

#[test]
fn ticking_the_diagonal_moves_counts_as_the_lessons_step() {
    let mut screen = Screen::tall("windy");
    screen.click("Map");
    screen.click("diagonal");
    screen.until(|screen| screen.shows("in 7 steps"));
    assert_eq!(screen.lab().scene().lesson, screen.lab().original.lesson);
}

#[test]
fn a_reward_a_bump_and_uneven_slip_are_set_with_the_pointer_and_drawn() {
    let mut screen = Screen::tall("windy");
    screen.click("Map");
    screen.click("Reward");
    screen.type_beside("It pays", "2,5");
    let cell = screen.find("↺ Undo").lerp(screen.find("Wind"), 0.5);
    screen.drag(cell, cell);
    screen.click("uneven");
    for (label, typed) in [("bump", "-3"), ("to its left", "0.1"), ("backwards", "1/4")] {
        screen.type_beside(label, typed);
        screen.hit(Key::Enter);
    }
    let WorldSpec::Grid(grid) = &screen.lab().scene().world else { panic!("no grid") };
    assert!(matches!(grid.pieces[0], Piece::Reward { reward: 2.5, .. }), "{:?}", grid.pieces);
    assert_eq!((grid.rewards.bump, grid.slip), (Some(-3.0), Slip { left: 0.1, back: 0.25, ..Slip::default() }));
    screen.find("65%");

    screen.type_beside("nowhere", "0.9");
    screen.hit(Key::Enter);
    assert!(screen.shows("sum to 1.25, which is more than 1"));
    screen.find("65%");
    screen.click("Stage");
    screen.find("A bump pays −3");
    screen.find("+2.5");
}
