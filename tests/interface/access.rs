//! What a screen reader is told and can do, the page's outline, and reduced motion.

use std::collections::BTreeSet;

use bevy::ecs::system::RunSystemOnce;
use bevy_egui::egui::{
    Event,
    accesskit::{Action, ActionData, ActionRequest, Live, Node, NodeId, Role, Toggled, TreeId},
};
use markov_lab::{
    files::{builtin, store::Folder},
    render::{Palette, Pane},
    sim::Document,
    ui::{self, Outline, OutlineAction, PanelContext, Preferences},
};

use crate::screen::Screen;

fn with_reader(scene: &str) -> Screen {
    let mut screen = Screen::tall(scene);
    screen.context.enable_accesskit();
    screen.frames(2);
    screen
}

fn name(node: &Node) -> &str {
    if node.role() == Role::Label { node.value() } else { node.label() }.unwrap_or_default()
}

#[track_caller]
fn find<'a>(screen: &'a Screen, role: Role, words: &str) -> &'a (NodeId, Node) {
    let found = screen.nodes.iter().find(|(_, node)| node.role() == role && name(node).contains(words));
    found
        .unwrap_or_else(|| panic!("no `{words}` among {:?}", Vec::from_iter(screen.nodes.iter().map(|it| name(&it.1)))))
}

#[track_caller]
fn act(screen: &mut Screen, role: Role, words: &str, action: Action, data: Option<ActionData>) {
    let request = ActionRequest { action, target_tree: TreeId::ROOT, target_node: find(screen, role, words).0, data };
    screen.frame(vec![Event::AccessKitActionRequest(request)]);
    screen.frames(3);
}

#[track_caller]
fn press(screen: &mut Screen, role: Role, words: &str) {
    act(screen, role, words, Action::Click, None);
}

/// The controls on screen that have no role, or no letter or digit in their name. Each is told by the text nearest to it.
fn unnamed(screen: &Screen) -> Vec<String> {
    let controls = screen.nodes.iter().map(|it| &it.1).filter(|node| {
        node.role() != Role::ScrollBar && [Action::Click, Action::Focus].iter().any(|&it| node.supports_action(it))
    });
    let unnamed = controls.filter(|node| node.role() == Role::Unknown || !name(node).contains(char::is_alphanumeric));
    let described = unnamed.map(|node| {
        let place = node.bounds().map(|it| bevy_egui::egui::pos2(it.x0 as f32, it.y0 as f32)).unwrap_or_default();
        let nearest = screen.texts.iter().min_by_key(|text| text.1.distance_to_pos(place) as u32);
        format!("{:?} at {place} near {:?}", node.role(), nearest.map(|text| &text.0))
    });
    described.collect()
}

#[test]
fn every_control_has_a_name() {
    let mut found = BTreeSet::new();
    for builtin in builtin::ALL {
        let mut screen = with_reader(builtin.name);
        screen.press("p");
        loop {
            found.extend(unnamed(&screen).into_iter().map(|control| format!("{}: {control}", builtin.name)));
            screen.press("g");
            if screen.app.world().resource::<ui::Interface>().tab.is_none() {
                break;
            }
        }
    }

    let mut screen = with_reader("key-door");
    screen.press("f");
    for _ in 0..screen.lab().scene().lesson.steps.len() {
        found.extend(unnamed(&screen).into_iter().map(|control| format!("the simple view: {control}")));
        screen.press("n");
    }

    let mut screen = with_reader("key-door");
    for opener in ["Algorithm", "Every key", "Every key", "Course"] {
        press(&mut screen, Role::Button, opener);
        found.extend(unnamed(&screen).into_iter().map(|control| format!("{opener}: {control}")));
    }
    let mut screen = with_reader("pong");
    for opener in ["Menu", "Open an example log"] {
        press(&mut screen, Role::Button, opener);
        found.extend(unnamed(&screen).into_iter().map(|control| format!("{opener}: {control}")));
    }
    screen.settle();
    found.extend(unnamed(&screen).into_iter().map(|control| format!("a log: {control}")));
    assert!(found.is_empty(), "{found:#?}");
}

