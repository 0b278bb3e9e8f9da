//! What one record of a log holds, or what is wrong with it.

use std::borrow::Cow;

use super::{Reader, Records};
use crate::{
    files::log::{
        Dialect, LastRow, Remedy, Role,
        cells::yes_or_no,
        error::Fault,
        next_states::{AWAITED, CUT_SHORT, FINAL_OBSERVATION, INCOMPLETE},
        workbook,
    },
    learn::replay::{Column, Log, Row},
    words::quoted,
};

/// The one action of a log that has no column of them.
const NO_CHOICE: &str = "step";

impl Reader {
    pub(super) fn row(&mut self) -> Result<Row, Fault> {
        self.records.check_width(&self.dialect)?;
        if let Some(place) = self.dialect.column(Role::Episode) {
            self.check_formulas(&[Role::Episode], &[])?;
            self.enter_episode(place);
        }
        let row = match self.step() {
            Err(fault) if self.options.skips_incomplete && fault.remedies.contains(&Remedy::SkipIncomplete) => {
                self.incomplete()?
            }
            row => row?,
        };
        self.read_times()?;
        if self.keeps_all {
            let numbers = self.dialect.numbers();
            self.unused.retain_mut(|column| column.push(&self.records.record, numbers));
        }
        self.rows_read = self.rows_read.saturating_add(1);
        Ok(row)
    }

    #[inline(always)]
    fn step(&mut self) -> Result<Row, Fault> {
        self.check_formulas(&[Role::State, Role::Action, Role::Next], &[Remedy::SkipIncomplete])?;
        let (dialect, record) = (&self.dialect, &self.records.record);
        let empty_in = |role: Role| dialect.columns[role].iter().copied().find(|&place| record[place].is_empty());
        let is_chained = self.options.chaining().is_some();
        let is_final = is_chained
            && empty_in(Role::Action).is_some()
            && dialect.column(Role::Reward).is_none_or(|place| record[place].is_empty());
        let reward = match dialect.column(Role::Reward).filter(|_| !is_final) {
            Some(place) => dialect.numbers().reward(&record[place]).map_err(|fault| self.in_cell(place, fault))?,
            None => 0.0,
        };
        let is_cut = self.says(Role::CutShort)?;
        let ended = (self.says(Role::Ended)? && !(is_cut && self.ends_on_time_out))
            || self.options.last_row == Some(LastRow::Every);
        if let Some(place) = empty_in(Role::State).or(empty_in(Role::Action).filter(|_| !is_final)) {
            return Err(self.in_cell(place, Fault::new("the empty cell needs a label", &[Remedy::SkipIncomplete])));
        }
        let lacks_next = empty_in(Role::Next);
        if let Some(place) = lacks_next.filter(|_| !is_cut && dialect.column(Role::Ended).is_none()) {
            let cause = "the empty cell needs a label, unless a column says whether the episode ends here";
            return Err(self.in_cell(
                place,
                Fault::new(cause, &[Remedy::Column(Role::Ended), Remedy::LastRow, Remedy::SkipIncomplete]),
            ));
        }

        let Log { states, actions, rows, coding, .. } = &mut self.log;
        let state = label(&coding.state, Role::State, dialect, &self.records)?;
        // A row mostly starts where the one before it stopped, and comparing is quicker than looking up.
        let chained =
            rows.last().map(|row| row.next).filter(|&before| before < CUT_SHORT && states.get(before) == state);
        let state = chained.unwrap_or_else(|| self.states.number(states, &state));
        let next = match dialect.column(Role::Next) {
            _ if is_chained && is_cut => CUT_SHORT,
            _ if is_chained => AWAITED,
            Some(_) if lacks_next.is_none() => {
                self.states.number(states, &label(&coding.state, Role::Next, dialect, &self.records)?)
            }
            _ => states.number(""),
        };
        let action = match coding.action.as_ref().zip(dialect.column(Role::Action)) {
            _ if is_final => FINAL_OBSERVATION,
            Some((column, place)) => self.actions.number(actions, value(column, place, dialect, &self.records)?),
            None => self.actions.number(actions, NO_CHOICE),
        };
        Ok(Row { state, action, reward, next, episode: self.episode, ended, place: self.rows_read })
    }

