//! Choosing how a log is read, and why a file could not be.

use bevy_egui::egui::{ComboBox, Grid, Label, RichText, ScrollArea, Ui, vec2};

use super::{
    bins,
    state::{Import, column_name},
};
use crate::{
    files::log::{
        DateOrder, Decimal, Dialect, LastRow, Lookalikes, Options, Proposal, Remedy, Role, Separator, TimeLimit,
        Totals, Workbook,
    },
    render::{Palette, text},
    ui::{
        context::PanelContext,
        documents,
        field::Number,
        spoken,
        widgets::{self, labelled_choice},
    },
    words::with_quotation_marks,
};

/// The most characters of a cell that are shown.
const SHOWN: usize = 24;

/// Says whether the file is still wanted.
pub fn show(ui: &mut Ui, cx: &PanelContext, import: &mut Import) -> bool {
    let Import { file, options, proposal, fault, workbook, .. } = import;
    let missing = proposal.as_ref().and_then(|proposal| missing(&proposal.dialect, options));
    let objection = proposal.as_ref().and_then(|proposal| proposal.fault.as_ref());
    let name = &file.name;
    let title =
        if fault.is_some() { format!("{name} was not opened") } else { format!("{name} · which column is which?") };
    ui.add(Label::new(widgets::strong(title, 16.0)).wrap());
    // Until all is chosen, the fault is only that it is not.
    if let Some(fault) = objection.filter(|_| missing.is_none()).or(fault.as_ref()) {
        ui.add(Label::new(RichText::new(with_quotation_marks(&fault.to_string())).color(Palette::of(ui).bad)).wrap());
    }
    let (before, mut is_ready) = (options.clone(), objection.is_none());
    if let Some(workbook) = workbook.as_ref().filter(|workbook| workbook.sheet_names().len() > 1) {
        let is_asked = missing.is_none() && objection.is_some_and(|fault| fault.remedies.contains(&Remedy::Sheet));
        sheets(ui, workbook, proposal.as_ref().and_then(|it| it.dialect.sheet.as_deref()), is_asked, options);
    }
    if let Some(proposal) = proposal {
        questions(ui, &proposal.dialect, options, fault.as_ref().map_or(&[], |fault| &fault.remedies));
        preview(ui, proposal);
        is_ready &= form(ui, proposal, options);
    }
    if *options != before {
        import.propose();
        ui.ctx().request_repaint();
    }
    ui.add_space(4.0);
    let buttons = ui.horizontal_wrapped(|ui| {
        let label = if import.fault.is_some() { "Try again" } else { "Open" };
        let open = |ui: &mut Ui| widgets::lead_button(ui, label, is_ready, vec2(96.0, 26.0)).clicked();
        if ui.add_enabled_ui(is_ready, open).inner {
            import.read();
        }
        if ui.button("Another file…").clicked() {
            documents::pick(cx);
        }
        let is_wanted = !ui.button("Cancel").clicked();
        ui.add(Label::new(widgets::quiet(missing.unwrap_or_default())).extend());
        is_wanted
    });
    buttons.inner
}

/// A list of the sheets. The one that is `previewed` counts as chosen, unless a choice `is_asked` for.
fn sheets(ui: &mut Ui, workbook: &Workbook, previewed: Option<&str>, is_asked: bool, options: &mut Options) {
    let current = options.sheet.clone().or(previewed.filter(|_| !is_asked).map(str::to_owned));
    let shown = current.as_ref().map_or(RichText::new("which one holds the log").weak(), RichText::new);
    widgets::labelled(ui, "Sheet", |ui| {
        let list = ComboBox::from_id_salt("sheet").width(ui.available_width()).height(320.0).truncate();
        let list = list.selected_text(shown).show_ui(ui, |ui| {
            for name in workbook.sheet_names() {
                if ui.selectable_label(current.as_deref() == Some(name), name).clicked() {
                    if previewed != Some(name) {
                        // What was chosen belongs to another sheet.
                        *options = Options::default();
                    }
                    options.sheet = Some(name.to_owned());
                }
            }
        });
        spoken::name(&list.response, "Sheet");
    });
}

