//! `-`, devices, and standard streams that fail.

use std::{
    fs::{self, File},
    process::Stdio,
};

use crate::Folder;

fn closed_pipe() -> Stdio {
    std::io::pipe().unwrap().1.into()
}

#[test]
fn a_dash_gets_the_files_bytes_and_no_report() {
    let folder = Folder::new();
    for (call, file, flags) in [
        ("train robot --episodes 5 --save", "agent.ron", ""),
        ("train robot --episodes 5 --json --save", "agent.ron", ""),
        ("record robot --rows 9 --json --out", "log.csv", ""),
        ("learn log.csv --save", "learned.ron", ""),
        ("export agent.ron", "q.csv", ""),
        ("export agent.ron", "q.npy", " --format npy"),
    ] {
        let report = folder.run(&format!("{call} {file}"));
        let output = folder.command(&format!("{call} -{flags}")).output().unwrap();
        assert!(output.status.success() && output.stdout == fs::read(folder.path(file)).unwrap(), "{call}");
        assert!(String::from_utf8_lossy(&output.stderr).contains(&report), "{call}");
    }
    folder.assert_fails("sweep robot --out -", 2, "needs a folder");
    folder.assert_fails("export agent.ron q.csv --format npy", 2, "does not match");
    assert!(!folder.path("-").exists());
}

#[test]
fn a_dash_reads_a_scene_or_an_agent() {
    let folder = Folder::new();
    folder.write("mine.ron", &folder.run("scenes robot"));
    folder.run("train robot --episodes 5 --save agent.ron");
    for (command, file) in [("solve", "mine.ron"), ("eval", "agent.ron"), ("predict", "agent.ron")] {
        let output =
            folder.command(&format!("{command} -")).stdin(File::open(folder.path(file)).unwrap()).output().unwrap();
        assert_eq!(String::from_utf8_lossy(&output.stdout), folder.run(&format!("{command} {file}")));
    }
}

#[cfg(unix)]
#[test]
fn a_file_that_the_shell_opened_is_added_to() {
    let folder = Folder::new();
    let log = folder.run("record robot --rows 3 --out -");
    for target in ["- >>", "/dev/stdout >>", "/dev/fd/1 >>", "/dev/fd/3 >/dev/null 3>>"] {
        folder.write("all.csv", "mine\n");
        let script = format!("\"$0\" record robot --rows 3 --json --out {target} all.csv");
        let mut shell = std::process::Command::new("sh");
        shell.args(["-c", &script, env!("CARGO_BIN_EXE_markov-lab")]).current_dir(&folder.0);
        assert!(shell.output().unwrap().status.success());
        assert_eq!(folder.read("all.csv"), format!("mine\n{log}"), "{target}");
    }
}

#[cfg(unix)]
#[test]
fn data_on_standard_error_is_not_overwritten_by_a_note() {
    let folder = Folder::new();
    let errors = File::create(folder.path("errors")).unwrap();
    assert!(folder.command("record robot --rows 3 --out /dev/stderr").stderr(errors).status().unwrap().success());
    assert!(folder.read("errors").starts_with(&folder.run("record robot --rows 3 --out -")));
}

#[test]
fn a_reader_that_goes_away_is_no_failure() {
    for call in ["train gridworld", "record gridworld --episodes 1e8 --out -"] {
        let output = Folder::new().command(call).stdout(closed_pipe()).output().unwrap();
        assert!(output.status.success() && output.stderr.is_empty(), "{call}");
    }
}

#[test]
fn a_standard_error_that_fails_changes_no_status() {
    let folder = Folder::new();
    for (call, status) in [
        ("train key-door --save agent.ron", 0),
        ("train key-door --save -", 0),
        ("export agent.ron q.csv", 0),
        ("predict agent.ron nowhere", 0),
        ("record robot --rows 9 --out log.csv", 0),
        ("learn log.csv", 0),
        ("sweep gridworld --out study", 0),
        ("train pnog", 1),
        ("train --alhpa", 2),
    ] {
        let full = cfg!(target_os = "linux").then(|| File::options().write(true).open("/dev/full").unwrap().into());
        for broken in [closed_pipe()].into_iter().chain(full) {
            assert_eq!(folder.command(call).stderr(broken).output().unwrap().status.code(), Some(status), "{call}");
        }
    }
}
