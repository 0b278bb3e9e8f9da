//! The simple view, which is what a newcomer sees.

use bevy_egui::egui::{Event, Rect, Vec2, vec2};
use markov_lab::{
    experiment::{Experiment, Lesson, Plot, Press, Run, Scene},
    files::{builtin, link, scene, store::Folder},
    sim::{Activity, Document, Rollout},
    ui::{self, Contents, Interface, Opened, Prefer, Switch},
};

use crate::{
    lessons::take,
    screen::{PICKED, Screen},
    stage::overprints,
    text::assert_has_glyphs,
};

const LAPTOP: Vec2 = vec2(1280.0, 720.0);
const PHONE: Vec2 = vec2(390.0, 844.0);
/// A laptop with its text enlarged by three quarters.
const LARGE_TEXT: Vec2 = vec2(726.0, 408.0);
/// Where the scene bar ends.
const SCENE_BAR: f32 = 46.0;

fn newcomer(name: &str, size: Vec2) -> Screen {
    let mut screen = Screen::first_visit(Document::builtin(builtin::find(name).unwrap()), |_| {});
    screen.size = size;
    screen.frames(6);
    screen
}

fn is_simple(screen: &Screen) -> bool {
    screen.app.world().resource::<Interface>().is_simple()
}

/// Everything under the scene bar that Tab can reach, in sight or not.
fn controls(screen: &Screen) -> usize {
    screen.context.viewport(|viewport| {
        let widgets = viewport.prev_pass.widgets.layers().flat_map(|layer| layer.1);
        widgets.filter(|it| it.sense.is_focusable() && it.sense.interactive() && it.rect.bottom() > SCENE_BAR).count()
    })
}

/// The part that can be seen of the topmost text that holds `words`.
fn seen(screen: &Screen, words: &str) -> Option<Rect> {
    screen.texts.iter().rev().find(|text| text.0.contains(words) && text.1.height() > 8.0).map(|text| text.1)
}

/// The end of a lesson's `text`, after its last name or figure.
fn ending(text: &str) -> &str {
    text.rsplit(['}', '`']).next().unwrap()
}

fn steps_on_stage(screen: &mut Screen) -> u32 {
    let world = screen.app.world_mut();
    world.query::<&Rollout>().iter(world).map(|rollout| rollout.episode.steps).sum()
}

fn ticks(screen: &Screen) -> Vec<usize> {
    Vec::from_iter((0..screen.lab().scene().lesson.steps.len()).filter(|&index| screen.lab().is_ticked(index)))
}

fn open_file(screen: &mut Screen, name: &str, text: &str) {
    PICKED.set(Some(Opened { name: name.to_owned(), contents: Contents::Memory(text.as_bytes().into()) }));
    screen.press_with_control("o");
    screen.frames(4);
}

#[test]
fn every_scene_opens_with_its_question_a_moving_stage_its_lesson_and_at_most_15_controls() {
    for (builtin, size) in builtin::ALL.iter().flat_map(|it| [LAPTOP, PHONE, LARGE_TEXT].map(|size| (it, size))) {
        let (lesson, mut screen) = (builtin.scene().lesson, newcomer(builtin.name, size));
        let case = format!("{} at {size}", builtin.name);
        assert!((0..180).any(|_| (screen.frames(1), steps_on_stage(&mut screen)).1 > 0), "{case} stands still");
        assert!(screen.lab().is_untouched(), "{case}");
        assert!((1..=15).contains(&controls(&screen)), "{case} has {} controls", controls(&screen));
        for words in [&lesson.question, ending(&lesson.setup), &lesson.steps[0].say.replace('`', "")] {
            assert!(seen(&screen, words).is_some(), "{case}: {words}");
        }
        // A reward that floats up may pass over other words.
        screen.app.world_mut().trigger(Prefer(Switch::ReducedMotion, true));
        screen.frames(3);
        assert_eq!(overprints(&screen), [""; 0]);
        assert_has_glyphs(&screen);
    }
}

#[test]
fn the_same_count_finds_far_more_in_the_full_lab() {
    assert!(controls(&Screen::new("pong")) > 40);
}

#[test]
fn watching_the_preview_changes_no_result() {
    for name in ["frozen-lake", "blackjack"] {
        let mut screen = newcomer(name, LAPTOP);
        screen.frames(200);
        assert_eq!(screen.playback().activity, Activity::Preview);
        screen.train();
        let unwatched = screen.lab().experiment.agents.iter().map(|agent| Run::complete(agent, 1).1.fingerprint());
        assert!(screen.lab().agents().map(|agent| agent.table.fingerprint()).eq(unwatched), "{name}");
    }
}

#[test]
fn the_preview_rests_when_nobody_is_there_and_stays_still_under_reduced_motion() {
    let mut screen = newcomer("gridworld", LAPTOP);
    screen.settle();
    screen.frame(vec![Event::PointerMoved((600.0, 20.0).into())]);
    screen.frames(3);
    assert!(screen.playback().running);

    screen.app.world_mut().trigger(Prefer(Switch::ReducedMotion, true));
    screen.frames(120);
    assert_eq!((screen.playback().activity, steps_on_stage(&mut screen)), (Activity::Train, 0));
    assert!(!screen.wants_another_frame);
}

