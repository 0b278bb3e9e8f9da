//! Columns of numbers in bins.

use markov_lab::{
    files::log::{Binning, LastRow, Options, Role, names::StateNames},
    learn::replay::{Bins, natural_order},
};
use proptest::prelude::*;
use rand::{RngExt, SeedableRng};
use rand_pcg::Pcg64;

use crate::{averaged, chained, commands::Folder, naming, read, read_with, rows, seeded};

fn binned(column: &str, bins: &str, options: Options) -> Options {
    Options { bins: vec![(column.to_owned(), bins.parse().unwrap())], ..options }
}

/// A log in which a reading from 0 to 10 hardly ever recurs, and mending pays above 5.
fn sensor(rows: usize) -> String {
    let mut rng = Pcg64::seed_from_u64(1);
    let row = |_| {
        let (reading, mends) = (rng.random_range(0..10_000), rng.random_bool(0.5));
        let action = if mends { "mend" } else { "run" };
        format!("{},{action},{}\n", f64::from(reading) / 1000.0, u8::from(mends == (reading >= 5000)))
    };
    "state,action,reward\n".to_owned() + &String::from_iter((0..rows).map(row))
}

#[test]
fn edges_are_round_and_never_part_equal_values() {
    let labels = |values: Vec<f64>, count| Bins::by_count(values, count).labels().join(" | ");
    assert_eq!(labels((0..1000).map(|it| f64::from(it) / 100.0 + 0.013).collect(), 4), "<2.5 | 2.5–5 | 5–7.5 | ≥7.5");
    assert_eq!(labels((-300..300).map(f64::from).collect(), 3), "<−100 | −100 to 100 | ≥100");
    assert_eq!(labels(vec![3.0, 1.0, 1.0, 2.0, f64::NAN], 8), "<2 | 2–3 | ≥3");
    assert_eq!(labels(vec![7.0; 5], 4), "all");
    assert_eq!(labels([vec![0.0; 900], (1..=100).map(f64::from).collect()].concat(), 3).matches('|').count(), 2);
}

proptest! {
    #![proptest_config(seeded())]

    #[test]
    fn bins_are_even_sorted_and_survive_reading(seed: u64, count in 2..12_usize, power in -12..18_i32, shift in -2.0..2.0) {
        let mut rng = Pcg64::seed_from_u64(seed);
        let values = Vec::from_iter((0..1200).map(|_| (rng.random::<f64>().powi(3) + shift) * 10_f64.powi(power)));
        let bins = Bins::by_count(values.iter().copied(), count);
        for bin in 0..count {
            let share = values.iter().filter(|&&value| bins.index(value) == bin).count() * count;
            prop_assert!((1000..1400).contains(&share), "{share} in {bin} of {bins:?}");
        }
        let pairs = Vec::from_iter(bins.labels().iter().map(|label| format!("site=north wear={label} load=2")));
        for labels in [bins.labels(), &pairs] {
            prop_assert!(labels.is_sorted_by_key(|label| natural_order(label)), "{labels:?}");
            let log = read("s,a,r,s2\n".to_owned() + &String::from_iter(labels.iter().map(|it| format!("{it},a,0,{it}\n"))));
            prop_assert_eq!(Vec::from_iter(log.as_ref().unwrap().states.iter()), labels);
        }
    }
}

#[test]
fn states_next_states_and_actions_take_bins() {
    let text = "kind;level;dose;r;next kind;next level\na;1,5;0,2;1;b;2,5\nb;2,5;1.000,5;2;a;9\n";
    let mut options =
        naming(&[(Role::State, "kind,level"), (Role::Action, "dose"), (Role::Next, "next kind,next level")]);
    options.bins = vec![("next level".to_owned(), "2.5:4".parse().unwrap()), ("3".to_owned(), Binning::Count(2))];
    let log = read_with(text, &options).unwrap();
    let middle = "kind=b level=2.5–4";
    assert_eq!(rows(&log), [("kind=a level=<2.5", "<1000", 1.0, middle), (middle, "≥1000", 2.0, "kind=a level=≥4")]);
}

#[test]
fn a_row_of_totals_moves_no_edge() {
    let text = "day,s,a,r\n1,１,x,0\n2,2,x,0\n3,3,x,0\n4,4,x,0\nTotal,10,,0\n";
    let log = read_with(text, &binned("s", "2", chained(LastRow::Ends))).unwrap();
    assert_eq!(Vec::from_iter(rows(&log).iter().map(|row| row.0)), ["<3", "<3", "≥3", "≥3"]);
}

