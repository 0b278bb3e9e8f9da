//! Finds a map in pasted text: plain rows, lists in Python or a scene file, and a spreadsheet's cells.

use ron::ser::PrettyConfig;

use super::{Piece, Tile, numbers};
use crate::{mdp::Invalid, worlds::grid::map::row_with_spaces_as_cells};

/// The most text that is read. The largest map, as a list of quoted letters, takes under half of it.
const MAX_BYTES: usize = 1_000_000;
pub(super) const QUOTES: [char; 6] = ['"', '\'', '“', '”', '‘', '’'];
pub(super) const SEPARATORS: [char; 5] = [',', ';', '\t', '|', '/'];
const PIECES: [&str; 4] = ["Reward(", "Exit(", "Teleport(", "Wind("];

/// The `rows`, and then a line for each of the `pieces`.
pub fn written(rows: Vec<String>, pieces: &[Piece]) -> String {
    let line = |piece| ron::ser::to_string_pretty(piece, PrettyConfig::new().compact_structs(true)).unwrap_or_default();
    let gap = pieces.first().map(|_| String::new());
    Vec::from_iter(rows.into_iter().chain(gap).chain(pieces.iter().map(line))).join("\n")
}

/// The rows and the pieces in `text`, not yet checked.
pub fn read(text: &str) -> Result<(Vec<String>, Vec<Piece>), Invalid> {
    if text.len() > MAX_BYTES {
        return Err(Invalid::new(format!("this is more than {MAX_BYTES} bytes of text, which is too much for a map")));
    }
    let text = text.replace('\u{feff}', "").replace("\r\n", "\n").replace('\r', "\n").replace("\\n", "\n");
    let is_remark = |line: &&str| line.trim_start().starts_with("```") || line.trim_start().starts_with("//");
    let text = text.lines().filter(|line| !is_remark(line)).collect::<Vec<_>>().join("\n");
    let (text, pieces) = take_pieces(&text)?;
    if let Some((rows, exits)) = numbers::read(&text) {
        return Ok((rows, [exits, pieces].concat()));
    }
    let rows = if text.contains('[') { listed(&text)? } else { unlisted(&text) };
    if rows.is_empty() {
        return Err(Invalid::new("there is no map here: give a line of text for each row, such as S..G"));
    }
    Ok((rows, pieces))
}

/// `text` without its pieces, and those. They are written as in a scene file.
fn take_pieces(text: &str) -> Result<(String, Vec<Piece>), Invalid> {
    let (mut rest, mut pieces) = (String::new(), Vec::new());
    for part in text.split_inclusive(')') {
        let Some(start) = PIECES.iter().filter_map(|name| part.find(name)).min() else {
            rest += part;
            continue;
        };
        let piece = ron::from_str(&part[start..].replace(QUOTES, "\"").replace('−', "-")).map_err(|error| {
            let typed: String = part[start..].lines().flat_map(str::chars).take(60).collect();
            Invalid::new(format!("`{typed}` is not a piece such as Exit(at: \"r0c3\", reward: 1). {}", error.code))
        })?;
        pieces.push(piece);
        rest += &part[..start];
    }
    // The commas between pieces would be taken for rows of empty cells.
    let end = if pieces.is_empty() { rest.len() } else { rest.trim_end_matches([',', ' ', '\n']).len() };
    rest.truncate(end);
    Ok((rest, pieces))
}

/// The rows of a list of rows, or of a list for each row.
fn listed(text: &str) -> Result<Vec<String>, Invalid> {
    // A scene file has other lists before and after its map.
    let own = text.split_once("map: [").and_then(|(_, rest)| rest.split_once(']')).filter(|own| !own.0.contains('['));
    let innermost = text.split('[').skip(1).map(|list| list.split_once(']').map_or(list, |list| list.0));
    let lists: Vec<&str> = own.map_or_else(|| innermost.collect(), |own| vec![own.0]);
    let lists: Vec<Vec<String>> = lists.into_iter().map(items).filter(|items| !items.is_empty()).collect();
    match &lists[..] {
        [rows] => Ok(rows.clone()),
        _ if lists.iter().all(|items| items.len() == 1 || are_cells(items)) => {
            Ok(lists.iter().map(|row| row.concat()).collect())
        }
        _ => Err(Invalid::new(format!("this holds {} lists: paste just the one with the map", lists.len()))),
    }
}

/// The items of one list, quoted or not.
fn items(list: &str) -> Vec<String> {
    if list.contains(QUOTES) {
        return quoted(list);
    }
    let items = list.split([',', ';', '\n']).map(|item| item.split_whitespace().collect::<String>());
    items.filter(|item| !item.is_empty()).collect()
}

