//! A table of present states, which is written out again with a recommendation beside each row.

use std::io::{self, Read, Write};

use csv::StringRecord;

use super::{
    Decimal, Dialect, Features, LastRow, LogError, MAX_ROWS, Options, Proposal, Remedy, Role, RowOrder, Separator,
    cells::{is_number, yes_or_no},
    error::Fault,
    features::{BETWEEN_FRAMES, BLANK_FRAME},
    prediction::Prediction,
    reader::Records,
    sorting::{self, TimeColumn},
    spelling::Spellings,
    workbook,
};
use crate::{
    files::spreadsheet::{inert, mark_encoding},
    learn::replay::{Coding, Labels, Log, Row},
    words::{count, quoted},
};

/// The columns that are added.
const ADDED: [&str; 6] = ["recommendation", "value", "count", "margin", "clear", "note"];

/// How an agent's states are made from rows.
pub struct Layout<'a> {
    /// The columns of the log that it learned from.
    pub coding: &'a Coding,
    /// The features of one frame.
    pub features: Features,
    /// How many of an episode's latest rows make a state.
    pub frames: usize,
}

/// The rows of a file, and the state of each.
pub struct Table {
    /// The label of each different state.
    pub states: Labels,
    /// What was assumed about the order of the rows.
    pub remark: Option<&'static str>,
    dialect: Dialect,
    /// Each row's cells, and its number among `states` or why it has none.
    rows: Vec<(StringRecord, Result<u32, String>)>,
}

impl Table {
    /// Reads the file called `name`. It needs no actions or rewards, and its columns are found by the agent's names.
    pub fn read(
        name: &str,
        mut source: impl Read + Send + Sync + 'static,
        options: &Options,
        layout: &Layout,
    ) -> Result<Self, LogError> {
        let mut proposal = propose(name, &mut source, options, layout)?;
        let in_file = |fault: Fault| fault.in_file(name);
        let mut dialect = proposal.dialect.clone();
        let columns = &layout.features.columns;
        if dialect.columns[Role::State].len() > 1 {
            dialect.order_state_as(columns).map_err(in_file)?;
        }
        dialect.decimal = dialect.decimal.or_else(|| proposal.decimal_in(&dialect.columns[Role::State]));
        let mut records = Records::new(&mut proposal, source, false).map_err(in_file)?;
        let (mut table, mut lines) = (Self { states: Labels::default(), remark: None, dialect, rows: vec![] }, vec![]);
        while records.advance().map_err(in_file)? {
            if records.repeats_header() {
                continue;
            }
            if lines.len() >= MAX_ROWS {
                let cause = format!("the table passes the limit of {} rows: split it", count(MAX_ROWS as u64));
                return Err(in_file(Fault::new(cause, &[])));
            }
            records.check_width(&table.dialect).map_err(in_file)?;
            let state = table.label(&records.record, &layout.features).map(|label| table.states.number(&label));
            table.rows.push((records.record.clone(), state));
            lines.push(records.line() as u32);
        }
        if layout.frames > 1 {
            table.stack(layout, options, &lines).map_err(in_file)?;
        }
        Ok(table)
    }

    /// The label of one frame, or why `record` has none.
    fn label(&self, record: &StringRecord, features: &Features) -> Result<String, String> {
        let (dialect, places) = (&self.dialect, &self.dialect.columns[Role::State]);
        if let Some(&place) = places.iter().find(|&&place| record[place].is_empty()) {
            return Err(format!("no {}", dialect.names[place]));
        }
        // One column may hold whole labels, as an export's does.
        if places.len() < features.columns.len() {
            return Ok(record[places[0]].to_owned());
        }
        let values =
            places.iter().zip(&features.columns).map(|(&place, column)| match (&record[place], &column.bins) {
                (cell, Some(bins)) if !bins.labels().iter().any(|label| label == cell) => {
                    let refuse = |fault: Fault| format!("{} {}", dialect.names[place], fault.cause);
                    dialect.numbers().finite(cell).map(|number| bins.label(number)).map_err(refuse)
                }
                (cell, _) => Ok(cell),
            });
        Ok(features.label(&values.collect::<Result<Vec<_>, _>>()?))
    }

