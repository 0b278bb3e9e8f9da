//! Carrying out a lesson's steps, and which comes next.

use bevy::prelude::*;

use super::{conclusions, status::LessonStatus, versions};
use crate::{
    experiment::{AgentSpec, LessonStep, Press, TabId},
    files::builtin::Builtin,
    mdp::Invalid,
    sim::{Activity, Document, LessonProgress, Request, Unopened},
    ui::{
        context::PanelContext,
        cue::{self, Cue, Subject},
        hooks,
        interface::UiRequest,
        scene_list, update_card,
    },
};

/// The index of the next step.
pub fn next(cx: &PanelContext) -> usize {
    cx.lab().steps_taken()
}

/// Whether the step that was last taken is about the curves.
pub fn is_at_curves(cx: &PanelContext) -> bool {
    cx.lab().scene().lesson.steps[..next(cx)].last().is_some_and(|step| step.presses().contains(&&Press::Curves))
}

fn note(cx: &PanelContext, taken: Option<usize>, next: usize) {
    cx.send(LessonProgress { scene: cx.lab().entity, taken, next });
}

/// A step that was done with the window's own controls counts as taken. Any that it passes over do not.
pub fn tick_done_steps(cx: PanelContext) {
    let (cx, lab) = (&cx, cx.lab());
    let steps = &lab.scene().lesson.steps;
    let first_on_stage = |press: Press| {
        // Running on the stage does not do what a step asks for in a tab, or under other settings.
        let asks_more = |press: &&Press| matches!(press, Press::Tab(_) | Press::Set(..));
        steps.iter().position(|step| step.presses().contains(&&press) && !step.presses().iter().any(asks_more))
    };
    let after_training = [
        first_on_stage(Press::Train),
        first_on_stage(Press::Run).filter(|_| cx.playback().activity == Activity::Run),
        cx.resource::<LessonStatus>().reached,
    ];
    let mut next = next(cx);
    let under_way = Some(next).filter(|&next| is_under_way(cx, steps, next));
    let done = after_training.into_iter().flatten().filter(|_| lab.is_trained()).chain(under_way);
    for index in done.filter(|&index| !lab.is_ticked(index)) {
        next = next.max(index + 1);
        note(cx, Some(index), next);
    }
}

/// Whether the step at `index` only plays, takes one step or opens a tab, and the person is doing just that.
fn is_under_way(cx: &PanelContext, steps: &[LessonStep], index: usize) -> bool {
    let Some(press) = steps.get(index).and_then(|step| step.press.as_ref()) else { return false };
    let is_left_over = steps[..index].last().is_some_and(|before| before.presses().contains(&press));
    let is_doing = match press {
        Press::Play => cx.playback().activity == Activity::Play,
        Press::Step => update_card::applies(cx),
        Press::Tab(tab) => hooks::open_tab(cx).is_some_and(|open| open.id == *tab && !open.takes_over),
        _ => false,
    };
    is_doing && !is_left_over
}

/// Carries out the next step of the lesson or, after the last, goes on to the next scene.
pub fn take_next(cx: &PanelContext) {
    match next(cx) {
        next if next < cx.lab().scene().lesson.steps.len() => take(cx, next),
        _ if cx.interface().embed => {}
        _ => scene_list::go_on(cx, 1),
    }
}

/// Opens a `builtin` scene with no edits. If only a lesson step has changed its open copy, that step is undone. A copy
/// that a person has edited is kept, and a fresh one opens beside it.
pub fn open_builtin(cx: &PanelContext, builtin: &Builtin) {
    let scene = builtin.scene();
    let unchanged = cx.labs().find(|lab| *lab.scene() == scene).map(|lab| lab.slot.clone());
    let open =
        cx.labs().filter(|lab| lab.original == scene).map(|lab| (lab.slot.clone(), versions::made_by_step(&lab)));
    let kept = cx.resource::<Unopened>().iter().filter(|work| work.slot == builtin.name);
    let kept = kept.map(|work| (work.slot.clone(), versions::step_that_gives(&scene, &work.scene)));
    let stepped = open.chain(kept).find_map(|(slot, step)| Some((slot, step?)));
    match (unchanged, stepped) {
        (Some(slot), _) => cx.request(Request::Switch(slot)),
        (None, Some((slot, step))) => {
            cx.request(Request::Switch(slot));
            cx.request(Request::Restore);
            cx.request(Request::Rewind(step));
            cx.tell("This is the scene as it was before the lesson's repair.");
        }
        (None, None) => cx.request(Request::Open(Box::new(Document::builtin(builtin)))),
    }
}

