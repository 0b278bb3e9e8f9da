//! The three Markov experiments side by side: what was missing, what that changed, and what it cost.

use std::sync::Arc;

use bevy::prelude::*;
use bevy_egui::egui::{self, Ui};

use super::{parts, subject};
use crate::{
    experiment::{
        Experiment,
        questions::{BestPolicy, CheckModel, MeanSuccess, SceneAgent},
    },
    files::builtin,
    learn::QTable,
    markov::{Best, Frames, Objective, Repairs, Report},
    mdp::State,
    render::{Palette, Pane, Views, agent_colour},
    sim::Background,
    ui::{
        context::PanelContext,
        lesson,
        widgets::{self, GAP},
    },
    words::percent,
};

/// Each experiment's scene, and what its first agent misses.
const SCENES: [(&str, &str); 3] = [
    ("pong", "Dynamics: how the ball is moving"),
    ("key-door", "Memory: whether the key was taken"),
    ("checkpoints", "Reward context: which checkpoint is next"),
];
const SEEDS: u64 = 30;

/// The built-in experiments, measured once the summary is first shown.
#[derive(Default)]
pub struct Experiments(Vec<Column>);

struct Column {
    experiment: Experiment,
    table: QTable,
    report: Background<Arc<Report>>,
    /// Each agent's mean success rate.
    results: Background<Vec<f64>>,
    best: Background<Option<Best>>,
}

impl Column {
    fn new(name: &str) -> Option<Self> {
        let experiment = builtin::find(name)?.experiment();
        let first = || SceneAgent::new(&experiment, 0);
        Some(Self {
            table: experiment.agents[0].process.table(0.0),
            report: Background::ask(CheckModel(first())),
            results: Background::ask(MeanSuccess { experiment: experiment.clone(), seeds: SEEDS }),
            best: Background::ask(BestPolicy(first(), Objective::Success)),
            experiment,
        })
    }
}

pub fn applies(cx: &PanelContext) -> bool {
    SCENES.iter().any(|scene| scene.0 == cx.lab().slot)
}

pub fn show(ui: &mut Ui, cx: &PanelContext, room: egui::Vec2) {
    let columns = &mut cx.state_mut::<Experiments>().0;
    if columns.is_empty() {
        columns.extend(SCENES.iter().filter_map(|scene| Column::new(scene.0)));
    }
    if !(columns.iter_mut().all(|it| it.report.poll() && it.results.poll())
        && columns.iter_mut().all(|it| it.best.poll()))
    {
        ui.ctx().request_repaint();
    }

    ui.spacing_mut().item_spacing.y = GAP;
    let (columns, mut opened) = (&*columns, None);
    let picture = if parts::is_narrow(ui) {
        150.0
    } else {
        (room.y - if room.x < 900.0 { 440.0 } else { 395.0 }).clamp(110.0, 260.0)
    };
    widgets::sheet(ui, |ui| {
        ui.label(widgets::strong("Three ways to leave something out", 17.0));
        ui.label("In each pair the world, the algorithm and the budget are the same. Only the observation differs.");
        ui.add_space(4.0);
        parts::columns(ui, columns.len(), |ui, index| {
            if column(ui, cx, &columns[index], SCENES[index], picture) {
                opened = Some(SCENES[index].0);
            }
        });
        ui.add_space(2.0);
        ui.label(widgets::quiet(format!(
            "Computed just now from the built-in scenes: Q-learning's greedy success rate after the whole budget, as a mean of {SEEDS} seeds."
        )));
    });
    if let Some(builtin) = opened.and_then(builtin::find) {
        lesson::open_builtin(cx, builtin);
        subject::open_scene(cx);
    }
}

/// Says whether its scene was asked for.
fn column(ui: &mut Ui, cx: &PanelContext, column: &Column, (_, missing): (&str, &str), picture: f32) -> bool {
    let (experiment, palette) = (&column.experiment, Palette::of(ui));
    let title = ui.horizontal(|ui| {
        ui.label(widgets::strong(experiment.scene.heading(), 15.0));
        ui.with_layout(egui::Layout::right_to_left(egui::Align::Center), |ui| ui.button("Evidence →").clicked()).inner
    });
    let (room, report) = (widgets::strip(ui, picture), column.report.answer());
    if let Some(state) = report.and_then(|report| report.witnesses.first()?.histories[0].states().last()) {
        let mut pane = Pane::still(cx, 0, State::Finite(state), palette);
        pane.experiment = experiment;
        pane.show_table(&experiment.agents[0].process, &column.table);
        cx.resource::<Views>().draw(ui, room, &pane);
    }

    // Two lines each, so that the columns stay level.
    let fact = |ui: &mut Ui, heading: &str, words: String| {
        ui.vertical(|ui| {
            ui.set_min_height(if ui.available_width() < 270.0 { 54.0 } else { 38.0 });
            ui.spacing_mut().item_spacing.y = 1.0;
            ui.label(widgets::quiet(heading));
            ui.label(words);
        });
    };
    fact(ui, "What is missing", missing.to_owned());
    fact(ui, "What history then predicts", report.map_or(String::new(), |report| report.affects.label().to_owned()));
    let repairs = report.and_then(|report| report.repairs.as_ref()).map(|repairs| {
        let added = repairs.features.iter().map(|added| Repairs::addition(added, &experiment.world.description));
        let frames = match repairs.frames {
            Frames::Enough(frames) => format!("Or stack {frames} frames"),
            _ => "Frames do not help".to_owned(),
        };
        Vec::from_iter(added.chain([frames])).join(" · ")
    });
    fact(ui, "The repair", repairs.unwrap_or_default());

    ui.label(widgets::quiet("Success rate"));
    let mut bar = |label: &str, value: Option<f64>, colour| {
        parts::bar(ui, label, &value.map_or("…".to_owned(), percent), value.unwrap_or(0.0), colour);
    };
    let (results, best) = (column.results.answer(), column.best.answer().and_then(|best| best.as_ref()));
    let result = |agent: usize| results.and_then(|results| results.get(agent).copied());
    bar("Without it, learned", result(0), agent_colour(0, palette));
    let label = match best.map(Best::is_proved) {
        None => "Without it, searching",
        Some(true) => "Without it, best possible",
        Some(false) => "Without it, best found",
    };
    bar(label, best.map(|best| best.value), palette.faint);
    bar("With it, learned", result(1), agent_colour(1, palette));
    title.inner
}
