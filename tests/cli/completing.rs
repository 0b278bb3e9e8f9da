//! The completion scripts, in real shells.

use std::process::Command;

use crate::Folder;

#[test]
fn bash_completes_commands_and_what_follows_them() {
    let folder = Folder::new();
    folder.write("script", &folder.run("completions bash"));
    let complete = r#"source ./script
        function=$(complete -p markov-lab | sed 's/.*-F \([^ ]*\).*/\1/')
        COMP_WORDS=(markov-lab "$@") COMP_CWORD=$#
        "$function" markov-lab "${COMP_WORDS[$#]}" "${COMP_WORDS[$# - 1]}"
        echo "${COMPREPLY[@]}""#;
    for (typed, offered) in [
        ("sw", "sweep"),
        ("train key", "key-door"),
        ("check key", "key-door"),
        ("train pong --alp", "--alpha"),
        ("learn log.csv --sa", "--save"),
        ("solve robot --policy u", "uniform"),
    ] {
        let output =
            Command::new("bash").args(["-c", complete, "bash"]).args(typed.split(' ')).current_dir(&folder.0).output();
        assert_eq!(String::from_utf8_lossy(&output.unwrap().stdout).trim(), offered, "{typed}");
    }
}

#[test]
fn zsh_looks_for_the_command_in_the_first_word_and_offers_files_as_scenes() {
    let script = Folder::new().run("completions zsh");
    assert!(script.contains("case $line[1] in") && !script.contains("$line[2]"));
    assert!(script.contains("{compadd pong ") && script.contains("; _files}"));
}
