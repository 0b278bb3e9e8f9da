//! Tables as arrays and as CSV. `scripts/play_exports.py` plays them in real Gymnasium.

use markov_lab::{
    experiment::Experiment,
    files::{export, spreadsheet},
};

use crate::builtin;

/// The first agent's table as an array's shape and values and as CSV, with 7.5 for `action` in the row of this `label`.
fn exported(experiment: &Experiment, label: &str, action: usize) -> (Vec<u64>, Vec<f64>, String) {
    let process = &experiment.agents[0].process;
    let mut table = process.table(1.0);
    table.set((0..process.rows() as u32).find(|&row| process.label(row) == label).expect(label), action, 7.5);
    let (shape, bytes) = export::npy(process, &table);
    let file = npyz::NpyFile::new(&bytes[..]).unwrap();
    assert_eq!((file.shape(), file.order()), (&shape[..], npyz::Order::C));
    (shape, file.into_vec().unwrap(), String::from_utf8(export::csv(process, &table)).unwrap())
}

#[test]
fn a_gymnasium_world_has_gymnasiums_shape_and_numbering() {
    for (scene, label, shape, place, state) in [
        ("mountain-car", "position=9 velocity=7", &[19, 15, 3][..], 9 * 15 + 7, "\"(9, 7)\""),
        ("frozen-lake", "r3c2", &[16, 4], 14, "14"),
        ("frozen-lake-8x8", "r7c6", &[64, 4], 62, "62"),
        ("cliff", "r3c0", &[48, 4], 36, "36"),
        ("taxi", "row=3 column=1 passenger=yellow destination=red", &[500, 6], 328, "328"),
        ("blackjack", "sum=18 dealer=9 usable_ace=yes", &[32, 11, 2, 2], (18 * 11 + 9) * 2 + 1, "\"(18, 9, 1)\""),
    ] {
        let (found, values, csv) = exported(&builtin(scene), label, 1);
        assert_eq!(found, shape);
        assert_eq!(values.iter().position(|&value| value == 7.5), Some(place * shape[shape.len() - 1] as usize + 1));
        assert!(csv.starts_with("state,action,value\n") && csv.contains(&format!("\n{state},1,7.5\n")), "{scene}");
    }
}

#[test]
fn any_other_world_is_written_in_words_and_its_walls_are_zero() {
    let (shape, values, csv) = exported(&builtin("gridworld"), "r0c1", 1);
    assert_eq!((shape, &values[4 * 4..5 * 4]), (vec![35, 4], &[0.0; 4][..]));
    assert!(csv.contains("\nr0c1,right,7.5\n") && !csv.contains("r0c4"));
}

#[test]
fn an_illegal_action_can_never_win_an_argmax() {
    let experiment = builtin("robot");
    let (_, values, csv) = exported(&experiment, &experiment.agents[0].process.label(0), 0);
    assert_eq!(values.iter().filter(|&&value| value == f64::NEG_INFINITY).count(), 1);
    assert_eq!(csv.lines().count(), 1 + 5);
}

#[test]
fn stacked_frames_give_one_row_for_each_observation() {
    let mut scene = builtin("key-door").scene;
    scene.agents[0].frames = 2;
    let experiment = Experiment::new(scene).unwrap();
    let (shape, values, csv) = exported(&experiment, "_ > r0c3", 0);
    assert_eq!(shape, [experiment.agents[0].process.rows() as u64, 4]);
    assert_eq!(
        csv.lines().skip(1).position(|line| line == "_ > r0c3,left,7.5"),
        values.iter().position(|&it| it == 7.5)
    );
}

#[test]
fn a_spreadsheet_runs_no_cell_and_still_reads_numbers() {
    for formula in ["=1+1", "+cmd", "-2+3", "@SUM(A1)", " =1", "\t1", "\r1"] {
        assert_eq!(spreadsheet::inert(formula), format!("'{formula}"));
    }
    for plain in ["-13", "-1e-7", "+1", "alpha=0.1", ""] {
        assert_eq!(spreadsheet::inert(plain), plain);
    }
}
