//! An agent from a log, placed in the world that its log came from.

use std::collections::HashSet;

use super::names::{self, RowNames};
use crate::{
    experiment::{Experiment, MemorySpec, Scene},
    files::builtin,
    learn::{Process, QTable, replay::LogAgent},
    mdp::{ActionSet, Invalid, Model},
    words::{plural, quoted},
    worlds::{Dynamics, WorldSpec},
};

/// So many different steps that all obey a world's rule do not come from another world by chance.
const ENOUGH_STEPS: usize = 20;

/// `experiment` with only the agent whose observations the log holds: the one whose states it names most.
pub fn with_logged_agent(mut experiment: Experiment, learned: &LogAgent) -> Result<Experiment, Invalid> {
    let (mut scene, frames) = (experiment.scene.clone(), learned.method.frames);
    let memory = learned.coding.memory.clone();
    if frames > 1 || memory.is_some() {
        scene.set(None, "frames", "1")?;
        scene.set(None, "memory", "none")?;
        experiment = experiment.edited(scene.clone())?;
    }
    let known = |&index: &usize| names::recognised(learned, &experiment.agents[index].process);
    let mut agent = scene.agents[(0..scene.agents.len()).rev().max_by_key(known).unwrap_or(0)].clone();
    Invalid::unless(agent.tilings.is_none() && agent.tiles.is_none(), "tiles", || {
        format!("an agent from a log is a table of states, and `{}` of this scene has tiles instead", agent.name)
    })?;
    if frames > 1 {
        agent.set(&scene.training, "frames", &frames.to_string())?;
    }
    agent.memory = memory.map(MemorySpec::Rules).or(agent.memory);
    experiment.edited(Scene { agents: vec![agent], ..scene })
}

/// The values of `agent` as a table of `process`, or which of its states or actions that world lacks.
///
/// In a state that the agent knows, an action that is not on offer is illegal. In any other, every value is 0.
pub fn table(agent: &LogAgent, process: &Process) -> Result<QTable, String> {
    let description = process.description();
    let (names, actions) = (RowNames::new(process), names::actions(agent, description));
    if let Some(action) = (0..agent.actions.len() as u32).find(|&action| !actions.contains(&Some(action))) {
        let own = description.actions.join(", ");
        return Err(format!("it has no action {}: its actions are {own}", quoted(agent.actions.get(action))));
    }
    let (mut states, mut lacking) = (vec![None; process.rows()], Vec::new());
    for state in agent.acted() {
        match names.find(agent.states.get(state)) {
            Some(row) if states[row as usize].is_none() => states[row as usize] = Some(state),
            _ => lacking.push(agent.states.get(state)),
        }
    }
    if let Some(first) = lacking.first() {
        let (first, own) = (quoted(first), quoted(&process.label(0)));
        return Err(plural!(
            lacking.len(),
            "it has no place for 1 state, such as {first}: its states read like {own}",
            "it has no place for {n} states, such as {first}: its states read like {own}",
        ));
    }
    let value = |row: u32, action: usize| Some(agent.entry(states[row as usize]?, actions[action]?)?.value);
    let offered = |row: u32| match states[row as usize] {
        Some(_) => ActionSet::from_iter((0..actions.len()).filter(|&action| value(row, action).is_some())),
        None => process.legal(row),
    };
    let mut table = QTable::new(actions.len(), (0..states.len() as u32).map(offered), 0.0);
    for row in 0..states.len() as u32 {
        offered(row).iter().for_each(|action| table.set(row, action, value(row, action).unwrap_or(0.0)));
    }
    Ok(table)
}

/// The built-in Gymnasium world that the log of `agent` certainly came from, as the first agent of its scene sees it.
pub fn recognise(agent: &LogAgent) -> Option<Experiment> {
    let scenes = builtin::GYMNASIUM.iter().filter(|_| agent.method.frames == 1).filter_map(|it| builtin::find(it.1));
    let mut fitting = scenes.map(|builtin| builtin.experiment()).filter(|it| is_log_of(agent, it));
    fitting.next().filter(|_| fitting.next().is_none())
}

fn is_log_of(agent: &LogAgent, experiment: &Experiment) -> bool {
    let process = &*experiment.agents[0].process;
    if table(agent, process).is_err() {
        return false;
    }
    if let Dynamics::Finite(model) = &experiment.world.dynamics
        && !agent.outcomes.is_empty()
    {
        match possible_steps(agent, process, model) {
            None => return false,
            Some(ENOUGH_STEPS..) => return true,
            Some(_) => {}
        }
    }
    // Numbers fit many worlds, and so do the cells of a grid. Any other world's names are its own.
    let is_named = |state: u32| agent.states.get(state).contains('=');
    !matches!(experiment.scene.world, WorldSpec::Grid(_)) && agent.acted().all(is_named)
}

/// How many different steps of the log lead from one row of `process` to another, if `model` allows them all.
fn possible_steps(agent: &LogAgent, process: &Process, model: &Model) -> Option<usize> {
    let observed = process.finite()?;
    let (names, actions) = (RowNames::new(process), names::actions(agent, process.description()));
    let mut allowed = HashSet::new();
    for state in 0..model.states() as u32 {
        for (action, &logged) in actions.iter().enumerate() {
            let reached = model.outcomes(state, action).iter().flat_map(|outcome| observed.rows_of(outcome.next));
            allowed
                .extend(reached.flat_map(|&next| observed.rows_of(state).iter().map(move |&row| (row, logged, next))));
        }
    }
    let row = |state: u32| names.find(agent.states.get(state)).filter(|_| !agent.logged(state).is_empty());
    let steps = agent.outcomes.iter().flat_map(|it| it.next.iter().map(move |next| (it, next.0)));
    let mut steps = steps.filter_map(|(it, next)| Some((row(it.state)?, Some(it.action), row(next)?)));
    steps.try_fold(0, |count, step| allowed.contains(&step).then_some(count + 1))
}
