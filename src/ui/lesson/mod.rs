//! The scene's lesson, with buttons that carry out its steps.

mod conclusions;
mod figures;
pub mod guide;
mod now;
mod stacked;
mod status;
mod steps;
mod versions;
mod words;

use bevy::prelude::*;
use bevy_egui::egui::{
    Align, Button, CollapsingHeader, CursorIcon, Label, Layout, Sense, Ui, style::ScrollAnimation, vec2,
};

pub use now::{conclusion_now, setup_now};
pub use stacked::{show_next, show_setup};
pub use status::{is_own_scene, scene_to_share};
pub use steps::{open_builtin, take, take_next, tick_done_steps};
pub use versions::{has_own_edits, is_only_progress};
pub use words::plain;

use super::{
    context::{PanelContext, StateApp},
    hooks::{Hooks, Section, SectionId},
    scene_list, widgets,
};
use crate::{
    experiment::Lesson,
    render::{Palette, text},
    sim::{Request, RequestSystems, scene_changed},
};
use status::LessonStatus;

/// More points than any page scrolls by.
const TO_THE_TOP: f32 = 1e5;

pub(super) fn plugin(app: &mut App) {
    app.init_resource::<LessonStatus>().init_scene_state::<conclusions::Reached>().add_systems(
        Update,
        (status::follow.run_if(scene_changed), steps::tick_done_steps).chain().after(RequestSystems),
    );
    let applies = |cx: &PanelContext| cx.lab().scene().lesson != Lesson::default();
    Hooks::of(app).sections.push(Section { id: SectionId::Lesson, title: "Lesson", open: true, applies, show });
}

fn show(ui: &mut Ui, cx: &PanelContext) {
    setup_and_conclusions(ui, cx);
    let count = cx.lab().scene().lesson.steps.len();
    for index in 0..count {
        // Where the panels are stacked, the stage is above this section and out of sight.
        if step(ui, cx, index, index == steps::next(cx), words::SMALL) && cx.interface().narrow {
            ui.scroll_with_delta_animation(vec2(0.0, TO_THE_TOP), ScrollAnimation::none());
        }
    }
    ui.horizontal_wrapped(|ui| {
        if cx.lab().is_trained() || steps::next(cx) == count {
            next_scene_button(ui, cx);
        }
        if count > 0 && steps::next(cx) == count {
            start_again_button(ui, cx);
        }
        undo_button(ui, cx);
    });
}

/// What one needs to know first or, after training, what to conclude. The text that this has replaced is in a fold.
fn setup_and_conclusions(ui: &mut Ui, cx: &PanelContext) {
    let (lab, reached) = (cx.lab(), conclusions::all(cx));
    let (setup, current) = (&lab.scene().lesson.setup, reached.iter().find(|conclusion| conclusion.is_current));
    let show_setup = |ui: &mut Ui| drop(ui.label(words::prose(setup, &lab, Palette::of(ui), words::SMALL)));
    let has_setup = !setup.is_empty() && !stacked::leads_with_setup(cx);
    let is_replaced = current.is_some() || cx.resource::<LessonStatus>().has_other_agents;
    if has_setup && !is_replaced {
        show_setup(ui);
    }
    let earlier = Vec::from_iter(reached.iter().filter(|conclusion| !conclusion.is_current));
    if has_setup && is_replaced || !earlier.is_empty() {
        CollapsingHeader::new(widgets::quiet("What came before")).show_unindented(ui, |ui| {
            if has_setup && is_replaced {
                show_setup(ui);
            }
            earlier.iter().for_each(|conclusion| conclusion.show(ui, cx, words::SMALL));
        });
    }
    if let Some(conclusion) = current {
        conclusion.show(ui, cx, words::SMALL);
    }
    other_agents_note(ui, cx);
}

fn other_agents_note(ui: &mut Ui, cx: &PanelContext) {
    if cx.resource::<LessonStatus>().has_other_agents {
        ui.label(widgets::quiet(
            "These are no longer the agents that the lesson describes. Their results are next to the curves.",
        ));
    }
}

/// The button of the step at `index`, with its words in type of this `size`. Says whether it was pressed.
fn step(ui: &mut Ui, cx: &PanelContext, index: usize, is_lit: bool, size: f32) -> bool {
    let (palette, step, is_next) = (Palette::of(ui), &cx.lab().scene().lesson.steps[index], index == steps::next(cx));
    // A step that is to be taken again shows its button, and no tick.
    let is_ticked = cx.lab().is_ticked(index) && !(is_next && is_lit);
    let row = ui.horizontal_top(|ui| {
        let (id, disc) = ui.allocate_space(vec2(24.0, 24.0));
        let words = ui.with_layout(Layout::top_down(Align::Min), |ui| {
            ui.add_space(((24.0 - size * 1.45) / 2.0).round());
            ui.add(Label::new(words::prose(&step.say, &cx.lab(), palette, size)).wrap())
        });
        let response = ui.interact(disc.union(words.inner.rect), id, Sense::click());
        let (fill, ink) =
            if is_lit { (palette.accent, palette.on_accent) } else { (palette.wash(palette.accent), palette.accent) };
        ui.painter().circle_filled(disc.center(), if response.hovered() { 12.0 } else { 11.0 }, fill);
        let sign = match step.press {
            _ if is_ticked => "✓".to_owned(),
            Some(_) => "▶".to_owned(),
            None => (index + 1).to_string(),
        };
        text::centred(ui.painter(), disc.center() + vec2(0.5, 0.0), sign, text::bold(10.5), ink);
        let (number, say) = (index + 1, words::plain(&step.say));
        let name = if is_ticked { format!("Step {number}, taken: {say}") } else { format!("Step {number}: {say}") };
        widgets::name_button(&response, &name);
        widgets::focus_ring(ui, &response);
        let response = if is_next { response.on_hover_text("Do this step (N)") } else { response };
        response.on_hover_cursor(CursorIcon::PointingHand).clicked()
    });
    if row.inner {
        steps::take(cx, index);
    }
    row.inner
}

/// The button to the next scene. It is highlighted once every step is taken.
fn next_scene_button(ui: &mut Ui, cx: &PanelContext) {
    let label = format!("Next: {} →", scene_list::neighbour(cx, 1).title);
    let is_over = steps::next(cx) == cx.lab().scene().lesson.steps.len();
    let button = if is_over { widgets::accent_button(ui, label) } else { Button::new(label) };
    if !cx.interface().embed && ui.add(button).clicked() {
        scene_list::go_on(cx, 1);
    }
}

fn start_again_button(ui: &mut Ui, cx: &PanelContext) {
    if ui.button("Start again").on_hover_text("Take back the lesson's steps and the training").clicked() {
        steps::start_again(cx);
    }
}

fn undo_button(ui: &mut Ui, cx: &PanelContext) {
    let status = cx.resource::<LessonStatus>();
    if status.is_edited {
        if ui.button("Undo edits").on_hover_text("Back to the scene as it was opened").clicked() {
            cx.request(Request::Restore);
        }
    } else if let Some(builtin) = status.replaced_builtin.as_ref().filter(|_| !cx.interface().embed)
        && ui.button("Back to the built-in scene").clicked()
    {
        cx.request(Request::Reload(Box::new(builtin.clone())));
    }
}
