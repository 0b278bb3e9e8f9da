//! The Study tab: curves as a mean over seeds, with earlier settings pinned beside them.

mod agent_runs;
mod batch;
mod export;
mod results;
mod state;
mod table;

use bevy::prelude::*;
use bevy_egui::egui::{self, Button, Label, Ui};

use super::{
    chart::{self, Along, Curve},
    context::{PanelContext, StateApp},
    field::Number,
    hooks::{Hooks, Tab},
    optimum,
    widgets::{self, GAP},
};
use crate::{
    experiment::{Axis, Metric, Plot, Summary, TabId},
    files::chart::MAX_CURVES,
    render::{Palette, agent_colour},
    words::{count, plural},
};
use agent_runs::AgentRuns;
use batch::Batch;
pub use results::{across, bands, mean, mean_optimum};
use state::{MOST_SEEDS, Study, Sweep};

pub(super) fn plugin(app: &mut App) {
    app.init_scene_state::<Study>().add_systems(Update, abandon);
    Hooks::of(app).tabs.push(Tab { id: TabId::Study, name: "Study", takes_over: false, applies: |_| true, show });
    Hooks::of(app).losses.push(pins);
}

/// Whether the study of the scene as it is now is still running, and its finished runs. Nothing, if none was begun.
#[cfg(target_arch = "wasm32")]
pub fn studied(cx: &PanelContext) -> Option<(bool, Vec<crate::experiment::RunResult>)> {
    let study = cx.scene_state::<Study>();
    let batch = study.batch.as_ref().filter(|batch| batch.revision == cx.lab().revision())?;
    Some((batch.is_running(), batch.agents.iter().flat_map(|entry| entry.summary.runs.clone()).collect()))
}

fn pins(cx: &PanelContext) -> Vec<String> {
    let pinned = cx.labs().filter(|lab| !cx.state_of::<Study>(lab.entity).pinned.is_empty());
    pinned.map(|lab| format!("You would lose the pinned curves of {}.", lab.slot)).collect()
}

/// Stops the runs of a scene that was edited or is no longer the current one, to free the cores.
fn abandon(cx: PanelContext) {
    for lab in cx.labs() {
        let Study { batch, sweeps, .. } = &mut *cx.state_of::<Study>(lab.entity);
        let batches = batch.iter_mut().chain(sweeps.iter_mut().map(|sweep| &mut sweep.batch));
        batches.filter(|batch| batch.revision != cx.lab().revision()).for_each(Batch::stop);
    }
}

fn show(ui: &mut Ui, cx: &PanelContext, room: egui::Vec2) {
    let mut study = cx.scene_state::<Study>();
    if let Some(axis) = chart::plot(cx).axis()
        && let Ok(sweep) = study.follow_across(&cx.lab(), &axis)
    {
        return show_across(ui, cx, room, &axis, sweep);
    }
    let (batch, pinned) = study.follow(&cx.lab());
    batch.poll_once(ui.ctx());
    for entry in &mut batch.agents {
        entry.summary.optimum = optimum::of(cx, entry.agent()).or(entry.summary.optimum);
    }
    let is_current = |pin: &AgentRuns, batch: &Batch| batch.agents.iter().any(|entry| pin.is_same(entry));
    // The pins that are on show come first.
    pinned.sort_by_cached_key(|pin| is_current(pin, batch));
    let shown = pinned.partition_point(|pin| !is_current(pin, batch));
    agent_runs::name(&mut Vec::from_iter(batch.agents.iter_mut().chain(&mut pinned[..shown])));
    for pin in pinned[..shown].iter_mut().filter(|pin| pin.summary.runs.len() != batch.seeds as usize) {
        let name = &pin.summary.agent;
        pin.summary.agent = plural!(pin.summary.runs.len(), "{name}, 1 seed", "{name}, {n} seeds").into();
    }
    let all: Vec<&AgentRuns> = batch.agents.iter().chain(&pinned[..shown]).collect();
    let summaries: Vec<&Summary> = all.iter().map(|entry| &entry.summary).collect();

    ui.spacing_mut().item_spacing.y = GAP;
    let top = ui.cursor().top();
    let toolbar = ui.horizontal_wrapped(|ui| {
        let metric = choices(ui, cx, batch);
        let (pin, clear) = pin_buttons(ui, batch, shown, pinned.len());
        let has_results = !batch.is_running() && summaries.iter().any(|summary| !summary.runs.is_empty());
        ui.add_enabled_ui(has_results, |ui| export::menu(ui, cx, metric, &all, batch.agents.len(), None));
        if shown == 0 && has_results {
            let hint = if pinned.is_empty() { "Pin, then change a setting to compare" } else { "Now change a setting" };
            ui.add(Label::new(widgets::quiet(hint)).extend());
        }
        (metric, pin, clear)
    });
    let (metric, pin, clear) = toolbar.inner;

    let table_height = table::height(summaries.len());
    let rect = widgets::strip(ui, (room.y - (ui.cursor().top() - top) - table_height - GAP).min(room.x).max(240.0));
    let switch = widgets::card(ui, rect, |ui| {
        let title = format!("{}, by episode", cx.lab().scene().metric_title(metric));
        let switch = ui.horizontal_wrapped(|ui| heading(ui, title, batch)).inner;
        plot(ui, cx, metric, &all, batch.agents.len());
        switch
    });
    let rect = widgets::strip(ui, table_height);
    widgets::card(ui, rect, |ui| table::show(ui, &summaries, cx.lab().experiment.world.description.words.is_some()));

    if pin {
        pinned.truncate(shown);
        pinned.extend(batch.agents.iter().cloned());
    }
    if clear {
        pinned.clear();
    }
    if switch {
        batch.stop_or_go_on();
    }
}

