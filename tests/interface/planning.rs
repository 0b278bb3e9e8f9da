//! The Bellman tab's numbers, and the game of stones.

use bevy_egui::egui::Key;
use markov_lab::{files, worlds::WorldSpec};

use crate::screen::Screen;

fn bellman() -> Screen {
    let mut screen = Screen::tall("robot");
    screen.click("Bellman");
    screen
}

#[test]
fn a_typed_reward_may_lie_beyond_its_slider() {
    let mut screen = bellman();
    let label = screen.texts.iter().find(|text| text.0.starts_with("r  →")).unwrap().0.clone();
    screen.type_beside(&label, "10");
    screen.hit(Key::Enter);
    let WorldSpec::Table(table) = &screen.lab().scene().world else { panic!("no table") };
    assert!(table.states.0[0].1.0.iter().flat_map(|action| &action.1).any(|branch| branch.reward == 10.0));
}

#[test]
fn the_equation_has_the_discount_that_was_typed() {
    let mut screen = bellman();
    screen.type_beside("γ  discount", "0.9996");
    screen.hit(Key::Enter);
    screen.until(|screen| screen.shows("+ 0.9996 × "));
    assert!(!screen.shows("+ 1 × "));
}

#[test]
fn the_policy_belongs_to_the_scene() {
    let mut screen = bellman();
    screen.type_beside("π  search", "0.8");
    screen.hit(Key::Enter);
    let is_shown = |screen: &Screen| screen.shows("π 0.8") && screen.shows("π 0.2");
    assert!(is_shown(&screen));
    let written = files::scene::write(screen.lab().scene());
    assert_eq!(files::scene::read("saved", &written).unwrap().scene.policy["high"]["search"], 0.8);
    let fault = files::scene::read("saved", &written.replace("\"search\": 0.8", "\"search\": 0.9")).err().unwrap();
    assert!(fault.to_string().contains("sum to 1"), "{fault}");

    screen.press("2");
    screen.click("Bellman");
    screen.press("4");
    screen.click("Bellman");
    assert!(is_shown(&screen), "after a visit to another scene");
    screen.click("Undo edits");
    assert!(screen.shows("π 0.5") && !is_shown(&screen));
    screen.press_with_control("z");
    assert!(is_shown(&screen));
}

#[test]
fn the_agent_wins_from_a_pile_that_it_never_trained_on() {
    let mut screen = Screen::new("stones");
    screen.train();
    screen.click("Versus");
    screen.click("You start");
    for pile in [15, 12, 8, 4] {
        screen.until(|screen| screen.shows(": your move"));
        assert!(screen.shows(&format!("{pile} stones: your move")), "{pile}");
        assert_eq!(screen.shows("It never faced 14 stones"), pile == 12);
        let button = screen.texts.iter().find(|text| text.0 == "take 1").unwrap().1.center();
        screen.drag(button, button);
    }
    screen.until(|screen| screen.shows("The agent wins") && screen.shows("you 0 : 1 agent"));
}

#[test]
fn a_best_move_that_is_not_the_sure_win_is_explained() {
    const REMARK: &str = "the best move is not the sure win";
    let mut screen = Screen::tall("stones");
    screen.settle();
    assert!(!screen.shows(REMARK));
    screen.type_beside("pile", "21");
    screen.hit(Key::Enter);
    screen.until(|screen| screen.shows(&format!("From piles of 17 and 21 {REMARK}")));
    screen.type_beside("γ  discount", "1");
    screen.hit(Key::Enter);
    screen.settle();
    assert!(!screen.shows(REMARK));
}
