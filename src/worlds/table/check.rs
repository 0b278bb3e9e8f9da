//! Builds the rule from a scene file's table, or says why that is not a valid MDP.

use std::collections::BTreeMap;

use super::{
    Branch, Place, Probability, Spec, Start, Table, features,
    names::{Names, fault, find},
    probability::distribution,
};
use crate::mdp::{Description, Invalid, MAX_ACTIONS, Outcome, Words, check_deviation, check_reward};

impl Table {
    /// Checks `spec`.
    pub fn new(spec: Spec) -> Result<Self, Invalid> {
        let states: Names = spec.states.names().collect();
        let (mut actions, mut rows, mut deviations) = (Names::default(), Vec::new(), BTreeMap::new());
        for (index, state) in spec.states.names().enumerate() {
            if state.trim().is_empty() {
                return Err(fault("states", &[state], "a state needs a name"));
            } else if states.get_index_of(state) != Some(index) {
                let cause = format!("the state `{state}` is listed twice: put all its actions in one place");
                return Err(fault("states", &[state, state], cause));
            }
        }
        for (index, (state, listed)) in spec.states.0.iter().enumerate() {
            let mut row: Vec<(usize, Vec<Outcome<Place>>)> = Vec::new();
            for (name, branches) in &listed.0 {
                let action = actions.insert_full(name).0;
                if name.trim().is_empty() {
                    return Err(fault("states", &[state, name], "an action needs a name"));
                } else if action >= MAX_ACTIONS {
                    let cause = format!("a world may have {MAX_ACTIONS} actions, and `{name}` is one more");
                    return Err(fault("states", &[state, name], cause));
                } else if row.iter().any(|earlier| earlier.0 == action) {
                    let cause = format!("`{state}` lists `{name}` twice: put all its outcomes in one list");
                    return Err(fault("states", &[state, name, name], cause));
                }
                let outcomes = outcomes(&spec, &states, index, name, branches)?;
                let possible = outcomes.iter().zip(branches).filter(|(outcome, _)| outcome.probability > 0.0);
                for (place, (_, branch)) in possible.enumerate().filter(|(_, (_, branch))| branch.deviation > 0.0) {
                    deviations.insert((index as u32, action, place), branch.deviation);
                }
                row.push((action, outcomes));
            }
            rows.push(row);
        }
        Invalid::unless(!actions.is_empty(), "states", || "a table needs a state that has an action".to_owned())?;

        let starts = starts(&spec, &states)?;
        let (named, features) = features::number(&spec, &states)?;
        let has_goal = rows.iter().flatten().flat_map(|listed| &listed.1).any(|outcome| outcome.scored);
        let words = has_goal.then_some(Words::PLAIN);
        let description = Description { words, ..Description::new(actions, named) };
        Ok(Self { spec, description, starts, features, rows, deviations })
    }
}

/// The outcomes of one `action` of the state at `index`.
fn outcomes(
    spec: &Spec,
    states: &Names,
    index: usize,
    action: &str,
    branches: &[Branch],
) -> Result<Vec<Outcome<Place>>, Invalid> {
    let state = states[index];
    let unknown = |name: &str, cause: String| {
        let hint = "A state that ends the episode is listed too, with no actions: \"name\": {}";
        fault("states", &[state, action, name], format!("{cause}. {hint}"))
    };
    let fault = |cause: &str| fault("states", &[state, action], format!("`{action}` in state `{state}`: {cause}"));
    if branches.is_empty() {
        return Err(fault("there are no outcomes. Give it one, or leave the action out"));
    }
    let typed: Vec<Probability> = branches.iter().map(|branch| branch.probability.clone()).collect();
    let probabilities = distribution(&typed).map_err(|cause| fault(&cause))?;
    for branch in branches {
        check_reward("reward", branch.reward)
            .and(check_deviation(branch.deviation))
            .map_err(|wrong| fault(&wrong.cause))?;
        if branch.next.is_none() && !branch.ends {
            return Err(fault("an outcome needs a `next` state, or `ends: true`"));
        }
    }
    let outcomes = branches.iter().zip(probabilities).map(|(branch, probability)| {
        let next =
            branch.next.as_ref().map_or(Ok(index), |name| find(states, name).map_err(|cause| unknown(name, cause)))?;
        let ended = branch.ends || spec.states.0[next].1.is_empty();
        Ok(Outcome { probability, next: Place(next as u32), reward: branch.reward, ended, scored: branch.success })
    });
    outcomes.collect()
}

fn starts(spec: &Spec, states: &Names) -> Result<Vec<(f64, Place)>, Invalid> {
    let named: Vec<(f64, &str)> = match &spec.start {
        None => spec.states.0.iter().filter(|state| !state.1.is_empty()).take(1).map(|it| (1.0, &*it.0)).collect(),
        Some(Start::One(name)) => vec![(1.0, name)],
        Some(Start::Any(names)) => names.iter().map(|name| (1.0, name.as_str())).collect(),
        Some(Start::Weighted(listed)) => {
            let typed: Vec<Probability> = listed.0.iter().map(|start| start.1.clone()).collect();
            let weights = distribution(&typed).map_err(|cause| fault("start", &[], format!("start: {cause}")))?;
            weights.into_iter().zip(listed.names()).collect()
        }
    };
    Invalid::unless(!named.is_empty(), "start", || "start needs at least one state".to_owned())?;
    let (mut seen, mut starts) = (Names::default(), Vec::new());
    for (weight, name) in named {
        let index = find(states, name).map_err(|cause| fault("start", &[name], cause))?;
        if !seen.insert(name) {
            return Err(fault("start", &[name, name], format!("start lists `{name}` twice")));
        } else if weight > 0.0 && spec.states.0[index].1.is_empty() {
            return Err(fault("start", &[name], format!("an episode cannot start in `{name}`, which has no actions")));
        }
        starts.extend((weight > 0.0).then_some((weight, Place(index as u32))));
    }
    Ok(starts)
}
