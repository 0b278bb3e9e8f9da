//! Buttons, sliders and keys.

use bevy::prelude::*;
use bevy_egui::egui::vec2;
use markov_lab::{
    files::{builtin, course, scene},
    sim::{Activity, Document},
};

use crate::screen::Screen;

#[test]
fn a_newcomer_trains_pong_and_runs_it() {
    let mut screen = Screen::new("pong");
    assert!(screen.shows("sees x, y, paddle") && screen.shows("sees x, y, vx, vy, paddle"));
    screen.click("Train");
    screen.until(|screen| screen.shows("Final result"));
    assert!(screen.shows("velocity 100%"), "the lesson quotes the run");
    screen.click("Run agent");
    screen.until(|screen| screen.shows("hits 3  ·  misses 0"));
}

#[test]
fn every_scene_has_its_key_and_brackets_step_through_all() {
    let mut screen = Screen::new("taxi");
    for (scene, key) in builtin::ALL.iter().filter_map(|scene| Some((scene.name, scene.key?))) {
        screen.press(&key.to_string());
        assert_eq!(screen.lab().slot, scene);
    }
    screen.press("1[");
    for name in course::order().filter(|name| builtin::find(name).is_some()) {
        screen.press("]");
        assert_eq!(screen.lab().slot, name);
    }
}

#[test]
fn keys_pressed_within_one_frame_act_on_the_scene_they_follow() {
    let mut screen = Screen::new("pong");
    screen.press("r");
    for (key, typed) in [(KeyCode::BracketRight, "]"), (KeyCode::BracketRight, "]"), (KeyCode::Space, " ")] {
        screen.key(key, typed, bevy::input::ButtonState::Pressed);
    }
    screen.frames(4);
    assert_eq!(screen.lab().slot, "checkpoints");
    assert!(screen.playback().running && screen.playback().activity == Activity::Train);
}

#[test]
fn reset_and_space_within_one_frame_train_again() {
    let mut screen = Screen::new("pong");
    screen.train();
    screen.press(",");
    for (key, typed) in [(KeyCode::KeyX, "x"), (KeyCode::Space, " ")] {
        screen.key(key, typed, bevy::input::ButtonState::Pressed);
    }
    screen.frames(3);
    assert!(screen.playback().running && screen.playback().activity == Activity::Train);
}

#[test]
fn keys_work_on_azerty_on_the_numpad_and_in_cyrillic() {
    let mut screen = Screen::new("pong");
    screen.press_at(KeyCode::Digit2, "é");
    assert_eq!(screen.lab().slot, "key-door");
    screen.press_at(KeyCode::Numpad6, "6");
    assert_eq!(screen.lab().slot, "gridworld");
    screen.press_at(KeyCode::KeyR, "к");
    assert_eq!(screen.playback().activity, Activity::Run);
}

#[test]
fn typing_a_number_picks_no_scene() {
    let mut screen = Screen::new("gridworld");
    screen.click("0.95");
    assert!(screen.context.text_edit_focused());
    screen.press("2");
    assert_eq!(screen.lab().slot, "gridworld");
}

#[test]
fn one_step_shows_its_numbers() {
    let mut screen = Screen::new("gridworld");
    screen.click("Step");
    // Every value is still 0, so the update is 0 + 0.5 × (−0.02 + 0.95 × 0 − 0).
    screen.until(|screen| screen.shows("TD error −0.02"));
    screen.find("−0.01");
    assert!(screen.shows("exploring") || screen.shows("exploiting"));
    let in_the_cell = screen.texts.iter().filter(|text| text.0.starts_with('Q') && text.0.ends_with(" −0.01"));
    assert_eq!(in_the_cell.count(), 1, "the framed cell shows the same entry as the card");
}

#[test]
fn the_update_card_changes_between_agents_whose_tables_differ_in_size() {
    let mut screen = Screen::new("pong");
    for _ in 0..8 {
        screen.press("s");
        screen.until(|screen| !screen.playback().is_busy() && screen.shows("Observe s"));
        for (name, sees_velocity) in [("velocity", true), ("position", false)] {
            screen.click(name);
            assert_eq!(screen.shows("vx="), sees_velocity);
        }
    }
}

