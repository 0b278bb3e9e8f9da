//! Reading a log bit by bit. A row that cannot be read is refused by name.

mod binning;
mod episodes;
mod finish;
mod records;
mod row;
mod totals;

use std::io::Read;

pub use binning::PROPOSED_BINS;
use binning::Survey;
pub(super) use records::Records;
use smol_str::SmolStr;
use totals::LikelyTotal;

use super::{
    Account, Decimal, Dialect, LastRow, LogError, Lookalikes, Options, Proposal, Remedy, Role, TimeLimit, Workbook,
    ends::Ends, error::Fault, kept::KeptRows, next_states::INCOMPLETE, roles::ends_on_time_out, sorting::TimeColumn,
    spelling::Spellings, unused::Collector,
};
use crate::{
    learn::replay::{Labels, Log, MAX_LABELS, Row},
    words::count,
};

/// The most rows that are held in memory at once.
pub const MAX_ROWS: usize = 30_000_000;
/// The longest row.
pub const MAX_ROW_BYTES: u64 = 1_000_000;

/// A log that is being read.
pub struct Reader {
    /// The rows so far. A caller that uses them as they come may clear them between slices, unless it
    /// [holds them](Self::holds_rows).
    pub log: Log,
    name: String,
    options: Options,
    dialect: Dialect,
    records: Records,
    /// The columns whose edges a first reading of the file is finding, and whether there ever were any.
    surveys: Vec<Survey>,
    reads_twice: bool,
    /// Whether the log began with an agent's labels.
    is_resumed: bool,
    account: Account,
    /// Whether the column of ends marks time-outs too, as `done` does.
    ends_on_time_out: bool,
    states: Spellings,
    actions: Spellings,
    episodes: (Labels, Spellings),
    /// Whether the names of all episodes are kept, and the cells of unused columns.
    keeps_all: bool,
    unused: Vec<Collector>,
    rows_read: u32,
    /// The cells of each row, if they are to be written out again.
    kept_records: KeptRows,
    keeps_records: bool,
    /// How many episodes came before the header was last repeated, where files were joined.
    earlier_episodes: u32,
    /// The episode of the last row.
    episode: u32,
    /// The names of the episodes of the latest rows, which have no numbers yet.
    unnumbered: Vec<SmolStr>,
    /// The line of each row and its times, while rows are held until the file is finished.
    lines: Option<Vec<u32>>,
    times: Vec<TimeColumn>,
    ends: Ends,
    /// The last row, if it looks like a total.
    total: Option<LikelyTotal>,
}

impl Reader {
    /// Finds the dialect of the file called `name`, whose rows will be added to `log`.
    pub fn new(
        name: &str,
        mut source: impl Read + Send + Sync + 'static,
        options: &Options,
        log: Log,
    ) -> Result<Self, LogError> {
        Self::following(name, Dialect::propose_like(name, &mut source, options, &log.coding)?, source, options, log)
    }

    /// The same for a `workbook` that has been read already, which makes this quick.
    pub fn of_workbook(workbook: &Workbook, options: &Options, log: Log) -> Result<Self, LogError> {
        Self::following(workbook.name(), workbook.propose(options)?, std::io::empty(), options, log)
    }

    fn following(
        name: &str,
        mut proposal: Proposal,
        rest: impl Read + Send + Sync + 'static,
        options: &Options,
        mut log: Log,
    ) -> Result<Self, LogError> {
        proposal.fault.take().map_or(Ok(()), Err)?;
        let mut dialect = proposal.dialect.clone();
        let surveys = binning::set_coding(&mut log, &mut dialect, options).map_err(|fault| fault.in_file(name))?;
        let numeric = binning::numeric_places(&dialect, &log.coding, &surveys);
        dialect.decimal = dialect.decimal.or_else(|| proposal.decimal_in(&numeric));
        let has_sheets = proposal.workbook.as_ref().is_some_and(|workbook| workbook.sheet_names().len() > 1);
        let sheet = dialect.sheet.clone().filter(|_| has_sheets);
        let has = |role: Role| dialect.column(role).is_some();
        log.has_episodes = has(Role::Episode);
        let is_chained = options.chaining().is_some();
        // A log that marks its own time-outs, or whose every episode is said to end, has no hidden time limit.
        let may_hide_limit =
            has(Role::Ended) && !has(Role::CutShort) && options.last_row.is_none_or(|it| it == LastRow::Cut);
        let time_limit = options.time_limit.or((!may_hide_limit).then_some(TimeLimit::None));
        let (mark, merges) = (dialect.decimal.unwrap_or(Decimal::Point), options.lookalikes == Some(Lookalikes::Merge));
        Ok(Self {
            name: name.to_owned(),
            options: options.clone(),
            records: Records::new(&mut proposal, rest, !surveys.is_empty()).map_err(|fault| fault.in_file(name))?,
            reads_twice: !surveys.is_empty(),
            surveys,
            is_resumed: !log.states.is_empty(),
            account: Account { has_episodes: log.has_episodes, sheet, ..Account::default() },
            ends_on_time_out: dialect.column(Role::Ended).is_some_and(|place| ends_on_time_out(&dialect.names[place])),
            states: Spellings::new(&mut log.states, mark, merges),
            actions: Spellings::new(&mut log.actions, mark, merges),
            episodes: (Labels::default(), Spellings::new(&mut Labels::default(), mark, merges)),
            keeps_all: true,
            unused: Collector::for_unused(&dialect, options).map_err(|fault| fault.in_file(name))?,
            rows_read: 0,
            kept_records: KeptRows::default(),
            keeps_records: false,
            earlier_episodes: 0,
            episode: 0,
            unnumbered: Vec::new(),
            lines: (is_chained || has(Role::Time)).then(Vec::new),
            times: dialect.columns[Role::Time].iter().map(|_| TimeColumn::default()).collect(),
            ends: Ends::new(&log, time_limit),
            total: None,
            dialect,
            log,
        })
    }

