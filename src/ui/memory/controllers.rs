//! The value of the best controller against its number of memory states, up to the optimum under beliefs.

use std::sync::Arc;

use bevy_egui::egui::{Align2, Color32, Grid, Label, Rect, ScrollArea, Sense, Shape, Stroke, Ui, vec2};

use super::{places::NARROW, rules};
use crate::{
    experiment::{
        MemorySpec,
        questions::{BestControllers, SceneAgent},
    },
    markov::{Controller, Controllers},
    mdp::{Limit, Model, Observed},
    render::{Palette, agent_colour, automaton, plot::Plot, text},
    sim::{Background, Request},
    ui::{
        context::PanelContext,
        spoken,
        widgets::{self, GAP},
    },
    words::plural,
};

/// The most memory states that are tried.
const MOST_STATES: u32 = 4;
/// The most observations whose actions are listed.
const LISTED: usize = 24;
const CHART_HEIGHT: f32 = 290.0;

/// The search for one agent, kept for as long as what it depends on stays the same.
pub struct Search {
    world: Arc<Model>,
    /// The features observed, γ and the limit on an episode.
    asked: (Vec<usize>, f64, Limit),
    job: Background<Option<Controllers>>,
    /// The place of the controller that the person has chosen.
    chosen: Option<usize>,
}

/// Draws the card for the agent at `index`. The search in `slot` begins once the card comes into view.
pub fn show(ui: &mut Ui, cx: &PanelContext, slot: &mut Option<Search>, index: usize, observed: &Observed) {
    let experiment = cx.lab().experiment;
    let settings = experiment.agents[index].settings;
    let asked = (observed.observer.features.clone(), settings.gamma, settings.limit());
    slot.take_if(|search| !Arc::ptr_eq(&search.world, &observed.world) || search.asked != asked);

    ui.label(widgets::strong("What each state of memory is worth", 14.5));
    let room = widgets::strip(ui, CHART_HEIGHT);
    if slot.is_none() && ui.is_rect_visible(room) {
        let job = Background::ask(BestControllers(SceneAgent::new(experiment, index), MOST_STATES));
        *slot = Some(Search { world: observed.world.clone(), asked, job, chosen: None });
    }
    let Some(Search { job, chosen, .. }) = slot else { return };
    let palette = Palette::of(ui);
    let note = |words: &str| _ = text::centred(ui.painter(), room.center(), words, text::regular(13.0), palette.faint);
    if !job.poll() {
        note("Searching for the best controllers…");
        return ui.ctx().request_repaint();
    }
    let Some(found) = job.answer().and_then(Option::as_ref).filter(|found| !found.best.is_empty()) else {
        return note("This world is too large to search.");
    };

    // At first, the smallest controller that is as good as any.
    let chosen = chosen.get_or_insert_with(|| {
        found.best.iter().position(|own| found.best.iter().all(|other| other.value <= own.value)).unwrap_or(0)
    });
    let (colour, is_wide) = (agent_colour(index, palette), room.width() >= NARROW);
    let (left, right) = room.split_left_right_at_fraction(if is_wide { 0.5 } else { 1.0 });
    chart(ui, left, found, chosen, colour);
    let diagram = if is_wide { right.with_min_x(right.left() + GAP) } else { widgets::strip(ui, CHART_HEIGHT) };
    ui.push_id("controller", |ui| automaton::draw(ui, diagram, &found.best[*chosen].memory, None, colour));
    let key = "A filled point is proved best, and a hollow one is the best found. Click one to see its memory.";
    ui.add(Label::new(widgets::quiet(key)).wrap());
    let controller = &found.best[*chosen];
    ui.add(Label::new(controller.verdict().replace(" -", " −")).wrap());
    if controller.memory.states > 1 && observed.observer.memory.as_deref() != Some(&controller.memory) {
        let label = format!("Give it this {}-state memory", controller.memory.states);
        if ui.button(label).on_hover_text("It then learns its own table again, and runs").clicked() {
            let memory = Some(MemorySpec::Rules(controller.memory.clone()));
            cx.edit(move |scene| scene.agents[index].memory = memory);
            cx.request(Request::Finish);
            cx.request(Request::Run);
        }
    }
    ui.separator();
    actions(ui, controller, &observed.world.description.actions);
    if controller.memory.states > 1 {
        ui.separator();
        rules::show(
            ui,
            cx,
            &controller.memory,
            &format!("{}-{}-state", experiment.scene.name, controller.memory.states),
        );
    }
}

/// What the `controller` does, as a table. Its actions have these `names`.
fn actions(ui: &mut Ui, controller: &Controller, names: &[String]) {
    let rows = controller.actions_by_observation();
    ui.label(widgets::strong("What it does", 14.5));
    ScrollArea::horizontal().id_salt("actions").show(ui, |ui| {
        Grid::new("actions").spacing(vec2(22.0, 2.0)).min_row_height(17.0).show(ui, |ui| {
            controller.headings().into_iter().for_each(|heading| _ = ui.label(widgets::quiet(heading)));
            ui.end_row();
            for (seen, actions) in rows.iter().take(LISTED) {
                ui.add(Label::new(*seen).extend());
                actions.iter().for_each(|action| _ = ui.label(action.map_or("–", |action| &names[action])));
                ui.end_row();
            }
        });
    });
    if let more @ 1.. = rows.len().saturating_sub(LISTED) {
        ui.label(widgets::quiet(plural!(more, "There is 1 more observation.", "There are {n} more observations.")));
    }
}

fn chart(ui: &Ui, room: Rect, found: &Controllers, chosen: &mut usize, colour: Color32) {
    let (painter, palette) = (ui.painter(), Palette::of(ui));

    let plot = Plot::new(room, 0.6..=f64::from(MOST_STATES) + 0.4, found.range());
    plot.axes(painter, &found.measure(), "memory states", palette);
    let (left, right) = (*plot.x.start(), *plot.x.end());
    if let Some(optimum) = &found.optimum {
        let (level, top) =
            ([plot.at(left, optimum.value), plot.at(right, optimum.value)], plot.at(left, optimum.upper_bound));
        painter.rect_filled(Rect::from_two_pos(top, level[1]), 0, palette.faint.gamma_multiply(0.14));
        painter.extend(Shape::dashed_line(&level, Stroke::new(1.4, palette.faint), 6.0, 4.0));
        let label = optimum.label().replace('-', "−");
        painter.text(top + vec2(4.0, -11.0), Align2::LEFT_BOTTOM, label, text::regular(12.0), palette.faint);
    }
    let points =
        Vec::from_iter(found.best.iter().map(|controller| plot.at(controller.allowed.into(), controller.value)));
    painter.add(Shape::line(points.clone(), Stroke::new(2.5, colour)));
    for (place, (controller, &at)) in found.best.iter().zip(&points).enumerate() {
        let rect = Rect::from_center_size(at, vec2(44.0, 44.0));
        let target = ui.interact(rect, ui.id().with(("controller", place)), Sense::click());
        let value = text::figure(controller.value);
        let name = plural!(controller.allowed, "1 memory state, worth {value}", "{n} memory states, worth {value}");
        spoken::option(&target, &name, *chosen == place);
        if target.clicked() {
            *chosen = place;
        }
        if *chosen == place || target.hovered() || target.has_focus() {
            painter.circle_filled(at, 12.0, colour.gamma_multiply(if *chosen == place { 0.3 } else { 0.15 }));
        }
        painter.circle(at, 5.0, if controller.is_proved { colour } else { palette.card }, Stroke::new(2.2, colour));
        text::centred(painter, at + vec2(8.0, 20.0), value, text::bold(12.5), palette.ink);
    }
}
