//! The map of the course.

use markov_lab::files::{builtin, course};

use crate::screen::Screen;

#[test]
fn a_card_opens_its_scene_and_a_digit_still_picks_one() {
    let mut screen = Screen::tall("pong");
    screen.click("Course");
    screen.frames(3);
    assert!(screen.shows("Planning with a model") && screen.shows("Example 4.3"));
    screen.click("Gambler");
    screen.frames(3);
    assert_eq!(screen.lab().slot, "gambler");
    assert!(!screen.shows("The course") && screen.shows("Gambler"), "the bar names a scene that has no key");

    screen.press("m ");
    assert!(screen.shows("The course") && screen.lab().is_untouched(), "no key reaches the scene behind the map");
    screen.press("2");
    assert!(screen.lab().slot == "key-door" && !screen.shows("The course"));
}

#[test]
fn a_lesson_is_marked_as_its_steps_are_taken() {
    let mut screen = Screen::tall("gridworld");
    let steps = screen.lab().scene().lesson.steps.len();
    screen.press("nm");
    screen.frames(3);
    assert!(screen.shows(&format!("1 of {steps}")) && screen.shows(&format!("0 of {} done", builtin::ALL.len())));
    screen.press("m");
    screen.frames(3);
    screen.press(&"n".repeat(steps - 1));
    screen.press("1m");
    screen.frames(3);
    assert!(screen.shows("✓ Done") && screen.shows(&format!("1 of {} done", builtin::ALL.len())));
}

#[test]
fn every_picture_is_made_and_the_window_then_rests() {
    let mut screen = Screen::tall("pong");
    screen.size.y = 2600.0;
    screen.press("m");
    screen.until(|screen| !screen.wants_another_frame);
    assert!(builtin::ALL.iter().all(|builtin| screen.shows(builtin.scene().heading())));
    assert_eq!(markov_lab::sim::Lab::all(screen.app.world()).count(), 1, "pictures open no scene");
}

#[test]
fn every_built_in_scene_is_in_one_chapter() {
    let mut listed = Vec::from_iter(course::CHAPTERS.iter().flat_map(|chapter| chapter.scenes).map(|scene| scene.0));
    let mut built_in = Vec::from_iter(builtin::ALL.iter().map(|builtin| builtin.name));
    listed.sort_unstable();
    built_in.sort_unstable();
    assert_eq!(listed, built_in);
}
