//! Strokes, resizing and undo.

use markov_lab::{
    files::builtin,
    worlds::{
        WorldSpec,
        grid::{MAX_SIDE, draft::Stroke},
    },
};

use super::*;

fn stroked(draft: &Draft, brush: char, cells: &[(i32, i32)]) -> Draft {
    let mut stroke = Stroke::begin(draft, tile(brush), at(cells[0]));
    cells.iter().for_each(|&cell| stroke.extend(at(cell)));
    stroke.finish()
}

/// The one-row `map` after a stroke through these `columns`.
fn along(map: &str, brush: char, columns: &[i32]) -> String {
    text(&stroked(&draft(map), brush, &columns.iter().map(|&column| (column, 0)).collect::<Vec<_>>()))
}

#[test]
fn ground_covers_every_cell_passed_but_the_only_start() {
    assert_eq!(along("K.S.G.", '#', &[0, 4]), "##S##.");
    assert_eq!(along("S.S.G.", '#', &[0, 4]), "##S##.");
    assert_eq!(along("S#X~H", '.', &[4, -3]), "S....");
}

#[test]
fn a_quick_diagonal_stroke_makes_a_wall_without_gaps() {
    assert_eq!(text(&stroked(&draft("...S .... ...."), '#', &[(0, 0), (3, 2)])), "##.S .##. ..##");
}

#[test]
fn a_thing_is_carried_without_harm_to_what_it_passes() {
    assert_eq!(along("SK#X.", 'K', &[1, 4]), "S.#XK");
    assert_eq!(along("S.#G.", 'D', &[1, 4]), "S.#GD");
    assert_eq!(along("SAB.", 'A', &[1, 3]), "S.BA");
    assert_eq!(along("S#..", '#', &[0, 3]), ".#.S");
}

#[test]
fn the_key_and_a_single_start_move_and_other_things_multiply() {
    assert_eq!(along("SK.", 'K', &[2]), "S.K");
    assert_eq!(along("SK.", 'S', &[2]), ".KS");
    assert_eq!(along("SS.", 'S', &[2]), "SSS");
    assert_eq!(along("SG.", 'G', &[2]), "SGG");
}

#[test]
fn a_click_with_a_tiles_own_brush_takes_it_off_and_a_drag_from_there_paints_on() {
    assert_eq!(along("S#.", '#', &[1]), "S..");
    assert_eq!(along("S#.", '#', &[1, 2]), "S##");
    assert_eq!(along("SK.", 'K', &[1]), "S..");
    assert_eq!(along("S..", 'S', &[0]), "S..");
}

#[test]
fn checkpoints_take_the_next_turn_and_close_up() {
    assert_eq!(along("SAB.", 'A', &[3]), "SABC");
    assert_eq!(along("SABC", '.', &[1]), "S.AB");
    assert_eq!(along("SABC456789.", 'A', &[10]), "SABC456789.");
}

#[test]
fn resizing_keeps_the_top_left_and_a_start() {
    assert_eq!(text(&draft("S# .G").resized(3, 3)), "S#. .G. ...");
    assert_eq!(text(&draft("B.GAS").resized(3, 1)), "ASG");
    assert_eq!(text(&draft("B.GAS").cleared()), "....S");
    let largest = draft("S").resized(usize::MAX, 0);
    assert_eq!((largest.width(), largest.height()), (MAX_SIDE, 1));
}

#[test]
fn only_an_unchanged_world_keeps_its_gymnasium_name() {
    let WorldSpec::Grid(lake) = builtin::find("frozen-lake").unwrap().scene().world else { panic!("not a grid") };
    let same = Draft::new(&lake).unwrap();
    let (mut dry, mut costly) = (same.clone(), same.clone());
    (dry.slip, costly.rewards.step) = (Slip::default(), -1.0);
    let walled = stroked(&same, '#', &[(1, 0)]);
    for changed in [&dry, &costly, &walled, &same.resized(5, 4)] {
        assert_eq!(changed.spec(&lake).gymnasium, None);
        assert_eq!(changed.spec(&lake).actions, lake.actions);
    }
    assert_eq!(stroked(&walled, '.', &[(1, 0)]).spec(&lake), lake);
}

proptest! {
    #![proptest_config(seeded())]

    #[test]
    fn no_run_of_edits_makes_a_map_invalid(
        map in maps("..#SGA"),
        edits in prop::collection::vec((
            prop::sample::select(".#SGXH~KDAAAA".chars().collect::<Vec<_>>()),
            prop::collection::vec((-1..7, -1..7), 1..3),
            prop::option::weighted(0.1, (0..8usize, 0..8usize)),
        ), 1..40),
    ) {
        let mut draft = draft(&map);
        for (brush, cells, size) in edits {
            draft = size.map_or_else(|| stroked(&draft, brush, &cells), |(width, height)| draft.resized(width, height));
            prop_assert_eq!(Draft::new(&draft.spec(&spec(&map))), Ok(draft.clone()));
        }
    }

    #[test]
    fn growing_and_shrinking_back_changes_nothing(map in maps(".#GXDA"), wider in 0..5usize, taller in 0..5usize) {
        let draft = draft(&map);
        let (width, height) = (draft.width(), draft.height());
        prop_assert_eq!(draft.resized(width + wider, height + taller).resized(width, height), draft);
    }
}
