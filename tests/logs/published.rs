//! The tic-tac-toe log of R's ReinforcementLearning package, by Nicolas Pröllochs and Stefan Feuerriegel (MIT
//! licence), and the table that the package learns from it. Neither is in this repository, so these tests run only
//! with `cargo test --test logs -- --ignored`. They need `xz`.

use std::{collections::HashMap, fs, process::Command};

use crate::commands::Folder;

const DATA: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/../shared/data");

/// A folder with the agent that `flags` learn from the log, and that agent's exported table.
fn learned(flags: &str) -> (Folder, HashMap<(String, String), f64>) {
    let unpacked = Command::new("xz").arg("-dc").arg(format!("{DATA}/tictactoe.csv.xz")).output().unwrap();
    assert!(unpacked.status.success(), "{}", String::from_utf8_lossy(&unpacked.stderr));
    let folder = Folder::new();
    folder.write("log.csv", unpacked.stdout);
    let report = folder.json(format!("learn log.csv --save a.ron {flags}").trim());
    assert_eq!([&report["rows"], &report["states"], &report["actions"]], [406_541, 1893, 9]);
    folder.run("export a.ron q.csv");
    let entry = |line: &str| {
        let cells: Vec<&str> = line.split(',').collect();
        ((cells[0].to_owned(), cells[1].to_owned()), cells[2].parse().unwrap())
    };
    let table = folder.read("q.csv").lines().skip(1).map(entry).collect();
    (folder, table)
}

#[test]
#[ignore = "needs the published data"]
fn all_actions_reproduce_the_table_from_r() {
    let (folder, mut table) = learned("--alpha 0.2 --gamma 0.4 --actions all");
    for line in fs::read_to_string(format!("{DATA}/tictactoe_q_from_r.csv")).unwrap().lines().skip(1) {
        let cells: Vec<&str> = line.split(',').collect();
        for (cell, expected) in cells.iter().enumerate().skip(1) {
            let found = table.remove(&(cells[0].to_owned(), format!("c{cell}"))).unwrap();
            assert!((found - expected.parse::<f64>().unwrap()).abs() <= 1e-12, "{line}: c{cell} is {found}");
        }
    }
    assert!(table.is_empty());
    assert_eq!(folder.json("predict a.ron XBXBB..X.")["predictions"][0]["action"], "c1");
}

#[test]
#[ignore = "needs the published data"]
fn seen_actions_give_the_known_openings() {
    let (_, table) = learned("--alpha 0.2 --gamma 0.4");
    let expected = [0.120069, 0.062167, 0.103540, 0.077473, 0.149901, 0.060744, 0.118289, 0.088711, 0.109662];
    for (cell, expected) in (1..).zip(expected) {
        assert!((table[&(".........".to_owned(), format!("c{cell}"))] - expected).abs() < 5e-7, "c{cell}");
    }
}

#[test]
#[ignore = "needs the published data"]
fn seen_actions_open_well_and_never_pick_an_occupied_cell() {
    // Settled at γ 0.9, a corner is best: backward induction over the log's own frequencies gives 0.7486, and the
    // centre 0.7218.
    for (flags, opening, value) in
        [("--alpha 0.2 --gamma 0.4", "c5", 0.149901), ("--gamma 0.4", "c5", 0.135258), ("", "c1", 0.748604)]
    {
        let (folder, table) = learned(flags);
        let first = folder.json("predict a.ron .........")["predictions"][0].take();
        assert!(first["action"] == opening && (first["value"].as_f64().unwrap() - value).abs() < 5e-7, "{first}");
        let states: std::collections::BTreeSet<&str> = table.keys().map(|key| key.0.as_str()).collect();
        let found = folder.json(&format!("predict a.ron {}", Vec::from_iter(states).join(" ")));
        assert_eq!(found["predictions"].as_array().unwrap().len(), 1893);
        for prediction in found["predictions"].as_array().unwrap() {
            let cell: usize = prediction["action"].as_str().unwrap()[1..].parse().unwrap();
            assert_eq!(prediction["state"].as_str().unwrap().as_bytes()[cell - 1], b'.', "{prediction}");
        }
    }
}
