//! The choice between the simple view and the full lab, and what the simple view has on show.

use bevy::prelude::*;

use super::{
    context::{PanelContext, StateApp},
    hooks::{self, Hooks},
    interface::UiRequest,
    lesson,
    parts::Part,
    preferences::{Prefer, Switch},
    update_card,
};
use crate::{
    render::{Display, Overlay},
    sim::Activity,
};

pub(super) fn plugin(app: &mut App) {
    app.init_scene_state::<ChosenHere>();
}

/// Whether the simple view was chosen for this scene alone. That is not remembered.
#[derive(Default)]
struct ChosenHere(Option<bool>);

/// Shows the current scene in the simple view or in the full lab, whatever the person usually prefers.
pub fn choose_view(cx: &PanelContext, is_simple: bool) {
    cx.scene_state::<ChosenHere>().0 = Some(is_simple);
    cx.interface().context.request_repaint();
}

/// Whether there is a lesson for the simple view to follow. A log has none.
fn is_possible(cx: &PanelContext) -> bool {
    !cx.lab().scene().lesson.steps.is_empty() && !hooks::is_taken_over(cx)
}

/// Whether the scene opens in the full lab for everyone: whoever has set it up wants its settings seen.
fn ignores_preference(cx: &PanelContext) -> bool {
    cx.interface().embed || lesson::is_own_scene(cx)
}

fn is_on(cx: &PanelContext) -> bool {
    let usual = !ignores_preference(cx) && cx.prefers(Switch::FullLab) != Some(true);
    is_possible(cx) && cx.scene_state::<ChosenHere>().0.unwrap_or(usual)
}

/// Goes from the simple view to the full lab, or back.
pub fn toggle(cx: &PanelContext) {
    let was_simple = is_on(cx);
    if !is_possible(cx) {
        cx.tell("The simple view follows the steps of a scene's lesson, and there are none here.");
    } else if ignores_preference(cx) {
        choose_view(cx, !was_simple);
    } else {
        cx.scene_state::<ChosenHere>().0 = None;
        cx.send(Prefer(Switch::FullLab, was_simple));
    }
}

/// Works out what is on show, before the panels are drawn.
pub fn follow(cx: &PanelContext) {
    let parts = is_on(cx).then(|| [of_lesson(cx), in_use(cx)].concat());
    if parts != cx.interface().parts {
        cx.send(UiRequest::Parts(parts));
    }
}

/// What the current step speaks of, and what lasts from the others that were taken.
fn of_lesson(cx: &PanelContext) -> Vec<Part> {
    let lab = cx.lab();
    let taken = lab.scene().lesson.steps.iter().enumerate().filter(|(index, _)| lab.is_ticked(*index));
    let parts = taken.flat_map(|(index, step)| {
        Part::of_step(step).into_iter().filter(move |part| part.lasts() || index + 1 == lab.steps_taken())
    });
    parts.collect()
}

/// What shows the effect of a key, so that every key works without the full lab.
fn in_use(cx: &PanelContext) -> Vec<Part> {
    let (lab, display) = (cx.lab(), cx.resource::<Display>());
    // Agents that train again begin with no curves, and the chart must not go and come back.
    let stays = cx.playback().is_catching_up() && cx.interface().shows(Part::Chart);
    let is_training = cx.playback().activity == Activity::Train && cx.playback().running;
    let has_curves = stays || is_training || lab.runs().any(|run| run.curve.len() > 1);
    let (is_touched, has_substitutes) = (has_curves || !lab.is_untouched(), !display.substitutes.is_empty());
    let is_explained = update_card::applies(cx) || cx.resource::<Hooks>().cards.iter().any(|card| (card.applies)(cx));
    let has_rollout = matches!(cx.playback().activity, Activity::Run | Activity::Play);
    let parts = [
        (Part::Values, is_touched || has_rollout || has_substitutes || display.overlay != Overlay::Values),
        (Part::Overlays, display.overlay != Overlay::Values),
        (Part::Sources, has_substitutes),
        (Part::Chart, has_curves),
        (Part::Card, has_curves || is_touched && is_explained),
    ];
    // An open log must stay within reach from the stage.
    let tabs = hooks::tabs(cx).into_iter().filter(|tab| tab.takes_over || cx.interface().tab == Some(tab.id));
    parts.into_iter().filter(|part| part.1).map(|part| part.0).chain(tabs.map(|tab| Part::Tab(tab.id))).collect()
}
