//! The stage: a titled pane for each agent, with the curves beneath.

use bevy::prelude::World;
use bevy_egui::egui::{Align, Align2, Label, Layout, Rect, TextFormat, Ui, Vec2, text::LayoutJob, vec2};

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
/// The width that a title leaves for its dot and badges.
const BADGE_ROOM: f32 = 132.0;
/// How long after a step something may still be moving.
const SETTLING_SECONDS: f32 = 1.5;

pub fn show(ui: &mut Ui, world: &mut World, room: Vec2) {
    let top = ui.cursor().top();
    ui.spacing_mut().item_spacing.y = GAP;
    if !world.interface().posing {
        tools(ui, world);
    }
    let Places { panes, chart, card } = places(ui, world, vec2(room.x, room.y - (ui.cursor().top() - top)));
    for (agent, rect) in panes.into_iter().enumerate() {
        widgets::card(ui, rect, |ui| pane(ui, world, agent));
    }
    widgets::card(ui, chart, |ui| curves::show(ui, world));
    let plugged = world.resource::<Hooks>().cards.iter().find(|card| (card.applies)(world)).map(|card| card.show);
    let own = if update_card::applies(world) { update_card::show } else { comparison::show };
    widgets::card(ui, card, |ui| plugged.unwrap_or(own)(ui, world));
}

struct Places {
    panes: Vec<Rect>,
    chart: Rect,
    card: Rect,
}

/// Shares out the `room`. Where that is too small for everything, panes keep a readable size and the rest scrolls.
fn places(ui: &mut Ui, world: &World, room: Vec2) -> Places {
    let (views, shown, agents) = (world.resource::<Views>(), &world.lab().experiment.world, world.lab().runs.len());
    let (side_by_side, card_width) = (room.x >= 640.0, (room.x * 0.42).clamp(330.0, 470.0).round());
    if agents == 1 && views.is_compact(shown) && room.x >= 800.0 && room.y >= 420.0 {
        let all = widgets::strip(ui, room.y);
        let (pane, column) = all.split_left_right_at_x(all.right() - card_width);
        let (chart, card) = column.split_top_bottom_at_y(all.bottom() - 205.0);
        return Places {
            panes: vec![pane.with_max_x(pane.right() - GAP)],
            chart: chart.with_max_y(chart.bottom() - GAP),
            card,
        };
    }

    let rows = agents.div_ceil(((room.x / 250.0) as usize).clamp(1, agents));
    let columns = agents.div_ceil(rows);
    let below = (room.y * 0.33).clamp(190.0, 300.0).round();
    let suited = views.height(shown, (room.x + GAP) / columns as f32 - GAP - 26.0) + TRIM;
    let shared = (room.y - below) / rows as f32 - GAP;
    let height = match side_by_side {
        true if shared >= 270.0 => shared,
        true => suited.min(room.y.clamp(300.0, 340.0)),
        false if columns > 1 => suited.min(room.y.max(230.0)),
        false => suited,
    };
    let panes = widgets::strip(ui, ((height + GAP) * rows as f32 - GAP).floor());
    let panes = shapes::tiles(panes, columns, rows, GAP).take(agents).collect();
    if side_by_side {
        let strip = widgets::strip(ui, below);
        let (chart, card) = strip.split_left_right_at_x(strip.right() - card_width);
        Places { panes, chart: chart.with_max_x(chart.right() - GAP), card }
    } else {
        Places { panes, chart: widgets::strip(ui, 250.0), card: widgets::strip(ui, 200.0) }
    }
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

/// The agent's name, its badges, and what it observes: beside the name if that fits, and otherwise beneath.
fn title(ui: &mut Ui, world: &mut World, agent: usize) {
    let (experiment, colour) = (&world.lab().experiment, agent_colour(agent, Palette::of(ui)));
    let name: String = experiment.agents[agent].name.chars().take(28).collect();
    let mut sights = experiment
        .agents
        .iter()
        .map(|agent| format!("sees {}", agent.process.observer().summary(&experiment.world.description)));
    // All panes decide alike, so that their stages line up.
    let widths = experiment.agents.iter().zip(sights.clone()).map(|(agent, sees)| {
        widgets::text_width(ui, &agent.name, text::bold(16.0)) + widgets::text_width(ui, &sees, text::regular(13.5))
    });
    let fits = widths.fold(0.0, f32::max) + BADGE_ROOM <= ui.available_width();
    let sees = Label::new(sights.nth(agent).unwrap_or_default()).truncate();

    let beneath = ui.horizontal(|ui| {
        widgets::dot(ui, colour);
        ui.label(widgets::strong(name, 16.0).color(colour));
        let beneath = if fits {
            ui.add(sees);
            None
        } else {
            Some(sees)
        };
        ui.with_layout(Layout::right_to_left(Align::Center), |ui| {
            for badge in world.resource::<Hooks>().badges.clone() {
                badge(ui, world, agent);
            }
        });
        beneath
    });
    if let Some(sees) = beneath.inner {
        ui.add_space(-GAP);
        ui.add(sees);
    }
}

fn pane(ui: &mut Ui, world: &mut World, agent: usize) {
    title(ui, world, agent);
    let palette = Palette::of(ui);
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
        // The dot is the key to the marks on the trail.
        let mut job = LayoutJob::default();
        for (index, part) in status.split('●').enumerate() {
            job.append(
                if index > 0 { "●" } else { "" },
                0.0,
                TextFormat { valign: Align::Center, ..TextFormat::simple(text::regular(9.0), palette.spark) },
            );
            job.append(part, 0.0, TextFormat::simple(font.clone(), colour));
        }
        let words = ui.painter().layout_job(job);
        ui.painter().galley(Align2::LEFT_CENTER.anchor_size(foot.left_center(), words.size()).min, words, colour);
    }
}

/// The tally of a rollout, or how the training episode stands.
fn status(pane: &Pane) -> String {
    let description = &pane.experiment.world.description;
    let Some(rollout) = pane.rollout else {
        let explored = pane.trail.iter().filter(|step| step.explored).count();
        return match pane.trail.len() {
            0 => format!("{} rows in its table", count(pane.table.rows() as u64)),
            steps => format!("{} · {explored} ● exploring", crate::words::counted(steps as u64, "step")),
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
