//! The live settings. Moving one trains the agents again at once, up to where they were.

use std::{any::TypeId, fmt::Display, ops::RangeInclusive, str::FromStr};

use bevy::prelude::*;
use bevy_egui::egui::{Align, ComboBox, Label, Layout, Ui, emath::Numeric};

use super::{
    context::{PanelContext, StateApp},
    cue::Cue,
    field::{Number, Slider},
    hooks::{Hooks, Section, SectionId},
    parts::Part,
    spoken, widgets,
};
use crate::{
    experiment::ControlId,
    learn::{Algorithm, Exploration, MAX_EPISODES, MAX_N_STEPS, MAX_STEPS, Schedule, Settings},
    mdp::MAX_REWARD,
    render::text,
    sim::Request,
    words::plural,
};

const MAX_TEMPERATURE: f64 = 1e6;

pub(super) fn plugin(app: &mut App) {
    app.init_scene_state::<EditedAgent>();
    let settings = Section { id: SectionId::Settings, title: "Settings", open: true, applies: |_| true, show: main };
    let algorithm =
        Section { id: SectionId::Algorithm, title: "Algorithm and schedules", open: false, show: more, ..settings };
    Hooks::of(app).sections.extend([settings, algorithm]);
}

/// The agent whose settings are being edited, or none for all of them.
#[derive(Default)]
struct EditedAgent(Option<usize>);

fn main(ui: &mut Ui, cx: &PanelContext) {
    let scene = cx.lab().scene();
    if scene.agents.len() > 1 {
        let mut whose = whose(cx);
        let mut options = vec![(None, "all agents", Cue::Control(ControlId::AllAgents))];
        options.extend((0..).zip(&scene.agents).map(|(index, it)| (Some(index), &*it.name, Cue::SettingsOf(index))));
        if widgets::segmented(ui, &mut whose, &options, Some(ui.available_width())) {
            cx.scene_state::<EditedAgent>().0 = whose;
        }
        let rates =
            |agent: usize| Some(scene.settings(agent)).map(|own| (own.alpha, own.gamma, own.epsilon, own.episodes));
        if whose.is_none() && (1..scene.agents.len()).any(|agent| rates(agent) != rates(0)) {
            ui.label(widgets::quiet(format!("They differ. Shown: {}.", scene.agents[0].name)));
        }
    }
    edit(ui, cx, |ui, settings| {
        alpha(ui, settings);
        if settings.algorithm.is_gradient() {
            ui.add(Slider::new("β  critic", &mut settings.critic_alpha, 0.0..=1.0));
        }
        gamma(ui, settings);
        match settings.exploration {
            _ if !settings.algorithm.explores() => {}
            Exploration::EpsilonGreedy => epsilon(ui, settings),
            Exploration::Softmax => {
                schedule_slider(ui, "τ  temperature", &mut settings.temperature, MAX_TEMPERATURE, true)
            }
            Exploration::Ucb => drop(ui.add(Slider::new("c  bonus", &mut settings.ucb_c, 0.0..=1e6).rail(0.0..=4.0))),
        }
        ui.add(Slider::new("episodes", &mut settings.episodes, 0..=MAX_EPISODES).rail(10..=10_000_000).logarithmic());
    });

    let mut seed = cx.lab().scene().seed;
    widgets::labelled(ui, "seed", |ui| {
        ui.add(Number::new("seed", &mut seed, 0..=u64::MAX).width(ui.available_width() - 96.0));
        if ui.button("Next seed").clicked() {
            seed = seed.wrapping_add(1);
        }
    });
    if seed != cx.lab().scene().seed {
        cx.edit(|scene| scene.seed = seed);
    }
}

/// For the simple view: the slider of each setting that the current step has changed for all agents.
pub fn simple_controls(ui: &mut Ui, cx: &PanelContext) {
    let sliders = [(Part::Alpha, alpha as fn(&mut Ui, &mut Settings)), (Part::Gamma, gamma), (Part::Epsilon, epsilon)];
    for (_, slider) in sliders.into_iter().filter(|(part, _)| cx.interface().shows(*part)) {
        edit(ui, cx, slider);
    }
}

