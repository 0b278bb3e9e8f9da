//! The side of the Log tab: what the policy rests on, how it is learned, and saving it.

use bevy_egui::egui::{Align, Button, Label, Layout, RichText, TextFormat, Ui, text::LayoutJob, vec2};

use super::{
    state::{LogAction, LogTab, OpenLog},
    work::Rows,
};
use crate::{
    files::{
        FileError,
        log::{Role, agent, export},
    },
    learn::replay::{Actions, FEW_ROWS, LogAgent, MAX_PASSES, Method},
    mdp::MAX_FRAMES,
    render::{Palette, text},
    sim::Background,
    task::Task,
    ui::{context::PanelContext, documents, field::Slider, widgets},
    words::{count, percent, plural, with_quotation_marks},
};

/// The passes that the slider reaches.
const MOST_PASSES: u32 = 1000;

pub fn show(ui: &mut Ui, cx: &PanelContext, open: &mut OpenLog) -> Option<LogAction> {
    widgets::sheet(ui, |ui| {
        heading(ui, open);
        let changes_columns = open.rows.as_ref().is_some_and(|rows| reading(ui, rows, open.learned.agent.method));
        ui.separator();
        coverage(ui, open);
        ui.separator();
        settings(ui, open);
        ui.separator();
        files(ui, cx, open).then_some(LogAction::Close).or(changes_columns.then_some(LogAction::Columns))
    })
}

fn heading(ui: &mut Ui, open: &OpenLog) {
    let (palette, coverage) = (Palette::of(ui), open.learned.coverage);
    ui.add(Label::new(widgets::strong(&open.source.file.name, 16.0)).truncate());
    let sizes = [
        (coverage.rows, "row", "rows"),
        (coverage.states, "state", "states"),
        (open.learned.agent.actions.len() as u64, "action", "actions"),
    ];
    ui.columns(3, |uis| {
        for (ui, (number, one, many)) in uis.iter_mut().zip(sizes) {
            ui.spacing_mut().item_spacing.y = 0.0;
            ui.add(Label::new(widgets::strong(count(number), 16.0).color(palette.accent)).truncate());
            ui.label(widgets::quiet(if number == 1 { one } else { many }));
        }
    });
}

/// Shows the columns in use and what was assumed about the `rows`. Says whether the person would change them.
fn reading(ui: &mut Ui, Rows { dialect, account, .. }: &Rows, method: Method) -> bool {
    ui.separator();
    let heading = ui.horizontal(|ui| {
        let line = dialect.first_line;
        let title = if dialect.has_header { format!("Header on line {line}") } else { "No header".to_owned() };
        ui.label(widgets::strong(title, 14.0));
        ui.with_layout(Layout::right_to_left(Align::Center), |ui| ui.button("Columns…").clicked()).inner
    });
    ui.scope(|ui| {
        (ui.spacing_mut().item_spacing, ui.spacing_mut().interact_size.y) = (vec2(10.0, 2.0), 16.0);
        ui.horizontal_wrapped(|ui| {
            for role in Role::ALL.into_iter().filter(|&role| !dialect.columns[role].is_empty()) {
                let mut job = LayoutJob::default();
                job.append(role.name(), 0.0, TextFormat::simple(text::regular(12.0), Palette::of(ui).faint));
                let names: String = dialect.names_of(role).chars().take(30).collect();
                job.append(&names, 4.0, TextFormat::simple(text::bold(12.0), Palette::of(ui).ink));
                ui.add(Label::new(job).extend());
            }
        });
        for remark in if method.alpha.is_some() { account.dropping_cut_rows().remarks() } else { account.remarks() } {
            ui.label(widgets::quiet(format!("{}.", with_quotation_marks(&remark))));
        }
    });
    heading.inner
}

