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

/// π(action | state), for every state of a model.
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
        let mut policy = Self { actions: model.actions(), probabilities: vec![0.0; model.states() * model.actions()] };
        for state in (0..model.states() as u32).filter(|&state| !model.legal(state).is_empty()) {
            policy.choose(state, chosen(state));
        }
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

    /// Makes the `chosen` actions equally likely in `state`.
    pub fn choose(&mut self, state: u32, chosen: ActionSet) {
        for (action, probability) in self.row_mut(state).iter_mut().enumerate() {
            *probability = if chosen.contains(action) { 1.0 / chosen.len() as f64 } else { 0.0 };
        }
    }

    /// The action that a number in [0, 1) draws in `state`. A terminal state has none.
    pub fn draw(&self, state: u32, unit: f64) -> Option<usize> {
        sample(self.taken(state), unit)
    }

    /// What the policy does in `state`.
    pub fn distribution(&self, state: u32) -> ActionDistribution {
        ActionDistribution::Mixed(self.taken(state).collect())
    }
}

/// The action at which the running sum of probabilities passes `unit`: the last, if rounding leaves the sum short.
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
