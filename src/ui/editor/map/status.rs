//! Whether the goal can be reached, and the one-click way from a painted map to an experiment.

use bevy_egui::egui::{Button, Ui};

use super::{EditedMap, budget};
use crate::{
    experiment::AgentSpec,
    learn::Settings,
    render::Palette,
    sim::MAX_PANES,
    ui::{context::PanelContext, editor::agents, transport, widgets},
    words::{count, plural},
    worlds::grid::{Tile, draft::Obstacle},
};

pub fn show(ui: &mut Ui, cx: &PanelContext, map: &EditedMap) {
    let (palette, survey, lab) = (Palette::of(ui), &map.survey, cx.lab());
    let headline = |ui: &mut Ui, words: &str, colour| ui.label(widgets::strong(words, 14.5).color(colour));
    let (Some(steps), scene) = (survey.steps(), lab.scene()) else {
        let obstacle = survey.route.as_ref().err().unwrap_or(&Obstacle::CutOff);
        if *obstacle == Obstacle::NoGoal && !map.committed.pieces().effects.is_empty() {
            headline(ui, "✓ There is no goal: the agent earns what it can", palette.good);
            ui.label(widgets::quiet("An episode runs until the step limit, unless something ends it."));
            if ui.add(widgets::accent_button(ui, "Train on this map →")).clicked() {
                train(cx);
            }
            return;
        }
        let words =
            if *obstacle == Obstacle::NoGoal { "✗ There is no goal yet" } else { "✗ The goal cannot be reached" };
        headline(ui, words, palette.bad);
        ui.label(obstacle.to_string());
        if *obstacle != Obstacle::NoGoal {
            ui.label(widgets::quiet("The tinted cells are as far as an agent gets."));
        }
        return;
    };

    let settings: Vec<Settings> = (0..scene.agents.len()).map(|index| scene.settings(index)).collect();
    let limit = settings.iter().map(|settings| settings.max_steps).min().unwrap_or(0);
    let most = count(limit.into());
    let words = match (steps > limit, map.committed.slip.total() > 0.0 || map.committed.gusts > 0.0) {
        // The limit is at least 1, so a route beyond it has several steps.
        (true, true) => format!("✗ The goal takes {} steps at best, but the step limit is {most}", count(steps.into())),
        (true, false) => format!("✗ The goal takes {} steps, but the step limit is {most}", count(steps.into())),
        (false, true) => plural!(
            steps,
            "✓ The goal can be reached, in 1 step at best",
            "✓ The goal can be reached, in {n} steps at best"
        ),
        (false, false) => {
            plural!(steps, "✓ The goal can be reached, in 1 step", "✓ The goal can be reached, in {n} steps")
        }
    };
    headline(ui, &words, if steps > limit { palette.bad } else { palette.good });
    // The settings that a scene came with were chosen for its world.
    let is_edited = scene.world != lab.original.world;
    let raises = settings
        .iter()
        .map(|own| budget::in_words(own, &budget::raised(own, survey)))
        .find(|raises| !raises.is_empty());
    let raises = raises.filter(|_| is_edited || steps > limit);
    let advice = raises.as_ref().map(|raises| format!("\nFor a map this large, try this: {}.", raises.join(", ")));
    ui.label(widgets::quiet(format!("{}{}", route_remark(map), advice.unwrap_or_default())));

    let missing_agent = missing_agent(cx);
    ui.horizontal_wrapped(|ui| {
        let button = |ui: &mut Ui, label: &str, leads: bool| {
            ui.add(if leads { widgets::accent_button(ui, label) } else { Button::new(label) }).clicked()
        };
        if raises.is_some() && button(ui, if steps > limit { "Raise the limit" } else { "Raise the settings" }, true) {
            cx.edit(|scene| budget::raise(scene, survey));
        }
        if let Some((label, agent)) = missing_agent
            && button(ui, label, false)
        {
            cx.edit(|scene| agents::add(scene, agent));
        }
        if steps <= limit && button(ui, "Train on this map →", raises.is_none()) {
            train(cx);
        }
    });
}

fn train(cx: &PanelContext) {
    transport::train(cx);
    cx.show_tab(None);
}

/// Says whether the position alone is enough to follow the route. It is not if the route passes a cell twice.
fn route_remark(map: &EditedMap) -> &'static str {
    match (map.survey.turns_back(), map.committed.count(Tile::Key) > 0 || map.committed.checkpoints() > 0) {
        (true, _) => "The route leaves one cell in two ways, so position alone is not enough to follow it.",
        (false, true) => "The route passes no cell twice, so position alone is enough to follow it.",
        (false, false) => "The line shows a shortest route.",
    }
}

/// If the position is not the whole state, an agent to add so that seeing only it can be compared with seeing all.
fn missing_agent(cx: &PanelContext) -> Option<(&'static str, AgentSpec)> {
    let (experiment, position) = (&cx.lab().experiment, "position");
    let (description, first) = (&experiment.world.description, experiment.scene.agents.first()?);
    let (whole, alone) = (description.varying_features(), [description.feature(position).ok()?]);
    let lacks =
        |features: &[usize]| experiment.agents.iter().all(|agent| agent.process.observer().features != features);
    let like_the_first =
        |name: &str, observe| AgentSpec { name: name.to_owned(), observe, frames: 1, memory: None, ..first.clone() };
    if whole == alone || experiment.agents.len() == MAX_PANES {
        None
    } else if lacks(&alone) {
        Some(("+ An agent that sees only its position", like_the_first(position, Some(vec![position.to_owned()]))))
    } else {
        lacks(&whole).then(|| ("+ An agent that sees everything", like_the_first("everything", None)))
    }
}
