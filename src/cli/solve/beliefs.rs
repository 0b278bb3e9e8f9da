//! `markov-lab solve`, for an agent that does not see the whole state.

use std::sync::Arc;

use serde_json::{Value, json};

use crate::{
    cli::{failure::Failure, interrupt, output, policy, settings},
    experiment::Experiment,
    mdp::{Observed, Observer},
    plan::belief::{self, BeliefOptimum, History},
    words::{decimal, percent, plural},
};

/// Solves for an agent that observes the features in the comma list `observe`, or else all that are not hidden.
pub fn run(experiment: &Experiment, observe: Option<&str>, gamma: f64, json: bool) -> Result<(), Failure> {
    let (name, description) = (&experiment.scene.name, &experiment.world.description);
    let model = experiment.world.model().ok_or_else(|| policy::no_model(name))?;
    let names = observe.map(settings::names);
    let observed = Arc::new(Observed::new(model.clone(), Observer::new(description, names.as_deref(), 1)?)?);

    let solved = interrupt::finish(belief::solve(observed.clone(), gamma, belief::WORK), "solving")?;
    let optimum = solved.map_err(|cause| Failure::Job(format!("{cause}, as in --gamma 0.95")))?;
    output::each_form(json, |json| {
        if json { output::json(&object(name, &observed, gamma, &optimum)) } else { print(&observed, gamma, &optimum) }
    })
}

fn object(scene: &str, observed: &Observed, gamma: f64, optimum: &BeliefOptimum) -> Value {
    let description = &observed.world.description;
    let histories = optimum.histories.iter().map(|history| {
        let step = |&(action, seen): &(usize, u32)| json!({ "action": description.actions[action], "observation": observed.label(seen) });
        json!({
            "first": observed.label(history.first),
            "steps": history.steps.iter().map(step).collect::<Value>(),
            "probability": history.probability,
            "action": description.actions[history.action],
            "value": history.value,
        })
    });
    json!({
        "scene": scene,
        "policy": "optimal",
        "gamma": gamma,
        "observe": observed.observer.names(description),
        "start_value": optimum.value,
        "upper_bound": optimum.upper_bound,
        "start_value_if_seen": optimum.if_seen,
        "beliefs": optimum.beliefs,
        "histories": histories.collect::<Value>(),
    })
}

fn print(observed: &Observed, gamma: f64, optimum: &BeliefOptimum) -> Result<(), Failure> {
    let actions = &observed.world.description.actions;
    // Each history comes under the one that it continues.
    let story = |history: &History| match history.steps.last() {
        Some(&(_, seen)) => format!("{}{}", "· ".repeat(history.steps.len()), observed.label(seen)),
        None => observed.label(history.first),
    };
    let rows = optimum.histories.iter().map(|history| {
        vec![
            story(history),
            actions[history.action].clone(),
            percent(history.probability),
            format!("{:.6}", history.value + 0.0),
        ]
    });
    output::table(&["on seeing", "best", "chance", "V"], 2, rows)?;

    output::print("These are the likeliest histories. Each row continues the last above it that has one dot fewer.")?;

    let [value, upper, if_seen] = [optimum.value, optimum.upper_bound, optimum.if_seen].map(|value| decimal(value, 6));
    if optimum.is_tight() {
        output::print(&format!(
            "\nThe start is worth {value} to an agent that has only its observations, with γ {gamma}.\n\
             The upper bound, {upper}, proves that."
        ))?;
    } else {
        output::print(&format!(
            "\nThe start is worth at least {value} to an agent that has only its observations, with γ {gamma}."
        ))?;
        output::print(&plural!(
            optimum.beliefs,
            "It is worth at most {upper}. The search stopped at its limit of work, after 1 belief.",
            "It is worth at most {upper}. The search stopped at its limit of work, after {n} beliefs.",
        ))?;
    }
    output::print(&format!("It would be worth {if_seen} if the state could be seen."))
}
