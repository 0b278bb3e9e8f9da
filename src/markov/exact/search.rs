//! The search through histories, shortest first.
//!
//! A prediction is linear in the belief that a history leaves, and so (up to scale) is the next belief. So a history
//! whose belief is a combination of earlier ones at the same observation can show nothing new, now or later, and is
//! dropped. That leaves no more histories per observation than there are states behind it.

use std::ops::Range;

use foldhash::fast::FixedState;
use indexmap::IndexMap;

use super::{
    basis::{Basis, Elimination},
    belief::{Difference, Forecast, Perception, Signal},
};
use crate::{markov::Affects, mdp::MAX_FRAMES, task::Meter};

/// The sights of an observation, the newest first.
pub type Stack = [u32; MAX_FRAMES];
/// A frame from before the start.
pub const BLANK: u32 = u32::MAX;

/// A history that the search kept: its last step, and a link to the history before that.
pub struct Prefix {
    /// The earlier prefix and the action taken after it, unless this is a start.
    pub from: Option<(u32, u8)>,
    pub signal: Signal,
    pub steps: u32,
    pub observation: u32,
    belief: Range<u32>,
}

/// Two prefixes to one observation that predict differently.
#[derive(Clone, Copy)]
pub struct Conflict {
    pub prefixes: [u32; 2],
    pub action: usize,
    pub difference: Difference,
}

/// How much work a search may do in all: before it has found a conflict, and after.
#[derive(Clone, Copy)]
pub struct Budget {
    pub undecided: u64,
    pub refuted: u64,
}

pub struct Search<'a> {
    pub perception: &'a Perception,
    frames: usize,
    pub prefixes: Vec<Prefix>,
    pub observations: IndexMap<Stack, Basis, FixedState>,
    pub conflicts: Vec<Conflict>,
    beliefs: Vec<(u32, f64)>,
    /// For each observation and action, the prefix that others are compared with: the first after which the episode
    /// may go on, since only such a one predicts a next observation, and until then simply the first.
    references: Vec<Option<u32>>,
    elimination: Elimination,
}

impl<'a> Search<'a> {
    pub fn new(perception: &'a Perception, frames: usize) -> Self {
        Self {
            perception,
            frames,
            prefixes: Vec::new(),
            observations: IndexMap::default(),
            conflicts: Vec::new(),
            beliefs: Vec::new(),
            references: Vec::new(),
            elimination: Elimination::new(perception.world.states()),
        }
    }

    pub fn belief(&self, prefix: u32) -> &[(u32, f64)] {
        let Range { start, end } = self.prefixes[prefix as usize].belief;
        &self.beliefs[start as usize..end as usize]
    }

    pub fn affects(&self) -> Affects {
        self.conflicts.iter().fold(Affects::default(), |all, conflict| all.union(conflict.difference.affects))
    }

    /// Collects conflicts, and says whether it got to the end within the `budget`.
    pub async fn run(&mut self, meter: &Meter, budget: Budget) -> bool {
        let (perception, begun) = (self.perception, meter.spent());
        let (mut own, mut other) = (perception.opening(), Forecast::default());
        self.follow(None, &own, meter).await;
        let mut prefix = 0;
        while (prefix as usize) < self.prefixes.len() {
            for action in perception.world.legal(self.belief(prefix)[0].0).iter() {
                if meter.spent() - begun > if self.conflicts.is_empty() { budget.undecided } else { budget.refuted } {
                    return false;
                }
                perception.forecast_into(self.belief(prefix), action, &mut own);
                let slot = self.prefixes[prefix as usize].observation as usize * perception.world.actions() + action;
                let reference = *self.references[slot].get_or_insert(prefix);
                if reference != prefix {
                    perception.forecast_into(self.belief(reference), action, &mut other);
                    let difference = other.difference(&own);
                    if difference.gap > 0.0 {
                        self.conflicts.push(Conflict { prefixes: [reference, prefix], action, difference });
                    }
                    if other.going_on() == 0.0 && own.going_on() > 0.0 {
                        self.references[slot] = Some(prefix);
                    }
                    meter.spend(3 * (own.cost() + other.cost())).await;
                }
                self.follow(Some((prefix, action as u8)), &own, meter).await;
            }
            prefix += 1;
        }
        true
    }

    /// Keeps those branches of `forecast` whose beliefs are new.
    async fn follow(&mut self, from: Option<(u32, u8)>, forecast: &Forecast, meter: &Meter) {
        let before = from.map(|(prefix, _)| &self.prefixes[prefix as usize]);
        let steps = before.map_or(0, |prefix| prefix.steps + 1);
        let mut stack = [BLANK; MAX_FRAMES];
        if let Some((older, _)) = before.and_then(|prefix| self.observations.get_index(prefix.observation as usize)) {
            stack[1..self.frames].copy_from_slice(&older[..self.frames - 1]);
        }
        for (signal, belief) in forecast.branches() {
            stack[0] = signal.sight;
            let start = self.beliefs.len();
            self.beliefs.extend(belief);
            let entry = self.observations.entry(stack);
            let observation = entry.index() as u32;
            if self.elimination.extend(entry.or_default(), &self.beliefs[start..]) {
                let belief = start as u32..self.beliefs.len() as u32;
                self.prefixes.push(Prefix { from, signal, steps, observation, belief });
                self.elimination.cost += 24;
            } else {
                self.beliefs.truncate(start);
            }
            self.elimination.cost += 8;
        }
        self.references.resize(self.observations.len() * self.perception.world.actions(), None);
        meter.spend(forecast.cost() + std::mem::take(&mut self.elimination.cost)).await;
    }
}

/// Whether so many `frames` of `perception` are Markov. `None` if that takes more `work` than is given.
pub async fn is_markov(perception: &Perception, frames: usize, work: u64, meter: &Meter) -> Option<bool> {
    if states_agree(perception, meter).await {
        return Some(true);
    }
    let mut search = Search::new(perception, frames);
    let finished = search.run(meter, Budget { undecided: work, refuted: 0 }).await;
    if search.conflicts.is_empty() { finished.then_some(true) } else { Some(false) }
}

/// Whether all states that look the same also predict the same. That proves the observation Markov over any number of
/// frames. The converse is false: histories may never tell the states that disagree apart.
pub async fn states_agree(perception: &Perception, meter: &Meter) -> bool {
    let mut firsts = vec![None; perception.world.states()];
    for state in 0..perception.world.states() as u32 {
        let first = *firsts[perception.sights[state as usize] as usize].get_or_insert(state);
        let mut cost = 1;
        for action in perception.world.legal(state).iter().filter(|_| first != state) {
            let [one, other] = [first, state].map(|state| perception.forecast(&[(state, 1.0)], action));
            if one.difference(&other).gap > 0.0 {
                return false;
            }
            cost += 3 * (one.cost() + other.cost());
        }
        meter.spend(cost).await;
    }
    true
}
