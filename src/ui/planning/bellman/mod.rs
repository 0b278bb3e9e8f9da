//! The Bellman tab: any state's backup diagram, with its equation worked out beneath.

mod average;
mod backup;
mod diagram;
mod equation;
mod sliders;
mod subject;

use bevy::prelude::*;
use bevy_egui::egui::{self, Align2, ComboBox, Rect, Ui, vec2};

use super::{is_finite, math::Part};
use crate::{
    experiment::{ControlId, TabId},
    mdp::State,
    render::{self, Overlay, Palette, Pane, Scale, Views, text},
    ui::{
        context::{PanelContext, StateApp},
        cue,
        hooks::{Hooks, Tab},
        spoken,
        widgets::{self, GAP},
    },
};
use average::Average;
use backup::Node;
use subject::Subject;

/// The most states that the list offers. Others are picked on the picture or the diagram.
const MOST_LISTED: usize = 300;

pub(super) fn plugin(app: &mut App) {
    app.init_panel_state::<Bellman>().add_plugins(sliders::plugin).add_systems(Update, follow_clicks);
    Hooks::of(app).tabs.push(Tab { id: TabId::Bellman, name: "Bellman", takes_over: false, applies: is_finite, show });
}

/// One of the four equations.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
struct Equation {
    /// Whether it is for Q, and not for V.
    of_action: bool,
    /// Whether it is the optimality equation, and not the expectation one.
    optimal: bool,
}

#[derive(Default)]
struct Bellman {
    equation: Equation,
    subject: Option<Subject>,
    /// What the pointer was on in the last frame.
    lit: Option<Part>,
    /// The branch whose leaves are drawn, where there is no room for all.
    opened: Option<usize>,
    average: Option<Average>,
    /// The scene's revision, and the state that was clicked on one of its stages.
    picked: Option<(crate::sim::Revision, u32)>,
}

impl Bellman {
    /// Follows the scene, and gives what the diagram is about.
    fn subject(&mut self, cx: &PanelContext) -> Option<&mut Subject> {
        self.subject = Subject::follow(self.subject.take(), cx);
        if self.subject.as_mut()?.refresh_values(cx, self.equation.optimal) {
            self.average = None;
        }
        self.subject.as_mut()
    }
}

/// A click on a state chooses it for the diagram, and a double click also opens that.
fn follow_clicks(cx: PanelContext) {
    let context = cx.interface().context.clone();
    let Some(state) = render::take_picked(&context) else { return };
    cx.state_mut::<Bellman>().picked = Some((cx.lab().revision(), state));
    if context.input(|input| input.pointer.button_double_clicked(egui::PointerButton::Primary)) {
        cx.show_tab(Some(TabId::Bellman));
    }
    context.request_repaint();
}

fn show(ui: &mut Ui, cx: &PanelContext, room: egui::Vec2) {
    let (bellman, top) = (&mut *cx.state_mut::<Bellman>(), ui.cursor().top());
    ui.spacing_mut().item_spacing.y = GAP;
    ui.horizontal_wrapped(|ui| choices(ui, cx, bellman));
    let Some(subject) = bellman.subject(cx) else { return };
    subject.solve(ui.ctx());

    let is_wide = room.x >= 640.0;
    let height = room.y - (ui.cursor().top() - top);
    let below = (height * 0.33).clamp(180.0, 280.0).round();
    backup(ui, bellman, if is_wide { height - below - GAP } else { 0.0 }, height);
    let (left, right) = if is_wide {
        let strip = widgets::strip(ui, below);
        (strip.with_max_x(strip.center().x - GAP / 2.0), strip.with_min_x(strip.center().x + GAP / 2.0))
    } else {
        (widgets::strip(ui, 260.0), widgets::strip(ui, 200.0))
    };
    let Bellman { subject: Some(subject), equation, average, .. } = bellman else { return };
    widgets::card(ui, left, |ui| picture(ui, cx, subject));
    widgets::card(ui, right, |ui| average::show(ui, average, subject, *equation, cx.lab().scene().seed));
}