/// The lesson of `builtin` over a small budget, as someone's own lesson from a link.
fn abridged(builtin: &builtin::Builtin, size: Vec2) -> Screen {
    let mut scene = Scene { name: format!("short-{}", builtin.name), seeds: 2, ..builtin.scene() };
    scene.set(None, "episodes", "40").unwrap();
    let mut screen = Screen::first_visit(Document::linked(Experiment::new(scene).unwrap()).unwrap(), |_| {});
    screen.size = size;
    screen.press(".");
    screen.frames(4);
    screen
}

#[test]
fn on_a_phone_each_step_and_conclusion_is_in_view_with_its_subject() {
    let mut missed = Vec::new();
    for builtin in builtin::ALL {
        let (lesson, mut screen, mut read) = (builtin.scene().lesson, abridged(builtin, PHONE), String::new());
        for step in &lesson.steps {
            let mut wanted = Vec::from_iter(screen.lab().scene().agent_names().into_iter().map(str::to_owned));
            assert!(seen(&screen, &step.say.replace('`', "")).is_some(), "{}", step.say);
            take(&mut screen, 1);
            screen.frames(12);
            read.extend(screen.texts.iter().filter(|text| text.1.height() > 10.0).map(|text| text.0.as_str()));
            let has_axis = step.presses().iter().any(|press| matches!(press, Press::Plot(Plot::Across(..))));
            if has_axis || screen.app.world().resource::<Interface>().tab.is_some() {
                continue;
            }
            if step.presses().contains(&&Press::Curves) {
                wanted = vec!["episode 0".to_owned()];
            }
            wanted.retain(|label| !screen.texts.iter().any(|text| text.0 == *label && text.1.is_positive()));
            missed.extend(wanted.iter().map(|label| format!("{}: {label} at {}", builtin.name, step.say)));
        }
        let conclusions = lesson.steps.iter().map(|step| &step.then).chain([&lesson.notice]);
        missed.extend(conclusions.filter(|text| !read.contains(ending(text))).cloned());
    }
    assert!(missed.is_empty(), "{missed:#?}");
}

#[test]
fn with_large_text_the_words_stand_beside_their_subject() {
    for (scene, steps, words, subject) in [
        ("pong", 1, "In one photograph", "episode 0"),
        ("pong", 2, "count the hits", "misses"),
        ("gridworld", 1, "read its update", "Choose a"),
        ("robot", 2, "chooses at random", "∑"),
    ] {
        let mut screen = newcomer(scene, LARGE_TEXT);
        screen.press(".");
        take(&mut screen, steps);
        screen.frames(60);
        assert!(seen(&screen, words).is_some() && seen(&screen, subject).is_some(), "{scene}: {words}");
    }
}

#[test]
fn a_step_brings_in_what_it_speaks_of() {
    for (scene, steps, label) in [
        ("pong", 1, "episode 0"),
        ("pong", 3, "Stage"),
        ("gridworld", 1, "Episode"),
        ("gridworld", 2, "Q-values"),
        ("robot", 1, "search"),
        ("robot", 4, "Exact"),
        ("robot", 5, "γ  discount"),
        ("gambler", 1, "Sweep"),
        ("frozen-lake-8x8", 3, "γ  discount"),
    ] {
        let count = |screen: &Screen| screen.texts.iter().filter(|text| text.0 == label).count();
        let mut screen = newcomer(scene, LAPTOP);
        let before = count(&screen);
        screen.press(".");
        take(&mut screen, steps);
        screen.frames(6);
        assert!(count(&screen) > before && !screen.shows("Next seed"), "{scene}: {label}");
    }
}

#[test]
fn the_one_button_leads_through_a_lesson_and_on_to_the_next() {
    let mut screen = newcomer("gridworld", LAPTOP);
    for number in 1..=4 {
        screen.click(&format!("Step {number} of 4"));
        screen.frames(4);
    }
    screen.until(|screen| screen.shows("The greedy route takes"));
    assert_eq!((ticks(&screen), screen.playback().activity), (vec![0, 1, 2, 3], Activity::Run));
    let next = screen.texts.iter().find(|text| text.0.starts_with("Next: ")).unwrap().0.clone();
    screen.click(&next);
    screen.frames(4);
    assert_eq!(next, format!("Next: {}", screen.lab().scene().heading()));
    assert!(is_simple(&screen));
}

#[test]
fn the_key_and_the_switch_choose_the_view_and_the_choice_is_remembered() {
    let home = tempfile::tempdir().unwrap();
    let start = || {
        let keep = |world: &mut _| ui::autosave_to(world, Folder(home.path().to_owned()), None);
        Screen::first_visit(Document::builtin(&builtin::ALL[0]), keep)
    };
    let mut screen = start();
    assert!(!screen.shows("Settings"));
    screen.press("f");
    screen.frames(3);
    assert!(screen.shows("Settings") && screen.playback().activity == Activity::Train);
    let mut screen = start();
    assert!(screen.shows("Settings"));
    screen.click("Full lab");
    assert!(!screen.shows("Settings") && !start().shows("Settings"));
}

