//! Keeps a quick chord whole. Within a frame, egui gives every key the modifiers that were held last, so a Ctrl A that
//! began and ended in one slow frame would type an `a`.

use std::collections::VecDeque;

use bevy::{
    ecs::message::MessageCursor,
    input::{
        InputSystems,
        keyboard::{Key, KeyboardInput},
    },
    prelude::*,
    window::RequestRedraw,
};

pub(super) fn plugin(app: &mut App) {
    app.add_systems(PreUpdate, delay_modifiers.before(InputSystems));
}

/// Once a key is pressed, the next change of Ctrl or ⌘ waits for another frame, with all that follows it.
fn delay_modifiers(
    mut messages: ResMut<Messages<KeyboardInput>>,
    mut cursor: Local<MessageCursor<KeyboardInput>>,
    mut waiting: Local<VecDeque<KeyboardInput>>,
    mut redraw: MessageWriter<RequestRedraw>,
) {
    waiting.extend(cursor.read(&messages).cloned());
    let is_modifier = |input: &KeyboardInput| matches!(input.logical_key, Key::Control | Key::Super | Key::Meta);
    let before = waiting.iter().take_while(|input| is_modifier(input) || !input.state.is_pressed()).count();
    let now = before + waiting.iter().skip(before).take_while(|input| !is_modifier(input)).count();
    messages.clear();
    messages.write_batch(waiting.drain(..now));
    cursor.clear(&messages);
    if !waiting.is_empty() {
        redraw.write(RequestRedraw);
    }
}

#[cfg(test)]
mod tests {
    use bevy::input::ButtonState::{Pressed, Released};

    use super::*;

    #[test]
    fn a_chord_ends_a_frame_after_its_key_and_nothing_is_lost_or_doubled() {
        let letter = |letter: &str| Key::Character(letter.into());
        let typed = [
            (Key::Control, Pressed),
            (letter("a"), Pressed),
            (letter("a"), Released),
            (Key::Control, Released),
            (letter("7"), Pressed),
            (letter("7"), Released),
        ];
        let mut app = App::new();
        app.add_message::<KeyboardInput>().add_message::<RequestRedraw>().add_plugins(plugin);
        app.world_mut().write_message_batch(typed.clone().map(|(logical_key, state)| KeyboardInput {
            key_code: KeyCode::KeyA,
            logical_key,
            state,
            text: None,
            repeat: false,
            window: Entity::PLACEHOLDER,
        }));
        let mut reader = MessageCursor::<KeyboardInput>::default();
        for expected in [&typed[..3], &typed[3..], &[]] {
            app.update();
            let heard = reader.read(app.world().resource()).map(|input| (input.logical_key.clone(), input.state));
            assert_eq!(Vec::from_iter(heard), expected);
        }
    }
}
