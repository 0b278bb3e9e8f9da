//! `predict --table`

use crate::{commands::Folder, workbooks::xlsx};

/// A folder with an agent that runs a cool machine and mends a hot one.
fn plant() -> Folder {
    let folder = Folder::new();
    folder.write("log.csv", "heat,load,a,r\n1,low,run,2.5\n1,low,mend,0\n9,low,run,0\n9,low,mend,1\n");
    folder.run("learn log.csv --last-row every --state-column heat,load --bins heat=5.0 --save a.ron");
    folder
}

/// The cells of the columns called `names` in each row of a CSV `text`, with spaces between them.
fn columns(text: &str, separator: u8, names: &[&str]) -> Vec<String> {
    let mut reader = csv::ReaderBuilder::new().delimiter(separator).from_reader(text.as_bytes());
    let header = reader.headers().unwrap().clone();
    let places = Vec::from_iter(names.iter().map(|name| header.iter().position(|own| own == *name).unwrap()));
    let cells = |row: csv::StringRecord| Vec::from_iter(places.iter().map(|&place| &row[place])).join(" ");
    reader.records().map(|row| cells(row.unwrap())).collect()
}

#[test]
fn each_row_keeps_its_cells_and_gets_a_recommendation_or_a_reason() {
    let folder = plant();
    folder.write("now.csv", "Monday\nLoad;note;Heat\nlow;007;4,99\nLOW;=1+1;5\nhigh;-2,5;1\nlow;\"a;b\";hot\nlow;;\n");
    folder.run("predict a.ron --table now.csv --out out.csv");
    assert_eq!(
        columns(&folder.read("out.csv"), b';', &["Load", "note", "Heat", "recommendation", "value", "note_2"]),
        [
            "low 007 4,99 run 2,5 little evidence",
            "LOW '=1+1 5 mend 1 little evidence",
            "high -2,5 1   never seen",
            "low a;b hot   Heat: `hot` is not a number",
            "low     no Heat",
        ]
    );
    folder.write("now.xlsx", xlsx(&[("Notes", "Nothing"), ("Now", "id|load|heat\n'007|low|7.125|stray")]));
    let printed = folder.run("predict a.ron --table now.xlsx");
    assert_eq!(columns(&printed, b',', &["id", "heat", "", "recommendation"]), ["007 7.125 stray mend"]);
}

#[test]
fn only_an_earlier_output_is_replaced_and_a_missing_column_is_named() {
    let folder = plant();
    folder.write("now.csv", "load,heat\nlow,1\n");
    (0..2).for_each(|_| drop(folder.run("predict a.ron --table now.csv --out out.csv")));
    for out in ["log.csv", "now.csv --force", "a.ron --force", "out.xlsx"] {
        assert_ne!(folder.call(&format!("predict a.ron --table now.csv --out {out}")).0, 0, "{out}");
    }
    folder.write("now.csv", "load,warmth\nlow,1\n");
    assert!(folder.call("predict a.ron --table now.csv").1.contains("there is no column `heat`"));
}

#[test]
fn frames_are_stacked_by_episode_and_time() {
    let folder = Folder::new();
    folder.write("log.csv", "unit,week,s,a,r\nA,1,x,first,0\nA,2,y,after-x,0\nB,1,z,other,0\nB,2,y,after-z,0\n");
    folder.run("learn log.csv --episode-column unit --last-row ends --frames 2 --save a.ron");
    folder.write("now.csv", "s,week,unit\ny,10,C\ny,8,D\nx,7,D\nz,9,C\n");
    let printed = folder.run("predict a.ron --table now.csv");
    assert_eq!(columns(&printed, b',', &["recommendation"]), ["after-z", "after-x", "first", "other"]);
    for (table, flag) in [("s,week\nx,1\n", "--episode-column"), ("s,unit\nx,C\n", "--time-column")] {
        folder.write("now.csv", table);
        let (status, printed) = folder.call("predict a.ron --table now.csv");
        assert!(status == 1 && printed.contains(flag), "{printed}");
    }
}

#[test]
fn a_trained_agent_takes_a_table_of_its_features() {
    let folder = Folder::new();
    folder.run("train taxi --episodes 2000 --save a.ron");
    folder.write("now.csv", "destination,passenger,column,row\nred,yellow,1,3\n");
    let action = &folder.json("predict a.ron 328")["predictions"][0]["action"];
    assert_eq!(
        columns(&folder.run("predict a.ron --table now.csv"), b',', &["recommendation"]),
        [action.as_str().unwrap()]
    );
}

#[cfg(unix)]
#[test]
fn the_table_can_go_to_a_named_pipe() {
    let (folder, pipes) = (plant(), tempfile::TempDir::new().unwrap());
    folder.write("now.csv", "heat,load\n1,low\n9,low\n");
    let pipe = pipes.path().join("pipe");
    assert!(std::process::Command::new("mkfifo").arg(&pipe).status().unwrap().success());
    let line = format!("predict a.ron --table now.csv --out {}", pipe.display());
    let writer = std::thread::spawn(move || folder.run(&line));
    assert_eq!(columns(&std::fs::read_to_string(pipe).unwrap(), b',', &["recommendation"]), ["run", "mend"]);
    writer.join().unwrap();
}
