//! State values, and the Bellman backups that are made from them.

use super::Policy;
use crate::mdp::{ActionSet, Model};

/// Two values that differ by less than this share of their terms are the same value, summed in another order.
const TIE: f64 = 1e-11;

/// V(state) for every state of a model. A terminal state is worth 0.
#[derive(Clone, Debug, PartialEq)]
pub struct Values {
    /// The discount that they were found with.
    pub gamma: f64,
    pub(super) states: Vec<f64>,
}

impl Values {
    /// Every state worth 0.
    pub fn zero(model: &Model, gamma: f64) -> Self {
        Self { gamma, states: vec![0.0; model.states()] }
    }

    /// V(state).
    #[inline]
    pub fn v(&self, state: u32) -> f64 {
        self.states[state as usize]
    }

    /// Q(s, a) = Σ p(s′, r | s, a) [r + γ V(s′)], for a legal action.
    #[inline]
    pub fn q(&self, model: &Model, state: u32, action: usize) -> f64 {
        let outcomes = model.outcomes(state, action).iter();
        outcomes.fold(0.0, |sum, it| sum + it.probability * (it.reward + self.gamma * self.v(it.next)))
    }

    /// The backup of the expectation equation: Σ π(a | s) Q(s, a).
    pub fn expected(&self, model: &Model, policy: &Policy, state: u32) -> f64 {
        policy.taken(state).fold(0.0, |sum, (action, probability)| sum + probability * self.q(model, state, action))
    }

    /// The backup of the optimality equation: max Q(s, a).
    pub fn max(&self, model: &Model, state: u32) -> f64 {
        model.legal(state).iter().map(|action| self.q(model, state, action)).reduce(f64::max).unwrap_or(0.0)
    }

    /// Every action whose Q is the largest in `state`, rounding aside.
    pub fn best(&self, model: &Model, state: u32) -> ActionSet {
        let max = self.max(model, state);
        let ties = |&action: &usize| self.q(model, state, action) >= max - TIE * self.size(model, state, action);
        model.legal(state).iter().filter(ties).collect()
    }

    /// The value of the start, on average over the starts.
    pub fn start(&self, model: &Model) -> f64 {
        model.starts().fold(0.0, |sum, (probability, state)| sum + probability * self.v(state))
    }

    /// The size of the terms that make up a Q, which its rounding error is in proportion to.
    pub(super) fn size(&self, model: &Model, state: u32, action: usize) -> f64 {
        let outcomes = model.outcomes(state, action).iter();
        outcomes.map(|it| it.probability * (it.reward.abs() + self.gamma * self.v(it.next).abs())).sum()
    }
}
