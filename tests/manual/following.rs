//! Each page is followed from top to bottom, in a folder of its own that holds only the sample files of `examples/`.

use std::{env, fs, path::Path, process::Command};

use rayon::prelude::*;

use crate::{
    BINARY, assert_no_faults, commands,
    page::{Code, Page, root},
};

/// In the quick test, each of these commands gets at most this value of this flag, unless it is in a `console` block.
const CEILINGS: [(&str, &str, u64); 5] = [
    ("train", "--seeds", 2),
    ("train", "--episodes", 200),
    ("sweep", "--seeds", 2),
    ("sweep", "--episodes", 200),
    ("record", "--rows", 20_000),
];

#[test]
fn every_page_can_be_followed() {
    follow_all(false);
}

#[test]
#[ignore = "slow, and needs Python with the package installed: it shortens no command, and runs the Python too"]
fn every_page_can_be_followed_in_full() {
    follow_all(true);
}

#[test]
fn a_page_that_misleads_fails() {
    for (markdown, fault) in [
        ("```sh\nmarkov-lab solve nowhere | head\n```", "nowhere"),
        ("Try `markov-lab solve robot --gama 1`.", "--gama"),
        ("    markov-lab missing.ron", "missing.ron"),
        ("```console\n$ markov-lab solve robot\nhigh … 99.9\n```", "does not print `99.9`"),
        ("```console\n$ markov-lab solve robot\nerror: no\n```", "exit status: 0"),
        ("```ron\nworld: Grid(mpa: [\"SG\"]),\n```", "mpa"),
        ("```csv unused.csv\nstate\n```", "no command reads"),
        ("```bash\nmarkov-lab scenes\n```", "`bash`"),
    ] {
        let found = Reader::new(false).follow(&Page::parse(Path::new("page.md"), markdown)).unwrap_err();
        assert!(found.contains("page.md:1") && found.contains(fault), "{found}");
    }
}

fn follow_all(in_full: bool) {
    // That page's examples are doctests, which tests/python runs.
    let pages = Page::all().into_par_iter().filter(|page| !page.path.ends_with("python.md"));
    let faults = pages.filter_map(|page| Reader::new(in_full).follow(&page).err());
    assert_no_faults(faults.collect::<Vec<_>>());
}

struct Reader {
    folder: tempfile::TempDir,
    commands: Vec<String>,
    in_full: bool,
}

impl Reader {
    fn new(in_full: bool) -> Self {
        let folder = tempfile::tempdir().unwrap();
        fs::create_dir(folder.path().join("examples")).unwrap();
        for sample in fs::read_dir(root().join("examples")).unwrap().map(Result::unwrap) {
            fs::copy(sample.path(), folder.path().join("examples").join(sample.file_name())).unwrap();
        }
        Self { folder, commands: commands(), in_full }
    }

    /// Stops at the first fault, since later commands may need what the faulty one writes.
    fn follow(&self, page: &Page) -> Result<(), String> {
        for (index, code) in page.code.iter().enumerate() {
            self.take(code, &page.code[index + 1..]).map_err(|fault| format!("{}: {fault}", code.place))?;
        }
        Ok(())
    }

    fn take(&self, code: &Code, later: &[Code]) -> Result<(), String> {
        match (code.language.as_deref(), &code.file) {
            // Source files are built by tests/example/run, and the page's snippets are run by tests/browser.
            (Some("rust" | "ron"), Some(path)) if path.contains('/') => Ok(()),
            (Some("html" | "js"), None) => Ok(()),
            (_, Some(name)) if later.iter().flat_map(Code::calls).any(|(line, _)| reads(line, name)) => {
                self.write(name, &code.text);
                Ok(())
            }
            (_, Some(name)) => Err(format!("no command reads {name}")),
            (Some("ron"), None) => {
                self.write("keys.ron", &format!("(version: 1, name: \"keys\",\n{})", code.text));
                self.run("markov-lab scenes keys.ron", "")
            }
            (Some("python"), None) if self.in_full => {
                // A block may use the names of those before it.
                let earlier = fs::read_to_string(self.folder.path().join("page.py")).unwrap_or_default();
                self.write("page.py", &(earlier + &code.text));
                self.run("python page.py", "")
            }
            (Some("python" | "text"), None) => Ok(()),
            (Some("console"), None) => code.calls().into_iter().try_for_each(|(line, shown)| self.call(line, shown)),
            (Some("sh"), None) => code.calls().into_iter().try_for_each(|(line, _)| self.call_briefly(line)),
            (None, None) if self.is_whole_call(&code.text) => self.call_briefly(&code.text),
            (None, None) => Ok(()),
            (Some(language), None) => Err(format!("no test takes a block of `{language}`")),
        }
    }

