//! The flags that say how a log is written, and reading it under a progress bar.

use std::{fs::File, io, path::Path};

use crate::{
    cli::{failure::Failure, output},
    files::{
        FileError,
        log::{Account, Columns, Decimal, LastRow, Reader},
    },
    learn::replay::Log,
};

/// How many rows are read between looks at the progress bar.
const SLICE: u64 = 16_384;

/// What a log's header does not make plain.
#[derive(clap::Args, Debug, Default)]
#[command(next_help_heading = "A log's columns, where they do not have their usual names")]
pub struct LogFlags {
    /// The column of states, or several with commas between them
    #[arg(long, value_name = "NAME")]
    state_column: Vec<String>,
    /// The column of actions
    #[arg(long, value_name = "NAME")]
    action_column: Option<String>,
    /// The column of rewards
    #[arg(long, value_name = "NAME")]
    reward_column: Option<String>,
    /// The column of next states, or as many as the state has
    #[arg(long, value_name = "NAME")]
    next_state_column: Vec<String>,
    /// Take each row's next state from the row after it in its episode. This says what the last one does
    #[arg(long, value_name = "WHAT", ignore_case = true, conflicts_with = "next_state_column")]
    last_row: Option<LastRow>,
    /// With --last-row: time runs from the bottom of the file to its top
    #[arg(long, requires = "last_row")]
    newest_first: bool,
    /// The column that says which episode a row belongs to: its game, patient or machine
    #[arg(long, value_name = "NAME")]
    episode_column: Option<String>,
    /// The column that marks where an episode truly ends
    #[arg(long, value_name = "NAME")]
    ended_column: Option<String>,
    /// The decimal mark, for a reward such as 1,234 where the file does not show it
    #[arg(long, value_name = "MARK", ignore_case = true)]
    decimal: Option<Decimal>,
}

impl LogFlags {
    /// The whole log at `path`, and what became of its rows.
    pub fn read(&self, path: &Path) -> Result<(Account, Log), Failure> {
        let mut reader = self.open(path, Log::default())?;
        read_all(&mut reader, path, |_| {})?;
        Ok((reader.account(), reader.log))
    }

    /// Begins to read the file at `path`, or standard input for `-`, into `log`.
    pub fn open(&self, path: &Path, log: Log) -> Result<Reader, FileError> {
        let columns = Columns {
            state: self.state_column.clone(),
            action: self.action_column.clone(),
            reward: self.reward_column.clone(),
            next: self.next_state_column.clone(),
            episode: self.episode_column.clone(),
            ended: self.ended_column.clone(),
            decimal: self.decimal,
            last_row: self.last_row,
            newest_first: self.newest_first,
        };
        if path == "-" {
            return Reader::new("standard input", io::stdin(), &columns, log);
        }
        let name = path.to_string_lossy();
        let file = File::open(path).map_err(|error| FileError::new(&name, format!("cannot be read: {error}")))?;
        Reader::new(&name, file, &columns, log)
    }
}

/// Reads the rest of the file at `path`, and hands the log to `between` whenever it has more whole rows.
pub fn read_all(reader: &mut Reader, path: &Path, mut between: impl FnMut(&mut Log)) -> Result<(), FileError> {
    // A pipe has no length to measure progress by.
    let length = path.metadata().map_or(0, |found| found.len());
    let bar = (length > 0).then(|| output::progress(length, "reading"));
    loop {
        let finished = reader.advance(SLICE)?;
        if finished || !reader.looks_ahead() {
            between(&mut reader.log);
        }
        bar.iter().for_each(|bar| bar.set_position(reader.bytes()));
        if finished {
            return Ok(());
        }
    }
}
