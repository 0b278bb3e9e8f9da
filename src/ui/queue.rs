//! The head of prioritised sweeping's queue: what it will replay next, and why.

use bevy::prelude::*;
use bevy_egui::egui::{Align2, Rect, Ui, pos2};

use super::{
    context::{PanelContext, StateApp},
    hooks::{Card, Hooks, Section, SectionId},
    update_card, widgets,
};
use crate::{
    learn::Algorithm,
    render::{Palette, grid::QUEUE_SHOWN, text},
    words::count,
};

const TITLE: &str = "Priority queue";
const ROW_HEIGHT: f32 = 16.0;

pub(super) fn plugin(app: &mut App) {
    app.init_scene_state::<Whose>();
    let applies = |cx: &PanelContext| !sweepers(cx).is_empty();
    Hooks::of(app).sections.push(Section { id: SectionId::Queue, title: TITLE, open: true, applies, show });
    Hooks::of(app).cards.push(Card { applies: wants_the_card, show: card });
}

/// While training is paused with replays to come, the queue also stands beside the curves, unless one step is on show there.
fn wants_the_card(cx: &PanelContext) -> bool {
    let has_waiting = |agent: usize| cx.lab().run(agent).trainer.queue(cx.lab().agent(agent).table, 0).1 > 0;
    !cx.playback().is_busy()
        && !cx.lab().is_trained()
        && !update_card::applies(cx)
        && sweepers(cx).into_iter().any(has_waiting)
}

fn card(ui: &mut Ui, cx: &PanelContext) {
    ui.spacing_mut().item_spacing.y = 3.0;
    ui.label(widgets::strong(TITLE, 14.0));
    show(ui, cx);
}

/// The agent whose queue is shown.
#[derive(Default)]
struct Whose(Option<usize>);

fn sweepers(cx: &PanelContext) -> Vec<usize> {
    let agents = cx.lab().experiment.agents.iter().enumerate();
    agents.filter(|(_, agent)| agent.settings.algorithm == Algorithm::PrioritisedSweeping).map(|it| it.0).collect()
}

fn show(ui: &mut Ui, cx: &PanelContext) {
    let (lab, palette, sweepers) = (cx.lab(), Palette::of(ui), sweepers(cx));
    let chosen = cx.scene_state::<Whose>().0;
    let replays = |agent: &usize| lab.experiment.agents[*agent].settings.planning_steps > 0;
    let first = sweepers.iter().copied().find(replays).or(sweepers.first().copied());
    let Some(mut whose) = chosen.filter(|agent| sweepers.contains(agent)).or(first) else { return };
    let names = Vec::from_iter(sweepers.iter().map(|&agent| (agent, &*lab.experiment.agents[agent].name)));
    if names.len() > 1 && widgets::segmented(ui, &mut whose, &names, Some(ui.available_width())) {
        cx.scene_state::<Whose>().0 = Some(whose);
    }
    let agent = lab.agent(whose);
    let (head, length) = agent.run.trainer.queue(agent.table, QUEUE_SHOWN);
    let threshold = text::setting(agent.run.agent.settings.threshold);
    ui.label(widgets::quiet(match length {
        0 => format!("Nothing waits: no error is above {threshold}."),
        _ => format!("{} waiting, the furthest from its target first.", count(length as u64)),
    }));

    // The rows keep their room when they are empty, so that the sections below stand still.
    let room = widgets::strip(ui, ROW_HEIGHT * QUEUE_SHOWN as f32);
    let (painter, at) = (ui.painter(), |share: f32| room.left() + share * room.width());
    for (index, queued) in head.iter().enumerate() {
        let y = room.top() + (index as f32 + 0.5) * ROW_HEIGHT;
        painter.circle_filled(pos2(room.left() + 7.5, y), 7.5, palette.spark);
        text::centred(painter, pos2(room.left() + 7.5, y), index + 1, text::bold(10.5), Palette::LIGHT.ink);
        let action = &lab.experiment.world.description.actions[queued.action];
        let pair = format!("{}, {action}", agent.run.agent.process.reading(queued.row));
        let font = text::fitted(painter, &pair, text::regular(12.5), room.width() * 0.5 - 24.0);
        let clipped = painter.with_clip_rect(room.with_max_x(at(0.5)));
        clipped.text(pos2(room.left() + 21.0, y), Align2::LEFT_CENTER, pair, font, palette.ink);
        let bar = Rect::from_x_y_ranges(at(0.51)..=at(0.76), y - 3.5..=y + 3.5);
        widgets::meter(ui, bar, (queued.error / head[0].error).abs() as f32, palette.spark);
        let error = text::signed(queued.error);
        painter.text(pos2(room.right(), y), Align2::RIGHT_CENTER, error, text::regular(12.5), palette.ink);
    }
}
