//! A witness, replayed: its two histories side by side, each above what it predicts.

use std::sync::Arc;

use bevy_egui::egui::{Align, Id, Label, Layout, Ui};

use super::parts;
use crate::{
    experiment::ControlId,
    markov::{Aspect, History, Report, Witness},
    mdp::{Chance, Model, State},
    render::{Palette, Pane, SETTLING_SECONDS, ShownStep, Views, text},
    ui::{context::PanelContext, widgets},
};

/// The seconds that the start is shown for, and the observation that both histories reach.
const PAUSES: [f64; 2] = [0.6, 2.0];
/// The seconds of one step, unless a long history needs them to be quicker.
const STRIDE: f64 = 0.5;
const LONGEST_HISTORY: f64 = 8.0;
/// The seconds after the last step in which its reward may still be floating.
const SETTLING: f64 = SETTLING_SECONDS as f64;

/// Where a replay stands.
#[derive(Clone, Copy, Default)]
struct Playhead {
    witness: usize,
    seconds: f64,
    /// Whether it stops where the histories meet.
    holds: bool,
}

impl Playhead {
    /// The first witness, stopped where its histories meet.
    const HELD: Self = Self { witness: 0, seconds: f64::INFINITY, holds: true };
}

#[derive(Clone, Copy, PartialEq)]
enum Phase {
    Past,
    Present,
    Future,
}

/// When things happen. The shorter history starts later, so that both arrive together.
struct Timeline {
    stride: f64,
    meeting: f64,
    parting: f64,
}

impl Timeline {
    fn of(witness: &Witness) -> Self {
        let steps = witness.histories.iter().map(|history| history.steps.len()).max().unwrap_or(0) as f64;
        let stride = STRIDE.min(LONGEST_HISTORY / steps.max(1.0));
        let meeting = PAUSES[0] + steps * stride;
        Self { stride, meeting, parting: meeting + PAUSES[1] }
    }

    /// Where `head` stops.
    fn end(&self, head: Playhead) -> f64 {
        if head.holds { self.parting } else { self.parting + SETTLING }
    }

    fn phase(&self, seconds: f64) -> Phase {
        match seconds {
            _ if seconds > self.parting => Phase::Future,
            _ if seconds >= self.meeting => Phase::Present,
            _ => Phase::Past,
        }
    }

    /// How many of `history`'s steps have begun at `seconds`, and how long ago the latest did.
    fn progress(&self, history: &History, seconds: f64) -> (usize, f64) {
        let (steps, start) = (history.steps.len(), self.meeting - history.steps.len() as f64 * self.stride);
        if seconds > self.parting {
            return (steps + 1, seconds - self.parting);
        }
        let begun = (((seconds - start) / self.stride).ceil().max(0.0) as usize).min(steps);
        (begun, seconds - start - (begun as f64 - 1.0) * self.stride)
    }
}

