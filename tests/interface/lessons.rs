//! The lessons, as a newcomer's only guide.

use markov_lab::{files::builtin, sim::Activity};

use crate::screen::Screen;

/// Takes so many `steps` of the lesson, each to its end.
fn take(screen: &mut Screen, steps: usize) {
    for _ in 0..steps {
        screen.press("n");
        screen.until(|screen| {
            let playback = screen.playback();
            !playback.is_rushing() && (playback.activity != Activity::Train || !playback.is_busy())
        });
        screen.frames(3);
    }
}

fn at_full_speed(scene: &str) -> Screen {
    let mut screen = Screen::new(scene);
    screen.press(".");
    screen
}

#[test]
fn the_lessons_alone_lead_through_every_scene_and_reach_every_conclusion() {
    let mut screen = at_full_speed(builtin::ALL[0].name);
    for builtin in builtin::ALL {
        let (lesson, mut seen) = (builtin.scene().lesson, String::new());
        assert_eq!(screen.lab().slot, builtin.name);
        for step in &lesson.steps {
            assert!(step.press.is_some(), "{}", step.say);
            take(&mut screen, 1);
            seen.extend(screen.texts.iter().map(|text| text.0.as_str()));
        }
        for conclusion in lesson.steps.iter().map(|step| &step.then).chain([&lesson.notice]) {
            let ending = conclusion.rsplit(['}', '`']).next().unwrap();
            assert!(seen.contains(ending), "{conclusion}");
        }
        take(&mut screen, 1);
    }
    assert_eq!(screen.lab().slot, builtin::ALL[0].name);
}

#[test]
fn a_step_presses_the_controls_that_it_speaks_of() {
    for (scene, steps, words) in [("robot", 5, "max"), ("stones", 5, "Pause")] {
        let mut screen = at_full_speed(scene);
        take(&mut screen, steps);
        screen.find(words);
    }
}

#[test]
fn a_step_that_is_done_by_hand_counts() {
    for (scene, steps, button, words) in [
        ("pong", 3, "Stack 2 frames", "Two photographs show motion"),
        ("key-door", 4, "Add key", "One remembered fact"),
        ("tic-tac-toe", 2, "Learn by playing", "It chose half of its moves itself"),
    ] {
        let mut screen = at_full_speed(scene);
        take(&mut screen, steps);
        screen.until(|screen| screen.shows(button));
        screen.click(button);
        screen.until(|screen| screen.shows(words));
        take(&mut screen, 1);
        assert_ne!(screen.lab().slot, scene);
    }
}

#[test]
fn an_earlier_step_takes_back_what_a_later_one_set_but_no_edit_of_ones_own() {
    for (seed, verdict) in [(1, "Not Markov"), (2, "Back to what it saw at first")] {
        let mut screen = at_full_speed("key-door");
        take(&mut screen, 5);
        screen.edit(|scene| scene.seed = seed);
        screen.until(|screen| screen.shows("One remembered fact"));
        screen.click("See why position is not Markov.");
        screen.until(|screen| screen.shows(verdict));
        assert_eq!((screen.lab().scene().seed, screen.lab().is_unsaved()), (seed, seed == 2));
    }
}

#[test]
fn an_edit_leaves_the_sliders_where_they_are() {
    let mut screen = at_full_speed("key-door");
    take(&mut screen, 2);
    let before = screen.find("γ  discount");
    screen.edit(|scene| scene.agents[0].frames = 2);
    screen.until(|screen| screen.lab().is_trained() && screen.shows("no longer the agents"));
    assert_eq!(screen.find("γ  discount"), before);
}

#[test]
fn a_painted_map_begins_its_own_lesson() {
    let mut screen = at_full_speed("frozen-lake");
    take(&mut screen, 3);
    screen.press("x");
    screen.click("Map");
    screen.arrows("→");
    screen.press("dn");
    assert_eq!((screen.lab().slot.as_str(), screen.playback().activity), ("frozen-lake", Activity::Play));
}
