//! The stage: a titled pane for each agent, with the curves beneath.

use bevy::prelude::World;
use bevy_egui::egui::{Align, Align2, Label, Layout, Rect, Ui, Vec2, vec2};

use super::{
    access::Access,
    comparison, curves,
    hooks::Hooks,
    update_card,
    widgets::{self, GAP},
};
use crate::{
    render::{Display, Overlay, Palette, Pane, Views, agent_colour, shapes, text},
    sim::{Activity, resting_action},
    words::count,
};

/// The height of a pane's title and foot, with its margins.
const TRIM: f32 = 86.0;
/// How long after a step something may still be moving.
const SETTLING_SECONDS: f32 = 1.5;

pub fn show(ui: &mut Ui, world: &mut World, room: Vec2) {
    let top = ui.cursor().top();
    ui.spacing_mut().item_spacing.y = GAP;
    tools(ui, world);
    let (agents, height) = (world.lab().runs.len(), room.y - (ui.cursor().top() - top));
    let columns = ((room.x / 300.0) as usize).clamp(1, agents);
    let rows = agents.div_ceil(columns);
    let columns = agents.div_ceil(rows);
    let side_by_side = room.x >= 640.0;

    // Where the window is too small for everything, panes keep a readable size and the rest scrolls.
    let below = (height * 0.33).clamp(190.0, 300.0).round();
    let width = (room.x + GAP) / columns as f32 - GAP;
    let suited =
        (world.resource::<Views>().height(&world.lab().experiment.world, width - 26.0) + TRIM).min(height.max(300.0));
    let shared = (height - below) / rows as f32 - GAP;
    let pane_height =
        if side_by_side && shared >= 270.0 { shared } else { suited.min(if side_by_side { 340.0 } else { f32::MAX }) };

    let panes = widgets::strip(ui, ((pane_height + GAP) * rows as f32 - GAP).floor());
    for (agent, rect) in shapes::tiles(panes, columns, rows, GAP).take(agents).enumerate() {
        ui.push_id(agent, |ui| widgets::card(ui, rect, |ui| pane(ui, world, agent)));
    }
    ui.advance_cursor_after_rect(panes);

    let (chart, card) = if side_by_side {
        let strip = widgets::strip(ui, below);
        let split = strip.right() - (room.x * 0.43).clamp(330.0, 470.0).round();
        (strip.with_max_x(split - GAP), strip.with_min_x(split))
    } else {
        (widgets::strip(ui, 250.0), widgets::strip(ui, 200.0))
    };
    widgets::card(ui, chart, |ui| curves::show(ui, world));
    let plugged = world.resource::<Hooks>().cards.iter().find(|card| (card.applies)(world)).map(|card| card.show);
    let own = if update_card::applies(world) { update_card::show } else { comparison::show };
    widgets::card(ui, card, |ui| plugged.unwrap_or(own)(ui, world));
}

fn tools(ui: &mut Ui, world: &mut World) {
    ui.horizontal_wrapped(|ui| {
        let options = [(Overlay::Values, "Values"), (Overlay::Actions, "Q-values"), (Overlay::Nothing, "World only")];
        widgets::segmented(ui, &mut world.resource_mut::<Display>().overlay, &options, None);
        for tool in world.resource::<Hooks>().stage_tools.clone() {
            tool(ui, world);
        }
    });
}

fn pane(ui: &mut Ui, world: &mut World, agent: usize) {
    let palette = Palette::of(ui);
    ui.horizontal(|ui| {
        let experiment = &world.lab().experiment;
        let (own, name) =
            (&experiment.agents[agent], experiment.agents[agent].name.chars().take(28).collect::<String>());
        let sees = format!("sees {}", own.process.observer().summary(&experiment.world.description));
        widgets::dot(ui, agent_colour(agent, palette));
        ui.label(widgets::strong(name, 16.0).color(agent_colour(agent, palette)));
        ui.with_layout(Layout::right_to_left(Align::Center), |ui| {
            for badge in world.resource::<Hooks>().badges.clone() {
                badge(ui, world, agent);
            }
            ui.with_layout(Layout::left_to_right(Align::Center), |ui| ui.add(Label::new(sees).truncate()));
        });
    });

    let Some(pane) = Pane::live(world, agent, palette) else { return ui.ctx().request_repaint() };
    let (room, views) = (ui.available_rect_before_wrap(), world.resource::<Views>());
    let (stage, foot) = room.split_top_bottom_at_y(room.bottom() - 18.0);
    views.draw(ui, Rect::from_min_max(stage.min - vec2(0.0, 4.0), stage.max - vec2(0.0, 6.0)), &pane);
    if pane.since < SETTLING_SECONDS {
        ui.ctx().request_repaint();
    }

    let status = status(&pane);
    let font = if pane.rollout.is_some() { text::bold(13.0) } else { text::regular(12.0) };
    let colour = if pane.rollout.is_some() { palette.ink } else { palette.faint };
    let has_legend = views.has_legend(&pane.experiment.world) && pane.overlay != Overlay::Nothing;
    let both_fit = widgets::text_width(ui, &status, font.clone()) + 250.0 < foot.width();
    if has_legend && (both_fit || pane.rollout.is_none()) {
        pane.scale.legend(ui.painter(), foot, pane.caption, palette);
    }
    if !has_legend || both_fit || pane.rollout.is_some() {
        ui.painter().text(foot.left_center(), Align2::LEFT_CENTER, status, font, colour);
    }
}

/// The tally of a rollout, or how the training episode stands.
fn status(pane: &Pane) -> String {
    let description = &pane.experiment.world.description;
    let Some(rollout) = pane.rollout else {
        let explored = pane.trail.iter().filter(|step| step.explored).count();
        return match pane.trail.len() {
            0 => format!("{} rows in its table", count(pane.table.rows() as u64)),
            steps => format!("{}, {explored} exploring", crate::words::counted(steps as u64, "step")),
        };
    };
    let tally = rollout.tally;
    if pane.activity == Activity::Play && pane.trail.is_empty() && tally == Default::default() {
        return if resting_action(description).is_some() { "Press ← or → to begin" } else { "Your move" }.to_owned();
    }
    let Some(words) = description.words else {
        return format!("step {} · return {}", rollout.episode.steps, text::figure(rollout.episode.earned));
    };
    let mut parts = vec![format!("{} {}", words.successes, count(tally.successes))];
    let can_fail = pane.experiment.world.model().is_some_and(|model| model.can_fail);
    parts.extend(can_fail.then(|| format!("{} {}", words.failures, count(tally.failures))));
    let times_out = !can_fail || tally.time_outs > 0;
    parts.extend(times_out.then(|| format!("time-outs {}", count(tally.time_outs))));
    parts.join("  ·  ")
}
