//! How a log is written: all that a reader must know before the first row.

use std::{collections::HashSet, io::Read};

use csv::StringRecord;

use super::{
    ByRole, Decimal, LogError, Options, PROPOSED_BINS, Remedy, Role, Separator, Workbook,
    cells::{Numbers, is_number, yes_or_no},
    error::Fault,
    header::{self, Start, records},
    roles::{self, Assignment},
    times, workbook,
};
use crate::{
    files::text::valid_prefix,
    learn::replay::{Bins, Coding, Column},
    words::quoted,
};

/// How much of the file a dialect is proposed from.
pub(super) const OPENING: u64 = 128 * 1024;
pub(super) const NOT_TEXT: &str = "this is not UTF-8 text: unpack it if it is compressed, or save it as “CSV UTF-8”";

/// How a log is written.
#[derive(Clone, Debug, PartialEq)]
pub struct Dialect {
    /// The sheet, if the file is a workbook.
    pub sheet: Option<String>,
    /// What parts the cells.
    pub separator: Separator,
    /// The line on which the table starts, counted from 1. What stands above it is a title.
    pub first_line: usize,
    /// Whether that line is a header.
    pub has_header: bool,
    /// A name for each cell of a row. Without a header, these are the positions from 1.
    pub names: Vec<String>,
    /// The columns of each role, counted from 0.
    pub columns: ByRole<Vec<usize>>,
    /// The decimal mark, if it was named or the rewards show it.
    pub decimal: Option<Decimal>,
    /// Whether spaces around a cell are padding, and not part of its label.
    pub trims: bool,
}

/// The likeliest dialect of a file, which a person can correct through [`Options`].
#[derive(Clone, Debug)]
pub struct Proposal {
    /// The dialect, as far as it could be made out.
    pub dialect: Dialect,
    /// What keeps it from being used, such as a role that has no column.
    pub fault: Option<LogError>,
    /// The first rows, to show beside it.
    pub sample: Vec<Vec<String>>,
    /// The file, if it is a workbook. Its own [`propose`](Workbook::propose) is quick, and it lists its sheets.
    pub workbook: Option<Workbook>,
    /// The rows of the opening.
    pub(super) rows: Vec<StringRecord>,
    /// What was read of the file, from the table's first line on.
    pub(super) opening: Vec<u8>,
}

impl Proposal {
    /// Whether the first rows have mostly numbers at this `place`, so that it could be put in bins.
    pub fn holds_numbers(&self, place: usize) -> bool {
        let first = &self.rows[..self.rows.len().min(10)];
        2 * cells(first, &[place]).filter(|cell| is_number(cell)).count() > first.len()
    }

    /// Bins that suit the first rows at this `place`, for a person to start from.
    pub fn first_bins(&self, place: usize) -> Bins {
        let numbers = self.dialect.numbers();
        Bins::by_count(cells(&self.rows, &[place]).filter_map(|cell| numbers.read(cell)), PROPOSED_BINS)
    }

    /// The decimal mark that the first rows show at these `places`.
    pub(super) fn decimal_in(&self, places: &[usize]) -> Option<Decimal> {
        decimal_in(&self.rows, places, self.dialect.sheet.is_some())
    }
}

impl Dialect {
    /// Reads the opening of the file called `name`, and fills in what `options` leave out.
    pub fn propose(name: &str, source: impl Read, options: &Options) -> Result<Proposal, LogError> {
        Self::propose_like(name, source, options, &Coding::default())
    }

    /// The same, for a file that may well have the columns of an agent's `coding`.
    pub(super) fn propose_like(
        name: &str,
        mut source: impl Read,
        options: &Options,
        coding: &Coding,
    ) -> Result<Proposal, LogError> {
        let refuse = |cause: String| Fault::new(cause, &[]).in_file(name);
        let mut opening = Vec::new();
        let read = source.by_ref().take(OPENING).read_to_end(&mut opening);
        let is_whole = (read.map_err(|error| refuse(format!("cannot be read: {error}")))? as u64) < OPENING;
        let workbook =
            Workbook::opens_with(&opening).then(|| Workbook::read(name, opening.chain(source))).transpose()?;
        if workbook.is_none() && options.sheet.is_some() {
            return Err(refuse("this is no workbook, so it has no sheet to choose".to_owned()));
        }
        let propose = |options: &Options| match &workbook {
            Some(workbook) => workbook.propose(options),
            None => Self::of_opening(name, opening.clone(), is_whole, None, options),
        };
        let mut best = (options.clone(), propose(options));
        let names = |columns: &[Column]| Vec::from_iter(columns.iter().map(|column| column.name.clone()));
        let known = [
            (Role::State, names(&coding.state)),
            (Role::Action, names(coding.action.as_slice())),
            (Role::Episode, Vec::from_iter(coding.episode.clone())),
            (Role::Time, coding.time.clone()),
        ];
        for (role, names) in known.into_iter().filter(|it| options.columns[it.0].is_none() && !it.1.is_empty()) {
            let (mut options, wanted) = (best.0.clone(), names.len());
            options.columns[role] = Some(names);
            let proposal = propose(&options);
            // A file with no state under either name is best told which columns the agent expects.
            let found =
                |proposal: &Result<Proposal, _>| proposal.as_ref().map_or(0, |it| it.dialect.columns[role].len());
            if found(&proposal) == wanted || (role == Role::State && found(&best.1) == 0) {
                best = (options, proposal);
            }
        }
        best.1
    }

