//! Which columns are put in bins, finding their edges, and noticing a column that needs them.

use std::collections::HashSet;

use super::{MAX_ROWS, Reader};
use crate::{
    files::log::{Binning, Dialect, Features, LogError, Options, Remedy, Role, error::Fault, roles},
    learn::replay::{Bins, Coding, Column, Log},
    words::{count, quoted},
};

/// How many bins are proposed for a column of readings.
pub const PROPOSED_BINS: usize = 6;
/// A column with fewer different values than this needs no bins, and a log with fewer rows is too short to tell.
const MANY_VALUES: usize = 50;
const MANY_ROWS: u64 = 100;
/// So many rows would meet the same states again in any world that a table suits.
const LONG_LOG: u64 = 1000;
/// States recur too seldom to learn from if they have fewer rows than this on average.
const ROWS_PER_STATE: u64 = 20;

/// A column whose edges are not known until all of it has been read.
pub(super) struct Survey {
    place: usize,
    count: usize,
    values: Vec<f64>,
}

/// Sets the coding of `log` from `dialect` and `options`, and lists the columns whose edges are still to be found.
///
/// A log that goes on from an agent keeps that agent's coding, and the state's columns are put in its order.
pub(super) fn set_coding(log: &mut Log, dialect: &mut Dialect, options: &Options) -> Result<Vec<Survey>, Fault> {
    let is_resumed = !log.states.is_empty();
    let before = std::mem::take(&mut log.coding);
    if !before.is_empty() {
        dialect.order_state_as(&before.state)?;
    }
    let names = |role: Role| dialect.columns[role].iter().map(|&place| &*dialect.names[place]);
    let mut action = names(Role::Action).next().map(Column::named);
    action.iter_mut().for_each(|action| action.bins = before.action.as_ref().and_then(|it| it.bins.clone()));
    log.coding = Coding {
        state: if before.is_empty() { names(Role::State).map(Column::named).collect() } else { before.state },
        action,
        episode: names(Role::Episode).next().map(str::to_owned),
        time: names(Role::Time).map(str::to_owned).collect(),
        memory: None,
    };

    let mut surveys = Vec::<Survey>::new();
    for (name, binning) in &options.bins {
        let place = place_of(name, dialect)?;
        let Some(column) = column_at(place, dialect, &mut log.coding) else { continue };
        surveys.retain(|survey| survey.place != place);
        match (binning, &column.bins) {
            (Binning::Count(count), _) if !is_resumed => surveys.push(Survey { place, count: *count, values: vec![] }),
            (Binning::Edges(bins), _) if !is_resumed => column.bins = Some(bins.clone()),
            (Binning::None, _) if !is_resumed => column.bins = None,
            (Binning::Count(count), Some(own)) if *count >= own.labels().len() => {}
            (Binning::Edges(bins), Some(own)) if bins == own => {}
            (Binning::None, None) => {}
            (_, own) => {
                let own = own.as_ref().map_or("none".to_owned(), |own| own.labels().join(", "));
                let cause = format!("bins cannot change on resuming, and for {} this agent has {own}", quoted(name));
                return Err(Fault::new(cause, &[]));
            }
        }
    }
    Ok(surveys)
}

/// The place of the state's or action's column that `name` stands for. A next state's column stands for the state's.
fn place_of(name: &str, dialect: &Dialect) -> Result<usize, Fault> {
    let (mut places, columns) = (roles::called(&dialect.names, name), &dialect.columns);
    places.extend(name.trim().parse().ok().filter(|it| (1..=dialect.names.len()).contains(it)).map(|it: usize| it - 1));
    let own = |place: usize| {
        let as_next = columns[Role::Next].iter().position(|&next| next == place).map(|it| columns[Role::State][it]);
        let is_own = [Role::State, Role::Action].iter().any(|&role| columns[role].contains(&place));
        is_own.then_some(place).or(as_next)
    };
    let (name, state) = (quoted(name), quoted(&dialect.names_of(Role::State)));
    if places.is_empty() {
        return Err(Fault::new(format!("there is no column {name} to put in bins. The state is {state}"), &[]));
    }
    places.into_iter().find_map(own).ok_or_else(|| {
        let cause = format!("{name} cannot be put in bins, since it is neither the action nor in the state, {state}");
        Fault::new(cause, &[Remedy::Column(Role::State)])
    })
}

/// The place of each column of a coding, in the order of its state and then its action.
fn places(dialect: &Dialect) -> impl Iterator<Item = usize> {
    dialect.columns[Role::State].iter().chain(&dialect.columns[Role::Action]).copied()
}