/// Each line of what stands in quotes. Outside them, `#` and `//` begin a comment.
fn quoted(text: &str) -> Vec<String> {
    let (mut inside, mut is_comment, mut kept) = (false, false, String::new());
    for symbol in text.chars() {
        match symbol {
            _ if is_comment => is_comment = symbol != '\n',
            _ if QUOTES.contains(&symbol) => {
                inside = !inside;
                kept.push('\n');
            }
            _ if inside => kept.push(symbol),
            _ => is_comment = matches!(symbol, '#' | '/'),
        }
    }
    spaced(&kept.lines().filter(|line| !line.is_empty()).collect::<Vec<_>>())
}

fn are_cells(items: &[impl AsRef<str>]) -> bool {
    items.iter().all(|item| item.as_ref().trim().chars().count() <= 1)
}

fn unlisted(text: &str) -> Vec<String> {
    // Gymnasium's documentation explains each row in brackets beside it.
    let lines =
        text.lines().map(|line| if line.contains(QUOTES) { line } else { line.split('(').next().unwrap_or(line) });
    let lines: Vec<&str> = lines.filter(|line| !line.trim_matches(' ').is_empty()).collect();
    if text.contains(QUOTES) {
        let by_line: Vec<Vec<String>> = lines.iter().map(|line| quoted(line)).filter(|row| !row.is_empty()).collect();
        let is_table = !by_line.is_empty() && by_line.iter().all(|row| are_cells(row));
        return if is_table { by_line.iter().map(|row| row.concat()).collect() } else { quoted(&lines.join("\n")) };
    }
    let lines = &lines[usize::from(lines.len() > 1 && is_title(lines[0]))..];

    let table: Vec<Vec<&str>> = lines.iter().map(|line| line.split(SEPARATORS).map(str::trim).collect()).collect();
    if table.iter().all(|cells| are_cells(cells)) {
        let blank = if names_floor(lines) { "" } else { "." };
        let row = |cells: &Vec<&str>| cells.iter().map(|&cell| if cell.is_empty() { blank } else { cell }).collect();
        return table.iter().map(row).filter(|row: &String| !row.is_empty()).collect();
    }
    match lines {
        [line] if !line.contains(SEPARATORS) && are_rows(line) => line.split_whitespace().map(str::to_owned).collect(),
        _ => spaced(&lines.iter().flat_map(|line| line.split(SEPARATORS)).collect::<Vec<_>>()),
    }
}

/// Whether the words of one `line` are the rows of a map whose line breaks were lost.
fn are_rows(line: &str) -> bool {
    let width = line.split_whitespace().next().map_or(0, str::len);
    width > 1 && names_floor(&[line]) && line.split_whitespace().all(|word| word.len() == width)
}

/// A line of words, and not a row with a slip of the finger in it.
fn is_title(line: &str) -> bool {
    let mut foreign: Vec<char> =
        line.chars().filter(|&it| it.is_alphabetic() && Tile::from_symbol(it).is_none()).collect();
    foreign.sort_unstable();
    foreign.dedup();
    foreign.len() >= 3 || line.trim_end().ends_with([':', '='])
}

fn names_floor(lines: &[&str]) -> bool {
    lines.iter().flat_map(|line| line.chars()).any(|symbol| Tile::from_symbol(symbol) == Some(Tile::Floor))
}

/// Spaces are the floor of a maze that is drawn with no other. Anywhere else they are left for the map to check.
fn spaced(lines: &[&str]) -> Vec<String> {
    let lines: Vec<&str> = lines.iter().copied().filter(|line| !line.trim().is_empty()).collect();
    let has_words = lines.iter().any(|line| line.split_whitespace().any(|word| word.len() > 1));
    if names_floor(&lines) || !(has_words || row_with_spaces_as_cells(&lines).is_some()) {
        return lines.into_iter().map(str::to_owned).collect();
    }
    let indent = lines.iter().map(|line| line.len() - line.trim_start_matches(' ').len()).min().unwrap_or(0);
    let lines: Vec<String> = lines.iter().map(|line| line[indent..].trim_end().replace(' ', ".")).collect();
    // Editors drop spaces at the end of a line, but a line of bare symbols that falls short is a mistake.
    let has_spaces = lines.iter().any(|line| line.contains('.'));
    let width =
        lines.iter().map(|line| line.chars().count()).max().filter(|&width| has_spaces && width <= super::MAX_SIDE);
    lines.iter().map(|line| format!("{line:.<0$}", width.unwrap_or(0))).collect()
}
