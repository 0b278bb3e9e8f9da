//! Sweeps on the stage, one for each press, and the card that says what a sweep does.

use std::sync::Arc;

use bevy::prelude::*;
use bevy_egui::egui::{Button, Ui, vec2};

use super::{
    AutoPlay, WORK, gamma,
    math::{self, Formula},
    solution::{self, Solution},
};
use crate::{
    experiment::{ControlId, NamedPolicy, NamedStates},
    learn::{Process, QTable},
    mdp::Model,
    plan::{Method, Policy, Sweeps},
    render::Palette,
    ui::{
        context::{PanelContext, StateApp},
        cue, widgets,
    },
    words::{count, plural},
};

pub(super) fn plugin(app: &mut App) {
    app.init_panel_state::<Sweeping>();
}

pub struct Sweeping {
    method: Method,
    run: Option<SweepRun>,
    /// The sweep that has been asked for.
    until: u64,
    is_playing: bool,
    playing: AutoPlay,
    /// The improvement of the policy at which playing is to stop.
    stop_at: Option<u32>,
}

impl Default for Sweeping {
    fn default() -> Self {
        let method = Method::ValueIteration;
        Self { method, run: None, until: 0, is_playing: false, playing: default(), stop_at: None }
    }
}

struct SweepRun {
    model: Arc<Model>,
    /// The scene's policy, which evaluation and policy iteration begin with.
    policy: NamedPolicy,
    sweeps: Sweeps,
    /// Where the sweeps are heading, or why they will never arrive.
    goal: Solution,
    /// Some of the tables so far, with their captions, for views that show how the values or the policy came about.
    earlier: Vec<Arc<(String, QTable)>>,
}

/// The most earlier tables that are kept, and the most states of a world for which any are.
const MOST_EARLIER: (usize, usize) = (8, 2000);

impl SweepRun {
    /// The values so far. The actions marked are the greedy ones, or the policy being evaluated.
    fn table(&self, process: &Process) -> QTable {
        let Self { model, sweeps: Sweeps { values, policy, method, .. }, .. } = self;
        let marked = |state| match method {
            Method::ValueIteration => values.best(model, state),
            _ => policy.likeliest(state),
        };
        solution::table(
            process,
            |state, action| values.q(model, state, action),
            |state| (values.v(state), marked(state)),
        )
    }

    /// Keeps the present table if it has a new policy or, where there is no policy to improve, is one of the first.
    fn remember(&mut self, process: &Process) {
        let (sweeps, kept) = (&self.sweeps, self.earlier.len());
        let caption = match sweeps.method {
            Method::PolicyIteration if sweeps.improvements as usize == kept => format!("policy {kept}"),
            Method::PolicyIteration => return,
            _ if Some(&sweeps.count) == [1, 2, 3, 8, 32].get(kept) => format!("sweep {}", sweeps.count),
            _ => return,
        };
        if kept < MOST_EARLIER.0 && self.model.states() <= MOST_EARLIER.1 {
            self.earlier.push(Arc::new((caption, self.table(process))));
        }
    }
}

/// Does a frame's sweeping, and says whether the values have changed. The `whole` process has a row for each state.
pub fn advance(cx: &PanelContext, whole: &Process) -> bool {
    let (gamma, context) = (gamma(cx), cx.interface().context.clone());
    let Some(model) = cx.lab().experiment.world.model().cloned() else { return false };
    let sweeping = &mut *cx.state_mut::<Sweeping>();
    let (method, named) = (sweeping.method, &cx.lab().scene().policy);
    let is_stale =
        |run: &mut SweepRun| !run.goal.is_for(&model, gamma) || run.sweeps.method != method || run.policy != *named;
    if sweeping.run.take_if(is_stale).is_some() {
        (sweeping.until, sweeping.is_playing, sweeping.stop_at) = (0, false, None);
    }
    let before = sweeping.run.as_ref().map(|run| run.sweeps.count);
    let run = sweeping.run.get_or_insert_with(|| {
        let policy = match model.description.idle.filter(|_| method == Method::PolicyIteration) {
            _ if !named.is_empty()
                && let Some(states) = NamedStates::reachable(&cx.lab().experiment.world) =>
            {
                states.policy(named)
            }
            Some(idle) => Policy::among(&model, |_| [idle].into_iter().collect()),
            None => Policy::uniform(&model),
        };
        let goal = Solution::new(&model, gamma, (method == Method::PolicyEvaluation).then(|| policy.clone()));

        let sweeps = Sweeps::new(&model, gamma, method, policy);
        SweepRun { sweeps, goal, model, policy: named.clone(), earlier: Vec::new() }
    });
    run.goal.advance(&context);
    if run.sweeps.end.is_some() || matches!(run.goal.result(), Some(Err(_))) {
        (sweeping.until, sweeping.is_playing) = (sweeping.until.min(run.sweeps.count + 1), false);
        // The sweeps have ended or cannot converge, so a press does at most one.
        sweeping.stop_at = None;
    }
    if sweeping.is_playing {
        sweeping.until = sweeping.until.max(run.sweeps.count + sweeping.playing.steps(&context, run.sweeps.count));
    }
    let stop = run.sweeps.work + 4 * WORK;
    while run.sweeps.work < stop {
        run.remember(whole);
        if sweeping.stop_at.take_if(|last| run.sweeps.improvements >= *last).is_some() {
            (sweeping.until, sweeping.is_playing) = (run.sweeps.count, false);
        }
        if run.sweeps.count >= sweeping.until || run.sweeps.end.is_some() {
            break;
        }
        run.sweeps.advance(&run.model, run.sweeps.count + 1, WORK);
        context.request_repaint();
    }
    run.remember(whole);
    before != Some(run.sweeps.count)
}