fn alpha(ui: &mut Ui, settings: &mut Settings) {
    schedule_slider(ui, "α  step size", &mut settings.alpha, 1.0, false);
}

fn gamma(ui: &mut Ui, settings: &mut Settings) {
    ui.add(Slider::new("γ  discount", &mut settings.gamma, 0.0..=1.0));
}

fn epsilon(ui: &mut Ui, settings: &mut Settings) {
    schedule_slider(ui, "ε  exploring", &mut settings.epsilon, 1.0, true);
}

fn more(ui: &mut Ui, cx: &PanelContext) {
    edit(ui, cx, |ui, settings| {
        choice(ui, "algorithm", &mut settings.algorithm, Algorithm::ALL);
        match settings.algorithm {
            it if it.has_traces() => drop(ui.add(Slider::new("λ  traces", &mut settings.lambda, 0.0..=1.0))),
            it if it.is_n_step() => {
                drop(ui.add(Slider::new("n  steps", &mut settings.n_steps, 1..=MAX_N_STEPS).logarithmic()))
            }
            Algorithm::DynaQ => number(ui, "replays a step", &mut settings.planning_steps, 0..=1000),
            Algorithm::PrioritisedSweeping => {
                number(ui, "replays a step", &mut settings.planning_steps, 0..=1000);
                number(ui, "θ  threshold", &mut settings.threshold, 0.0..=1e6);
            }
            _ => {}
        }
        if settings.algorithm.explores() {
            choice(ui, "exploration", &mut settings.exploration, Exploration::ALL);
        }
        let initial = if settings.algorithm.predicts() { "initial V" } else { "initial Q" };
        if !settings.algorithm.is_gradient() {
            number(ui, initial, &mut settings.initial_q, -MAX_REWARD..=MAX_REWARD);
        }
        number(ui, "step limit", &mut settings.max_steps, 1..=MAX_STEPS);
        let budget = settings.episodes;
        schedule_shape(ui, "α", &mut settings.alpha, 1.0, budget);
        match settings.exploration {
            _ if !settings.algorithm.explores() => {}
            Exploration::EpsilonGreedy => schedule_shape(ui, "ε", &mut settings.epsilon, 1.0, budget),
            Exploration::Softmax => schedule_shape(ui, "τ", &mut settings.temperature, MAX_TEMPERATURE, budget),
            Exploration::Ucb => {}
        }
    });
}

/// The chosen agent, unless it has been removed. The simple view has no such choice.
fn whose(cx: &PanelContext) -> Option<usize> {
    cx.scene_state::<EditedAgent>().0.filter(|&agent| agent < cx.lab().runs().len() && !cx.interface().is_simple())
}

/// Lets `widgets` change a copy of the settings, and asks for just those that they changed.
fn edit(ui: &mut Ui, cx: &PanelContext, widgets: impl FnOnce(&mut Ui, &mut Settings)) {
    let whose = whose(cx);
    let before = cx.lab().scene().settings(whose.unwrap_or(0));
    let mut after = before;
    widgets(ui, &mut after);
    if after != before {
        let mut scene = Box::new(cx.lab().scene().clone());
        let mut changed = after.written().into_iter().zip(before.written()).filter(|(after, before)| after != before);
        match changed.try_for_each(|((key, value), _)| scene.set(whose, key, &value)) {
            Ok(()) => cx.request(Request::Edit(scene)),
            Err(fault) => cx.refuse(fault),
        }
    }
}

