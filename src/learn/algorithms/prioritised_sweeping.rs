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
    queue: Priorities,
    gamma: f64,
    threshold: f64,
}

#[derive(Debug)]
struct Pair {
    row: u32,
    action: usize,
    /// Σ p (r + γ max Q(s′, ·)) over the `outcomes`.
    target: f64,
    outcomes: Vec<Seen>,
}

/// One next row of a pair.
#[derive(Debug)]
struct Seen {
    next: Option<u32>,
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
    fn learn(&mut self, q: &mut QTable, step: Experience, context: Context) -> Option<Update> {
        let saved = &mut self.saved;
        let planner = self.planner.get_or_insert_with(|| Planner::new(&std::mem::take(saved), q, context.settings));
        let update = QLearning::update(q, step, context.rates);
        let place = planner.remember(step, 1);
        planner.retarget(q, place);
        planner.set(q, place, update.new);
        // A replay's target is already the average of all that was seen, which is what α = 1/n asks for.
        let alpha = if context.settings.averages() { 1.0 } else { context.rates.alpha };
        for _ in 0..context.settings.planning_steps {
            let Some(place) = planner.queue.first() else { break };
            let Pair { row, action, target, .. } = planner.pairs[place];
            let old = q.get(row, action);
            planner.set(q, place, old + alpha * (target - old));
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
            Some(planner) => planner.head(q, most),
            None => Planner::new(&self.saved, q, settings).head(q, most),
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
            queue: Priorities::default(),
            gamma: settings.gamma,
            threshold: settings.threshold,
        };
        for &(step, count) in model.values().flatten().filter(|seen| seen.1 > 0) {
            planner.remember(step, count);
        }
        for place in 0..planner.pairs.len() {
            planner.retarget(q, place);
            planner.requeue(q, place);
        }
        planner
    }

    /// Counts `step` so many `times` more, and gives the place of its pair.
    #[inline(always)]
    fn remember(&mut self, Experience { row, action, reward, next }: Experience, times: u64) -> usize {
        let entry = row as usize * (self.places.len() / self.predecessors.len()) + action;
        let place = *self.places[entry].get_or_insert_with(|| {
            self.pairs.push(Pair { row, action, target: 0.0, outcomes: Vec::with_capacity(1) });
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
            next.into_iter().for_each(|next| self.predecessors[next as usize].push(place));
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
        let Pair { row, action, .. } = self.pairs[place];
        let before = q.max(row);
        q.set(row, action, value);
        self.requeue(q, place);
        if q.max(row) != before {
            for index in 0..self.predecessors[row as usize].len() {
                let predecessor = self.predecessors[row as usize][index] as usize;
                self.retarget(q, predecessor);
                self.requeue(q, predecessor);
            }
        }
    }

    #[inline(always)]
    fn retarget(&mut self, q: &QTable, place: usize) {
        let pair = &mut self.pairs[place];
        let target = |seen: &Seen| seen.reward + self.gamma * seen.next.map_or(0.0, |next| q.max(next));
        pair.target = pair.outcomes.iter().fold(0.0, |sum, seen| sum + seen.probability * target(seen));
    }

    #[inline(always)]
    fn requeue(&mut self, q: &QTable, place: usize) {
        let priority = self.queued(q, place).error.abs();
        self.queue.set(place, (priority > self.threshold).then_some(priority));
    }

    #[inline(always)]
    fn queued(&self, q: &QTable, place: usize) -> Queued {
        let Pair { row, action, target, .. } = self.pairs[place];
        Queued { row, action, error: target - q.get(row, action) }
    }

    fn head(&self, q: &QTable, most: usize) -> (Vec<Queued>, usize) {
        let (places, length) = self.queue.head(most);
        (places.into_iter().map(|place| self.queued(q, place)).collect(), length)
    }

    fn model(&self) -> LearnedModel {
        let saved = |&Pair { row, action, ref outcomes, .. }: &Pair| {
            let step = |seen: &Seen| (Experience { row, action, reward: seen.reward, next: seen.next }, seen.count);
            ((row, action), outcomes.iter().map(step).collect())
        };
        self.pairs.iter().map(saved).collect()
    }
}