fn coverage(ui: &mut Ui, open: &OpenLog) {
    let (palette, coverage) = (Palette::of(ui), open.learned.coverage);
    ui.label(widgets::strong("Coverage", 14.0));
    let thin: fn(u64, String) -> String = |states, share| {
        plural!(
            states,
            "1 state ({share}) where the best action rests on fewer than {FEW_ROWS} rows",
            "{n} states ({share}) where the best action rests on fewer than {FEW_ROWS} rows"
        )
    };
    let unrivalled = |states: u64, share: String| {
        plural!(
            states,
            "1 state ({share}) where only one action was logged",
            "{n} states ({share}) where only one action was logged"
        )
    };
    for (states, wording) in [(coverage.thin, thin), (coverage.unrivalled, unrivalled)] {
        let share = states as f64 / coverage.states as f64;
        ui.label(wording(states, percent(share)));
        let bar = widgets::strip(ui, 5.0);
        widgets::meter(ui, bar, share as f32, palette.spark);
    }
    if let Some(remark) = &open.learned.unknown_future {
        ui.add(
            Label::new(RichText::new(format!("{}.", with_quotation_marks(remark))).small().color(palette.bad)).wrap(),
        );
    }
}

fn settings(ui: &mut Ui, open: &mut OpenLog) {
    ui.horizontal(|ui| {
        ui.label(widgets::strong("Q-learning", 14.0));
        if let Some(work) = &open.learning {
            widgets::progress_bar(ui, vec2(ui.available_width(), 5.0), work.share());
        }
    });
    let before = (open.method, open.passes);
    let (Method { alpha, gamma, actions, frames }, passes) = (&mut open.method, &mut open.passes);
    ui.add_enabled_ui(open.rows.is_some(), |ui| {
        let ways = [(None, "Averaged"), (Some(alpha.unwrap_or(Method::USUAL_ALPHA)), "Row by row")];
        widgets::labelled_choice(ui, "Updates", alpha, &ways);
        if let Some(alpha) = alpha {
            ui.add(Slider::new("Step size α", alpha, 0.0..=1.0));
            if open.rows.is_some() {
                ui.add(Slider::new("Passes", passes, 1..=MAX_PASSES).rail(1..=MOST_PASSES).logarithmic());
            }
        }
        ui.add(Slider::new("Discount γ", gamma, 0.0..=1.0));
        ui.add(Slider::new("Frames", frames, 1..=MAX_FRAMES));
        let options = [(Actions::Seen, "Those seen"), (Actions::All, "All, as in R")];
        widgets::labelled_choice(ui, "Actions", actions, &options);
    });
    if (open.method, open.passes) != before {
        open.learn_again();
    }
    if let Some(memory) = &open.learned.agent.coding.memory {
        ui.add(Label::new(format!("The state includes a memory of {} states.", memory.states)).wrap());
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
pub fn save_agent(cx: &PanelContext) {
    if let LogTab { open: Some(open), import: None } = &mut *cx.state_mut::<LogTab>() {
        open.awaits_saving = true;
    }
}

fn save(open: &mut OpenLog, (_, ending, write): Kind) {
    let (name, agent) = (format!("{}-{ending}", open.stem()), open.learned.agent.clone());
    open.writing =
        Some(Background::spawn(Task::new(|_| async move { write(&name, &agent).map(|bytes| (name, bytes)) })));
}

/// Says whether the log is to be closed.
fn files(ui: &mut Ui, cx: &PanelContext, open: &mut OpenLog) -> bool {
    let is_idle = open.learning.is_none() && open.writing.is_none();
    if is_idle && std::mem::take(&mut open.awaits_saving) {
        match &open.failure {
            Some(cause) => cx.fail(format!("Not saved: {cause}")),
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
    match Background::collect(&mut open.writing) {
        Some(Ok((name, bytes))) => documents::save(cx, &name, bytes),
        Some(Err(error)) => cx.fail(error),
        None => {}
    }
    let buttons = ui.horizontal_wrapped(|ui| {
        if ui.button("Open another…").clicked() {
            documents::pick(cx);
        }
        ui.button("Close").clicked()
    });
    buttons.inner
}