    /// A row that will be left out. If it has a state, that is still where the row before it led.
    #[cold]
    fn incomplete(&mut self) -> Result<Row, Fault> {
        let is_filled = self.dialect.columns[Role::State].iter().all(|&place| !self.records.record[place].is_empty());
        let is_needed = self.options.chaining().is_some();
        let has_state = is_needed && is_filled && self.check_formulas(&[Role::State], &[]).is_ok();
        let (ended, missing) = (self.says(Role::Ended)?, self.log.states.number(""));
        let state = match label(&self.log.coding.state, Role::State, &self.dialect, &self.records) {
            Ok(state) if has_state => self.states.number(&mut self.log.states, &state),
            _ => missing,
        };
        let (episode, place) = (self.episode, self.rows_read);
        Ok(Row { state, action: INCOMPLETE, reward: 0.0, next: missing, episode, ended, place })
    }

    /// Whether the column with this `role` says yes. A log without one says no.
    #[inline(always)]
    fn says(&self, role: Role) -> Result<bool, Fault> {
        let Some(place) = self.dialect.column(role) else { return Ok(false) };
        let cell = &self.records.record[place];
        yes_or_no(cell).ok_or_else(|| {
            let cause = format!("{} is neither true nor false: write true, false, 1 or 0", quoted(cell));
            self.in_cell(place, Fault::new(cause, &[Remedy::NoColumn(role)]))
        })
    }

    #[inline(always)]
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
        let is_chained = self.options.chaining().is_some();
        if is_chained || self.options.columns[Role::Time].is_some() {
            return Err(fault);
        }
        self.times.clear();
        self.dialect.columns[Role::Time].clear();
        Ok(())
    }

    /// A `fault` whose cause says what is wrong with the cell at `place`.
    #[cold]
    fn in_cell(&self, place: usize, fault: Fault) -> Fault {
        fault.in_cell(self.records.line(), place, &self.dialect)
    }

    /// Refuses a formula's error in a sheet's columns with these `roles`, where it would otherwise pass for a label.
    #[inline]
    fn check_formulas(&self, roles: &[Role], remedies: &[Remedy]) -> Result<(), Fault> {
        if self.dialect.sheet.is_none() {
            return Ok(());
        }
        let mut labels = roles.iter().flat_map(|&role| &self.dialect.columns[role]);
        let failed = labels.find(|&&place| workbook::is_error(&self.records.record[place]));
        failed.map_or(Ok(()), |&place| {
            let cause = format!("{} is the error of a formula", quoted(&self.records.record[place]));
            Err(self.in_cell(place, Fault::new(cause, remedies)))
        })
    }
}

/// The cell at `place` of `record`, or its bin if `column` has bins.
#[inline(always)]
fn value<'a>(column: &'a Column, place: usize, dialect: &Dialect, records: &'a Records) -> Result<&'a str, Fault> {
    let cell = &records.record[place];
    let Some(bins) = &column.bins else { return Ok(cell) };
    let number = dialect.numbers().finite(cell).map_err(|fault| fault.in_cell(records.line(), place, dialect))?;
    Ok(bins.label(number))
}

/// The label of the state or next state in the record. Several columns are written as `name=value` pairs.
#[inline(always)]
fn label<'a>(
    columns: &'a [Column],
    role: Role,
    dialect: &Dialect,
    records: &'a Records,
) -> Result<Cow<'a, str>, Fault> {
    if let ([column], &[place]) = (columns, &dialect.columns[role][..]) {
        return value(column, place, dialect, records).map(Cow::from);
    }
    let mut label = String::with_capacity(64);
    for (column, &place) in columns.iter().zip(&dialect.columns[role]) {
        label.extend(column.key());
        label.extend(["=", value(column, place, dialect, records)?, " "]);
    }
    label.pop();
    Ok(label.into())
}