#[test]
fn a_screen_reader_can_train_change_a_setting_and_hear_the_result() {
    let mut screen = with_reader("gridworld");
    screen.press("?");
    find(&screen, Role::Label, "S One step");
    screen.press("?s");
    screen.frames(2);
    find(&screen, Role::Label, "TD error −");

    press(&mut screen, Role::RadioButton, "Max");
    assert_eq!(find(&screen, Role::RadioButton, "Max").1.toggled(), Some(Toggled::True));
    press(&mut screen, Role::Button, "Train");
    screen.until(|screen| screen.lab().is_trained());
    screen.frames(2);
    let agent = screen.lab().run(0).agent.name.to_string();
    assert!(name(&find(&screen, Role::Label, &format!("{agent}: 100%")).1).contains("return"));

    act(&mut screen, Role::Slider, "discount", Action::SetValue, Some(ActionData::NumericValue(0.5)));
    assert_eq!(screen.lab().scene().settings(0).gamma, 0.5);
    assert_eq!(find(&screen, Role::TextInput, "discount").1.value(), Some("0.5"));

    screen.press("l");
    assert_eq!(find(&screen, Role::Label, "ink").1.live(), Some(Live::Polite));
}

fn outline(screen: &mut Screen) -> Outline {
    screen.app.world_mut().run_system_once(|cx: PanelContext| Outline::of(&cx)).unwrap()
}

fn carry_out(screen: &mut Screen, action: OutlineAction) {
    screen.app.world_mut().run_system_once(move |cx: PanelContext| action.clone().carry_out(&cx)).unwrap();
    screen.frames(2);
}

#[test]
fn the_outline_follows_the_lesson() {
    let mut screen = Screen::new("pong");
    let (before, lesson) = (outline(&mut screen), screen.lab().scene().lesson.clone());
    assert_eq!((&before.question, before.steps.len()), (&lesson.question, lesson.steps.len()));
    assert!(before.steps[0].current && before.conclusion.is_empty());

    carry_out(&mut screen, before.controls[0].action.clone());
    assert_eq!(outline(&mut screen).controls[0].label, "Pause");
    screen.until(|screen| screen.lab().is_trained());
    let after = outline(&mut screen);
    assert!(after.conclusion.contains("100%") && !after.conclusion.contains(['{', '`']), "{}", after.conclusion);
    assert_eq!(after.news, after.conclusion);
    assert!(after.steps[0].label.ends_with("(taken)") && after.steps[1].current);
    screen.settle();
    assert!(outline(&mut screen).agents[0].starts_with("position sees x, y, paddle. Not Markov. "));
    assert!(after.results.iter().any(|result| result.contains("100%")), "{:?}", after.results);

    carry_out(&mut screen, OutlineAction::Step(99));
    carry_out(&mut screen, OutlineAction::Scene("cliff".to_owned()));
    assert_eq!(screen.lab().slot, "cliff");
}

/// Whether a rollout is drawn between two states on any of the next frames.
fn glides(screen: &mut Screen) -> bool {
    screen.press("r");
    (0..60).any(|_| {
        screen.frames(1);
        Pane::live(screen.app.world(), 0, &Palette::LIGHT).is_some_and(|pane| pane.blend < 1.0)
    })
}

#[test]
fn reduced_motion_follows_the_system_until_a_choice_is_made_and_remembered() {
    let folder = tempfile::tempdir().unwrap();
    let open = |system_reduces_motion: bool| {
        let mut screen = Screen::start(Document::builtin(builtin::find("pong").unwrap()), |world| {
            ui::autosave_to(world, Folder(folder.path().to_owned()), None);
            world.resource_mut::<Preferences>().system_reduces_motion = system_reduces_motion;
        });
        screen.context.enable_accesskit();
        screen.frames(2);
        screen
    };
    assert!(!glides(&mut open(true)));
    let mut screen = open(false);
    assert!(glides(&mut screen));

    press(&mut screen, Role::Button, "Menu");
    press(&mut screen, Role::CheckBox, "Reduce motion");
    assert!(!glides(&mut screen));
    assert!(!glides(&mut open(false)));
}
