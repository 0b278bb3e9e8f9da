//! How the stage is laid out, from a phone to a projector.

use bevy_egui::egui::{Event, Rect, pos2, vec2};
use markov_lab::{files::builtin, ui::Interface, worlds::WorldSpec};

use crate::screen::Screen;

/// A phone, a small projector with the text enlarged by half, and a laptop.
const SIZES: [(f32, f32); 3] = [(390.0, 844.0), (815.0, 458.0), (1280.0, 720.0)];

fn visible<'a>(screen: &'a Screen, label: &'a str) -> impl Iterator<Item = Rect> + 'a {
    screen.texts.iter().filter(move |(text, rect)| text == label && rect.is_positive()).map(|text| text.1)
}

pub fn overprints(screen: &Screen) -> Vec<String> {
    let texts = Vec::from_iter(screen.texts.iter().filter(|text| !text.0.is_empty() && text.1.is_positive()));
    let pairs =
        texts.iter().enumerate().flat_map(|(index, text)| texts[..index].iter().map(move |other| (text, other)));
    let clashes = pairs.filter(|(text, other)| other.1.intersect(text.1).size().min_elem() > 1.5);
    clashes.map(|(text, other)| format!("{} at {}: {} / {}", screen.lab().slot, screen.size, text.0, other.0)).collect()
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
            clashes.extend(overprints(&screen));
        }
    }
    assert!(clashes.is_empty(), "{clashes:#?}");
}

#[test]
fn nor_are_they_in_an_embed_of_a_painted_maze() {
    let mut clashes = Vec::new();
    for map in
        ["K..S.DG .###.#. .....#.", "K#..G .#D## .#... .#.#. ...#S", "K#G .#D .#. .#. .#. ..S", "K.A.S.DG .#B#..#."]
    {
        let mut screen = Screen::new("key-door");
        screen.app.world_mut().resource_mut::<Interface>().embed = true;
        screen.edit(|scene| {
            let WorldSpec::Grid(grid) = &mut scene.world else { panic!("no grid") };
            grid.map = map.split(' ').map(str::to_owned).collect();
        });
        screen.train();
        for size in [vec2(700.0, 420.0), vec2(700.0, 520.0), vec2(700.0, 680.0), vec2(560.0, 520.0)] {
            screen.size = size;
            screen.frames(4);
            assert!(screen.shows("purple arrow"), "{map}");
            clashes.extend(overprints(&screen));
        }
    }
    assert!(clashes.is_empty(), "{clashes:#?}");
}

#[test]
fn the_cars_maps_are_read_in_its_own_units() {
    let mut screen = Screen::new("mountain-car");
    let [left, right, top, bottom] =
        ["−1.2", "0.6", "0.07", "−0.07"].map(|mark| visible(&screen, mark).next().unwrap());
    // Halfway along both axes.
    let middle = pos2(left.union(right).center().x, top.union(bottom).center().y);
    screen.frame(vec![Event::PointerMoved(middle)]);
    screen.frames(30);
    assert!(screen.shows("position ≈ −0.3 velocity ≈ 0"));
}

#[test]
fn with_large_text_every_pane_is_in_sight_down_to_its_legend() {
    for builtin in builtin::ALL {
        let mut screen = Screen::new(builtin.name);
        // Some views, such as the gambler's chart, have no colour scale.
        let has_scale = builtin.key.is_some() || screen.shows("unvisited");
        screen.size = vec2(SIZES[1].0, SIZES[1].1);
        screen.frames(4);
        let legends = if has_scale { screen.lab().runs().len() } else { 0 };
        assert_eq!(visible(&screen, "unvisited").count(), legends, "{}", builtin.name);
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

#[test]
fn prioritised_sweeping_shows_its_queue_and_its_replays() {
    let mut screen = Screen::new("dyna-maze");
    assert!(!screen.shows("Priority queue"));
    screen.edit(|scene| {
        scene.agents.remove(0);
        scene.set(None, "algorithm", "prioritised-sweeping").unwrap();
    });
    screen.click("Episode");
    screen.until(|screen| screen.shows("waiting, the furthest"));
    let (lab, actions) = (screen.lab(), ["up", "right", "down", "left"]);
    let first = lab.run(0).trainer.queue(lab.agent(0).table, 1).0[0];
    screen.find(&format!("{}, {}", lab.run(0).agent.process.reading(first.row), actions[first.action]));
    screen.click("Step");
    screen.until(|screen| screen.shows("up to 5, the largest error first"));
}