    /// Whether a `span` gives a command something to work on, with no placeholder such as `FILE`.
    fn is_whole_call(&self, span: &str) -> bool {
        let is_placeholder = |word: &str| word.starts_with(char::is_uppercase) && !word.contains(char::is_lowercase);
        matches!(Vec::from_iter(span.split(' '))[..], ["markov-lab", command, subject, ..]
            if self.commands.iter().any(|known| known == command) && !subject.starts_with('-'))
            && !span.split(' ').any(is_placeholder)
    }

    fn call_briefly(&self, line: &str) -> Result<(), String> {
        self.call(&if self.in_full { line.to_owned() } else { shortened(line) }, "")
    }

    /// Other programs than ours build or install things, so `references` only checks the names in their lines.
    fn call(&self, line: &str, shown: &str) -> Result<(), String> {
        match Vec::from_iter(line.split_whitespace())[..] {
            ["markov-lab"] | ["markov-lab", "#", ..] => Ok(()),
            // This would open a window, so it is enough that the scene opens.
            ["markov-lab", scene, ..] if !scene.starts_with('-') && !self.commands.iter().any(|it| it == scene) => {
                self.run(&format!("markov-lab scenes {scene}"), "")
            }
            ["markov-lab", ..] => self.run(line, shown),
            _ => Ok(()),
        }
    }

    /// The `line` must succeed, unless what is `shown` is an error, and print what is shown. There, `…` stands for any
    /// text, and lines may be broken anywhere.
    fn run(&self, line: &str, shown: &str) -> Result<(), String> {
        let paths = env::var_os("PATH").unwrap_or_default();
        let paths = Path::new(BINARY).parent().map(Path::to_owned).into_iter().chain(env::split_paths(&paths));
        let mut shell = Command::new("bash");
        shell.args(["-o", "pipefail", "-c", &format!("exec 2>&1; {line}")]).current_dir(&self.folder);
        let output = shell.env("PATH", env::join_paths(paths).unwrap()).output().unwrap();
        let printed = String::from_utf8_lossy(&output.stdout);
        if output.status.success() == shown.starts_with("error:") {
            return Err(format!("`{line}` gave {}:\n{printed}", output.status));
        }
        let spaced = |text: &str| Vec::from_iter(text.split_whitespace()).join(" ");
        let mut rest = &*spaced(&printed);
        for part in shown.split('…').map(spaced) {
            rest = rest.split_once(&part).ok_or_else(|| format!("`{line}` does not print `{part}`:\n{printed}"))?.1;
        }
        Ok(())
    }

    fn write(&self, name: &str, text: &str) {
        fs::write(self.folder.path().join(name), text).unwrap();
    }
}

fn reads(line: &str, file: &str) -> bool {
    line.starts_with("markov-lab ") && line.split(' ').any(|word| word == file)
}

fn shortened(call: &str) -> String {
    let mut words = Vec::from_iter(call.split(' ').map(str::to_owned));
    let command = words.get(1).cloned().unwrap_or_default();
    for (_, flag, most) in CEILINGS.into_iter().filter(|ceiling| ceiling.0 == command) {
        match words.iter().position(|word| word == flag) {
            Some(at) if words[at + 1].parse().is_ok_and(|given: u64| given > most) => words[at + 1] = most.to_string(),
            Some(_) => {}
            None => words.insert(2, format!("{flag}={most}")),
        }
    }
    words.join(" ")
}
