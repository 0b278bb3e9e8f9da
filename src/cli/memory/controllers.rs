//! `markov-lab memory SCENE --states K`

use std::{path::Path, sync::Arc};

use serde_json::{Value, json};

use super::{Args, Outputs, memory_json, print_memory, scene};
use crate::{
    cli::{destination::Destination, failure::Failure, interrupt, output},
    files::{disk, disk::Kind, value_chart},
    markov::{self, Controller, Controllers, Verdict},
    mdp::Observed,
    words::count,
};

/// The most observations whose actions are printed.
const SHOWN: usize = 24;

pub fn run(args: &Args, states: u32) -> Result<(), Failure> {
    let input = disk::scene_file(&args.subject.name);
    let outputs = Outputs::open(args, input)?;
    if args.chart.is_some() && [&args.out, &args.save].contains(&&args.chart) {
        return Err(Failure::Call("--chart needs a file of its own".to_owned()));
    }
    if args.chart.as_deref().and_then(Path::extension).is_some_and(|ending| !ending.eq_ignore_ascii_case("svg")) {
        return Err(Failure::Call("--chart writes SVG: give it a name that ends in .svg".to_owned()));
    }
    let chart = args
        .chart
        .as_deref()
        .map(|path| Destination::open(path, Kind::ValueChart, input, args.output.force))
        .transpose()?;
    let experiment = scene::with_one_agent(args, None)?;
    let (own, mut settings) = (scene::finite(&experiment)?, experiment.agents[0].settings);
    args.gamma.iter().try_for_each(|gamma| settings.set("gamma", gamma).and_then(|()| settings.check()))?;
    let observed = Arc::new(Observed::new(own.world.clone(), own.observer.plain())?);

    let searching = markov::best_controllers(observed.clone(), settings.gamma, settings.max_steps, states);
    let found = interrupt::finish(searching, "searching")?;
    let best = match (found.best.last(), found.most_states) {
        (Some(best), None) => best,
        (Some(_), Some(most)) => {
            return Err(Failure::Job(format!(
                "a controller with {states} states is too large to search here: try --states {most}"
            )));
        }
        (None, _) => return Err(Failure::Job("this world is too large to search for a controller".to_owned())),
    };

    let subject =
        format!("{}, observing {}", experiment.scene.name, observed.observer.summary(&experiment.world.description));
    output::each_form(args.output.json, |json| {
        if json { output::json(&object(&observed, &found, best)?) } else { print(&subject, &observed, &found, best) }
    })?;
    if let Some(chart) = chart {
        chart.write(value_chart::svg(&subject, &found).as_bytes())?;
        output::note(&format!("Wrote {}", chart.name()));
    }
    outputs.write(&best.memory)
}

fn object(observed: &Observed, found: &Controllers, best: &Controller) -> Result<Value, Failure> {
    let remembering = Observed::new(observed.world.clone(), observed.observer.with_memory(best.memory.clone()));
    let check = remembering.ok().map(|it| interrupt::finish(markov::check(&it), "checking")).transpose()?;
    let is_markov = check.is_some_and(|check| check.verdict == Verdict::Markov);
    let policy = best.policy.iter().map(|row| {
        json!({ "memory": row.memory, "observation": row.observation, "action": observed.world.description.actions[row.action] })
    });
    let point = |it: &Controller| json!({ "states": it.allowed, "value": it.value, "proved": it.is_proved, "ceiling": it.ceiling });
    let mut object = memory_json(&best.memory, is_markov);
    for (key, value) in [
        ("value", json!(best.value)),
        ("proved", json!(best.is_proved)),
        ("ceiling", json!(best.ceiling)),
        ("gamma", json!(found.gamma)),
        ("max_steps", json!(found.within)),
        ("optimum", json!(found.optimum.as_ref().map(|optimum| optimum.value))),
        ("upper_bound", json!(found.optimum.as_ref().map(|optimum| optimum.upper_bound))),
        ("by_states", found.best.iter().map(point).collect()),
        ("policy", policy.collect()),
    ] {
        object[key] = value;
    }
    Ok(object)
}

fn print(subject: &str, observed: &Observed, found: &Controllers, best: &Controller) -> Result<(), Failure> {
    output::print(&format!("{subject}\n"))?;
    let row = |states: String, value: f64, ceiling: f64, is_proved: bool| {
        let ceiling = if ceiling.is_finite() { format!("{:.6}", ceiling + 0.0) } else { "-".to_owned() };
        vec![states, format!("{:.6}", value + 0.0), ceiling, if is_proved { "yes" } else { "no" }.to_owned()]
    };
    let rows = found.best.iter().map(|it| row(it.allowed.to_string(), it.value, it.ceiling, it.is_proved));
    let unlimited = found.optimum.iter().map(|it| row("unlimited".to_owned(), it.value, it.upper_bound, it.is_tight()));
    output::table(&["memory states", "value", "at most", "proved best"], 1, rows.chain(unlimited))?;
    output::print(&format!("{}.\n", found.measure()))?;

    output::print(&best.verdict())?;
    if best.memory.states > 1 {
        print_memory(&best.memory)?;
    }
    output::print("")?;
    print_policy(observed, best)
}

/// A row for each observation, and a column for each memory state.
fn print_policy(observed: &Observed, best: &Controller) -> Result<(), Failure> {
    let (header, rows) = (best.headings(), best.actions_by_observation());
    let more = rows.len().saturating_sub(SHOWN);
    let name = |action: Option<usize>| action.map_or("-", |action| &observed.world.description.actions[action]);
    let rows = rows
        .into_iter()
        .take(SHOWN)
        .map(|(seen, actions)| [seen].into_iter().chain(actions.into_iter().map(name)).map(str::to_owned).collect());
    output::table(&Vec::from_iter(header.iter().map(String::as_str)), header.len(), rows)?;
    if more > 0 { output::print(&format!("and {} more, which --json lists", count(more as u64))) } else { Ok(()) }
}
