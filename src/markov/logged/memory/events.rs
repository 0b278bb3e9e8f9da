//! The events that a rule may wait for, and the rows in which each happens.

use std::{cmp::Reverse, collections::BTreeMap};

use foldhash::fast::FixedState;
use indexmap::{IndexMap, IndexSet};

use super::{
    ranges::{DISTINCT, clusters, quantiles, range},
    steps::Step,
};
use crate::{
    learn::replay::{Labels, Log},
    markov::logged::counting::BATCH,
    mdp::{MemoryRule, pairs},
    task::Meter,
};

/// An event that happens less often than this cannot pay for a rule.
const RAREST: usize = 4;
/// The most events of one type that are kept, and the most rewards that are sorted to find their ranges.
const MOST: usize = 1500;
const SORTED_REWARDS: usize = 20_000;
/// The most features of a state that a rule may name on their own.
const MOST_FEATURES: usize = 8;

/// Something that happens in a step. Where two happen at once, the rule for the earlier in this list applies.
///
/// A state goes by the number of a *name*: its label, or one `name=value` pair that it shares with other states.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Event {
    /// This action is taken in this state.
    TakesIn { name: u32, action: u32 },
    /// The reward lies in one of the ranges from the first to the second.
    Paid(u32, u32),
    /// The step leads to this state from another.
    Arrives(u32),
    /// The step leads to this state.
    Reaches(u32),
    /// The step begins in this state. Only this can tell of an episode's first.
    ActsIn(u32),
    /// This action is taken.
    Takes(u32),
}

/// How many types of event there are.
pub const TYPES: usize = 6;
/// What a rule pays for an event of each type, in nats, besides naming one of that type. Of two rules that predict
/// alike, this picks the one that a person would write.
const TYPE_COSTS: [f64; TYPES] = [2.7, 3.5, 2.0, 1.0, 2.5, 2.5];

/// The events of a log, numbered in their order.
pub struct Events {
    pub all: Vec<Event>,
    /// What naming each one costs, in nats.
    pub costs: Vec<f64>,
    /// Their numbers, in the order in which they are worth trying, and the numbers of those that reach a state.
    pub by_promise: Vec<u32>,
    pub reaching: Vec<u32>,
    /// The number of each row's transition, which it shares with the rows that have the same events.
    pub transitions: Vec<u32>,
    pub transition_count: usize,
    /// For each event, the transitions in which it happens.
    pub happens_in: Vec<Vec<u32>>,
    names: Labels,
    /// The cuts between the ranges of rewards, and the reward of each range if each has only one.
    cuts: Vec<f64>,
    rewards: Option<Vec<f64>>,
}

impl Event {
    /// The number of its type, below [`TYPES`].
    pub fn type_number(self) -> usize {
        match self {
            Self::TakesIn { .. } => 0,
            Self::Paid(..) => 1,
            Self::Arrives(_) => 2,
            Self::Reaches(_) => 3,
            Self::ActsIn(_) => 4,
            Self::Takes(_) => 5,
        }
    }
}

impl Events {
    /// The events of `steps`, whose states have these `labels`.
    pub async fn new(steps: &[Step], labels: &Labels, meter: &Meter) -> Self {
        let (cuts, rewards) = reward_ranges(steps, meter).await;
        // Each transition, with how often its episode goes on after it.
        let mut distinct = IndexMap::<_, usize, FixedState>::default();
        let mut transitions = Vec::with_capacity(steps.len());
        for (row, step) in steps.iter().enumerate() {
            let entry = distinct.entry((step.state, step.action, range(&cuts, step.reward), step.next));
            transitions.push(entry.index() as u32);
            *entry.or_default() += usize::from(steps.get(row + 1).is_some_and(|next| !next.is_first));
            if row % BATCH == 0 {
                meter.spend(10 * BATCH).await;
            }
        }
        let (names, names_of) = names(steps, labels, meter).await;
        // Each event, with how often it happens and in which transitions.
        let mut found = BTreeMap::<Event, (usize, Vec<u32>)>::new();
        for ((&(state, action, paid, next), &rows), number) in distinct.iter().zip(0..).filter(|it| *it.0.1 > 0) {
            let (last, mut events) = (cuts.len() as u32, vec![Event::Takes(action)]);
            match rewards {
                Some(_) => events.push(Event::Paid(paid, paid)),
                None => events.extend(
                    (0..last).map(|cut| if paid > cut { Event::Paid(cut + 1, last) } else { Event::Paid(0, cut) }),
                ),
            }
            for &name in &names_of[state as usize] {
                events.extend([Event::TakesIn { name, action }, Event::ActsIn(name)]);
            }
            for &name in &names_of[next as usize] {
                events
                    .extend([Event::Reaches(name)].into_iter().chain((next != state).then_some(Event::Arrives(name))));
            }
            meter.spend(30 * events.len()).await;
            for event in events {
                let (times, transitions) = found.entry(event).or_default();
                *times += rows;
                transitions.push(number);
            }
        }

        let mut of_type = [0; TYPES];
        found.keys().for_each(|event| of_type[event.type_number()] += 1);
        // A reward or an action is no cheaper to name than a state, or it would be preferred wherever they coincide.
        let costs: [f64; TYPES] =
            std::array::from_fn(|it| TYPE_COSTS[it] + libm::log(of_type[it].max(names.len()) as f64));
        let cost = |event: &Event| costs[event.type_number()];
        let mut kept = Vec::from_iter(found.into_iter().filter(|it| it.1.0 >= RAREST));
        kept.sort_by(|a, b| cost(&a.0).total_cmp(&cost(&b.0)).then(b.1.0.cmp(&a.1.0)));
        // Of events that always happen together, only the cheapest is needed.
        let (mut seen, mut taken) = (IndexSet::<Vec<u32>, FixedState>::default(), [0; TYPES]);
        kept.retain(|(event, (_, transitions))| {
            taken[event.type_number()] += 1;
            taken[event.type_number()] <= MOST && seen.insert(transitions.clone())
        });
        kept.sort_by_key(|it| it.0);
        let mut by_promise = Vec::from_iter(0..kept.len() as u32);
        // Where there is no time for all, the numerous types and the rare events are left out.
        by_promise.sort_by_key(|&event| {
            let (event, (times, _)) = &kept[event as usize];
            (
                matches!(event, Event::TakesIn { .. }),
                matches!(event, Event::Arrives(_) | Event::ActsIn(_)),
                Reverse(*times),
            )
        });
        let (all, happens_in): (Vec<Event>, _) = kept.into_iter().map(|(event, (_, it))| (event, it)).unzip();
        let reaching = (0..).zip(&all).filter(|it| matches!(it.1, Event::Reaches(_))).map(|it| it.0).collect();
        let (costs, transition_count) = (all.iter().map(cost).collect(), distinct.len());
        Self { all, costs, by_promise, reaching, transitions, transition_count, happens_in, names, cuts, rewards }
    }