#[test]
fn keys_do_the_same_in_both_views_and_show_what_they_did() {
    let (mut simple, mut full) = (newcomer("gridworld", LAPTOP), Screen::new("gridworld"));
    let keys = [
        ("s", "One step of"),
        ("e", "1 of 200 episodes"),
        ("b", "5 of 200 episodes"),
        ("v", "Q-values"),
        (".", "Max"),
        (" ", "Final result"),
        ("r", "Pause"),
        (",", "Slow"),
        ("p", "Your move"),
        ("x", "agent"),
        ("g", "Bellman"),
        ("gg", "Study"),
        ("2", "Which way"),
        ("h", "Which way"),
        ("?", "Full lab, or simple view"),
    ];
    for (keys, words) in keys {
        let [simple, full] = [&mut simple, &mut full].map(|screen| {
            screen.press(keys);
            screen.until(|screen| screen.shows(words) && !screen.playback().is_catching_up());
            let (lab, interface) = (screen.lab(), screen.app.world().resource::<Interface>());
            let tables = Vec::from_iter(lab.agents().map(|agent| agent.table.fingerprint()));
            (lab.slot.clone(), tables, interface.tab, interface.side_hidden, screen.playback().speed)
        });
        assert_eq!(simple, full, "{keys}");
    }
    assert!(is_simple(&simple));
}

#[test]
fn what_was_read_stays_within_reach_in_both_views() {
    let mut screen = newcomer("pong", LAPTOP);
    screen.press(".");
    take(&mut screen, 1);
    let notice = screen.texts.iter().find(|text| text.0.contains("In one photograph")).unwrap().0.clone();
    take(&mut screen, 3);
    let earlier = ["A photograph shows where the ball is", &notice];
    screen.size = PHONE;
    screen.frames(6);
    assert!(seen(&screen, &notice).is_none());
    screen.click("Read back ↑");
    screen.frames(4);
    assert!(seen(&screen, &notice).is_some());
    screen.size = vec2(1280.0, 1400.0);
    screen.frames(6);
    assert!(earlier.iter().all(|words| screen.shows(words)) && screen.shows("Two photographs show motion"));

    screen.press("f");
    screen.frames(3);
    screen.click("What came before");
    screen.frames(20);
    assert!(earlier.iter().all(|words| screen.shows(words)) && screen.shows("Two photographs show motion"));
}

#[test]
fn a_step_is_ticked_only_when_it_was_taken() {
    let home = tempfile::tempdir().unwrap();
    let start = || {
        let keep = |world: &mut _| ui::autosave_to(world, Folder(home.path().to_owned()), Some("key-door"));
        Screen::start(Document::builtin(builtin::find("key-door").unwrap()), keep)
    };
    let mut screen = start();
    screen.train();
    assert_eq!((ticks(&screen), screen.texts.iter().filter(|text| text.0 == "✓").count()), (vec![1], 1));
    screen.click("See why position is not Markov.");
    screen.until(|screen| !ui::is_saving(screen.app.world()));

    let mut screen = start();
    assert_eq!((ticks(&screen), screen.lab().steps_taken()), (vec![1, 3], 4));
    screen.click("Fetch the key yourself, by arrow keys or buttons.");
    assert_eq!((ticks(&screen), screen.lab().steps_taken()), (vec![0, 1, 3], 1));
    screen.press("m");
    screen.frames(3);
    assert!(screen.shows("3 of 7"));
}

#[test]
fn a_log_has_all_its_tabs_and_stays_within_reach_from_the_stage() {
    let mut screen = newcomer("pong", LAPTOP);
    open_file(&mut screen, "plant.csv", "state,action,reward,next_state\nworn,mend,1,worn\n");
    screen.until(|screen| screen.shows("mend"));
    screen.find("Markov");
    screen.click("Stage");
    screen.frames(3);
    assert!(is_simple(&screen));
    screen.click("Log");
    screen.until(|screen| screen.shows("mend"));
}

#[test]
fn a_scene_of_ones_own_and_an_embed_open_in_the_full_lab() {
    let cliff = builtin::find("cliff").unwrap().scene();
    let mut screen = newcomer("pong", LAPTOP);
    open_file(&mut screen, "mine.ron", &scene::write(&cliff));
    assert!(screen.shows("Settings"));
    screen.press("f");
    assert!(is_simple(&screen), "its author can see it as a newcomer would");

    let mut edited = cliff.clone();
    edited.set(None, "gamma", "0.5").unwrap();
    let plain = Scene { name: "plain".to_owned(), lesson: Lesson::default(), ..cliff.clone() };
    let taught = Scene { name: "taught".to_owned(), ..cliff.clone() };
    for (scene, simple) in [(edited, false), (plain, false), (taught, true), (Scene { seed: 7, ..cliff }, true)] {
        screen.paste(&format!("#{}", link::write(&scene)));
        assert_eq!((screen.lab().scene(), is_simple(&screen)), (&scene, simple));
    }
    screen.app.world_mut().resource_mut::<Interface>().embed = true;
    screen.frames(2);
    assert!(screen.shows("Settings"));
}
