//! A rule, with conversions between its own type of state and the [`State`] that the rest of the lab handles.

use std::sync::Arc;

use super::soundness;
use crate::mdp::{Finite, Invalid, Model, Point, Rule, State};

type Typed<S> = Box<dyn Fn(State) -> Option<S> + Send + Sync>;
type Untyped<S> = Box<dyn Fn(S, bool) -> Option<State> + Send + Sync>;

/// A rule that is ready to run.
pub struct CompiledRule<W: Rule> {
    /// The compiled model of a finite world.
    pub model: Option<Arc<Model>>,
    typed: Typed<W::State>,
    untyped: Untyped<W::State>,
    /// The rule itself.
    pub rule: W,
}

impl<W: Finite<State: 'static>> CompiledRule<W> {
    /// Compiles a finite `rule`.
    pub(super) fn finite(rule: W) -> Result<(Self, Arc<Model>), Invalid> {
        let (model, states) = soundness::compile(&rule)?;
        let (model, states) = (Arc::new(model), Arc::new(states));
        let numbers = states.clone();
        let compiled = Self {
            model: Some(model.clone()),
            typed: Box::new(move |state| state.index().map(|index| states.get(index))),
            untyped: Box::new(move |state, ended| numbers.index(state, ended).map(State::Finite)),
            rule,
        };
        Ok((compiled, model))
    }
}

impl<W: Rule<State: From<Point> + Into<Point>>> CompiledRule<W> {
    /// Wraps a `rule` whose states are points.
    pub(super) fn continuous(rule: W) -> Self {
        Self {
            model: None,
            typed: Box::new(|state| state.point().map(W::State::from)),
            untyped: Box::new(|state, _| Some(State::Continuous(state.into()))),
            rule,
        }
    }
}

impl<W: Rule> CompiledRule<W> {
    /// `state` in the rule's own terms.
    pub fn typed(&self, state: State) -> Option<W::State> {
        (self.typed)(state)
    }

    /// `state` as a [`State`], if an episode can reach it. A model has separate states for where an episode has `ended`.
    pub fn untyped(&self, state: W::State, ended: bool) -> Option<State> {
        (self.untyped)(state, ended)
    }

    /// Whether `action` is legal in `state`.
    pub fn offers(&self, state: State, action: usize) -> bool {
        self.model.as_ref().zip(state.index()).is_none_or(|(model, state)| model.legal(state).contains(action))
    }
}
