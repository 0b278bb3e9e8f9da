//! The flags that say how a log is written, and reading it under a progress bar.

use std::{
    fs::File,
    io::{self, Read},
    path::Path,
};

use crate::{
    cli::{failure::Failure, host, interrupt, output},
    files::{
        FileError, disk,
        log::{
            Account, Binning, DateOrder, Decimal, Dialect, LastRow, LogError, Lookalikes, Options, Reader, Role,
            Separator, TimeLimit, Totals,
            table::{StateFormat, Table},
        },
    },
    learn::replay::Log,
};

/// How many rows are read between looks at the progress bar.
const SLICE: u64 = 16_384;

/// How to read a log.
#[derive(clap::Args, Debug, Default)]
#[command(next_help_heading = "A log's columns: a name, a position from 1, or `none`")]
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
    /// The column that says which episode a row belongs to: its game, patient or machine
    #[arg(long, value_name = "NAME")]
    episode_column: Option<String>,
    /// The column of steps, dates or times that gives the order, or several, such as Year,Week
    #[arg(long, value_name = "NAME")]
    time_column: Vec<String>,
    /// The column that marks where an episode truly ends
    #[arg(long, value_name = "NAME")]
    ended_column: Option<String>,
    /// The column that marks where an episode ran out of time
    #[arg(long, value_name = "NAME")]
    cut_short_column: Option<String>,
    /// An unused column that was filled in after the action, so that it is no confounder and no repair
    #[arg(long, value_name = "NAME", value_delimiter = ',')]
    ignore_column: Vec<String>,
    /// Put a column of the state or the action in N bins of equal rows, or in bins with these edges, or `none`
    #[arg(long, value_name = "COLUMN=N|COLUMN=EDGE:EDGE…", value_parser = bins)]
    bins: Vec<NamedBins>,
    #[command(flatten)]
    reading: Reading,
}

/// What one `--bins` says, which may be a list with commas.
#[derive(Clone, Debug)]
struct NamedBins(Vec<(String, Binning)>);

/// The columns of a table of present states.
#[derive(clap::Args)]
#[command(next_help_heading = "How --table is read, where neither the file nor the agent shows it")]
#[group(multiple = true, requires = "table")]
pub struct TableFlags {
    /// The column of states, or several with commas between them
    #[arg(long, value_name = "NAME")]
    state_column: Vec<String>,
    /// For an agent whose memory follows actions: the column of those taken
    #[arg(long, value_name = "NAME")]
    action_column: Option<String>,
    /// For an agent whose memory follows rewards: the column of those paid
    #[arg(long, value_name = "NAME")]
    reward_column: Option<String>,
    /// For an agent with frames or a memory: the column that says which episode a row belongs to, or `none`
    #[arg(long, value_name = "NAME")]
    episode_column: Option<String>,
    /// For an agent with frames or a memory: the column that gives the order, or `none` for that of the file
    #[arg(long, value_name = "NAME")]
    time_column: Vec<String>,
}

/// How the cells of a log or a table are written.
#[derive(clap::Args, Debug, Default)]
pub struct FormatFlags {
    /// The sheet of a workbook [default: the only one that has the columns needed]
    #[arg(long, value_name = "NAME")]
    sheet: Option<String>,
    /// The line that the header is on, or 0 if there is none
    #[arg(long, value_name = "N")]
    header_line: Option<usize>,
    /// What parts the cells
    #[arg(long, value_name = "WHAT", ignore_case = true)]
    separator: Option<Separator>,
    /// The decimal mark, for a number such as 1,234
    #[arg(long, value_name = "MARK", ignore_case = true)]
    decimal: Option<Decimal>,
    /// How to read a date such as 01/02/2024
    #[arg(long, value_name = "ORDER", ignore_case = true)]
    date_order: Option<DateOrder>,
}

impl FormatFlags {
    /// Options with this format, and with the columns that are `named` for some roles.
    fn options(&self, named: &[(Role, &[String])]) -> Options {
        let Self { header_line, separator, decimal, date_order, .. } = *self;
        let mut options =
            Options { sheet: self.sheet.clone(), header_line, separator, decimal, date_order, ..Options::default() };
        for &(role, names) in named {
            options.columns[role] = (!names.is_empty()).then(|| names.to_vec());
        }
        options
    }
}

impl TableFlags {
    /// The table at `path`, in this `format`, for an agent with this `state_format`.
    pub fn read(&self, path: &Path, format: &FormatFlags, state_format: &StateFormat) -> Result<Table, LogError> {
        let options = format.options(&[
            (Role::State, &self.state_column),
            (Role::Action, self.action_column.as_slice()),
            (Role::Reward, self.reward_column.as_slice()),
            (Role::Episode, self.episode_column.as_slice()),
            (Role::Time, &self.time_column),
        ]);
        Table::read(&disk::input_name(path), source(path)?, &options, state_format)
    }
}

