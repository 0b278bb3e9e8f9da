//! `markov-lab memory SCENE`

use serde_json::{Value, json};

use super::{Args, Outputs, memory_json, print_memory};
use crate::{
    cli::{
        failure::Failure,
        host::{self, Finding},
        interrupt, output,
    },
    experiment::{AgentSpec, Experiment, MemorySpec, Scene},
    files::disk,
    markov::{self, Report, Verdict, memory::Smallest},
    mdp::{Memory, Observed},
};

pub fn run(args: &Args) -> Result<(), Failure> {
    let (outputs, loaded) = (Outputs::open(args, disk::scene_file(&args.subject.name))?, args.loaded()?);
    let experiment = with_one_agent(args, loaded.clone())?;
    let observed = finite(&experiment)?;
    let seen = observed.observer.plain().summary(&experiment.world.description);
    let smallest = smallest(observed)?;
    let check = loaded.as_ref().map(|_| interrupt::finish(markov::check(observed), "checking")).transpose()?;
    let memory = loaded.as_ref().or(smallest.memory());
    output::each_form(args.output.json, |json| {
        if json {
            return output::json(&object(memory, check.as_ref(), &smallest));
        }
        output::print(&format!("{}, observing {seen}", experiment.scene.name))?;
        output::print("")?;
        print(memory, check.as_ref(), &smallest)
    })?;
    match (memory, &smallest) {
        (Some(memory), _) => outputs.write(memory),
        _ if args.save.is_some() || args.out.is_some() => {
            Err(Failure::Job("there is no exact memory to write: add --states K for the best with K states".to_owned()))
        }
        (_, Smallest::TooLarge { .. }) => Err(Failure::Job("the search is too large to finish".to_owned())),
        _ => Ok(()),
    }
}

/// The smallest memory that makes the state of `observed` Markov.
pub fn smallest(observed: &Observed) -> Result<Smallest, Failure> {
    interrupt::finish(markov::memory::smallest(observed.world.clone(), &observed.observer), "searching")
}

/// The scene with only the agent that is asked about, which sees one frame and this `memory`.
pub fn with_one_agent(args: &Args, memory: Option<Memory>) -> Result<Experiment, Failure> {
    let experiment = disk::open_scene(&args.subject.name)?;
    let scene = &experiment.scene;
    let agent = AgentSpec { frames: 1, memory: memory.map(MemorySpec::Rules), ..args.subject.agent(scene)? };
    host::keep(|| Finding::Scene(Box::new(scene.clone())));
    Ok(experiment.edited(Scene { agents: vec![agent], ..scene.clone() })?)
}

/// What the first agent of `experiment` observes, if its world is finite.
pub fn finite(experiment: &Experiment) -> Result<&Observed, Failure> {
    experiment.agents[0].process.finite().ok_or_else(|| {
        Failure::Call(format!(
            "`{}` is a continuous world, which has no model to search. Give this command a log from `markov-lab record`",
            experiment.scene.name
        ))
    })
}

/// `memory` is the smallest, or one that was loaded and then has a `check`.
fn object(memory: Option<&Memory>, check: Option<&Report>, smallest: &Smallest) -> Value {
    let mut object = match memory {
        Some(memory) => memory_json(memory, check.is_none_or(|check| check.verdict == Verdict::Markov)),
        None => json!({ "states": null, "rules": [], "exact": false, "summary": smallest.explanation() }),
    };
    (object["search"], object["at_least"]) = (json!(smallest.key()), json!(smallest.at_least()));
    object
}

fn print(memory: Option<&Memory>, check: Option<&Report>, smallest: &Smallest) -> Result<(), Failure> {
    let Some(memory) = memory else {
        output::print(&smallest.explanation())?;
        return output::print("For the memory that earns most with K states, add --states K, such as --states 3");
    };
    print_memory(memory)?;
    let Some(check) = check else {
        output::print(&format!("\n{}", smallest.reason()))?;
        let advice = "To use it, give `train` the flag --memory auto";
        return if memory.states > 1 { output::print(advice) } else { Ok(()) };
    };
    output::print(&format!("\nWith this memory: {}. {}", check.verdict.title(), check.explanation()))?;
    match smallest {
        Smallest::Found(least) if least.states == memory.states && check.verdict == Verdict::Markov => {
            output::print("No memory with fewer states would do.")
        }
        Smallest::Found(least) if least.states > 1 => {
            output::print(&format!("The smallest exact memory has {} states.", least.states))
        }
        other => output::print(&other.explanation()),
    }
}
