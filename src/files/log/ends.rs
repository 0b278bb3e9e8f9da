//! What the rows of a log show about where its episodes end, and whether that agrees with how it was read.

use std::collections::HashMap;

use foldhash::fast::FixedState;

use super::{Remedy, Role, TimeLimit, error::Fault};
use crate::{
    learn::replay::{Log, Row},
    words::{count, quoted},
};

/// Fewer rows than this show nothing about their ends.
const FEW_ROWS: u64 = 10;
/// A state that so many episodes stopped in, and that none went on from, is an end and no chance cut.
const OFTEN: u64 = 3;
/// The ends that a log marks are doubted once the odds against them pass e to this power.
const SURPRISE: f64 = 14.0;

#[derive(Clone, Copy, Default)]
struct State {
    is_acted_in: bool,
    /// How many rows lead to it without being marked as ended.
    arrivals: u64,
    /// Whether a row that is marked as ended does.
    is_marked: bool,
}

/// How often one state and action ended its episode.
#[derive(Clone, Copy, Default)]
struct Pair {
    rows: u64,
    ends: u64,
    /// The latest step on which it was taken, and how often on that step.
    step: u32,
    rows_on_step: u64,
}

/// The evidence so far. Rows must come in order within each episode.
#[derive(Default)]
pub(super) struct Ends {
    time_limit: Option<TimeLimit>,
    states: Vec<State>,
    /// The states below this number come from an agent that is being resumed.
    known_states: usize,
    /// For each episode, how many steps it has had and the state that it is in.
    episodes: Vec<(u32, u32)>,
    rows: u64,
    /// How many rows start where the one before them stopped.
    continued: u64,
    last_arrival: u32,
    /// The latest step of any episode, and whether some row on it is not marked as ended.
    longest: (u32, bool),
    pairs: HashMap<(u32, u32), Pair, FixedState>,
}

impl Ends {
    /// Begins on rows that are added to `log`. Unless it is [`TimeLimit::None`], a time limit is looked for.
    pub fn new(log: &Log, time_limit: Option<TimeLimit>) -> Self {
        Self { time_limit, known_states: log.states.len(), ..Self::default() }
    }

    /// Takes note of the next `row`, and takes its end away if that is only the time limit.
    #[inline(always)]
    pub fn observe(&mut self, row: &mut Row) {
        let episode = grown(&mut self.episodes, row.episode);
        let goes_on = (episode.0 > 0) & (episode.1 == row.state);
        let step = (episode.0 * u32::from(goes_on)).saturating_add(1);
        *episode = (if row.ended { 0 } else { step }, row.next);
        row.ended &= self.time_limit != Some(TimeLimit::Step(step));
        (self.rows, self.continued, self.last_arrival) = (self.rows + 1, self.continued + u64::from(goes_on), row.next);

        grown(&mut self.states, row.state).is_acted_in = true;
        let next = grown(&mut self.states, row.next);
        (next.arrivals, next.is_marked) = (next.arrivals + u64::from(!row.ended), next.is_marked || row.ended);
        if self.time_limit != Some(TimeLimit::None) {
            self.longest = self.longest.max((step, !row.ended));
            let pair = self.pairs.entry((row.state, row.action)).or_default();
            (pair.rows, pair.ends) = (pair.rows + 1, pair.ends + u64::from(row.ended));
            if step >= pair.step {
                (pair.step, pair.rows_on_step) = (step, if step == pair.step { pair.rows_on_step + 1 } else { 1 });
            }
        }
    }

    /// Forgets which episodes are under way, so that their numbers can be used again.
    pub fn forget_episodes(&mut self) {
        self.episodes.clear();
    }

    /// How many rows lead to `state` without being marked as ended.
    pub fn arrivals(&self, state: Option<u32>) -> u64 {
        state.and_then(|state| self.states.get(state as usize)).map_or(0, |state| state.arrivals)
    }

    /// Refuses ends that all fall on one step, where the same states and actions went on in earlier steps.
    pub fn check_time_limit(&self, column: &str) -> Result<(), Fault> {
        let (step @ 2.., false) = self.longest else { return Ok(()) };
        let (mut rows, mut surprise) = (0, 0.0);
        for pair in self.pairs.values().filter(|pair| pair.step == step) {
            let (earlier, ends) = (pair.rows - pair.rows_on_step, pair.ends - pair.rows_on_step);
            if 2 * ends < earlier {
                rows += pair.rows_on_step;
                // Laplace's rule of succession gives the chance of each further end.
                let odds = |more: u64| libm::log((earlier + more + 2) as f64 / (ends + more + 1) as f64);
                surprise += (0..pair.rows_on_step).map(odds).sum::<f64>();
            }
        }
        if rows < OFTEN || surprise < SURPRISE {
            return Ok(());
        }
        let cause = format!(
            "{} looks like a time limit: it ends every episode that reaches step {step}, {} of them after a state and \
             action that seldom or never end one earlier",
            quoted(column),
            count(rows)
        );
        Err(Fault::new(cause, &[Remedy::TimeLimit(step)]))
    }

