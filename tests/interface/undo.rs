//! Ctrl Z, for any edit of any scene.

use bevy_egui::egui::{Event, Key, PointerButton, vec2};
use markov_lab::{
    files::builtin,
    sim::{Document, Request, Requests},
};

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

#[test]
fn each_scene_has_its_own_undo_history_until_it_is_closed() {
    let mine = || Document::new("mine.ron", builtin::find("cliff").unwrap().experiment()).unwrap();
    let request = |screen: &mut Screen, request: Request| {
        screen.app.world().resource::<Requests>().send(request);
        screen.frames(2);
    };
    let mut screen = Screen::start(mine(), |_| {});
    let seed = screen.lab().scene().seed;
    screen.edit(|scene| scene.seed = seed + 1);
    screen.edit(|scene| scene.seed = seed + 2);

    request(&mut screen, Request::Switch("pong".to_owned()));
    screen.press_with_control("z");
    assert_eq!(*screen.lab().scene(), screen.lab().original);
    request(&mut screen, Request::Switch("mine.ron".to_owned()));
    screen.press_with_control("z");
    assert_eq!(screen.lab().scene().seed, seed + 1);

    request(&mut screen, Request::Close { then: "pong".to_owned() });
    request(&mut screen, Request::Open(Box::new(mine())));
    screen.press_with_control("z");
    assert_eq!((&*screen.lab().slot, screen.lab().scene().seed), ("mine.ron", seed));
}
