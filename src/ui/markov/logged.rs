//! The check of a log: one that was opened, or the one recorded for a continuous world.

use std::sync::{Arc, Mutex, PoisonError, Weak};

use bevy_egui::egui::{Id, Label, Ui};

use super::parts;
use crate::{
    experiment::questions::CheckLog,
    learn::replay::{Log, UnusedColumn},
    markov::{self, Frames, LogReport},
    mdp::{MAX_FRAMES, Memory},
    render::{Palette, text},
    sim::Background,
    ui::{
        field::Number,
        widgets::{self, GAP},
    },
    words::{plural, with_quotation_marks},
};

/// The most offending states that are shown.
const LISTED: usize = 8;

/// The check of an opened log, and the choice of what to observe in it.
struct Inspection {
    log: Weak<Log>,
    /// The log's features, and whether each is observed.
    features: Vec<(String, bool)>,
    frames: usize,
    memory: Option<Memory>,
    job: Background<Arc<LogReport>>,
}

impl Inspection {
    fn new(log: &Arc<Log>, frames: usize, memory: Option<Memory>) -> Self {
        let features = markov::log_features(log).into_iter().map(|name| (name, true)).collect();
        let job = Background::ask(CheckLog { log: log.clone(), observed: None, frames, memory: memory.clone() });
        Self { log: Arc::downgrade(log), features, frames, memory, job }
    }

    fn restart(&mut self, log: &Arc<Log>) {
        let names: Vec<String> = self.features.iter().filter(|it| it.1).map(|it| it.0.clone()).collect();
        let observed = (names.len() < self.features.len()).then_some(names);
        self.job =
            Background::ask(CheckLog { log: log.clone(), observed, frames: self.frames, memory: self.memory.clone() });
    }
}

/// Checks `log` over so many `frames` or with a `memory` in the background, and draws what was found. Gives any columns
/// that were chosen as a repair.
pub fn log_check(
    ui: &mut Ui,
    log: &Arc<Log>,
    frames: &mut usize,
    memory: &mut Option<Memory>,
) -> Option<Vec<UnusedColumn>> {
    let kept = ui
        .data_mut(|data| data.get_temp_mut_or_default::<Arc<Mutex<Option<Inspection>>>>(Id::new("log check")).clone());
    let mut kept = kept.lock().unwrap_or_else(PoisonError::into_inner);
    kept.take_if(|it| it.log.as_ptr() != Arc::as_ptr(log));
    let inspection = kept.get_or_insert_with(|| Inspection::new(log, *frames, memory.clone()));
    if !inspection.job.poll() {
        ui.ctx().request_repaint();
    }
    let (report, before) = (inspection.job.answer().cloned(), inspection.features.clone());
    let (mut repair, mut leads) = (None, true);
    show(
        ui,
        report.as_deref(),
        "by a statistical test of the log",
        |_| {},
        |ui| {
            ui.horizontal_wrapped(|ui| {
                ui.label(if inspection.features.is_empty() { "Observed: the state" } else { "Observed:" });
                for (name, observed) in &mut inspection.features {
                    widgets::checkbox(ui, observed, name);
                }

                let shown = plural!(*frames, "1 frame", "last {n} frames");
                ui.add(Number::new("Frames", frames, 1..=MAX_FRAMES).worded(&|_| shown.clone()));
                memory.take_if(|_| widgets::checkbox(ui, &mut true, "its memory").clicked());
                for columns in report.iter().flat_map(|report| &report.repairs) {
                    let names = Vec::from_iter(columns.iter().map(|column| &*column.name)).join(" + ");
                    if parts::repair_button(ui, &format!("Add {names}"), &mut leads).clicked() {
                        repair = Some(columns.clone());
                    }
                }
                if let Some(Frames::Enough(enough)) = report.as_ref().and_then(|report| report.frames)
                    && parts::repair_button(ui, &format!("Stack {enough} frames"), &mut leads).clicked()
                {
                    *frames = enough;
                }
                if let Some(found) = report.as_ref().and_then(|report| report.memory.as_ref())
                    && parts::repair_button(ui, "Add the memory", &mut leads).clicked()
                {
                    *memory = Some(found.clone());
                }
            });
        },
    );
    memory.take_if(|_| *frames > 1);
    if (&inspection.features, inspection.frames, &inspection.memory) != (&before, *frames, memory) {
        (inspection.frames, inspection.memory) = (*frames, memory.clone());
        inspection.restart(log);
        ui.ctx().request_repaint();
    }
    repair
}

/// Draws `report`, or that it is under way, with a `lead` before its verdict and `controls` under it.
pub fn show(
    ui: &mut Ui,
    report: Option<&LogReport>,
    subject: &str,
    lead: impl FnOnce(&mut Ui),
    controls: impl FnOnce(&mut Ui),
) {
    ui.spacing_mut().item_spacing.y = GAP;
    widgets::sheet(ui, |ui| {
        let explanation = report.map(|it| {
            let sentences = [Some(it.explanation()), it.remedy(), it.memory_remedy()];
            with_quotation_marks(&Vec::from_iter(sentences.into_iter().flatten()).join("\n"))
        });
        parts::headline(ui, lead, report.map(|report| report.verdict), subject, &explanation.unwrap_or_default());
        controls(ui);
    });
    let Some(report) = report else { return };
    if let Some(witness) = &report.witness {
        widgets::sheet(ui, |ui| {
            ui.label(widgets::strong("Two kinds of history, one state", 14.0));
            ui.label(format!(
                "Both lead to {}. This is what “{}” then led to in the log.",
                witness.state, witness.action
            ));
            parts::columns(ui, 2, |ui, side| {
                parts::history_heading(ui, side, Label::new(witness.histories[side].label()).wrap());
                parts::bars(ui, &witness.summary, side);
            });
        });
    }
    if let Some(worst) = report.offenders.first() {
        widgets::sheet(ui, |ui| {
            ui.horizontal_wrapped(|ui| {
                ui.label(widgets::strong("Where it matters most", 14.0));
                ui.label(widgets::quiet("what this past tells beyond chance, over all of a state's rows"));
            });
            let listed = &report.offenders[..report.offenders.len().min(LISTED)];
            parts::columns(ui, 2, |ui, column| {
                for it in listed.chunks(listed.len().div_ceil(2)).nth(column).unwrap_or_default() {
                    let label = format!("{} ({})", it.state, plural!(it.rows, "1 row", "{n} rows"));
                    let figure = format!("{} bits", text::figure(it.bits));
                    parts::bar(ui, &label, &figure, it.bits / worst.bits, Palette::of(ui).bad);
                }
            });
        });
    }
}
