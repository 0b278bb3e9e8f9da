//! The scene's lesson, with buttons that carry out its steps.

use std::collections::HashMap;

use bevy::prelude::*;
use bevy_egui::egui::{Align, Frame, Label, Layout, Sense, TextFormat, Ui, text::LayoutJob, vec2};

use super::{
    access::Access,
    hooks::{Hooks, Section},
    scene_bar, widgets,
};
use crate::{
    experiment::{Lesson, Press},
    render::{Palette, agent_colour, text},
    sim::{Activity, Lab, Request},
    words,
};

pub(super) fn plugin(app: &mut App) {
    app.init_resource::<Taken>();
    let applies = |world: &World| world.lab().scene().lesson != Lesson::default();
    Hooks::of(app).sections.push(Section { title: "Lesson", order: 0, open: true, applies, show });
}

/// For each scene, how many steps of its lesson are behind.
#[derive(Resource, Default)]
struct Taken(HashMap<String, usize>);

/// The place of the next step. One that was done with the main buttons counts as taken.
fn next_step(world: &World) -> usize {
    let (lab, taken) = (world.lab(), world.resource::<Taken>().0.get(&world.lab().slot).copied().unwrap_or(0));
    let is_done = |press: &Press| match press {
        Press::Train => lab.is_trained(),
        Press::Run => lab.is_trained() && world.playback().activity == Activity::Run,
        _ => false,
    };
    let done = lab.scene().lesson.steps.iter().rposition(|step| step.press.as_ref().is_some_and(is_done));
    taken.max(done.map_or(0, |index| index + 1))
}

/// Carries out the next step of the lesson or, after the last, goes on to the next scene.
pub fn take_next_step(world: &mut World) {
    match next_step(world) {
        next if next < world.lab().scene().lesson.steps.len() => take(world, next),
        _ if world.interface().embed => {}
        _ => scene_bar::go_on(world, 1),
    }
}

fn take(world: &mut World, index: usize) {
    let slot = world.lab().slot.clone();
    world.resource_mut::<Taken>().0.insert(slot, index + 1);
    let press = world.lab().scene().lesson.steps[index].press.clone();
    world.interface_mut().tab = if let Some(Press::Open(tab)) = &press { Some(tab.clone()) } else { None };
    let Some(press) = press else { return };
    if world.lab().is_trained() && matches!(press, Press::Step | Press::Episode | Press::Train) {
        world.request(Request::Reset);
    }
    // Going on in the middle of training hurries it to its end, since every later step counts on that.
    let hurries = !matches!(press, Press::Step | Press::Episode | Press::Train);
    if hurries && world.playback().running && world.playback().activity == Activity::Train {
        world.request(Request::Finish);
    }
    match press {
        Press::Step => world.request(Request::Step),
        Press::Episode => world.request(Request::Episode),
        Press::Train => world.request(Request::Train),
        Press::Run => world.request(Request::Run),
        Press::Play => world.request(Request::Play),
        Press::Open(_) => {}
        Press::Set(key, value) => {
            let mut scene = Box::new(world.lab().scene().clone());
            match scene.set(None, &key, &value) {
                Ok(()) => [Request::Edit(scene), Request::Train].into_iter().for_each(|request| world.request(request)),
                Err(fault) => world.notices().fail(fault),
            }
        }
    }
}

fn show(ui: &mut Ui, world: &mut World) {
    let (palette, lesson, next) = (Palette::of(ui), world.lab().scene().lesson.clone(), next_step(world));
    let slot = world.lab().slot.clone();
    world.resource_mut::<Taken>().0.insert(slot, next);
    let lab = world.lab();
    let is_edited =
        crate::experiment::Scene { seed: lab.original.seed, seeds: lab.original.seeds, ..lab.scene().clone() }
            != lab.original;
    if let Some(conclusion) = lab.taught().conclusion(lab.scene()).filter(|_| lab.is_trained()) {
        Frame::new().fill(palette.wash(palette.accent)).corner_radius(9).inner_margin(10).show(ui, |ui| {
            ui.set_width(ui.available_width());
            ui.label(prose(&filled(conclusion, lab), lab, palette));
        });
    } else if lab.scene().agents != lab.taught().agents {
        ui.label(widgets::quiet(
            "These are no longer the agents that the lesson describes. Their results are beside the curves.",
        ));
    } else if !lesson.setup.is_empty() {
        ui.label(prose(&lesson.setup, lab, palette));
    }

    for (index, step) in lesson.steps.iter().enumerate() {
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
            let words = ui.with_layout(Layout::top_down(Align::Min), |ui| {
                ui.add_space(2.0);
                ui.add(Label::new(prose(&step.say, world.lab(), palette)).wrap().sense(Sense::CLICK))
            });
            response.union(words.inner).on_hover_cursor(bevy_egui::egui::CursorIcon::PointingHand).clicked()
        });
        if row.inner {
            take(world, index);
        }
    }

    ui.horizontal_wrapped(|ui| {
        if is_edited && ui.button("Undo my changes").on_hover_text("Back to the scene as it was opened").clicked() {
            world.edit(|scene| *scene = world.lab().original.clone());
        }
        if (world.lab().is_trained() || next == lesson.steps.len())
            && !world.interface().embed
            && ui.button(format!("Next: {} →", scene_bar::neighbour(world, 1).title)).clicked()
        {
            scene_bar::go_on(world, 1);
        }
    });
}

/// `text` with each `{AGENT.success}`, `{AGENT.steps}` and `{AGENT.return}` taken from the run.
fn filled(text: &str, lab: &Lab) -> String {
    let scores = lab.runs.iter().filter_map(|run| Some((&run.agent.name, run.curve.last()?.score)));
    scores.fold(text.to_owned(), |text, (name, score)| {
        text.replace(
            &format!("{{{name}.success}}"),
            &format!("`{}`", score.success_rate.map_or("–".to_owned(), words::percent)),
        )
        .replace(&format!("{{{name}.steps}}"), &format!("`{}`", text::figure(score.mean_steps)))
        .replace(&format!("{{{name}.return}}"), &format!("`{}`", text::figure(score.mean_return)))
    })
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
