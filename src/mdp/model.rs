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
/// The most outcomes that a model may have, and the most that states × actions may come to.
pub const MAX_OUTCOMES: usize = 6_000_000;
/// Among more outcomes than this, halving finds the one that was drawn sooner than counting does.
const MANY_OUTCOMES: usize = 32;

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
    /// For each state and action, where its outcomes begin. They end where those of the next begin.
    firsts: Vec<u32>,
    /// The most outcomes that an action has.
    widest: usize,
    /// How many outcomes each legal action has, if they all have as many and every state offers its first few
    /// actions. Otherwise 0.
    spacing: usize,
    outcomes: Vec<Outcome<u32>>,
    /// For each outcome, the chance below which it or an earlier one of its action is drawn. One more follows the last.
    bounds: Vec<Chance>,
    /// The standard deviation of each outcome's reward, up to the last that has one.
    deviations: Vec<f64>,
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

        let (mut legal, mut features, mut firsts) = (vec![], vec![], vec![0]);
        let (mut outcomes, mut outcome_bounds, mut deviations) = (vec![], vec![], vec![]);
        let (all, mut fewest, mut most) = (ActionSet::all(actions), usize::MAX, 0);
        while let Some(&(state, ended)) = states.0.get_index(legal.len()) {
            let offered = if ended { ActionSet::NONE } else { rule.legal(state).unwrap_or(all) };
            legal.push(offered);
            features.extend(rule.features(state));
            for action in 0..actions {
                if offered.contains(action) {
                    let own = rule.possible_outcomes(state, action);
                    (fewest, most) = (fewest.min(own.len()), most.max(own.len()));
                    outcome_bounds.extend(bounds(own.iter().map(|outcome| outcome.probability)));
                    for index in (0..own.len()).filter(|&index| rule.deviation(state, action, index) > 0.0) {
                        deviations.resize(outcomes.len() + index, 0.0);
                        deviations.push(rule.deviation(state, action, index));
                    }
                    outcomes.extend(own.iter().map(|it| it.leading_to(states.number(it.next, it.ended))));
                }
                firsts.push(outcomes.len() as u32);
            }
            check_size(states.0.len(), actions, outcomes.len())?;
        }

        outcome_bounds.push(Chance::CERTAIN);
        let has_no_gap = |offered: &ActionSet| offered.iter().zip(0..).all(|(action, place)| action == place);
        let model = Self {
            description,
            best_reward: outcomes.iter().map(|outcome| outcome.reward).fold(f64::MIN, f64::max),
            can_fail: outcomes.iter().any(|outcome| outcome.ended && !outcome.scored),
            actions,
            start_bounds: start_bounds(&starts),
            starts,
            widest: most,
            spacing: if fewest == most && legal.iter().all(has_no_gap) { most } else { 0 },
            legal,
            features,
            firsts,
            outcomes,
            bounds: outcome_bounds,
            deviations,
        };
        Ok((model, states))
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
        self.widest == 1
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
        &self.outcomes[self.firsts[pair] as usize..self.firsts[pair + 1] as usize]
    }

    /// How many outcomes all the actions of `state` have together, which is the work of backing it up.
    #[inline]
    pub fn outcome_count(&self, state: u32) -> usize {
        let first_pair = state as usize * self.actions;
        (self.firsts[first_pair + self.actions] - self.firsts[first_pair]) as usize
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

    /// Whether any reward has a deviation.
    #[inline(always)]
    pub fn has_noisy_rewards(&self) -> bool {
        !self.deviations.is_empty()
    }

    /// What the outcome of [`Self::step`] pays this time, its deviation included.
    #[inline(always)]
    pub fn reward(&self, state: u32, action: usize, chance: Chance) -> f64 {
        let slot = self.slot(state, action, chance);
        chance.reward(self.outcomes[slot].reward, self.deviations.get(slot).copied().unwrap_or(0.0))
    }

    /// Every outcome of every action.
    #[inline(always)]
    pub(super) fn slots(&self) -> &[Outcome<u32>] {
        &self.outcomes
    }

    /// Where [`Self::step`] finds its outcome among the [`Self::slots`].
    #[inline(always)]
    pub(super) fn slot(&self, state: u32, action: usize, chance: Chance) -> usize {
        let first_pair = state as usize * self.actions;
        let first = |action: usize| self.firsts[first_pair + action] as usize;
        // An action's last bound is never passed, so a second bound that belongs to the next action does not count.
        let among_three = |first: usize| {
            let bounds = &self.bounds[first..first + 2];
            let passes_first = bounds[0] <= chance;
            first + usize::from(passes_first) + usize::from(passes_first & (bounds[1] <= chance))
        };
        // Even spacing needs a look-up by the state alone, which the processor does while the action is being chosen.
        match self.spacing {
            1 => first(0) + action,
            3 => among_three(first(0) + 3 * action),
            _ if self.widest <= 3 => among_three(first(action)),
            _ if self.widest > MANY_OUTCOMES => {
                first(action) + self.bounds[first(action)..first(action + 1) - 1].partition_point(|&it| it <= chance)
            }
            _ => first(action) + drawn(self.bounds[first(action)..first(action + 1) - 1].iter().copied(), chance),
        }
    }
}

fn check_size(states: usize, actions: usize, outcomes: usize) -> Result<(), Invalid> {
    let cause = if states > MAX_STATES {
        format!("this comes to more than {MAX_STATES} states, which is the limit")
    } else if states * actions > MAX_OUTCOMES {
        format!("this comes to more than {MAX_OUTCOMES} states × actions, which is the limit")
    } else if outcomes > MAX_OUTCOMES {
        format!("this comes to more than {MAX_OUTCOMES} outcomes, which is the limit")
    } else {
        return Ok(());
    };
    Err(Invalid::new(format!("{cause}: use a smaller world or fewer frames")))
}

fn start_bounds(starts: &[(f64, u32)]) -> Vec<Chance> {
    if starts.iter().all(|start| start.0 == starts[0].0) {
        return Vec::new();
    }
    let total: f64 = starts.iter().map(|start| start.0).sum();
    bounds(starts.iter().map(|start| start.0 / total)).collect()
}
