//! A pane for each rule: its values on the world, and a sentence on what the replay did to them.

use bevy_egui::egui::{Align, Label, Layout, Rect, Ui, UiBuilder, Vec2, vec2};

use super::{RECORDINGS, ReplayTab, Rule};
use crate::{
    learn::{Algorithm, QTable, Tabular},
    render::{Overlay, Palette, Pane, Scale, ShownStep, Views, agent_colour, shapes, text},
    sim::Trail,
    ui::{
        context::PanelContext,
        cue::{self, Subject},
        widgets::{self, GAP},
    },
    words::{count, plural},
};

/// The height under a pane's world, for its sentences.
const FOOT: f32 = 58.0;
const LEAST_HEIGHT: f32 = 380.0;
/// The most changes that are listed by name.
const MOST_LISTED: usize = 6;

pub fn show(ui: &mut Ui, cx: &PanelContext, tab: &ReplayTab, room: Vec2) {
    let rows = tab.rules.len().div_ceil(((room.x / 300.0) as usize).max(1));
    let height = ((room.y + GAP) / rows as f32 - GAP).max(LEAST_HEIGHT);
    let all = widgets::strip(ui, ((height + GAP) * rows as f32 - GAP).floor());
    cue::reveal(ui, Subject::Main, all);
    let best_reward = cx.lab().experiment.world.model().map_or(0.0, |model| model.best_reward);
    let scales = tab.rules.iter().map(|rule| Scale::of(&values(rule, table(rule)), best_reward));
    let Some(scale) = scales.reduce(Scale::joined) else { return };
    for (rule, rect) in tab.rules.iter().zip(shapes::tiles(all, tab.rules.len().div_ceil(rows), rows, GAP)) {
        widgets::card(ui, rect, |ui| {
            title(ui, rule);
            let room = ui.available_rect_before_wrap();
            let (stage, foot) = room.split_top_bottom_at_y(room.bottom() - FOOT);
            world(ui, cx, tab, rule, stage.with_max_y(stage.bottom() - 6.0), scale);
            let mut foot = ui.new_child(UiBuilder::new().max_rect(foot));
            foot.spacing_mut().item_spacing.y = 2.0;
            let (what, why) = sentences(tab, rule);
            foot.add(Label::new(widgets::strong(what, 13.5)).truncate());
            foot.label(widgets::quiet(why));
        });
    }
}

/// The values on show.
fn table(rule: &Rule) -> &QTable {
    rule.repetition.as_ref().map_or(&rule.tables[1], |repetition| &repetition.table)
}

fn values<'a>(rule: &'a Rule, table: &'a QTable) -> Tabular<'a> {
    Tabular { process: &rule.recording.agent.process, table }
}

fn title(ui: &mut Ui, rule: &Rule) {
    let colour = agent_colour(rule.agent, Palette::of(ui));
    ui.horizontal(|ui| {
        widgets::dot(ui, colour);
        let room = vec2((ui.available_width() - 110.0).max(40.0), ui.available_height());
        ui.allocate_ui(room, |ui| {
            ui.add(Label::new(widgets::strong(&*rule.recording.agent.name, 16.0).color(colour)).truncate())
        });
        let Some(error) = rule.recording.error(table(rule)) else { return };
        ui.with_layout(Layout::right_to_left(Align::Center), |ui| {
            ui.label(widgets::strong(text::figure(error), 16.0).color(colour));
            ui.label(widgets::quiet("error")).on_hover_text("The root mean square of estimate − true value");
        });
    });
}

/// The world at the end of the episode on show, or at its start if none is.
fn world(ui: &mut Ui, cx: &PanelContext, tab: &ReplayTab, rule: &Rule, room: Rect, scale: Scale) {
    let (process, episodes) = (&*rule.recording.agent.process, &rule.recording.episodes);
    let shown = tab.replayed.checked_sub(1).filter(|_| !tab.is_repeating).map_or(&[][..], |index| &episodes[index]);
    let situation = shown.last().map_or(episodes[0][0].from, |last| last.outcome.next);
    let mut pane = Pane::still(cx, rule.agent, process.state(situation), Palette::of(ui));
    let latest = &shown[shown.len().saturating_sub(Trail::LENGTH)..];
    pane.trail = latest.iter().map(|step| ShownStep::of(step, process)).collect();
    (pane.values, pane.overlay, pane.scale) = (Box::new(values(rule, table(rule))), Overlay::Values, scale);
    pane.moved_from = (!shown.is_empty()).then(|| values(rule, &rule.tables[0]));
    cx.resource::<Views>().draw(ui, room, &pane);
}

/// What has happened to the values, and why.
fn sentences(tab: &ReplayTab, rule: &Rule) -> (String, String) {
    let (agent, settings) = (&rule.recording.agent, &rule.recording.agent.settings);
    let Some(repetition) = &rule.repetition else {
        let target = match settings.algorithm {
            Algorithm::McPrediction => "Each visit moves a value towards the return that followed it.".to_owned(),
            Algorithm::TdLambda => {
                "Each step's TD error also reaches the states before it, fading as it goes.".to_owned()
            }
            Algorithm::NStepTd if settings.n_steps > 1 => {
                format!(
                    "Each visit moves a value towards the next {} rewards plus the value after them.",
                    settings.n_steps
                )
            }
            _ => "Each step moves a value towards the reward plus the value of the next state.".to_owned(),
        };
        if tab.replayed == 0 {
            return (format!("Every value starts at {}", text::setting(settings.initial_q)), target);
        }
        let [before, after] = &rule.tables;
        let changes = (0..after.rows() as u32).map(|row| (row, after.max(row) - before.max(row)));
        let changes = Vec::from_iter(changes.filter(|change| change.1 != 0.0));
        let listed =
            changes.iter().map(|&(row, change)| format!("{} {}", agent.process.reading(row), text::signed(change)));

        return match changes.len() {
            0 => ("No value moved".to_owned(), target),
            moved @ 1..=MOST_LISTED => {
                let listed = Vec::from_iter(listed).join(", ");
                (plural!(moved, "1 value moved: {listed}", "{n} values moved: {listed}"), target)
            }
            moved => {
                let most = changes.iter().fold(0.0, |most: f64, change| change.1.abs().max(most));
                (format!("{} values moved, by at most {}", count(moved as u64), text::figure(most)), target)
            }
        };
    };
    let passes = count(repetition.passes);
    let what = match rule.typical.as_ref().and_then(|typical| *typical.answer()?) {
        _ if !repetition.is_over() => format!("Pass {passes}"),
        _ if !repetition.is_settled => format!("Still moving at pass {passes}"),
        Some(error) => format!("Settled. Mean error of {RECORDINGS} such recordings: {}", text::figure(error)),
        None => format!("Settled at pass {passes}"),
    };
    let why = match settings.algorithm {
        Algorithm::McPrediction => "It settles at the mean of the returns that followed each state.",
        Algorithm::NStepTd if settings.n_steps > 1 => "It settles where each value is the mean of its n-step returns.",
        Algorithm::TdLambda => "It settles where each value is the mean of its λ-returns.",
        _ => "It settles at the exact values of a world in which each step is as likely as in the recording.",
    };
    (what, why.to_owned())
}
