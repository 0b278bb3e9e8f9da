//! The page: the answer in words, the stage beside the automaton, and the table for each memory state.

use bevy_egui::egui::{Align, Align2, Label, Layout, Rect, Ui, UiBuilder, Vec2, vec2};

use super::{
    controllers,
    finding::Finding,
    places::{NARROW, Places},
    rules, tables,
};
use crate::{
    experiment::Agent,
    markov::memory::Smallest,
    mdp::{Memory, Observed},
    render::{self, Palette, Pane, Views, text},
    sim::{Lab, Request},
    ui::{
        context::PanelContext,
        cue::{self, Subject},
        stage,
        widgets::{self, GAP},
    },
    words::{percent, plural},
};

const BUTTON: Vec2 = vec2(214.0, 30.0);

#[derive(Default)]
pub struct Page {
    /// The agent that the person has chosen.
    pub agent: Option<usize>,
    finding: Option<Finding>,
    controllers: Option<controllers::Search>,
}

/// The first agent that does not see the whole state of a finite world, or that has a memory.
pub fn first_in_need(cx: &PanelContext) -> Option<usize> {
    let experiment = cx.lab().experiment;
    let all = experiment.world.model()?.description.varying_features();
    experiment.agents.iter().map(|agent| agent.process.observer()).position(|observer| {
        observer.memory.is_some() || all.iter().any(|feature| !observer.features.contains(feature))
    })
}

pub fn show(ui: &mut Ui, cx: &PanelContext, room: Vec2) {
    let (top, experiment, page) = (ui.cursor().top(), cx.lab().experiment, &mut *cx.scene_state::<Page>());
    ui.spacing_mut().item_spacing.y = GAP;
    let index = page.agent.filter(|&index| index < experiment.agents.len()).or_else(|| first_in_need(cx)).unwrap_or(0);
    let Some(observed) = experiment.agents[index].process.finite() else { return };
    let finding = Finding::of(&mut page.finding, experiment, index, observed);
    let own = observed.observer.memory.as_deref();
    let memory = own.or(finding.smallest().and_then(Smallest::memory));

    let mut chosen = index;
    widgets::sheet(ui, |ui| answer(ui, cx, (index, &mut chosen), own, finding));
    page.agent = Some(chosen);
    let pane = Pane::live(cx, index, Palette::of(ui));
    if chosen != index || finding.smallest().is_none() || pane.as_ref().is_none_or(stage::is_moving) {
        ui.ctx().request_repaint();
    }
    let Some(mut pane) = pane else { return };
    pane.has_small_maps = false;
    if let Some(memory) = memory {
        let named = memory.rules.iter().flat_map(|rule| [&rule.seen, &rule.entered]).flatten();
        pane.named = if memory.rules.len() <= rules::LISTED { named.cloned().collect() } else { Vec::new() };
        let remembering = if own.is_some() { Some(observed) } else { finding.preview.as_ref() };
        pictures(ui, pane, (memory, remembering), finding, top + room.y - ui.cursor().top());
    }
    if let Some(memory) = memory.filter(|memory| !memory.rules.is_empty()) {
        widgets::sheet(ui, |ui| rules::show(ui, cx, memory, &cx.lab().scene().name));
    }
    if finding.smallest().is_some() {
        widgets::sheet(ui, |ui| controllers::show(ui, cx, &mut page.controllers, index, observed));
    }
}

/// The choice of agent, what it must remember, and the button that gives it that.
fn answer(
    ui: &mut Ui,
    cx: &PanelContext,
    (index, chosen): (usize, &mut usize),
    own: Option<&Memory>,
    finding: &Finding,
) {
    let (smallest, options) = (finding.smallest(), widgets::agents(cx.lab().scene()));
    let exact = smallest.and_then(Smallest::memory);
    let headline = own.map(Memory::summary).or(smallest.map(Smallest::headline));
    let headline = headline.unwrap_or_else(|| "Finding the memory…".to_owned());
    let reason = match (own, smallest) {
        (_, None) => "Which histories look the same, and yet predict different futures?".to_owned(),
        (Some(own), Some(Smallest::Found(exact))) if own != exact => {
            let least = exact.states;
            plural!(
                own.states,
                "This agent's own memory has 1 state. The smallest that makes its state Markov has {least}.",
                "This agent's own memory has {n} states. The smallest that makes its state Markov has {least}."
            )
        }
        (Some(_), Some(none)) if exact.is_none() => none.explanation(),
        (_, Some(smallest)) => smallest.reason(),
    };
    let words = |ui: &mut Ui| {
        ui.add(Label::new(widgets::strong(headline, 19.0).color(Palette::of(ui).accent)).wrap());
        ui.add(Label::new(reason).wrap());
    };
    let mut controls = |ui: &mut Ui| {
        if options.len() > 1 {
            widgets::segmented(ui, chosen, &options, None);
        }
        let is_lacking = exact.is_some_and(|exact| exact.states > 1 && own != Some(exact));
        buttons(ui, cx, index, own.is_some(), is_lacking.then_some(finding));
    };
    if ui.available_width() < NARROW + 140.0 || options.len() > 3 {
        words(ui);
        if options.len() > 1 || own.is_some() || exact.is_some_and(|exact| exact.states > 1) {
            ui.horizontal_wrapped(controls);
        }
        return;
    }
    let width = widgets::row_width(ui, &options).clamp(BUTTON.x, 300.0);
    ui.horizontal_top(|ui| {
        let left = vec2(ui.available_width() - width - 2.0 * GAP, 0.0);
        ui.allocate_ui_with_layout(left, Layout::top_down(Align::Min), |ui| {
            ui.set_width(left.x);
            ui.add_space(3.0);
            words(ui);
        });
        ui.with_layout(Layout::top_down(Align::Max), &mut controls);
    });
}

