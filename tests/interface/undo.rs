//! Ctrl Z, for any edit of any scene.

use bevy_egui::egui::{Event, Key, PointerButton, vec2};

use crate::screen::Screen;

#[test]
fn undo_edits_can_itself_be_undone() {
    for (scene, paints) in [("key-door", true), ("pong", false)] {
        let mut screen = Screen::tall(scene);
        let original = screen.lab().scene().clone();
        if paints {
            screen.click("Map");
            screen.arrows("→");
            screen.press("d");
            assert_ne!(screen.lab().scene().world, original.world);
        }
        screen.type_beside("α  step size", "0.77");
        screen.hit(Key::Enter);
        let edited = screen.lab().scene().clone();
        screen.click("Undo edits");
        assert_eq!(*screen.lab().scene(), original);
        screen.press_with_control("z");
        assert_eq!(*screen.lab().scene(), edited);
        screen.press_with_control("y");
        assert_eq!(*screen.lab().scene(), original);
    }
}

#[test]
fn a_whole_drag_is_one_edit() {
    let mut screen = Screen::tall("cliff");
    let (original, rail) = (screen.lab().scene().clone(), screen.find("γ  discount") + vec2(80.0, 0.0));
    let button = |pos, pressed| Event::PointerButton {
        pos,
        button: PointerButton::Primary,
        pressed,
        modifiers: Default::default(),
    };
    screen.frame(vec![Event::PointerMoved(rail), button(rail, true)]);
    for right in [10.0, 20.0, 30.0] {
        screen.frame(vec![Event::PointerMoved(rail + vec2(right, 0.0))]);
    }
    screen.frame(vec![button(rail + vec2(30.0, 0.0), false)]);
    screen.frames(2);
    assert_ne!(*screen.lab().scene(), original);
    screen.press_with_control("z");
    assert_eq!(*screen.lab().scene(), original);
}
