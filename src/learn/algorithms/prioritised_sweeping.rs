//! Prioritised sweeping: Dyna-Q that spends its replays where the table and the model disagree most.
//!
//! A change of a state's value puts the pairs that lead to that state out of date, so the work spreads backwards from
//! wherever something was learned. A replay moves a value towards its average target over every outcome seen.

use super::{LearnerState, QLearning, dyna_q::LearnedModel, priorities::Priorities};
use crate::learn::{Context, Experience, Learner, QTable, Settings, Update};

/// A row and action that wait for a replay.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Queued {
    /// The row.
    pub row: u32,
    /// The action.
    pub action: usize,
    /// Its target less its value. The size of this is its priority.
    pub error: f64,
}

#[derive(Debug)]
pub struct PrioritisedSweeping {
    /// The model that it resumed from, until the first step brings the table that the planner needs.
    saved: LearnedModel,
    planner: Option<Planner>,
}

/// The queue always holds just the pairs whose error passes the threshold. So it follows from the model and the table,
/// and need not be saved.
#[derive(Debug)]
struct Planner {
    /// Every row and action that was tried, in the order in which they first were.
    pairs: Vec<Pair>,
    /// For each entry of the table, its place among the `pairs`.
    places: Box<[Option<u32>]>,
    /// For each row, the pairs that have led to it.
    predecessors: Box<[Vec<u32>]>,
    /// max Q of each row, and then 0 for the end of an episode.
    values: Box<[f64]>,
    actions: usize,
    queue: Priorities,
    gamma: f64,
    threshold: f64,
}

#[derive(Debug)]
struct Pair {
    row: u32,
    action: usize,
    /// A copy of its entry in the table, which saves looking that up.
    value: f64,
    /// Σ p (r + γ max Q(s′, ·)) over the `outcomes`.
    target: f64,
    outcomes: Vec<Seen>,
}

/// One next row of a pair.
#[derive(Debug)]
struct Seen {
    /// Its place among the planner's `values`.
    next: usize,
    /// The mean, so that noisy rewards do not make the model grow.
    reward: f64,
    count: u64,
    probability: f64,
}

impl PrioritisedSweeping {
    pub fn resume(state: LearnerState) -> Self {
        Self { saved: state.model, planner: None }
    }
}

impl Learner for PrioritisedSweeping {
    #[inline(always)]
    fn learn(&mut self, q: &mut QTable, step: Experience, context: Context) -> Option<Update> {
        let saved = &mut self.saved;
        let planner = self.planner.get_or_insert_with(|| Planner::new(&std::mem::take(saved), q, context.settings));
        let update = QLearning::update(q, step, context.rates);
        let place = planner.remember(step, 1);
        planner.pairs[place].retarget(&planner.values, planner.gamma);
        planner.set(q, place, update.new);
        // A replay's target is already the average of all that was seen, which is what α = 1/n asks for.
        let alpha = if context.settings.averages() { 1.0 } else { context.rates.alpha };
        for _ in 0..context.settings.planning_steps {
            let Some(place) = planner.queue.first() else { break };
            let Pair { value, target, .. } = planner.pairs[place];
            planner.set(q, place, value + alpha * (target - value));
        }
        Some(update)
    }

    fn save(&self) -> LearnerState {
        LearnerState {
            model: self.planner.as_ref().map_or_else(|| self.saved.clone(), Planner::model),
            ..LearnerState::default()
        }
    }

    fn work_per_step(&self, settings: &Settings) -> u64 {
        8 + 8 * u64::from(settings.planning_steps)
    }

    fn queue(&self, q: &QTable, settings: &Settings, most: usize) -> (Vec<Queued>, usize) {
        match &self.planner {
            Some(planner) => planner.head(most),
            None => Planner::new(&self.saved, q, settings).head(most),
        }
    }
}

