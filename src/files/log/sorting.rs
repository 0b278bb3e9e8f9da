//! Putting each episode's rows in the order of their times.

use std::cmp::Ordering;

use super::{
    DateOrder, Remedy, Role, RowOrder,
    cells::Numbers,
    error::Fault,
    times::{TimeKind, Times},
};
use crate::{
    learn::replay::{Log, Row},
    words::quoted,
};

const NOT_THE_TIME: [Remedy; 2] = [Remedy::Column(Role::Time), Remedy::NoColumn(Role::Time)];

/// The times in one column.
#[derive(Default)]
pub(super) struct TimeColumn {
    reader: Times,
    kind: Option<TimeKind>,
    /// Each row's time, with the day first and with the month first.
    times: Vec<[f64; 2]>,
    /// For each of those readings, a cell that rules it out.
    ruled_out: [Option<String>; 2],
    /// A cell that reads differently in each.
    ambiguous: Option<String>,
}

impl TimeColumn {
    /// Adds the next row's `cell`, or says what is wrong with it.
    pub fn push(&mut self, cell: &str, numbers: Numbers, order: Option<DateOrder>) -> Result<(), Fault> {
        let refuse = |cause: String| Fault::new(cause, &NOT_THE_TIME);
        let read = self.reader.read(cell, numbers);
        let (kind, mut times) = read.ok_or_else(|| match cell {
            "" => refuse("the empty cell is not a number, a time or a date such as 2024-12-31".to_owned()),
            _ => refuse(format!("{} is not a number, a time or a date such as 2024-12-31", quoted(cell))),
        })?;
        if *self.kind.get_or_insert_with(|| kind.clone()) != kind {
            return Err(refuse(format!("{} is not the same kind of time as those above it", quoted(cell))));
        }
        if let Some(order) = order {
            times = [times[order as usize]; 2];
        }
        for (ruled_out, _) in self.ruled_out.iter_mut().zip(times).filter(|it| it.1.is_nan()) {
            ruled_out.get_or_insert_with(|| quoted(cell));
        }
        if times[0] != times[1] {
            self.ambiguous.get_or_insert_with(|| quoted(cell));
        }
        self.times.push(times);
        match (&self.ruled_out, order) {
            ([Some(_), Some(_)], Some(_)) => {
                Err(Fault::new(format!("{} is no date in that order", quoted(cell)), &[Remedy::DateOrder]))
            }
            ([Some(a), Some(b)], None) => {
                Err(refuse(format!("{} cannot be placed: {a} has the month first, and {b} the day", quoted(cell))))
            }
            _ => Ok(()),
        }
    }
}

/// The order that the times give.
#[derive(Debug, PartialEq)]
pub(super) struct Sorted {
    /// The places of the rows, in that order.
    pub places: Vec<u32>,
    /// How the rows lay.
    pub order: RowOrder,
    /// Whether neighbouring rows of an episode have the same time.
    pub has_ties: bool,
    /// In a log without episodes, the rows at which time starts again.
    pub restarts: Vec<u32>,
}

/// Sorts the rows of `log`, which now lie at these `places` of the time `columns` and stand on these `lines`.
pub(super) fn by_time(log: &Log, columns: &[TimeColumn], places: &[u32], lines: &[u32]) -> Result<Sorted, Fault> {
    let possible = (0..2).filter(|&reading| columns.iter().all(|column| column.ruled_out[reading].is_none()));
    let ambiguous = columns.iter().find_map(|column| column.ambiguous.as_ref());
    let mut results = possible.map(|reading| Rows { log, columns, places, lines, reading }.sort());
    let unclear = || {
        let example = ambiguous.map_or("", String::as_str);
        let cause =
            format!("{example} could have the day first or the month, and the order of the rows depends on which");
        Fault::new(cause, &[Remedy::DateOrder])
    };
    let sorted = results.next().ok_or_else(unclear)??;
    match ambiguous.and_then(|_| results.next()) {
        Some(other) if other.as_ref().ok() != Some(&sorted) => Err(unclear()),
        _ => Ok(sorted),
    }
}

/// What a row is sorted by. Looking that up in a shuffled log would cost more than the sorting.
#[derive(Clone, Copy, Default)]
struct Key {
    /// The time in the first column.
    time: f64,
    episode: u32,
    row: u32,
}

/// The rows of a log, under one reading of its dates.
struct Rows<'a> {
    log: &'a Log,
    columns: &'a [TimeColumn],
    places: &'a [u32],
    lines: &'a [u32],
    reading: usize,
}

