//! Thousands of seeded key presses, clicks and resizes, in mid-training.

use bevy::prelude::KeyCode;
use bevy_egui::egui::{self, Event, pos2, vec2};
use markov_lab::{files::builtin, mdp::Streams, ui::Interface};

use crate::{
    screen::{SAVED, Screen},
    text::assert_readable,
};

const SIZES: [(f32, f32); 9] = [
    (1280.0, 720.0),
    (1280.0, 1400.0),
    (1920.0, 1080.0),
    (390.0, 844.0),
    (390.0, 2000.0),
    (861.0, 300.0),
    (120.0, 101.0),
    (1.0, 1.0),
    (0.0, 0.0),
];

const ARROWS: [&str; 4] = ["←", "↑", "→", "↓"];

/// `MONKEY_ACTS` and `MONKEY_SEED` make a longer or another run.
fn setting(name: &str, default: u64) -> u64 {
    std::env::var(name).map_or(default, |value| value.parse().unwrap())
}

#[test]
fn nothing_a_person_does_breaks_the_lab() {
    let mut stream = Streams::Display.of(setting("MONKEY_SEED", 1));
    let mut below = |count: usize| stream.draw().chance().below(count);
    let mut screen = Screen::new("pong");
    for _ in 0..setting("MONKEY_ACTS", 2000) {
        let mut anywhere = || pos2(below(1000) as f32 * screen.size.x, below(1000) as f32 * screen.size.y) / 1000.0;
        let (here, there) = (anywhere(), anywhere());
        match below(22) {
            0..6 => {
                let keys = "1234567890[]gggggnn    sebx,.rpvvtlhf?";
                screen.press(&keys[below(keys.len())..][..1]);
            }
            6 => screen.arrows(ARROWS[below(4)]),
            7..10 => screen.drag(here, here),
            10..12 => screen.drag(here, there),
            12..17 => {
                let words = screen.texts.get(below(screen.texts.len())).filter(|words| words.1.is_positive());
                let at = words.map_or(here, |words| words.1.center());
                screen.drag(at, at);
            }
            17 => {
                // A name or a search keeps what is typed, so these are not spelled as a computed NaN or inf is shown.
                let typed = ["0", "1", "-1", "1e308", "nan", "INF", "0.999999", "99999999999", ""][below(9)];
                let key = [egui::Key::Enter, egui::Key::Escape, egui::Key::Tab][below(3)];
                screen.frame(vec![Event::Text(typed.to_owned())]);
                for key in [key, egui::Key::Escape] {
                    let modifiers = Default::default();
                    screen.frame(vec![Event::Key { key, physical_key: None, pressed: true, repeat: false, modifiers }]);
                }
                continue;
            }
            18 => {
                screen.app.world_mut().resource_mut::<Interface>().tab = Some(markov_lab::experiment::TabId::Map);
                for _ in 0..6 {
                    // The first is no modifier.
                    let held = [KeyCode::F1, KeyCode::ShiftLeft, KeyCode::ControlLeft][below(3)];
                    screen.holding(held, |screen| match below(10) {
                        arrow @ 0..4 => screen.arrows(ARROWS[arrow]),
                        4 => screen.press_at(KeyCode::Delete, ""),
                        letter => screen.press(["c", "d", "d", "z", "y"][letter - 5]),
                    });
                }
            }
            19 => {
                let copied = screen.copied.clone().unwrap_or_default();
                screen
                    .paste([&copied, &copied[..copied.floor_char_boundary(200)], "S.K\n#DG", "#scene=taxi"][below(4)]);
            }
            _ => {
                let (width, height) = SIZES[below(SIZES.len()).min(below(SIZES.len()))];
                screen.size = vec2(width, height);
                screen.frames(2);
            }
        }
        if !screen.context.text_edit_focused() {
            assert_readable(&screen);
        }
        SAVED.take();
    }
}

#[test]
fn extreme_settings_draw_only_numbers() {
    let extremes: [&[(&str, &str)]; 4] = [
        &[("alpha", "1"), ("gamma", "1"), ("algorithm", "sarsa-lambda"), ("lambda", "1"), ("initial_q", "1e9")],
        &[("alpha", "0"), ("gamma", "0"), ("epsilon", "0"), ("max_steps", "1"), ("observe", ""), ("memory", "none")],
        &[("exploration", "softmax"), ("temperature", "0"), ("algorithm", "monte-carlo"), ("initial_q", "-1e9")],
        &[("episodes", "0")],
    ];
    for (builtin, settings) in builtin::ALL.iter().flat_map(|builtin| extremes.map(|settings| (builtin, settings))) {
        let (mut screen, mut scene) = (Screen::new(builtin.name), builtin.scene());
        for (key, value) in [("episodes", "20")].iter().chain(settings) {
            scene.set(None, key, value).unwrap();
        }
        if scene.agents.iter().any(|agent| agent.tilings.is_some()) && settings.contains(&("algorithm", "monte-carlo"))
        {
            // Monte Carlo is refused with tiles.
            scene.set(None, "algorithm", "expected-sarsa").unwrap();
        }
        screen.edit(|own| own.clone_from(&scene));
        screen.train();
        assert_eq!(*screen.lab().scene(), scene);
        for key in "rvgggg".chars() {
            screen.press(&key.to_string());
            assert_readable(&screen);
        }
    }
}