#[test]
fn a_slider_changes_every_agent_and_they_train_again() {
    let mut screen = Screen::new("cliff");
    let rail = screen.find("γ  discount") + vec2(100.0, 0.0);
    screen.drag(rail, rail + vec2(5.0, 0.0));
    let gammas: Vec<f64> = screen.lab().runs().map(|run| run.agent.settings.gamma).collect();
    assert!(gammas[0] < 0.9 && gammas[0] == gammas[1], "{gammas:?}");
    screen.train();
    screen.click("Undo edits");
    screen.until(|screen| screen.lab().is_trained());
    assert_eq!(*screen.lab().scene(), builtin::find("cliff").unwrap().scene());
}

#[test]
fn a_control_stays_under_the_pointer_while_its_edit_rewords_the_lesson() {
    let mut screen = Screen::new("pong");
    screen.train();
    let scroll = bevy_egui::egui::Event::MouseWheel {
        unit: bevy_egui::egui::MouseWheelUnit::Point,
        delta: vec2(0.0, -420.0),
        phase: bevy_egui::egui::TouchPhase::Move,
        modifiers: default(),
    };
    screen.frame(vec![bevy_egui::egui::Event::PointerMoved(screen.find("Lesson")), scroll]);
    screen.settle();
    let first_plus = |screen: &Screen| screen.texts.iter().find(|text| text.0 == "+").unwrap().1.center();
    let plus = first_plus(&screen);
    for frames in [2, 3] {
        screen.drag(plus, plus);
        screen.until(|screen| screen.lab().is_trained());
        screen.frames(4);
        assert_eq!(screen.lab().scene().agents[0].frames, frames);
        assert!(first_plus(&screen).distance(plus) < 1.5, "{plus} to {}", first_plus(&screen));
    }
}

#[test]
fn no_section_is_wider_than_the_side_panel() {
    for builtin in builtin::ALL {
        let mut screen = Screen::tall(builtin.name);
        let left = screen.find("Settings").x;
        screen.click("Algorithm and schedules");
        screen.frames(20);
        assert!(screen.shows("step limit"));
        assert_eq!(screen.find("Settings").x, left, "{}", builtin.name);
    }
}

#[test]
fn arrow_keys_play() {
    let mut screen = Screen::new("key-door");
    screen.arrows("←←←→→→→→→");
    assert_eq!(screen.playback().activity, Activity::Play);
    screen.until(|screen| screen.shows("goals 1"));
}

#[test]
fn the_sheet_lists_the_keys() {
    let mut screen = Screen::new("pong");
    screen.press("?");
    screen.until(|screen| screen.shows("Train, or pause"));
    screen.click("Close");
    assert!(!screen.shows("Train, or pause"));
}

#[test]
fn a_typed_name_outlasts_a_click_that_also_edits() {
    let mut screen = Screen::tall("gridworld");
    let name = screen.lab().scene().agents[0].name.clone();
    let chip = screen.find("+ noise");
    let fields = screen.texts.iter().filter(|text| text.0 == name).map(|text| text.1.center());
    let field = fields.min_by(|a, b| a.distance(chip).total_cmp(&b.distance(chip))).unwrap();
    screen.type_at(field, "agent 2");
    screen.click("+ noise");
    assert!(screen.lab().scene().agents[0].name.contains('2'));
    assert!(screen.shows("✓ noise"));

    screen.click("✓ noise");
    screen.edit(|scene| scene.agents[0].observe = None);
    screen.train();
    assert!(screen.shows("The greedy route takes 10 steps"), "a new name leaves the lesson true");
}

#[test]
fn the_buttons_of_many_actions_leave_the_other_controls_in_view() {
    let arms = Vec::from_iter((0..256).map(|arm| format!(r#""arm{arm}": [(p: 1, r: 1, ends: true)]"#))).join(", ");
    let world = format!(r#"Table(states: {{"s": {{{arms}}}}})"#);
    let text = format!(r#"(version: 1, name: "bandit", world: {world}, training: (episodes: 20000))"#);
    let mut screen = Screen::start(Document::new("bandit", scene::read("bandit", &text).unwrap()).unwrap(), |_| {});
    screen.press("p");
    screen.frames(3);
    assert!(screen.find("Play").y < screen.find("Settings").y && screen.find("Settings").y < 450.0);
}