fn choices(ui: &mut Ui, cx: &PanelContext, bellman: &mut Bellman) {
    let Equation { of_action, optimal } = &mut bellman.equation;
    let kinds = [(false, "Expectation", ControlId::Expectation), (true, "Optimality", ControlId::Optimality)];
    widgets::tool(ui, optimal, &kinds);
    let values = [(false, "V of a state", ControlId::StateValue), (true, "Q of an action", ControlId::ActionValue)];
    widgets::tool(ui, of_action, &values);
    let (of_action, picked) = (*of_action, bellman.picked.take());
    let Some(subject) = bellman.subject(cx) else { return };
    if let Some((_, state)) = picked.filter(|picked| picked.0 == cx.lab().revision()) {
        subject.pick(subject.own_state(cx, state));
    }
    let (model, mut state) = (subject.model.clone(), subject.state);
    if ui.available_size_before_wrap().x < 200.0 {
        ui.end_row();
    }
    let list =
        ComboBox::from_id_salt("state").selected_text(format!("state: {}", subject.name(state))).show_ui(ui, |ui| {
            let acting = (0..model.states() as u32).filter(|&state| !model.legal(state).is_empty());
            let mut listed: Vec<u32> = acting.take(MOST_LISTED).collect();
            listed.sort_by_key(|&state| model.features(state));
            for option in listed {
                ui.selectable_value(&mut state, option, subject.name(option));
            }
        });
    spoken::name(&list.response, "State");
    subject.pick(state);
    if of_action {
        let names = &model.description.actions;
        let list = ComboBox::from_id_salt("action")
            .selected_text(format!("action: {}", names[subject.action]))
            .show_ui(ui, |ui| {
                for action in model.legal(state).iter() {
                    ui.selectable_value(&mut subject.action, action, &names[action]);
                }
            });
        spoken::name(&list.response, "Action");
    }
}

/// The card with the diagram and its equation. It is of this `height`, or taller if the equation needs that, though the
/// diagram shrinks to keep it within what is `visible`.
fn backup(ui: &mut Ui, bellman: &mut Bellman, height: f32, visible: f32) {
    let Bellman { subject: Some(subject), equation, lit, opened, .. } = bellman else { return };
    let (width, palette) = (ui.available_width() - 26.0, Palette::of(ui));
    let values = match subject.values() {
        Ok(values) => values,
        Err((words, is_fault)) => {
            let rect = widgets::strip(ui, height.max(200.0));
            let words = widgets::strong(words, 15.0).color(if is_fault { palette.bad } else { palette.faint });
            return drop(widgets::card(ui, rect, |ui| ui.centered_and_justified(|ui| ui.label(words))));
        }
    };
    let mut root = Node::root(subject, values, *equation);
    let is_partial = root.fit((width / diagram::LEAST_SLOT) as usize, *opened);
    // The largest type that needs no more lines than the smallest.
    let numbers = equation::numbers(&root, *equation, values.gamma);
    let line_count = |size: f32| (numbers.set(ui, size, width).height / size).round() as u32;
    let size = [16.0, 15.0, 14.0, 13.0].into_iter().min_by_key(|&size| line_count(size)).unwrap_or(13.0);
    let lines = [
        equation::symbols(*equation).set(ui, (width / 23.0).clamp(12.0, 18.0), width),
        numbers.set(ui, size, width),
        equation::result(&root, *equation, values.gamma).set(ui, size, width),
    ];
    let text_height: f32 = lines.iter().map(|line| line.height).sum();
    let rect = widgets::strip(ui, height.max(visible.clamp(text_height + 186.0, text_height + 232.0)));
    cue::reveal(ui, cue::Subject::Main, rect.with_min_y(rect.bottom() - text_height - GAP));
    let (pointed, clicked) = widgets::card(ui, rect, |ui| {
        let (above, mut rest) = ui.max_rect().split_top_bottom_at_y(ui.max_rect().bottom() - text_height);
        let above = above.with_max_y(above.bottom() - 6.0);
        let (mut pointed, clicked) = diagram::draw(ui, above, &root, equation.optimal, is_partial, *lit);
        for line in &lines {
            pointed = pointed.or(line.draw(ui, rest, *lit));
            rest.min.y += line.height;
        }
        if let Some(Part::Branch(branch)) = pointed.filter(|_| is_partial && ui.rect_contains_pointer(above)) {
            *opened = Some(branch);
        }
        (pointed, clicked)
    });
    if std::mem::replace(lit, pointed) != pointed || clicked.is_some() {
        ui.ctx().request_repaint();
    }
    if let Some((state, action)) = clicked {
        subject.pick(state);
        (equation.of_action, subject.action, *opened) = (action.is_some(), action.unwrap_or(subject.action), None);
    }
}

/// The world in the chosen state, coloured by the values that the equation is about.
fn picture(ui: &mut Ui, cx: &PanelContext, subject: &Subject) {
    let (room, palette) = (ui.max_rect(), Palette::of(ui));
    let hint = |ui: &Ui, words: &str| {
        ui.painter().text(room.left_top(), Align2::LEFT_TOP, words, text::regular(12.0), palette.faint)
    };
    let Some(state) = subject.world_state(cx, subject.state) else {
        hint(ui, "The start never leads to this state.");
        return;
    };
    let mut pane = Pane::still(cx, 0, State::Finite(state), palette);
    if let Some((process, table)) = subject.table(cx) {
        pane.show_table(process, table);
        pane.overlay = Overlay::Values;
        pane.scale = Scale::of(&*pane.values, subject.model.best_reward);
    }
    let taken = hint(ui, "Click a state, here or above");
    cx.resource::<Views>().draw(ui, Rect::from_min_max(room.min + vec2(0.0, taken.height() + 2.0), room.max), &pane);
}
