//! Reading a log bit by bit. A row that cannot be read is refused by name.

mod row;
mod totals;

use std::io::{BufReader, Cursor, Read, Take};

use csv::StringRecord;
use totals::Totals;

use super::{
    Account, Columns,
    columns::Places,
    layout::{Layout, NOT_TEXT, OPENING},
    sequel::{Sequence, UNKNOWN},
    tidy::{Tidy, parser},
};
use crate::{
    files::FileError,
    learn::replay::{Labels, Log, MAX_LABELS, Row},
    words::count,
};

/// The most rows that are held in memory at once.
pub const MAX_ROWS: usize = 30_000_000;
/// The longest row.
pub const MAX_ROW_BYTES: u64 = 1_000_000;
const BUFFER: usize = 32 * 1024;

type Source = Box<dyn Read + Send + Sync>;

/// A log that is being read.
pub struct Reader {
    /// The rows so far. A caller that uses them as they come may clear them between slices, unless it
    /// [looks ahead](Self::looks_ahead).
    pub log: Log,
    name: String,
    layout: Layout,
    parser: csv::Reader<Tidy<BufReader<Take<Source>>>>,
    record: StringRecord,
    account: Account,
    bytes: u64,
    episodes: Labels,
    /// How many episodes came before the header was last repeated, where files were joined.
    earlier_episodes: u32,
    /// The episode of the last row.
    episode: u32,
    /// Only for a log without next states.
    sequence: Option<Sequence>,
    totals: Totals,
}

impl Reader {
    /// Finds the header of the file called `name`, whose rows will be added to `log`.
    pub fn new(
        name: &str,
        mut source: impl Read + Send + Sync + 'static,
        columns: &Columns,
        mut log: Log,
    ) -> Result<Self, FileError> {
        let mut opening = Vec::new();
        let read = source.by_ref().take(OPENING).read_to_end(&mut opening);
        let length = read.map_err(|error| FileError::new(name, format!("cannot be read: {error}")))?;
        let layout = Layout::find(name, &opening, (length as u64) < OPENING, columns)?;
        log.has_episodes = layout.places.episode.is_some();

        let source: Source = Box::new(Cursor::new(opening.split_off(layout.offset)).chain(source));
        let tidy = Tidy::new(BufReader::with_capacity(BUFFER, source.take(0)), layout.separator, layout.trims);
        let last_row = columns.last_row.filter(|_| layout.places.next.is_empty());
        let order = last_row.map(|_| if columns.newest_first { "newest first" } else { "oldest first" });
        let mut reader = Self {
            log,
            name: name.to_owned(),
            parser: parser(tidy, layout.separator),
            record: StringRecord::new(),
            account: Account { order, has_episodes: layout.places.episode.is_some(), ..Account::default() },
            bytes: layout.offset as u64,
            layout,
            episodes: Labels::default(),
            earlier_episodes: 0,
            episode: 0,
            sequence: last_row.map(|last_row| Sequence::new(last_row, columns.newest_first)),
            totals: Totals::default(),
        };
        reader.read_record()?;
        Ok(reader)
    }

    /// The same reader, for a caller that has no use for episodes and would not spend memory on their names.
    #[must_use]
    pub fn without_episodes(mut self) -> Self {
        self.log.has_episodes &= self.looks_ahead();
        self
    }

    /// Whether next states come from later rows, so that no row is whole until the file is finished.
    pub fn looks_ahead(&self) -> bool {
        self.sequence.is_some()
    }

    /// What each column in use holds, with its name in the header.
    pub fn columns(&self) -> Vec<(&'static str, String)> {
        let Places { state, action, reward, next, episode, ended, truncated, .. } = &self.layout.places;
        let roles = ["state", "action", "reward", "next state", "episode", "ended", "cut short"];
        let places =
            [state, &[*action][..], &[*reward], next, episode.as_slice(), ended.as_slice(), truncated.as_slice()];
        let names = places.map(|places| Vec::from_iter(places.iter().map(|&it| &self.layout.header[it])).join(", "));
        roles.into_iter().zip(names).filter(|column| !column.1.is_empty()).collect()
    }

