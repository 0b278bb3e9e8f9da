//! The Replay tab: one recorded set of episodes under the rule of each agent that predicts, side by side.

mod episodes;
mod panes;

use bevy::prelude::*;
use bevy_egui::egui::{self, Button, Context, Ui, vec2};

use super::{AutoPlay, WORK};
use crate::{
    experiment::{ControlId, Recording, Repetition, TabId},
    learn::QTable,
    sim::{Background, Lab, Revision},
    ui::{
        context::{PanelContext, StateApp},
        cue,
        hooks::{Hooks, Tab},
        widgets::{self, GAP},
    },
};

/// How many recordings the typical error is a mean over.
const RECORDINGS: u64 = 100;
/// That mean is left out where one pass is more work than this.
const MOST_WORK_FOR_MEAN: usize = 5000;

pub(super) fn plugin(app: &mut App) {
    app.init_scene_state::<ReplayTab>();
    let applies = |cx: &PanelContext| cx.lab().runs().any(|run| run.agent.prediction.is_some());
    Hooks::of(app).tabs.push(Tab { id: TabId::Replay, name: "Replay", takes_over: false, applies, show });
}

struct ReplayTab {
    /// How many episodes to record.
    count: usize,
    /// The scene's revision and the `count` that the rules were made for.
    about: Option<(Revision, usize)>,
    rules: Vec<Rule>,
    /// How many of the episodes have been replayed once.
    replayed: usize,
    /// Whether they are being replayed again and again.
    is_repeating: bool,
    playing: AutoPlay,
}

impl Default for ReplayTab {
    fn default() -> Self {
        Self { count: 10, about: None, rules: Vec::new(), replayed: 0, is_repeating: false, playing: default() }
    }
}

/// One agent's rule, at work on the recording.
struct Rule {
    /// The agent's place in the scene.
    agent: usize,
    recording: Recording,
    /// The values before the episode on show, and after it.
    tables: [QTable; 2],
    repetition: Option<Repetition>,
    /// The mean error at which batch updating settles, over many recordings.
    typical: Option<Background<Option<f64>>>,
}

impl ReplayTab {
    /// Records the episodes, if the scene or their number has changed.
    fn record(&mut self, lab: &Lab) {
        let about = Some((lab.revision(), self.count));
        if std::mem::replace(&mut self.about, about) == about {
            return;
        }
        let predictors = lab.experiment.agents.iter().enumerate().filter(|(_, agent)| agent.prediction.is_some());
        self.rules.clear();
        for (agent, predictor) in predictors {
            let recording = Recording::new(predictor, lab.scene().seed, self.count);
            if self.rules.first().is_none_or(|first| first.recording.is_same_as(&recording)) {
                self.rules.push(Rule { agent, recording, tables: default(), repetition: None, typical: None });
            }
        }
        // A person who moves a slider wants to see the same moment under the new setting.
        let is_repeating = self.is_repeating;
        self.go_to(self.replayed);
        self.is_repeating = is_repeating;
    }

    fn episodes(&self) -> usize {
        self.rules.first().map_or(0, |rule| rule.recording.episodes.len())
    }

    /// Shows the values after so many episodes have been `replayed`.
    fn go_to(&mut self, replayed: usize) {
        (self.replayed, self.is_repeating) = (replayed.min(self.episodes()), false);
        for rule in &mut self.rules {
            rule.tables = [self.replayed.saturating_sub(1), self.replayed].map(|it| rule.recording.table_after(it));
            rule.repetition = None;
        }
    }

    /// Does a frame's passes of batch updating.
    fn repeat(&mut self, context: &Context, seed: u64) {
        self.replayed = self.episodes();
        let repetitions = || self.rules.iter().filter_map(|rule| rule.repetition.as_ref());
        let is_over = repetitions().filter(|it| it.is_over()).count() == self.rules.len();
        let done = repetitions().map(|it| it.passes).max().unwrap_or(0);
        let due = if is_over { 0 } else { self.playing.steps(context, done) };
        for Rule { recording, repetition, typical, .. } in &mut self.rules {
            let (repetition, work) = (repetition.get_or_insert_with(|| recording.repeat()), recording.work_per_pass());
            (0..due.min((WORK / 4).div_ceil(work as u64))).for_each(|_| repetition.pass(recording));
            if work <= MOST_WORK_FOR_MEAN {
                let seeds = || (0..RECORDINGS).map(|offset| seed.wrapping_add(offset)).collect();
                let task = || Recording::settled_error(&recording.agent, seeds(), recording.episodes.len());
                if !typical.get_or_insert_with(|| Background::spawn(task())).poll() {
                    context.request_repaint();
                }
            }
        }
    }
}

fn show(ui: &mut Ui, cx: &PanelContext, room: egui::Vec2) {
    let (top, tab) = (ui.cursor().top(), &mut *cx.scene_state::<ReplayTab>());
    ui.spacing_mut().item_spacing.y = GAP;
    tab.record(&cx.lab());
    controls(ui, tab);
    if tab.episodes() == 0 {
        let limit = crate::words::count(Recording::MAX_STEPS as u64);
        ui.label(format!("The first episode takes more than {limit} steps, too many to record. Lower the step limit."));
        return;
    }
    if let Some(chosen) = widgets::sheet(ui, |ui| episodes::show(ui, tab)) {
        tab.go_to(chosen);
    }
    if tab.is_repeating {
        tab.repeat(ui.ctx(), cx.lab().scene().seed);
    }
    panes::show(ui, cx, tab, vec2(room.x, room.y - (ui.cursor().top() - top)));
}

fn controls(ui: &mut Ui, tab: &mut ReplayTab) {
    ui.horizontal_wrapped(|ui| {
        let has_next = tab.replayed < tab.episodes();
        let next = widgets::lead_button(ui, "Next episode", has_next, vec2(112.0, 26.0));
        if cue::take(ui, ControlId::NextEpisode.into()) | next.clicked() {
            tab.go_to(if has_next { tab.replayed + 1 } else { 1 });
        }
        let repeat =
            widgets::lead_button(ui, "Repeat until settled", !has_next && !tab.is_repeating, vec2(160.0, 26.0));
        let repeat =
            repeat.on_hover_text("Batch updating: the values change only after each pass over all the episodes");
        if cue::take(ui, ControlId::RepeatEpisodes.into()) | repeat.clicked() {
            tab.go_to(usize::MAX);
            tab.is_repeating = true;
        }
        if ui.add_enabled(tab.replayed > 0, Button::new("Restart")).clicked() {
            tab.go_to(0);
        }
        let counts = [(3, "3 episodes"), (10, "10 episodes"), (100, "100 episodes")];
        if widgets::row_width(ui, &counts) > ui.available_size_before_wrap().x {
            ui.end_row();
        }
        if widgets::segmented(ui, &mut tab.count, &counts, None) {
            ui.ctx().request_repaint();
        }
    });
}
