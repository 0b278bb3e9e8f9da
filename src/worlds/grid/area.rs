//! Rectangles of cells, as a scene file names them: `r1c2`, a whole row `r1`, a whole column `c2`, or `r0-2c1-5`.

use std::{collections::BTreeMap, ops::RangeInclusive};

use super::Position;

/// Rows and columns, counted from 0.
#[derive(Clone, Debug, PartialEq)]
pub(super) struct Area {
    rows: RangeInclusive<i32>,
    columns: RangeInclusive<i32>,
}

impl Area {
    /// The area called `name` on a map of this `width` and `height`. Letter case and spaces mean nothing.
    pub fn parse(name: &str, width: usize, height: usize) -> Result<Self, String> {
        let text = name.to_lowercase().replace('–', "-").replace(|it: char| it.is_whitespace() || it == ',', "");
        let name: String = name.chars().take(40).collect();
        let (rows, columns) = text.split_at(text.find('c').unwrap_or(text.len()));
        let span = |text: &str, letter: char, size: usize| {
            if text.is_empty() {
                return Some(0..=size as i32 - 1);
            }
            let numbers = text.strip_prefix(letter)?;
            let (first, last) = numbers.split_once('-').unwrap_or((numbers, numbers));
            let [first, last] = [first, last].map(|number| number.parse::<u16>().ok().map(i32::from));
            Some(first?.min(last?)..=first?.max(last?))
        };
        let spans = span(rows, 'r', height).zip(span(columns, 'c', width)).filter(|_| !text.is_empty());
        let (rows, columns) = spans.ok_or_else(|| {
            format!(
                "`{name}` names no cells: write r1c2 for one, r1 for a row, c2 for a column, or r0-2c1-5 for a block"
            )
        })?;
        if *rows.end() >= height as i32 || *columns.end() >= width as i32 {
            return Err(format!("`{name}` is off the map, which runs from r0c0 to r{}c{}", height - 1, width - 1));
        }
        Ok(Self { rows, columns })
    }

    /// The shortest name that [`Self::parse`] reads as this area.
    pub fn name(&self, width: usize, height: usize) -> String {
        let span = |letter: char, span: &RangeInclusive<i32>| match (span.start(), span.end()) {
            (first, last) if first == last => format!("{letter}{first}"),
            (first, last) => format!("{letter}{first}-{last}"),
        };
        let is_whole = |span: &RangeInclusive<i32>, size: usize| size > 1 && *span == (0..=size as i32 - 1);
        let (rows, columns) = (span('r', &self.rows), span('c', &self.columns));
        match (is_whole(&self.rows, height), is_whole(&self.columns, width)) {
            (true, _) => columns,
            (false, true) => rows,
            (false, false) => rows + &columns,
        }
    }

    /// Its cells, row by row.
    pub fn cells(&self) -> impl Iterator<Item = Position> {
        self.rows.clone().flat_map(|row| self.columns.clone().map(move |column| Position { column, row }))
    }

    /// A few areas that cover just the `cells`, each with the value that all its cells have.
    pub fn covering<T: Copy + PartialEq>(cells: &BTreeMap<Position, T>) -> Vec<(Self, T)> {
        let (mut rest, mut areas) = (cells.clone(), Vec::new());
        while let Some((Position { column: left, row: top }, value)) = rest.pop_first() {
            let has = |column: i32, row: i32| {
                (column, row) == (left, top) || rest.get(&Position { column, row }) == Some(&value)
            };
            let rows = top..=(top..).take_while(|&row| has(left, row)).last().unwrap_or(top);
            let right = (left..).take_while(|&column| rows.clone().all(|row| has(column, row))).last().unwrap_or(left);
            let area = Self { rows, columns: left..=right };
            area.cells().for_each(|cell| _ = rest.remove(&cell));
            areas.push((area, value));
        }
        areas
    }
}
