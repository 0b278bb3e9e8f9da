//! The named features of a table's states.

use super::{
    Listing, Spec,
    names::{Names, fault, find},
};
use crate::mdp::{Feature, Invalid, unknown_name};

/// The most features that a table may name.
const MAX_FEATURES: usize = 16;
/// The feature whose values are the states' own names.
const STATE: &str = "state";

/// The features, and their values in each state. Together they always tell the states apart: where the named ones do
/// not, `state` joins them.
pub(super) fn number(spec: &Spec, states: &Names) -> Result<(Vec<Feature>, Vec<Vec<u32>>), Invalid> {
    let mut given: Vec<Option<&Listing<String>>> = vec![None; states.len()];

    let names: Vec<&str> = spec.features.0.first().map(|first| first.1.names().collect()).unwrap_or_default();
    Invalid::unless(names.len() <= MAX_FEATURES, "features", || {
        format!("a table may have {MAX_FEATURES} features, not {}", names.len())
    })?;
    for (state, values) in &spec.features.0 {
        let index = find(states, state).map_err(|cause| fault("features", &[state], cause))?;
        let once = |name: &&str| values.names().filter(|own| own.eq_ignore_ascii_case(name)).count() == 1;
        if given[index].replace(values).is_some() {
            return Err(fault("features", &[state, state], format!("features lists `{state}` twice")));
        } else if values.0.len() != names.len() || !names.iter().all(once) {
            return Err(fault(
                "features",
                &[state],
                format!("`{state}` must give each feature once: {}", names.join(", ")),
            ));
        } else if values.names().any(|name| name.eq_ignore_ascii_case(STATE) || name.is_empty() || name.contains(',')) {
            return Err(fault("features", &[state], "a feature needs a name that has no comma and is not `state`"));
        }
    }

    let mut labels = vec![Names::default(); names.len()];
    let mut values: Vec<Vec<u32>> = Vec::new();
    for ((state, actions), given) in spec.states.0.iter().zip(given) {
        Invalid::unless(names.is_empty() || given.is_some() || actions.is_empty(), "features", || {
            format!("features leaves out `{state}`. Only a state without actions may go without")
        })?;
        let label = |name: &str| {
            let found = given.and_then(|given| given.0.iter().find(|own| own.0.eq_ignore_ascii_case(name)));
            found.map_or(state.as_str(), |own| own.1.as_str())
        };
        values
            .push(names.iter().zip(&mut labels).map(|(name, known)| known.insert_full(label(name)).0 as u32).collect());
    }

    let mut features: Vec<Feature> =
        names.iter().zip(labels).map(|(name, labels)| Feature::new(name, labels)).collect();
    let mut sorted: Vec<&Vec<u32>> = values.iter().collect();
    sorted.sort_unstable();
    if names.is_empty() || sorted.windows(2).any(|pair| pair[0] == pair[1]) {
        features.push(Feature::new(STATE, states));
        (0..).zip(&mut values).for_each(|(index, own)| own.push(index));
    }
    hide(&mut features, &spec.hidden)?;
    Ok((features, values))
}

fn hide(features: &mut [Feature], hidden: &[String]) -> Result<(), Invalid> {
    for name in hidden {
        let Some(feature) = features.iter_mut().find(|feature| feature.name.eq_ignore_ascii_case(name)) else {
            let known = features.iter().map(|feature| feature.name.as_str());
            return Err(fault("hidden", &[name], unknown_name("unknown feature `{name}`", name, known)));
        };
        feature.hidden = true;
    }
    features.iter_mut().filter(|feature| feature.name == STATE).for_each(|state| state.hidden = !hidden.is_empty());
    Ok(())
}
