//! The flat model that a finite rule compiles to. Fast training, the solvers and exact scores all read it.

use std::{hash::Hash, sync::Arc};

use foldhash::fast::FixedState;
use indexmap::IndexSet;

use super::{
    ActionSet, Chance, Description, Finite, Invalid, Outcome,
    rule::{bounds, drawn},
};

/// The most states that a model may have.
pub const MAX_STATES: usize = 500_000;
/// The most that states × actions × outcomes of the widest action may come to.
pub const MAX_OUTCOMES: usize = 6_000_000;

/// Every state that can be reached, numbered from 0, with the outcomes of its actions in the rule's order.
///
/// An outcome that ends the episode leads to a terminal state, which offers no action.
#[derive(Debug)]
pub struct Model {
    /// The world's names for things.
    pub description: Arc<Description>,
    /// The largest reward that any step pays.
    pub best_reward: f64,
    /// Whether an episode can end without a success.
    pub can_fail: bool,
    actions: usize,
    starts: Vec<(f64, u32)>,
    /// Empty when all starts are equally likely.
    start_bounds: Vec<Chance>,
    legal: Vec<ActionSet>,
    features: Vec<u32>,
    /// Every action is padded to this many outcomes, so that finding them takes no look-up.
    width: usize,
    counts: Vec<u32>,
    outcomes: Vec<Outcome<u32>>,
    bounds: Vec<Chance>,
}

/// The rule's own state behind each number of a model.
#[derive(Debug)]
pub struct States<S>(IndexSet<(S, bool), FixedState>);

impl<S: Copy + Eq + Hash> States<S> {
    /// The state numbered `index`.
    pub fn get(&self, index: u32) -> S {
        self.0[index as usize].0
    }

    /// The number of `state`, if an episode can reach it and there have `ended` or not.
    pub fn index(&self, state: S, ended: bool) -> Option<u32> {
        self.0.get_index_of(&(state, ended)).map(|index| index as u32)
    }

    fn number(&mut self, state: S, ended: bool) -> u32 {
        self.0.insert_full((state, ended)).0 as u32
    }
}

impl Model {
    /// Walks `rule` from its starts.
    pub fn compile<R: Finite>(rule: &R) -> Result<(Self, States<R::State>), Invalid> {
        let description = Arc::new(rule.describe());
        let actions = description.actions.len();
        let mut states = States(IndexSet::default());
        let starts: Vec<(f64, u32)> =
            rule.starts().into_iter().map(|(weight, state)| (weight, states.number(state, false))).collect();

        let (mut legal, mut features, mut counts, mut listed, mut width) = (vec![], vec![], vec![], vec![], 1);
        while let Some(&(state, ended)) = states.0.get_index(legal.len()) {
            let offered = if ended { ActionSet::NONE } else { rule.legal(state).unwrap_or(ActionSet::all(actions)) };
            legal.push(offered);
            features.extend(rule.features(state));
            for action in 0..actions {
                let outcomes =
                    if offered.contains(action) { rule.possible_outcomes(state, action) } else { Vec::new() };
                width = width.max(outcomes.len());
                counts.push(outcomes.len() as u32);
                listed.extend(outcomes.iter().map(|it| it.leading_to(states.number(it.next, it.ended))));
            }
            check_size(states.0.len(), actions * width)?;
        }

        let (outcomes, bounds) = pad(&listed, &counts, width);
        let start_bounds = start_bounds(&starts);
        let can_fail = listed.iter().any(|outcome| outcome.ended && !outcome.scored);
        let best_reward = listed.iter().map(|outcome| outcome.reward).fold(f64::MIN, f64::max);
        Ok((
            Self {
                description,
                best_reward,
                can_fail,
                actions,
                starts,
                start_bounds,
                legal,
                features,
                width,
                counts,
                outcomes,
                bounds,
            },
            states,
        ))
    }

    /// How many states there are, terminal ones included.
    pub fn states(&self) -> usize {
        self.legal.len()
    }

    /// How many actions the world has.
    pub fn actions(&self) -> usize {
        self.actions
    }

    /// Whether every action has a single outcome.
    pub fn is_deterministic(&self) -> bool {
        self.width == 1
    }

