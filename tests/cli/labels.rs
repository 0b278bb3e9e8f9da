//! Users' own names and labels, on their way to a terminal or a spreadsheet.

use crate::Folder;

/// A scene that is not Markov, with `text` in every name.
fn scene(text: &str) -> String {
    r#"(version: 1, name: "n§", agents: [(name: "agent§", observe: ["f§"])], training: (episodes: 20), world: Table(
        states: {"a§": {"go§": [(next: "b§")]}, "b§": {"go§": [(next: "a§", r: 1)]}},
        features: {"a§": {"f§": "x§", "g§": "1§"}, "b§": {"f§": "x§", "g§": "2§"}},
    ))"#
    .replace('§', text)
}

#[test]
fn no_command_prints_a_control_character() {
    let (folder, text) = (Folder::new(), "\u{1b}[2J\u{9b}\u{7}");
    folder.write("mine.ron", &scene(text));
    folder.write("broken.ron", &scene(text).replace("next: \"b", "next: \"c"));
    let unknown_flag = format!("train --{text}");
    for call in [
        "solve mine.ron",
        "check mine.ron",
        "train mine.ron --save agent.ron",
        "sweep mine.ron --out study",
        "eval agent.ron",
        "predict agent.ron",
        "export agent.ron q.csv",
        "record mine.ron --rows 900 --out log.csv",
        "learn log.csv --save learned.ron",
        "predict learned.ron",
        "check log.csv",
        "scenes mine.ron",
        "scenes broken.ron",
        &unknown_flag,
    ] {
        for call in [call, &format!("{call} --json")] {
            let output = folder.command(call).output().unwrap();
            let printed = String::from_utf8([output.stdout, output.stderr].concat()).unwrap();
            assert!(!printed.is_empty() && !printed.contains(|it: char| it.is_control() && it != '\n'), "{printed:?}");
        }
    }
    assert!(folder.run("solve mine.ron").contains(r"a\u{1b}[2J\u{9b}\u{7}"));
    assert_eq!(folder.runs("eval agent.ron")[0]["agent"], format!("agent{text}"));
    assert!(folder.run("export agent.ron -").contains(text), "data is not changed");
}

#[test]
fn a_table_lines_up_wide_letters_and_one_huge_label_widens_no_other_row() {
    let (folder, huge) = (Folder::new(), "x".repeat(800_000));
    let states = ["a", "日本語", r"two\nlines", &huge].map(|name| format!(r#""{name}": {{"go": [(ends: true)]}},"#));
    folder.write("mine.ron", &format!(r#"(version: 1, name: "n", world: Table(states: {{{}}}))"#, states.concat()));
    let table = folder.run("solve mine.ron");
    let lines: Vec<&str> = table.lines().collect();
    assert_eq!(lines[0], "state       best         V     Q(go)");
    assert_eq!(lines[1], "a           go    0.000000  0.000000");
    assert_eq!(lines[2], "日本語      go    0.000000  0.000000");
    assert_eq!(lines[3], r"two\nlines  go    0.000000  0.000000");
    assert!(lines[4] == format!("{huge}  go    0.000000  0.000000"));
}

#[test]
fn csv_has_a_byte_order_mark_only_where_excel_needs_one() {
    for (text, is_marked) in [("e", false), ("é", true)] {
        let folder = Folder::new();
        folder.write("mine.ron", &scene(text));
        // The second round finds the files of the first, and takes them for its own.
        for _ in 0..2 {
            folder.run("train mine.ron --save agent.ron");
            folder.run("export agent.ron q.csv");
            folder.run("record mine.ron --rows 9 --out log.csv");
            folder.run("learn log.csv --save learned.ron");
            folder.run("export learned.ron learned.csv");
            folder.run("sweep mine.ron --out study");
        }
        for file in ["q.csv", "log.csv", "learned.csv", "study/runs.csv", "study/curves.csv"] {
            assert_eq!(folder.read(file).rfind('\u{feff}'), is_marked.then_some(0), "{file}");
        }
    }
}

const BANDIT: &str = r#"(version: 1, name: "bandit", world: Table(states: {
    "casino": {"a": [(next: "casino", r: 1)], "b": [(next: "casino", r: 2)]},
}))"#;

#[test]
fn a_worlds_only_state_keeps_its_name() {
    let folder = Folder::new();
    folder.write("bandit.ron", BANDIT);
    folder.write("bandit.csv", "state,action,reward,next_state\ncasino,a,1,casino\ncasino,b,2,casino\n");
    folder.run("train bandit.ron --save trained.ron");
    folder.run("learn bandit.csv --save learned.ron");
    folder.write("older.ron", &folder.read("trained.ron").replace("\"casino\": (q:", "\"any\": (q:"));
    assert!(folder.read("older.ron") != folder.read("trained.ron"));
    for agent in ["trained.ron", "learned.ron", "older.ron"] {
        for call in [format!("predict {agent}"), format!("predict {agent} casino")] {
            assert_eq!(
                folder.run(&call).lines().nth(1).unwrap().split_whitespace().take(2).collect::<Vec<_>>(),
                ["casino", "b"]
            );
        }
    }
    assert_eq!(folder.runs("eval learned.ron --scene bandit.ron")[0]["mean_return"], 2.0 * 200.0);
}
