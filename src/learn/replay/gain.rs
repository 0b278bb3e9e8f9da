//! Whether the policy that is learned from a log earns more than the behaviour that the log records.
//!
//! The log's own values overstate that, since the policy was picked for its luck in those very rows. So the episodes
//! are dealt into folds. For each fold, a policy is learned on the others and valued in their model, and that value is
//! corrected by the model's errors on the fold's own rows, each weighted by how much the policy would be in its state.
//! This is the doubly robust estimate, cross-fitted. The logged behaviour is valued in the same way.

use std::borrow::Cow;

use super::{
    Actions, Log, LogAgent,
    folds::{FOLDS, Folds, Step},
    iteration::{Iteration, LARGE},
    model::{Choice, Model},
    occupancy::occupancy,
};
use crate::task::Meter;

/// An episode that is longer than one in so many of the log's rows is split into blocks.
const BLOCKS: usize = 50;
/// The fewest rows, and the fewest episodes or blocks, from which a gain is estimated.
const FEWEST: (usize, usize) = (30, 2 * FOLDS);
/// The share of its terms to which each fold's values settle.
const TOLERANCE: f64 = 1e-8;
/// The share of their size by which a large model's values may be off when its policy is picked. That policy is then
/// valued as exactly as any other.
const ROUGH: f64 = 1e-4;
/// The most weight that an unknown future may have in either return.
const MOST_UNKNOWN: f64 = 0.25;
/// The work between two looks at the meter.
const SLICE: usize = 50_000;

/// Two expected discounted returns from the log's first states, and their difference.
#[derive(Clone, Copy, Debug, PartialEq, serde::Serialize)]
pub struct Evaluation {
    /// That of the logged behaviour.
    pub logged: f64,
    /// That of the learned policy.
    pub policy: f64,
    /// The policy's less the behaviour's.
    pub gain: f64,
    /// The lower end of the gain's 95% interval.
    pub gain_low: f64,
    /// Its upper end.
    pub gain_high: f64,
}

/// Why a log cannot support an estimate.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Unsupported {
    /// It has too few rows.
    TooShort,
    /// Too much of what would follow is not in it.
    UnknownFuture,
    /// A return has no finite value.
    Endless,
}

/// Where each row stands in its log.
struct Split {
    /// The number of each row's episode or block.
    units: Vec<u32>,
    count: usize,
    /// The first state of each episode.
    starts: Vec<u32>,
}

impl Split {
    fn new(log: &Log) -> Self {
        // Rows in no order do not show where episodes start, unless a column names them.
        let previous = log.previous().unwrap_or_else(|_| vec![None; log.rows.len()]);
        let longest = (log.rows.len() / BLOCKS).max(1);
        let mut split = Self { units: Vec::with_capacity(log.rows.len()), count: 0, starts: Vec::new() };
        // For each episode, its latest unit, the room left in it, and whether its start has been met.
        let mut episodes: Vec<(u32, usize, bool)> = Vec::new();
        for (row, previous) in log.rows.iter().zip(previous) {
            episodes.resize(episodes.len().max(row.episode as usize + 1), (0, 0, false));
            let (unit, room, has_started) = &mut episodes[row.episode as usize];
            if previous.is_none() && !(log.has_episodes && std::mem::replace(has_started, true)) {
                split.starts.push(row.state);
                *room = if log.has_episodes { *room } else { 0 };
            }
            if *room == 0 {
                (*unit, *room, split.count) = (split.count as u32, longest, split.count + 1);
            }
            *room -= 1;
            split.units.push(*unit);
        }
        split
    }
}

/// The behaviour or the policy, as the rows outside a fold show it. Each list has an entry for each of the log's states.
struct Valued {
    values: Vec<f64>,
    /// The mean value of the next state, where there is one.
    if_going_on: Vec<f64>,
    /// How often it would be in each state, discounted.
    occupancy: Vec<f64>,
    /// The weight of an unknown future in its return, and how far apart the values are that this could have.
    unknown: (f64, f64),
    unknown_value: f64,
}

impl Valued {
    /// For each state, how much luck may be in what one step of a policy's `model` adds to these values:
    /// all of it for one row, and less as rows add up.
    fn luck_of(&self, model: &Model, gamma: f64) -> Vec<f64> {
        let mut luck = vec![0.0; self.values.len()];
        let value =
            |number: u32| model.labels.get(number as usize).map_or(self.unknown_value, |&it| self.values[it as usize]);
        for (number, &state) in model.labels.iter().enumerate() {
            let later: f64 = model.transitions_of(number).iter().map(|it| it.1 * value(it.0)).sum();
            let Choice { rows, reward, .. } = model.choices[number];
            luck[state as usize] = (reward + gamma * later - self.values[state as usize]).max(0.0) / rows.sqrt();
        }
        luck
    }
}

