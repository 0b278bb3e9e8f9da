//! The Markov tab: one agent's verdict, the evidence, the repairs and the cost.

use bevy_egui::egui::{Ui, Vec2};

use super::{
    checks::{Checks, Finding},
    cost, logged, parts, replay, subject,
};
use crate::{
    experiment::AgentSpec,
    markov::{Frames, Repairs, Report, Verdict},
    render::{Palette, Pane, SETTLING_SECONDS, Views},
    ui::{
        context::PanelContext,
        cue, memory,
        widgets::{self, GAP},
    },
    words::count,
};

/// The height kept for the card under the witness.
const FOOT: f32 = 112.0;

pub fn show(ui: &mut Ui, cx: &PanelContext, room: Vec2) {
    let (top, scene) = (ui.cursor().top(), cx.lab().scene());
    ui.spacing_mut().item_spacing.y = GAP;
    subject::switch(ui, cx);
    let agent = cx.state::<Checks>().chosen;
    let (options, mut chosen) = (widgets::agents(scene), agent);
    let choose = |ui: &mut Ui| {
        if options.len() > 1 && widgets::segmented(ui, &mut chosen, &options, None) {
            ui.ctx().request_repaint();
        }
    };
    findings(ui, cx, agent, top + room.y, choose);
    cx.state_mut::<Checks>().chosen = chosen;
}

/// Fills `ui` down to about `bottom`. `choose` stands before the verdict.
fn findings(ui: &mut Ui, cx: &PanelContext, agent: usize, bottom: f32, mut choose: impl FnMut(&mut Ui)) {
    let agents = &cx.lab().experiment.agents;
    let checks = cx.state::<Checks>();
    let Some((check, own)) = checks.agents.get(agent).zip(agents.get(agent)) else { return };
    let seen = own.process.observer().summary(&cx.lab().experiment.world.description);
    let subject = format!("seeing {seen}");
    let report = match &check.finding {
        Finding::Exact(job) => job.answer().cloned(),
        Finding::Recorded(job) => {
            let subject = format!("seeing {seen}, on a log of random steps");
            return logged::show(ui, job.answer(), &subject, choose, |_| {});
        }
    };
    drop(checks);
    let Some(report) = report else { return widgets::sheet(ui, |ui| parts::headline(ui, choose, None, &subject, "")) };

    widgets::sheet(ui, |ui| {
        parts::columns(ui, if report.verdict == Verdict::Markov { 1 } else { 2 }, |ui, column| match column {
            0 => parts::headline(ui, &mut choose, Some(report.verdict), &subject, &report.explanation()),
            _ => repairs(ui, cx, agent, &report),
        });
    });
    if !report.witnesses.is_empty() {
        let height = bottom - ui.cursor().top() - FOOT - GAP;
        widgets::sheet(ui, |ui| {
            replay::show(ui, cx, agent, &report, height - 22.0);
            cue::reveal(ui, cue::Subject::Main, ui.min_rect());
        });
    }
    // An agent that predicts is not trying to score well.
    if !cx.lab().run(agent).agent.settings.algorithm.predicts() {
        widgets::sheet(ui, |ui| {
            parts::columns(ui, 2, |ui, column| match column {
                0 => cost::bars(ui, cx, agent),
                _ => cost::reading(ui, cx, agent),
            });
        });
    }
    if report.verdict == Verdict::Markov {
        let height = bottom - ui.cursor().top() - 24.0;
        widgets::sheet(ui, |ui| {
            parts::columns(ui, 2, |ui, column| match column {
                0 => meaning(ui, cx, agent),
                _ => stage(ui, cx, agent, height),
            });
        });
    }
}