/// Draws a witness of `report`, in about this `height`.
pub fn show(ui: &mut Ui, cx: &PanelContext, agent: usize, report: &Arc<Report>, height: f32) {
    let (top, experiment) = (ui.cursor().top(), &cx.lab().experiment);
    let Some(model) = experiment.world.model() else { return };
    // It plays from the start whenever it comes into view, or is about something else.
    let (id, subject, frame) = (Id::new("witness"), (cx.lab().revision(), agent), ui.ctx().cumulative_frame_nr());
    let earlier = ui.data(|data| data.get_temp::<(Playhead, (crate::sim::Revision, usize), u64)>(id));
    // With reduced motion it opens where the histories meet, and plays only when it is asked to.
    let first = if cx.reduces_motion() { Playhead::HELD } else { Playhead::default() };
    let mut head = earlier.filter(|it| it.1 == subject && frame <= it.2 + 1).map_or(first, |it| it.0);
    head.witness = head.witness.min(report.witnesses.len() - 1);
    head.seconds = head.seconds.min(Timeline::of(&report.witnesses[head.witness]).end(head));

    controls(ui, report, &mut head);
    let (witness, palette) = (&report.witnesses[head.witness], Palette::of(ui));
    let (timeline, action) = (Timeline::of(witness), &model.description.actions[witness.action]);
    let end = timeline.end(head);
    if head.seconds < end {
        head.seconds = (head.seconds + f64::from(ui.input(|input| input.stable_dt).min(0.1))).min(end);
        ui.ctx().request_repaint();
    }
    ui.data_mut(|data| data.insert_temp(id, (head, subject, frame)));
    ui.label(format!(
        "After both, the agent sees {}. Then it takes “{action}”. What differs: {}.",
        witness.observation,
        witness.affects.label()
    ));

    let (views, narrow) = (cx.resource::<Views>(), parts::is_narrow(ui));
    // Stacked in the simple view, both histories must fit above the lesson.
    let stacked = if cx.interface().is_simple() { 132.0 } else { 190.0 };
    let spare = height - (ui.cursor().top() - top) - parts::bars_height(&witness.possibilities) - 58.0;
    parts::columns(ui, 2, |ui, side| {
        let history = &witness.histories[side];
        let (begun, since) = timeline.progress(history, head.seconds);
        let since = if cx.reduces_motion() { since.max(SETTLING) } else { since };
        let latest = history.steps.iter().chain([&history.then]).take(begun).last();
        let seen = latest.map_or(&history.observation, |it| &it.observation);
        let colour = if timeline.phase(head.seconds) == Phase::Present { palette.accent } else { palette.faint };
        let mut words = history.actions(&model.description);
        if witness.histories[0].observation != witness.histories[1].observation {
            words = format!("From {}: {words}", history.observation);
        }
        parts::history_heading(ui, side, Label::new(words).truncate());
        let suited = views.height(&experiment.world, ui.available_width());
        let room = widgets::strip(ui, if narrow { suited.min(stacked) } else { spare.clamp(150.0, suited.max(150.0)) });

        let trail = trail(model, history, begun);
        let state = trail.last().map_or(State::Finite(history.start), |last| last.outcome.next);
        let mut pane = Pane::still(cx, agent, state, palette);
        (pane.trail, pane.since, pane.blend) = (trail, since as f32, (since / timeline.stride / 0.7).min(1.0) as f32);
        views.draw(ui, room, &pane);

        ui.horizontal(|ui| {
            ui.label(widgets::quiet(format!("What “{action}” leads to")));
            ui.with_layout(Layout::right_to_left(Align::Center), |ui| {
                if widgets::text_width(ui, seen, text::bold(12.0)) + 60.0 < ui.available_width() {
                    widgets::pill(ui, &format!("sees {seen}"), colour);
                }
            });
        });
        parts::bars(ui, &witness.possibilities, side);
    });
}

fn controls(ui: &mut Ui, report: &Report, head: &mut Playhead) {
    let title = |ui: &mut Ui, head: &mut Playhead| {
        ui.label(widgets::strong("Two histories, one observation", 14.0));
        let names = report.witnesses.iter().map(|it| it.affects.iter().map(Aspect::key).collect::<Vec<_>>().join(", "));
        let names: Vec<String> = names.map(|name| if name.is_empty() { "together".to_owned() } else { name }).collect();
        let options: Vec<(usize, &str)> = names.iter().map(String::as_str).enumerate().collect();
        if options.len() > 1 && widgets::segmented(ui, &mut head.witness, &options, None) {
            *head = Playhead { witness: head.witness, ..Playhead::default() };
        }
    };
    let phases = |ui: &mut Ui, head: &mut Playhead| {
        let timeline = Timeline::of(&report.witnesses[head.witness]);
        let mut phase = timeline.phase(head.seconds);
        let options = [
            (Phase::Past, "▶ Replay", ControlId::Replay),
            (Phase::Present, "Same view", ControlId::SameView),
            (Phase::Future, "What follows", ControlId::WhatFollows),
        ];
        if widgets::segmented(ui, &mut phase, &options, None) {
            head.seconds = if phase == Phase::Past { 0.0 } else { timeline.parting };
            head.holds = phase == Phase::Present;
        }
    };
    if parts::is_narrow(ui) {
        title(ui, head);
        phases(ui, head);
    } else {
        ui.horizontal(|ui| {
            title(ui, head);
            ui.with_layout(Layout::right_to_left(Align::Center), |ui| phases(ui, head));
        });
    }
}

/// The first `steps` of `history`, and after its own the one that follows.
fn trail(model: &Model, history: &History, steps: usize) -> Vec<ShownStep> {
    let moves = history.states().zip(history.steps.iter().chain([&history.then])).take(steps);
    let moved = moves.map(|(from, step)| {
        // Views tell a slip from a move by the chance that decided it.
        let earlier = model.outcomes(from, step.action).iter().take_while(|&outcome| *outcome != step.outcome);
        let chance = Chance::bound(earlier.map(|it| it.probability).sum::<f64>() + step.outcome.probability / 2.0);
        let outcome = step.outcome.leading_to(State::Finite(step.outcome.next));
        ShownStep { from: State::Finite(from), action: step.action, explored: false, chance, outcome }
    });
    moved.collect()
}
