//! The columns that have no role, kept as a few categories each: one of them may be what the state lacks.

use std::collections::HashMap;

use csv::StringRecord;

use super::{
    Decimal, Dialect, Options, Role,
    cells::Numbers,
    error::Fault,
    roles::{called, could_be_feature},
    spelling::Spellings,
    times::is_date,
};
use crate::{
    learn::replay::{Bins, Labels, Row, UnusedColumn},
    words::quoted,
};

/// The most columns that are kept.
const MOST_COLUMNS: usize = 40;
/// A column of words with more different values than this holds ids or notes.
const MOST_WORDS: usize = 50;
/// A column with more different numbers than this is put in so many bins.
const MOST_NUMBERS: usize = 12;
const BINS: usize = 4;

/// The cells of one column so far.
pub(super) struct Collector {
    name: String,
    place: usize,
    labels: Labels,
    spellings: Spellings,
    categories: Vec<u8>,
    /// In place of the categories, once the column has turned out to hold many numbers. A missing one is NaN.
    numbers: Option<Vec<f64>>,
}

impl Collector {
    /// One for each column that has no role, could be part of a state by its name, and is not ignored.
    pub fn for_unused(dialect: &Dialect, options: &Options) -> Result<Vec<Self>, Fault> {
        let mut taken = Vec::from_iter(Role::ALL.iter().flat_map(|&role| dialect.columns[role].clone()));
        for name in &options.ignored {
            match &called(&dialect.names, name)[..] {
                [] => return Err(Fault::new(format!("there is no column {} to ignore", quoted(name)), &[])),
                places => taken.extend(places),
            }
        }
        let free = dialect.names.iter().enumerate().filter(|it| !taken.contains(&it.0) && could_be_feature(it.1));
        let collector = |(place, name): (usize, &String)| {
            let mut labels = Labels::default();
            let spellings = Spellings::new(&mut labels, dialect.decimal.unwrap_or(Decimal::Point), true);
            Self { name: name.clone(), place, labels, spellings, categories: Vec::new(), numbers: None }
        };
        Ok(free.take(MOST_COLUMNS).map(collector).collect())
    }

    /// Adds the cell of the next `record`, and says whether the column is still worth keeping.
    #[inline]
    pub fn push(&mut self, record: &StringRecord, reader: Numbers) -> bool {
        let cell = record.get(self.place).unwrap_or_default();
        if let Some(numbers) = &mut self.numbers {
            numbers.push(reader.read(cell).unwrap_or(f64::NAN));
            return true;
        }
        let known = self.labels.len();
        self.categories.push(self.spellings.number(&mut self.labels, cell) as u8);
        if self.labels.len() > known.max(MOST_NUMBERS) {
            // A few words among the numbers, such as `NA`, stand for missing ones.
            let values = Vec::from_iter(
                self.labels.iter().map(|it| it.parse().ok().or_else(|| reader.read(it)).unwrap_or(f64::NAN)),
            );
            if values.iter().filter(|value| value.is_nan()).count() <= 2 {
                self.numbers =
                    Some(std::mem::take(&mut self.categories).iter().map(|&it| values[usize::from(it)]).collect());
            }
        }
        self.labels.len() <= MOST_WORDS
    }

    /// The column, unless it never varies or turns out to be a time or an id. The `rows` are given if they have episodes.
    pub fn finish(self, rows: Option<&[Row]>) -> Option<UnusedColumn> {
        let Self { name, labels, categories, numbers, .. } = self;
        let Some(numbers) = numbers else {
            let is_id = rows.is_some_and(|rows| names_episodes(rows, &categories, labels.len()));
            let is_wanted = labels.len() > 1 && !is_id && !labels.iter().all(is_date);
            return is_wanted.then(|| UnusedColumn { name, bins: None, categories: categories.into() });
        };
        // What only ever rises or falls counts rows or time.
        if numbers.is_sorted() || numbers.iter().rev().is_sorted() {
            return None;
        }
        let bins = Bins::by_count(numbers.iter().copied(), BINS);
        let categories = numbers.iter().map(|&number| if number.is_nan() { BINS } else { bins.index(number) } as u8);
        Some(UnusedColumn { name, bins: Some(BINS), categories: categories.collect() })
    }
}

/// Whether a column with so many `different` values is another name for the episodes, of which there are several.
fn names_episodes(rows: &[Row], categories: &[u8], different: usize) -> bool {
    let mut names = HashMap::new();
    // Incomplete rows have categories too, but are not among `rows`.
    let mut pairs = rows.iter().filter_map(|row| Some((row, categories.get(row.place as usize)?)));
    different >= 5
        && pairs.all(|(row, &name)| *names.entry(row.episode).or_insert(name) == name && names.len() <= different)
        && names.len() == different
}
