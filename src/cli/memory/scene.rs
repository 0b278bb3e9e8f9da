//! `markov-lab memory SCENE`

use serde_json::json;

use super::{Args, Outputs, memory_json, print_memory};
use crate::{
    cli::{failure::Failure, output},
    experiment::{AgentSpec, Experiment, MemorySpec, Scene},
    files::disk,
    markov::{self, Verdict, memory::Smallest},
    mdp::{Memory, Observed},
};

pub fn run(args: &Args) -> Result<(), Failure> {
    let (outputs, loaded) = (Outputs::open(args, disk::scene_file(&args.subject))?, args.loaded()?);
    let experiment = with_one_agent(args, loaded.clone())?;
    let observed = finite(&experiment)?;
    let seen = observed.observer.plain().summary(&experiment.world.description);
    if !args.json {
        output::print(&format!("{}, observing {seen}", experiment.scene.name))?;
        output::print("")?;
    }
    let smallest = markov::memory::smallest(observed.world.clone(), &observed.observer).finish();
    match (&loaded, &smallest) {
        (Some(memory), _) => judge(args, observed, memory, &smallest).and_then(|()| outputs.write(memory)),
        (None, Smallest::Found(memory)) => report(args, memory, &smallest).and_then(|()| outputs.write(memory)),
        (None, none) => report_none(args, none),
    }
}

/// The scene with only the agent that is asked about, which sees one frame and this `memory`.
pub fn with_one_agent(args: &Args, memory: Option<Memory>) -> Result<Experiment, Failure> {
    let experiment = disk::open_scene(&args.subject)?;
    let scene = &experiment.scene;
    let own = scene.agents[args.agent.as_ref().map_or(Ok(0), |name| scene.agent(name))?].clone();
    let mut agent = AgentSpec { frames: 1, memory: memory.map(MemorySpec::Rules), ..own };
    args.observe.iter().try_for_each(|list| agent.set(&scene.training, "observe", list))?;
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

fn report(args: &Args, memory: &Memory, smallest: &Smallest) -> Result<(), Failure> {
    if args.json {
        let mut object = memory_json(memory, true);
        (object["search"], object["at_least"]) = (json!(smallest.key()), json!(smallest.at_least()));
        return output::json(&object);
    }
    print_memory(memory)?;
    output::print(&format!("\n{}", smallest.reason()))?;
    if memory.states > 1 { output::print("To use it, give `train` the flag --memory auto") } else { Ok(()) }
}

fn report_none(args: &Args, none: &Smallest) -> Result<(), Failure> {
    if args.json {
        let (search, at_least) = (none.key(), none.at_least());
        output::json(&json!({
            "states": null, "rules": [], "exact": false, "summary": none.explanation(), "search": search, "at_least": at_least,
        }))?;
    } else {
        output::print(&none.explanation())?;
        output::print("For the memory that earns most with K states, add --states K, such as --states 3")?;
    }
    match none {
        _ if args.save.is_some() || args.out.is_some() => {
            Err(Failure::Job("there is no exact memory to write: add --states K for the best with K states".to_owned()))
        }
        Smallest::TooLarge { .. } => Err(Failure::Job("the search is too large to finish".to_owned())),
        _ => Ok(()),
    }
}

/// Says whether the state of `observed`, which has a loaded `memory`, is Markov, and how small a memory could be.
fn judge(args: &Args, observed: &Observed, memory: &Memory, smallest: &Smallest) -> Result<(), Failure> {
    let check = markov::check(observed).finish();
    if args.json {
        let mut object = memory_json(memory, check.verdict == Verdict::Markov);
        (object["search"], object["at_least"]) = (json!(smallest.key()), json!(smallest.at_least()));
        return output::json(&object);
    }
    print_memory(memory)?;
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
