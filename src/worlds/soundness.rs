//! Checks for the mistakes that are easy to make in a new rule.
//! Unchecked, they would give wrong numbers or a panic far from the cause.

use std::sync::Arc;

use crate::mdp::{Description, Finite, Invalid, MAX_ACTIONS, Model, States, Words, check_reward};

/// How far the probabilities of an action may be from summing to 1, by rounding.
const ROUNDING: f64 = 1e-9;

/// Compiles `rule`, or says why it is not a valid MDP.
pub(super) fn compile<R: Finite>(rule: &R) -> Result<(Model, States<R::State>), Invalid> {
    rule.check()?;
    check_description(&rule.describe())?;
    let (mut model, states) = Model::compile(rule)?;
    if model.start_weights().is_empty() || !model.starts().all(|(probability, _)| probability > 0.0) {
        return Err(Invalid::new("a world needs at least one start, and each a weight above 0"));
    }
    for number in 0..model.states() as u32 {
        let state = states.get(number);
        let fault = |cause: String| Invalid::new(format!("in the state {state:?}: {cause}"));
        check_features(&model.description, &rule.features(state)).map_err(fault)?;
        if model.legal(number).is_empty() && states.index(state, false) == Some(number) {
            return Err(fault("no action is legal, but the outcome that leads there has not `ended`".to_owned()));
        }
        model.legal(number).iter().try_for_each(|action| check_action(&model, number, action)).map_err(fault)?;
    }
    let scores = |state| (0..model.actions()).flat_map(|action| model.outcomes(state, action)).any(|it| it.scored);
    if model.description.words.is_none() && (0..model.states() as u32).any(scores) {
        Arc::make_mut(&mut model.description).words = Some(Words::PLAIN);
    }
    Ok((model, states))
}

fn check_description(description: &Description) -> Result<(), Invalid> {
    let Description { actions, tie_order, arrows, resting, pace, .. } = description;
    Invalid::unless_in("the number of actions", actions.len(), 1..=MAX_ACTIONS)?;
    Invalid::unless_in("pace", *pace, 0.1..=60.0)?;
    Invalid::unless((0..actions.len()).all(|action| tie_order.contains(&action)), "tie_order", || {
        "tie_order must list every action".to_owned()
    })?;
    let mut steered = arrows.iter().map(|(_, action)| action).chain(resting);
    steered.try_for_each(|&action| {
        Invalid::unless_in("the action of an arrow or of resting", action, 0..=actions.len() - 1)
    })
}

fn check_features(description: &Description, values: &[u32]) -> Result<(), String> {
    let features = &description.features;
    if values.len() != features.len() {
        return Err(format!("`features` gives {values:?}, but `describe` names {}", features.len()));
    }
    match features.iter().zip(values).find(|&(feature, &value)| value as usize >= feature.labels.len()) {
        Some((feature, value)) => Err(format!("`{}` is {value}, which is past the end of its labels", feature.name)),
        None => Ok(()),
    }
}

fn check_action(model: &Model, state: u32, action: usize) -> Result<(), String> {
    let name =
        model.description.actions.get(action).ok_or_else(|| format!("action {action} is legal but has no name"))?;
    let outcomes = model.outcomes(state, action);
    let odds = || outcomes.iter().map(|outcome| outcome.probability);
    if !(odds().all(|probability| probability >= 0.0) && (odds().sum::<f64>() - 1.0).abs() <= ROUNDING) {
        return Err(format!("`{name}` has the probabilities {:?}: they must be shares of 1", Vec::from_iter(odds())));
    }
    outcomes.iter().try_for_each(|outcome| check_reward("a reward", outcome.reward).map_err(|fault| fault.cause))
}
