//! What an observation costs: the best policy on it, beside what the agent has learned.

use bevy_egui::egui::Ui;

use super::{
    checks::{Checks, objective},
    parts,
};
use crate::{
    experiment::Metric,
    markov::{Best, Objective, Verdict},
    render::{Palette, agent_colour},
    sim::Request,
    ui::{chart, context::PanelContext, hooks::Level, widgets},
    words::plural,
};

/// A score within this share of the best is close to it.
const CLOSE: f64 = 0.02;

/// The best policy known for `agent`: that of the search, or its own if training has beaten that.
fn best(cx: &PanelContext, agent: usize, objective: Objective) -> Option<Best> {
    let checks = cx.state::<Checks>();
    let found = checks.agents.get(agent)?.best(objective)?.answer()?.as_ref()?;
    let learned = cx.lab().runs().nth(agent)?.curve.iter().map(|point| objective.of(&point.score));
    let value = learned.fold(found.value, f64::max);
    Some(Best { value, ..found.clone() })
}

/// A line for each agent that is not known to be Markov. Only a finished search may call it the best possible.
pub fn levels(cx: &PanelContext, metric: Metric) -> Vec<Level> {
    let Some(objective) = objective(metric) else { return Vec::new() };
    let checks = cx.state::<Checks>();
    let checks = checks.agents.iter().zip(cx.lab().runs()).enumerate();
    let levels =
        checks.filter(|(_, (check, _))| check.verdict() != Some(Verdict::Markov)).filter_map(|(agent, (_, run))| {
            let best = best(cx, agent, objective)?;
            Some(Level {
                label: match (best.is_stochastic(), best.is_proved()) {
                    (false, true) => format!("best possible for {}", run.agent.name),
                    (false, false) => format!("best found for {}", run.agent.name),
                    (true, true) => "best stochastic policy".to_owned(),
                    (true, false) => "best stochastic policy found".to_owned(),
                },
                value: best.value,
                agent: Some(agent),
            })
        });
    let mut levels: Vec<Level> = levels.collect();
    levels.dedup_by(|later, earlier| later.label == earlier.label && (later.value - earlier.value).abs() < 1e-6);
    levels
}

/// What `agent` is judged by, which follows the chart where it can, and its latest score.
fn learned(cx: &PanelContext, agent: usize) -> Option<(Objective, f64)> {
    let run = cx.lab().run(agent);
    let objective = objective(chart::metric(cx)).unwrap_or(Objective::natural(run.agent.process.finite()?));
    Some((objective, run.curve.last().map_or(0.0, |point| objective.of(&point.score))))
}

pub fn bars(ui: &mut Ui, cx: &PanelContext, agent: usize) {
    let Some((objective, learned)) = learned(cx, agent) else { return };
    let (palette, best) = (Palette::of(ui), best(cx, agent, objective));
    ui.horizontal(|ui| {
        ui.label(widgets::strong("Information or learning?", 14.0));
        ui.label(widgets::quiet(if objective == Objective::Success { "success rate" } else { "mean return" }));
    });
    let top = best.as_ref().map_or(learned, |best| best.value);
    let (low, high) = if objective == Objective::Success { (0.0, 1.0) } else { (learned.min(0.0), top.max(0.0)) };
    let mut bar = |label: &str, value: f64, colour| {
        let share = (value - low) / (high - low).max(f64::MIN_POSITIVE);
        parts::bar(ui, label, &objective.show(value).replace('-', "−"), share, colour);
    };
    if let Some(best) = &best {
        let label = match best.is_proved() {
            true => "The best possible on this observation",
            false => "The best found on this observation",
        };
        bar(label, best.value, palette.faint);
    }
    let episodes = cx.lab().run(agent).curve.last().map_or(0, |point| point.episode);
    let label = plural!(episodes, "This agent, after 1 episode", "This agent, after {n} episodes");
    bar(&label, learned, agent_colour(agent, palette));
}

pub fn reading(ui: &mut Ui, cx: &PanelContext, agent: usize) {
    let Some((objective, learned)) = learned(cx, agent) else { return };
    let check = &cx.state::<Checks>().agents[agent];
    let Some(best) = best(cx, agent, objective) else {
        let is_over = check.best(objective).is_some_and(|job| job.answer().is_some());
        ui.label(if is_over {
            "This world is too large to search for the best policy."
        } else {
            "Searching for the best policy…"
        });
        return;
    };
    let (is_trained, is_hopeless) =
        (cx.lab().run(agent).is_finished(), objective == Objective::Success && best.value == 0.0);
    let gap = best.value - learned;
    let conclusion = match (is_hopeless, best.is_proved()) {
        (true, true) if check.verdict() == Some(Verdict::Markov) => {
            "Nothing can succeed here within the limit on steps."
        }
        (true, true) => "No amount of training can help.",
        (true, false) => "No policy that succeeds was found.",
        _ if gap <= 1e-9 && best.is_proved() => "The agent has made the most of what it sees.",
        _ if gap <= 1e-9 => "No better policy than the agent's was found.",
        _ if gap <= CLOSE * best.value.abs() => "The agent is close to the best, but not there.",
        _ if is_trained => "The learner falls short: a better policy exists.",
        _ => "There is more to learn from what it sees.",
    };
    ui.horizontal_wrapped(|ui| {
        ui.label(widgets::strong(conclusion, 14.0));
        if !is_trained
            && !cx.playback().is_busy()
            && ui.button(if is_hopeless { "Try anyway" } else { "Train" }).clicked()
        {
            cx.request(Request::Train);
        }
    });
    ui.label(best.explanation());
}
