//! The side of the Log tab: what the policy rests on, how it is learned, and saving it.

use bevy::prelude::World;
use bevy_egui::egui::{Button, Label, RichText, Ui};

use super::{
    desk::{Desk, OpenLog},
    work::Work,
};
use crate::{
    files::{
        FileError,
        log::{agent, export},
    },
    learn::replay::{Actions, FEW_ROWS, LogAgent, Method},
    mdp::MAX_FRAMES,
    render::{Palette, text},
    ui::{access::Access, documents, widgets},
    words::{count, counted, percent},
};

/// The passes that the slider reaches.
const MOST_PASSES: f64 = 1000.0;

/// What is to become of the open log.
pub enum Wish {
    Columns,
    Close,
}

pub fn show(ui: &mut Ui, world: &mut World, open: &mut OpenLog) -> Option<Wish> {
    widgets::sheet(ui, |ui| {
        coverage(ui, open);
        ui.separator();
        settings(ui, open);
        ui.separator();
        files(ui, world, open)
    })
}

fn coverage(ui: &mut Ui, open: &OpenLog) {
    let (palette, coverage) = (Palette::of(ui), open.learned.coverage);
    ui.add(Label::new(widgets::strong(&open.source.file.name, 16.0)).truncate());
    let sizes =
        [(coverage.rows, "row"), (coverage.states, "state"), (open.learned.agent.actions.len() as u64, "action")];
    ui.columns(3, |uis| {
        for (ui, (number, name)) in uis.iter_mut().zip(sizes) {
            ui.spacing_mut().item_spacing.y = 0.0;
            ui.add(Label::new(widgets::strong(count(number), 16.0).color(palette.accent)).truncate());
            ui.label(widgets::quiet(format!("{name}{}", if number == 1 { "" } else { "s" })));
        }
    });
    for remark in open.account.remarks() {
        ui.label(widgets::quiet(remark));
    }
    ui.separator();
    ui.label(widgets::strong("Coverage", 14.0));
    let thin = format!("the best action rests on fewer than {FEW_ROWS} rows");
    for (states, what) in [(coverage.thin, thin.as_str()), (coverage.unrivalled, "only one action was logged")] {
        let share = states as f64 / coverage.states as f64;
        ui.label(format!("{} ({}) where {what}", counted(states, "state"), percent(share)));
        let bar = widgets::strip(ui, 5.0);
        widgets::meter(ui, bar, share as f32, palette.spark);
    }
    if let Some(remark) = &open.learned.lookalikes {
        ui.add(Label::new(RichText::new(remark).small().color(palette.bad)).wrap());
    }
}

fn settings(ui: &mut Ui, open: &mut OpenLog) {
    ui.horizontal(|ui| {
        ui.label(widgets::strong("Q-learning", 14.0));
        if let Some(work) = &open.learning {
            let bar = widgets::strip(ui, 5.0);
            widgets::meter(ui, bar, work.share(), Palette::of(ui).accent);
        }
    });
    let before = (open.method, open.passes);
    let (Method { alpha, gamma, actions, frames }, passes) = (&mut open.method, &mut open.passes);
    let whole = |ui: &mut Ui, label: &str, number: f64, most: f64| {
        let mut number = number;
        widgets::slider(ui, label, &mut number, 1.0..=most, |slider| slider.logarithmic(most > 10.0).integer());
        number.max(1.0)
    };
    ui.add_enabled_ui(open.log.is_some(), |ui| {
        let ways = [(None, "Averaged"), (Some(alpha.unwrap_or(Method::USUAL_ALPHA)), "Row by row")];
        widgets::labelled(ui, "Updates", |ui| widgets::segmented(ui, alpha, &ways, Some(ui.available_width())));
        if let Some(alpha) = alpha {
            widgets::slider(ui, "Step size α", alpha, 0.0..=1.0, |slider| slider.max_decimals(3));
            if open.log.is_some() {
                *passes = whole(ui, "Passes", f64::from(*passes), MOST_PASSES) as u32;
            }
        }
        widgets::slider(ui, "Discount γ", gamma, 0.0..=1.0, |slider| slider.max_decimals(3));
        *frames = whole(ui, "Frames", *frames as f64, MAX_FRAMES as f64) as usize;
        let options = [(Actions::Seen, "Those seen"), (Actions::All, "All, as in R")];
        widgets::labelled(ui, "Actions", |ui| widgets::segmented(ui, actions, &options, Some(ui.available_width())));
    });
    if open.method.check().is_err() {
        open.method = before.0;
    }
    if (open.method, open.passes) != before {
        open.learn_again();
    }
    if let Some(cause) = &open.failure {
        ui.add(Label::new(RichText::new(format!("Not learned: {cause}.")).small().color(Palette::of(ui).bad)).wrap());
        return;
    }
    ui.label(widgets::quiet(match open.learned.change {
        Some(_) if open.learned.agent.method.alpha.is_none() => {
            "Every row counts alike, and the values have settled.".to_owned()
        }
        Some(change) => format!(
            "The last pass changed Q by at most {}, and by {} on average.",
            text::number(change.largest, 4),
            text::number(change.mean, 4)
        ),
        None => "A saved agent does not hold its log. Open that to learn with other settings.".to_owned(),
    }));
}

/// A kind of file that an agent can be saved as: its button, how its name ends, and its bytes.
type Kind = (&'static str, &'static str, fn(&str, &LogAgent) -> Result<Vec<u8>, FileError>);

const KINDS: [Kind; 3] = [
    ("Save agent…", "agent.ron", |name, learned| agent::write(name, learned).map(String::into_bytes)),
    ("CSV…", "q.csv", export::csv),
    ("NumPy…", "q.npy", |name, learned| export::npy(name, learned).map(|array| array.1)),
];

/// Saves the agent of the log on show, once it is that of the settings on show.
pub fn save_agent(world: &mut World) {
    if let Desk { open: Some(open), arrival: None } = &mut *world.resource_mut::<Desk>() {
        open.awaits_saving = true;
    }
}

fn save(open: &mut OpenLog, (_, ending, write): Kind) {
    let file = &open.source.file.name;
    let stem = file.rsplit_once('.').map_or(&**file, |parts| parts.0);
    let (name, agent) = (format!("{stem}-{ending}"), open.learned.agent.clone());
    open.writing = Some(Work::spawn(move |_| Some(write(&name, &agent).map(|bytes| (name.clone(), bytes)))));
}

fn files(ui: &mut Ui, world: &mut World, open: &mut OpenLog) -> Option<Wish> {
    let is_idle = open.learning.is_none() && open.writing.is_none();
    if is_idle && std::mem::take(&mut open.awaits_saving) {
        match &open.failure {
            Some(cause) => world.notices().fail(format!("Not saved: {cause}")),
            None => save(open, KINDS[0]),
        }
    }
    ui.horizontal_wrapped(|ui| {
        for kind in KINDS {
            if ui.add_enabled(is_idle && open.failure.is_none(), Button::new(kind.0)).clicked() {
                save(open, kind);
            }
        }
    });
    match Work::collect(&mut open.writing) {
        Some(Ok((name, bytes))) => documents::save(world, &name, bytes),
        Some(Err(error)) => world.notices().fail(error),
        None => {}
    }
    let buttons = ui.horizontal_wrapped(|ui| {
        let columns = !open.source.headings.is_empty() && ui.button("Columns…").clicked();
        if ui.button("Open another…").clicked() {
            documents::pick(world);
        }
        ui.button("Close").clicked().then_some(Wish::Close).or(columns.then_some(Wish::Columns))
    });
    buttons.inner
}