impl Rows<'_> {
    fn times(&self, row: usize) -> impl Iterator<Item = f64> {
        self.columns.iter().map(move |column| column.times[self.places[row] as usize][self.reading])
    }

    fn compare(&self, a: usize, b: usize) -> Ordering {
        self.times(a).partial_cmp(self.times(b)).unwrap_or(Ordering::Equal)
    }

    fn sort(&self) -> Result<Sorted, Fault> {
        let (rows, has_episodes) = (&self.log.rows, self.log.has_episodes);
        let mut keys = self.by_episode();
        let order = |a: &Key, b: &Key| match a.time.partial_cmp(&b.time) {
            Some(Ordering::Equal) | None => self.compare(a.row as usize, b.row as usize),
            Some(order) => order,
        };
        let (mut rises, mut falls, mut tie) = (0, Vec::new(), None);
        for [a, b] in keys.array_windows().filter(|[a, b]| a.episode == b.episode) {
            let pair = [a.row as usize, b.row as usize];
            match order(a, b) {
                Ordering::Less => rises += 1,
                Ordering::Equal => tie = tie.or(Some(pair)),
                Ordering::Greater => falls.push(pair),
            }
        }
        let all = 0..rows.len() as u32;
        let sorted = |places: Vec<u32>, order| Sorted { places, order, has_ties: tie.is_some(), restarts: Vec::new() };

        // Steps that count 0, 1, 2, 0, 1 tell the episodes apart by themselves. An episode of one step shows as a tie.
        let is_first = |row: usize| self.compare(row, 0).is_eq();
        let mut breaks = self.log.neighbours().filter(|&[a, b]| self.compare(a, b).is_ge());
        if !has_episodes && rises > 0 && !falls.is_empty() && breaks.all(|[_, b]| is_first(b)) {
            let restarts = all.clone().skip(1).filter(|&row| is_first(row as usize)).collect();
            return Ok(Sorted { restarts, has_ties: false, ..sorted(all.collect(), RowOrder::OldestFirst) });
        }
        if let Some(tie) = tie.filter(|_| !has_episodes) {
            return Err(self.same_time(tie));
        }
        if falls.is_empty() {
            return Ok(sorted(all.collect(), RowOrder::OldestFirst));
        }
        if rises == 0 {
            return Ok(sorted(all.rev().collect(), RowOrder::NewestFirst));
        }
        let wraps = |&[a, b]: &[usize; 2]| {
            let kind = self.columns[0].kind.as_ref();
            kind.zip(self.times(a).zip(self.times(b)).next()).is_some_and(|(kind, (from, to))| kind.wraps(from, to))
        };
        if rises > 4 * falls.len() && falls.iter().all(wraps) {
            let line = self.lines[falls[0][1]] as usize;
            let cause =
                format!("time starts over at row {line}, as it would with a new day or year that is not written");
            return Err(Fault::new(cause, &NOT_THE_TIME).at(line, 1));
        }
        keys.chunk_by_mut(|a, b| a.episode == b.episode).for_each(|episode| episode.sort_unstable_by(order));
        match keys.array_windows().find(|[a, b]| a.episode == b.episode && order(a, b).is_eq()) {
            Some([a, b]) => Err(self.same_time([a.row as usize, b.row as usize])),
            None => Ok(sorted(keys.iter().map(|key| key.row).collect(), RowOrder::Sorted)),
        }
    }

    /// A key for each row, with each episode's together and in the order of the rows. This is a counting sort.
    fn by_episode(&self) -> Vec<Key> {
        let rows = &self.log.rows;
        let mut next = vec![0_u32; rows.iter().map(|row| row.episode as usize + 1).max().unwrap_or(0)];
        rows.iter().for_each(|row| next[row.episode as usize] += 1);
        next.iter_mut().fold(0, |start, size| start + std::mem::replace(size, start));
        let mut keys = vec![Key::default(); rows.len()];
        for (&Row { episode, .. }, row) in rows.iter().zip(0..) {
            let time = self.times(row as usize).next().unwrap_or_default();
            keys[next[episode as usize] as usize] = Key { time, episode, row };
            next[episode as usize] += 1;
        }
        keys
    }

    fn same_time(&self, rows: [usize; 2]) -> Fault {
        let [a, b] = rows.map(|row| self.lines[row] as usize);
        let (a, b) = (a.min(b), a.max(b));
        if self.log.has_episodes {
            let cause = format!("rows {a} and {b} have the same time, and the same episode, so their order is unknown");
            return Fault::new(cause, &NOT_THE_TIME).at(b, 1);
        }
        let cause = format!(
            "rows {a} and {b} have the same time, as they would if the log followed several machines, patients or games"
        );
        Fault::new(cause, &[&[Remedy::Column(Role::Episode)][..], &NOT_THE_TIME].concat()).at(b, 1)
    }
}
