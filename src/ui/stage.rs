//! The stage: a titled pane for each agent, with the curves beneath.

use bevy_egui::egui::{Align, Align2, Label, Layout, Rect, TextFormat, Ui, UiBuilder, Vec2, vec2};

use super::{
    Interface, comparison,
    context::PanelContext,
    cue::{self, Subject},
    curves,
    hooks::Hooks,
    interface::UiRequest,
    spoken, update_card,
    widgets::{self, GAP},
};
use crate::{
    experiment::ControlId,
    render::{Display, Overlay, Palette, Pane, SETTLING_SECONDS, Scale, Views, agent_colour, shapes, text},
    sim::Activity,
    words::{count, counted},
};

/// The height of a pane's title and foot, with its margins.
const TRIM: f32 = 86.0;
/// The same, with the width of its margins.
pub const TRIM_SIZE: Vec2 = vec2(26.0, TRIM);
/// The least height at which a pane can be read.
const LEAST_PANE: f32 = 240.0;
/// The height that the card beside the curves needs.
const CARD_HEIGHT: f32 = 205.0;
/// The width that a title leaves for its dot and badges.
const BADGE_ROOM: f32 = 132.0;

pub fn show(ui: &mut Ui, cx: &PanelContext, room: Vec2) {
    let top = ui.cursor().top();
    ui.spacing_mut().item_spacing.y = GAP;
    let Interface { takes_picture, narrow, side_hidden, .. } = *cx.interface();
    if takes_picture || narrow && side_hidden {
        // Out of sight, they still answer to a lesson's steps.
        tools(&mut ui.new_child(UiBuilder::new().invisible()), cx);
    } else {
        tools(ui, cx);
    }
    let Places { panes, chart, card } = places(ui, cx, vec2(room.x, room.y - (ui.cursor().top() - top)));
    cue::reveal(ui, Subject::Main, panes.iter().copied().fold(Rect::NOTHING, Rect::union));
    show_panes(ui, cx, panes);

    let plugged = cx.resource::<Hooks>().cards.iter().find(|card| (card.applies)(cx)).map(|card| card.show);
    let own = if update_card::applies(cx) { update_card::show } else { comparison::show };
    // If only one of the two is in sight, let it be the card while that explains what is happening on the stage.
    let explains = plugged.is_some() || update_card::applies(cx);
    let is_swapped = explains && chart.top() < top + room.y && card.top() >= top + room.y;
    let (chart, card) = if is_swapped { (card, chart) } else { (chart, card) };
    cue::reveal(ui, Subject::Curves, chart);
    widgets::card(ui, chart, |ui| curves::show(ui, cx));
    widgets::card(ui, card, |ui| plugged.unwrap_or(own)(ui, cx));
}

/// A card for each agent, in these `places`.
pub fn show_panes(ui: &mut Ui, cx: &PanelContext, places: Vec<Rect>) {
    let titled = places.into_iter().enumerate().map(|(agent, rect)| {
        widgets::card(ui, rect, |ui| {
            title(ui, cx, agent);
            ui.new_child(UiBuilder::new().max_rect(ui.available_rect_before_wrap()))
        })
    });
    let insides: Vec<Ui> = titled.collect();
    let panes: Vec<Pane> = (0..insides.len()).map_while(|agent| Pane::live(cx, agent, Palette::of(ui))).collect();
    if panes.len() < insides.len() || panes.iter().any(is_moving) {
        ui.ctx().request_repaint();
    }
    // Panes are there to be compared, so a colour means the same in all.
    let scale = panes.iter().map(|pane| pane.scale).reduce(Scale::joined);
    for (mut ui, mut pane) in insides.into_iter().zip(panes) {
        pane.scale = scale.unwrap_or(pane.scale);
        view(&mut ui, &pane);
    }
}

struct Places {
    panes: Vec<Rect>,
    chart: Rect,
    card: Rect,
}

/// Shares out the `room`. Where that is too small for everything, panes keep a readable size and the rest scrolls.
fn places(ui: &mut Ui, cx: &PanelContext, room: Vec2) -> Places {
    let (views, shown, agents) = (cx.resource::<Views>(), &cx.lab().experiment.world, cx.lab().runs().len());
    let suited = |width: f32| views.height(shown, width - 26.0) + TRIM;

    // The curves go beside a lone square pane, or beside flat ones that can all stand one above another.
    let column = (room.x * 0.37).clamp(330.0, 470.0).round();
    let stack = (suited(room.x - column - GAP) + GAP) * agents as f32 - GAP;
    if room.x >= 690.0 && if agents == 1 { views.is_compact(shown) } else { stack <= room.y } {
        let all = widgets::strip(ui, room.y.max(LEAST_PANE));
        let (panes, column) = all.split_left_right_at_x(all.right() - column);
        let panes = shapes::tiles(panes.with_max_x(panes.right() - GAP), 1, agents, GAP).collect();
        if all.height() < 2.0 * CARD_HEIGHT {
            return Places { panes, chart: column, card: widgets::strip(ui, CARD_HEIGHT) };
        }
        let (chart, card) = column.split_top_bottom_at_y(all.bottom() - CARD_HEIGHT);
        return Places { panes, chart: chart.with_max_y(chart.bottom() - GAP), card };
    }

    let (side_by_side, card_width) = (room.x >= 640.0, (room.x * 0.42).clamp(330.0, 470.0).round());
    let rows = agents.div_ceil(((room.x / views.narrowest(shown)) as usize).clamp(1, agents));
    let columns = agents.div_ceil(rows);
    let below = (room.y * 0.33).clamp(190.0, 300.0).round();
    let suited = suited((room.x + GAP) / columns as f32 - GAP);
    let shared = (room.y - below) / rows as f32 - GAP;
    let height = match side_by_side {
        true if shared >= 270.0 => shared,
        false if room.x < 500.0 => suited,
        _ => suited.min(room.y.max(LEAST_PANE)),
    };
    let panes = widgets::strip(ui, ((height + GAP) * rows as f32 - GAP).floor());
    let panes = shapes::tiles(panes, columns, rows, GAP).take(agents).collect();
    if side_by_side {
        let strip = widgets::strip(ui, below);
        let (chart, card) = strip.split_left_right_at_x(strip.right() - card_width);
        Places { panes, chart: chart.with_max_x(chart.right() - GAP), card }
    } else {
        Places { panes, chart: widgets::strip(ui, 250.0), card: widgets::strip(ui, CARD_HEIGHT) }
    }
}

