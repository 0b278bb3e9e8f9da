//! The Memory tab.

use bevy_egui::egui::vec2;
use markov_lab::{
    experiment::MemorySpec,
    render::{Palette, Pane},
    worlds::WorldSpec,
};

use crate::screen::Screen;

fn click_when_shown(screen: &mut Screen, label: &str) {
    screen.until(|screen| screen.texts.iter().any(|text| text.0 == label));
    screen.frames(2);
    screen.click(label);
}

fn memory_state(screen: &Screen) -> Option<u32> {
    Some(Pane::live(screen.app.world(), 0, &Palette::LIGHT)?.memory?.to)
}

#[test]
fn one_click_gives_the_failing_agent_its_memory_and_it_then_succeeds() {
    let mut screen = Screen::new("key-door");
    for label in ["✗ Not Markov", "Find the memory", "Give it this memory"] {
        click_when_shown(&mut screen, label);
    }
    screen.until(|screen| screen.shows("100% success"));
    assert!(screen.shows("Remember whether you have been to r0c0.") && screen.shows("entering r0c0"));
    let agent = &screen.lab().scene().agents[0];
    assert_eq!((&agent.memory, &agent.observe), (&Some(MemorySpec::Auto), &Some(vec!["position".to_owned()])));
    for state in [0, 1] {
        screen.until(|screen| memory_state(screen) == Some(state));
    }

    screen.edit(|scene| {
        let WorldSpec::Grid(grid) = &mut scene.world else { panic!() };
        grid.map = vec![".K.S.DG".to_owned()];
    });
    screen.until(|screen| screen.shows("been to r0c1."));
    click_when_shown(&mut screen, "Take the memory away");
    screen.until(|screen| screen.shows("The memory that it lacks"));
}

#[test]
fn a_memory_that_is_slow_to_find_is_given_as_its_rules() {
    let mut screen = Screen::new("pong");
    screen.edit(|scene| scene.set(None, "episodes", "50").unwrap());
    for label in ["Memory", "Give it this memory"] {
        click_when_shown(&mut screen, label);
    }
    screen.until(|screen| screen.shows("Its memory"));
    assert!(matches!(&screen.lab().scene().agents[0].memory, Some(MemorySpec::Rules(memory)) if memory.states == 5));
}

#[test]
fn it_says_when_there_is_no_finite_memory_or_no_need_of_one() {
    let mut screen = Screen::new("frozen-lake");
    assert!(screen.texts.iter().all(|text| text.0 != "Memory"));
    screen.edit(|scene| scene.agents[0].observe = Some(Vec::new()));
    click_when_shown(&mut screen, "Memory");
    screen.until(|screen| screen.shows("No finite memory is enough."));
    assert!(!screen.shows("Give it this memory"));

    let mut screen = Screen::new("key-door");
    screen.size = vec2(390.0, 844.0);
    click_when_shown(&mut screen, "✓ Markov");
    click_when_shown(&mut screen, "Memory");
    // The choice of agent moves when the search ends.
    screen.until(|screen| screen.shows("been to r0c0."));
    click_when_shown(&mut screen, "key");
    screen.until(|screen| screen.shows("There is nothing to remember."));
}
