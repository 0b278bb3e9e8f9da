//! Choosing the bins of a log's numeric columns.

use bevy_egui::egui::{Label, RichText, TextEdit, Ui};

use super::state::column_name;
use crate::{
    files::log::{Binning, Options, PROPOSED_BINS, Proposal, Role},
    learn::replay::MAX_BINS,
    render::Palette,
    ui::{field::Number, spoken, widgets},
};

#[derive(Clone, Copy, PartialEq)]
enum Way {
    None,
    Count,
    Edges,
}

/// A row for each numeric column of the state, and for a numeric action. Says whether all that is typed can be read.
pub fn show(ui: &mut Ui, proposal: &Proposal, options: &mut Options) -> bool {
    let dialect = &proposal.dialect;
    let places = [&dialect.columns[Role::State][..], &dialect.columns[Role::Action]].concat();
    let is_at = |own: &String, place: usize| *own == column_name(dialect, place) || *own == dialect.names[place];
    options.bins.retain(|(own, _)| places.iter().any(|&place| is_at(own, place)));
    let mut is_valid = true;
    for &place in &places {
        let before = options.bins.iter().rfind(|it| is_at(&it.0, place)).map(|it| it.1.clone());
        if before.is_none() && !proposal.holds_numbers(place) {
            continue;
        }
        let before = before.unwrap_or(Binning::None);
        let mut binning = before.clone();
        is_valid &= ui.push_id(("bins", place), |ui| row(ui, proposal, place, &mut binning)).inner;
        if binning != before {
            options.bins.retain(|it| !is_at(&it.0, place));
            options.bins.push((column_name(dialect, place), binning));
        }
    }
    is_valid
}

fn row(ui: &mut Ui, proposal: &Proposal, place: usize, binning: &mut Binning) -> bool {
    let (id, heading) = (ui.id().with("edges"), &proposal.dialect.names[place]);
    let before = match binning {
        Binning::None => Way::None,
        Binning::Count(_) => Way::Count,
        Binning::Edges(_) => Way::Edges,
    };
    let (mut way, ways) = (before, [(Way::None, "No bins"), (Way::Count, "Equal rows"), (Way::Edges, "My edges")]);
    widgets::labelled_choice(ui, heading, &mut way, &ways);
    if way != before {
        ui.data_mut(|data| data.remove::<String>(id));
        *binning = match way {
            Way::None => Binning::None,
            Way::Count => Binning::Count(PROPOSED_BINS),
            Way::Edges => Binning::Edges(proposal.first_bins(place)),
        };
    }
    match binning {
        Binning::None => true,
        Binning::Count(count) => widgets::labelled(ui, "", |ui| {
            ui.add(Number::new("the number of bins", count, 2..=MAX_BINS).width(52.0));
            ui.add(Label::new(widgets::quiet("bins, each with about as many rows")).truncate());
            true
        }),
        Binning::Edges(bins) => {
            let written = || Vec::from_iter(bins.edges().iter().map(f64::to_string)).join(" : ");
            let mut typed = ui.data(|data| data.get_temp(id)).unwrap_or_else(written);
            let field = TextEdit::singleline(&mut typed).hint_text("2.5 : 4").desired_width(f32::INFINITY);
            let field = widgets::labelled(ui, "", |ui| ui.add(field));
            spoken::name(&field, "Edges of the bins");
            let is_typing = field.has_focus();
            // The colon makes one whole number an edge, and not a count.
            let read = format!("{}:", typed.trim()).parse();
            let (is_valid, palette) = (read.is_ok(), Palette::of(ui));
            let words = match read {
                Ok(Binning::Edges(read)) => {
                    *bins = read;
                    widgets::quiet(bins.labels().join(",  "))
                }
                other => RichText::new(other.err().unwrap_or_default()).color(palette.bad),
            };
            widgets::labelled(ui, "", |ui| ui.add(Label::new(words).wrap()));
            ui.data_mut(|data| {
                if is_typing || !is_valid {
                    data.insert_temp(id, typed);
                } else {
                    data.remove::<String>(id);
                }
            });
            is_valid
        }
    }
}