    /// Spends no more memory on the names of episodes and on unused columns, for a caller that streams the rows.
    pub fn begin_streaming(&mut self) {
        self.keeps_all = self.holds_rows();
    }

    /// Keeps the cells of every row. Call it before the first is read.
    pub fn keep_records(&mut self) {
        self.keeps_records = true;
    }

    /// The cells that were kept, by the [place](Row::place) of their row.
    pub(super) fn records(&self) -> &KeptRows {
        &self.kept_records
    }

    /// Whether rows are sorted or take their next states from others, so that none is whole until the file is finished.
    pub fn holds_rows(&self) -> bool {
        self.lines.is_some()
    }

    /// How the file is read.
    pub fn dialect(&self) -> &Dialect {
        &self.dialect
    }

    /// What has become of the rows so far.
    pub fn account(&self) -> &Account {
        &self.account
    }

    /// About how many bytes of the file have been read.
    pub fn bytes(&self) -> u64 {
        self.records.bytes / (1 + u64::from(self.reads_twice))
    }

    /// Reads up to `work` more rows, and says whether the file is finished. Then it must not be called again.
    pub fn advance(&mut self, work: u64) -> Result<bool, LogError> {
        self.read(work).map_err(|fault| fault.in_file(&self.name))
    }

    /// The whole log, in one go.
    pub fn finish(mut self) -> Result<Log, LogError> {
        self.advance(u64::MAX).map(|_| self.log)
    }

    /// The log so far. All else that reading it took is freed.
    pub fn into_log(self) -> Log {
        self.log
    }

    fn read(&mut self, work: u64) -> Result<bool, Fault> {
        for _ in 0..work {
            if !self.surveys.is_empty() {
                self.survey()?;
                continue;
            }
            if !self.records.advance()? {
                return self.close().map(|()| true);
            }
            if self.is_total()? {
                continue;
            }
            if self.records.repeats_header() {
                self.restart_episodes();
                continue;
            }
            let row = self.row()?;
            self.keep(row)?;
            if self.keeps_records {
                self.kept_records.push(&self.records.record);
            }
        }
        Ok(false)
    }

    fn keep(&mut self, mut row: Row) -> Result<(), Fault> {
        if self.log.rows.len() >= MAX_ROWS {
            let streams = self.dialect.column(Role::Time).and(self.dialect.column(Role::Next));
            let limit = count(MAX_ROWS as u64);
            let cause = format!("the log passes the limit of {limit} rows: split it, and learn the parts in turn");
            return Err(Fault::new(cause, streams.map(|_| Remedy::NoColumn(Role::Time)).as_slice()));
        }
        if self.log.states.len().max(self.log.actions.len()) > MAX_LABELS {
            let limit = count(MAX_LABELS as u64);
            let cause = format!(
                "the log passes the limit of {limit} different states or actions: round them, so that they recur"
            );
            return Err(Fault::new(cause, &[Remedy::Bins]));
        }
        if let Some(lines) = &mut self.lines {
            lines.push(self.records.line() as u32);
        } else if !self.observe(&mut row) {
            return Ok(());
        }
        self.log.rows.push(row);
        Ok(())
    }

    /// Counts a `row` that has its next state, and says whether it is kept.
    #[inline]
    fn observe(&mut self, row: &mut Row) -> bool {
        if row.action == INCOMPLETE {
            self.account.incomplete += 1;
            return false;
        }
        self.ends.observe(row);
        self.account.rows += 1;
        true
    }
}
