//! The part of a row's state that comes from the rows before it: earlier frames, and the state of a memory.

use super::{StateFormat, Table};
use crate::{
    files::log::{
        Decimal, Options, Remedy, Role, RowOrder,
        cells::yes_or_no,
        error::Fault,
        features::{BETWEEN_FRAMES, BLANK_FRAME},
        sorting::{self, TimeColumn},
        spelling::{Spellings, standard},
    },
    learn::replay::{BEFORE_MEMORY, Labels, Log, Row},
    mdp::Memory,
    words::quoted,
};

/// For each row in the order of time: its place, and that of the row before it in its episode.
type Order = [(usize, Option<usize>)];

impl Table {
    /// Adds to each row's state what `format` takes from earlier rows. The rows stand on these `lines`.
    pub(super) fn add_history(&mut self, format: &StateFormat, options: &Options, lines: &[u32]) -> Result<(), Fault> {
        self.check_order(format, options)?;
        let order = self.order(options, lines)?;
        if let Some(memory) = &format.coding.memory {
            let remembered = self.memory_states(memory, format, &order);
            let states = std::mem::take(&mut self.states);
            for (state, memory) in self.rows.iter_mut().zip(remembered) {
                let label =
                    state.clone().and_then(|state| Ok(format!("{}{BEFORE_MEMORY}{}", states.get(state), memory?)));
                *state = label.map(|label| self.states.number(&label));
            }
        }
        if format.frames > 1 {
            self.stack(format.frames, &order);
        }
        Ok(())
    }

    /// For each row, the state of `memory` before its action, or what an earlier row lacks.
    fn memory_states(&self, memory: &Memory, format: &StateFormat, order: &Order) -> Vec<Result<u32, &'static str>> {
        let (dialect, mut observations, mut actions) = (&self.dialect, Labels::default(), Labels::default());
        let mark = dialect.decimal.unwrap_or(Decimal::Point);
        let seen =
            Vec::from_iter(self.states.iter().map(|label| match format.names.and_then(|it| it.logged_state(label)) {
                Some(logged) => observations.number(logged),
                None => observations.number(&standard(label, mark)),
            }));
        let bins = format.coding.action.as_ref().and_then(|column| column.bins.as_ref());
        let steps = Vec::from_iter(self.cells.iter().map(|record| {
            let cell = |role: Role| dialect.column(role).map_or("", |place| &record[place]);
            let (action, numbers) = (cell(Role::Action), dialect.numbers());
            let action = bins.zip(numbers.finite(action).ok()).map_or(action, |(bins, number)| bins.label(number));
            if action.is_empty() && format.reads(Role::Action) {
                return Err("an earlier row has no action");
            }
            let reward = if format.reads(Role::Reward) { numbers.reward(cell(Role::Reward)).ok() } else { Some(0.0) };
            Ok((actions.number(&standard(action, mark)), reward.ok_or("an earlier row has no reward")?))
        }));
        let mut logged = Labels::default();
        let spelled = |name| format.names.and_then(|names| names.logged_action(name)).unwrap_or(name);
        let actions = Vec::from_iter(actions.iter().map(|name| logged.number(spelled(name))));
        let compiled = memory.compile(observations.iter(), logged.iter());

