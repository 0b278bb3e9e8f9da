//! Share links: the part of a page's address after the `#`.
//!
//! `scene=NAME` opens a built-in scene, `v=1&data=…` carries a whole scene (its RON, deflated, in URL-safe Base64),
//! `seed=N` overrides the seed, `embed` shows the experiment alone, and `view` is `simple` or `full`.

use base64::{
    Engine,
    alphabet::URL_SAFE,
    engine::general_purpose::{GeneralPurpose, NO_PAD},
};
use miniz_oxide::{deflate::compress_to_vec_zlib, inflate::decompress_to_vec_zlib_with_limit};

use super::{FileError, builtin, notation, scene};
use crate::{
    experiment::{Experiment, Lesson, Scene},
    mdp::unknown_name,
};

const VERSION: &str = "1";
const NAME: &str = "this link";
const BASE64: GeneralPurpose = GeneralPurpose::new(&URL_SAFE, NO_PAD.with_decode_allow_trailing_bits(true));

/// The fragment of a link that opens `scene` as it is, whatever later releases make of the built-in one.
pub fn write(scene: &Scene) -> String {
    let mut scene = scene.clone();
    // A link that names a built-in scene has its lesson, unless it brings another. That saves most of the text.
    let builtin = builtin::find(&scene.name).filter(|_| scene.lesson != Lesson::default());
    if builtin.is_some_and(|builtin| builtin.scene().lesson == scene.lesson) {
        scene.lesson = Lesson::default();
    }
    let data = BASE64.encode(compress_to_vec_zlib(notation::write(&scene, 0).as_bytes(), 9));
    let name = builtin.map_or(String::new(), |builtin| format!("scene={}&", builtin.name));
    format!("{name}v={VERSION}&data={data}")
}

/// The shortest fragment that opens `scene`. For an unedited built-in scene, that is its name.
pub fn shortest(scene: &Scene) -> String {
    match builtin::find(&scene.name).filter(|builtin| builtin.scene() == *scene) {
        Some(builtin) => format!("scene={}", builtin.name),
        None => write(scene),
    }
}

/// The first link in a `message`: the web address before its `#`, if it has one, and its fragment.
pub fn find(message: &str) -> Option<(Option<&str>, String)> {
    message.match_indices('#').find_map(|(at, _)| {
        let fragment = unwrapped(&message[at + 1..]);
        ["scene", "v"].iter().find(|key| value(&fragment, key).is_some_and(|value| !value.is_empty()))?;
        let before = message[..at].rsplit(char::is_whitespace).next()?;
        let address = ["https://", "http://"].iter().find_map(|scheme| before.rfind(scheme)).map(|at| &before[at..]);
        Some((address, fragment))
    })
}

/// The fragment at the start of `text`, which a mail program may have wrapped across lines, and quoted.
fn unwrapped(text: &str) -> String {
    const LONGEST_NAME: usize = 32;
    let is_foreign = |symbol: char| !(symbol.is_ascii_alphanumeric() || "-_=&".contains(symbol));
    let (mut fragment, mut last_pair, mut rest) = (String::new(), 0, text);
    loop {
        let (piece, after) = rest.split_at(rest.find(is_foreign).unwrap_or(rest.len()));
        let pair = &fragment[last_pair..];
        let goes_on = match pair.split_once('=').unwrap_or((pair, "")) {
            // The compressed data marks its own end, so any words that follow it are ignored.
            ("data", _) => true,
            ("scene", name) if builtin::find(name).is_none() => name.len() < LONGEST_NAME,
            ("scene", name) if builtin::find(&format!("{name}{piece}")).is_some() => !piece.is_empty(),
            (key, "") if key != "embed" => key.len() < LONGEST_NAME,
            _ => piece.starts_with('&') || piece.contains('='),
        };
        if !goes_on {
            return fragment;
        }
        last_pair = piece.rfind('&').map_or(last_pair, |at| fragment.len() + at + 1);
        fragment += piece;
        let Some(line) = after.trim_start_matches([' ', '\r']).strip_prefix('\n') else { return fragment };
        rest = line.trim_start_matches([' ', '\t', '>']);
    }
}