#[derive(clap::Args, Debug, Default)]
#[command(next_help_heading = "How a log is read, where the file does not show it")]
struct Reading {
    /// Take each row's next state from the row after it in its episode. This says what the last one does
    #[arg(long, value_name = "WHAT", ignore_case = true)]
    last_row: Option<LastRow>,
    /// With --last-row: time runs from the bottom of the file to its top
    #[arg(long, requires = "last_row")]
    newest_first: bool,
    /// The step on which an episode that is marked as ended only ran out of time, or `none`
    #[arg(long, value_name = "STEP", value_parser = time_limit)]
    time_limit: Option<TimeLimit>,
    /// What to do with labels that differ only in letter case or a full stop
    #[arg(long, value_name = "WHAT", ignore_case = true)]
    lookalikes: Option<Lookalikes>,
    /// What to do with rows that look like totals
    #[arg(long, value_name = "WHAT", ignore_case = true)]
    totals: Option<Totals>,
    /// Leave out each row that lacks its state, action or reward
    #[arg(long)]
    skip_incomplete: bool,
    #[command(flatten)]
    format: FormatFlags,
}

/// Reads `a=4` or `a=4,b=1:2`. A name may itself hold a comma.
fn bins(mut text: &str) -> Result<NamedBins, String> {
    let mut found = Vec::new();
    while !text.is_empty() || found.is_empty() {
        let (name, rest) = text.split_once('=').ok_or("write COLUMN=N for so many bins, or COLUMN=2.5:4 for edges")?;
        let binning;
        (binning, text) = rest.split_once(',').filter(|it| it.1.contains('=')).unwrap_or((rest, ""));
        found.push((name.to_owned(), binning.parse()?));
    }
    Ok(NamedBins(found))
}

fn time_limit(text: &str) -> Result<TimeLimit, &'static str> {
    let step = text.parse().ok().filter(|&step| step > 0).map(TimeLimit::Step);
    step.or(text.eq_ignore_ascii_case("none").then_some(TimeLimit::None))
        .ok_or("give a step, counted from 1, or `none`")
}

impl LogFlags {
    /// The whole log at `path` as the Markov check takes it, what became of its rows, and how it was read.
    pub fn read(&self, path: &Path) -> Result<(Log, Account, Dialect), Failure> {
        let mut reader = self.read_whole(path, false)?;
        reader.log.keep_testable_rows();
        let (account, dialect) = (reader.account().keeping_testable(reader.log.rows.len()), reader.dialect().clone());
        Ok((reader.log, account, dialect))
    }

    /// Reads every row of the log at `path`, which needs no actions or rewards, with its cells if it `keeps_records`.
    pub fn read_whole(&self, path: &Path, keeps_records: bool) -> Result<Reader, Failure> {
        let mut reader = open(path, &Options { accepts_states_alone: true, ..self.options() }, Log::default())?;
        if keeps_records {
            reader.keep_records();
        }
        read_all(&mut reader, path, |_| {})?;
        Ok(reader)
    }

    pub fn options(&self) -> Options {
        let Reading { last_row, newest_first, time_limit, lookalikes, totals, skip_incomplete, .. } = self.reading;
        let options = self.reading.format.options(&[
            (Role::State, &self.state_column),
            (Role::Action, self.action_column.as_slice()),
            (Role::Reward, self.reward_column.as_slice()),
            (Role::Next, &self.next_state_column),
            (Role::Episode, self.episode_column.as_slice()),
            (Role::Time, &self.time_column),
            (Role::Ended, self.ended_column.as_slice()),
            (Role::CutShort, self.cut_short_column.as_slice()),
        ]);
        Options {
            bins: self.bins.iter().flat_map(|bins| bins.0.clone()).collect(),
            last_row,
            newest_first,
            lookalikes,
            totals,
            skips_incomplete: skip_incomplete,
            time_limit,
            ignored: self.ignore_column.clone(),
            ..options
        }
    }
}

/// Begins to read the file at `path`, or standard input for `-`, into `log`.
pub fn open(path: &Path, options: &Options, log: Log) -> Result<Reader, LogError> {
    Reader::new(&disk::input_name(path), source(path)?, options, log)
}

fn source(path: &Path) -> Result<Box<dyn Read + Send + Sync>, FileError> {
    if path == disk::STANDARD {
        return Ok(host::take_input().unwrap_or_else(|| Box::new(io::stdin())));
    }
    Ok(Box::new(File::open(path).map_err(|error| FileError::new(path.display(), format!("cannot be read: {error}")))?))
}

/// Reads the rest of the file at `path`, and hands the reader to `between` whenever it has more whole rows.
pub fn read_all(reader: &mut Reader, path: &Path, mut between: impl FnMut(&mut Reader)) -> Result<(), Failure> {
    // A pipe has no length to measure progress by.
    let length = path.metadata().map_or(0, |found| found.len());
    let bar = (length > 0).then(|| output::progress(length, "reading"));
    while !reader.advance(SLICE)? {
        interrupt::check()?;
        if !reader.holds_rows() {
            between(reader);
        }
        bar.iter().for_each(|bar| bar.set_position(reader.bytes()));
    }
    interrupt::check()
}
