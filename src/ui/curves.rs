//! The curves under the stage.

use bevy_egui::egui::{Align, Layout, Ui};

use super::{
    chart::{self, Curve},
    context::PanelContext,
    widgets,
};
use crate::render::{Palette, agent_colour, text};

pub fn show(ui: &mut Ui, cx: &PanelContext) {
    ui.spacing_mut().item_spacing.y = 4.0;
    let heading = ui.horizontal(|ui| {
        if cx.interface().takes_picture {
            ui.label(widgets::strong(chart::metric(cx).title(), 14.0));
            return chart::metric(cx);
        }
        let metric = chart::choose_metric(ui, cx);
        if widgets::text_width(ui, metric.title(), text::regular(12.0)) < ui.available_width() {
            ui.with_layout(Layout::right_to_left(Align::Center), |ui| ui.label(widgets::quiet(metric.title())));
        }
        metric
    });
    let (metric, runs, palette) = (heading.inner, cx.lab().runs(), Palette::of(ui));
    let curves = runs.clone().enumerate().map(|(agent, run)| Curve {
        name: run.agent.name.to_string(),
        colour: agent_colour(agent, palette),
        band: metric.band([run.curve.as_slice()].into_iter()),
        dashed: false,
    });
    let last = runs.clone().map(|run| run.agent.settings.episodes).max().unwrap_or(0);
    chart::show(ui, cx, metric, last, &curves.collect::<Vec<_>>());
}
