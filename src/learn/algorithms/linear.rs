//! The semi-gradient methods, over tiles. Q(s, a) is the sum of the weights of a in the tiles that are active in s, and
//! each of those weights takes an equal share of the usual update:
//!
//! w ← w + (α / tilings) [r + γ · *next value* − Q(s, a)]

mod traces;

use std::{hint::cold_path, sync::Arc};

use self::traces::Traces;
use super::LearnerState;
use crate::{
    learn::{
        Algorithm, Behaviour, Choice, Context, Experience, Learner, QTable, Settings, Update,
        tiling::{Active, MAX_TILINGS, Tiling, Values, sum, sum_each},
        update::temporal_difference,
    },
    mdp::{ActionSet, Draw},
    plan::ActionDistribution,
};

/// No weight changes by more in one step. So a run that diverges still has finite weights.
const LARGEST_CHANGE: f64 = 1e30;

/// Linear Sarsa, Sarsa(λ), Expected Sarsa or Q-learning.
#[derive(Debug)]
pub struct Linear {
    pub tiling: Arc<Tiling>,
    algorithm: Algorithm,
    /// Chosen by Sarsa before the last update, and still to be taken.
    next_action: Option<Choice>,
    /// The latest observation and its tiles. One step's s′ is the next step's s, so each is looked up once.
    latest: (Option<u32>, Active),
    traces: Option<Traces>,
    /// Q under one observation, as a table of one row, which is what a [`Behaviour`] reads.
    row: QTable,
}

impl Linear {
    pub fn resume(tiling: Arc<Tiling>, algorithm: Algorithm, state: LearnerState) -> Self {
        let traces = (algorithm == Algorithm::SarsaLambda).then(|| Traces::resume(&tiling, &state.traces));
        let row = QTable::new(tiling.actions(), [ActionSet::all(tiling.actions())].into_iter(), 0.0);
        Self { tiling, algorithm, next_action: state.next_action, latest: (None, Active::default()), traces, row }
    }

    /// [`Learner::learn`], where there are `N` tilings at most, and in fact so many `tilings` and `actions`.
    #[inline(always)]
    fn update<const N: usize>(
        &mut self,
        q: &mut QTable,
        step: Experience,
        context: Context,
        (tilings, actions): (usize, usize),
    ) -> Update {
        self.look_up(step.row, tilings);
        let (mut now, mut then, mut values) = ([0; N], [0; N], Values::default());
        let (now, then, values) = (&mut now[..tilings], &mut then[..tilings], &mut values[..actions]);
        now.copy_from_slice(&self.latest.1[..tilings]);

        let (weights, mut next_value) = (q.weights_mut(), 0.0);
        if let Some(next) = step.next {
            self.tiling.find(next, then);
            self.latest.1[..tilings].copy_from_slice(then);
            sum_each(weights, then, values);
            next_value = self.next_value(values, step.action, &context);
        }
        self.latest.0 = step.next;

        let update = temporal_difference(sum(weights, now, step.action), step.reward, next_value, context.rates);
        let mut change = context.rates.alpha / tilings as f64 * update.error;
        if change.abs() > LARGEST_CHANGE {
            cold_path();
            change = LARGEST_CHANGE.copysign(change);
        }
        for &place in &*now {
            let weight = &mut weights[place as usize + step.action];
            weight.visits = weight.visits.wrapping_add(1);
        }
        match &mut self.traces {
            None => now.iter().for_each(|&place| weights[place as usize + step.action].value += change),
            Some(traces) => {
                now.iter().for_each(|&place| traces.replace(place + step.action as u32, 1.0));
                traces.share(weights, change, context.rates.gamma * context.settings.lambda);
            }
        }
        update
    }

    /// The algorithm's estimate of all that follows a state with these `values`. Sarsa chooses a′ for it.
    #[inline(always)]
    fn next_value(&mut self, values: &[f64], last_action: usize, context: &Context) -> f64 {
        // Mostly Sarsa exploits, and the last action is still the one best. The processor can guess this branch, and
        // start on the next step before the values are known.
        let (draw, value) = (context.next_draws.peek(), values[last_action]);
        if let Behaviour::EpsilonGreedy(epsilon) = context.behaviour
            && self.is_sarsa()
            && !draw.explores(epsilon)
            && values.iter().filter(|&&other| other >= value).count() == 1
        {
            self.next_action = Some(Choice { action: last_action, explored: false });
            return value;
        }
        self.row.set_each(0, values);
        if self.is_sarsa() {
            values[self.next_action.insert(context.behaviour.choose(&self.row, 0, draw)).action]
        } else if self.algorithm == Algorithm::ExpectedSarsa {
            context.behaviour.expected_value(&self.row, 0)
        } else {
            self.row.max(0)
        }
    }

    #[inline(never)]
    fn choose(&mut self, q: &QTable, observation: u32, behaviour: Behaviour, draw: Draw) -> Choice {
        let (tilings, values) = (self.tiling.tilings(), &mut Values::default()[..q.actions()]);
        self.look_up(observation, tilings);
        sum_each(q.all_entries(), &self.latest.1[..tilings], values);
        self.row.set_each(0, values);
        behaviour.choose(&self.row, 0, draw)
    }

    /// Makes `observation` the latest. It mostly is already.
    #[inline(always)]
    fn look_up(&mut self, observation: u32, tilings: usize) {
        if self.latest.0 != Some(observation) {
            cold_path();
            self.latest.0 = Some(observation);
            self.tiling.find(observation, &mut self.latest.1[..tilings]);
        }
    }

    #[inline(always)]
    fn is_sarsa(&self) -> bool {
        matches!(self.algorithm, Algorithm::Sarsa | Algorithm::SarsaLambda)
    }
}

impl Learner for Linear {
    #[inline(always)]
    fn act(&mut self, q: &QTable, observation: u32, behaviour: Behaviour, draw: Draw) -> Choice {
        match self.next_action {
            Some(choice) => choice,
            None => self.choose(q, observation, behaviour, draw),
        }
    }

    /// The update counts the visit, in each active tile.
    #[inline(always)]
    fn count(&self, _: &mut QTable, _: Experience) {}

    #[inline(always)]
    fn learn(&mut self, q: &mut QTable, step: Experience, context: Context) -> Option<Update> {
        // The usual numbers are spelled out, so that the compiler unrolls the sums.
        Some(match (self.tiling.tilings(), q.actions()) {
            (8, 2) => self.update::<8>(q, step, context, (8, 2)),
            (8, 3) => self.update::<8>(q, step, context, (8, 3)),
            sizes => self.update::<MAX_TILINGS>(q, step, context, sizes),
        })
    }

    fn end_episode(&mut self, _: &mut QTable, _: Context) -> Option<Update> {
        self.next_action = None;
        self.traces.iter_mut().for_each(Traces::clear);
        None
    }

    fn policy(&self, q: &QTable, observation: u32, tie_order: &[usize]) -> ActionDistribution {
        self.tiling.greedy(q, observation, tie_order).into()
    }

    fn save(&self) -> LearnerState {
        let traces = self.traces.as_ref().map(|traces| traces.save(&self.tiling)).unwrap_or_default();
        LearnerState { next_action: self.next_action, traces, ..LearnerState::default() }
    }

    fn work_per_step(&self, settings: &Settings) -> u64 {
        let reach = if self.traces.is_some() { 3.0 / (1.0 - settings.gamma * settings.lambda) } else { 1.0 };
        (self.tiling.tilings() as f64 / 2.0 * reach.min(settings.max_steps.into())).ceil() as u64
    }
}