#[test]
fn what_cannot_be_put_in_bins_is_named() {
    let text = "s,a,r,note\n1.5,x,0,3\nn/a,x,0,4\n";
    for (column, cause) in
        [("s", "row 3, column `s`: `n/a` is not a number"), ("note", "neither the action"), ("z", "no column")]
    {
        let error = read_with(text, &binned(column, "2", chained(LastRow::Cut))).unwrap_err().to_string();
        assert!(error.contains(cause), "{error}");
    }
    for text in ["", "0", "1", "1001", "4:2", "2:2", "1:nan", "1::2", "many"] {
        assert!(text.parse::<Binning>().is_err(), "{text}");
    }
}

#[test]
fn a_new_reading_finds_its_state() {
    let options = Options { last_row: Some(LastRow::Every), ..naming(&[(Role::State, "oil level,load")]) };
    let agent = averaged("oil level,load,a,r\n1,low,x,1\n7,low,y,1\n", &binned("oil level", "5.0", options));
    let found = |name: &str| StateNames::new(&agent).find(name).map(|state| agent.states.get(state));
    assert_eq!(found("load=LOW oil_level=5"), Some("oil_level=≥5 load=low"));
    assert_eq!(found("oil_level=-4,9 load=low"), Some("oil_level=<5 load=low"));
    assert_eq!((found("oil_level=nan load=low"), found("oil_level=3")), (None, None));
}

#[test]
fn readings_that_never_recur_stop_learn_with_a_proposal_that_works() {
    let folder = Folder::new();
    folder.write("log.csv", sensor(2000));
    let (status, printed) = folder.call("learn log.csv --last-row every");
    assert!(status == 1 && printed.contains("--bins state=6 ") && printed.contains("--bins state=none "), "{printed}");
    assert_eq!(folder.json("learn log.csv --last-row every --bins state=6 --save a.ron")["states"], 6);
    let predictions = &folder.json("predict a.ron 0.123456 99")["predictions"];
    assert_eq!([&predictions[0]["action"], &predictions[1]["action"]], ["run", "mend"]);

    folder.write("short.csv", sensor(60));
    folder.write("ids.csv", sensor(900).replace('.', ""));
    for log in ["log.csv --bins state=none", "log.csv --alpha 0.1", "short.csv", "ids.csv"] {
        folder.run(&format!("learn {log} --last-row every"));
    }
}

#[test]
fn resuming_keeps_the_edges_and_the_order_of_columns() {
    let folder = Folder::new();
    folder.write("a.csv", "heat,load,a,r\n1,low,x,1\n2,low,x,1\n8,low,x,1\n9,low,x,1\n");
    folder.write("b.csv", "load,r,a,Heat\nlow,1,x,100\nlow,1,x,200\nlow,1,x,300\n");
    folder.run("learn a.csv --last-row every --state-column heat,load --bins heat=2 --save a.ron");
    for flags in ["", " --state-column load,heat --bins heat=2"] {
        folder.run(&format!("learn b.csv --last-row every --resume a.ron --save b.ron{flags}"));
        let predictions = folder.json("predict b.ron");
        let counts = predictions["predictions"].as_array().unwrap().iter().map(|it| it["count"].as_u64().unwrap());
        assert_eq!(Vec::from_iter(counts), [2, 5]);
    }
    for flags in ["--bins heat=150.0", "--bins heat=none", "--state-column load"] {
        assert_eq!(folder.call(&format!("learn b.csv --last-row every --resume a.ron {flags}")).0, 1, "{flags}");
    }
}

#[test]
fn full_width_letters_and_digits_are_their_plain_forms() {
    let log = read("s,a,r,s2\nｎｅｗ,１,0,new\nnew,1,0,－２．５\n-2.5,1,0,良（１）\n").unwrap();
    assert_eq!(Vec::from_iter(log.states.iter().chain(log.actions.iter())), ["new", "-2.5", "良（1）", "1"]);
}

#[test]
fn whole_numbers_and_arrays_that_are_nearly_all_new_stop_learn() {
    let folder = Folder::new();
    folder.write("whole.csv", sensor(2000).replace('.', ""));
    let (status, printed) = folder.call("learn whole.csv --last-row every");
    assert!(status == 1 && printed.contains("--bins state=6 "), "{printed}");

    for form in ["[ X -0.25  1.5e-03]", "\"(X, 2)\"", "\"array([X, 0.5], dtype=float32)\""] {
        let rows = (0..500).map(|row| format!("{},run,1\n", form.replace('X', &format!("0.{row}1"))));
        folder.write("arrays.csv", "state,action,reward\n".to_owned() + &String::from_iter(rows));
        let (status, printed) = folder.call("learn arrays.csv --last-row every");
        assert!(status == 1 && printed.contains("a column of its own"), "{form}: {printed}");
        assert_eq!(folder.json("learn arrays.csv --last-row every --bins state=none")["states"], 500);
    }
}