/// The estimate for `agent`, which was learned from `log` by averaging. A log that is given up frees its rows early.
pub async fn evaluate(mut log: Cow<'_, Log>, agent: &LogAgent, meter: &Meter) -> Result<Evaluation, Unsupported> {
    let (Split { units, count, starts }, gamma) = (Split::new(&log), agent.method.gamma);
    let rows = log.rows.len();
    meter.spend(10 * rows).await;
    if rows < FEWEST.0 || count < FEWEST.1 {
        return Err(Unsupported::TooShort);
    }
    let folds = Folds::new(&log, units, meter).await;
    if let Cow::Owned(log) = &mut log {
        log.rows = Vec::new();
    }
    let (log, mut sums) = (&*log, Sums { by_unit: vec![0.0; count], ..Sums::default() });
    for fold in 0..FOLDS {
        // The behaviour is one action that does whatever was done.
        let logged = folds.model_without(fold, log, Actions::Seen, |_, _| Some(0), meter).await;
        let logged = value(Iteration::new(logged, gamma), log, &starts, meter).await?.0;
        let all = folds.model_without(fold, log, agent.method.actions, |_, action| Some(action), meter).await;
        let (actions, rough_values) = learn(all, log, gamma, meter).await?;
        let followed = |state: u32, action: u32| (actions[state as usize] == Some(action)).then_some(action);
        let policy = folds.model_without(fold, log, Actions::Seen, followed, meter).await;
        let (policy, model) =
            value(Iteration::new(policy, gamma).starting_from(&rough_values), log, &starts, meter).await?;
        if policy.unknown.0.max(logged.unknown.0) > MOST_UNKNOWN {
            return Err(Unsupported::UnknownFuture);
        }
        sums.add_models([&logged, &policy], &starts, agent);
        let (luck, missing) = (logged.luck_of(&model, gamma), log.states.missing());
        for (state, steps) in folds.by_state() {
            let held_out = steps.iter().filter(|step| step.fold() == fold);
            let place = Place { state: state as usize, action: actions[state as usize], gamma, missing };
            sums.add_rows([&logged, &policy], place, held_out, luck[state as usize]);
        }
        meter.spend(8 * rows + 10 * log.states.len()).await;
    }
    Ok(sums.evaluation())
}

/// The best action that `model` gives each of the states of `log`, and about what each is worth.
async fn learn(
    model: Model,
    log: &Log,
    gamma: f64,
    meter: &Meter,
) -> Result<(Vec<Option<u32>>, Vec<f64>), Unsupported> {
    let tolerance = if model.size() >= LARGE { TOLERANCE.max(ROUGH * (1.0 - gamma)) } else { TOLERANCE };
    let iteration = solve(Iteration::new(model, gamma).with_tolerance(tolerance), meter).await?;
    let values = iteration.model.numbers(log).into_iter().map(|number| iteration.values[number as usize]);
    Ok((iteration.policy(log.states.len()), values.collect()))
}

/// Iterates until the values settle.
async fn solve(mut iteration: Iteration, meter: &Meter) -> Result<Iteration, Unsupported> {
    while !iteration.is_done() {
        iteration.advance(SLICE, &mut Vec::new());
        meter.spend(SLICE).await;
    }
    if iteration.has_settled { Ok(iteration) } else { Err(Unsupported::Endless) }
}

/// Values the policy that the model of `iteration` shows, which has one action in each state. Gives that
/// model back.
async fn value(iteration: Iteration, log: &Log, starts: &[u32], meter: &Meter) -> Result<(Valued, Model), Unsupported> {
    let iteration = solve(iteration.with_tolerance(TOLERANCE), meter).await?;
    let (model, unknown) = (&iteration.model, iteration.model.unknown());
    let numbers = Vec::from_iter(model.numbers(log).into_iter().map(|number| number as usize));
    let mut first = vec![0.0; unknown + 1];
    starts.iter().for_each(|&state| first[numbers[state as usize]] += 1.0 / starts.len() as f64);
    let visits = occupancy(model, first, iteration.gamma, meter).await.ok_or(Unsupported::Endless)?;

    let by_state = |of: &dyn Fn(usize) -> f64| Vec::from_iter(numbers.iter().map(|&number| of(number)));
    let mut values = by_state(&|number| iteration.values[number]);
    let ends = log.end_states.iter().filter(|&&state| numbers[state as usize] == unknown);
    ends.for_each(|&state| values[state as usize] = 0.0);
    let best = iteration.values[..unknown].iter().copied().fold(f64::NEG_INFINITY, f64::max);
    let valued = Valued {
        values,
        if_going_on: by_state(&|number| {
            let transitions = if number == unknown { &[] } else { model.transitions_of(number) };
            let later: f64 = transitions.iter().map(|it| it.1 * iteration.values[it.0 as usize]).sum();
            later / transitions.iter().map(|it| it.1).sum::<f64>().max(f64::MIN_POSITIVE)
        }),
        occupancy: by_state(&|number| if number == unknown { 0.0 } else { visits[number] }),
        unknown: (visits[unknown], (best - iteration.values[unknown]).max(0.0)),
        unknown_value: iteration.values[unknown],
    };
    Ok((valued, iteration.model))
}

