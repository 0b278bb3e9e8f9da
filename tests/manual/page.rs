//! What a page of Markdown holds: its code, links and headings.

use std::{
    fs,
    path::{Path, PathBuf},
};

use pulldown_cmark::{CodeBlockKind, Event, Options, Parser, Tag, TagEnd};

/// The root of the repository.
pub fn root() -> &'static Path {
    Path::new(env!("CARGO_MANIFEST_DIR"))
}

#[derive(Default)]
pub struct Page {
    /// From the root.
    pub path: PathBuf,
    /// Blocks and spans, from top to bottom.
    pub code: Vec<Code>,
    /// The targets of links and pictures.
    pub links: Vec<String>,
    /// Each heading, as a link names it.
    pub anchors: Vec<String>,
}

pub struct Code {
    /// The page and line, for messages.
    pub place: String,
    /// None for a span within a sentence. An indented block is `sh`.
    pub language: Option<String>,
    /// The file that the block shows, as in "```csv plant.csv".
    pub file: Option<String>,
    pub text: String,
}

impl Page {
    /// The README, the changelog and the pages under `docs/`.
    pub fn all() -> Vec<Self> {
        let folders = [root().to_owned(), root().join("docs")];
        let paths = folders.iter().flat_map(|folder| fs::read_dir(folder).unwrap()).map(|entry| entry.unwrap().path());
        let pages = paths.filter(|path| path.extension().is_some_and(|ending| ending == "md"));
        pages.map(|path| Self::read(&path)).collect()
    }

    pub fn read(path: &Path) -> Self {
        Self::parse(path.strip_prefix(root()).unwrap(), &fs::read_to_string(path).unwrap())
    }

    pub fn parse(path: &Path, markdown: &str) -> Self {
        let mut page = Self { path: path.to_owned(), ..Self::default() };
        // The text since the latest heading or block began, and the words after that block's opening fence.
        let (mut text, mut info) = (String::new(), String::new());
        for (event, range) in Parser::new_ext(markdown, Options::ENABLE_TABLES).into_offset_iter() {
            let place = || format!("{}:{}", path.display(), markdown[..range.start].matches('\n').count() + 1);
            match event {
                Event::Start(Tag::Link { dest_url, .. } | Tag::Image { dest_url, .. }) => {
                    page.links.push(dest_url.into_string());
                }
                Event::Start(Tag::Heading { .. }) => text.clear(),
                Event::Start(Tag::CodeBlock(CodeBlockKind::Fenced(words))) => {
                    (text, info) = (String::new(), words.to_string())
                }
                Event::Start(Tag::CodeBlock(CodeBlockKind::Indented)) => {
                    (text, info) = (String::new(), "sh".to_owned())
                }
                Event::Text(part) => text.push_str(&part),
                Event::Code(span) => {
                    text.push_str(&span);
                    page.code.push(Code { place: place(), language: None, file: None, text: span.into_string() });
                }
                Event::End(TagEnd::Heading(_)) => page.anchors.push(anchor(&text)),
                Event::End(TagEnd::CodeBlock) => {
                    let mut words = info.split_whitespace().map(str::to_owned);
                    let language = Some(words.next().unwrap_or_default());
                    page.code.push(Code { place: place(), language, file: words.next(), text: text.clone() });
                }
                _ => {}
            }
        }
        page
    }
}

impl Code {
    /// The lines that a reader would type, each with the output that is shown under it. A span is one such line.
    pub fn calls(&self) -> Vec<(&str, &str)> {
        match self.language.as_deref() {
            None | Some("sh") => self.text.lines().map(|line| (line.trim(), "")).collect(),
            Some("console") => {
                let calls = self.text.trim_start_matches("$ ").split("\n$ ");
                calls.map(|call| call.split_once('\n').unwrap_or((call, ""))).collect()
            }
            Some(_) => Vec::new(),
        }
    }
}

/// GitHub's name for a `heading`.
fn anchor(heading: &str) -> String {
    heading
        .to_lowercase()
        .replace(' ', "-")
        .replace(|symbol: char| !symbol.is_alphanumeric() && !"-_".contains(symbol), "")
}
