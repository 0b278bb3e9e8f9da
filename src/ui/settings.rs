//! The live settings. Moving one trains the agents again at once, up to where they were.

use bevy::prelude::*;
use bevy_egui::egui::{Align, ComboBox, DragValue, Id, Label, Layout, Ui};

use super::{
    access::Access,
    hooks::{Hooks, Section},
    widgets,
};
use crate::{
    learn::{Algorithm, Exploration, MAX_EPISODES, MAX_STEPS, Schedule, Settings},
    render::text,
    sim::Request,
    words::count,
};

pub(super) fn plugin(app: &mut App) {
    let mut hooks = Hooks::of(app);
    hooks.sections.push(Section { title: "Settings", order: 60, open: true, applies: |_| true, show: main });
    hooks.sections.push(Section {
        title: "Algorithm and schedules",
        order: 70,
        open: false,
        applies: |_| true,
        show: more,
    });
}

fn main(ui: &mut Ui, world: &mut World) {
    let scene = world.lab().scene();
    if scene.agents.len() > 1 {
        let mut whose = whose(ui, world);
        let options: Vec<(Option<usize>, &str)> = [(None, "all agents")]
            .into_iter()
            .chain(scene.agents.iter().enumerate().map(|(index, agent)| (Some(index), &*agent.name)))
            .collect();
        if widgets::segmented(ui, &mut whose, &options, Some(ui.available_width())) {
            ui.data_mut(|data| data.insert_temp(Id::new(("whose settings", &world.lab().slot)), whose));
        }
        let rates =
            |agent: usize| Some(scene.settings(agent)).map(|own| (own.alpha, own.gamma, own.epsilon, own.episodes));
        if whose.is_none() && (1..scene.agents.len()).any(|agent| rates(agent) != rates(0)) {
            ui.label(widgets::quiet(format!("They differ. Shown: {}.", scene.agents[0].name)));
        }
    }
    edit(ui, world, |ui, settings| {
        schedule_slider(ui, "α  step size", &mut settings.alpha, false);
        widgets::slider(ui, "γ  discount", &mut settings.gamma, 0.0..=1.0, |slider| slider.drag_value_speed(0.001));
        match settings.exploration {
            Exploration::EpsilonGreedy => schedule_slider(ui, "ε  exploring", &mut settings.epsilon, true),
            Exploration::Softmax => schedule_slider(ui, "τ  temperature", &mut settings.temperature, true),
        }
        let mut episodes = settings.episodes as f64;
        widgets::slider(ui, "episodes", &mut episodes, 10.0..=1e7, |slider| {
            let parse = |typed: &str| typed.replace([',', '_', ' '], "").parse().ok();
            slider
                .logarithmic(true)
                .custom_formatter(|value, _| if value < 1e7 { count(value as u64) } else { format!("{value:e}") })
                .custom_parser(parse)
        });
        settings.episodes = (episodes.round() as u64).min(MAX_EPISODES);
    });

    let before = world.lab().scene().seed;
    // A drag value passes through `f64`, so it touches the seed only when it is itself changed.
    let (mut seed, mut dragged) = (before, before);
    widgets::labelled(ui, "seed", |ui| {
        if ui.add(DragValue::new(&mut dragged).speed(0.1)).changed() {
            seed = dragged;
        }
        if ui.button("Next seed").clicked() {
            seed = seed.wrapping_add(1);
        }
    });
    if seed != before {
        world.edit(|scene| scene.seed = seed);
    }
}

fn more(ui: &mut Ui, world: &mut World) {
    edit(ui, world, |ui, settings| {
        choice(ui, "algorithm", &mut settings.algorithm, Algorithm::ALL);
        match settings.algorithm {
            Algorithm::SarsaLambda => {
                drop(widgets::slider(ui, "λ  traces", &mut settings.lambda, 0.0..=1.0, |slider| slider))
            }
            Algorithm::DynaQ => {
                number(ui, "replays a step", DragValue::new(&mut settings.planning_steps).range(0..=1000))
            }
            _ => {}
        }
        choice(ui, "exploration", &mut settings.exploration, Exploration::ALL);
        number(ui, "initial Q", DragValue::new(&mut settings.initial_q).speed(0.05).range(-1e9..=1e9));
        number(ui, "step limit", DragValue::new(&mut settings.max_steps).range(1..=MAX_STEPS));
        schedule_shape(ui, "α over time", &mut settings.alpha, settings.episodes);
        match settings.exploration {
            Exploration::EpsilonGreedy => schedule_shape(ui, "ε over time", &mut settings.epsilon, settings.episodes),
            Exploration::Softmax => schedule_shape(ui, "τ over time", &mut settings.temperature, settings.episodes),
        }
    });
}

