//! Lists the worlds, views and scenes, so that a new one is a new file and no edit. Also cuts the fonts down.

use std::{env, error::Error, fs, io, path::Path};

/// The scene bar begins with these, and the first ten have the digit keys. Any others follow by name.
const FIRST_SCENES: [&str; 13] = [
    "pong",
    "key-door",
    "checkpoints",
    "robot",
    "stones",
    "gridworld",
    "tic-tac-toe",
    "mountain-car",
    "cliff",
    "frozen-lake",
    "frozen-lake-8x8",
    "taxi",
    "blackjack",
];

fn main() -> Result<(), Box<dyn Error>> {
    let out = env::var("OUT_DIR")?;
    let out = Path::new(&out);
    write_list(&out.join("worlds.rs"), &modules("src/worlds")?)?;
    write_list(&out.join("scenes.rs"), &scenes()?)?;
    #[cfg(feature = "gui")]
    {
        write_list(&out.join("views.rs"), &modules("src/render/views")?)?;
        fonts::write(out)?;
    }
    Ok(())
}

/// Writes a macro `listed!(then)` that calls `then! { LIST }`.
fn write_list(path: &Path, list: &str) -> io::Result<()> {
    fs::write(path, format!("macro_rules! listed {{ ($then:ident) => {{ $then! {{ {list} }} }}; }}"))
}

/// `Pong in pong, TicTacToe in tic_tac_toe, …`: each module in `folder` that its `mod.rs` does not declare by itself.
fn modules(folder: &str) -> io::Result<String> {
    let root = fs::read_to_string(Path::new(folder).join("mod.rs"))?;
    let mut list = String::new();
    for name in names(folder, "rs", '_')? {
        if name != "mod" && !root.contains(&format!("mod {name};")) {
            let words = name.split('_').filter(|word| !word.is_empty());
            let world: String = words.map(|word| word[..1].to_uppercase() + &word[1..]).collect();
            list += &format!("{world} in {name}, ");
        }
    }
    Ok(list)
}

/// `"pong" with Some(1), …`: each scene, with its digit key.
fn scenes() -> io::Result<String> {
    let mut names = names("scenes", "ron", '-')?;
    names.sort_by_key(|name| FIRST_SCENES.iter().position(|first| first == name).unwrap_or(usize::MAX));
    let entry = |(name, place)| format!("{name:?} with {:?}, ", (place <= 10).then_some(place % 10));
    Ok(names.iter().zip(1..).map(entry).collect())
}

/// The sorted names of the `NAME.extension` and `NAME/mod.extension` in `folder`. A name is lower-case words with a
/// `joiner` between them, which leaves out editors' backups and lock files.
fn names(folder: &str, extension: &str, joiner: char) -> io::Result<Vec<String>> {
    println!("cargo::rerun-if-changed={folder}");
    let mut names = Vec::new();
    for entry in fs::read_dir(folder)? {
        let entry = entry?;
        let file = entry.file_name().to_string_lossy().into_owned();
        let is_module = entry.path().join("mod").with_extension(extension).is_file();
        let Some(name) = file.strip_suffix(&format!(".{extension}")).or(is_module.then_some(&file)) else { continue };
        let is_plain = |symbol: char| symbol.is_ascii_lowercase() || symbol.is_ascii_digit() || symbol == joiner;
        if name.starts_with(|first: char| first.is_ascii_lowercase()) && name.chars().all(is_plain) {
            names.push(name.to_owned());
        } else if !file.starts_with('.') {
            println!("cargo::warning={folder}/{file} is left out: name it like random{joiner}walk.{extension}");
        }
    }
    names.sort();
    Ok(names)
}

/// Cuts the window's fonts down to the scripts and symbols it uses, which halves what they add to the web download.
#[cfg(feature = "gui")]
mod fonts {
    use std::{error::Error, fs, path::Path};

    use skera::{DEFAULT_DROP_TABLES, Plan, SubsetFlags, subset_font};
    use write_fonts::read::{FontRef, collections::IntSet, types::Tag};

    const SYMBOLS: &str = "–—‘’“”„•…′″€−≤≥≈≠∞∑√←↑→↓↔↺↻▲▼◀▶●○■□★☆✓✗⌘⌫⇧₀₁₂₃₄₅₆₇₈₉₊₋ₐₜ⁰⁴⁵⁶⁷⁸⁹⁻";

    pub fn write(out: &Path) -> Result<(), Box<dyn Error>> {
        let (ascii, latin, greek, cyrillic) = (' '..='~', '\u{a0}'..='ž', 'Α'..='ω', 'Ѐ'..='џ');
        let text = ascii.clone().chain(latin).chain(greek).chain(cyrillic).chain(SYMBOLS.chars());
        fs::write(out.join("text.ttf"), subset(damascene_fonts_inter::INTER_VARIABLE, text)?)?;
        fs::write(out.join("code.ttf"), subset(epaint_default_fonts::HACK_REGULAR, ascii)?)?;
        Ok(())
    }

    fn subset(font: &[u8], characters: impl Iterator<Item = char>) -> Result<Vec<u8>, Box<dyn Error>> {
        let font = FontRef::new(font)?;
        let plan = Plan::new(
            &IntSet::empty(),
            &characters.map(u32::from).collect(),
            &font,
            SubsetFlags::SUBSET_FLAGS_NO_HINTING | SubsetFlags::SUBSET_FLAGS_NOTDEF_OUTLINE,
            &DEFAULT_DROP_TABLES.iter().copied().collect(),
            &IntSet::all(),
            &[Tag::new(b"kern")].into_iter().collect(),
            // Every name stays, the copyright and licence among them.
            &IntSet::all(),
            &IntSet::all(),
        );
        Ok(subset_font(&font, &plan)?)
    }
}
