//! Touches, and those that a browser or the system takes away.

use bevy_egui::egui::{Event, PointerButton, Pos2, TouchDeviceId, TouchId, TouchPhase, vec2};
use markov_lab::ui::Interface;

use crate::screen::Screen;

/// The events that bevy_egui makes of one phase of a touch.
fn events(phase: TouchPhase, pos: Pos2) -> Vec<Event> {
    let button =
        |pressed| Event::PointerButton { pos, button: PointerButton::Primary, pressed, modifiers: Default::default() };
    let mut events = vec![Event::Touch { device_id: TouchDeviceId(0), id: TouchId(1), phase, pos, force: None }];
    events.extend(match phase {
        TouchPhase::Start => vec![Event::PointerMoved(pos), button(true)],
        TouchPhase::Move => vec![Event::PointerMoved(pos)],
        TouchPhase::End => vec![button(false), Event::PointerGone],
        TouchPhase::Cancel => vec![Event::PointerGone],
    });
    events
}

/// Moves a finger from one place to another, where its touch has the `last` phase. A frame holds so many phases.
fn touch(screen: &mut Screen, from: Pos2, to: Pos2, last: TouchPhase, phases_a_frame: usize) {
    let moves = [0.5, 1.0].map(|share| events(TouchPhase::Move, from.lerp(to, share)));
    let phases = [&[events(TouchPhase::Start, from)], &moves[..], &[events(last, to)]].concat();
    phases.chunks(phases_a_frame).for_each(|phases| screen.frame(phases.concat()));
    screen.frames(4);
}

/// The gridworld's Map tab, and a place on each of the map, the slip slider, the slider of γ, and a button.
fn editor(embed: bool) -> (Screen, [Pos2; 4]) {
    let mut screen = Screen::new("gridworld");
    screen.size = vec2(1280.0, 1000.0);
    screen.app.world_mut().resource_mut::<Interface>().embed = embed;
    screen.frames(2);
    screen.click("Map");
    let (slip, gamma) = (screen.find("Slip") + vec2(60.0, 24.0), screen.find("γ  discount") + vec2(110.0, 0.0));
    let clear = screen.find("Clear");
    (screen, [Pos2::new(300.0, 400.0), slip, gamma, clear])
}

#[test]
fn a_cancelled_touch_changes_nothing_and_the_next_tap_works() {
    for (embed, phases_a_frame) in [false, true].into_iter().flat_map(|embed| [1, 2, 4].map(|phases| (embed, phases))) {
        let (mut screen, places) = editor(embed);
        for (place, way) in
            places.into_iter().flat_map(|place| [(0.0, 0.0), (2.0, -90.0), (90.0, 2.0)].map(|way| (place, way)))
        {
            touch(&mut screen, place, place + way.into(), TouchPhase::Cancel, phases_a_frame);
            assert_eq!(*screen.lab().scene(), screen.lab().original, "{embed} {phases_a_frame} {place} {way:?}");
            assert!(!screen.context.input(|input| input.pointer.any_down()));
        }
        let train = screen.find("Train");
        touch(&mut screen, train, train, TouchPhase::End, phases_a_frame);
        assert!(screen.playback().running);
        screen.until(|screen| !screen.lab().is_untouched());
        assert_eq!(*screen.lab().scene(), screen.lab().original);
    }
}

#[test]
fn scrolling_past_an_embed_makes_no_edit_at_all() {
    let (mut screen, places) = editor(true);
    let before = screen.lab().revision();
    for place in places {
        touch(&mut screen, place, place + vec2(9.0, -90.0), TouchPhase::Cancel, 1);
    }
    assert_eq!(screen.lab().revision(), before);
}

#[test]
fn a_tap_or_a_sideways_drag_does_in_an_embed_what_a_mouse_does() {
    for (index, way) in (0..4).flat_map(|index| [0.0, 16.0].map(|across| (index, vec2(across, 0.0)))) {
        let ((mut touched, places), (mut clicked, _)) = (editor(true), editor(true));
        touch(&mut touched, places[index], places[index] + way, TouchPhase::End, 1);
        clicked.drag(places[index], places[index] + way);
        assert_eq!(touched.lab().scene(), clicked.lab().scene());
        assert!(touched.lab().is_unsaved() || (index == 3 && way.x > 0.0), "{index} {way}");
    }
}