/// The agent whose settings are being edited, or none for all of them.
fn whose(ui: &Ui, world: &World) -> Option<usize> {
    let chosen = ui.data(|data| data.get_temp::<Option<usize>>(Id::new(("whose settings", &world.lab().slot))));
    chosen.flatten().filter(|&agent| agent < world.lab().runs.len())
}

/// Lets `widgets` change a copy of the settings, and asks for just those that they changed.
fn edit(ui: &mut Ui, world: &mut World, widgets: impl FnOnce(&mut Ui, &mut Settings)) {
    let whose = whose(ui, world);
    let before = world.lab().scene().settings(whose.unwrap_or(0));
    let mut after = before;
    widgets(ui, &mut after);
    if after != before {
        let mut scene = Box::new(world.lab().scene().clone());
        let mut changed = after.written().into_iter().zip(before.written()).filter(|(after, before)| after != before);
        match changed.try_for_each(|((key, value), _)| scene.set(whose, key, &value)) {
            Ok(()) => world.request(Request::Edit(scene)),
            Err(fault) => world.notices().fail(fault),
        }
    }
}

/// A slider for where a schedule starts or, if its `end` matters more, for where it settles.
fn schedule_slider(ui: &mut Ui, label: &str, schedule: &mut Schedule, end: bool) {
    let shown = |value: f64| text::number(value, 4);
    let caption = match *schedule {
        Schedule::Constant(_) => None,
        Schedule::Linear { from, to, episodes } => {
            Some(format!("{} → {} over {} episodes", shown(from), shown(to), count(episodes)))
        }
        Schedule::Decay { from, factor, floor } => {
            Some(format!("{} → {}, × {factor} an episode", shown(from), shown(floor)))
        }
    };
    let value = match schedule {
        Schedule::Linear { to: value, .. } | Schedule::Decay { floor: value, .. } if end => value,
        Schedule::Constant(value) | Schedule::Linear { from: value, .. } | Schedule::Decay { from: value, .. } => value,
    };
    widgets::slider(ui, label, value, 0.0..=1.0, |slider| slider.drag_value_speed(0.002));
    if let Some(caption) = caption {
        ui.add_space(-7.0);
        ui.with_layout(Layout::top_down(Align::Max), |ui| ui.add(Label::new(widgets::quiet(caption)).truncate()));
    }
}

fn schedule_shape(ui: &mut Ui, label: &str, schedule: &mut Schedule, budget: u64) {
    let (from, last) = (schedule.at(0), schedule.at(MAX_EPISODES));
    let (to, half) = (if last < from { last } else { from / 10.0 }, (budget / 2).max(1));
    let factor = ((1.0 - 4.0 / half.max(8) as f64) * 1e6).floor() / 1e6;
    let shapes = [
        Schedule::Constant(from),
        Schedule::Linear { from, to, episodes: half },
        Schedule::Decay { from, factor, floor: to },
    ];
    let mut shape =
        shapes.iter().position(|shape| std::mem::discriminant(shape) == std::mem::discriminant(schedule)).unwrap_or(0);
    if widgets::labelled(ui, label, |ui| {
        widgets::segmented(ui, &mut shape, &[(0, "constant"), (1, "linear"), (2, "decay")], None)
    }) {
        *schedule = shapes[shape];
    }
    let share = |value| DragValue::new(value).speed(0.002).range(0.0..=1.0).clamp_existing_to_range(false);
    ui.horizontal_wrapped(|ui| match schedule {
        Schedule::Constant(_) => ui.add_space(-24.0),
        Schedule::Linear { from, to, episodes } => {
            ui.add(share(from).prefix("from "));
            ui.add(share(to).prefix("to "));
            ui.add(DragValue::new(episodes).range(1..=MAX_EPISODES).speed(budget as f64 / 300.0).prefix("by episode "));
        }
        Schedule::Decay { from, factor, floor } => {
            ui.add(share(from).prefix("from "));
            ui.add(share(factor).speed(1e-5).prefix("× "));
            ui.add(share(floor).prefix("floor "));
        }
    });
}

fn choice<T: Copy + PartialEq + ToString>(ui: &mut Ui, label: &str, chosen: &mut T, all: &[T]) {
    widgets::labelled(ui, label, |ui| {
        ComboBox::from_id_salt(label).width(ui.available_width()).selected_text(chosen.to_string()).show_ui(ui, |ui| {
            for &option in all {
                ui.selectable_value(chosen, option, option.to_string());
            }
        })
    });
}

fn number(ui: &mut Ui, label: &str, value: DragValue) {
    widgets::labelled(ui, label, |ui| ui.add(value));
}