/// The first choice that is still to be made.
fn missing(dialect: &Dialect, options: &Options) -> Option<&'static str> {
    let count = |role: Role| dialect.columns[role].len();
    let is_open = |role: Role| count(role) == 0 && options.columns[role].is_none();
    let choices = [
        (count(Role::State) == 0, "Choose the state"),
        (is_open(Role::Action), "Choose the action"),
        (is_open(Role::Reward), "Choose the reward"),
        (count(Role::Next) == 0 && options.last_row.is_none(), "Choose the next state, or what the last row does"),
        (![0, count(Role::State)].contains(&count(Role::Next)), "Choose a next column for each state column"),
    ];
    choices.into_iter().find(|choice| choice.0).map(|choice| choice.1)
}

/// The choices that few files need. Each shows once a fault's `remedies` have asked for it.
fn questions(ui: &mut Ui, dialect: &Dialect, options: &mut Options, remedies: &[Remedy]) {
    if remedies.contains(&Remedy::Lookalikes) || options.lookalikes.is_some() {
        let ways = [(Some(Lookalikes::Merge), "Merge them"), (Some(Lookalikes::Keep), "Keep them apart")];
        labelled_choice(ui, "Lookalikes", &mut options.lookalikes, &ways);
    }
    if remedies.contains(&Remedy::Totals) || options.totals.is_some() {
        let ways = [(Some(Totals::Skip), "Leave them out"), (Some(Totals::Keep), "Read them as steps")];
        labelled_choice(ui, "Totals", &mut options.totals, &ways);
    }
    if remedies.contains(&Remedy::SkipIncomplete) || options.skips_incomplete {
        let ways = [(true, "Leave them out"), (false, "Stop at them")];
        labelled_choice(ui, "Incomplete rows", &mut options.skips_incomplete, &ways);
    }
    if remedies.contains(&Remedy::DateOrder) || options.date_order.is_some() {
        let ways = [(Some(DateOrder::DayFirst), "Day first"), (Some(DateOrder::MonthFirst), "Month first")];
        labelled_choice(ui, "Dates", &mut options.date_order, &ways);
    }
    if remedies.contains(&Remedy::ConfirmEnds) {
        let proposed = dialect.columns[Role::Ended]
            .first()
            .map(|&place| (Some(vec![column_name(dialect, place)]), "It marks ends"));
        let ways = Vec::from_iter([(Some(Vec::new()), "Ignore that column")].into_iter().chain(proposed));
        labelled_choice(ui, "Ends", &mut options.columns[Role::Ended], &ways);
    }
    let suspected = remedies
        .iter()
        .find_map(|&it| if let Remedy::TimeLimit(step) = it { Some(TimeLimit::Step(step)) } else { None });
    if let Some(limit) = suspected.or(options.time_limit) {
        let ways = [(Some(limit), "Only cut short"), (Some(TimeLimit::None), "Truly ended")];
        labelled_choice(ui, "Last step", &mut options.time_limit, &ways[usize::from(limit == TimeLimit::None)..]);
    }
}

/// The header and the first rows, with each column's role above it.
fn preview(ui: &mut Ui, Proposal { dialect, sample, .. }: &Proposal) {
    const COLUMNS: usize = 40;
    let (palette, places) = (Palette::of(ui), 0..dialect.names.len().min(COLUMNS));
    let role = |place: usize| Role::ALL.into_iter().find(|&role| dialect.columns[role].contains(&place));
    let row = |ui: &mut Ui, cell: &dyn Fn(usize) -> RichText| {
        places.clone().for_each(|place| drop(ui.add(Label::new(cell(place)).extend())));
        ui.end_row();
    };
    let cell = |cells: &[String], place: usize| {
        let shown = cells.get(place).map_or("", String::as_str).chars().take(SHOWN).filter(|it| !it.is_control());
        let colour = if role(place).is_some() { palette.ink } else { palette.faint };
        RichText::new(String::from_iter(shown)).size(12.0).color(colour)
    };
    ScrollArea::horizontal().id_salt("preview").auto_shrink([false, true]).show(ui, |ui| {
        Grid::new("preview").spacing(vec2(14.0, 1.0)).min_row_height(15.0).show(ui, |ui| {
            row(ui, &|place| widgets::strong(role(place).map_or("", Role::name), 11.0).color(palette.accent));
            row(ui, &|place| cell(&dialect.names, place).font(text::bold(12.0)));
            sample.iter().take(3).for_each(|cells| row(ui, &|place| cell(cells, place)));
        });
    });
}

