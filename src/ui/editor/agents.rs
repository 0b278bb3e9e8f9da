//! The observation editor: which agents there are, and what each of them sees.

use bevy::prelude::*;
use bevy_egui::egui::{Button, Frame, RichText, Stroke, Ui, vec2};

use super::cuts;
use crate::{
    experiment::{AgentSpec, Scene},
    mdp::{MAX_FRAMES, NOISE_VALUES, Observer},
    render::{Palette, agent_colour},
    sim::MAX_PANES,
    ui::{
        context::PanelContext,
        field,
        hooks::{Hooks, Section, SectionId},
        spoken, widgets,
    },
    words::plural,
};

pub(super) fn plugin(app: &mut App) {
    let section = Section { id: SectionId::Agents, title: "What the agents see", open: true, applies: |_| true, show };
    Hooks::of(app).sections.push(section);
}

fn show(ui: &mut Ui, cx: &PanelContext) {
    let (palette, agents) = (Palette::of(ui), cx.lab().runs().len());
    for index in 0..agents {
        ui.push_id((cx.lab().entity, index), |ui| {
            Frame::new().stroke((1.0, palette.line)).corner_radius(9).inner_margin(8).show(ui, |ui| {
                ui.set_width(ui.available_width());
                title(ui, cx, index);
                features(ui, cx, index);
                frames(ui, cx, index);
                cuts::show(ui, cx, index);
                table_size(ui, cx, index);
            });
        });
    }
    let button = ui.add_enabled(agents < MAX_PANES, Button::new("+ Add an agent"));
    let button = button.on_hover_text("A copy of the last one, to change and compare");
    if button.on_disabled_hover_text(format!("The window shows up to {MAX_PANES} agents")).clicked() {
        cx.edit(|scene| add(scene, AgentSpec { name: "agent".to_owned(), ..scene.agents[agents - 1].clone() }));
    }
}

/// Adds `agent`, with a number after its name if that is taken.
pub fn add(scene: &mut Scene, mut agent: AgentSpec) {
    let stem = agent.name.clone();
    for number in 2.. {
        if scene.agent(&agent.name).is_err() {
            break;
        }
        agent.name = format!("{stem} {number}");
    }
    scene.agents.push(agent);
}

/// Renames an agent, in the lesson too, whose results are filled in by name.
fn rename(scene: &mut Scene, index: usize, name: &str) {
    let old = std::mem::replace(&mut scene.agents[index].name, name.to_owned());
    scene.lesson.rename_agent(&old, name);
}

fn title(ui: &mut Ui, cx: &PanelContext, index: usize) {
    let (agents, colour) = (&cx.lab().scene().agents, agent_colour(index, Palette::of(ui)));
    ui.horizontal(|ui| {
        widgets::dot(ui, colour);
        let mut name = agents[index].name.clone();
        if field::name(ui, &mut name, ui.available_width() - 32.0, colour).on_hover_text("Its name").changed() {
            cx.edit(|scene| rename(scene, index, &name));
        }

        ui.spacing_mut().button_padding.x = 8.0;
        let remove = ui.add_enabled(agents.len() > 1, Button::new("×").frame_when_inactive(false));
        spoken::name(&remove, &format!("Remove {name}"));
        if remove.on_hover_text("Remove this agent").on_disabled_hover_text("A scene needs an agent").clicked() {
            cx.edit(|scene| drop(scene.agents.remove(index)));
        }
    });
}

fn features(ui: &mut Ui, cx: &PanelContext, index: usize) {
    let (experiment, palette) = (&cx.lab().experiment, Palette::of(ui));
    let (description, colour) = (&experiment.world.description, agent_colour(index, palette));
    let seen = experiment.agents[index].process.observer().names(description);
    // A feature with one value, such as the key on a map without one, tells nothing.
    let own = description.features.iter().filter(|feature| feature.labels.len() > 1 || seen.contains(&feature.name));
    let own = own.filter(|feature| !feature.hidden);
    let own = own.map(|feature| match experiment.world.model() {
        Some(_) => (feature.name.as_str(), plural!(feature.labels.len(), "1 value", "{n} values")),
        None => (feature.name.as_str(), "A real number".to_owned()),
    });
    let noise = format!("A die with {NOISE_VALUES} sides, thrown each step. It means nothing, and only slows learning");
    let noise = description.feature(Observer::NOISE).is_err().then_some((Observer::NOISE, noise));

    ui.horizontal_wrapped(|ui| {
        (ui.spacing_mut().item_spacing, ui.spacing_mut().button_padding.x) = (vec2(4.0, 4.0), 8.0);
        for (name, hint) in own.chain(noise) {
            let ticked = seen.iter().any(|seen| seen == name);
            let (sign, ink, fill) =
                if ticked { ("✓", palette.ink, palette.wash(colour)) } else { ("+", palette.faint, palette.card) };
            let label = format!("{sign} {}", name.chars().take(24).collect::<String>());
            let chip = Button::new(RichText::new(label).size(12.5).color(ink)).fill(fill).corner_radius(12);
            let chip = chip.stroke(Stroke::new(1.0, if ticked { colour } else { palette.line }));
            if ui.add(chip).on_hover_text(hint).clicked() {
                let others = seen.iter().filter(|seen| *seen != name).cloned();
                let names = others.chain((!ticked).then(|| name.to_owned())).collect();
                cx.edit(|scene| scene.agents[index].observe = Some(names));
            }
        }
        if let Some(memory) = &experiment.agents[index].process.observer().memory {
            let chip = Button::new(RichText::new("✓ memory").size(12.5).color(palette.ink)).fill(palette.wash(colour));
            let chip = chip.corner_radius(12).stroke(Stroke::new(1.0, colour));
            if ui.add(chip).on_hover_text(memory.summary()).clicked() {
                cx.edit(|scene| scene.agents[index].memory = None);
            }
        }
    });
}

fn frames(ui: &mut Ui, cx: &PanelContext, index: usize) {
    let mut frames = cx.lab().scene().agents[index].frames;
    if field::stepper(ui, "last frames", &mut frames, 1..=MAX_FRAMES) {
        cx.edit(|scene| scene.agents[index].frames = frames);
    }
}

fn table_size(ui: &mut Ui, cx: &PanelContext, index: usize) {
    let experiment = &cx.lab().experiment;
    let process = &experiment.agents[index].process;
    let rows = plural!(process.rows(), "1 row", "{n} rows");
    let actions = plural!(experiment.world.description.actions.len(), "1 action", "{n} actions");
    let grid = cuts::size(process).map_or_else(String::new, |size| format!("\n{size}"));

    let hint = if process.tiled().is_some() {
        "A row of weights for each tile"
    } else {
        "A row for each observation that can occur"
    };
    ui.label(widgets::quiet(format!("Table: {rows} × {actions}{grid}"))).on_hover_text(hint);
}
