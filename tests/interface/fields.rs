//! Typing numbers and names.

use bevy::prelude::KeyCode;
use bevy_egui::egui::{Event, Key, PointerButton, vec2};
use markov_lab::{
    experiment::Scene,
    files::{self, builtin, link},
    learn::Schedule,
    sim::{Lab, Request, Requests},
    worlds::WorldSpec,
};

use crate::screen::{SAVED, Screen};

const REFUSAL: &str = "That change was not made";

/// The gridworld's Map tab, with a goal reward of 2.5 typed and not yet entered.
fn half_typed() -> Screen {
    let mut screen = Screen::tall("gridworld");
    screen.click("Map");
    screen.type_beside("goal", "2,5");
    screen
}

fn goal(scene: &Scene) -> f64 {
    let WorldSpec::Grid(grid) = &scene.world else { panic!("no grid") };
    grid.rewards.goal
}

fn copied(screen: &Screen) -> Scene {
    let (_, fragment) = link::find(screen.copied.as_ref().unwrap()).unwrap();
    link::read(&fragment).unwrap().unwrap().scene
}

fn saved() -> Scene {
    files::scene::parse("saved", str::from_utf8(&SAVED.take()[0].1).unwrap()).unwrap()
}

fn left_behind(screen: &Screen) -> Scene {
    Lab::all(screen.app.world()).find(|lab| lab.slot == "gridworld").unwrap().scene().clone()
}

#[test]
fn a_link_and_a_file_have_what_was_typed_without_enter() {
    let mut screen = half_typed();
    assert_eq!(goal(screen.lab().scene()), 1.0, "nothing is applied while typing");
    screen.click("Copy link");
    assert_eq!(goal(&copied(&screen)), 2.5);

    let mut screen = half_typed();
    screen.click("Save scene…");
    assert_eq!(goal(&saved()), 2.5);
}

#[test]
fn so_they_have_when_the_last_key_and_the_whole_click_come_in_one_frame() {
    let mut screen = half_typed();
    let pos = screen.find("Copy link");
    let button =
        |pressed| Event::PointerButton { pos, button: PointerButton::Primary, pressed, modifiers: Default::default() };
    screen.frame(vec![Event::Text("5".to_owned()), Event::PointerMoved(pos), button(true), button(false)]);
    screen.frames(3);
    assert_eq!(goal(&copied(&screen)), 2.55);
}

#[test]
fn hotkeys_wait_for_the_field() {
    let mut screen = half_typed();
    screen.holding(KeyCode::ShiftLeft, |screen| screen.press_with_control("s"));
    screen.frames(2);
    assert_eq!(goal(&saved()), 2.5);

    let mut screen = half_typed();
    screen.frame(vec![Screen::key_event(Key::Enter)]);
    screen.press("l");
    assert_eq!(goal(&copied(&screen)), 2.5, "on the very next frame after Enter");
}

#[test]
fn another_scene_leaves_what_was_typed_with_its_own() {
    let mut screen = half_typed();
    screen.click("Pong");
    assert_eq!((screen.lab().slot.as_str(), goal(&left_behind(&screen))), ("pong", 2.5));

    // As from a link in the address bar, with no click.
    let mut screen = Screen::tall("gridworld");
    screen.type_beside("γ  discount", "0.5");
    screen.app.world().resource::<Requests>().send(Request::Switch("cliff".to_owned()));
    screen.frames(4);
    assert_eq!(left_behind(&screen).training.gamma, 0.5);
    assert_eq!(*screen.lab().scene(), builtin::find("cliff").unwrap().scene());
}

#[test]
fn a_comma_is_a_decimal_mark_and_escape_cancels() {
    let mut screen = Screen::tall("gridworld");
    for (typed, key) in [("0,3", Key::Enter), ("0.9", Key::Escape)] {
        screen.type_beside("α  step size", typed);
        screen.hit(key);
        assert_eq!(screen.lab().scene().training.alpha, Schedule::Constant(0.3));
        assert!(!screen.context.text_edit_focused());
    }
}

#[test]
fn tab_commits_and_a_field_that_is_only_passed_through_keeps_every_digit() {
    let mut screen = Screen::tall("gridworld");
    screen.edit(|scene| scene.training.gamma = 2.0 / 3.0);
    screen.type_beside("α  step size", "1/4");
    // γ's rail, its field, and ε's rail.
    for is_field in [false, true, false] {
        screen.hit(Key::Tab);
        assert_eq!(screen.context.text_edit_focused(), is_field);
    }
    let training = screen.lab().scene().training;
    assert_eq!((training.alpha, training.gamma), (Schedule::Constant(0.25), 2.0 / 3.0));
}

#[test]
fn a_budget_typed_while_paused_trains_nothing() {
    let mut screen = Screen::tall("gridworld");
    screen.press("b");
    screen.settle();
    let reached = screen.lab().run(0).episodes();
    screen.type_beside("episodes", "5000");
    screen.hit(Key::Enter);
    screen.settle();
    assert_eq!((screen.lab().scene().training.episodes, screen.lab().run(0).episodes()), (5000, reached));
}

#[test]
fn what_does_not_fit_is_refused_until_an_edit_succeeds() {
    let mut screen = Screen::tall("gridworld");
    let before = screen.lab().scene().clone();
    for (label, typed, cause) in [
        ("γ  discount", "1.5", "γ discount must be a number from 0 to 1, not “1.5”."),
        ("α  step size", "fast", "not “fast”"),
        ("episodes", "2.5", "episodes must be a whole number from 0 to 10,000,000,000"),
        ("seed", "-1", "not “-1”"),
    ] {
        screen.type_beside(label, typed);
        screen.hit(Key::Enter);
        assert!(screen.shows(cause), "{cause}");
        assert_eq!(*screen.lab().scene(), before);
    }
    screen.click("Next seed");
    assert!(!screen.shows(REFUSAL));
}

#[test]
fn a_refused_value_stops_the_click_or_key_that_would_have_gone_on_without_it() {
    let mut screen = half_typed();
    screen.frame(vec![Event::Text("x".to_owned())]);
    screen.click("Copy link");
    assert!(screen.shows("not “2,5x”") && screen.copied.is_none());

    screen.type_beside("goal", "1,500");
    screen.holding(KeyCode::ShiftLeft, |screen| screen.press_with_control("s"));
    screen.frames(3);
    assert!(screen.shows("could be 1500 or 1.500") && SAVED.take().is_empty());
}

#[test]
fn a_name_is_committed_or_refused_like_a_number() {
    let mut screen = Screen::tall("key-door");
    screen.click("Map");
    let names = |scene: &Scene| Vec::from_iter(scene.agents.iter().map(|agent| agent.name.clone()));
    let rename = |screen: &mut Screen, name: &str| {
        let remove = screen.texts.iter().find(|text| text.0 == "×").unwrap().1.center();
        screen.type_at(remove - vec2(60.0, 0.0), name);
        screen.click("Copy link");
    };
    rename(&mut screen, "key");
    assert!(screen.shows("two agents are called “key”") && screen.copied.is_none());
    rename(&mut screen, " ");
    assert!(screen.shows("a name cannot be empty") && screen.copied.is_none());
    rename(&mut screen, " forgetful ");
    assert_eq!(names(&copied(&screen)), ["forgetful", "key"]);
}
