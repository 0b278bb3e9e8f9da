//! Rewards, exits, teleports and wind: painting them, resizing around them, and their text.

use markov_lab::{
    files::builtin,
    worlds::{
        WorldSpec,
        grid::{
            Wind,
            draft::{Brush, Stroke},
        },
    },
};

use super::*;

const BREEZE: Brush = Brush::Wind(Wind { to: Direction::Up, strength: 1 });

fn stroked(draft: &Draft, brush: impl Into<Brush>, cells: &[(i32, i32)]) -> Draft {
    let mut stroke = Stroke::begin(draft, brush, at(cells[0]));
    cells.iter().for_each(|&cell| stroke.extend(at(cell)));
    stroke.finish()
}

fn pieces(draft: &Draft) -> String {
    draft.text().split_once("\n\n").map_or(String::new(), |text| text.1.replace('"', "").replace('\n', " "))
}

#[test]
fn a_stroke_lays_a_piece_on_each_cell_and_a_click_with_the_same_takes_it_off() {
    let bridge = stroked(&draft("S#X. ...."), Brush::Exit(-100.0), &[(1, 0), (3, 0)]);
    assert_eq!((text(&bridge), pieces(&bridge)), ("S... ....".into(), "Exit(at: r0c1-3, reward: -100.0)".into()));
    let repriced = stroked(&bridge, Brush::Exit(1.0), &[(3, 0)]);
    assert_eq!(pieces(&repriced), "Exit(at: r0c1-2, reward: -100.0) Exit(at: r0c3, reward: 1.0)");
    assert_eq!(pieces(&stroked(&repriced, Brush::Exit(1.0), &[(3, 0)])), "Exit(at: r0c1-2, reward: -100.0)");
}

#[test]
fn wind_and_rewards_share_a_cell_with_anything_but_a_wall_and_floor_rubs_them_out() {
    let windy = stroked(&draft("SG#."), BREEZE, &[(0, 0), (3, 0)]);
    assert_eq!(pieces(&windy), "Wind(at: r0c0-1, to: Up, strength: 1) Wind(at: r0c3, to: Up, strength: 1)");
    let paid = stroked(&windy, Brush::Reward(5.0), &[(1, 0), (2, 0)]);
    assert!(text(&paid) == "SG#." && pieces(&paid).starts_with("Reward(at: r0c1, reward: 5.0) Wind"));
    assert_eq!(stroked(&paid, Tile::Floor, &[(0, 0), (3, 0)]), draft("S..."));
}

#[test]
fn a_teleport_goes_when_its_destination_does() {
    let linked = stroked(&draft("S..."), Brush::Teleport(10.0), &[(1, 0), (3, 0)]);
    assert_eq!(pieces(&linked), "Teleport(at: r0c1, to: r0c3, reward: 10.0)");
    assert_eq!(
        pieces(&stroked(&linked, Brush::Teleport(10.0), &[(1, 0), (0, 0)])),
        pieces(&linked).replace("c3", "c0")
    );
    for lost in [stroked(&linked, Tile::Wall, &[(3, 0)]), linked.resized(3, 1), linked.cleared()] {
        assert_eq!(pieces(&lost), "");
    }
    assert_eq!(stroked(&draft("S..#"), Brush::Teleport(0.0), &[(1, 0), (3, 0)]), draft("S..#"));
}

#[test]
fn a_pasted_scene_file_brings_its_pieces() {
    for name in ["teleports", "exits", "windy"] {
        let builtin = builtin::find(name).unwrap();
        let WorldSpec::Grid(spec) = builtin.scene().world else { panic!("not a grid") };
        let own = Draft::new(&spec).unwrap();
        for text in [builtin.text, &markov_lab::files::scene::write(&builtin.scene())] {
            assert_eq!(own.cleared().pasted(text), Ok(own.clone()), "{text}");
        }
    }
}

#[test]
fn numbers_in_a_pasted_table_are_exits() {
    for form in [
        "grid = [[' ',' ',' ',+1],\n        [' ','#',' ',-1],\n        ['S',' ',' ',' ']]",
        "\t\t\t1\n\t#\t\t−1\nS\t\t\t",
        "_ _ _ 1.0\n_ # _ -1.0\nS _ _ _",
        "0,0,0,1\r\n0,#,0,-1\r\nS,0,0,0\r\n",
    ] {
        let read = draft("S").pasted(form).unwrap();
        assert_eq!(text(&read), ".... .#.. S...", "{form}");
        assert_eq!(pieces(&read), "Exit(at: r0c3, reward: 1.0) Exit(at: r1c3, reward: -1.0)", "{form}");
    }
}

#[test]
fn a_fault_in_a_pasted_piece_is_named() {
    for (form, cause) in [
        ("S..\nExit(at: \"r0c3\", reward: 1)", "off the map"),
        ("S..\nExit(r0c2, 1)", "is not a piece"),
        ("S..\nExit(at: \"r0c2\"", "is not a piece"),
    ] {
        assert!(draft("S").pasted(form).is_err_and(|fault| fault.cause.contains(cause)), "{form}");
    }
}

proptest! {
    #![proptest_config(seeded())]

    #[test]
    fn after_any_edits_the_world_is_valid_and_its_text_reads_back(
        map in maps("...#SGA"),
        edits in prop::collection::vec((
            prop::sample::select(Vec::from_iter(".#SGXKA".chars().map(|symbol| tile(symbol).into()).chain([
                Brush::Reward(0.5), Brush::Exit(1.0), Brush::Exit(-1.0), Brush::Teleport(2.0), Brush::Teleport(0.0), BREEZE,
                Brush::Wind(Wind { to: Direction::Left, strength: 2 }),
            ]))),
            prop::collection::vec((-1..7, -1..7), 1..3),
            prop::option::weighted(0.1, (2..8usize, 0..8usize)),
        ), 1..30),
    ) {
        let mut draft = draft(&map);
        for (brush, cells, size) in edits {
            draft = size.map_or_else(|| stroked(&draft, brush, &cells), |(width, height)| draft.resized(width, height));
            prop_assert_eq!(Draft::new(&draft.spec(&spec(&map))), Ok(draft.clone()));
        }
        prop_assert_eq!(draft.pasted(&draft.text()), Ok(draft.clone()));
        prop_assert!(WorldSpec::Grid(draft.spec(&spec(&map))).compile().is_ok());
    }
}
