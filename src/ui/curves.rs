//! The curves under the stage: of its own run, of many seeds, or across a setting.

use bevy_egui::egui::{Align, Label, Layout, Ui, vec2};

use super::{
    chart::{self, Along, Curve},
    context::PanelContext,
    parts::Part,
    study, widgets,
};
use crate::{
    experiment::{Metric, Plot},
    render::text,
};

pub fn show(ui: &mut Ui, cx: &PanelContext) {
    ui.spacing_mut().item_spacing.y = 4.0;
    let (plot, lab) = (chart::plot(cx), cx.lab());
    let metric = heading(ui, cx);
    let last = lab.runs().map(|run| run.agent.settings.episodes).max().unwrap_or(0);
    if let Some(axis) = plot.axis() {
        match study::across(cx, &axis, metric) {
            Ok(across) => chart::show_across(ui, cx, metric, across.result),
            Err(cause) => drop(ui.label(widgets::quiet(cause))),
        }
    } else if plot == Plot::Seeds {
        let reached = lab.runs().map(|run| run.episodes()).max().filter(|episode| (1..last).contains(episode));
        let curves = Curve::of_agents(ui, cx, study::bands(cx, metric).result);
        chart::show(ui, cx, metric, Along::Episodes { last, reached, best: study::mean_optimum(cx) }, &curves);
    } else {
        let curves = Curve::of_agents(ui, cx, lab.runs().map(|run| metric.band([run.curve.as_slice()].into_iter())));
        chart::show(ui, cx, metric, Along::Episodes { last, reached: None, best: None }, &curves);
    }
}

/// The choices of metric and plot, and the chart's title where there is room. Gives the metric.
fn heading(ui: &mut Ui, cx: &PanelContext) -> Metric {
    let (scene, metric) = (cx.lab().scene(), chart::metric(cx));
    let title = match chart::plot(cx).axis() {
        Some(axis) => format!("{}, across {}", scene.metric_title(metric), axis.key),
        None => scene.metric_title(metric),
    };
    let has_metrics = cx.interface().shows(Part::Metrics);
    let has_plots = cx.interface().shows(Part::Plots) && !scene.lesson.plots().is_empty();
    if cx.interface().takes_picture || !has_metrics && !has_plots {
        ui.add(Label::new(widgets::strong(title, 14.0)).truncate());
        return metric;
    }
    let plain = [(Plot::Run, "This run"), (Plot::Seeds, "Many seeds")];
    let plots_width = chart::plot_choice_width(ui, cx, &plain);
    let row = ui.horizontal(|ui| {
        let metric = if has_metrics {
            chart::choose_metric(ui, cx)
        } else {
            let room = vec2((ui.available_width() - plots_width - 8.0).max(150.0), ui.available_height());
            ui.allocate_ui(room, |ui| ui.add(Label::new(widgets::strong(&title, 14.0)).truncate()));
            metric
        };
        let fits = ui.available_width() >= plots_width;
        ui.with_layout(Layout::right_to_left(Align::Center), |ui| {
            if has_plots && fits {
                chart::choose_plot(ui, cx, &plain);
            }
            if has_metrics && widgets::text_width(ui, &title, text::regular(12.0)) < ui.available_width() {
                ui.label(widgets::quiet(title));
            }
        });
        (metric, fits)
    });
    let (metric, fits) = row.inner;
    if has_plots && !fits {
        ui.horizontal(|ui| chart::choose_plot(ui, cx, &plain));
    }
    metric
}
