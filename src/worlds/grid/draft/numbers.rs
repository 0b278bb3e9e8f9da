//! A pasted table with numbers among its cells, as Berkeley's CS188 writes its grids: each number is an exit.

use super::{
    Piece, Position,
    text::{QUOTES, SEPARATORS},
};

/// The rows and the exits of `text`, if it is such a table. Blank cells, `_` and 0 are floor.
///
/// Single digits alone would be checkpoints, so one number at least must have a sign or a second digit.
pub fn read(text: &str) -> Option<(Vec<String>, Vec<Piece>)> {
    let text = text.replace(QUOTES, "").replace('−', "-");
    let lines: Vec<&str> = match text.contains('[') {
        true => text.split('[').skip(1).filter_map(|list| Some(list.split_once(']')?.0)).collect(),
        false => text.lines().collect(),
    };
    let table = Vec::from_iter(lines.into_iter().filter(|line| !line.trim_matches(' ').is_empty()).map(cells));
    let number = |cell: &str| cell.parse::<f64>().ok().filter(|number| number.is_finite());
    let is_table = table.first()?.len() > 1 && table.iter().flatten().all(|it| it.len() <= 1 || number(it).is_some());
    if !is_table || table.iter().flatten().all(|cell| cell.len() <= 1) {
        return None;
    }
    let (mut rows, mut exits) = (Vec::new(), Vec::new());
    for (row, cells) in (0..).zip(&table) {
        let mut symbols = String::new();
        for (column, &cell) in (0..).zip(cells) {
            if let Some(reward) = number(cell).filter(|&reward| reward != 0.0) {
                exits.push(Piece::Exit { at: Position { column, row }.to_string(), reward });
            }
            symbols += if number(cell).is_some() || matches!(cell, "" | "_") { "." } else { cell };
        }
        rows.push(symbols);
    }
    Some((rows, exits))
}

/// Only the first kind of separator parts the cells, so that a decimal comma is never taken for two of them.
fn cells(line: &str) -> Vec<&str> {
    match SEPARATORS.into_iter().rev().find(|&separator| line.contains(separator)) {
        Some(separator) => line.split(separator).map(str::trim).collect(),
        None => line.split_whitespace().collect(),
    }
}
