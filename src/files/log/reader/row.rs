//! What one record of a log holds, or what is wrong with it.

use std::borrow::Cow;

use csv::StringRecord;

use super::Reader;
use crate::{
    files::log::{
        Dialect, LastRow, Remedy, Role,
        cells::yes_or_no,
        error::Fault,
        next_states::{AWAITED, CUT_SHORT, FINAL_OBSERVATION},
    },
    learn::replay::{Log, Row},
    words::{counted, quoted},
};

/// The one action of a log that has no column of them.
const NO_CHOICE: &str = "step";

impl Reader {
    pub(super) fn row(&mut self) -> Result<Row, Fault> {
        self.check_width()?;
        if let Some(place) = self.dialect.column(Role::Episode) {
            self.enter_episode(place);
        }
        let (dialect, record) = (&self.dialect, &self.records.record);
        let empty_in = |role: Role| dialect.columns[role].iter().copied().find(|&place| record[place].is_empty());
        let is_chained = matches!(self.options.last_row, Some(LastRow::Ends | LastRow::Cut));
        let is_final = is_chained
            && empty_in(Role::Action).is_some()
            && dialect.column(Role::Reward).is_none_or(|place| record[place].is_empty());
        let says = |role: Role| {
            let unclear =
                || Fault::new("is neither true nor false: write true, false, 1 or 0", &[Remedy::NoColumn(role)]);
            let says = |place: usize| yes_or_no(&record[place]).ok_or_else(|| self.in_cell(place, unclear()));
            dialect.column(role).map_or(Ok(false), says)
        };
        let reward = match dialect.column(Role::Reward).filter(|_| !is_final) {
            Some(place) => dialect.numbers().reward(&record[place]).map_err(|fault| self.in_cell(place, fault))?,
            None => 0.0,
        };
        let is_cut = says(Role::CutShort)?;
        let ended =
            (says(Role::Ended)? && !(is_cut && self.ends_on_time_out)) || self.options.last_row == Some(LastRow::Every);
        if let Some(place) = empty_in(Role::State).or(empty_in(Role::Action).filter(|_| !is_final)) {
            return Err(self.in_cell(place, Fault::new("needs a label", &[])));
        }
        let lacks_next = empty_in(Role::Next);
        if let Some(place) = lacks_next.filter(|_| !is_cut && dialect.column(Role::Ended).is_none()) {
            let cause = "needs a label, unless a column says whether the episode ends here";
            return Err(self.in_cell(place, Fault::new(cause, &[Remedy::Column(Role::Ended), Remedy::LastRow])));
        }

        let Log { states, actions, rows, .. } = &mut self.log;
        let label = label(dialect, Role::State, record);
        // A row mostly starts where the one before it stopped, and comparing is quicker than looking up.
        let chained =
            rows.last().map(|row| row.next).filter(|&before| before < CUT_SHORT && states.get(before) == label);
        let state = chained.unwrap_or_else(|| self.states.number(states, &label));
        let next = match dialect.column(Role::Next) {
            _ if is_chained && is_cut => CUT_SHORT,
            _ if is_chained => AWAITED,
            Some(_) if lacks_next.is_none() => self.states.number(states, &self::label(dialect, Role::Next, record)),
            _ => states.number(""),
        };
        let action = dialect.column(Role::Action).map_or(NO_CHOICE, |place| &record[place]);
        let action = if is_final { FINAL_OBSERVATION } else { self.actions.number(actions, action) };
        self.read_times()?;
        if self.keeps_all {
            let numbers = self.dialect.numbers();
            self.unused.retain_mut(|column| column.push(&self.records.record, numbers));
        }
        self.rows_read = self.rows_read.saturating_add(1);
        Ok(Row { state, action, reward, next, episode: self.episode, ended, place: self.rows_read - 1 })
    }

    fn read_times(&mut self) -> Result<(), Fault> {
        for index in 0..self.times.len() {
            let place = self.dialect.columns[Role::Time][index];
            let cell = &self.records.record[place];
            if let Err(fault) = self.times[index].push(cell, self.dialect.numbers(), self.options.date_order) {
                return self.give_up_times(self.in_cell(place, fault));
            }
        }
        Ok(())
    }

    /// Goes on without the times, if they were only proposed and the rows name their own next states.
    pub(super) fn give_up_times(&mut self, fault: Fault) -> Result<(), Fault> {
        let is_chained = matches!(self.options.last_row, Some(LastRow::Ends | LastRow::Cut));
        if is_chained || self.options.columns[Role::Time].is_some() {
            return Err(fault);
        }
        self.times.clear();
        self.dialect.columns[Role::Time].clear();
        Ok(())
    }

    /// Empty cells at the end of a row or of the header are a spreadsheet's doing, and do not count.
    fn check_width(&self) -> Result<(), Fault> {
        let (names, record) = (&self.dialect.names, &self.records.record);
        let (width, wanted) = (record.len(), names.len());
        let is_used = |place: usize| Role::ALL.iter().any(|&role| self.dialect.columns[role].contains(&place));
        let is_spare = |place: usize| names[place].is_empty() && !is_used(place);
        if width == wanted || (record.iter().skip(wanted).all(str::is_empty) && (width..wanted).all(is_spare)) {
            return Ok(());
        }
        let advice = if width > wanted { ": put quotes around a cell that holds the separator" } else { "" };
        let (line, cells) = (self.records.line(), counted(width as u64, "cell"));
        let cause = format!("row {line} has {cells}, where the header calls for {wanted}{advice}");
        Err(Fault::new(cause, &[]).at(line, width.min(wanted) + 1))
    }

    /// A `fault` whose cause says what is wrong with the cell at `place`.
    fn in_cell(&self, place: usize, fault: Fault) -> Fault {
        let (line, cell) = (self.records.line(), &self.records.record[place]);
        let value = if cell.is_empty() { "the empty cell".to_owned() } else { quoted(cell) };
        let cause = format!("row {line}, column {}: {value} {}", quoted(&self.dialect.names[place]), fault.cause);
        Fault { cause, ..fault }.at(line, place + 1)
    }
}

/// The label of the state or next state in `record`. Several columns are written as `name=value` pairs.
#[inline]
fn label<'a>(dialect: &Dialect, role: Role, record: &'a StringRecord) -> Cow<'a, str> {
    if let [place] = dialect.columns[role][..] {
        return record[place].into();
    }
    let mut label = String::with_capacity(64);
    for (&own, &place) in dialect.columns[Role::State].iter().zip(&dialect.columns[role]) {
        label.extend(dialect.names[own].chars().map(|symbol| if " =,;".contains(symbol) { '_' } else { symbol }));
        label.extend(["=", &record[place], " "]);
    }
    label.pop();
    label.into()
}