    /// Makes each row's state its own and those of the rows before it in its episode. The rows stand on these `lines`.
    fn stack(&mut self, layout: &Layout, options: &Options, lines: &[u32]) -> Result<(), Fault> {
        self.check_order(layout, options)?;
        let (log, places, restarts) = self.order(options, lines)?;
        let frames = std::mem::take(&mut self.states);
        let mut latest = vec![Vec::new(); log.rows.iter().map(|row| row.episode as usize + 1).max().unwrap_or(0)];
        for place in places {
            let (row, state) = (log.rows[place as usize], &mut self.rows[place as usize].1);
            let trail: &mut Vec<Option<&str>> = &mut latest[row.episode as usize];
            if trail.is_empty() || restarts.binary_search(&place).is_ok() {
                *trail = vec![Some(BLANK_FRAME); layout.frames];
            }
            trail.remove(0);
            trail.push(state.as_ref().ok().map(|&frame| frames.get(frame)));
            if state.is_ok() {
                let stack = trail.iter().copied().collect::<Option<Vec<_>>>().ok_or("an earlier row has no state");
                *state = stack.map(|stack| self.states.number(&stack.join(BETWEEN_FRAMES))).map_err(str::to_owned);
            }
            if row.ended {
                trail.clear();
            }
        }
        Ok(())
    }

    /// Refuses a table that shows less of its episodes and their order than the agent's own log did, or nothing at all.
    fn check_order(&mut self, Layout { coding, frames, .. }: &Layout, options: &Options) -> Result<(), Fault> {
        let has = |role: Role| self.dialect.column(role).is_some();
        let roles = [
            (Role::Episode, coding.episode.is_some() || !has(Role::Time), "which rows belong together"),
            (Role::Time, !coding.time.is_empty() || !has(Role::Episode), "the order of the rows"),
        ];
        for (role, is_needed, what) in roles {
            if is_needed && !has(role) && options.columns[role].is_none() {
                let cause =
                    format!("this agent's state is an episode's latest {frames} rows, and no column says {what}");
                return Err(Fault::new(cause, &[Remedy::Column(role), Remedy::NoColumn(role)]));
            }
        }
        self.remark = (!has(Role::Time)).then_some("No column gives the time, so file order is assumed");
        Ok(())
    }

    /// Each row's episode and whether it is that episode's last, the rows in order, and those at which time starts again.
    fn order(&self, options: &Options, lines: &[u32]) -> Result<(Log, Vec<u32>, Vec<u32>), Fault> {
        let dialect = &self.dialect;
        let mut log = Log { has_episodes: dialect.column(Role::Episode).is_some(), ..Log::default() };
        let (mut episodes, mut episode) = (Labels::default(), 0);
        let mut spellings = Spellings::new(&mut episodes, dialect.decimal.unwrap_or(Decimal::Point), false);
        let mut times = Vec::from_iter(dialect.columns[Role::Time].iter().map(|_| TimeColumn::default()));
        for ((record, _), &line) in self.rows.iter().zip(lines) {
            let cell = |role: Role| dialect.column(role).map(|place| &record[place]).filter(|cell| !cell.is_empty());
            episode = cell(Role::Episode).map_or(episode, |label| spellings.number(&mut episodes, label));
            let ended =
                [Role::Ended, Role::CutShort].into_iter().any(|role| cell(role).and_then(yes_or_no) == Some(true));
            log.rows.push(Row { episode, ended, ..Row::default() });
            for (column, &place) in times.iter_mut().zip(&dialect.columns[Role::Time]) {
                let pushed = column.push(&record[place], dialect.numbers(), options.date_order);
                pushed.map_err(|fault| fault.in_cell(line as usize, place, dialect, &record[place]))?;
            }
        }
        let places = Vec::from_iter(0..lines.len() as u32);
        if times.is_empty() {
            return Ok((log, places, Vec::new()));
        }
        let sorted = sorting::by_time(&log, &times, &places, lines)?;
        if sorted.has_ties && sorted.order != RowOrder::OldestFirst {
            let cause =
                format!("rows have the same {}, so their order is unknown", quoted(&dialect.names_of(Role::Time)));
            return Err(Fault::new(cause, &[Remedy::Column(Role::Time), Remedy::NoColumn(Role::Time)]));
        }
        Ok((log, sorted.places, sorted.restarts))
    }

