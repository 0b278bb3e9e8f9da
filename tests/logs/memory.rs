//! `memory LOG`, and `--memory` for `learn` and `check`, as people call them.

use serde_json::json;

use crate::commands::Folder;

/// The rows of 400 runs through a T-maze, each with the memory that it calls for: whether the cue said up.
fn t_maze() -> Vec<(String, bool)> {
    let run = |run: u32| {
        let [cue, turn] = [run * run / 3 % 2, run / 7 % 2].map(|side| ["down", "up"][side as usize]);
        let steps = [
            format!("cue-{cue},forward,0"),
            "hall,forward,0".to_owned(),
            format!("junction,{turn},{}", u8::from(cue == turn)),
        ];
        (0..).zip(steps).map(move |(step, cells)| (format!("{run},{step},{cells}"), step > 0 && cue == "up"))
    };
    (0..400).flat_map(run).collect()
}

fn write(folder: &Folder, name: &str, rows: &[(String, bool)]) {
    folder.write(
        name,
        format!(
            "episode,step,state,action,reward\n{}",
            String::from_iter(rows.iter().map(|row| format!("{}\n", row.0)))
        ),
    );
}

fn shuffled<T: Clone>(rows: &[T]) -> Vec<T> {
    (0..rows.len()).map(|place| rows[place * 457 % rows.len()].clone()).collect()
}

const UP: &str = r#"Memory(version: 1, states: 2, rules: [(from: 0, seen: "cue-up", to: 1)])"#;

#[test]
fn the_cue_is_found_and_written_beside_rows_in_any_order() {
    let (folder, rows) = (Folder::new(), shuffled(&t_maze()));
    write(&folder, "maze.csv", &rows);
    let flags = "--last-row ends --time-column step";
    let found = folder.json(&format!("memory maze.csv {flags} --save cue.ron --out cue.dot"));
    assert_eq!(
        [&found["states"], &found["exact"], &found["verdict"]],
        [&json!(2), &json!(false), &json!("no-evidence")]
    );
    assert!(found["rules"][0]["seen"].as_str().unwrap().starts_with("cue-") && found["rules"][1].is_null(), "{found}");
    assert!(found["held_out"]["probability_with"].as_f64().unwrap() > 0.98, "{found}");
    assert!(folder.read("cue.dot").contains("cue-"));
    assert_eq!(folder.json(&format!("memory maze.csv {flags} --load cue.ron")), found);

    folder.write("up.ron", UP);
    let expected = rows.iter().map(|(row, is_up)| format!("{row},{}\n", u8::from(*is_up)));
    let expected = format!("episode,step,state,action,reward,memory\n{}", String::from_iter(expected));
    // The second call replaces the first one's file.
    for _ in 0..2 {
        folder.run(&format!("memory maze.csv {flags} --load up.ron --out out.csv"));
        assert_eq!(folder.read("out.csv"), expected);
    }
}

#[test]
fn what_cannot_work_is_refused_with_its_cause() {
    let folder = Folder::new();
    write(&folder, "maze.csv", &t_maze());
    folder.run("record key-door --agent position --rows 3000 --out key.csv");
    let recorded = folder.read("key.csv");
    let (header, rows) = recorded.split_once('\n').unwrap();
    folder.write("mixed.csv", format!("{header}\n{}\n", shuffled(&Vec::from_iter(rows.lines())).join("\n")));
    folder.write("up.ron", UP);
    folder.write("servers.csv", "host,memory\na,512\n");
    folder.run("learn maze.csv --last-row ends --save plain.ron");
    for (line, cause) in [
        ("memory mixed.csv", "Sort the rows by time"),
        ("learn mixed.csv --memory auto", "Sort the rows by time"),
        ("learn key.csv --memory up.ron", "does not suit this log"),
        ("learn key.csv --memory auto --frames 2", "either a memory or a stack"),
        ("check key.csv --memory auto --frames 2", "either a memory or a stack"),
        ("learn maze.csv --last-row ends --resume plain.ron --memory up.ron", "cannot change on resuming"),
        ("memory key.csv --out key.csv", "the file being read"),
        ("memory key.csv --out servers.csv", "this file exists"),
        ("memory key.csv --out key.xlsx", "end its name in .csv"),
    ] {
        let (status, printed) = folder.call(line);
        assert!(status != 0 && printed.contains(cause), "{line}: {printed}");
    }
}

#[test]
fn an_agent_keeps_its_memory_for_predict_export_and_resuming() {
    let folder = Folder::new();
    write(&folder, "maze.csv", &t_maze());
    folder.write("up.ron", UP);
    let learned = folder.json("learn maze.csv --last-row ends --memory up.ron --save agent.ron");
    assert!((learned["evaluation"]["policy"].as_f64().unwrap() - 0.81).abs() < 0.02, "{learned}");
    let resumed = folder.json("learn maze.csv --last-row ends --resume agent.ron --save agent.ron");
    assert_eq!([&resumed["states"], &resumed["memory"]], [&learned["states"], &learned["memory"]]);
    assert_eq!(resumed["total_rows"], 2400);

    folder.write("today.csv", "episode,step,state\na,2,junction\nb,0,cue-down\na,0,Cue-Up\nb,1,junction\na,1,hall\n");
    let advice = folder.run("predict agent.ron --table today.csv --time-column step");
    let actions = Vec::from_iter(advice.lines().skip(1).map(|line| line.split(',').nth(3).unwrap()));
    assert_eq!(actions, ["up", "forward", "forward", "down", "forward"]);

    folder.run("export agent.ron q.csv");
    assert!(folder.read("q.csv").contains("junction memory=1,up,1,junction,1\n"), "{}", folder.read("q.csv"));
}

#[test]
fn a_table_gives_the_actions_and_rewards_that_a_memory_follows() {
    let folder = Folder::new();
    write(&folder, "maze.csv", &t_maze());
    folder.write("m.ron", r#"Memory(version: 1, states: 2, rules: [(action: "forward", paid: 0, to: 1)])"#);
    folder.run("learn maze.csv --last-row ends --memory m.ron --save agent.ron");
    let rows = "1,cue-up,forward,0\n1,hall,,\n1,junction,,\n2,cue-up,forward,3\n2,hall,,\n";
    folder.write("today.csv", format!("episode,state,action,reward\n{rows}"));
    let advice = folder.run("predict agent.ron --table today.csv --time-column none");
    let notes = Vec::from_iter(advice.lines().skip(1).map(|line| line.rsplit(',').next().unwrap()));
    assert_eq!(notes, ["", "", "an earlier row has no action", "", "never seen"]);
}

#[test]
fn the_check_names_the_memory_that_lets_a_log_agent_open_the_door() {
    let folder = Folder::new();
    folder.run("record key-door --agent position --rows 20000 --out key.csv");
    assert_eq!(folder.json("check key.csv")["repair_memory"], 2);
    assert_eq!(folder.json("check key.csv --memory auto")["verdict"], "no-evidence");
    for (memory, success) in [("none", 0.0), ("auto", 1.0)] {
        folder.run(&format!("learn key.csv --memory {memory} --save agent.ron"));
        assert_eq!(folder.json("eval agent.ron --scene key-door")["runs"][0]["success_rate"], success);
    }
}
