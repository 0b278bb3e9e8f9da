//! Stochastic policies.

use crate::mdp::{ActionSet, Model};

/// What a policy does in one state.
#[derive(Clone, Debug, PartialEq)]
pub enum ActionDistribution {
    /// Always this action.
    Certain(usize),
    /// Each of these legal actions with its probability. The probabilities sum to 1.
    Mixed(Vec<(usize, f64)>),
}

impl ActionDistribution {
    /// Each of some `actions` equally likely.
    pub fn among(actions: ActionSet) -> Self {
        Self::Mixed(actions.iter().map(|action| (action, 1.0 / actions.len() as f64)).collect())
    }

    /// The probability of `action`.
    pub fn probability(&self, action: usize) -> f64 {
        match self {
            Self::Certain(certain) => f64::from(*certain == action),
            Self::Mixed(actions) => actions.iter().find(|taken| taken.0 == action).map_or(0.0, |taken| taken.1),
        }
    }

    /// The action that a number in [0, 1) draws.
    #[inline]
    pub fn sample(&self, unit: f64) -> usize {
        match self {
            Self::Certain(action) => *action,
            Self::Mixed(actions) => sample(actions.iter().copied(), unit).unwrap_or_default(),
        }
    }
}

impl From<usize> for ActionDistribution {
    #[inline]
    fn from(action: usize) -> Self {
        Self::Certain(action)
    }
}

/// π(action | state), for every state of a model or every observation of an agent.
#[derive(Clone, Debug, PartialEq)]
pub struct Policy {
    actions: usize,
    probabilities: Vec<f64>,
}

impl Policy {
    /// Every legal action equally likely.
    pub fn uniform(model: &Model) -> Self {
        Self::among(model, |state| model.legal(state))
    }

    /// In each state, the legal actions that `chosen` gives, equally likely.
    pub fn among(model: &Model, chosen: impl Fn(u32) -> ActionSet) -> Self {
        let chosen = |state| if model.legal(state).is_empty() { ActionSet::NONE } else { chosen(state) };
        Self::over(model.states(), model.actions(), chosen)
    }

    /// In each of so many `states` with so many `actions`, those that `chosen` gives, equally likely.
    pub fn over(states: usize, actions: usize, chosen: impl Fn(u32) -> ActionSet) -> Self {
        let mut policy = Self { actions, probabilities: vec![0.0; states * actions] };
        (0..states as u32).for_each(|state| policy.choose(state, chosen(state)));
        policy
    }

    /// The probability of each of the world's actions in `state`.
    #[inline]
    pub fn row(&self, state: u32) -> &[f64] {
        &self.probabilities[state as usize * self.actions..][..self.actions]
    }

    /// The same, to change. Those of the legal actions must sum to 1, and the rest stay 0.
    pub fn row_mut(&mut self, state: u32) -> &mut [f64] {
        &mut self.probabilities[state as usize * self.actions..][..self.actions]
    }

    /// The actions that may be taken in `state`, each with its probability.
    #[inline]
    pub fn taken(&self, state: u32) -> impl Iterator<Item = (usize, f64)> {
        self.row(state).iter().copied().enumerate().filter(|taken| taken.1 > 0.0)
    }

    /// The actions that may be taken in `state`.
    pub fn actions(&self, state: u32) -> ActionSet {
        self.taken(state).map(|taken| taken.0).collect()
    }

    /// The actions that are taken most often in `state`.
    pub fn likeliest(&self, state: u32) -> ActionSet {
        let most = self.taken(state).fold(0.0, |most, taken| taken.1.max(most));
        self.taken(state).filter(|taken| taken.1 >= most - 1e-9).map(|taken| taken.0).collect()
    }

    /// Gives `state` this `distribution`.
    pub fn set(&mut self, state: u32, distribution: &ActionDistribution) {
        let row = self.row_mut(state);
        row.fill(0.0);
        match distribution {
            ActionDistribution::Certain(action) => row[*action] = 1.0,
            ActionDistribution::Mixed(actions) => actions.iter().for_each(|&(action, share)| row[action] = share),
        }
    }

    /// Makes the `chosen` actions equally likely in `state`.
    pub fn choose(&mut self, state: u32, chosen: ActionSet) {
        for (action, probability) in self.row_mut(state).iter_mut().enumerate() {
            *probability = if chosen.contains(action) { 1.0 / chosen.len() as f64 } else { 0.0 };
        }
    }

    /// The action that a number in [0, 1) draws in `state`. A terminal state has none.
    #[inline]
    pub fn draw(&self, state: u32, unit: f64) -> Option<usize> {
        sample(self.taken(state), unit)
    }

    /// What the policy does in `state`.
    pub fn distribution(&self, state: u32) -> ActionDistribution {
        ActionDistribution::Mixed(self.taken(state).collect())
    }
}

/// The states of `model` in which an episode can come to act, if in each it takes only those `actions`.
pub fn reached(model: &Model, actions: impl Fn(u32) -> ActionSet) -> Vec<u32> {
    let mut seen = vec![false; model.states()];
    let mut is_new =
        |&state: &u32| !model.legal(state).is_empty() && !std::mem::replace(&mut seen[state as usize], true);
    let mut states =
        Vec::from_iter(model.starts().filter(|start| start.0 > 0.0).map(|start| start.1).filter(&mut is_new));
    let mut done = 0;
    while let Some(&state) = states.get(done) {
        let outcomes = actions(state).iter().flat_map(|action| model.outcomes(state, action));
        states.extend(outcomes.map(|outcome| outcome.next).filter(&mut is_new));
        done += 1;
    }
    states
}

/// The action at which the running sum of probabilities passes `unit`: the last, if rounding leaves the sum short.
#[inline]
fn sample(actions: impl Iterator<Item = (usize, f64)>, mut unit: f64) -> Option<usize> {
    let mut drawn = None;
    for (action, probability) in actions {
        if unit >= 0.0 {
            drawn = Some(action);
        }
        unit -= probability;
    }
    drawn
}
