//! From the listing to the rule, refusing what is no MDP.

use indexmap::IndexSet;

use super::{Branch, Place, Probability, Spec, Start, Table, features, probability::distribution};
use crate::mdp::{Description, Invalid, MAX_ACTIONS, Outcome, Words, check_reward, unknown_name};

/// A set of names that numbers them in order.
pub(super) type Names<'a> = IndexSet<&'a str, foldhash::fast::FixedState>;

/// The names passed so far under one key. A name recurs all over a table, so only the whole trail places a fault.
pub(super) struct Trail<'a>(pub &'static str, pub Vec<&'a str>);

impl Trail<'_> {
    /// A fault at the latest name.
    pub fn fault(&self, cause: impl Into<String>) -> Invalid {
        let plain = self.1.iter().filter(|name| !name.contains(['"', '\\', '\n', '\t']));
        Invalid { cause: cause.into(), path: plain.map(|name| format!("\"{name}\"")).collect() }.within(self.0)
    }
}

impl Table {
    /// Checks `spec`.
    pub fn new(spec: Spec) -> Result<Self, Invalid> {
        let states: Names = spec.states.names().collect();
        let (mut actions, mut rows) = (Names::default(), Vec::new());
        let mut trail = Trail("states", Vec::new());
        if states.len() < spec.states.0.len() {
            return Err(listed_twice(&spec));
        }
        for (index, (state, listed)) in spec.states.0.iter().enumerate() {
            trail.1.push(state);
            if state.trim().is_empty() {
                return Err(trail.fault("a state needs a name"));
            }
            let mut row: Vec<(usize, Vec<Outcome<Place>>)> = Vec::new();
            for (name, branches) in &listed.0 {
                trail.1.push(name);
                let action = actions.insert_full(name).0;
                if name.trim().is_empty() {
                    return Err(trail.fault("an action needs a name"));
                } else if action >= MAX_ACTIONS {
                    return Err(
                        trail.fault(format!("a world may have {MAX_ACTIONS} actions, and `{name}` is one more"))
                    );
                } else if row.iter().any(|earlier| earlier.0 == action) {
                    return Err(
                        trail.fault(format!("`{state}` lists `{name}` twice: put all its outcomes in one list"))
                    );
                }
                let at = format!("`{name}` in state `{state}`");
                row.push((action, outcomes(&spec, &states, (index, &at), branches, &mut trail)?));
            }
            rows.push(row);
        }
        Invalid::unless(!actions.is_empty(), "states", || "a table needs a state that has an action".to_owned())?;

        let starts = starts(&spec, &states)?;
        let (named, features) = features::number(&spec, &states)?;
        let has_goal = rows.iter().flatten().flat_map(|listed| &listed.1).any(|outcome| outcome.scored);
        let words = has_goal.then_some(Words { successes: "successes", failures: "failures" });
        let description = Description { words, ..Description::new(actions, named) };
        Ok(Self { spec, description, starts, features, rows })
    }
}

fn listed_twice(spec: &Spec) -> Invalid {
    let (mut seen, mut trail) = (Names::default(), Trail("states", Vec::new()));
    for (state, listed) in &spec.states.0 {
        trail.1.push(state);
        if !seen.insert(state) {
            break;
        }
        for (action, branches) in &listed.0 {
            trail.1.push(action);
            trail.1.extend(branches.iter().filter_map(|branch| branch.next.as_deref()));
        }
    }
    let state = trail.1.last().copied().unwrap_or_default();
    trail.fault(format!("the state `{state}` is listed twice: put all its actions in one place"))
}

/// The place of the state called `name`, which joins the `trail`.
pub(super) fn find<'a>(states: &Names, name: &'a str, trail: &mut Trail<'a>) -> Result<usize, Invalid> {
    trail.1.push(name);
    states.get_index_of(name).ok_or_else(|| trail.fault(unknown_name("state", name, states.iter().copied())))
}

/// The outcomes of one action of the state at `index`. `at` names the two.
fn outcomes<'a>(
    spec: &Spec,
    states: &Names,
    (index, at): (usize, &str),
    branches: &'a [Branch],
    trail: &mut Trail<'a>,
) -> Result<Vec<Outcome<Place>>, Invalid> {
    let fault = |cause: &str| trail.fault(format!("{at}: {cause}"));
    if branches.is_empty() {
        return Err(fault("there are no outcomes. Give it one, or leave the action out"));
    }
    let typed: Vec<Probability> = branches.iter().map(|branch| branch.probability.clone()).collect();
    let probabilities = distribution(&typed).map_err(|cause| fault(&cause))?;
    for branch in branches {
        check_reward("reward", branch.reward).map_err(|wrong| fault(&wrong.cause))?;
        if branch.next.is_none() && !branch.ends {
            return Err(fault("an outcome needs a `next` state, or `ends: true`"));
        }
    }
    let outcomes = branches.iter().zip(probabilities).map(|(branch, probability)| {
        let next = branch.next.as_ref().map_or(Ok(index), |name| find(states, name, trail)).map_err(|mut fault| {
            fault.cause += ". A state that ends the episode is listed too, with no actions: \"name\": {}";
            fault
        })?;
        let ended = branch.ends || spec.states.0[next].1.is_empty();
        Ok(Outcome { probability, next: Place(next as u32), reward: branch.reward, ended, scored: branch.success })
    });
    outcomes.collect()
}

fn starts(spec: &Spec, states: &Names) -> Result<Vec<(f64, Place)>, Invalid> {
    let mut trail = Trail("start", Vec::new());
    let named: Vec<(f64, &str)> = match &spec.start {
        None => spec.states.0.iter().filter(|state| !state.1.is_empty()).take(1).map(|it| (1.0, &*it.0)).collect(),
        Some(Start::One(name)) => vec![(1.0, name)],
        Some(Start::Any(names)) => names.iter().map(|name| (1.0, name.as_str())).collect(),
        Some(Start::Weighted(listed)) => {
            let typed: Vec<Probability> = listed.0.iter().map(|start| start.1.clone()).collect();
            let weights = distribution(&typed).map_err(|cause| trail.fault(format!("start: {cause}")))?;
            weights.into_iter().zip(listed.names()).collect()
        }
    };
    Invalid::unless(!named.is_empty(), "start", || "start needs at least one state".to_owned())?;
    let (mut seen, mut starts) = (Names::default(), Vec::new());
    for (weight, name) in named {
        let index = find(states, name, &mut trail)?;
        if !seen.insert(name) {
            return Err(trail.fault(format!("start lists `{name}` twice")));
        } else if weight > 0.0 && spec.states.0[index].1.is_empty() {
            return Err(trail.fault(format!("an episode cannot start in `{name}`, which has no actions")));
        }
        starts.extend((weight > 0.0).then_some((weight, Place(index as u32))));
    }
    Ok(starts)
}