    /// Refuses a `column` of next states that are never states. One label, such as `end`, is a log of single steps.
    pub fn check_next_states(&self, log: &Log, column: &str) -> Result<(), Fault> {
        let reached = Vec::from_iter(self.reached(log).filter(|it| it.1.arrivals > 0));
        let is_state = |&(number, state): &(u32, State)| state.is_acted_in || (number as usize) < self.known_states;
        let has_long_episodes = log.has_episodes && self.rows > 2 * self.episodes.len() as u64;
        let is_telling = self.rows >= FEW_ROWS && reached.len() > usize::from(!has_long_episodes);
        if !is_telling || reached.iter().any(is_state) {
            return Ok(());
        }
        let acted = self.states.iter().position(|state| state.is_acted_in).unwrap_or_default();
        let [next, state] = [reached[0].0, acted as u32].map(|state| quoted(log.states.get(state)));
        let (column, rows) = (quoted(column), count(self.rows));
        let cause = format!(
            "no value of {column} is ever a state, in {rows} rows: it holds {next}, where a state reads like {state}"
        );
        Err(Fault::new(cause, &[Remedy::Column(Role::Next), Remedy::LastRow, Remedy::EveryRowEnds]))
    }

    /// Records in `log` which of the states that are never acted in end an episode, and says how many were only
    /// implied to. If the log `marks_ends`, those are the states that its marked rows lead to.
    ///
    /// Otherwise the log implies an end by never going on from a state. But where its episodes also stop in ordinary
    /// states, a state that was seldom reached may just be where one was cut short.
    pub fn record_end_states(&self, log: &mut Log, marks_ends: bool) -> u64 {
        let (acted, unacted): (Vec<_>, Vec<_>) = self.reached(log).partition(|it| it.1.is_acted_in);
        let arrivals: u64 = acted.iter().map(|it| it.1.arrivals).sum();
        let cuts = arrivals.saturating_sub(self.continued);
        let rare = unacted.iter().filter(|it| it.1.arrivals < OFTEN && it.0 != self.last_arrival);
        // Rows in no order show nothing of cuts, and a few cuts do not account for many such states.
        let may_be_cuts = arrivals >= FEW_ROWS && 2 * cuts <= arrivals && rare.count() as u64 <= cuts;
        let only_stops = cuts > 0 || unacted.len() == 1;
        let mut implied = 0;
        for (number, state) in unacted.into_iter().filter(|it| it.1.arrivals > 0) {
            let is_implied = !marks_ends && (state.arrivals >= OFTEN || !may_be_cuts || !only_stops);
            if is_implied || state.is_marked {
                implied += u64::from(log.end_states.insert(number) && is_implied);
            }
        }
        implied
    }

    /// The states that the rows name.
    fn reached(&self, log: &Log) -> impl Iterator<Item = (u32, State)> + use<'_> {
        let missing = log.states.missing();
        let is_named = |state: &State| state.is_acted_in || state.is_marked || state.arrivals > 0;
        (0..).zip(self.states.iter().copied()).filter(move |it| Some(it.0) != missing && is_named(&it.1))
    }
}

/// Refuses a `column` of ends after which the log plainly goes on: its rows are in order and are one run, yet where an
/// episode starts depends on the last state and action of the one before it.
pub(super) fn check_fresh_starts(log: &Log, column: &str) -> Result<(), Fault> {
    let pairs = Vec::from_iter(log.rows.windows(2).filter(|pair| pair[0].ended));
    let (mut starts, mut counts) = (Vec::<u32>::new(), HashMap::<_, f64, FixedState>::default());
    pairs.iter().for_each(|pair| *grown(&mut starts, pair[1].state) += 1);
    // Each start is predicted from the earlier ones after the same state and action, and from all starts alike.
    let mut surprise = 0.0;
    for pair in &pairs {
        let usual = f64::from(starts[pair[1].state as usize]) / pairs.len() as f64;
        let [same, all] = [Some(pair[1].state), None].map(|start| {
            let count = counts.entry((pair[0].state, pair[0].action, start)).or_default();
            std::mem::replace(count, *count + 1.0)
        });
        surprise += libm::log((same + 2.0 * usual) / (all + 2.0) / usual);
    }
    // Where every row ends, each is a whole episode, and one may well be like the last.
    if surprise < SURPRISE || pairs.len() + 1 == log.rows.len() {
        return Ok(());
    }
    let (column, rows) = (quoted(column), count(pairs.len() as u64));
    let cause = format!(
        "{column} may not mark ends: after the {rows} rows that it marks, the next state still follows from the state \
         and action"
    );
    Err(Fault::new(cause, &[Remedy::ConfirmEnds]))
}

/// The item at `place`, in a list that grows to reach it.
#[inline]
fn grown<T: Clone + Default>(list: &mut Vec<T>, place: u32) -> &mut T {
    if place as usize >= list.len() {
        list.resize(place as usize + 1, T::default());
    }
    &mut list[place as usize]
}