/// Whether a link's `fragment` asks for the experiment alone.
pub fn is_embed(fragment: &str) -> bool {
    value(fragment, "embed").is_some_and(|value| !matches!(value, "0" | "false"))
}

/// Whether a link's `fragment` asks for the simple view or for the full lab, if it asks for either.
pub fn is_simple(fragment: &str) -> Option<bool> {
    match value(fragment, "view")? {
        "simple" => Some(true),
        "full" => Some(false),
        _ => None,
    }
}

/// The experiment that a link's `fragment` opens, if it names one.
pub fn read(fragment: &str) -> Result<Option<Experiment>, FileError> {
    parse(fragment)?.map(Experiment::new).transpose().map_err(|fault| FileError::new(NAME, fault))
}

/// Like [`read`], without checking or compiling the scene.
pub(super) fn parse(fragment: &str) -> Result<Option<Scene>, FileError> {
    // A link that was wrapped in a mail may still hold line breaks and quote marks, perhaps percent-encoded.
    let fragment =
        &["\r", "\n", " ", ">", "%20", "%3E"].iter().fold(fragment.to_owned(), |it, mark| it.replace(mark, ""));
    let mut scene = match (value(fragment, "data"), value(fragment, "scene")) {
        (Some(data), _) => unpack(value(fragment, "v").unwrap_or(VERSION), data)?,
        (None, _) if value(fragment, "v").is_some() => return Err(damaged()),
        (None, Some(name)) => {
            let names = builtin::ALL.iter().map(|builtin| builtin.name);
            builtin::find(name)
                .ok_or_else(|| FileError::new(NAME, unknown_name("unknown scene `{name}`", name, names)))?
                .scene()
        }
        (None, None) if pairs(fragment).all(|(key, _)| matches!(key, "embed" | "view")) => return Ok(None),
        (None, None) => return Err(FileError::new(NAME, "it names no scene. A link ends like #scene=pong")),
    };
    if let Some(builtin) =
        value(fragment, "scene").and_then(builtin::find).filter(|_| scene.lesson == Lesson::default())
    {
        scene.lesson = builtin.scene().lesson;
    }
    if let Some(seed) = value(fragment, "seed") {
        scene.seed = seed.parse().map_err(|_| FileError::new(NAME, "its seed is not a whole number"))?;
    }
    Ok(Some(scene))
}

fn unpack(version: &str, data: &str) -> Result<Scene, FileError> {
    if version != VERSION {
        return Err(FileError::new(
            NAME,
            format!("it was made by a later release: this one reads links of version {VERSION}"),
        ));
    }
    // Stray letters may follow the data. Base64 refuses a final group of one letter, so that is dropped.
    let data = &data.as_bytes()[..data.len() - usize::from(data.len() % 4 == 1)];
    let packed = BASE64.decode(data).map_err(|_| damaged())?;
    let bytes = decompress_to_vec_zlib_with_limit(&packed, scene::MAX_BYTES as usize).map_err(|_| damaged())?;
    scene::parse(NAME, &String::from_utf8(bytes).map_err(|_| damaged())?).map(scene::migrated)
}

fn damaged() -> FileError {
    FileError::new(NAME, "it is damaged, and may have been cut off when it was copied. Ask for it again")
}

fn pairs(fragment: &str) -> impl Iterator<Item = (&str, &str)> {
    let fragment = fragment.rsplit_once('#').map_or(fragment, |(_, fragment)| fragment);
    fragment.trim().split('&').filter(|pair| !pair.is_empty()).map(|pair| pair.split_once('=').unwrap_or((pair, "")))
}

fn value<'a>(fragment: &'a str, key: &str) -> Option<&'a str> {
    pairs(fragment).find(|pair| pair.0.eq_ignore_ascii_case(key)).map(|pair| pair.1)
}