impl Planner {
    #[cold]
    fn new(model: &LearnedModel, q: &QTable, settings: &Settings) -> Self {
        let mut planner = Self {
            pairs: Vec::new(),
            places: vec![None; q.rows() * q.actions()].into(),
            predecessors: vec![Vec::new(); q.rows()].into(),
            values: (0..q.rows() as u32).map(|row| q.max(row)).chain([0.0]).collect(),
            actions: q.actions(),
            queue: Priorities::default(),
            gamma: settings.gamma,
            threshold: settings.threshold,
        };
        for &(step, count) in model.values().flatten().filter(|seen| seen.1 > 0) {
            planner.remember(step, count);
        }
        for (place, pair) in planner.pairs.iter_mut().enumerate() {
            pair.value = q.get(pair.row, pair.action);
            pair.retarget(&planner.values, planner.gamma);
            planner.queue.set(place, pair.priority(planner.threshold));
        }
        planner
    }

    /// Counts `step` so many `times` more, and gives the place of its pair.
    #[inline(always)]
    fn remember(&mut self, Experience { row, action, reward, next }: Experience, times: u64) -> usize {
        let (entry, next) =
            (row as usize * self.actions + action, next.map_or(self.predecessors.len(), |next| next as usize));
        let place = *self.places[entry].get_or_insert_with(|| {
            self.pairs.push(Pair { row, action, value: 0.0, target: 0.0, outcomes: Vec::with_capacity(1) });
            self.queue.make_room(self.pairs.len());
            self.pairs.len() as u32 - 1
        });
        let outcomes = &mut self.pairs[place as usize].outcomes;
        if let Some(seen) = outcomes.iter_mut().find(|seen| seen.next == next) {
            seen.count += times;
            if reward != seen.reward {
                seen.reward += (reward - seen.reward) * times as f64 / seen.count as f64;
            }
        } else {
            outcomes.push(Seen { next, reward, count: times, probability: 1.0 });
            self.predecessors.get_mut(next).into_iter().for_each(|pairs| pairs.push(place));
        }
        if outcomes.len() > 1 {
            let total = outcomes.iter().map(|seen| seen.count).sum::<u64>() as f64;
            outcomes.iter_mut().for_each(|seen| seen.probability = seen.count as f64 / total);
        }
        place as usize
    }

    /// Gives the pair at `place` a new `value`. If that changes its state's value, its predecessors have new targets.
    #[inline(always)]
    fn set(&mut self, q: &mut QTable, place: usize, value: f64) {
        let pair = &mut self.pairs[place];
        let row = pair.row;
        q.set(row, pair.action, value);
        pair.value = value;
        self.queue.set(place, pair.priority(self.threshold));
        if std::mem::replace(&mut self.values[row as usize], q.max(row)) != q.max(row) {
            for &place in &self.predecessors[row as usize] {
                let pair = &mut self.pairs[place as usize];
                pair.retarget(&self.values, self.gamma);
                self.queue.set(place as usize, pair.priority(self.threshold));
            }
        }
    }

    fn head(&self, most: usize) -> (Vec<Queued>, usize) {
        let (places, length) = self.queue.head(most);
        let queued = |&Pair { row, action, value, target, .. }: &Pair| Queued { row, action, error: target - value };
        (places.into_iter().map(|place| queued(&self.pairs[place])).collect(), length)
    }

    fn model(&self) -> LearnedModel {
        let saved = |&Pair { row, action, ref outcomes, .. }: &Pair| {
            let next = |seen: &Seen| (seen.next < self.predecessors.len()).then_some(seen.next as u32);
            let step = |seen: &Seen| (Experience { row, action, reward: seen.reward, next: next(seen) }, seen.count);
            ((row, action), outcomes.iter().map(step).collect())
        };
        self.pairs.iter().map(saved).collect()
    }
}

impl Pair {
    #[inline(always)]
    fn retarget(&mut self, values: &[f64], gamma: f64) {
        let term = |seen: &Seen| seen.probability * (seen.reward + gamma * values[seen.next]);
        // The usual numbers of outcomes are spelt out, because a loop over so few costs more than its sums.
        self.target = match &self.outcomes[..] {
            [only] => term(only),
            [first, second, third] => term(first) + term(second) + term(third),
            outcomes => outcomes.iter().fold(0.0, |sum, seen| sum + term(seen)),
        };
    }

    /// The size of its error, if that passes the `threshold`.
    #[inline(always)]
    fn priority(&self, threshold: f64) -> Option<f64> {
        Some((self.target - self.value).abs()).filter(|&size| size > threshold)
    }
}
