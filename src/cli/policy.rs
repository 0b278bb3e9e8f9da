//! What `--policy` names.

use std::path::Path;

use super::{
    export::{AgentFile, RunFlags},
    failure::Failure,
};
use crate::{
    experiment::{Experiment, NamedPolicy, NamedStates, Scene},
    files::{
        disk, log,
        policy::{self, Given},
        saved,
    },
    mdp::unknown_name,
    plan::{Policy, Solver},
};

pub const OPTIMAL: &str = "optimal";
pub const UNIFORM: &str = "uniform";
pub const SCENE: &str = "scene";
/// What `--policy` takes besides a file.
pub const KEYWORDS: [&str; 3] = [OPTIMAL, UNIFORM, SCENE];

/// A policy to evaluate.
pub struct Chosen {
    /// One of the keywords, or the name of the file.
    pub name: String,
    /// The states that it is a policy of.
    pub listed: NamedStates,
    /// The policy, unless it is the optimal one.
    pub policy: Option<Policy>,
    /// Whether it depends only on the world's state.
    pub is_by_state: bool,
}

/// The policy that `argument` names in the world of `experiment`. `run_flags` pick among the runs of a saved agent.
pub fn choose(argument: &str, experiment: &Experiment, run_flags: &RunFlags) -> Result<Chosen, Failure> {
    let scene = &experiment.scene;
    let listed = NamedStates::listed(&experiment.world).map_err(|fault| Failure::Job(fault.cause))?;
    let listed = listed.ok_or_else(|| no_model(&scene.name))?;
    let Some(keyword) = KEYWORDS.into_iter().find(|keyword| keyword.eq_ignore_ascii_case(argument)) else {
        let path = Path::new(argument);
        if argument != disk::STANDARD && !path.exists() && !argument.contains(['.', '/', '\\']) {
            return Err(Failure::Call(format!(
                "{}. Or give the path of a file",
                unknown_name("unknown policy `{name}`", argument, KEYWORDS)
            )));
        }
        let Given { states, policy, is_by_state } = read(path, experiment, run_flags)?;
        return Ok(Chosen { name: disk::input_name(path).into(), listed: states, policy: Some(policy), is_by_state });
    };
    check_unused(run_flags)?;
    let policy = match keyword {
        OPTIMAL => None,
        UNIFORM => Some(Policy::uniform(&listed.model)),
        _ => {
            listed.drop_strays(&mut scene.policy.clone()).map_err(|fault| Failure::Job(fault.cause))?;
            Some(listed.policy(&scene.policy))
        }
    };
    Ok(Chosen { name: keyword.to_owned(), listed, policy, is_by_state: true })
}

/// The refusal of the continuous world of this `scene`.
pub fn no_model(scene: &str) -> Failure {
    Failure::Job(format!(
        "`{scene}` has continuous states, so there is no finite model to solve. Use `markov-lab train`"
    ))
}

/// The policy that `argument` names, for the agents of `scene` to follow. `scene` is an edit of `experiment`.
pub fn to_follow(argument: &str, experiment: &Experiment, scene: &Scene) -> Result<NamedPolicy, Failure> {
    let mut settings = (0..scene.agents.len()).map(|agent| scene.settings(agent));
    let gamma =
        settings.find(|settings| settings.algorithm.predicts()).map(|settings| settings.gamma).ok_or_else(|| {
            Failure::Call("--policy does nothing without an algorithm that predicts, such as --algorithm td".to_owned())
        })?;
    if argument.eq_ignore_ascii_case(UNIFORM) {
        return Ok(NamedPolicy::new());
    }
    let Chosen { name, listed, policy, is_by_state } = choose(argument, experiment, &RunFlags::default())?;
    if !is_by_state {
        return Err(Failure::Job(format!(
            "the policy in {name} depends on more than the world's state, so it cannot be followed here. `solve` can \
             evaluate it"
        )));
    }
    let model = &listed.model;
    let optimal = || {
        let values = Solver::optimal(model, gamma).finish(model).map_err(|cause| Failure::Job(cause.to_string()))?;
        // Every tied action is kept. At γ 1, always taking the first could go round in a circle.
        Ok::<_, Failure>(Policy::among(model, |state| values.best(model, state)))
    };
    Ok(listed.named(&policy.map_or_else(optimal, Ok)?))
}

fn read(path: &Path, experiment: &Experiment, run_flags: &RunFlags) -> Result<Given, Failure> {
    let (name, bytes) = (disk::input_name(path), disk::read_bytes(path, saved::MAX_BYTES)?);
    let Some(agent) = AgentFile::of(&name, &bytes)? else {
        check_unused(run_flags)?;
        return Ok(policy::read(&name, &bytes, experiment)?);
    };
    match agent {
        AgentFile::Trained(saved) => {
            let (run, table) = run_flags.of(&saved)?;
            let agent = saved.experiment.scene.agents[saved.experiment.scene.agent(&run.agent.name)?].clone();
            let here =
                experiment.edited(Scene { agents: vec![agent], ..experiment.scene.clone() }).map_err(|fault| {
                    Failure::Job(format!("{name}: this agent does not fit `{}`: {fault}", experiment.scene.name))
                })?;
            let trained = &run.agent.process;
            Ok(policy::of_trained(&name, trained, run.trainer.policy(trained, table), &here, &here.agents[0].process)?)
        }
        AgentFile::Learned(agent) => {
            run_flags.check_unused()?;
            Ok(policy::of_learned(&name, &agent, &log::world::with_logged_agent(experiment.clone(), &agent)?)?)
        }
    }
}

fn check_unused(run_flags: &RunFlags) -> Result<(), Failure> {
    if run_flags.is_given() {
        return Err(Failure::Call(
            "--agent and --seed pick a run of a saved agent, so they need one as --policy".to_owned(),
        ));
    }
    Ok(())
}