    /// The dialect of text that begins with `opening`, which `is_whole` if it stops at the end of a row.
    pub(super) fn of_opening(
        name: &str,
        mut opening: Vec<u8>,
        is_whole: bool,
        sheet: Option<&str>,
        options: &Options,
    ) -> Result<Proposal, LogError> {
        const SHOWN: usize = 4;
        let refuse = |cause: String, remedies: &[Remedy]| Fault::new(cause, remedies).in_file(name);
        let text = valid_prefix(&opening);
        // Unless it is the whole file it may stop inside a character, which leaves up to three bytes over.
        let is_text = opening.len() - text.len() <= if is_whole { 0 } else { 3 };

        let start = header::find(text, options).ok_or_else(|| match options.header_line {
            _ if !is_text => refuse(NOT_TEXT.to_owned(), &[]),
            Some(line @ 1..) => refuse(format!("there is no header on line {line}"), &[Remedy::HeaderLine]),
            _ => refuse("the file is empty".to_owned(), &[]),
        })?;
        let end = if is_whole { None } else { text.rfind(['\n', '\r']).filter(|&end| end > start.line.offset) };
        let table = &text[start.line.offset..end.unwrap_or(text.len())];
        let rows = |trims: bool| {
            let filled = records(table, start.separator, trims).filter(|row| !row.as_slice().trim().is_empty());
            Vec::from_iter(filled.skip(usize::from(start.is_header)))
        };

        let (sample, names) = (rows(true), start.line.cells(start.separator));
        let names = match sheet {
            _ if !start.is_header => positions(names.len()),
            None => aligned(names, start, &sample, table),
            Some(_) => names,
        };
        let found = Assignment::new(&names, options, true);
        if found.fault.is_some() && !is_text {
            return Err(refuse(NOT_TEXT.to_owned(), &[]));
        }
        let fault = found.fault.clone().map(|fault| explain(fault, &found, start, &names).in_file(name));
        let mut columns = found.columns.clone();
        if options.columns[Role::Time].is_none() {
            columns[Role::Time] = time_columns(&found, &sample);
        }
        if options.columns[Role::CutShort].is_none() {
            columns[Role::CutShort].retain(|&place| cells(&sample, &[place]).all(|cell| yes_or_no(cell).is_some()));
        }
        let dialect = Self {
            sheet: sheet.map(str::to_owned),
            separator: start.separator,
            first_line: start.line.number,
            has_header: start.is_header,
            decimal: options.decimal.or_else(|| decimal_in(&sample, &columns[Role::Reward], sheet.is_some())),
            trims: start.separator == Separator::Space || !table.contains(' ') || !has_boards(&columns, &sample, rows),
            names,
            columns,
        };
        let shown = |row: &StringRecord| row.iter().map(|cell| workbook::shown(cell).to_owned()).collect();
        let (shown, offset) = (sample.iter().take(SHOWN).map(shown).collect(), start.line.offset);
        Ok(Proposal { dialect, fault, sample: shown, workbook: None, rows: sample, opening: opening.split_off(offset) })
    }

    /// The names of the columns of `role`, with commas between them.
    pub fn names_of(&self, role: Role) -> String {
        Vec::from_iter(self.columns[role].iter().map(|&place| &*self.names[place])).join(", ")
    }

    /// Puts the state's columns, and the next state's with them, in the order of an agent's `own`.
    pub(super) fn order_state_as(&mut self, own: &[Column]) -> Result<(), Fault> {
        let names = Vec::from_iter(self.columns[Role::State].iter().map(|&place| self.names[place].clone()));
        // One column alone needs no name in a label, so it may be called anything.
        let find =
            |column: &Column| roles::called(&names, &column.name).first().copied().or((own.len() == 1).then_some(0));
        let Some(order) = own.iter().map(find).collect::<Option<Vec<_>>>().filter(|_| own.len() == names.len()) else {
            let own = Vec::from_iter(own.iter().map(|column| &*column.name)).join(", ");
            let cause = format!("the agent's state is {}, and here it is {}", quoted(&own), quoted(&names.join(", ")));
            return Err(Fault::new(cause, &[Remedy::Column(Role::State)]));
        };
        for role in [Role::State, Role::Next] {
            self.columns[role] = order.iter().filter_map(|&index| self.columns[role].get(index).copied()).collect();
        }
        Ok(())
    }