fn column_at<'a>(place: usize, dialect: &Dialect, coding: &'a mut Coding) -> Option<&'a mut Column> {
    coding.state.iter_mut().chain(&mut coding.action).nth(places(dialect).position(|own| own == place)?)
}

/// The places of the columns that have bins, or will have.
pub(super) fn numeric_places(dialect: &Dialect, coding: &Coding, surveys: &[Survey]) -> Vec<usize> {
    let binned = places(dialect).zip(coding.state.iter().chain(&coding.action)).filter(|it| it.1.bins.is_some());
    binned.map(|it| it.0).chain(surveys.iter().map(|survey| survey.place)).collect()
}

impl Reader {
    /// Takes the numbers of the next record. After the last it sets the edges, and goes back to the first.
    pub(super) fn survey(&mut self) -> Result<(), Fault> {
        if !self.records.advance()? {
            for Survey { place, count, values } in self.surveys.drain(..) {
                if let Some(column) = column_at(place, &self.dialect, &mut self.log.coding) {
                    column.bins = Some(Bins::by_count(values, count));
                }
            }
            return self.records.rewind(&self.dialect);
        }
        if self.likely_total().is_some() {
            return Ok(());
        }
        for Survey { place, values, .. } in &mut self.surveys {
            // A cell that is no number is refused on the second reading.
            values.extend(self.records.record.get(*place).and_then(|cell| self.dialect.numbers().read(cell)));
            if values.len() > MAX_ROWS {
                let cause = format!("bins by count take at most {} rows: give the edges", count(MAX_ROWS as u64));
                return Err(Fault::new(cause, &[]));
            }
        }
        Ok(())
    }

    /// Once the file is finished, refuses a state that seldom recurs because it holds readings such as 3.86, or arrays
    /// of them.
    ///
    /// Whole numbers may well number the states of a large world, so they pass unless nearly all of a long log's are new.
    pub fn check_states_recur(&self) -> Result<(), LogError> {
        let Log { states, coding, .. } = &self.log;
        let (rows, different) = (self.account.rows, states.iter().filter(|label| !label.is_empty()).count() as u64);
        if self.is_resumed || rows < MANY_ROWS || rows >= ROWS_PER_STATE * different {
            return Ok(());
        }
        let declined = self.options.bins.iter().filter_map(|(name, _)| place_of(name, &self.dialect).ok());
        let (declined, features) = (Vec::from_iter(declined), Features::new(coding, ""));
        let columns_with = |is_such: &dyn Fn(&str) -> bool| {
            let has_many = |index: usize| {
                // The first labels tell as well as a million would.
                let values = states.iter().take(10_000).filter_map(|label| Some(features.values(label)?[index]));
                values.filter(|value| is_such(value)).collect::<HashSet<_>>().len() >= MANY_VALUES
            };
            let columns = self.dialect.columns[Role::State].iter().enumerate();
            let columns = columns.filter(|&(index, place)| !declined.contains(place) && has_many(index));
            Vec::from_iter(columns.map(|(_, &place)| self.dialect.names[place].clone()))
        };
        let nearly_all_new = rows >= LONG_LOG && 2 * rows < 3 * different;
        let is_reading =
            |value: &str| self.dialect.numbers().read(value).is_some_and(|it| nearly_all_new || it.fract().abs() > 0.0);
        let (columns, remedy) = match columns_with(&is_reading) {
            columns if columns.is_empty() => (columns_with(&is_array_of_readings), Remedy::SplitArrays),
            columns => (columns, Remedy::Bins),
        };
        if columns.is_empty() {
            return Ok(());
        }
        let mut cause = format!(
            "the readings in {} seldom recur: {} rows have {} different states, which leaves too few rows to learn each",
            Vec::from_iter(columns.iter().map(|name| quoted(name))).join(" and "),
            count(rows),
            count(different)
        );
        if remedy == Remedy::SplitArrays {
            cause += ". Give each number of the array a column of its own, which can then be put in bins";
        }
        Err(LogError { columns, ..Fault::new(cause, &[remedy]).in_file(&self.name) })
    }
}

/// Whether `value` lists several numbers of which one has decimals, however a program printed them.
fn is_array_of_readings(value: &str) -> bool {
    let items = value.split(|symbol: char| symbol.is_whitespace() || "()[]{},;:=|".contains(symbol));
    let numbers = Vec::from_iter(items.filter_map(|item| item.parse::<f64>().ok()));
    numbers.len() > 1 && numbers.iter().any(|number| number.fract().abs() > 0.0)
}
