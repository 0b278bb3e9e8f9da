//! The switch above the stage: learned values, exact ones, their difference, or those of the sweeps so far.

use std::sync::Arc;

use bevy::prelude::*;
use bevy_egui::egui::Ui;

use super::{
    is_finite,
    solution::{self, Solution},
    sweeps::{self, Sweeping},
};
use crate::{
    experiment::{Agent, ControlId},
    learn::{Process, QTable, Tabular},
    plan::Values,
    render::{Palette, Scale, Substitute},
    sim::{RequestSystems, Revision},
    ui::{
        context::{PanelContext, StateApp, scene_switched},
        hooks::{self, Card, Hooks},
        interface::UiRequest,
        parts::Part,
        widgets,
    },
};

pub(super) fn plugin(app: &mut App) {
    app.init_panel_state::<ValueSource>()
        .add_systems(Update, (show_learned.run_if(scene_switched), substitute).chain().after(RequestSystems));
    let mut hooks = Hooks::of(app);
    hooks.stage_tools.insert(0, (Part::Sources, switch));
    hooks.cards.push(Card { applies: |cx| cx.state::<ValueSource>().source == Source::Sweeps, show: sweeps::card });
}

/// Whose values are on the stage.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
enum Source {
    #[default]
    Learned,
    Exact,
    Difference,
    Sweeps,
}

#[derive(Default)]
struct ValueSource {
    source: Source,

    /// One for each discount among the agents.
    solutions: Vec<Solution>,
    /// The scene's revision, and its world seen whole.
    whole: Option<(Revision, Arc<Process>)>,
    /// What the tables on stage were made from.
    inputs: Option<Inputs>,
}

/// All that the tables depend on, apart from the sweeps.
#[derive(Clone, Copy, PartialEq)]
struct Inputs {
    source: Source,
    revision: Revision,
    /// How many solutions are still awaited.
    unsolved: usize,
    /// The steps of training, if the tables show learned values.
    steps: Option<u64>,
}

fn switch(ui: &mut Ui, cx: &PanelContext) {
    if !is_finite(cx) {
        return;
    }
    let mut shown = cx.state_mut::<ValueSource>();
    let options = [
        (Source::Learned, "Learned", ControlId::Learned),
        (Source::Exact, "Exact", ControlId::Exact),
        (Source::Difference, "Difference", ControlId::Difference),
        (Source::Sweeps, "Sweeps", ControlId::Sweeps),
    ];
    if widgets::tool(ui, &mut shown.source, &options) {
        ui.ctx().request_repaint();
    }
    if shown.source == Source::Sweeps {
        return sweeps::button(ui, cx);
    }
    let predictions = cx.lab().runs().filter_map(|run| run.agent.prediction.as_deref());
    let faults = predictions.filter_map(|it| it.exact.fault()).map(|cause| Some(Err(cause.clone())));
    for result in faults.chain(shown.solutions.iter().map(Solution::result)) {
        match result {
            Some(Ok(_)) => continue,
            None => ui.label(widgets::quiet("solving…")),
            Some(Err(cause)) => {
                ui.colored_label(Palette::of(ui).bad, format!("No exact values: {}.", solution::reason(&cause)))
            }
        };
        break;
    }
}

/// Someone who comes to another scene and trains must see what is learned.
fn show_learned(cx: PanelContext) {
    cx.state_mut::<ValueSource>().source = Source::Learned;
}

/// Keeps the tables on stage in step with the choice, the scene and the training.
fn substitute(cx: PanelContext) {
    let (cx, lab, shown) = (&cx, cx.lab(), &mut *cx.state_mut::<ValueSource>());
    if !is_finite(cx) {
        shown.source = Source::Learned;
    }
    if shown.source == Source::Learned || hooks::open_tab(cx).is_some() {
        shown.solutions.clear();
        if shown.inputs.take().is_some() {
            cx.send(UiRequest::Substitutes(Vec::new()));
        }
        return;
    }
    if shown.whole.as_ref().is_none_or(|whole| whole.0 != lab.revision()) {
        shown.whole = solution::whole_process(lab.experiment).map(|process| (lab.revision(), process));
    }
    let (has_swept, unsolved) = match &shown.whole {
        Some((_, whole)) if shown.source == Source::Sweeps => (sweeps::advance(cx, whole), 0),
        _ => (false, shown.solve(cx)),
    };
    let progress = lab.runs().map(|run| run.trainer.progress());
    let steps = progress.map(|progress| progress.steps + u64::from(progress.episode.steps));
    let steps = (shown.source == Source::Difference).then(|| steps.sum());
    let inputs = Inputs { source: shown.source, revision: lab.revision(), unsolved, steps };
    if shown.inputs.replace(inputs) != Some(inputs) || has_swept {
        let substitutes = (0..cx.lab().runs().len()).map(|agent| shown.substitute(cx, agent)).collect();
        cx.send(UiRequest::Substitutes(substitutes));
    }
}

