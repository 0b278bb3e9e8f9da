//! `eval` on a Q-table that another program made.

use std::fs;

use markov_lab::files::export;

use crate::Folder;

/// Two steps to a prize of 1, or a prize of 0.5 at once. With γ 0.9, Q* is (0.5, 0.9) at `home` and (0, 1) at `road`.
const ERRAND: &str = r#"(version: 1, name: "errand", training: (gamma: 0.9), world: Table(start: "home", states: {
    "home": {"quit": [(reward: 0.5, ends: true)], "go": [(next: "road")]},
    "road": {"quit": [(ends: true)], "go": [(reward: 1, ends: true)]},
}))"#;

#[test]
fn a_table_is_marked_as_on_paper_in_each_of_its_forms() {
    let folder = Folder::new();
    folder.write("errand.ron", ERRAND);
    fs::write(folder.path("q.npy"), export::array(&[2, 2], vec![0.5, 0.1, 0.6, 0.0])).unwrap();
    folder.write("plain.csv", "0.5,0.1\n0.6,0\n");
    folder.write("long.csv", "State;Action;Value\r\nroad;quit;0.6\r\nhome;go;0.1\r\n\r\nhome;quit;0.5\r\n");
    for file in ["q.npy", "plain.csv", "long.csv"] {
        let run = folder.runs(&format!("eval {file} --scene errand.ron")).remove(0);
        let near = |value: &serde_json::Value, right: f64| (value.as_f64().unwrap() - right).abs() < 1e-9;
        assert!(near(&run["mean_return"], 0.5), "{file}: {run}");
        assert!(near(&run["distance"], ((0.8 * 0.8 + 0.6 * 0.6 + 1.0) / 4.0_f64).sqrt()), "{file}: {run}");
        let wrong = run["wrong"].as_array().unwrap();
        assert_eq!(wrong.len(), 2, "{file}: {run}");
        assert!(wrong[0]["state"] == "road" && near(&wrong[0]["cost"], 1.0) && wrong[0]["reached"] == false);
        assert!(wrong[1]["state"] == "home" && near(&wrong[1]["cost"], 0.4) && wrong[1]["reached"] == true);
    }
}

#[test]
fn an_export_scores_what_its_agent_did() {
    let folder = Folder::new();
    for (scene, agent) in [("taxi", ""), ("key-door", " --agent key"), ("mountain-car", " --agent coarse")] {
        let trained = folder.runs(&format!("train {scene}{agent} --episodes 1500 --save a.ron")).remove(0);
        for file in ["q.npy", "q.csv"] {
            folder.run(&format!("export a.ron {file}"));
            let marked = folder.runs(&format!("eval {file} --scene {scene}")).remove(0);
            for key in ["fingerprint", "success_rate", "mean_return"] {
                assert_eq!(marked[key], trained[key], "{scene} {file} {key}");
            }
        }
    }
}

#[test]
fn a_table_that_does_not_fit_is_refused_with_the_cause() {
    let folder = Folder::new();
    let write = |shape: &[u64], value: f64| {
        let values = vec![value; shape.iter().product::<u64>() as usize];
        fs::write(folder.path("q.npy"), export::array(shape, values)).unwrap();
    };
    write(&[20, 20, 3], 0.0);
    folder.assert_fails("eval q.npy --scene mountain-car", 1, "(19, 15, 3) for `coarse`");
    folder.assert_fails("eval q.npy", 1, "--scene");
    write(&[500, 6], f64::NAN);
    folder.assert_fails("eval q.npy --scene taxi", 1, "not a number");
}