    /// The start states, each with a weight in proportion to its probability.
    pub fn start_weights(&self) -> &[(f64, u32)] {
        &self.starts
    }

    /// The start states, each with its probability.
    pub fn starts(&self) -> impl ExactSizeIterator<Item = (f64, u32)> {
        let total: f64 = self.starts.iter().map(|start| start.0).sum();
        self.starts.iter().map(move |&(weight, state)| (weight / total, state))
    }

    /// The actions that `state` offers: none if it is terminal.
    pub fn legal(&self, state: u32) -> ActionSet {
        self.legal[state as usize]
    }

    /// The value of each feature in `state`.
    pub fn features(&self, state: u32) -> &[u32] {
        let count = self.description.features.len();
        &self.features[state as usize * count..][..count]
    }

    /// How `state` reads.
    pub fn label(&self, state: u32) -> String {
        let features = self.description.varying_features();
        let values: Vec<u32> = features.iter().map(|&feature| self.features(state)[feature]).collect();
        self.description.label(&features, &values)
    }

    /// What may follow `action` in `state`: nothing if the action is not legal.
    #[inline]
    pub fn outcomes(&self, state: u32, action: usize) -> &[Outcome<u32>] {
        let pair = state as usize * self.actions + action;
        &self.outcomes[pair * self.width..][..self.counts[pair] as usize]
    }

    /// The start that `chance` draws.
    #[inline]
    pub fn start(&self, chance: Chance) -> u32 {
        let index = if self.start_bounds.is_empty() {
            chance.below(self.starts.len())
        } else {
            self.start_bounds.partition_point(|&bound| bound <= chance)
        };
        self.starts[index].1
    }

    /// The outcome of a legal `action` in `state` that `chance` draws.
    #[inline(always)]
    pub fn step(&self, state: u32, action: usize, chance: Chance) -> &Outcome<u32> {
        &self.outcomes[self.slot(state, action, chance)]
    }

    /// Every outcome of every action, with its padding.
    #[inline(always)]
    pub(super) fn slots(&self) -> &[Outcome<u32>] {
        &self.outcomes
    }

    /// Where [`Self::step`] finds its outcome among the [`Self::slots`].
    #[inline(always)]
    pub(super) fn slot(&self, state: u32, action: usize, chance: Chance) -> usize {
        let pair = state as usize * self.actions + action;
        let among =
            |width: usize| pair * width + drawn(self.bounds[pair * width..][..width - 1].iter().copied(), chance);
        // The usual widths, spelled out so that the compiler unrolls them.
        match self.width {
            1 => pair,
            3 => among(3),
            width => among(width),
        }
    }
}

fn check_size(states: usize, outcomes_per_state: usize) -> Result<(), Invalid> {
    let passed = if states > MAX_STATES {
        format!("more than {MAX_STATES} states")
    } else if states * outcomes_per_state > MAX_OUTCOMES {
        format!("more than {MAX_OUTCOMES} outcomes (states × actions × outcomes of the widest action)")
    } else {
        return Ok(());
    };
    Err(Invalid::new(format!("this comes to {passed}, which is the limit: use a smaller world or fewer frames")))
}

fn pad(mut listed: &[Outcome<u32>], counts: &[u32], width: usize) -> (Vec<Outcome<u32>>, Vec<Chance>) {
    let mut outcomes = Vec::with_capacity(counts.len() * width);
    let mut limits = Vec::with_capacity(counts.len() * width);
    for &count in counts {
        let own;
        (own, listed) = listed.split_at(count as usize);
        let end = outcomes.len() + width;
        outcomes.extend_from_slice(own);
        outcomes.resize(end, Outcome::default());
        limits.extend(bounds(own.iter().map(|outcome| outcome.probability)));
        limits.resize(end, Chance::CERTAIN);
    }
    (outcomes, limits)
}

fn start_bounds(starts: &[(f64, u32)]) -> Vec<Chance> {
    if starts.iter().all(|start| start.0 == starts[0].0) {
        return Vec::new();
    }
    let total: f64 = starts.iter().map(|start| start.0).sum();
    bounds(starts.iter().map(|start| start.0 / total)).collect()
}
