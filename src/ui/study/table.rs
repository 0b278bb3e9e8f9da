//! A study's final scores, which also serve as the chart's legend.

use bevy_egui::egui::{Align2, Color32, FontId, Rect, Sense, Ui, pos2, vec2};

use crate::{
    experiment::{Estimate, Summary},
    render::{Palette, agent_colour, text},
    ui::{spoken, widgets},
    words::{count, percent},
};

const ROW: f32 = 22.0;

/// The height of a card that holds so many `rows`.
pub fn height(rows: usize) -> f32 {
    (rows + 1) as f32 * ROW + 22.0
}

pub fn show(ui: &mut Ui, summaries: &[&Summary], has_goal: bool) {
    let palette = Palette::of(ui);
    ui.spacing_mut().item_spacing.y = 0.0;
    let header = ["success", "return", "steps", "spread", "converged"].map(str::to_owned);
    let first = usize::from(!has_goal);
    row(ui, "After training", None, &header[first..], text::regular(12.0), palette.faint);
    ui.interact(ui.min_rect(), ui.id().with("header"), Sense::hover()).on_hover_text(Summary::LEGEND);
    for (index, summary) in summaries.iter().enumerate() {
        let mean = |estimate: Option<Estimate>, show: fn(f64) -> String| {
            estimate.map_or("–".to_owned(), |estimate| show(estimate.mean))
        };
        let returns = summary.finally(|score| Some(score.mean_return));
        let cells = [
            mean(summary.finally(|score| score.success_rate), percent),
            mean(returns, text::figure),
            mean(summary.finally(|score| Some(score.mean_steps)), text::figure),
            returns
                .filter(|_| summary.runs.len() > 1)
                .map_or("–".to_owned(), |estimate| text::figure(estimate.deviation)),
            summary.converged_at().map_or("–".to_owned(), count),
        ];
        spoken::painted(ui, ui.available_rect_before_wrap().with_max_y(ui.cursor().top() + ROW), || {
            let named = header.iter().zip(&cells).skip(first).map(|(name, cell)| format!("{name} {cell}"));
            format!("{}: {}.", summary.agent, Vec::from_iter(named).join(", "))
        });
        row(ui, &summary.agent, Some(agent_colour(index, palette)), &cells[first..], text::regular(13.5), palette.ink);
    }
}

/// A narrow table drops its last columns.
fn row(ui: &mut Ui, name: &str, dot: Option<Color32>, cells: &[String], font: FontId, colour: Color32) {
    let rect = widgets::strip(ui, ROW);
    let (pitch, shown) = if rect.width() < 560.0 { (60.0, 2) } else { (80.0, cells.len()) };
    let start = rect.right() - pitch * shown as f32;
    for (place, cell) in (1..).zip(&cells[..shown]) {
        let at = pos2(start + pitch * place as f32, rect.center().y);
        ui.painter().text(at, Align2::RIGHT_CENTER, cell, font.clone(), colour);
    }
    if let Some(dot) = dot {
        ui.painter().rect_filled(Rect::from_center_size(rect.left_center() + vec2(8.0, 0.0), vec2(16.0, 5.0)), 2, dot);
    }
    let at = rect.left_center() + vec2(if dot.is_some() { 23.0 } else { 0.0 }, 0.0);
    ui.painter().with_clip_rect(rect.with_max_x(start + 8.0)).text(at, Align2::LEFT_CENTER, name, font, colour);
}