fn tools(ui: &mut Ui, cx: &PanelContext) {
    ui.horizontal_wrapped(|ui| {
        let options = [
            (Overlay::Values, "Values", ControlId::Values),
            (Overlay::Actions, "Q-values", ControlId::QValues),
            (Overlay::Nothing, "World only", ControlId::WorldOnly),
        ];
        let mut overlay = cx.resource::<Display>().overlay;
        if widgets::tool(ui, &mut overlay, &options) {
            cx.send(UiRequest::Overlay(overlay));
        }
        for tool in cx.resource::<Hooks>().stage_tools.clone() {
            tool(ui, cx);
        }
    });
}

/// The agent's name, its badges, and what it observes: beside the name if that fits, and otherwise beneath.
fn title(ui: &mut Ui, cx: &PanelContext, agent: usize) {
    let (experiment, colour) = (&cx.lab().experiment, agent_colour(agent, Palette::of(ui)));
    let name = widgets::strong(&*experiment.agents[agent].name, 16.0).color(colour);
    // With a single state there is nothing to observe, so a narrow pane leaves that out.
    if experiment.world.description.only_state().is_some() && ui.available_width() < 250.0 {
        ui.horizontal(|ui| {
            widgets::dot(ui, colour);
            ui.add(Label::new(name).truncate());
        });
        return;
    }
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
        let room = vec2((ui.max_rect().width() - BADGE_ROOM).max(40.0), ui.available_height());
        ui.allocate_ui(room, |ui| ui.add(Label::new(name).truncate()));
        let beneath = if fits {
            ui.add(sees);
            None
        } else {
            Some(sees)
        };
        ui.with_layout(Layout::right_to_left(Align::Center), |ui| {
            for badge in cx.resource::<Hooks>().badges.clone() {
                badge(ui, cx, agent);
            }
            if experiment.agents[agent].has_diverged(cx.lab().agent(agent).table) {
                widgets::pill(ui, "diverged", Palette::of(ui).bad)
                    .on_hover_text("Its values have grown without bound, and mean nothing. Try a smaller α or λ");
            }
        });
        beneath
    });
    if let Some(sees) = beneath.inner {
        ui.add_space(-GAP);
        ui.add(sees);
    }
}

/// Whether anything in `pane` may still be on its way.
pub fn is_moving(pane: &Pane) -> bool {
    pane.since < SETTLING_SECONDS
}

/// The world, over a foot with the status and the legend.
pub fn view(ui: &mut Ui, pane: &Pane) {
    let (room, views, palette) = (ui.max_rect(), pane.world.resource::<Views>(), pane.palette);
    let (stage, foot) = room.split_top_bottom_at_y(room.bottom() - 18.0);
    views.draw(ui, Rect::from_min_max(stage.min - vec2(0.0, 4.0), stage.max - vec2(0.0, 6.0)), pane);

    let status = status(pane);
    spoken::painted(ui, foot, || status.clone());
    let font = if pane.rollout.is_some() { text::bold(13.0) } else { text::regular(12.0) };
    let colour = if pane.rollout.is_some() { palette.ink } else { palette.faint };
    let has_legend = views.has_legend(&pane.experiment.world) && pane.overlay != Overlay::Nothing;
    let both_fit = widgets::text_width(ui, &status, font.clone()) + 250.0 < foot.width();
    if has_legend && (both_fit || pane.rollout.is_none()) {
        pane.scale.legend(ui.painter(), foot, pane.caption, palette);
    }
    if !has_legend || both_fit || pane.rollout.is_some() {
        text::key(
            ui.painter(),
            foot.left_center(),
            Align2::LEFT_CENTER,
            &status,
            TextFormat::simple(font, colour),
            palette,
        );
    }
}

/// The tally of a rollout, or how the training episode stands.
pub fn status(pane: &Pane) -> String {
    let description = &pane.experiment.world.description;
    let Some(rollout) = pane.rollout else {
        let explored = pane.trail.iter().filter(|step| step.explored).count();
        return match pane.trail.len() {
            0 if pane.process.tiled().is_some() => counted(pane.process.rows() as u64, "tile"),
            0 => format!("{} rows in its table", count(pane.process.rows() as u64)),
            steps if explored == 0 => counted(steps as u64, "step"),
            steps => format!("{}   ● {explored} exploring", counted(steps as u64, "step")),
        };
    };
    let tally = rollout.tally;
    if pane.activity == Activity::Play && pane.trail.is_empty() && tally == Default::default() {
        return if description.is_real_time() { "Push left or right to begin" } else { "Your move" }.to_owned();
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