    /// The header's line, counted from 1. What stands above it is taken for a title.
    pub fn header_line(&self) -> usize {
        self.layout.line
    }

    /// What has become of the rows so far.
    pub fn account(&self) -> Account {
        self.account
    }

    /// About how many bytes of the file have been read.
    pub fn bytes(&self) -> u64 {
        self.bytes
    }

    /// Reads up to `work` more rows, and says whether the file is finished.
    pub fn advance(&mut self, work: u64) -> Result<bool, FileError> {
        for _ in 0..work {
            if !self.read_record()? {
                return self.close().map(|()| true);
            }
            // Pasting leaves no-break spaces, and no eye tells them from plain ones.
            if !self.record.as_slice().is_ascii() && self.record.as_slice().contains('\u{a0}') {
                self.record =
                    self.record.iter().map(|cell| cell.trim_matches('\u{a0}').replace('\u{a0}', " ")).collect();
            }
            if self.is_total()? {
                self.account.totals += 1;
                self.totals.restart();
                continue;
            }
            match self.row() {
                Ok(row) => self.keep(row)?,
                Err(_) if self.record.as_slice().trim().is_empty() => {}
                Err(_) if self.repeats_header() => {
                    self.earlier_episodes += std::mem::take(&mut self.episodes).len().max(1) as u32;
                    self.episode = self.earlier_episodes;
                    self.totals.restart();
                }
                Err(error) => return Err(error),
            }
        }
        Ok(false)
    }

    /// The whole log, in one go.
    pub fn finish(mut self) -> Result<Log, FileError> {
        self.advance(u64::MAX).map(|_| self.log)
    }

    fn close(&mut self) -> Result<(), FileError> {
        if let Some(sequence) = &self.sequence
            && self.log.rows.last().is_some_and(|row| row.next >= UNKNOWN)
        {
            self.account.unfollowed = sequence.link(&mut self.log);
            self.account.rows -= self.account.unfollowed;
        }
        match (self.account.rows, self.account.unfollowed) {
            (0, 0) => Err(FileError::new(&self.name, "the log has a header but no rows")),
            (0, _) => Err(FileError::new(&self.name, "no row is followed by another of its episode")),
            _ => Ok(()),
        }
    }

    fn read_record(&mut self) -> Result<bool, FileError> {
        // Each row gets a ration of bytes, so that a file without line ends cannot fill the memory.
        let ration = MAX_ROW_BYTES + 2 * BUFFER as u64;
        self.parser.get_mut().source.get_mut().set_limit(ration);
        let line = self.parser.position().line();
        let read = self.parser.read_record(&mut self.record);
        let left = self.parser.get_ref().source.get_ref().limit();
        self.bytes += ration - left;
        let cause = match read {
            Err(error) if error.is_io_error() => format!("cannot be read: {error}"),
            _ if self.parser.get_ref().stopped_in_quotes() => "a quote opens in this row and never closes".to_owned(),
            _ if left == 0 => format!("this row is longer than {} bytes, which is the limit", count(MAX_ROW_BYTES)),
            Err(_) => NOT_TEXT.to_owned(),
            Ok(more) => return Ok(more),
        };
        Err(FileError { place: Some((self.layout.line - 1 + line as usize, 1)), ..FileError::new(&self.name, cause) })
    }

    fn keep(&mut self, row: Row) -> Result<(), FileError> {
        // Without a column of episodes, the row after an end begins the next one.
        if let Some(sequence) = self.sequence.as_mut().filter(|_| self.log.has_episodes) {
            sequence.admit(&row).map_err(|cause| self.bad_row(cause))?;
        }
        let (limit, what) = if self.log.rows.len() >= MAX_ROWS {
            (MAX_ROWS, "rows: split it, and learn the parts in turn with --resume")
        } else if self.log.states.len().max(self.log.actions.len()) > MAX_LABELS {
            (MAX_LABELS, "different states or actions: round them, so that they recur")
        } else {
            self.log.rows.push(row);
            self.account.rows += 1;
            self.totals.add(row.reward);
            return Ok(());
        };
        Err(FileError::new(&self.name, format!("the log passes the limit of {} {what}", count(limit as u64))))
    }
}