/// The tab while its chart runs across a setting.
fn show_across(ui: &mut Ui, cx: &PanelContext, room: egui::Vec2, axis: &Axis, sweep: &mut Sweep) {
    sweep.batch.poll_once(ui.ctx());
    ui.spacing_mut().item_spacing.y = GAP;
    let (top, batch) = (ui.cursor().top(), &sweep.batch);
    let toolbar = ui.horizontal_wrapped(|ui| {
        let (metric, all) = (choices(ui, cx, batch), Vec::from_iter(&batch.agents));
        ui.add_enabled_ui(!batch.is_running(), |ui| export::menu(ui, cx, metric, &all, all.len(), Some(&axis.key)));
        metric
    });
    let (metric, lines) = (toolbar.inner, sweep.lines(toolbar.inner));
    let rect = widgets::strip(ui, (room.y - (ui.cursor().top() - top)).min(room.x).max(280.0));
    widgets::card(ui, rect, |ui| {
        let title = format!("{}, over all episodes, across {}", cx.lab().scene().metric_title(metric), axis.key);
        if ui.horizontal_wrapped(|ui| heading(ui, title, &sweep.batch)).inner {
            sweep.batch.stop_or_go_on();
        }
        ui.horizontal_wrapped(|ui| {
            for (index, (name, _)) in lines.lines.iter().enumerate() {
                ui.add(Label::new(widgets::strong(name, 13.5).color(agent_colour(index, Palette::of(ui)))).extend());
            }
        });
        chart::show_across(ui, cx, metric, lines);
    });
}

/// The choices of metric, plot and seeds. Gives the metric.
fn choices(ui: &mut Ui, cx: &PanelContext, batch: &Batch) -> Metric {
    let (metric, mut seeds) = (chart::choose_metric(ui, cx), batch.seeds);
    chart::choose_plot(ui, cx, &[(Plot::Seeds, "By episode")]);
    let field = Number::new("the number of seeds", &mut seeds, 2..=MOST_SEEDS);
    if ui.add(field.worded(&|number| format!("{number} seeds"))).changed() {
        cx.edit(|scene| scene.seeds = seeds);
    }
    metric
}

/// Says whether Pin and Clear were pressed. Of all `pins`, so many are `shown` beside the present curves.
fn pin_buttons(ui: &mut Ui, batch: &Batch, shown: usize, pins: usize) -> (bool, bool) {
    let (agents, (finished, runs)) = (batch.agents.len(), batch.runs());
    let obstacle = if pins - shown == agents {
        Some("These curves are pinned".to_owned())
    } else if shown + 2 * agents > MAX_CURVES {
        Some(format!("A chart holds up to {MAX_CURVES} curves"))
    } else {
        (finished < runs).then(|| "The runs have not finished".to_owned())
    };
    let pin = ui.add_enabled(obstacle.is_none(), Button::new("Pin"));
    let pin = pin.on_hover_text("Keep these curves, then change a setting");
    let pin = pin.on_disabled_hover_text(obstacle.unwrap_or_default()).clicked();
    (pin, ui.add_enabled(pins > 0, Button::new("Clear pins")).clicked())
}

/// What the chart shows, and how far its runs have come. Says whether they are to stop or go on.
fn heading(ui: &mut Ui, title: String, batch: &Batch) -> bool {
    ui.label(widgets::strong(title, 14.0));
    let (finished, runs) = batch.runs();
    if finished == runs {
        ui.label(widgets::quiet(format!("mean of {} seeds, with its 95% confidence band", count(batch.seeds.into()))));
        return false;
    }
    // The button stands before the words, which change length, so that it keeps its place.
    let pressed = ui.small_button(if batch.is_running() { "Stop" } else { "Go on" }).clicked();
    let progress = batch.progress();
    if let Some((share, _)) = progress {
        widgets::progress_bar(ui, egui::vec2(90.0, 6.0), share);
    }
    let finished = count(finished as u64);
    let mut parts = vec![plural!(runs, "{finished} of 1 run", "{finished} of {n} runs")];
    parts.extend(progress.and_then(|(_, seconds)| seconds).map(time_left));
    ui.label(widgets::quiet(parts.join(", ")));
    pressed
}

fn time_left(seconds: f64) -> String {
    match seconds {
        ..90.0 => plural!(seconds.ceil() as u64, "about 1 second left", "about {n} seconds left"),
        ..5400.0 => format!("about {} minutes left", (seconds / 60.0).round()),
        _ => format!("about {} hours left", count((seconds / 3600.0).round() as u64)),
    }
}

/// The first so many of `all` are `live`, and the rest pinned.
fn plot(ui: &mut Ui, cx: &PanelContext, metric: Metric, all: &[&AgentRuns], live: usize) {
    let curves = all.iter().enumerate().map(|(index, entry)| Curve {
        name: entry.summary.agent.to_string(),
        colour: agent_colour(index, Palette::of(ui)),
        band: entry.band(metric),
        dashed: index >= live,
    });
    let curves = Vec::from_iter(curves);
    let last = all.iter().map(|it| it.agent().settings.episodes).max().unwrap_or(0);
    chart::show(ui, cx, metric, Along::Episodes { last, reached: None, best: all[0].summary.mean_optimum() }, &curves);
}