        let seen = |place: usize| {
            self.rows[place].as_ref().map(|&state| seen[state as usize]).or(Err("an earlier row has no state"))
        };
        let mut states = vec![Ok(0); self.rows.len()];
        for (place, earlier) in order.iter().filter_map(|&(place, earlier)| Some((place, earlier?))) {
            states[place] = states[earlier].and_then(|state| {
                let (action, reward) = steps[earlier]?;
                Ok(compiled.step(state, seen(earlier)?, actions[action as usize], seen(place)?, reward))
            });
        }
        states
    }

    /// Makes each row's state its own and those of the rows before it in its episode, so many `frames` in all.
    fn stack(&mut self, frames: usize, order: &Order) {
        let labels = std::mem::take(&mut self.states);
        let own = Vec::from_iter(self.rows.iter().map(|row| row.as_ref().ok().copied()));
        let mut before = vec![None; own.len()];
        order.iter().for_each(|&(place, earlier)| before[place] = earlier);
        for &(place, _) in order.iter().filter(|it| own[it.0].is_some()) {
            let rows = std::iter::successors(Some(place), |&row| before[row]);
            let stack = rows.map(|row| Some(labels.get(own[row]?))).chain(std::iter::repeat(Some(BLANK_FRAME)));
            self.rows[place] = match stack.take(frames).collect::<Option<Vec<_>>>() {
                Some(mut stack) => {
                    stack.reverse();
                    Ok(self.states.number(&stack.join(BETWEEN_FRAMES)))
                }
                None => Err("an earlier row has no state".to_owned()),
            };
        }
    }

    /// Refuses a table that shows less of its episodes and their order than the agent's own log did, or nothing at all.
    fn check_order(
        &mut self,
        StateFormat { coding, frames, .. }: &StateFormat,
        options: &Options,
    ) -> Result<(), Fault> {
        let has = |role: Role| self.dialect.column(role).is_some();
        let roles = [
            (Role::Episode, coding.episode.is_some() || !has(Role::Time), "No column says which rows belong together"),
            (Role::Time, !coding.time.is_empty() || !has(Role::Episode), "No column says the order of the rows"),
        ];
        for (role, is_needed, lack) in roles {
            if is_needed && !has(role) && options.columns[role].is_none() {
                let cause = match frames {
                    1 => format!("this agent remembers the earlier rows of an episode. {lack}"),
                    _ => format!("this agent's state is an episode's latest {frames} rows. {lack}"),
                };
                return Err(Fault::new(cause, &[Remedy::Column(role), Remedy::NoColumn(role)]));
            }
        }
        self.remark = (!has(Role::Time)).then_some("No column gives the time, so file order is assumed");
        Ok(())
    }

    fn order(&self, options: &Options, lines: &[u32]) -> Result<Box<Order>, Fault> {
        let dialect = &self.dialect;
        let mut log = Log { has_episodes: dialect.column(Role::Episode).is_some(), ..Log::default() };
        let (mut episodes, mut episode) = (Labels::default(), 0);
        let mut spellings = Spellings::new(&mut episodes, dialect.decimal.unwrap_or(Decimal::Point), false);
        let mut times = Vec::from_iter(dialect.columns[Role::Time].iter().map(|_| TimeColumn::default()));
        for (record, &line) in self.cells.iter().zip(lines) {
            let cell = |role: Role| dialect.column(role).map(|place| &record[place]).filter(|cell| !cell.is_empty());
            episode = cell(Role::Episode).map_or(episode, |label| spellings.number(&mut episodes, label));
            let ended =
                [Role::Ended, Role::CutShort].into_iter().any(|role| cell(role).and_then(yes_or_no) == Some(true));
            log.rows.push(Row { episode, ended, ..Row::default() });
            for (column, &place) in times.iter_mut().zip(&dialect.columns[Role::Time]) {
                let pushed = column.push(&record[place], dialect.numbers(), options.date_order);
                pushed.map_err(|fault| fault.in_cell(line as usize, place, dialect))?;
            }
        }
        let places = Vec::from_iter(0..lines.len() as u32);
        if times.is_empty() {
            return Ok(linked(&log, &places, &[]));
        }
        let sorted = sorting::by_time(&log, &times, &places, lines)?;
        if sorted.has_ties && sorted.order != RowOrder::OldestFirst {
            let cause =
                format!("rows have the same {}, so their order is unknown", quoted(&dialect.names_of(Role::Time)));
            return Err(Fault::new(cause, &[Remedy::Column(Role::Time), Remedy::NoColumn(Role::Time)]));
        }
        Ok(linked(&log, &sorted.places, &sorted.restarts))
    }
}

/// The order of the rows of `log` at these `places`. An episode also begins after an end, and at each of the `restarts`.
fn linked(log: &Log, places: &[u32], restarts: &[u32]) -> Box<Order> {
    let mut latest = vec![None; log.rows.iter().map(|row| row.episode as usize + 1).max().unwrap_or(0)];
    let link = |place: &u32| {
        let (row, goes_on) = (log.rows[*place as usize], restarts.binary_search(place).is_err());
        let earlier = std::mem::replace(&mut latest[row.episode as usize], (!row.ended).then_some(*place as usize));
        (*place as usize, earlier.filter(|_| goes_on))
    };
    places.iter().map(link).collect()
}
