//! Whether the policy that is learned from a log earns more than the behaviour that the log records.
//!
//! The log's own values overstate that, since the policy was picked for its luck in those very rows. So the episodes
//! are dealt into folds. For each fold, a policy is learned on the others and valued in their model, and that value is
//! corrected by the model's errors on the fold's own rows, each weighted by how much the policy would be in its state.
//! This is the doubly robust estimate, cross-fitted. The logged behaviour is valued in the same way.

use super::{
    Actions, Log, LogAgent, Outcomes, Row,
    folds::Folds,
    iteration::Iteration,
    model::{Choice, Model},
    occupancy::occupancy,
};
use crate::task::Meter;

const FOLDS: usize = 5;
/// An episode that is longer than one in so many of the log's rows is split into blocks.
const BLOCKS: usize = 50;
/// The fewest rows, and the fewest episodes or blocks, from which a gain is estimated.
const FEWEST: (usize, usize) = (30, 2 * FOLDS);
/// The share of its terms to which each fold's values settle.
const TOLERANCE: f64 = 1e-8;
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

/// One way of acting, as the rows outside a fold show it. Each list has an entry for each of the log's states.
struct Valued {
    model: Model,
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
    /// For each state, how much luck may be in what one step in this way adds to the value of the `other` way: all
    /// of it for one row, and less as rows add up.
    fn luck_over(&self, other: &Self, gamma: f64) -> Vec<f64> {
        let mut luck = vec![0.0; self.values.len()];
        let value = |number: u32| {
            self.model.labels.get(number as usize).map_or(other.unknown_value, |&it| other.values[it as usize])
        };
        for (number, &state) in self.model.labels.iter().enumerate() {
            let later: f64 = self.model.transitions_of(number).iter().map(|it| it.1 * value(it.0)).sum();
            let Choice { rows, reward, .. } = self.model.choices[number];
            luck[state as usize] = (reward + gamma * later - other.values[state as usize]).max(0.0) / rows.sqrt();
        }
        luck
    }
}

/// The estimate for `agent`, which was learned from `log` by averaging.
pub async fn evaluate(log: &Log, agent: &LogAgent, meter: &Meter) -> Result<Evaluation, Unsupported> {
    let (split, gamma) = (Split::new(log), agent.method.gamma);
    meter.spend(10 * log.rows.len()).await;
    if log.rows.len() < FEWEST.0 || split.count < FEWEST.1 {
        return Err(Unsupported::TooShort);
    }
    let mut sums = Sums { errors: vec![0.0; log.rows.len()], ..Sums::default() };
    let fold_of = |place: usize| split.units[place] as usize % FOLDS;
    let folds = Folds::new(log, fold_of, meter).await;
    for fold in 0..FOLDS {
        let actions = {
            let all = folds.without(fold, |_, action| Some(action), meter).await;
            solve(Model::new(&all, log, agent.method.actions), gamma, meter).await?.policy(&all, log.states.len())
        };
        let follows = |state: u32, action: u32| actions[state as usize] == Some(action);
        let policy = folds.without(fold, |state, action| follows(state, action).then_some(action), meter).await;
        let policy = value(policy, log, &split.starts, gamma, meter).await?;
        // The behaviour is one action that does whatever was done.
        let logged = value(folds.without(fold, |_, _| Some(0), meter).await, log, &split.starts, gamma, meter).await?;

        let held_out = Vec::from_iter((0..log.rows.len()).filter(|&place| fold_of(place) == fold));
        let followed = Vec::from_iter(
            held_out.iter().copied().filter(|&place| follows(log.rows[place].state, log.rows[place].action)),
        );
        sums.add(log, gamma, &split.starts, [(&logged, &held_out), (&policy, &followed)], agent);
        meter.spend(8 * log.rows.len() + 10 * log.states.len()).await;
    }
    sums.evaluation(&split)
}

/// Iterates on `model` until its values settle.
async fn solve(model: Model, gamma: f64, meter: &Meter) -> Result<Iteration, Unsupported> {
    let mut iteration = Iteration::new(model, gamma).with_tolerance(TOLERANCE);
    while !iteration.is_done() {
        iteration.advance(SLICE, &mut Vec::new());
        meter.spend(SLICE).await;
    }
    if iteration.has_settled { Ok(iteration) } else { Err(Unsupported::Endless) }
}

/// Values the way of acting that these `outcomes` show, which have one action in each state.
async fn value(
    outcomes: Vec<Outcomes>,
    log: &Log,
    starts: &[u32],
    gamma: f64,
    meter: &Meter,
) -> Result<Valued, Unsupported> {
    let model = Model::new(&outcomes, log, Actions::Seen);
    drop(outcomes);
    let iteration = solve(model, gamma, meter).await?;
    let (model, unknown) = (&iteration.model, iteration.model.unknown());
    let mut numbers = vec![unknown; log.states.len()];
    model.labels.iter().enumerate().for_each(|(number, &state)| numbers[state as usize] = number);
    let mut first = vec![0.0; unknown + 1];
    starts.iter().for_each(|&state| first[numbers[state as usize]] += 1.0 / starts.len() as f64);
    let visits = occupancy(model, first, gamma, meter).await.ok_or(Unsupported::Endless)?;

    let by_state = |of: &dyn Fn(usize) -> f64| Vec::from_iter(numbers.iter().map(|&number| of(number)));
    let mut values = by_state(&|number| iteration.values[number]);
    let ends = log.end_states.iter().filter(|&&state| numbers[state as usize] == unknown);
    ends.for_each(|&state| values[state as usize] = 0.0);
    let best = iteration.values[..unknown].iter().copied().fold(f64::NEG_INFINITY, f64::max);
    Ok(Valued {
        values,
        if_going_on: by_state(&|number| {
            let transitions = if number == unknown { &[] } else { model.transitions_of(number) };
            let later: f64 = transitions.iter().map(|it| it.1 * iteration.values[it.0 as usize]).sum();
            later / transitions.iter().map(|it| it.1).sum::<f64>().max(f64::MIN_POSITIVE)
        }),
        occupancy: by_state(&|number| if number == unknown { 0.0 } else { visits[number] }),
        unknown: (visits[unknown], (best - iteration.values[unknown]).max(0.0)),
        unknown_value: iteration.values[unknown],
        model: iteration.model,
    })
}

