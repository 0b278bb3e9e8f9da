//! The command line's messages, with their flags spelled as Python's keyword arguments.

/// After a flag, these words go on with the sentence and are not its value.
const PROSE: [&str; 16] = [
    "and", "cannot", "does", "for", "gives", "if", "is", "must", "needs", "need", "or", "picks", "says", "takes", "to",
    "with",
];

/// `text` with `--state-column wear` as `state_column="wear"`, and a flag that has no value as its bare name.
pub fn with_keywords(text: &str) -> String {
    // The usage that follows an unknown flag is the command line's.
    let text = text.split("\n\nUsage:").next().unwrap_or(text).split("\n\nFor more information").next().unwrap_or(text);
    let (mut written, mut rest) = (String::new(), text);
    while let Some(start) = next_flag(rest) {
        written += &rest[..start];
        let flag = &rest[start + 2..];
        let (name, after) =
            flag.split_at(flag.find(|it: char| !it.is_ascii_lowercase() && it != '-').unwrap_or(flag.len()));
        written += &if name == "lambda" { "lambda_".to_owned() } else { name.replace('-', "_") };
        rest = after;
        let word = after
            .strip_prefix(' ')
            .and_then(|after| after.split_whitespace().next().filter(|it| after.starts_with(it)));
        let value = word.map(|word| word.trim_end_matches([',', '.', ':']));
        if let Some(value) =
            value.filter(|it| !it.is_empty() && !PROSE.contains(it) && !it.starts_with(['-', '<', '\'']))
        {
            let is_bare = value.parse::<f64>().is_ok() || !value.contains(char::is_lowercase);
            written += &if is_bare { format!("={value}") } else { format!("=\"{value}\"") };
            rest = &after[1 + value.len()..];
            written += if rest.starts_with(" --") { "," } else { "" };
        }
    }
    let as_function = |text: String, name: &&str| text.replace(&format!("`markov-lab {name}`"), &format!("`{name}`"));
    ["solve", "train", "sweep", "check", "memory", "learn"].iter().fold(written + rest, as_function)
}

fn next_flag(text: &str) -> Option<usize> {
    let begins_flag = |&start: &usize| {
        text[start + 2..].starts_with(|it: char| it.is_ascii_lowercase())
            && text[..start].chars().next_back().is_none_or(|before| before.is_whitespace() || before == '\'')
    };
    text.match_indices("--").map(|found| found.0).find(begins_flag)
}
