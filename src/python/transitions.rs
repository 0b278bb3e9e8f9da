//! A Gymnasium environment's table `P` as a table world, with its numbering of states and actions.

use pyo3::prelude::*;

use super::error;
use crate::{
    experiment::{AgentSpec, Scene},
    files::{builtin, scene},
    learn::Settings,
    mdp::MAX_STATES,
    worlds::{
        WorldSpec,
        table::{Branch, Listing, Probability, Spec, Start},
    },
};

/// The feature that holds what the user's function observes.
const OBSERVATION: &str = "observation";

/// For each state and action, its outcomes: probability, next state, reward, and whether the episode ends.
type Transitions = Vec<Vec<Vec<(f64, usize, f64, bool)>>>;

/// The text of a scene file for these `transitions`, with the weight of each state among the `starts`. `seen` is what
/// is observed in each state, if that is not the state itself.
#[pyfunction]
pub fn table_scene(
    name: String,
    transitions: Transitions,
    starts: Vec<f64>,
    seen: Option<Vec<String>>,
    max_steps: Option<u32>,
) -> PyResult<String> {
    // An end that pays is a goal, as on the frozen lake and in the taxi.
    let branch = |&(probability, next, reward, ends): &(f64, usize, f64, bool)| Branch {
        probability: Probability::Number(probability),
        next: Some(next.to_string()),
        reward,
        ends,
        success: ends && reward > 0.0,
        ..Branch::default()
    };
    let states =
        numbered(transitions.iter().map(|actions| numbered(actions.iter().map(|it| it.iter().map(branch).collect()))));
    let total: f64 = starts.iter().sum();
    let mut starts = numbered(starts.iter().map(|weight| Probability::Number(weight / total)));
    starts.0.retain(|start| start.1 != Probability::Number(0.0));
    let start = Some(Start::Weighted(starts));
    let mut world = Spec { start, states, features: Listing::default(), hidden: Vec::new(), scenery: None };
    if let Some(seen) = &seen {
        observe(&mut world, seen)?;
    }
    let agent = AgentSpec { observe: seen.map(|_| vec![OBSERVATION.to_owned()]), ..AgentSpec::named("agent") };
    // One of Gymnasium's own worlds trains as its scene does, even on another map.
    let twin = super::scene_of(&name).and_then(builtin::find);
    let usual = twin.map_or_else(Settings::default, |twin| twin.scene().training);
    let training = Settings { max_steps: max_steps.unwrap_or(usual.max_steps), ..usual };
    Ok(scene::write(&Scene { training, agents: vec![agent], ..Scene::of(&name, WorldSpec::Table(world)) }))
}

fn numbered<T>(items: impl Iterator<Item = T>) -> Listing<T> {
    Listing(items.enumerate().map(|(number, item)| (number.to_string(), item)).collect())
}

/// Gives each state of `world` the feature that is `seen` there.
fn observe(world: &mut Spec, seen: &[String]) -> PyResult<()> {
    let feature = |label: &String| Listing(vec![(OBSERVATION.to_owned(), label.clone())]);
    world.features = numbered(seen.iter().map(feature));
    // A feature's values are numbered as they first appear. So where observations are numbers, a state that is never
    // reached comes first for each, and row k of a Q-table is then observation k.
    let numbers = seen.iter().map(|label| label.parse::<usize>().ok()).collect::<Option<Vec<_>>>();
    let Some(largest) = numbers.and_then(|numbers| numbers.into_iter().max()) else { return Ok(()) };
    if largest >= MAX_STATES {
        return Err(error(format!(
            "observations that are numbers index a table, so they must be below {MAX_STATES}, not {largest}"
        )));
    }
    let placeholder = |number: usize| format!("{OBSERVATION} {number}");
    world.states.0.splice(..0, (0..=largest).map(|number| (placeholder(number), Listing::default())));
    world.features.0.splice(..0, (0..=largest).map(|number| (placeholder(number), feature(&number.to_string()))));
    Ok(())
}