/// What the folds add up to, each at its share.
#[derive(Default)]
struct Sums {
    /// The return of the behaviour and of the policy.
    returns: [f64; 2],
    /// How much each row's error adds to the gain.
    errors: Vec<f64>,
    /// The variance that the draw of first states adds.
    start_variance: f64,
    /// How much higher each return could be, for all that the rows show.
    room: [f64; 2],
    unknown: f64,
    /// The share of the policy's time that it spends where its action is not clear.
    unclear: f64,
}

impl Sums {
    /// Adds a fold. The behaviour and the policy each come with the places of the fold's rows that follow it.
    fn add(&mut self, log: &Log, gamma: f64, starts: &[u32], ways: [(&Valued, &[usize]); 2], agent: &LogAgent) {
        const SHARE: f64 = 1.0 / FOLDS as f64;
        let ([(logged, _), (policy, _)], missing) = (ways, log.states.missing());
        let luck = policy.luck_over(logged, gamma);
        let shows_next = |row: &Row| !row.ended && Some(row.next) != missing;
        for (side, (way, places)) in ways.into_iter().enumerate() {
            // For each state, its rows, those of them that go on, and those that show where to.
            let mut counts = vec![[0.0; 3]; log.states.len()];
            for row in places.iter().map(|&place| &log.rows[place]) {
                let kinds = [true, !row.ended, shows_next(row)];
                counts[row.state as usize].iter_mut().zip(kinds).for_each(|(count, is)| *count += f64::from(is));
            }
            let mut total = starts.iter().map(|&state| way.values[state as usize]).sum::<f64>() / starts.len() as f64;
            for &place in places {
                let (row, state) = (&log.rows[place], log.rows[place].state as usize);
                // The error in the reward and in whether the episode goes on, and then the error in where it goes.
                let (usual, [rows, going_on, shown]) = (way.if_going_on[state], counts[state]);
                let own = row.reward + if row.ended { 0.0 } else { gamma * usual } - way.values[state];
                let later = if shows_next(row) { gamma * (way.values[row.next as usize] - usual) / shown } else { 0.0 };
                let error = way.occupancy[state] * (own + going_on * later) / rows;
                total += error;
                self.errors[place] += SHARE * if side == 0 { -error } else { error };
            }
            if side == 1 {
                // Where no row of the fold tries the policy's action, nothing corrects its luck.
                let untested = (0..log.states.len()).filter(|&state| counts[state][0] == 0.0);
                let doubt: f64 = untested.map(|state| way.occupancy[state] * luck[state]).sum();
                (total, self.room[1]) = (total - doubt, self.room[1] + SHARE * doubt);
            }
            self.returns[side] += SHARE * total;
            self.room[side] += SHARE * way.unknown.0 * way.unknown.1;
            self.unknown = self.unknown.max(way.unknown.0);
        }

        let gains = starts.iter().map(|&state| policy.values[state as usize] - logged.values[state as usize]);
        let (count, mean) = (starts.len() as f64, gains.clone().sum::<f64>() / starts.len() as f64);
        self.start_variance += SHARE * gains.map(|gain| (gain - mean) * (gain - mean)).sum::<f64>() / (count * count);
        let is_open = |state: u32| !agent.is_clear(state) && agent.logged(state).len() > 1;
        let unclear: f64 = (0..).zip(&policy.occupancy).filter(|it| is_open(it.0)).map(|it| it.1).sum();
        self.unclear += SHARE * unclear / policy.occupancy.iter().sum::<f64>().max(f64::MIN_POSITIVE);
    }

    fn evaluation(self, split: &Split) -> Result<Evaluation, Unsupported> {
        if self.unknown > MOST_UNKNOWN {
            return Err(Unsupported::UnknownFuture);
        }
        // Errors are independent if the state is Markov. If it is not, those of one episode go together.
        let mut by_unit = vec![0.0; split.count];
        split.units.iter().zip(&self.errors).for_each(|(&unit, error)| by_unit[unit as usize] += error);
        let [of_rows, of_units] = [&self.errors, &by_unit].map(|errors| errors.iter().map(|it| it * it).sum::<f64>());
        // Each fold's rows also pick the other folds' policies, which doubles the variance where the pick is by chance.
        let variance = of_rows.max(of_units) * (1.0 + self.unclear) + self.start_variance;
        // Student's quantile, to within a hundredth.
        let quantile = 1.96 + 2.5 / (split.count - 2) as f64;
        let [logged, policy] = self.returns;
        let reach = quantile * variance.sqrt() + 10.0 * TOLERANCE * (logged.abs() + policy.abs());
        let gain = policy - logged;
        Ok(Evaluation {
            logged,
            policy,
            gain,
            gain_low: gain - reach - self.room[0],
            gain_high: gain + reach + self.room[1],
        })
    }
}