/// What the folds add up to, each at its share.
#[derive(Default)]
struct Sums {
    /// The return of the behaviour and of the policy.
    returns: [f64; 2],
    /// The sum of the squares of what each row's error adds to the gain, and what the errors of each unit add.
    squares: f64,
    by_unit: Vec<f64>,
    /// The variance that the draw of first states adds.
    start_variance: f64,
    /// How much higher each return could be, for all that the rows show.
    room: [f64; 2],
    /// The share of the policy's time that it spends where its action is not clear.
    unclear: f64,
}

/// A state whose rows are being added, with the policy's action in it.
#[derive(Clone, Copy)]
struct Place {
    state: usize,
    action: Option<u32>,
    gamma: f64,
    /// The next state of a row that does not show one.
    missing: Option<u32>,
}

const SHARE: f64 = 1.0 / FOLDS as f64;

impl Sums {
    /// Adds the errors of the behaviour's and the policy's model on the `steps` that a fold has in one state.
    fn add_rows<'a>(
        &mut self,
        ways: [&Valued; 2],
        Place { state, action, gamma, missing }: Place,
        steps: impl Iterator<Item = &'a Step> + Clone,
        luck: f64,
    ) {
        let shown_next = |step: &Step| step.next().filter(|&next| Some(next) != missing);
        let sides = |step: &Step| 0..1 + usize::from(Some(step.action) == action);
        // For each way, the rows that follow it, those of them that go on, and those that show where to.
        let mut counts = [[0.0; 3]; 2];
        for step in steps.clone() {
            for counts in &mut counts[sides(step)] {
                let kinds = [true, step.next().is_some(), shown_next(step).is_some()];
                counts.iter_mut().zip(kinds).for_each(|(count, is)| *count += f64::from(is));
            }
        }
        for step in steps {
            let mut errors = [0.0; 2];
            for side in sides(step) {
                // The error in the reward and in whether the episode goes on, and then the error in where it goes.
                let (way, [rows, going_on, shown]) = (ways[side], counts[side]);
                let usual = way.if_going_on[state];
                let own = step.reward + step.next().map_or(0.0, |_| gamma * usual) - way.values[state];
                let later = shown_next(step).map_or(0.0, |next| gamma * (way.values[next as usize] - usual) / shown);
                errors[side] = SHARE * way.occupancy[state] * (own + going_on * later) / rows;
                self.returns[side] += errors[side];
            }
            let error = errors[1] - errors[0];
            self.squares += error * error;
            self.by_unit[step.unit as usize] += error;
        }
        if counts[1][0] == 0.0 {
            // Where no row of the fold tries the policy's action, nothing corrects its luck.
            let doubt = SHARE * ways[1].occupancy[state] * luck;
            (self.returns[1], self.room[1]) = (self.returns[1] - doubt, self.room[1] + doubt);
        }
    }

    /// Adds what a fold's models of the behaviour and of the policy say.
    fn add_models(&mut self, ways @ [logged, policy]: [&Valued; 2], starts: &[u32], agent: &LogAgent) {
        for (side, way) in ways.into_iter().enumerate() {
            let total: f64 = starts.iter().map(|&state| way.values[state as usize]).sum();
            self.returns[side] += SHARE * total / starts.len() as f64;
            self.room[side] += SHARE * way.unknown.0 * way.unknown.1;
        }
        let gains = starts.iter().map(|&state| policy.values[state as usize] - logged.values[state as usize]);
        let (count, mean) = (starts.len() as f64, gains.clone().sum::<f64>() / starts.len() as f64);
        self.start_variance += SHARE * gains.map(|gain| (gain - mean) * (gain - mean)).sum::<f64>() / (count * count);
        let is_open = |state: u32| !agent.is_clear(state) && agent.logged(state).len() > 1;
        let unclear: f64 = (0..).zip(&policy.occupancy).filter(|it| is_open(it.0)).map(|it| it.1).sum();
        self.unclear += SHARE * unclear / policy.occupancy.iter().sum::<f64>().max(f64::MIN_POSITIVE);
    }

    fn evaluation(self) -> Evaluation {
        // Errors are independent if the state is Markov. If it is not, those of one episode go together.
        let of_units: f64 = self.by_unit.iter().map(|it| it * it).sum();
        // Each fold's rows also pick the other folds' policies, which doubles the variance where the pick is by chance.
        let variance = self.squares.max(of_units) * (1.0 + self.unclear) + self.start_variance;
        // Student's quantile, to within a hundredth.
        let quantile = 1.96 + 2.5 / (self.by_unit.len() - 2) as f64;
        let [logged, policy] = self.returns;
        let reach = quantile * variance.sqrt() + 10.0 * TOLERANCE * (logged.abs() + policy.abs());
        let gain = policy - logged;
        Evaluation {
            logged,
            policy,
            gain,
            gain_low: gain - reach - self.room[0],
            gain_high: gain + reach + self.room[1],
        }
    }
}
