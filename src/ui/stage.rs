//! The stage: a titled pane for each agent, with the curves beneath.

use bevy_egui::egui::{Align, Align2, Label, Layout, Rect, TextFormat, Ui, UiBuilder, Vec2, vec2};

use super::{
    Interface, comparison,
    context::PanelContext,
    cue::{self, Subject},
    curves,
    hooks::{Hooks, Tool},
    interface::UiRequest,
    parts::Part,
    places::{self, Places},
    spoken, update_card,
    widgets::{self, GAP},
};
use crate::{
    experiment::ControlId,
    render::{Display, Overlay, Palette, Pane, SETTLING_SECONDS, Scale, Views, agent_colour, text},
    sim::Activity,
    words::{count, plural},
};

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
    let Places { panes, chart, card } = places::share_out(ui, cx, vec2(room.x, room.y - (ui.cursor().top() - top)));
    cue::reveal(ui, Subject::Main, panes.iter().copied().fold(Rect::NOTHING, Rect::union));
    show_panes(ui, cx, panes);

    let Some(card) = card else { return };
    let plugged = cx.resource::<Hooks>().cards.iter().find(|card| (card.applies)(cx)).map(|card| card.show);
    let own = if update_card::applies(cx) { update_card::show } else { comparison::show };
    let Some(chart) = chart else { return widgets::card(ui, card, |ui| plugged.unwrap_or(own)(ui, cx)) };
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
        if !cx.interface().shows(Part::Values) {
            pane.overlay = Overlay::Nothing;
        }
        view(&mut ui, &pane);
    }
}

fn tools(ui: &mut Ui, cx: &PanelContext) {
    let mut tools = vec![(Part::Overlays, overlays as Tool)];
    tools.extend(&cx.resource::<Hooks>().stage_tools);
    tools.retain(|(part, _)| cx.interface().shows(*part));
    // A tool may have nothing to show in this scene, and an empty row takes no room.
    let mut child = ui.new_child(UiBuilder::new());
    let row = child.horizontal_wrapped(|ui| tools.into_iter().for_each(|(_, tool)| tool(ui, cx))).response.rect;
    if row.width() > 0.0 {
        ui.advance_cursor_after_rect(row);
    }
}

fn overlays(ui: &mut Ui, cx: &PanelContext) {
    let options = [
        (Overlay::Values, "Values", ControlId::Values),
        (Overlay::Actions, "Q-values", ControlId::QValues),
        (Overlay::Nothing, "World only", ControlId::WorldOnly),
    ];
    let mut overlay = cx.resource::<Display>().overlay;
    if widgets::tool(ui, &mut overlay, &options) {
        cx.send(UiRequest::Overlay(overlay));
    }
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
    // In the simple view a narrow pane keeps its name, and leaves its verdict to the Markov tab.
    let is_cramped = cx.interface().is_simple() && ui.available_width() < 210.0;
    let has_badges = cx.interface().shows(Part::Verdicts) && !is_cramped;
    let badge_room = if has_badges { BADGE_ROOM } else { 36.0 };
    // All panes decide alike, so that their stages line up.
    let widths = experiment.agents.iter().zip(sights.clone()).map(|(agent, sees)| {
        widgets::text_width(ui, &agent.name, text::bold(16.0)) + widgets::text_width(ui, &sees, text::regular(13.5))
    });
    let fits = widths.fold(0.0, f32::max) + badge_room <= ui.available_width();
    let sees = sights.nth(agent).unwrap_or_default();
    ui.horizontal(|ui| {
        widgets::dot(ui, colour);
        let room = vec2((ui.max_rect().width() - badge_room).max(40.0), ui.available_height());
        ui.allocate_ui(room, |ui| ui.add(Label::new(name).truncate()));
        if fits {
            ui.add(Label::new(&sees).truncate());
        }
        ui.with_layout(Layout::right_to_left(Align::Center), |ui| {
            for badge in cx.resource::<Hooks>().badges.iter().filter(|_| has_badges) {
                badge(ui, cx, agent);
            }
            if experiment.agents[agent].has_diverged(cx.lab().agent(agent).table) {
                widgets::pill(ui, "diverged", Palette::of(ui).bad)
                    .on_hover_text("Its values have grown without bound, and mean nothing. Try a smaller α or λ");
            }
        });
    });
    if !fits {
        ui.add_space(-GAP);
        ui.add(Label::new(sees).truncate());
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
    let has_legend =
        views.has_legend(&pane.experiment.world) && pane.overlay != Overlay::Nothing && foot.width() >= 200.0;
    let both_fit = widgets::text_width(ui, &status, font.clone()) + 250.0 < foot.width();
    if has_legend && (both_fit || pane.rollout.is_none()) {
        pane.scale.legend(ui.painter(), foot, pane.caption, palette);
    }
    if !has_legend || both_fit || pane.rollout.is_some() {
        let format = TextFormat::simple(font, colour);
        text::key(ui.painter(), foot.left_center(), Align2::LEFT_CENTER, &status, format, palette);
    }
}

/// The tally of a rollout, or how the training episode stands.
pub fn status(pane: &Pane) -> String {
    let description = &pane.experiment.world.description;
    let Some(rollout) = pane.rollout else {
        let explored = pane.trail.iter().filter(|step| step.explored).count();
        return match pane.trail.len() {
            0 if pane.process.tiled().is_some() => plural!(pane.process.rows(), "1 tile", "{n} tiles"),
            0 => plural!(pane.process.rows(), "1 row in its table", "{n} rows in its table"),
            steps if explored == 0 => plural!(steps, "1 step", "{n} steps"),
            steps => plural!(steps, "1 step   ● 1 exploring", "{n} steps   ● {explored} exploring"),
        };
    };
    if pane.activity == Activity::Preview {
        return "Moving at random".to_owned();
    }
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
