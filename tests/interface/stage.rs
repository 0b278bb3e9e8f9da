//! How the stage is laid out, from a phone to a projector.

use bevy_egui::egui::{Rect, vec2};
use markov_lab::files::builtin;

use crate::screen::Screen;

/// A phone, a small projector with the text enlarged by half, and a laptop.
const SIZES: [(f32, f32); 3] = [(390.0, 844.0), (815.0, 458.0), (1280.0, 720.0)];

fn visible<'a>(screen: &'a Screen, label: &'a str) -> impl Iterator<Item = Rect> + 'a {
    screen.texts.iter().filter(move |(text, rect)| text == label && rect.is_positive()).map(|text| text.1)
}

#[test]
fn no_words_are_written_over_others() {
    let mut clashes = Vec::new();
    for builtin in builtin::ALL {
        let mut screen = Screen::new(builtin.name);
        screen.press("s");
        for (width, height) in SIZES {
            screen.size = vec2(width, height);
            screen.frames(70);
            let texts = Vec::from_iter(screen.texts.iter().filter(|text| !text.0.is_empty() && text.1.is_positive()));
            for (index, (text, rect)) in texts.iter().enumerate() {
                let covered = texts[..index].iter().filter(|other| other.1.intersect(*rect).size().min_elem() > 1.5);
                clashes.extend(covered.map(|other| format!("{} at {width}: {text} / {}", builtin.name, other.0)));
            }
        }
    }
    assert!(clashes.is_empty(), "{clashes:#?}");
}

#[test]
fn with_large_text_every_pane_is_in_sight_down_to_its_legend() {
    for builtin in builtin::ALL {
        let mut screen = Screen::new(builtin.name);
        screen.size = vec2(SIZES[1].0, SIZES[1].1);
        screen.frames(4);
        assert_eq!(visible(&screen, "unvisited").count(), screen.lab().runs.len(), "{}", builtin.name);
    }
}

#[test]
fn panes_share_one_colour_scale() {
    // Three checkpoints are worth about 3 to the agent that collects them, and far less to the other.
    let mut screen = Screen::new("checkpoints");
    screen.train();
    let legends = screen.texts.windows(4).filter(|texts| texts[0].0 == "unvisited");
    let ends = Vec::from_iter(legends.map(|texts| (&texts[1].0, &texts[2].0)));
    assert_eq!(ends, [ends[0]; 2]);
}
