//! Tile coding in the window.

use crate::screen::Screen;

#[test]
fn the_close_ups_show_an_update_reaching_neighbours_only_under_tiles() {
    let mut screen = Screen::new("tiles");
    screen.frames(3);
    assert!(screen.shows("Close-up: 1 active cell") && screen.shows("Close-up: 8 active tiles"));
    let shares = screen.texts.iter().filter_map(|text| text.0.strip_suffix('%')?.parse::<u32>().ok());
    let shares = Vec::from_iter(shares.take(6));
    assert!(shares[..3] == [0; 3] && shares[3..].iter().all(|share| (1..100).contains(share)), "{shares:?}");
}

#[test]
fn the_side_panel_gives_an_agent_tiles_and_takes_them_away() {
    let mut screen = Screen::tall("mountain-car");
    screen.edit(|scene| drop(scene.agents.pop()));
    screen.click("tile coding");
    screen.frames(3);
    assert!(screen.shows("8 tilings of 81 tiles") && screen.shows("Close-up"));

    screen.edit(|scene| scene.set(None, "algorithm", "dyna-q").unwrap());
    assert!(screen.shows("dyna-q does not work with tiles"));

    screen.click("one grid");
    screen.frames(3);
    assert!(screen.shows("Grid: 19 × 15 cells") && !screen.shows("Close-up"));
}

#[test]
fn a_run_that_diverges_is_marked() {
    let mut screen = Screen::new("tiles");
    screen.edit(|scene| {
        (scene.agents, scene.seeds) = (scene.agents.split_off(1), 1);
        for (key, value) in
            [("algorithm", "q-learning"), ("tiles", "2"), ("alpha", "1"), ("epsilon", "0.5"), ("curve_points", "1")]
        {
            scene.set(None, key, value).unwrap();
        }
    });
    assert!(!screen.shows("diverged"));
    screen.train();
    assert!(screen.shows("diverged") && !screen.shows("NaN"));
}