impl Sweeping {
    /// The values so far, with their caption.
    pub fn table(&self, process: &Process) -> Option<(String, QTable)> {
        self.run.as_ref().map(|run| (format!("sweep {}", run.sweeps.count), run.table(process)))
    }

    /// Some of the tables before it, with their captions.
    pub fn earlier(&self) -> Vec<Arc<(String, QTable)>> {
        self.run.iter().flat_map(|run| run.earlier.clone()).collect()
    }

    fn is_over(&self) -> bool {
        self.run.as_ref().is_some_and(|run| run.sweeps.end.is_some())
    }
}

/// The buttons that sweep, for the row above the stage.
pub fn button(ui: &mut Ui, cx: &PanelContext) {
    let mut sweeping = cx.state_mut::<Sweeping>();
    let (done, goes_on) = (sweeping.run.as_ref().map_or(0, |run| run.sweeps.count), !sweeping.is_over());
    // A lesson may choose the method in the same step, and its press waits until that method has begun.
    let has_begun = sweeping.run.as_ref().is_some_and(|run| run.sweeps.method == sweeping.method);
    let is_cued = |ui: &Ui, id: ControlId| has_begun && cue::take(ui, id.into());
    if widgets::lead_button(ui, "Sweep", goes_on, vec2(70.0, 26.0)).clicked() || is_cued(ui, ControlId::OneSweep) {
        (sweeping.until, sweeping.is_playing, sweeping.stop_at) = (done + 1, false, None);
    }
    let improvements = sweeping.run.as_ref().map_or(0, |run| run.sweeps.improvements);
    if sweeping.method == Method::PolicyIteration
        && (ui.add_enabled(goes_on, Button::new("Improve")).on_hover_text("Sweep until the policy changes").clicked()
            || is_cued(ui, ControlId::Improve))
    {
        (sweeping.until, sweeping.is_playing, sweeping.stop_at) = (u64::MAX, false, Some(improvements + 1));
    }
    if ui.add_enabled(goes_on, Button::new(if sweeping.is_playing { "Pause" } else { "To the end" })).clicked() {
        (sweeping.until, sweeping.is_playing, sweeping.stop_at) = (done, !sweeping.is_playing, None);
    }
    if is_cued(ui, ControlId::SweepToEnd) {
        (sweeping.until, sweeping.is_playing, sweeping.stop_at) = (done, true, None);
    }
    if ui.add_enabled(done > 0, Button::new("Restart")).clicked() {
        (sweeping.run, sweeping.until, sweeping.is_playing) = (None, 0, false);
    }
    if sweeping.run.is_none() || sweeping.is_playing || sweeping.until > done && goes_on {
        ui.ctx().request_repaint();
    }
}

/// The card beside the curves: the method, its formula, and how far it has come.
pub fn card(ui: &mut Ui, cx: &PanelContext) {
    let (mut sweeping, palette) = (cx.state_mut::<Sweeping>(), Palette::of(ui));
    let options = [
        (Method::ValueIteration, "Value iteration", ControlId::ValueIteration),
        (Method::PolicyEvaluation, "Policy evaluation", ControlId::PolicyEvaluation),
        (Method::PolicyIteration, "Policy iteration", ControlId::PolicyIteration),
    ];
    ui.spacing_mut().item_spacing.y = 5.0;
    if widgets::segmented(ui, &mut sweeping.method, &options, Some(ui.available_width())) {
        ui.ctx().request_repaint();
    }
    let Some(SweepRun { model, sweeps, goal, policy, .. }) = &sweeping.run else { return };
    let mut formula = Formula::default();
    formula.words("V(s) ←");
    match sweeps.method {
        Method::ValueIteration => formula.under("max", "a"),
        _ => formula.under("∑", "a").words("π(a|s)"),
    };
    formula.under("∑", "s′, r").words("p(s′, r|s, a)").words("[r + γ V(s′)]");
    let set = formula.set(ui, (ui.available_width() / 25.0).min(16.0), ui.available_width());
    let rect = widgets::strip(ui, set.height);
    set.draw(ui, rect, None);

    let start = sweeps.values.start(model);
    let progress = match (&sweeps.end, sweeps.count) {
        (Some(Ok(())), done) => plural!(done, "Settled after 1 sweep", "Settled after {n} sweeps"),
        (_, 0) => "Every state starts at 0. Press Sweep.".to_owned(),
        (_, done) => format!("Sweep {} · largest change {}", count(done), math::number(sweeps.change)),
    };
    ui.label(widgets::strong(progress, 14.0));
    match (goal.result(), sweeps.end.clone().and_then(Result::err)) {
        (Some(Err(cause)), _) | (_, Some(cause)) => {
            ui.label(widgets::quiet(format!("It cannot settle: {}.", solution::reason(&cause))).color(palette.bad));
            return;
        }
        (Some(Ok(exact)), _) => ui.label(format!(
            "The start is worth {} so far, and exactly {}.",
            math::number(start),
            math::number(exact.start(model))
        )),
        (None, _) => ui.label(format!("The start is worth {} so far.", math::number(start))),
    };
    ui.label(widgets::quiet(match sweeps.method {
        Method::ValueIteration => "Each sweep looks one step further ahead.".to_owned(),
        Method::PolicyEvaluation if policy.is_empty() => {
            "The policy is uniform: every action equally likely.".to_owned()
        }
        Method::PolicyEvaluation => "The policy is the scene's. The Bellman tab changes it.".to_owned(),
        Method::PolicyIteration => plural!(
            sweeps.improvements,
            "When the values settle, the policy turns greedy: 1 time so far.",
            "When the values settle, the policy turns greedy: {n} times so far."
        ),
    }));
}
