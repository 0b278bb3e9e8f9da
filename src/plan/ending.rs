//! Whether rewards ever stop, which at γ 1 decides whether a state has a value at all.
//!
//! A state is *at rest* if no reward need ever follow it: it is terminal, or it can go on for ever with rewards of 0, as on the
//! frozen lake. Rewards have a finite sum exactly when such a state is reached with probability 1.

use super::Policy;
use crate::mdp::{ActionSet, Model};

/// For each state, the states and actions that may lead to it.
pub(super) struct Arrivals(Vec<Vec<(u32, u8)>>);

impl Arrivals {
    pub fn new(model: &Model) -> Self {
        let mut arrivals = vec![Vec::new(); model.states()];
        for state in 0..model.states() as u32 {
            for action in model.legal(state).iter() {
                for outcome in model.outcomes(state, action) {
                    arrivals[outcome.next as usize].push((state, action as u8));
                }
            }
        }
        Self(arrivals)
    }

    /// The states from which some policy is never paid or charged again.
    pub fn may_rest(&self, model: &Model) -> Vec<bool> {
        let states = 0..model.states() as u32;
        let unpaid = |state| model.legal(state).iter().filter(|&action| !pays(model, state, action)).collect();
        let mut quiet: Vec<ActionSet> = states.clone().map(unpaid).collect();
        let rests = |quiet: &[ActionSet], state| !quiet[state as usize].is_empty() || model.legal(state).is_empty();
        let mut restless: Vec<u32> = states.clone().filter(|&state| !rests(&quiet, state)).collect();
        while let Some(state) = restless.pop() {
            for &(from, action) in &self.0[state as usize] {
                let own = &mut quiet[from as usize];
                if own.contains(action.into()) {
                    *own = own.iter().filter(|&other| other != usize::from(action)).collect();
                    restless.extend(own.is_empty().then_some(from));
                }
            }
        }
        states.map(|state| rests(&quiet, state)).collect()
    }

    /// A policy that reaches a state at `rest` with probability 1, and takes no action there. Fails with a state from
    /// which no policy does.
    pub fn way_to_rest(&self, model: &Model, rest: &[bool]) -> Result<Policy, u32> {
        let steps = self.steps_to(rest, |_, _| true);
        if let Some(stuck) = steps.iter().position(Option::is_none) {
            return Err(stuck as u32);
        }
        let steps = |state: u32| f64::from(steps[state as usize].unwrap_or_default());
        Ok(Policy::among(model, |state| {
            let nears = |&action: &usize| model.outcomes(state, action).iter().any(|it| steps(it.next) < steps(state));
            let mean =
                |action| model.outcomes(state, action).iter().map(|it| it.probability * steps(it.next)).sum::<f64>();
            model.legal(state).iter().filter(nears).min_by(|&a, &b| mean(a).total_cmp(&mean(b))).into_iter().collect()
        }))
    }

    /// Takes the actions out of `policy` wherever it is at rest. Fails with a state from which it never will be.
    pub fn stop_at_rest(&self, model: &Model, policy: &mut Policy) -> Result<(), u32> {
        let states = 0..model.states() as u32;
        let taken = |state: u32, action: usize| policy.row(state)[action] > 0.0;
        let paid: Vec<bool> =
            states.clone().map(|state| policy.taken(state).any(|(action, _)| pays(model, state, action))).collect();
        let rest: Vec<bool> = self.steps_to(&paid, taken).iter().map(Option::is_none).collect();
        if let Some(stuck) = self.steps_to(&rest, taken).iter().position(Option::is_none) {
            return Err(stuck as u32);
        }
        states.filter(|&state| rest[state as usize]).for_each(|state| policy.choose(state, ActionSet::NONE));
        Ok(())
    }

    /// For each state, the fewest `allowed` actions that may lead to one of the `targets`.
    fn steps_to(&self, targets: &[bool], allowed: impl Fn(u32, usize) -> bool) -> Vec<Option<u32>> {
        let mut steps: Vec<Option<u32>> = targets.iter().map(|&target| target.then_some(0)).collect();
        let mut queue: std::collections::VecDeque<usize> = (0..targets.len()).filter(|&state| targets[state]).collect();
        while let Some(state) = queue.pop_front() {
            for &(from, action) in &self.0[state] {
                if steps[from as usize].is_none() && allowed(from, action.into()) {
                    steps[from as usize] = steps[state].map(|steps| steps + 1);
                    queue.push_back(from as usize);
                }
            }
        }
        steps
    }
}

fn pays(model: &Model, state: u32, action: usize) -> bool {
    model.outcomes(state, action).iter().any(|outcome| outcome.reward != 0.0)
}
