//! A command replaces its own earlier output, and no other file unless `--force` says so.

use std::fs::{self, File};

use markov_lab::files::builtin;

use crate::Folder;

const LOG: &str = "state,action,reward,next_state\na,go,1,b\nb,go,2,a\n";

/// Each command that writes one file, up to that file's name, and the ending that the name needs.
const WRITERS: [(&str, &str); 5] = [
    ("train robot --episodes 5 --save", "ron"),
    ("learn input.csv --save", "ron"),
    ("record robot --rows 5 --out", "csv"),
    ("export input.ron", "csv"),
    ("export input.ron", "npy"),
];

fn with_inputs() -> Folder {
    let folder = Folder::new();
    folder.write("input.csv", LOG);
    folder.run("train gridworld --save input.ron");
    folder
}

#[test]
fn every_command_replaces_its_own_kind_of_file_and_no_other() {
    let folder = with_inputs();
    let mut contents = Vec::from(WRITERS.map(|(call, ending)| {
        folder.run(&format!("{call} made.{ending} --force"));
        fs::read(folder.path(&format!("made.{ending}"))).unwrap()
    }));
    let numpy = format!("v\0{:117}\n", "{'descr': '<f8', 'fortran_order': False, 'shape': (1, 1), }");
    contents.push([b"\x93NUMPY\x01\0", numpy.as_bytes(), &[0; 8]].concat());
    contents.extend([LOG, "state,action,value,remark\n", "\n", &folder.run("scenes robot")].map(|text| text.into()));

    for (own, (call, ending)) in WRITERS.into_iter().enumerate() {
        let (call, path) = (format!("{call} file.{ending}"), folder.path(&format!("file.{ending}")));
        for (index, old) in contents.iter().enumerate() {
            fs::write(&path, old).unwrap();
            if index == own {
                folder.run(&call);
            } else {
                folder.assert_fails(&call, 1, "add --force");
                assert!(fs::read(&path).unwrap() == *old, "{call} changed file {index}");
            }
        }
        folder.run(&format!("{call} --force"));
        assert!(fs::read(&path).unwrap() == contents[own], "{call}");
        fs::write(&path, "").unwrap();
        folder.run(&call);
    }
}

#[test]
fn a_recorded_log_of_any_scene_may_be_recorded_over() {
    let folder = Folder::new();
    for scene in builtin::ALL {
        folder.run(&format!("record {} --rows 600 --out log.csv", scene.name));
    }
    folder.run("record pong --observe x,noise --frames 2 --epsilon 0.5 --episodes 9 --out log.csv");
    folder.run("record robot --rows 1 --out log.csv");
}

#[test]
fn a_users_log_survives_even_with_the_columns_that_record_writes() {
    let folder = Folder::new();
    folder.run("record taxi --rows 5000 --out log.csv");
    let recorded = folder.read("log.csv");
    let (header, rows) = recorded.split_once('\n').unwrap();
    for mine in [
        format!("{header}\n0,a,go,1,b,false\n"),
        format!("{header}\n1,a,go,1.0,b,false\n"),
        format!("{header}\n1,a,go,1,b,False\n"),
        format!("{header}\n1,a,go,1,b,false\n1,c,go,1,d,true\n"),
        format!("{header}\r\n1,a,go,1,b,true\r\n"),
        format!("{recorded}{rows}"),
        format!("{recorded}a remark\n"),
    ] {
        folder.write("log.csv", &mine);
        folder.assert_fails("record taxi --rows 5 --out log.csv", 1, "not a log that `record` wrote");
        assert!(folder.read("log.csv") == mine);
    }
}

#[test]
fn a_users_file_in_a_studys_folder_survives() {
    let (folder, sweep) = (Folder::new(), "sweep gridworld --out study");
    folder.run(sweep);
    let annotated = folder.read("study/runs.csv").replace('\n', ",remark\n");
    for (name, mine) in [
        ("runs.csv", &*annotated),
        ("curves.csv", LOG),
        ("chart.svg", r#"<svg width="960" height="100"></svg>"#),
        ("scene.ron", &folder.run("scenes cliff")),
    ] {
        let name = format!("study/{name}");
        folder.write(&name, mine);
        folder.assert_fails(sweep, 1, "not part of an earlier study");
        assert_eq!(folder.read(&name), mine);
        folder.run(&format!("{sweep} --force"));
    }
    folder.run("sweep cliff --episodes 5 --out study");

    // Alone in a folder, a scene is the user's, whatever wrote it.
    folder.write("scene.ron", &folder.read("study/scene.ron"));
    folder.assert_fails("sweep gridworld --out .", 1, "not part of an earlier study");
}

#[test]
fn not_even_force_writes_over_an_input() {
    let folder = with_inputs();
    folder.write("mine.ron", &folder.run("scenes robot"));
    fs::hard_link(folder.path("input.csv"), folder.path("twin.csv")).unwrap();
    for call in [
        "learn input.csv --save ./input.csv",
        "learn input.csv --save twin.csv",
        "train mine.ron --save mine.ron",
        "record mine.ron --out mine.ron",
        "export input.ron input.ron --format csv",
    ] {
        folder.assert_fails(&format!("{call} --force"), 1, "being read");
    }
    let log = || File::options().read(true).append(true).open(folder.path("input.csv")).unwrap();
    let from_standard_input = folder.command("learn - --save input.csv --force").stdin(log()).output().unwrap();
    let to_standard_output = folder.command("learn input.csv --save -").stdout(log()).output().unwrap();
    for output in [from_standard_input, to_standard_output] {
        assert!(output.status.code() == Some(1) && String::from_utf8_lossy(&output.stderr).contains("being read"));
    }
    assert_eq!(folder.read("input.csv"), LOG);
}

#[test]
fn a_file_named_after_a_built_in_scene_is_no_input() {
    let folder = Folder::new();
    folder.run("train robot --episodes 5 --save robot");
    folder.run("train robot --episodes 6 --save robot");
    assert_eq!(folder.runs("eval robot")[0]["episodes"], 6);
}
