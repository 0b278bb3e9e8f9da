//! A frame of a GIF: the scene's question, a pane for each agent, and perhaps the curves. Unlike the stage, it cannot
//! scroll.

use bevy_egui::egui::{Align, Label, Layout, Rect, Ui, UiBuilder, vec2};

use crate::{
    render::{Palette, shapes, text},
    sim::Lab,
    ui::{
        context::PanelContext,
        curves, places, stage,
        widgets::{self, GAP},
    },
    words::{count, plural},
};

const MARGIN: f32 = 14.0;
const HEADING: f32 = 36.0;
/// The share of the height that the curves take beneath the panes, or of the width beside them.
const CURVES: f32 = 0.34;

/// Text is as large as it can be with so many `agents`.
pub fn pixels_per_point(agents: usize) -> f32 {
    if agents <= 4 { 1.25 } else { 1.0 }
}

pub fn show(ui: &mut Ui, cx: &PanelContext, has_curves: bool) {
    let all = ui.ctx().viewport_rect();
    ui.painter().rect_filled(all.expand(2.0), 0, Palette::of(ui).page);
    let (top, room) = all.shrink(MARGIN).split_top_bottom_at_y(MARGIN + HEADING);
    heading(ui, &cx.lab(), top.with_max_y(top.bottom() - GAP), has_curves);

    let width = |panes: &[Rect]| places::world_width(cx, panes[0].size());
    let ways = arrangements(room, cx.lab().runs().len(), has_curves);
    let best = ways.into_iter().max_by(|a, b| width(&a.0).total_cmp(&width(&b.0)));
    let Some((panes, chart)) = best else { return };
    ui.spacing_mut().item_spacing.y = GAP;
    stage::show_panes(ui, cx, panes);
    if let Some(chart) = chart {
        widgets::card(ui, chart, |ui| curves::show(ui, cx));
    }
}

/// The ways to share `room` among the panes of so many `agents`, and the chart if there is one.
fn arrangements(room: Rect, agents: usize, has_chart: bool) -> Vec<(Vec<Rect>, Option<Rect>)> {
    let grids =
        |room: Rect| (1..=agents).map(move |columns| shapes::tiles(room, columns, agents.div_ceil(columns), GAP));
    let with = |room: Rect, chart: Option<Rect>| grids(room).map(move |grid| (grid.take(agents).collect(), chart));
    if !has_chart {
        return with(room, None).collect();
    }
    let (left, beside) = room.split_left_right_at_x((room.right() - room.width() * CURVES).round());
    let (above, beneath) = room.split_top_bottom_at_y((room.bottom() - room.height() * CURVES).round());
    let in_spare_tiles = grids(room).filter_map(|mut grid| {
        let panes = grid.by_ref().take(agents).collect();
        Some((panes, Some(grid.reduce(Rect::union)?)))
    });
    let (left, above) = (left.with_max_x(left.right() - GAP), above.with_max_y(above.bottom() - GAP));
    with(left, Some(beside)).chain(with(above, Some(beneath))).chain(in_spare_tiles).collect()
}

/// The question, and how much training the agents have had.
fn heading(ui: &mut Ui, lab: &Lab, rect: Rect, is_training: bool) {
    let done = lab.runs().map(|run| run.episodes()).max().unwrap_or(0);
    let budget = lab.runs().map(|run| run.agent.settings.episodes).max().unwrap_or(0);
    let progress = match done {
        _ if is_training => format!("Episode {} of {}", count(done), count(budget)),
        0 => "Before training".to_owned(),
        _ => plural!(done, "After 1 episode of training", "After {n} episodes of training"),
    };
    let (question, rest) = rect.split_left_right_at_x(rect.right() - 250.0);
    let (words, layout) = (lab.scene().question(), Layout::left_to_right(Align::Center));
    let size = text::fitted(ui.painter(), words, text::bold(21.0), question.width()).size.max(14.0);
    let mut question = ui.new_child(UiBuilder::new().max_rect(question.translate(vec2(2.0, 0.0))).layout(layout));
    question.add(Label::new(widgets::strong(words, size)).truncate());
    ui.new_child(UiBuilder::new().max_rect(rest).layout(Layout::right_to_left(Align::Center)))
        .label(widgets::strong(progress, 14.0).color(Palette::of(ui).faint));
}
