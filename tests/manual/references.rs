//! Whatever a page names exists: other pages, headings, files, flags, tests and scenes.

use std::{fs, path::Path};

use markov_lab::files::builtin;

use crate::{
    assert_no_faults, commands, help,
    page::{Code, Page, root},
};

#[test]
fn every_link_leads_somewhere() {
    let mut faults = Vec::new();
    for page in Page::all() {
        for link in page.links.iter().filter(|link| !link.contains("://")) {
            let (file, anchor) = link.split_once('#').unwrap_or((link, ""));
            let own = root().join(&page.path);
            let target = if file.is_empty() { own } else { own.with_file_name(file) };
            if !target.exists() || !anchor.is_empty() && !Page::read(&target).anchors.iter().any(|it| it == anchor) {
                faults.push(format!("{}: there is no {link}", page.path.display()));
            }
        }
    }
    assert_no_faults(faults);
}

#[test]
fn the_readme_names_every_page_and_every_scene() {
    let readme = Page::read(&root().join("README.md"));
    let is_listed = |path: &Path| path == readme.path || readme.links.iter().any(|link| Path::new(link) == path);
    let pages =
        Page::all().into_iter().filter(|page| !is_listed(&page.path)).map(|page| page.path.display().to_string());
    let scenes = builtin::ALL.iter().filter(|scene| readme.code.iter().all(|code| code.text != scene.name));
    let missing = pages.chain(scenes.map(|scene| scene.name.to_owned()));
    assert_no_faults(missing.map(|name| format!("README.md lacks {name}")));
}

#[test]
fn every_flag_is_one_of_ours_or_of_a_tool_that_the_manual_calls() {
    let (pages, mut known) = (Page::all(), help(None));
    known.extend(commands().iter().map(|command| help(Some(command))));
    let code = || pages.iter().flat_map(|page| &page.code);
    let is_tool = |line: &&str| !line.starts_with('-') && line.split(' ').next().is_some_and(|it| !known.contains(it));
    let tools = Vec::from_iter(code().flat_map(Code::calls).map(|call| call.0).filter(is_tool)).join(" ");
    let known = Vec::from_iter(flags(&known).chain(flags(&tools)));
    let spans = code().filter(|code| code.language.is_none());
    let named = spans.flat_map(|span| flags(&span.text).map(move |flag| (&span.place, flag)));
    assert_no_faults(named.filter(|it| !known.contains(&it.1)).map(|(place, flag)| format!("{place}: no {flag}")));
}

fn flags(text: &str) -> impl Iterator<Item = &str> {
    text.split(|symbol: char| !symbol.is_alphanumeric() && symbol != '-').filter(|word| word.starts_with("--"))
}

#[test]
fn every_file_and_test_that_is_named_exists() {
    let mut faults = Vec::new();
    for page in Page::all() {
        let is_shown = |path: &str| page.code.iter().any(|code| code.file.as_deref() == Some(path));
        for code in &page.code {
            for (line, _) in code.calls() {
                let words = Vec::from_iter(line.split(' '));
                let paths = words.iter().filter(|word| is_source(word) && !is_shown(word));
                let missing = paths.filter(|path| !root().join(path).exists());
                faults.extend(missing.map(|path| format!("{}: there is no {path}", code.place)));
                if let Some(at) = words.iter().position(|word| *word == "--test")
                    && !has_test(words[at + 1], words.get(at + 2).copied().unwrap_or_default())
                {
                    faults.push(format!("{}: `{line}` runs no test", code.place));
                }
            }
        }
    }
    assert_no_faults(faults);
}

/// Whether a `word` is a path in the repository, with no placeholder in it.
fn is_source(word: &str) -> bool {
    let folders =
        [".ci/", "assets/", "benches/", "examples/", "python/", "scenes/", "scripts/", "src/", "tests/", "web/"];
    folders.iter().any(|folder| word.starts_with(folder)) && !word.contains("NAME")
}

/// Whether there is a test `target`, and the `filter` occurs in the name of a function or module in it.
fn has_test(target: &str, filter: &str) -> bool {
    let filter = if filter.starts_with(char::is_lowercase) { filter } else { "" };
    let path = root().join("tests").join(target);
    let files = fs::read_dir(&path).into_iter().flatten().map(|entry| entry.unwrap().path());
    let mut texts = files.chain([path.with_extension("rs")]).filter_map(|file| fs::read_to_string(file).ok());
    texts.any(|text| {
        text.lines().any(|line| (line.starts_with("fn ") || line.starts_with("mod ")) && line.contains(filter))
    })
}
