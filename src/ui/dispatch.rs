//! What each key and menu item does. It calls on every feature, so no feature imports it: they send a [`Command`].

use bevy::prelude::*;

use super::{
    closing,
    command::{Command, MapKey, Pasted},
    context::PanelContext,
    documents, editor, gif, history, hooks,
    interface::UiRequest,
    lesson, links, logs, picture, scene_list, simple, transport,
};
use crate::{
    files::{builtin, link},
    render::{Display, Overlay},
    sim::{Activity, Request},
};

pub(super) fn plugin(app: &mut App) {
    app.add_observer(carry_out).add_observer(paste);
}

/// Takes text that was pasted into no field: a link, alone or within a message, or a map.
fn paste(text: On<Pasted>, cx: PanelContext) {
    match link::find(&text.0) {
        _ if is_asking(&cx) => {}
        None if editor::shows_map(&cx) => editor::paste_map(&cx, &text.0),
        _ if cx.interface().embed => {}
        Some((address, fragment)) => links::follow_pasted(&cx, address, &fragment),
        None => cx.tell("What you pasted holds no link. To paste a map, open the Map tab first."),
    }
}

/// Whether a dialog waits for an answer. The sheet of keys asks nothing, so its keys can be tried.
fn is_asking(cx: &PanelContext) -> bool {
    !cx.interface().help && cx.interface().context.memory(|memory| memory.top_modal_layer().is_some())
}

/// Whether `command` has an effect now.
fn is_allowed(cx: &PanelContext, command: Command) -> bool {
    use super::command::Command::*;
    let shows_scene = || !hooks::is_taken_over(cx);
    match command {
        Theme | Larger | Smaller | SaveScene => true,
        Scene(_) | Course if cx.interface().course => true,
        _ if is_asking(cx) => false,
        Scene(_) | PreviousScene | NextScene | Course | Open | OpenExample => !cx.interface().embed,
        // The arrows scroll the sheet of keys, which also hides the map.
        Steer(_) => !cx.interface().help && shows_scene(),
        Map(_) => !cx.interface().help && editor::shows_map(cx),
        NextLessonStep | TrainOrPause | Step | Episode | Batch | Reset | Run | Play | Undo | Redo | Restore => {
            shows_scene()
        }
        RolloutGif | TrainingGif => shows_scene(),
        _ => true,
    }
}

fn carry_out(command: On<Command>, cx: PanelContext) {
    let (cx, playback, interface) = (&cx, cx.playback(), cx.interface());
    match *command {
        _ if !is_allowed(cx, *command) => {}
        Command::Scene(key) => {
            if let Some(scene) = builtin::ALL.iter().find(|scene| scene.key == Some(key)) {
                scene_list::go_to(cx, scene.name);
            }
        }
        Command::PreviousScene => scene_list::go_on(cx, -1),
        Command::NextScene => scene_list::go_on(cx, 1),
        Command::Course => cx.send(UiRequest::Course(!interface.course)),
        Command::CloseScene => closing::ask_about_scene(cx),
        Command::NextTab => {
            let open = hooks::open_tab(cx).map(|tab| tab.id);
            cx.show_tab(hooks::tabs(cx).iter().map(|tab| tab.id).find(|&tab| Some(tab) > open));
        }
        Command::NextLessonStep => lesson::take_next(cx),
        Command::TrainOrPause if playback.is_going() => cx.request(Request::Pause),
        Command::TrainOrPause if playback.activity == Activity::Run || cx.lab().is_trained() => {
            cx.request(Request::Run)
        }
        Command::TrainOrPause => cx.request(Request::Train),
        Command::Step => cx.request(Request::Step),
        Command::Episode => cx.request(Request::Episode),
        Command::Batch => cx.request(Request::Batch),
        Command::Slower => transport::shift_speed(cx, -1),
        Command::Faster => transport::shift_speed(cx, 1),
        Command::Reset => cx.request(Request::Reset),
        Command::Run => cx.request(Request::Run),
        Command::Play => cx.request(Request::Play),
        Command::Steer(arrow) if editor::shows_map(cx) => editor::press(cx, MapKey::Move(arrow)),
        Command::Steer(arrow) => {
            if let Some(action) = cx.lab().experiment.world.description.steered(arrow) {
                cx.request(Request::Act(action));
            }
        }
        Command::Map(key) => editor::press(cx, key),
        Command::Overlay => cx.send(UiRequest::Overlay(match cx.resource::<Display>().overlay {
            Overlay::Values => Overlay::Actions,
            Overlay::Actions => Overlay::Nothing,
            Overlay::Nothing => Overlay::Values,
        })),
        Command::FullLab => simple::toggle(cx),
        Command::SidePanel => cx.send(UiRequest::HideSide(!interface.side_hidden)),
        Command::Theme => cx.send(UiRequest::Dark(!interface.dark)),
        Command::Larger => cx.send(UiRequest::Zoom(1)),
        Command::Smaller => cx.send(UiRequest::Zoom(-1)),
        Command::OpenExample => logs::open_example(cx),
        Command::Open => documents::pick(cx),
        Command::SaveAgent => hooks::saver(cx).unwrap_or(documents::save_agents)(cx),
        Command::SaveScene => documents::save_scene(cx),
        Command::Undo => history::go(cx, history::UNDO),
        Command::Redo => history::go(cx, history::REDO),
        Command::Restore => cx.request(Request::Restore),
        Command::CopyLink => links::copy(cx),
        // The keyboard's own system reads the clipboard, and sends `Pasted`.
        Command::Paste => {}
        Command::Picture => picture::take(cx),
        Command::RolloutGif => gif::record(cx, gif::Subject::Rollouts),
        Command::TrainingGif => gif::record(cx, gif::Subject::Training),
        Command::Help => cx.send(UiRequest::Help(!interface.help)),
    }
}
