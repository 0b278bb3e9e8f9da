//! What can be exported from a study: its chart, its figures, and each curve's best table.

use bevy_egui::egui::{TextWrapMode, Ui};

use super::agent_runs::AgentRuns;
use crate::{
    experiment::{Metric, Summary},
    files::{
        chart, export,
        spreadsheet::in_memory,
        study::{self, Series},
    },
    ui::{context::PanelContext, documents, widgets},
};

/// The first so many of `all` are `live`, and the rest pinned. The chart may run `across` a setting.
pub fn menu(ui: &mut Ui, cx: &PanelContext, metric: Metric, all: &[&AgentRuns], live: usize, across: Option<&str>) {
    let scene = cx.lab().scene();
    let save = |ending: &str, bytes: Vec<u8>| documents::save(cx, &format!("{}-{ending}", scene.name), bytes);
    let agents = all.iter().filter(|entry| !entry.summary.runs.is_empty());
    let series = || Vec::from_iter(agents.clone().map(|it| Series::new(&it.experiment, it.index, &it.summary)));
    ui.menu_button("Export…", |ui| {
        ui.style_mut().wrap_mode = Some(TextWrapMode::Truncate);
        ui.set_width(300.0_f32.min(ui.ctx().content_rect().width() - 30.0));
        if ui.button("Chart, as SVG").clicked() {
            // Those without runs keep their places, so that each curve has the colour that it has on screen.
            let summaries: Vec<&Summary> = all.iter().map(|entry| &entry.summary).collect();
            let svg = match across {
                Some(key) => chart::svg_across(scene, metric, key, &summaries),
                None => chart::svg_with_pins(scene, metric, &summaries, live),
            };
            save("chart.svg", svg.into());
        }
        if ui.button("Curves, as CSV").clicked() {
            save("curves.csv", in_memory(|sink| study::curves(sink, &series())));
        }
        if ui.button("Final scores, as CSV").clicked() {
            save("runs.csv", in_memory(|sink| study::runs(sink, &series())));
        }
        if across.is_some() {
            return;
        }
        ui.separator();
        ui.label(widgets::quiet("The best seed's Q-table, for NumPy"));
        for entry in agents.clone() {
            let Some((run, table)) = entry.best.as_deref() else { continue };
            let name = &entry.summary.agent;
            if ui.button(format!("{name}, seed {}", run.seed)).clicked() {
                let agent = entry.agent();
                let array = export::agent_npy(agent, &table.table(agent));
                save(&format!("{name}-seed-{}.npy", run.seed), array.1);
            }
        }
    });
}