/// Gives the agent at `index` the memory of a `finding`, or takes away the one that it `has`.
fn buttons(ui: &mut Ui, cx: &PanelContext, index: usize, has: bool, finding: Option<&Finding>) {
    let memory = match finding {
        Some(finding) => {
            let label = if has { "Give it the exact memory" } else { "Give it this memory" };
            let button = widgets::lead_button(ui, label, !has && !cx.interface().is_simple(), BUTTON);
            button.on_hover_text("It then learns again, and runs").clicked().then(|| finding.spec())
        }
        None if has => widgets::lead_button(ui, "Take the memory away", false, BUTTON).clicked().then_some(None),
        None => None,
    };
    if let Some(memory) = memory {
        cx.edit(|scene| scene.agents[index].memory = memory);
        cx.request(Request::Finish);
        cx.request(Request::Run);
    }
}

/// The stage, the automaton and the tables, in about this `height`. An agent that has the `memory` sees the
/// world as `remembering` does.
fn pictures(
    ui: &mut Ui,
    pane: Pane,
    (memory, remembering): (&Memory, Option<&Observed>),
    finding: &Finding,
    height: f32,
) {
    let agent = &pane.experiment.agents[pane.agent];
    let suited = |width: f32| pane.world.resource::<Views>().bare_height(&pane.experiment.world, width);
    let least = pane.world.resource::<Views>().least_bare_width(&pane.experiment.world);
    let remembering = remembering.filter(|_| memory.states > 1);
    let Places { stage, diagram, tables } = Places::new(ui, height, remembering.map(|_| memory.states), least, suited);
    cue::reveal(ui, Subject::Main, stage.union(diagram));

    let lit = pane.memory.or_else(|| finding.would_be(&pane));
    let has_it = agent.process.observer().memory.is_some();
    widgets::card(ui, stage, |ui| {
        title(ui, &pane, agent);
        stage::view(&mut ui.new_child(UiBuilder::new().max_rect(ui.available_rect_before_wrap())), &pane);
    });
    let colour = if has_it { pane.colour } else { pane.palette.accent };
    widgets::card(ui, diagram, |ui| {
        let heading = if has_it { "Its memory" } else { "The memory that it lacks" };
        let size =
            [plural!(memory.states, "1 state", "{n} states"), plural!(memory.rules.len(), "1 rule", "{n} rules")];
        let heading = if memory.states == 1 { "One state is enough" } else { heading };
        caption(ui, heading, &size.join(", "));
        render::automaton::draw(ui, ui.available_rect_before_wrap(), memory, lit, colour);
    });
    if let Some((remembering, (rect, shape))) = remembering.zip(tables) {
        widgets::card(ui, rect, |ui| {
            let note = if has_it { "each has its own arrows" } else { "the same in each, until it has the memory" };
            caption(ui, "Its table in each memory state", note);
            tables::show(ui, &pane, (memory, remembering), shape, lit, colour);
        });
    }
}

/// The agent, what it sees, and how its greedy policy last scored.
fn title(ui: &mut Ui, pane: &Pane, agent: &Agent) {
    let run = Lab::current(pane.world).agent(pane.agent).run;
    let score = run.curve.last().filter(|_| run.episodes() > 0).map(|point| point.score);
    ui.horizontal(|ui| {
        widgets::dot(ui, pane.colour);
        ui.with_layout(Layout::right_to_left(Align::Center), |ui| {
            match score.map(|score| (score.success_rate, score.mean_return)) {
                Some((Some(rate), _)) => {
                    let colour = if rate >= 0.9 { pane.palette.good } else { pane.palette.bad };
                    widgets::pill(ui, &format!("{} success", percent(rate)), colour);
                }
                Some((None, earned)) => {
                    _ = widgets::pill(ui, &format!("return {}", text::figure(earned)), pane.palette.faint)
                }
                None => {}
            }
            ui.with_layout(Layout::left_to_right(Align::Center), |ui| {
                ui.add(Label::new(widgets::strong(&*agent.name, 16.0).color(pane.colour)).truncate());
                let sees = format!("sees {}", agent.process.observer().summary(&pane.experiment.world.description));
                ui.add(Label::new(sees).truncate());
            });
        });
    });
}

/// The `heading` of a card, and beside it a `note` if that fits.
fn caption(ui: &mut Ui, heading: &str, note: &str) {
    let (row, palette): (Rect, _) = (widgets::strip(ui, 20.0), Palette::of(ui));
    let heading = ui.painter().text(row.left_center(), Align2::LEFT_CENTER, heading, text::bold(14.5), palette.ink);
    if heading.right() + GAP + widgets::text_width(ui, note, text::regular(13.0)) <= row.right() {
        let at = heading.right_center() + vec2(GAP, 0.5);
        ui.painter().text(at, Align2::LEFT_CENTER, note, text::regular(13.0), palette.faint);
    }
}
