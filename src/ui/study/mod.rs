//! The Study tab: curves as a mean over seeds, with earlier settings pinned beside them.

mod batch;
mod table;

use std::collections::HashMap;

use bevy::prelude::*;
use bevy_egui::egui::{self, Button, DragValue, Ui};

use super::{
    access::Access,
    chart::{self, Curve},
    documents,
    hooks::{Hooks, Tab},
    widgets::{self, GAP},
};
use crate::{
    experiment::{Metric, Summary},
    files::{self, study::Series},
    render::{Palette, agent_colour},
};
use batch::{Batch, Finding};

const DEFAULT_SEEDS: u32 = 30;
/// Beyond this many episodes a seed, a study starts with few seeds, so that it still answers in a second or two.
const LONG_BUDGET: u64 = 100_000;
const FEW_SEEDS: u32 = 5;
const MOST_SEEDS: u32 = 1000;

pub(super) fn plugin(app: &mut App) {
    app.init_resource::<Studies>().add_systems(Update, abandon);
    Hooks::of(app).tabs.push(Tab { name: "Study", order: 10, takes_over: false, applies: |_| true, show });
}

#[derive(Resource, Default)]
struct Studies {
    /// The runs of the scene as it is now.
    batch: Option<Batch>,
    /// For each scene, the findings that were pinned.
    pinned: HashMap<String, Vec<Finding>>,
}

/// Runs of a scene that has changed are of no use, and would only take the cores.
fn abandon(mut studies: ResMut<Studies>, lab: Res<crate::sim::Lab>) {
    studies.batch.take_if(|batch| batch.generation != lab.generation);
}

fn show(ui: &mut Ui, world: &mut World, room: egui::Vec2) {
    world.resource_scope(|world, studies: Mut<Studies>| {
        let (Studies { batch, pinned }, lab) = (studies.into_inner(), world.lab());
        let seeds = match lab.scene().seeds {
            1 if lab.runs.iter().map(|run| run.agent.settings.episodes).sum::<u64>() > LONG_BUDGET => FEW_SEEDS,
            1 => DEFAULT_SEEDS,
            chosen => chosen.min(MOST_SEEDS),
        };
        let batch = batch.get_or_insert_with(|| Batch::start(lab, seeds));
        let (current, share) = batch.poll();
        if share < 1.0 {
            ui.ctx().request_repaint();
        }
        let pinned = pinned.entry(lab.slot.clone()).or_default();
        let fresh: Vec<Finding> =
            current.iter().filter(|finding| !pinned.iter().any(|pin| pin.is_same(finding))).cloned().collect();
        let all: Vec<&Finding> = current
            .iter()
            .chain(pinned.iter().filter(|pin| !current.iter().any(|finding| pin.is_same(finding))))
            .collect();
        let summaries = batch::labelled(&all);

        ui.spacing_mut().item_spacing.y = GAP;
        let top = ui.cursor().top();
        let (metric, pin, clear) = ui
            .horizontal_wrapped(|ui| {
                let metric = chart::choose_metric(ui, world);
                let mut wanted = seeds;
                if ui.add(DragValue::new(&mut wanted).range(2..=MOST_SEEDS).speed(0.2).suffix(" seeds")).changed() {
                    world.edit(|scene| scene.seeds = wanted);
                }
                let has_room = pinned.len() + 2 * fresh.len() <= files::chart::MAX_CURVES;
                let pin = ui.add_enabled(share >= 1.0 && !fresh.is_empty() && has_room, Button::new("Pin"));
                let pin = pin.on_hover_text("Keep these curves, then change a setting to compare").clicked();
                let clear = ui.add_enabled(!pinned.is_empty(), Button::new("Clear pins")).clicked();
                ui.add_enabled_ui(share >= 1.0, |ui| export(ui, world, metric, &all, &summaries));
                (metric, pin, clear)
            })
            .inner;

        let table_height = table::height(summaries.len());
        let rect = widgets::strip(ui, (room.y - (ui.cursor().top() - top) - table_height - GAP).min(room.x).max(240.0));
        widgets::card(ui, rect, |ui| plot(ui, world, metric, &summaries, current.len(), (seeds, share)));
        let rect = widgets::strip(ui, table_height);
        widgets::card(ui, rect, |ui| table::show(ui, &summaries));

        if pin {
            pinned.extend(fresh);
        }
        if clear {
            pinned.clear();
        }
    });
}

fn plot(ui: &mut Ui, world: &World, metric: Metric, summaries: &[Summary], live: usize, (seeds, share): (u32, f32)) {
    let palette = Palette::of(ui);
    ui.horizontal_wrapped(|ui| {
        ui.label(widgets::strong(format!("{}, by episode", metric.title()), 14.0));
        ui.label(widgets::quiet(format!("mean of {seeds} seeds, with its 95% confidence band")));
        if share < 1.0 {
            let bar = ui.allocate_space(egui::vec2(90.0, 6.0)).1;
            widgets::meter(ui, bar, share, palette.accent);
        }
    });
    let curves = summaries.iter().enumerate().map(|(index, summary)| Curve {
        name: summary.agent.to_string(),
        colour: agent_colour(index, palette),
        band: summary.band(metric),
        dashed: index >= live,
    });
    let budgets = world.lab().runs.iter().map(|run| run.agent.settings.episodes);
    let last =
        summaries.iter().flat_map(|summary| &summary.runs).map(|run| run.episodes).chain(budgets).max().unwrap_or(0);
    chart::show(ui, world, metric, last, &curves.collect::<Vec<_>>());
}

fn export(ui: &mut Ui, world: &mut World, metric: Metric, findings: &[&Finding], summaries: &[Summary]) {
    let (name, title) = (world.lab().scene().name.clone(), world.lab().scene().heading().to_owned());
    let series = || -> Vec<Series> {
        findings
            .iter()
            .zip(summaries)
            .map(|(finding, summary)| Series::new(&finding.experiment, finding.agent, summary.clone()))
            .collect()
    };
    ui.menu_button("Export…", |ui| {
        if ui.button("Chart, as SVG").clicked() {
            documents::save(world, &format!("{name}-chart.svg"), files::chart::svg(&title, metric, summaries).into());
        }
        if ui.button("Curves, as CSV").clicked() {
            documents::save(world, &format!("{name}-curves.csv"), files::study::curves(&series()));
        }
        if ui.button("Final scores, as CSV").clicked() {
            documents::save(world, &format!("{name}-runs.csv"), files::study::runs(&series()));
        }
    });
}
