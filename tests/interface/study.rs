//! The Study tab.

use bevy_egui::egui::vec2;

use markov_lab::experiment::{Metric, Plot, Press};

use crate::screen::{SAVED, Screen};

fn study(scene: &str) -> Screen {
    let mut screen = Screen::new(scene);
    screen.click("Study");
    screen.settle();
    screen
}

fn export(screen: &mut Screen, what: &str) -> (String, Vec<u8>) {
    screen.click("Export…");
    let label = screen.texts.iter().find(|text| text.0.starts_with(what)).unwrap().0.clone();
    screen.click(&label);
    SAVED.take().remove(0)
}

#[test]
fn a_study_compares_pinned_settings() {
    let mut screen = study("gridworld");
    screen.click("Pin");
    let rail = screen.find("α  step size") + vec2(80.0, 0.0);
    screen.drag(rail, rail + vec2(5.0, 0.0));
    screen.settle();
    let alpha = screen.lab().run(0).agent.settings.alpha;
    screen.find("agent alpha=0.5");
    screen.find(&format!("agent alpha={alpha}"));

    let (name, bytes) = export(&mut screen, "Final scores");
    assert_eq!((name.as_str(), String::from_utf8(bytes).unwrap().lines().count()), ("gridworld-runs.csv", 1 + 2 * 30));
}

#[test]
fn stopping_keeps_the_finished_runs_also_while_another_scene_is_studied() {
    let mut screen = study("cliff");
    screen.edit(|scene| (scene.seeds, scene.training.episodes) = (1000, 500_000));
    screen.until(|screen| {
        screen.shows(" of 2,000 runs") && !screen.texts.iter().any(|text| text.0.starts_with("0 of 2,000"))
    });
    screen.click("Stop");
    screen.settle();
    let finished = |screen: &Screen| -> u32 {
        let words = screen.texts.iter().find_map(|text| text.0.split_once(" of 2,000 runs")).unwrap().0;
        words.replace(',', "").parse().unwrap()
    };
    let kept = finished(&screen);
    let (_, scores) = export(&mut screen, "Final scores");
    assert!(kept > 0 && String::from_utf8(scores).unwrap().lines().count() == 1 + kept as usize);
    screen.click("Go on");
    screen.click("Stop");
    assert!(finished(&screen) >= kept);

    for key in ["6", "9"] {
        screen.press(key);
        screen.click("Study");
    }
    assert!(finished(&screen) >= kept);
}

#[test]
fn fewer_seeds_give_what_they_would_have_alone_and_more_come_back_at_once() {
    let exports = |screen: &mut Screen| {
        screen.edit(|scene| scene.seeds = 3);
        screen.settle();
        ["Final scores", "agent, seed"].map(|what| export(screen, what))
    };
    let mut alone = Screen::new("frozen-lake");
    alone.edit(|scene| scene.seeds = 3);
    alone.click("Study");
    let mut screen = study("frozen-lake");
    assert!(exports(&mut screen) == exports(&mut alone));

    screen.edit(|scene| scene.seeds = 30);
    assert!(screen.shows("mean of 30 seeds"));
}

#[test]
fn runs_under_an_earlier_policy_are_not_shown_for_the_present_one() {
    let studied = |first_waits: bool| {
        let mut screen = Screen::new("robot");
        screen.edit(|scene| scene.set(None, "algorithm", "td").unwrap());
        if first_waits {
            always_wait(&mut screen);
        }
        screen.click("Study");
        screen.settle();
        screen
    };
    fn always_wait(screen: &mut Screen) {
        let row = [("search".to_owned(), 0.0), ("wait".to_owned(), 1.0)];
        screen.edit(|scene| scene.policy = [("high".to_owned(), row.into())].into());
    }
    let (mut edited, expected) = (studied(false), export(&mut studied(true), "Curves, as CSV"));
    assert!(export(&mut edited, "Curves, as CSV") != expected);
    always_wait(&mut edited);
    edited.settle();
    assert!(export(&mut edited, "Curves, as CSV") == expected);
}

#[test]
fn a_pin_gains_added_seeds_and_says_when_it_has_others_than_the_chart() {
    let mut screen = study("gridworld");
    screen.click("Pin");
    screen.edit(|scene| scene.seeds = 40);
    screen.settle();
    screen.edit(|scene| (scene.seeds, scene.training.gamma) = (10, 0.5));
    screen.settle();
    screen.find("agent gamma=0.95, 40 seeds");
}

#[test]
fn a_lesson_shows_and_quotes_many_seeds_and_a_curve_across_a_setting() {
    let mut scene = markov_lab::files::builtin::find("gridworld").unwrap().scene();
    (scene.name, scene.seeds) = ("mine".to_owned(), 4);
    let lesson = &mut scene.lesson;
    (lesson.chart, lesson.plot) = (Some(Metric::TrainingSteps), Some(Plot::Seeds));
    lesson.notice =
        "It walks {agent.steps over seeds}, and is quickest at {agent.best alpha for training_steps}.".to_owned();
    lesson.steps[0].press = Some(Press::Plot(Plot::Across("alpha".to_owned(), "0,0.5".to_owned())));
    let mut screen = Screen::new("pong");
    screen.paste(&format!("#{}", markov_lab::files::link::write(&scene)));
    screen.until(|screen| screen.shows("mean of 4 seeds"));
    screen.train();
    screen.until(|screen| screen.shows("It walks 10, and is quickest at 0.5."));
    screen.click("Across alpha");
    screen.until(|screen| screen.shows("At its best"));
    screen.click("Study");
    screen.settle();
    assert!(String::from_utf8(export(&mut screen, "Chart").1).unwrap().contains("at alpha 0.5"));
}