    /// The column of a `role` that takes only one.
    #[inline]
    pub(super) fn column(&self, role: Role) -> Option<usize> {
        self.columns[role].first().copied()
    }

    pub(super) fn numbers(&self) -> Numbers {
        let usual = if self.separator == Separator::Semicolon { Decimal::Comma } else { Decimal::Point };
        Numbers { decimal: self.decimal, usual }
    }
}

/// The decimal mark that `rows` show at these `places`. In a sheet a point shows nothing about the cells that are text,
/// because every true number has one.
fn decimal_in(rows: &[StringRecord], places: &[usize], is_sheet: bool) -> Option<Decimal> {
    cells(rows, places).filter_map(Decimal::shown_by).find(|&mark| !is_sheet || mark == Decimal::Comma)
}

fn positions(width: usize) -> Vec<String> {
    (1..=width).map(|position| position.to_string()).collect()
}

/// The cells of `rows` at these `places`.
fn cells<'a>(rows: &'a [StringRecord], places: &[usize]) -> impl Iterator<Item = &'a str> {
    rows.iter().flat_map(|row| places.iter().filter_map(|&place| row.get(place)))
}

/// The `names` of a header, each over its own column of `rows`. NumPy puts `# ` before the header, and R's
/// `write.table` puts a name before each row.
fn aligned(mut names: Vec<String>, start: Start, rows: &[StringRecord], table: &str) -> Vec<String> {
    let is_narrower = rows.first().is_some_and(|row| row.len() < names.len());
    match names.first().and_then(|first| first.strip_prefix('#')) {
        Some("") if is_narrower => drop(names.remove(0)),
        Some(rest) if rest.starts_with(' ') => names[0] = rest.trim().to_owned(),
        _ => {}
    }
    // Unquoted numbers before commas could as well be states, in rows that a decimal comma has made too long.
    let is_quoted = header::lines(table).nth(1).is_some_and(|line| line.text.starts_with('"'));
    let mut row_names = HashSet::new();
    let is_named = |row: &StringRecord| {
        let is_name = is_quoted || (start.separator != Separator::Comma && is_number(&row[0]));
        is_name && row.len() == names.len() + 1 && !row[names.len()].is_empty() && row_names.insert(row[0].to_owned())
    };
    if !rows.is_empty() && rows.iter().all(is_named) {
        names.insert(0, String::new());
    }
    names
}

/// The first set of columns with the usual names that holds times, and not words such as `welding` or `Monday`.
fn time_columns(found: &Assignment, rows: &[StringRecord]) -> Vec<usize> {
    let holds_times = |place: usize| cells(rows, &[place]).take(10).any(times::could_be_time);
    let mut candidates = found.time_candidates();
    candidates.iter_mut().for_each(|places| places.retain(|&place| holds_times(place)));
    candidates.into_iter().find(|places| !places.is_empty()).unwrap_or_default()
}

/// Whether the states are boards whose empty cells are spaces. Those have one length as written, but not once trimmed.
fn has_boards(
    columns: &ByRole<Vec<usize>>,
    trimmed: &[StringRecord],
    rows: impl Fn(bool) -> Vec<StringRecord>,
) -> bool {
    let states = [&columns[Role::State][..], &columns[Role::Next]].concat();
    let lengths = |rows: &[StringRecord]| cells(rows, &states).map(str::len).collect::<HashSet<_>>().len();
    lengths(trimmed) > 1 && {
        let (written, actions) = (rows(false), &columns[Role::Action]);
        lengths(&written) == 1 && cells(&written, actions).eq(cells(trimmed, actions))
    }
}

/// The `fault` of the columns that were `found`, with what the file does have.
fn explain(fault: Fault, found: &Assignment, start: Start, names: &[String]) -> Fault {
    let listed = Vec::from_iter(names.iter().filter(|name| !name.is_empty()).take(20).map(|it| quoted(it))).join(", ");
    let lacking = [Role::State, Role::Action, Role::Reward].into_iter().filter(|&role| found.columns[role].is_empty());
    let mut remedies = Vec::from_iter(lacking.map(Remedy::Column));
    remedies.retain(|remedy| !fault.remedies.contains(remedy));
    let remedies =
        [&fault.remedies[..], &remedies, if found.found() < 2 { &[Remedy::HeaderLine] } else { &[] }].concat();
    let cause = if start.is_header {
        format!("{}. The header has {listed}", fault.cause)
    } else {
        format!("{}. No line names the columns, so they go by their positions, 1 to {}", fault.cause, names.len())
    };
    Fault::new(cause, &remedies).at(start.line.number, 1)
}
