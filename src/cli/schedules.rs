//! Warnings that `--episodes` does not fit the schedules. They are never rescaled, so that a run can be resumed.

use super::{
    output,
    settings::{Settings, why_unused},
};
use crate::{
    experiment::{Experiment, Scene},
    learn::Schedule,
    words::{count, figure},
};

/// The most notes of one kind. A sweep may have a thousand agents.
const MOST_NOTES: usize = 4;

/// Notes each agent of the `original` scene whose schedules the `flags` cut off, with the flags that would fit them.
pub fn note_unfinished(flags: &Settings, original: &Scene, experiment: &Experiment) {
    let budgets = experiment.agents.iter().map(|agent| agent.settings.episodes);
    let Some(budget) = budgets.filter(|&budget| budget > 0 && flags.has("episodes")).min() else { return };
    let chosen = flags.agent.as_ref().and_then(|name| original.agent(name).ok());
    let agents = (0..original.agents.len()).filter(|&index| chosen.is_none_or(|chosen| chosen == index));
    let notes = agents.filter_map(|index| {
        let (name, settings) = (&original.agents[index].name, original.settings(index));
        let planned = Some(settings.episodes).filter(|&planned| planned > budget)?;
        let schedules =
            [("alpha", settings.alpha), ("epsilon", settings.epsilon), ("temperature", settings.temperature)];
        let (reached, fitted): (Vec<String>, Vec<String>) = schedules
            .into_iter()
            .filter(|(_, schedule)| *schedule != Schedule::Average)
            .filter(|(key, _)| !flags.has(key) && why_unused(key, experiment).is_none())
            .filter_map(|(key, schedule)| {
                let [last, meant] = [budget, planned].map(|episodes| figure(schedule.at(episodes - 1)));
                let fitted = format!("--{key} {}", schedule.rescaled(planned, budget));
                (last != meant).then(|| (format!("{key} ends at {last}, not {meant}"), fitted))
            })
            .unzip();
        let agent =
            if original.agents.len() > 1 { format!("--agent {} ", output::argument(name)) } else { String::new() };
        (!reached.is_empty()).then(|| {
            format!(
                "`{name}` keeps schedules made for {} episodes, so after {}: {}.\n  To fit them, use {agent}{}",
                count(planned),
                count(budget),
                reached.join("; "),
                fitted.join(" ")
            )
        })
    });
    notes.take(MOST_NOTES).for_each(|note| output::warn(&note));
}

/// Notes each agent whose step size falls to 0 before the budget that the `flags` give is spent.
pub fn note_exhausted(flags: &Settings, experiment: &Experiment) {
    let agents = experiment.agents.iter().filter(|_| flags.has("episodes") && !flags.has("alpha"));
    let notes = agents.filter_map(|agent| match agent.settings.alpha {
        alpha @ Schedule::Linear { to: 0.0, episodes, .. } if episodes < agent.settings.episodes => Some(format!(
            "`{}` learns nothing after episode {}, where alpha reaches 0.\n  To learn to the end, give it --alpha {}",
            agent.name,
            count(episodes),
            alpha.rescaled(episodes, agent.settings.episodes)
        )),
        _ => None,
    });
    notes.take(MOST_NOTES).for_each(|note| output::warn(&note));
}
