//! The scene's lesson, with buttons that carry out its steps.

mod figures;
mod now;
mod stacked;
mod status;
mod steps;
mod versions;

use bevy::prelude::*;
use bevy_egui::egui::{
    Align, Button, CursorIcon, Frame, Label, Layout, RichText, Sense, TextFormat, Ui, style::ScrollAnimation,
    text::LayoutJob, vec2,
};

pub use now::{conclusion_now, setup_now};
pub use stacked::{show_next, show_setup};
pub use status::scene_to_share;
pub use steps::{open_builtin, take, take_next, tick_done_steps};
pub use versions::has_own_edits;

use super::{
    context::PanelContext,
    hooks::{Hooks, Section, SectionId},
    scene_list, widgets,
};
use crate::{
    experiment::Lesson,
    render::{Palette, agent_colour, text},
    sim::{Lab, Request, RequestSystems, scene_changed},
};
use status::LessonStatus;

/// More points than any page scrolls by.
const TO_THE_TOP: f32 = 1e5;

pub(super) fn plugin(app: &mut App) {
    app.init_resource::<LessonStatus>().add_systems(
        Update,
        (status::follow.run_if(scene_changed), steps::tick_done_steps).chain().after(RequestSystems),
    );
    let applies = |cx: &PanelContext| cx.lab().scene().lesson != Lesson::default();
    Hooks::of(app).sections.push(Section { id: SectionId::Lesson, title: "Lesson", open: true, applies, show });
}

fn show(ui: &mut Ui, cx: &PanelContext) {
    setup_or_conclusion(ui, cx, cx.resource());
    let count = cx.lab().scene().lesson.steps.len();
    for index in 0..count {
        // Where the panels are stacked, the stage is above this section and out of sight.
        if step(ui, cx, index) && cx.interface().narrow {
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

/// What one needs to know first or, after training, what to conclude.
fn setup_or_conclusion(ui: &mut Ui, cx: &PanelContext, status: &LessonStatus) {
    let (lab, palette) = (cx.lab(), Palette::of(ui));
    if lab.is_trained() && !status.conclusion.is_empty() {
        conclusion(ui, cx, status);
    } else if status.has_other_agents {
        ui.label(widgets::quiet(
            "These are no longer the agents that the lesson describes. Their results are next to the curves.",
        ));
    } else if !lab.scene().lesson.setup.is_empty() && !stacked::leads_with_setup(cx) {
        ui.label(prose(&lab.scene().lesson.setup, &lab, palette));
    }
}

fn conclusion(ui: &mut Ui, cx: &PanelContext, status: &LessonStatus) {
    let palette = Palette::of(ui);
    Frame::new().fill(palette.wash(palette.accent)).corner_radius(9).inner_margin(10).show(ui, |ui| {
        ui.set_width(ui.available_width());
        ui.label(prose(&figures::filled_in(&status.conclusion, cx), &cx.lab(), palette));
    });
}

/// The button of the step at `index`, with its words. Says whether it was pressed.
fn step(ui: &mut Ui, cx: &PanelContext, index: usize) -> bool {
    let (palette, next, step) = (Palette::of(ui), steps::next(cx), &cx.lab().scene().lesson.steps[index]);
    let row = ui.horizontal_top(|ui| {
        let (disc, response) = ui.allocate_exact_size(vec2(24.0, 24.0), Sense::click());
        let (fill, ink) = if index == next {
            (palette.accent, palette.on_accent)
        } else {
            (palette.wash(palette.accent), palette.accent)
        };
        ui.painter().circle_filled(disc.center(), if response.hovered() { 12.0 } else { 11.0 }, fill);
        let sign = if index < next {
            "✓".to_owned()
        } else if step.press.is_some() {
            "▶".to_owned()
        } else {
            (index + 1).to_string()
        };
        text::centred(ui.painter(), disc.center() + vec2(0.5, 0.0), sign, text::bold(10.5), ink);
        widgets::focus_ring(ui, &response);
        widgets::name_button(&response, &format!("Step {}", index + 1));
        let response = if index == next { response.on_hover_text("Do this step (N)") } else { response };
        let words = ui.with_layout(Layout::top_down(Align::Min), |ui| {
            ui.add_space(2.0);
            ui.add(Label::new(prose(&step.say, &cx.lab(), palette)).wrap().sense(Sense::CLICK))
        });
        response.union(words.inner).on_hover_cursor(CursorIcon::PointingHand).clicked()
    });
    row.inner.then(|| steps::take(cx, index)).is_some()
}

/// The button to the next scene. It is highlighted once every step is taken.
fn next_scene_button(ui: &mut Ui, cx: &PanelContext) {
    let (palette, label) = (Palette::of(ui), format!("Next: {} →", scene_list::neighbour(cx, 1).title));
    let button = if steps::next(cx) == cx.lab().scene().lesson.steps.len() {
        Button::new(RichText::new(label).color(palette.on_accent)).fill(palette.accent)
    } else {
        Button::new(label)
    };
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

/// `text` with what stands between backticks in bold, and in its colour if it names an agent.
fn prose(words: &str, lab: &Lab, palette: &Palette) -> LayoutJob {
    let mut job = LayoutJob::default();
    for (index, part) in words.split('`').enumerate() {
        let agent = lab.scene().agents.iter().position(|agent| agent.name == part).filter(|_| index % 2 == 1);
        let font_id = if index % 2 == 1 { text::bold(13.5) } else { text::regular(13.5) };
        let color = agent.map_or(palette.ink, |agent| agent_colour(agent, palette));
        job.append(part, 0.0, TextFormat { font_id, color, line_height: Some(18.5), ..default() });
    }
    job
}
