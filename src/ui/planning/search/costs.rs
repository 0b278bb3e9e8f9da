//! Planning beside learning: what each says of one position, what each costs, and what joining them saves.

use bevy_egui::egui::{Align2, Ui};

use super::{Analysis, BUDGET, Learned};
use crate::{
    mdp::{ActionSet, Model},
    plan::Effort,
    render::{Palette, Scale, agent_colour, shapes, sheet::Cell, text},
    sim::Request,
    ui::{context::PanelContext, widgets},
    words::{count, decimal, plural},
};

const ROW: f32 = 27.0;

/// The height that the card needs.
pub fn height(model: &Model) -> f32 {
    400.0 + ROW * model.actions() as f32
}

pub fn show(ui: &mut Ui, cx: &PanelContext, analysis: &Analysis, learned: Learned) {
    ui.spacing_mut().item_spacing.y = 4.0;
    let root = analysis.search.nodes[0].state;
    ui.label(widgets::strong(format!("With {} left", analysis.model.label(root)), 14.0));
    values(ui, analysis, learned);

    ui.add_space(10.0);
    ui.label(widgets::strong("What each costs", 14.0));
    ui.label(plural!(
        analysis.search.steps,
        "Search pays at every move: 1 simulated step for this one.",
        "Search pays at every move: {n} simulated steps for this one."
    ));
    ui.label(plural!(
        learned.steps,
        "The table paid beforehand: 1 step of training. A move is now one look-up.",
        "The table paid beforehand: {n} steps of training. A move is now one look-up."
    ));

    ui.add_space(10.0);
    ui.label(widgets::strong("Simulations to find the best move", 14.0));
    if analysis.efforts[0].is_none() {
        return;
    }
    let palette = Palette::of(ui);
    // `None` while it is measured, and then its median.
    let medians = analysis.efforts.each_ref().map(|effort| effort.as_ref()?.answer().map(Effort::median));
    let most = medians.iter().flatten().map(|median| median.unwrap_or(BUDGET)).max().unwrap_or(BUDGET);
    let rows = [("random playouts", palette.faint), ("learned Q at leaves", agent_colour(0, palette))];
    for (index, (name, colour)) in rows.into_iter().enumerate() {
        let rect = widgets::strip(ui, 28.0);
        let done = analysis.efforts[index].as_ref().map_or(0.0, |effort| effort.share() * Effort::SEARCHES as f32);
        let (reading, share) = match medians[index] {
            _ if index == 1 && learned.steps == 0 => ("untrained".to_owned(), 0.0),
            None => (format!("measuring, {done:.0} of {}", Effort::SEARCHES), 0.0),
            Some(Some(needed)) => (count(needed.into()), needed as f32 / most as f32),
            Some(None) => (format!("over {}", count(BUDGET.into())), 1.0),
        };
        ui.painter().text(rect.left_top(), Align2::LEFT_TOP, name, text::regular(13.0), palette.ink);
        ui.painter().text(rect.right_top(), Align2::RIGHT_TOP, reading, text::bold(13.0), palette.ink);
        widgets::meter(ui, rect.with_min_y(rect.bottom() - 8.0), share, colour);
    }
    if let [Some(Some(alone)), Some(Some(joined))] = medians {
        let times = |a: u32, b: u32| decimal(f64::from(a) / f64::from(b), 1);
        let verdict = match alone.cmp(&joined) {
            std::cmp::Ordering::Greater => {
                format!("The table saves {}: {} times fewer.", count((alone - joined).into()), times(alone, joined))
            }
            std::cmp::Ordering::Equal => "The table saves nothing here.".to_owned(),
            std::cmp::Ordering::Less => format!("The table misleads here: {} times as many.", times(joined, alone)),
        };
        ui.label(widgets::strong(verdict, 13.0).color(if alone > joined { palette.good } else { palette.faint }));
    }
    ui.label(widgets::quiet(format!(
        "Median of {} searches, counted until the choice is right and stays so.",
        Effort::SEARCHES
    )));
    if learned.steps == 0 && ui.button("Train the table").clicked() {
        cx.request(Request::Train);
    }
}

/// Each action's Q by the search, by the table, and exactly.
fn values(ui: &mut Ui, analysis: &Analysis, learned: Learned) {
    let (Analysis { model, search, .. }, palette) = (analysis, Palette::of(ui));
    let (root, exact) = (&search.nodes[0], analysis.exact.result().and_then(Result::ok));
    let mut cells =
        shapes::tiles(widgets::strip(ui, ROW * (root.edges.len() + 1) as f32), 4, root.edges.len() + 1, 3.0);
    for (name, rect) in ["", "search", "Q-table", "exact"].into_iter().zip(cells.by_ref()) {
        text::centred(ui.painter(), rect.center(), name, text::regular(12.5), palette.faint);
    }
    for edge in &root.edges {
        let (action, table) = (edge.action, learned.table);
        let Some(rect) = cells.next() else { break };
        let name = &model.description.actions[action];
        ui.painter().text(rect.left_center(), Align2::LEFT_CENTER, name, text::regular(13.0), palette.ink);
        let entries: [Option<(f64, bool, ActionSet)>; 3] = [
            Some((edge.value, edge.visits > 0, search.choice().into_iter().collect())),
            learned.row(root.state).map(|row| (table.get(row, action), table.visits(row, action) > 0, table.best(row))),
            exact.map(|exact| (exact.q(model, root.state, action), true, exact.best(model, root.state))),
        ];
        for (entry, rect) in entries.into_iter().zip(cells.by_ref()) {
            let Some((value, is_known, best)) = entry else { continue };
            let fill = is_known.then(|| Scale { low: -1.0, high: 1.0 }.colour(value, palette));
            let starred = is_known && best.len() == 1 && best.contains(action);
            Cell { value, fill, starred }.draw(ui.painter(), rect, palette);
        }
    }
}
