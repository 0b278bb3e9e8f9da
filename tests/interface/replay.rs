//! Agents that predict, in the window: the Replay tab and the card of one update.

use crate::screen::Screen;

#[test]
fn the_replay_tab_says_what_each_rule_moves_and_where_it_settles() {
    let mut screen = Screen::new("random-walk");
    screen.click("Replay");
    screen.click("Next episode");
    // The first walk of this seed is C D E, and then the right end.
    assert!(screen.shows("1 value moved: E +0.05") && screen.shows("3 values moved: C +0.05, D +0.05, E +0.05"));

    screen.edit(|scene| scene.set(None, "alpha", "0.5").unwrap());
    screen.until(|screen| screen.shows("1 value moved: E +0.25"));

    screen.click("Repeat until settled");
    screen.until(|screen| screen.texts.iter().filter(|text| text.0.starts_with("Settled. Mean error")).count() == 2);
    assert!(screen.lab().is_untouched());
}

#[test]
fn only_a_scene_with_a_predictor_has_the_replay_tab() {
    let mut screen = Screen::new("gridworld");
    assert!(!screen.shows("Replay"));
    screen.edit(|scene| scene.set(None, "algorithm", "td-lambda").unwrap());
    screen.click("Replay");
    screen.click("Next episode");
    assert!(screen.shows("Episode 1 of 10") && screen.shows("values moved"));
}

#[test]
fn the_card_of_an_n_step_rule_waits_and_then_names_the_earlier_state() {
    let mut screen = Screen::new("random-walk");
    screen.edit(|scene| {
        [("algorithm", "n-step-td"), ("n_steps", "2")].iter().for_each(|it| scene.set(None, it.0, it.1).unwrap());
    });
    screen.click("Step");
    screen.until(|screen| screen.shows("Nothing changes until 2 rewards are known."));
    screen.click("Step");
    screen.until(|screen| screen.shows("new V of C") && screen.shows("2 rewards"));
}
