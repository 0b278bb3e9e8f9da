//! The keyboard. It is read in `Update`, where no press is lost or doubled.

use std::collections::VecDeque;

use bevy::{
    input::keyboard::{Key, KeyboardInput},
    prelude::*,
};
use bevy_egui::egui::Event;

use super::{
    Interface,
    command::{Command, Keys, MapKey, Pasted, SHEET},
    context::PanelContext,
    field,
    platform::Dialogs,
};
use crate::{
    experiment::Experiment,
    mdp::Arrow,
    sim::{Current, Notices, Playback, RequestSystems, Requests},
};

pub(super) fn plugin(app: &mut App) {
    app.add_systems(Update, (read.pipe(send), send_pasted, hold).chain().before(RequestSystems));
}

/// The most presses of one key that may be waiting.
const MOST_WAITING: usize = 16;

/// Digits go by where the key is, since AZERTY types them only with Shift.
const DIGITS: [[KeyCode; 2]; 10] = {
    use KeyCode::*;
    [
        [Digit0, Numpad0],
        [Digit1, Numpad1],
        [Digit2, Numpad2],
        [Digit3, Numpad3],
        [Digit4, Numpad4],
        [Digit5, Numpad5],
        [Digit6, Numpad6],
        [Digit7, Numpad7],
        [Digit8, Numpad8],
        [Digit9, Numpad9],
    ]
};

/// The modifiers are followed press by press: a quick chord can begin and end within one frame.
#[derive(Default)]
struct Modifiers {
    control: bool,
    shift: bool,
    alt: bool,
}

fn read(
    mut presses: MessageReader<KeyboardInput>,
    interface: Res<Interface>,
    mut held: Local<Modifiers>,
) -> Vec<Command> {
    let (typing, focused) =
        (interface.context.text_edit_focused(), interface.context.memory(|memory| memory.focused().is_some()));
    let mut commands = Vec::new();
    for press in presses.read() {
        let down = press.state.is_pressed();
        match press.key_code {
            KeyCode::ControlLeft | KeyCode::ControlRight | KeyCode::SuperLeft | KeyCode::SuperRight => {
                held.control = down
            }
            KeyCode::ShiftLeft | KeyCode::ShiftRight => held.shift = down,
            KeyCode::AltLeft | KeyCode::AltRight => held.alt = down,
            _ if down => commands.extend(command(press, &held).filter(|command| match command {
                Command::Open | Command::SaveAgent | Command::SaveScene | Command::Larger | Command::Smaller => {
                    !press.repeat
                }
                _ if typing => false,
                // A focused widget keeps Space and the arrows for itself.
                _ if focused && (press.key_code == KeyCode::Space || arrow(press.key_code).is_some()) => false,
                Command::Map(key) => !press.repeat || *key != MapKey::Paint,
                Command::Step | Command::Episode | Command::Batch | Command::Steer(_) => true,
                Command::Undo | Command::Redo => true,
                _ => !press.repeat,
            })),
            _ => {}
        }
    }
    commands
}

fn arrow(key: KeyCode) -> Option<Arrow> {
    Some(match key {
        KeyCode::ArrowLeft => Arrow::Left,
        KeyCode::ArrowRight => Arrow::Right,
        KeyCode::ArrowUp => Arrow::Up,
        KeyCode::ArrowDown => Arrow::Down,
        _ => return None,
    })
}

fn command(press: &KeyboardInput, held: &Modifiers) -> Option<Command> {
    let typed = match &press.logical_key {
        Key::Character(typed) if typed.is_ascii() => typed.to_lowercase(),
        // Where a keyboard has other letters than Latin ones, they go by where the key is.
        Key::Character(_) => format!("{:?}", press.key_code).strip_prefix("Key").unwrap_or_default().to_lowercase(),
        _ => String::new(),
    };
    let digit = DIGITS.iter().position(|keys| keys.contains(&press.key_code));
    let arrow = arrow(press.key_code);
    // AltGr, which many layouts need for a bracket, arrives as Ctrl with Alt.
    Some(match (held.control && !held.alt, typed.as_str()) {
        (true, "+" | "=") => Command::Larger,
        (true, "-") => Command::Smaller,
        (true, "v") => Command::Paste,
        (true, "o") => Command::Open,
        (true, "s") if held.shift => Command::SaveScene,
        (true, "s") => Command::SaveAgent,
        (true, "z") if !held.shift => Command::Undo,
        (true, "z" | "y") => Command::Redo,
        (true, _) => Command::Map(MapKey::Resize(arrow?)),
        (_, "[") => Command::PreviousScene,
        (_, "]") => Command::NextScene,
        (_, "?") => Command::Help,
        _ if held.alt => return None,
        _ if let Some(digit) = digit => Command::Scene(digit as u8),
        _ if press.key_code == KeyCode::Space => Command::TrainOrPause,
        _ if held.shift
            && let Some(arrow) = arrow =>
        {
            Command::Map(MapKey::Line(arrow))
        }
        _ if let Some(arrow) = arrow => Command::Steer(arrow),
        _ if matches!(press.key_code, KeyCode::Delete | KeyCode::Backspace) => Command::Map(MapKey::Erase),
        (_, "c") => Command::Map(MapKey::Brush(if held.shift { -1 } else { 1 })),
        (_, "d") => Command::Map(MapKey::Paint),
        (_, typed) => {
            let key = Keys::Char(typed.to_uppercase().parse().ok()?);
            SHEET.iter().find(|row| row.1 == key)?.0
        }
    })
}

/// Sends the commands in order. Each may depend on the one before it, so once one has queued a `Request`, the rest wait
/// for the next frame.
fn send(
    In(commands): In<Vec<Command>>,
    world: &mut World,
    mut waiting: Local<VecDeque<Command>>,
    mut awaits_field: Local<bool>,
) {
    for command in commands {
        // A held key may repeat faster than frames come, and must not go on acting long after it is let go.
        if waiting.iter().filter(|&&other| other == command).count() < MOST_WAITING {
            waiting.push_back(command);
        }
    }
    let context = world.resource::<Interface>().context.clone();
    if !waiting.is_empty() && field::is_busy(&context) {
        *awaits_field = true;
        field::commit(&context);
        return context.request_repaint();
    }
    // A key that was meant for the typed value must not save or copy the scene without it.
    if std::mem::take(&mut *awaits_field) && world.resource::<Notices>().shows_refusal() {
        waiting.clear();
    }
    while let Some(command) = waiting.pop_front() {
        if command != Command::Paste {
            world.trigger(command);
        } else if let Some(text) = (world.resource::<Dialogs>().clipboard)(world) {
            world.trigger(Pasted(text));
        }
        world.flush();
        if world.resource::<Requests>().is_waiting() {
            return context.request_repaint();
        }
    }
}

/// A browser hands the clipboard over in an event. egui answers any event with another frame, which finds it there.
fn send_pasted(cx: PanelContext) {
    let context = &cx.interface().context;
    let pasted = |event: &Event| if let Event::Paste(text) = event { Some(Pasted(text.clone())) } else { None };
    if let Some(text) =
        context.input(|input| input.events.iter().find_map(pasted)).filter(|_| !context.text_edit_focused())
    {
        cx.send(text);
    }
}

/// In a real-time world such as Pong, an arrow acts for as long as it is held.
fn hold(
    keys: Res<ButtonInput<KeyCode>>,
    experiment: Single<&Experiment, With<Current>>,
    mut playback: ResMut<Playback>,
) {
    let description = &experiment.world.description;
    let held = keys.get_pressed().find_map(|&key| description.steered(arrow(key)?));
    playback.held = held.filter(|_| description.is_real_time());
}