/// Says whether all that is typed in it can be read.
fn form(ui: &mut Ui, proposal: &Proposal, options: &mut Options) -> bool {
    let dialect = &proposal.dialect;
    ui.spacing_mut().item_spacing.y = 5.0;
    let layout = (options.header_line, options.separator);
    widgets::labelled(ui, "Header line", |ui| {
        let mut line = options.header_line.unwrap_or(if dialect.has_header { dialect.first_line } else { 0 });
        if ui.add(Number::new("the header's line", &mut line, 0..=9999).width(52.0)).changed() {
            options.header_line = Some(line);
        }
        ui.label(widgets::quiet("0 if there is none"));
    });
    let mut separator = dialect.separator;
    if dialect.sheet.is_none() {
        let ways = Vec::from_iter(Separator::ALL.into_iter().zip(["Comma", "Semicolon", "Tab", "Bar", "Space"]));
        labelled_choice(ui, "Separator", &mut separator, &ways);
    }
    options.separator = (separator != dialect.separator).then_some(separator).or(options.separator);
    if layout != (options.header_line, options.separator) {
        // The names that were chosen belong to another header.
        options.columns = Default::default();
    }

    let has_next = !dialect.columns[Role::Next].is_empty();
    for (role, label, hint) in [
        (Role::State, "State", "what was known: one column or several"),
        (Role::Action, "Action", "what was done"),
        (Role::Reward, "Reward", "what it earned"),
        (Role::Next, "Next state", "none: the state of the episode's next row"),
        (Role::Episode, "Episode", "none, or the game, patient or machine"),
        (Role::Time, "Time", "none: the rows are in order"),
        (Role::Ended, "Ended", "none, or where an episode is over"),
        (Role::CutShort, "Cut short", "none, or where an episode ran out of time"),
    ] {
        let is_none = matches!(role, Role::Action | Role::Reward) && options.columns[role].is_some();
        if let Some(places) =
            widgets::labelled(ui, label, |ui| choice(ui, dialect, role, label, if is_none { "none" } else { hint }))
        {
            options.last_row.take_if(|_| role == Role::Next && !places.is_empty());
            options.columns[role] = Some(places.into_iter().map(|place| column_name(dialect, place)).collect());
        }
    }
    if !has_next {
        let ways = [
            (LastRow::Ends, "Ends its episode"),
            (LastRow::Cut, "The log just stops"),
            (LastRow::Every, "Every row ends"),
        ];
        labelled_choice(ui, "Last row", &mut options.last_row, &ways.map(|way| (Some(way.0), way.1)));
        if dialect.columns[Role::Time].is_empty() || options.newest_first {
            labelled_choice(ui, "Order", &mut options.newest_first, &[(false, "Oldest first"), (true, "Newest first")]);
        }
    }
    let marks = [(None, "As found"), (Some(Decimal::Point), "1,234.5"), (Some(Decimal::Comma), "1.234,5")];
    labelled_choice(ui, "Decimals", &mut options.decimal, &marks);
    bins::show(ui, proposal, options)
}

/// A list of the columns, in which a click gives one the `role` or takes it away. Gives the new columns of that role.
fn choice(ui: &mut Ui, dialect: &Dialect, role: Role, label: &str, hint: &str) -> Option<Vec<usize>> {
    let (chosen, mut change) = (&dialect.columns[role], None);
    let several = role.takes_several() && (role != Role::Next || dialect.columns[Role::State].len() > 1);
    let shown = if chosen.is_empty() { RichText::new(hint).weak() } else { RichText::new(dialect.names_of(role)) };
    let list = ComboBox::from_id_salt(role as usize).width(ui.available_width()).height(320.0).truncate();
    let list = list.selected_text(shown).show_ui(ui, |ui| {
        if role != Role::State && ui.selectable_label(chosen.is_empty(), "None").clicked() {
            change = Some(Vec::new());
        }
        for (place, heading) in dialect.names.iter().enumerate().filter(|it| !it.1.is_empty()) {
            let mut is_chosen = chosen.contains(&place);
            let entry = if several {
                widgets::checkbox(ui, &mut is_chosen, heading)
            } else {
                ui.toggle_value(&mut is_chosen, heading)
            };
            if entry.changed() {
                let others = chosen.iter().copied().filter(|&other| several && other != place);
                change = Some(others.chain(is_chosen.then_some(place)).collect());
            }
        }
    });
    spoken::name(&list.response, label);
    change
}
