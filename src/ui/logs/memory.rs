//! The memory that the open log calls for: finding it, what it gains, and learning with it.

use bevy_egui::egui::{Label, Ui, vec2};

use super::state::OpenLog;
use crate::{
    experiment::questions::FindLogMemory,
    markov::{MemoryReport, USUAL_LOG_STATES, Verdict, WhichMemory},
    mdp::Memory,
    render::{Palette, automaton, text},
    sim::Background,
    ui::{
        context::PanelContext,
        markov::{bar, columns},
        memory::rules,
        widgets::{self, GAP},
    },
    words::{percent, plural},
};

pub fn show(ui: &mut Ui, cx: &PanelContext, open: &mut OpenLog) {
    ui.spacing_mut().item_spacing.y = GAP;
    let Some(log) = open.rows.as_ref().map(|rows| rows.whole.clone()) else {
        // A saved agent holds its memory, but no rows to judge that on.
        if let Some(memory) = &open.learned.agent.coding.memory {
            widgets::sheet(ui, |ui| headline(ui, memory.summary()));
            drawing(ui, cx, memory, open.stem());
        }
        return;
    };
    let find = |which| Some(Background::ask(FindLogMemory { log: log.clone(), which }));
    if open.finding.as_mut().is_some_and(|finding| !finding.poll()) {
        ui.ctx().request_repaint();
    }
    // The Markov check can also apply a memory, which is then the one to show.
    let is_other = |finding: &Background<Result<MemoryReport, String>>| {
        finding.answer().is_some_and(|report| report.as_ref().ok().map(|it| &it.memory) != open.memory.as_ref())
    };
    if let Some(memory) = open.memory.clone().filter(|_| open.finding.as_ref().is_none_or(is_other)) {
        open.finding = find(WhichMemory::Given(memory));
    }
    match open.finding.as_ref().map(|finding| finding.answer().cloned()) {
        None => {
            if widgets::sheet(ui, invitation) {
                open.finding = find(WhichMemory::Best(USUAL_LOG_STATES));
                ui.ctx().request_repaint();
            }
        }
        Some(None) => widgets::sheet(ui, |ui| {
            headline(ui, "Finding the memory…".to_owned());
            ui.add(Label::new("It tries rules on four episodes in five, and keeps the rest to test them on.").wrap());
        }),
        Some(Some(Err(cause))) => widgets::sheet(ui, |ui| {
            ui.label(widgets::strong("The order of the rows is unknown", 19.0).color(Palette::of(ui).bad));
            ui.add(Label::new(format!("A memory follows an episode row by row, and here it cannot: {cause}.")).wrap());
        }),
        Some(Some(Ok(report))) => found(ui, cx, open, &report),
    }
}

fn headline(ui: &mut Ui, words: String) {
    ui.add(Label::new(widgets::strong(words, 19.0).color(Palette::of(ui).accent)).wrap());
}

/// Says whether the search is to begin.
fn invitation(ui: &mut Ui) -> bool {
    ui.label(widgets::strong("What must be remembered?", 19.0));
    let words = "If what happens next depends on something earlier in the episode, the state is missing a memory. \
                 This searches the log for a few rules, such as “on entering the storeroom, go to state 1”, that \
                 make its next states and rewards easier to predict.";
    ui.add(Label::new(words).wrap());
    widgets::lead_button(ui, "Find the memory", true, vec2(170.0, 30.0)).clicked()
}

fn found(ui: &mut Ui, cx: &PanelContext, open: &mut OpenLog, report: &MemoryReport) {
    let (palette, memory) = (Palette::of(ui), &report.memory);
    widgets::sheet(ui, |ui| {
        headline(ui, report.summary());
        let (title, grounds) = report.remaining();
        let colour = match report.check.verdict {
            Verdict::NoEvidence => palette.good,
            Verdict::NotMarkov => palette.bad,
            _ => palette.ink,
        };
        ui.scope(|ui| {
            ui.spacing_mut().item_spacing.y = 3.0;
            ui.add(Label::new(widgets::strong(title, 14.0).color(colour)).wrap());
            ui.add(Label::new(widgets::quiet(grounds)).wrap());
        });
        if memory.states > 1 {
            ui.horizontal_wrapped(|ui| buttons(ui, open, memory));
        }
    });
    if memory.states == 1 {
        return;
    }
    if let Some(held_out) = report.held_out.filter(|it| it.telling_rows > 0) {
        widgets::sheet(ui, |ui| {
            ui.spacing_mut().item_spacing.y = 6.0;
            let words = plural!(
                held_out.telling_rows,
                "The probability given to what happened, in the 1 held-out row where the memory changes the prediction",
                "The probability given to what happened, in the {n} held-out rows where the memory changes the prediction"
            );
            ui.add(Label::new(words).wrap()).on_hover_text(report.gain().unwrap_or_default());
            columns(ui, 2, |ui, side| {
                let (label, colour) = [("Without it", palette.faint), ("With it", palette.good)][side];
                bar(ui, label, &percent(held_out.probability[side]), held_out.probability[side], colour);
            });
        });
    }
    drawing(ui, cx, memory, open.stem());
}

fn buttons(ui: &mut Ui, open: &mut OpenLog, memory: &Memory) {
    if open.memory.is_none() {
        if widgets::lead_button(ui, "Learn with this memory", true, vec2(190.0, 30.0)).clicked() {
            open.remember(Some(memory.clone()));
        }
        return;
    }
    if ui.button("Learn without it").clicked() {
        open.remember(None);
    }
    let advice = open.learned.advice.evaluation().filter(|_| open.learning.is_none() && open.failure.is_none());
    ui.label(match advice {
        Some(it) => format!("With it, the policy's return is about {}.", text::figure(it.policy)),
        None => "The policy now uses it.".to_owned(),
    });
}

/// The automaton over its rules. Files that it is saved as begin with `stem`.
fn drawing(ui: &mut Ui, cx: &PanelContext, memory: &Memory, stem: &str) {
    let is_narrow = ui.available_width() < 500.0;
    let height = match memory.states {
        ..=2 => 170.0,
        3 if !is_narrow => 190.0,
        _ => 320.0,
    };
    let room = widgets::strip(ui, height);
    widgets::card(ui, room, |ui| {
        automaton::draw(ui, ui.available_rect_before_wrap(), memory, None, Palette::of(ui).accent);
    });
    widgets::sheet(ui, |ui| rules::show(ui, cx, memory, stem));
}