fn repairs(ui: &mut Ui, cx: &PanelContext, agent: usize, report: &Report) {
    let lab = cx.lab();
    let (observer, description) = (lab.experiment.agents[agent].process.observer(), &lab.experiment.world.description);
    let mut show_where = false;
    ui.spacing_mut().interact_size.y = 28.0;
    ui.horizontal_wrapped(|ui| {
        if let Some(repairs) = &report.repairs {
            ui.label(widgets::strong("Repair", 14.0));
            let hint = "This makes the observation Markov. The agent then learns again";
            // In the simple view, only the lesson's button leads.
            let mut leads = !cx.interface().is_simple();
            let mut repair =
                |ui: &mut Ui, label: &str| parts::repair_button(ui, label, &mut leads).on_hover_text(hint).clicked();
            for added in &repairs.features {
                if repair(ui, &Repairs::addition(added, description)) {
                    let names = Repairs::widen(observer, added).names(description);
                    cx.edit(|scene| scene.agents[agent].observe = Some(names));
                }
            }
            if let Frames::Enough(frames) = repairs.frames
                && repair(ui, &format!("Stack {frames} frames"))
            {
                cx.edit(|scene| scene.agents[agent].frames = frames);
            }
            let hint = "The least that it must remember for its state to be Markov";
            if parts::repair_button(ui, "Find the memory", &mut leads).on_hover_text(hint).clicked() {
                memory::open(cx, agent);
            }
            show_where = ui.button("Show where").on_hover_ui(|ui| offenders(ui, report)).clicked();
        }
        if report.verdict != Verdict::Markov {
            way_back(ui, cx, agent);
        }
    });
    if let Some(remarks) = report.repairs.as_ref().map(Repairs::remarks).filter(|remarks| !remarks.is_empty()) {
        ui.label(widgets::quiet(remarks.join(" ")));
    }
    if show_where {
        cx.state_mut::<Checks>().shading = Some(true);
        cx.show_tab(None);
    }
}

/// Offers the observation that the scene was opened with, if that has changed.
fn way_back(ui: &mut Ui, cx: &PanelContext, agent: usize) {
    let spec = &cx.lab().scene().agents[agent];
    let original = cx.lab().open.original.agents.iter().find(|original| original.name == spec.name);
    let restored = original.cloned().map(|AgentSpec { observe, frames, memory, .. }| AgentSpec {
        observe,
        frames,
        memory,
        ..spec.clone()
    });
    if let Some(restored) = restored.filter(|restored| restored != spec)
        && ui.button("Back to what it saw at first").clicked()
    {
        cx.edit(|scene| scene.agents[agent] = restored);
    }
}

fn offenders(ui: &mut Ui, report: &Report) {
    const LISTED: usize = 8;
    ui.label("Hatch these observations on the stage:");
    for offender in report.offenders.iter().take(LISTED) {
        ui.label(widgets::quiet(&offender.observation));
    }
    if report.offenders.len() > LISTED {
        ui.label(widgets::quiet(format!("and {} more", count((report.offenders.len() - LISTED) as u64))));
    }
}

/// The agent itself, in about this `height`, so that a repair can be seen to work.
fn stage(ui: &mut Ui, cx: &PanelContext, agent: usize, height: f32) {
    let (views, palette) = (cx.resource::<Views>(), Palette::of(ui));
    let suited = views.height(&cx.lab().experiment.world, ui.available_width());
    let room = widgets::strip(ui, if cx.interface().narrow { suited } else { height.max(220.0) });
    let Some(pane) = Pane::live(cx, agent, palette) else { return ui.ctx().request_repaint() };
    views.draw(ui, room, &pane);
    if pane.since < SETTLING_SECONDS {
        ui.ctx().request_repaint();
    }
}

/// What a Markov verdict promises, and a way to lose it.
fn meaning(ui: &mut Ui, cx: &PanelContext, agent: usize) {
    ui.label(widgets::strong("What that gives you", 14.0));
    ui.label(
        "One row for each observation is enough: remembering more could not improve a single prediction. So the Bellman \
         equations hold for this table, and Q-learning approaches the optimal values if it keeps trying every action and \
         its step size shrinks slowly enough. Chance does no harm, as long as the past says nothing about it.",
    );
    let lab = cx.lab();
    let (observer, description) = (lab.experiment.agents[agent].process.observer(), &lab.experiment.world.description);
    ui.add_space(6.0);
    ui.label(widgets::strong("Try losing it", 14.0));
    ui.label(
        "The property belongs to the observation, not to the agent. Take something away, and it is checked again.",
    );
    ui.horizontal_wrapped(|ui| {
        for &feature in &observer.features {
            let name = &description.features[feature].name;
            if ui.button(format!("Hide {name}")).clicked() {
                let names = observer.names(description).into_iter().filter(|other| other != name).collect();
                cx.edit(|scene| scene.agents[agent].observe = Some(names));
            }
        }
        way_back(ui, cx, agent);
    });
}
