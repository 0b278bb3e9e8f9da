//! A policy that is written with the names of states and actions, as a scene's `policy` is.

use std::{
    collections::{BTreeMap, HashMap},
    sync::Arc,
};

use crate::{
    mdp::{Invalid, Model, State, unknown_name},
    plan::Policy,
    worlds::{CompiledWorld, table::Table},
};

/// By a state's name, the probability of each of its actions. A state that is left out takes all equally often.
pub type NamedPolicy = BTreeMap<String, BTreeMap<String, f64>>;

/// The states of a finite world that offer an action, with their names.
#[derive(Clone)]
pub struct NamedStates {
    /// The model whose states they are.
    pub model: Arc<Model>,
    /// Each state and its name, in the order in which to list them.
    pub states: Vec<(u32, String)>,
}

impl NamedStates {
    /// The states of the world's own model: those that an episode can reach.
    pub fn reachable(world: &CompiledWorld) -> Option<Self> {
        let (model, table) = (world.model()?, world.downcast::<Table>());
        let listed_name = |state| Some(table?.rule.name(table?.typed(State::Finite(state))?).to_owned());
        let mut named = Self::new(model.clone(), |state| listed_name(state).unwrap_or_else(|| model.label(state)));
        named.states.sort_by_key(|&(state, _)| model.features(state));
        Some(named)
    }

    /// The same, except that a table world has every state that it lists.
    pub fn listed(world: &CompiledWorld) -> Result<Option<Self>, Invalid> {
        let Some(table) = world.downcast::<Table>() else { return Ok(Self::reachable(world)) };
        let (model, places) = table.rule.whole_model()?;
        Ok(Some(Self::new(Arc::new(model), |state| table.rule.name(places.get(state)).to_owned())))
    }

    /// The states of `model`, in its own order.
    pub fn new(model: Arc<Model>, name: impl Fn(u32) -> String) -> Self {
        let acting = (0..model.states() as u32).filter(|&state| !model.legal(state).is_empty());
        Self { states: acting.map(|state| (state, name(state))).collect(), model }
    }

    /// The policy that `named` describes. See [`resolve`].
    pub fn policy(&self, named: &NamedPolicy) -> Policy {
        let by_name = self.by_name();
        resolve(named, &self.model, |name| by_name.get(name).copied())
    }

    /// `policy` by names.
    pub fn named(&self, policy: &Policy) -> NamedPolicy {
        let actions = &self.model.description.actions;
        let row = |state| policy.taken(state).map(|(action, share)| (actions[action].clone(), share)).collect();
        self.states.iter().map(|(state, name)| (name.clone(), row(*state))).collect()
    }

    /// Takes out of `named` each state that is not here or does not offer those actions, and says why of the first.
    pub fn drop_strays(&self, named: &mut NamedPolicy) -> Result<(), Invalid> {
        let (by_name, actions, mut outcome) = (self.by_name(), &self.model.description.actions, Ok(()));
        named.retain(|name, row| {
            let offered = by_name.get(&**name).map(|&state| self.model.legal(state).iter().map(|it| &*actions[it]));
            let stray = offered.clone().map(|offered| row.keys().find(|key| offered.clone().all(|it| it != *key)));
            if outcome.is_ok() && stray != Some(None) {
                let cause = match offered.zip(stray.flatten()) {
                    Some((offered, action)) => {
                        format!("in `{name}`: {}", unknown_name("unknown action `{name}`", action, offered))
                    }
                    None => unknown_name("unknown state `{name}`", name, self.states.iter().map(|state| &*state.1)),
                };
                outcome = Err(Invalid::new(format!("the policy does not fit the world: {cause}")).within_text(name));
            }
            stray == Some(None)
        });
        outcome
    }

    fn by_name(&self) -> HashMap<&str, u32> {
        self.states.iter().map(|(state, name)| (name.as_str(), *state)).collect()
    }
}

/// The policy that `named` describes, where `find` gives the state of `model` that has a name. A state that an edit
/// has removed, or given other actions, is passed over.
pub fn resolve(named: &NamedPolicy, model: &Model, find: impl Fn(&str) -> Option<u32>) -> Policy {
    let mut policy = Policy::uniform(model);
    for (state, row) in named.iter().filter_map(|(name, row)| Some((find(name)?, row))) {
        let share = |action: usize| Some((action, *row.get(&model.description.actions[action])?));
        let shares: Vec<(usize, f64)> = model.legal(state).iter().filter_map(share).collect();
        if shares.len() == row.len() {
            let (own, sum) = (policy.row_mut(state), row.values().sum::<f64>());
            own.fill(0.0);
            shares.into_iter().for_each(|(action, share)| own[action] = share / sum);
        }
    }
    policy
}
