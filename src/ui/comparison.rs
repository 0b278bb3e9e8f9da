//! The agents' latest scores, side by side.

use bevy::prelude::World;
use bevy_egui::egui::{Align2, Rect, Ui, pos2, vec2};

use super::{access::Access, chart, widgets};
use crate::{
    experiment::Metric,
    plan::Score,
    render::{Palette, agent_colour, shapes, text},
    words::{counted, percent},
};

pub fn show(ui: &mut Ui, world: &mut World) {
    let (lab, palette) = (world.lab(), Palette::of(ui));
    let scored = lab.runs.iter().filter_map(|run| run.curve.last()).map(|point| point.episode).max().unwrap_or(0);
    ui.horizontal(|ui| {
        ui.label(widgets::strong(
            if lab.is_trained() {
                "Final result"
            } else if scored == 0 {
                "Before training"
            } else {
                "So far"
            },
            14.0,
        ));
        ui.label(widgets::quiet(format!("greedy policy after {}", counted(scored, "episode"))));
    });

    let metric = chart::metric(world);
    let what = match metric {
        Metric::Success => "success",
        Metric::Return => "return",
        Metric::Steps => "steps",
        Metric::TrainingReturn => "return while exploring",
        Metric::Distance => "gap to Q*",
    };
    let (room, count) = (ui.available_rect_before_wrap(), lab.runs.len());
    let columns = if count > 3 { 2 } else { 1 };
    let rows = count.div_ceil(columns);
    let room = Rect::from_center_size(
        room.center() - vec2(0.0, 4.0),
        vec2(room.width(), room.height().min(rows as f32 * 76.0)),
    );
    for ((agent, run), rect) in lab.runs.iter().enumerate().zip(shapes::tiles(room, columns, rows, 8.0)) {
        let Some(score) = run.curve.last().map(|point| point.score) else { continue };
        let (painter, colour) = (ui.painter().with_clip_rect(rect.expand(3.0)), agent_colour(agent, palette));
        let (large, is_roomy) = ((rect.height() * 0.48).clamp(13.0, 28.0), rect.height() > 44.0 && columns == 1);
        let base = if is_roomy { rect.center().y + 4.0 } else { rect.bottom() - 7.0 };
        let headline =
            metric.at(&run.curve, run.curve.len() - 1).map_or("–".to_owned(), |value| chart::reading(metric, value));
        let figure = painter.text(
            pos2(rect.right(), base + large * 0.1),
            Align2::RIGHT_BOTTOM,
            headline,
            text::bold(large),
            colour,
        );
        let mut edge = figure.left() - 6.0;
        if is_roomy {
            edge = painter
                .text(pos2(edge, base - 1.0), Align2::RIGHT_BOTTOM, what, text::regular(12.0), palette.faint)
                .left()
                - 6.0;
            let details = details(score, metric);
            painter.text(pos2(rect.left(), base + 12.0), Align2::LEFT_TOP, details, text::regular(12.0), palette.faint);
        }
        painter.with_clip_rect(rect.with_max_x(edge)).text(
            pos2(rect.left(), base - 1.0),
            Align2::LEFT_BOTTOM,
            &*run.agent.name,
            text::bold(14.0),
            colour,
        );
        if let Some(success) = score.success_rate.filter(|_| metric == Metric::Success) {
            widgets::meter(ui, Rect::from_x_y_ranges(rect.x_range(), base + 2.0..=base + 9.0), success as f32, colour);
        } else {
            painter.hline(rect.x_range(), base + 5.0, (2.0, colour.gamma_multiply(0.35)));
        }
    }
}

/// The parts of `score` that the headline leaves out.
fn details(score: Score, headline: Metric) -> String {
    let parts = [
        (Metric::Success, score.success_rate.map(|rate| format!("success {}", percent(rate)))),
        (Metric::Steps, Some(format!("steps {}", text::figure(score.mean_steps)))),
        (Metric::Return, Some(format!("return {}", text::figure(score.mean_return)))),
    ];
    parts.into_iter().filter(|part| part.0 != headline).filter_map(|part| part.1).collect::<Vec<_>>().join(" · ")
}