    /// How many rows there are, and how many get an action from `predictions`, which has one for each of the states.
    pub fn tally(&self, predictions: &[Prediction]) -> (u64, u64) {
        let has_action = |state: &u32| predictions[*state as usize].action.is_some();
        (self.rows.len() as u64, self.rows.iter().filter(|row| row.1.as_ref().is_ok_and(has_action)).count() as u64)
    }

    /// Writes the rows as CSV, with their own separator and decimal mark, and beside each its one of `predictions`.
    pub fn write(&self, sink: &mut dyn Write, predictions: &[Prediction]) -> io::Result<()> {
        let Dialect { names, separator, sheet, .. } = &self.dialect;
        let separator = if sheet.is_some() || *separator == Separator::Space { Separator::Comma } else { *separator };
        let numbers = self.dialect.numbers();
        let mark =
            if sheet.is_none() && numbers.decimal.unwrap_or(numbers.usual) == Decimal::Comma { "," } else { "." };
        let number = |number: Option<f64>| number.map_or(String::new(), |it| it.to_string().replace('.', mark));
        let beside = Vec::from_iter(predictions.iter().map(|it| {
            let action = it.action.unwrap_or_default().to_owned();
            let clear = it.clear.map_or(String::new(), |clear| clear.to_string());
            [action, number(it.value), it.count.to_string(), number(it.margin), clear, it.remark()]
        }));
        let texts =
            self.rows.iter().map(|row| row.0.as_slice()).chain(beside.iter().flatten().chain(names).map(|it| &**it));
        mark_encoding(sink, texts)?;

        let mut writer = csv::WriterBuilder::new().delimiter(separator as u8).from_writer(sink);
        let width = self.rows.iter().map(|row| row.0.len()).fold(names.len(), usize::max);
        let mut write = |own: &StringRecord, added: &[String]| {
            let own = own.iter().map(|cell| if sheet.is_some() { workbook::shown(cell) } else { cell });
            for cell in own.chain(std::iter::repeat("")).take(width).chain(added.iter().map(|cell| &**cell)) {
                let safe = inert(cell);
                // A spreadsheet reads `-5,00 €` as the number that it is.
                writer.write_field(if safe != cell && is_number(cell) { cell } else { &safe })?;
            }
            writer.write_record(None::<&[u8]>)
        };
        let unused = |name: &str| {
            let spelled = (1..).map(|copy| if copy == 1 { name.to_owned() } else { format!("{name}_{copy}") });
            spelled.into_iter().find(|name| !names.iter().any(|own| own.eq_ignore_ascii_case(name))).unwrap_or_default()
        };
        write(&names.iter().collect(), &ADDED.map(unused))?;
        let mut lacking = ADDED.map(|_| String::new());
        for (record, state) in &self.rows {
            if let Err(cause) = state {
                lacking[ADDED.len() - 1].clone_from(cause);
            }
            write(record, state.as_ref().map_or(&lacking, |&state| &beside[state as usize]))?;
        }
        writer.flush()
    }
}

/// The dialect of a table, with the agent's own columns wherever `options` name none and the table has them.
fn propose(name: &str, source: impl Read, options: &Options, layout: &Layout) -> Result<Proposal, LogError> {
    let mut options = Options { last_row: Some(LastRow::Cut), ..options.clone() };
    let sequence = [Role::Episode, Role::Time, Role::Ended, Role::CutShort];
    for role in Role::ALL.into_iter().filter(|role| *role != Role::State) {
        if layout.frames == 1 || !sequence.contains(&role) {
            options.columns[role] = Some(Vec::new());
        }
    }
    let coding = Coding { state: layout.features.columns.clone(), action: None, ..layout.coding.clone() };
    let proposal = Dialect::propose_like(name, source, &options, &coding)?;
    proposal.fault.clone().map_or(Ok(proposal), Err)
}

/// Whether `header` is the first line of a file that [`Table::write`] made.
pub fn is_header(header: &str) -> bool {
    let last = header.rsplit([',', ';', '\t', '|']).map(|name| name.split('_').next().unwrap_or(name));
    last.take(ADDED.len()).eq(ADDED.into_iter().rev())
}