/// A slider for where a schedule starts or, if its `end` matters more, for where it settles. Up to `most` can be typed.
fn schedule_slider(ui: &mut Ui, label: &str, schedule: &mut Schedule, most: f64, end: bool) {
    let shown = text::setting;
    let caption = match *schedule {
        Schedule::Constant(_) | Schedule::Average => None,
        Schedule::Linear { from, to, episodes } => {
            let (from, to) = (shown(from), shown(to));
            Some(plural!(episodes, "{from} → {to} over 1 episode", "{from} → {to} over {n} episodes"))
        }
        Schedule::Decay { from, factor, floor } => {
            Some(format!("{} → {}, × {factor} an episode", shown(from), shown(floor)))
        }
    };
    let value = match schedule {
        Schedule::Average => {
            let row = widgets::labelled(ui, label, |ui| {
                ui.label("1/n");
                ui.small_button("Make constant").clicked()
            });
            *schedule = if row { Schedule::Constant(0.1) } else { Schedule::Average };
            return;
        }
        Schedule::Linear { to: value, .. } | Schedule::Decay { floor: value, .. } if end => value,
        Schedule::Constant(value) | Schedule::Linear { from: value, .. } | Schedule::Decay { from: value, .. } => value,
    };
    ui.add(Slider::new(label, value, 0.0..=most).rail(0.0..=1.0));
    if let Some(caption) = caption {
        ui.add_space(-7.0);
        ui.with_layout(Layout::top_down(Align::Max), |ui| ui.add(Label::new(widgets::quiet(caption)).truncate()));
    }
}

fn schedule_shape(ui: &mut Ui, symbol: &str, schedule: &mut Schedule, most: f64, budget: u64) {
    let (from, last) =
        if *schedule == Schedule::Average { (0.1, 0.01) } else { (schedule.at(0), schedule.at(MAX_EPISODES)) };
    let (to, half) = (if last < from { last } else { from / 10.0 }, (budget / 2).max(1));
    let factor = ((1.0 - 4.0 / half.max(8) as f64) * 1e6).floor() / 1e6;
    let shapes = [
        Schedule::Constant(from),
        Schedule::Linear { from, to, episodes: half },
        Schedule::Decay { from, factor, floor: to },
        Schedule::Average,
    ];
    let mut shape =
        shapes.iter().position(|shape| std::mem::discriminant(shape) == std::mem::discriminant(schedule)).unwrap_or(0);
    let options = [
        (0, "constant", ControlId::ConstantSchedule),
        (1, "linear", ControlId::LinearSchedule),
        (2, "decay", ControlId::DecaySchedule),
        (3, "1/n", ControlId::AverageSchedule),
    ];
    if widgets::labelled_choice(ui, &format!("{symbol} over time"), &mut shape, &options) {
        *schedule = shapes[shape];
    }
    let level = |value| Number::new(symbol, value, 0.0..=most);
    match schedule {
        Schedule::Constant(_) | Schedule::Average => {}
        Schedule::Linear { from, to, episodes } => {
            ui.horizontal_wrapped(|ui| {
                ui.add(level(from).worded(&|number| format!("from {number}")));
                ui.add(level(to).worded(&|number| format!("to {number}")));
                let last = Number::new("the last episode", episodes, 1..=MAX_EPISODES);
                ui.add(last.worded(&|number| format!("by episode {number}")));
            });
        }
        Schedule::Decay { from, factor, floor } => {
            ui.horizontal_wrapped(|ui| {
                ui.add(level(from).worded(&|number| format!("from {number}")));
                ui.add(Number::new("the factor", factor, 0.0..=1.0).worded(&|number| format!("× {number}")));
                ui.add(level(floor).worded(&|number| format!("floor {number}")));
            });
        }
    }
}

fn choice<T: Copy + PartialEq + ToString + 'static>(ui: &mut Ui, label: &str, chosen: &mut T, all: &[T]) {
    let list = ComboBox::from_id_salt(TypeId::of::<T>()).selected_text(chosen.to_string());
    let list = widgets::labelled(ui, label, |ui| {
        list.width(ui.available_width()).show_ui(ui, |ui| {
            for &option in all {
                ui.selectable_value(chosen, option, option.to_string());
            }
        })
    });
    spoken::name(&list.response, label);
}

fn number<T: Numeric + FromStr + Display>(ui: &mut Ui, label: &str, value: &mut T, range: RangeInclusive<T>) {
    widgets::labelled(ui, label, |ui| ui.add(Number::new(label, value, range).width(104.0)));
}