/// Takes back the lesson's steps, their settings and the training. A person's own edits stay.
pub fn start_again(cx: &PanelContext) {
    cx.request(Request::Reset);
    let (lab, status) = (cx.lab(), cx.resource::<LessonStatus>());
    let first = versions::before_steps(&lab);
    if versions::made_by_step(&lab).is_some() {
        cx.request(Request::Edit(Box::new(first)));
    } else if status.reached.is_some() {
        // The step was done by hand, or beside other edits. Left in place, it would tick itself again after training.
        cx.edit(|scene| {
            let needed =
                scene.agents.iter_mut().filter(|it| status.needs.is_empty() || status.needs.contains(&it.name));
            for agent in needed {
                if let Ok(index) = first.agent(&agent.name) {
                    let training = first.settings(index).beyond(&scene.training);
                    *agent = AgentSpec { training, ..first.agents[index].clone() };
                }
            }
        });
    }
    note(cx, None, 0);
    conclusions::forget(cx);
    cx.show_tab(None);
}

/// Carries out the step at `index`.
pub fn take(cx: &PanelContext, index: usize) {
    if let Err(fault) = set(cx, index) {
        cx.fail(fault);
    }
    note(cx, Some(index), index + 1);
    let steps = &cx.lab().scene().lesson.steps;
    let (step, is_trained) = (&steps[index], cx.lab().is_trained());
    let trains = step.presses().iter().any(|press| matches!(press, Press::Step | Press::Episode | Press::Train));
    let counts_on_training = steps[..index].iter().any(|earlier| earlier.presses().contains(&&Press::Train));
    if trains && is_trained {
        cx.request(Request::Reset);
    } else if !trains && !is_trained && counts_on_training {
        cx.request(Request::Finish);
    }
    if !step.settings().is_empty() {
        cx.request(Request::Train);
    }
    cx.show_tab(None);
    cue::scroll_to(&cx.interface().context, Subject::Main);
    let names_agent = step.presses().iter().any(|press| matches!(press, Press::Agent(_)));
    if step.presses().contains(&&Press::Tab(TabId::Markov)) && !names_agent {
        // Otherwise the tab would show whichever agent was last looked at.
        cue::give(&cx.interface().context, Cue::Agent(0));
    }
    for press in step.presses() {
        match press {
            Press::Step => cx.request(Request::Step),
            Press::Episode => cx.request(Request::Episode),
            Press::Train => cx.request(Request::Train),
            Press::Run => cx.request(Request::Run),
            Press::Play => cx.request(Request::Play),
            Press::Tab(tab) => cx.show_tab(Some(*tab)),
            Press::Chart(metric) => cx.send(UiRequest::Metric(Some(*metric))),
            Press::Plot(plot) => cx.send(UiRequest::Plot(Some(plot.clone()))),
            Press::Curves => cue::scroll_to(&cx.interface().context, Subject::Curves),
            Press::Control(id) => cue::give(&cx.interface().context, Cue::Control(*id)),
            Press::Agent(name) => {
                for cue in cx.lab().scene().agent(name).iter().flat_map(|&it| [Cue::Agent(it), Cue::SettingsOf(it)]) {
                    cue::give(&cx.interface().context, cue);
                }
            }
            Press::Open(label) | Press::Choose(label) => {
                cx.tell(format!("This step asks for `{label}`, which is nothing that a lesson can press."))
            }
            Press::Set(..) | Press::All(_) => {}
        }
    }
}

/// Gives the scene the settings of the steps up to the one at `index`. Those of later steps are taken back, unless a
/// person has edited it since.
fn set(cx: &PanelContext, index: usize) -> Result<(), Invalid> {
    let (lab, steps) = (cx.lab(), &cx.lab().scene().lesson.steps);
    let from = match versions::made_by_step(&lab) {
        Some(later) if later > index => &versions::before_steps(&lab),
        _ if steps[index].settings().is_empty() => return Ok(()),
        _ => lab.scene(),
    };
    let scene = versions::after_steps(from, &steps[..=index], &versions::written_for(&lab))?;
    if scene != *lab.scene() {
        cx.request(Request::Edit(Box::new(scene)));
    }
    Ok(())
}