impl ValueSource {
    /// Works on the exact values, and says how many solutions are still awaited.
    fn solve(&mut self, cx: &PanelContext) -> usize {
        let lab = cx.lab();
        let Some(model) = lab.experiment.world.model() else { return 0 };
        // An agent that predicts has solved its policy's values for its own curve.
        let gammas = lab.runs().filter(|run| run.agent.prediction.is_none()).map(|run| run.agent.settings.gamma);
        self.solutions.retain(|solution| gammas.clone().any(|gamma| solution.is_for(model, gamma)));
        for gamma in gammas {
            if !self.solutions.iter().any(|solution| solution.is_for(model, gamma)) {
                self.solutions.push(Solution::new(model, gamma, None));
            }
        }
        let pending = |solution: &&mut Solution| solution.result().is_none();
        if let Some(solution) = self.solutions.iter_mut().find(pending) {
            solution.advance(&cx.interface().context);
            cx.interface().context.request_repaint();
        }
        self.solutions.iter_mut().filter(pending).count() + lab.runs().filter(|run| run.curve.is_empty()).count()
    }

    fn substitute(&self, cx: &PanelContext, agent: usize) -> Option<Substitute> {
        let lab = cx.lab();
        let (model, process) = (lab.experiment.world.model()?, self.whole.as_ref()?.1.clone());
        let gamma = lab.run(agent).agent.settings.gamma;
        let prediction = lab.run(agent).agent.prediction.as_deref();
        let optimal = || self.solutions.iter().find(|solution| solution.is_for(model, gamma))?.result()?.ok();
        let (caption, table, scale) = match (self.source, prediction.map_or_else(optimal, |it| it.exact.values())) {
            (Source::Sweeps, _) => {
                let (caption, table) = cx.state::<Sweeping>().table(&process)?;
                (caption, table, None)
            }
            (Source::Difference, Some(exact)) => {
                let table = difference(&process, &lab.run(agent).agent, cx.lab().agent(agent).table, exact)?;
                let most =
                    Scale::of(&Tabular { process: &process, table: &table }, model.best_reward.abs().max(1.0) / 10.0)
                        .high;
                ("learned − exact".to_owned(), table, Some(Scale { low: -most, high: most }))
            }
            (_, Some(exact)) => {
                let marked =
                    |state| prediction.map_or_else(|| exact.best(model, state), |it| it.policy.likeliest(state));
                let summary = |state| (exact.v(state), marked(state));
                let table = solution::table(&process, |state, action| exact.q(model, state, action), summary);
                ("exact".to_owned(), table, None)
            }
            // Learned values must not pass for exact ones while there are none.
            (_, None) => ("exact".to_owned(), process.table(0.0), None),
        };
        let earlier = if self.source == Source::Sweeps { cx.state::<Sweeping>().earlier() } else { Vec::new() };
        Some(Substitute { process, table, caption, scale, earlier })
    }
}

/// For each state, how far the agent's values are above the `exact` ones. It keeps the agent's own best actions.
fn difference(whole: &Process, own: &Agent, learned: &QTable, exact: &Values) -> Option<QTable> {
    // A preference is no estimate of a value.
    let observed = own.process.finite().filter(|_| !own.settings.algorithm.is_gradient())?;
    let row = |state: u32| learned.most_visited(observed.rows_of(state)).unwrap_or(0);
    let target = |state, action| {
        if own.prediction.is_some() { exact.v(state) } else { exact.q(&observed.world, state, action) }
    };
    let entry = |state, action| learned.get(row(state), action) - target(state, action);
    Some(solution::table(whole, entry, |state| (learned.max(row(state)) - exact.v(state), learned.best(row(state)))))
}
