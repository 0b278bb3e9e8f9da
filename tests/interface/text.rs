//! What is on screen, in every scene and tab.

use bevy_egui::egui::{FontFamily, vec2};
use markov_lab::{files::builtin, render::art::Drawing, ui::Interface};

use crate::screen::Screen;

#[track_caller]
pub fn assert_readable(screen: &Screen) {
    for (text, _) in &screen.texts {
        let is_not_a_number =
            text.split(|symbol: char| !symbol.is_alphabetic()).any(|word| matches!(word, "NaN" | "inf"));
        assert!(!is_not_a_number, "{}: {text}", screen.lab().slot);
    }
}

pub fn assert_has_glyphs(screen: &Screen) {
    let symbols = screen.texts.iter().flat_map(|(text, _)| text.chars()).filter(|symbol| !symbol.is_ascii());
    let missing: String = screen.context.fonts_mut(|fonts| {
        let mut font = fonts.fonts.font(&FontFamily::Proportional);
        symbols.filter(|symbol| !font.characters().contains_key(symbol)).collect()
    });
    assert_eq!(missing, "", "{}", screen.lab().slot);
}

#[test]
fn every_label_can_be_drawn_and_every_stage_comes_to_rest() {
    for builtin in builtin::ALL {
        let mut screen = Screen::new(builtin.name);
        screen.edit(|scene| scene.set(None, "episodes", "60").unwrap());
        for (keys, size) in [("s", vec2(1280.0, 720.0)), ("v. ", vec2(390.0, 844.0)), ("vp", vec2(1920.0, 1080.0))] {
            screen.size = size;
            screen.press(keys);
            loop {
                screen.frames(8);
                assert_readable(&screen);
                assert_has_glyphs(&screen);
                screen.press("g");
                if screen.app.world().resource::<Interface>().tab.is_none() {
                    break;
                }
            }
            // An idle stage asks for no frames, so the window sleeps.
            screen.settle();
        }
    }
}

#[test]
fn every_drawing_can_be_read() {
    let files: Vec<_> = std::fs::read_dir(concat!(env!("CARGO_MANIFEST_DIR"), "/assets/art")).unwrap().collect();
    assert!(!files.is_empty());
    for file in files {
        Drawing::parse(&std::fs::read_to_string(file.unwrap().path()).unwrap());
    }
}