    /// A rule that waits for `event`, by the names of `log`. Its states are still to be filled in.
    pub fn rule(&self, event: u32, log: &Log) -> MemoryRule {
        let state = |name: u32| Some(self.names.get(name).to_owned());
        let (action_called, rule) = (|action: u32| Some(log.actions.get(action).to_owned()), MemoryRule::default());
        match (self.all[event as usize], &self.rewards) {
            (Event::TakesIn { name, action }, _) => {
                MemoryRule { seen: state(name), action: action_called(action), ..rule }
            }
            (Event::Paid(range, _), Some(rewards)) => MemoryRule { paid: Some(rewards[range as usize]), ..rule },
            (Event::Paid(first, last), None) => {
                let [paid_above, paid_at_most] =
                    [first.checked_sub(1), Some(last)].map(|cut| self.cuts.get(cut? as usize).copied());
                MemoryRule { paid_above, paid_at_most, ..rule }
            }
            (Event::Arrives(name), _) => MemoryRule { entered: state(name), moved: true, ..rule },
            (Event::Reaches(name), _) => MemoryRule { entered: state(name), ..rule },
            (Event::ActsIn(name), _) => MemoryRule { seen: state(name), ..rule },
            (Event::Takes(action), _) => MemoryRule { action: action_called(action), ..rule },
        }
    }
}

/// The names by which a rule can speak of the states in which `steps` act, and those that fit each of the `labels`.
async fn names(steps: &[Step], labels: &Labels, meter: &Meter) -> (Labels, Vec<Vec<u32>>) {
    let mut rows = vec![0; labels.len()];
    steps.iter().for_each(|step| rows[step.state as usize] += 1);
    let (mut names, mut names_of) = (Labels::default(), vec![Vec::new(); labels.len()]);
    for (state, label) in labels.iter().enumerate().filter(|it| rows[it.0] > 0) {
        // The pairs come first, so that of two names for the same states the shorter is kept.
        let own = pairs(label);
        let whole = (own.len() > 1 && rows[state] >= RAREST).then_some(label);
        names_of[state] = own.into_iter().take(MOST_FEATURES).chain(whole).map(|name| names.number(name)).collect();
        names_of[state].sort_unstable();
        names_of[state].dedup();
        meter.spend(60).await;
    }
    (names, names_of)
}

/// The cuts between the ranges of all rewards, and the distinct rewards if they are few.
async fn reward_ranges(steps: &[Step], meter: &Meter) -> (Vec<f64>, Option<Vec<f64>>) {
    let mut distinct = Vec::new();
    let is_few = steps.iter().all(|step| {
        distinct.extend((!distinct.contains(&step.reward)).then_some(step.reward));
        distinct.len() <= DISTINCT
    });
    let spread = steps.iter().step_by(steps.len() / SORTED_REWARDS + 1).map(|step| step.reward);
    let mut sorted = if is_few { distinct } else { spread.collect() };
    sorted.sort_unstable_by(f64::total_cmp);
    meter.spend(steps.len() + 40 * sorted.len()).await;
    let cuts = Some(clusters(&sorted)).filter(|cuts| !cuts.is_empty()).unwrap_or_else(|| quantiles(&sorted));
    (cuts, is_few.then_some(sorted))
}
