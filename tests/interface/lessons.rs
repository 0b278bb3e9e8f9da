//! The lessons, as a newcomer's only guide.

use bevy_egui::egui::{Event, vec2};
use markov_lab::{
    experiment::{AgentSpec, LessonStep, Press, TabId},
    files::{builtin, course, link},
    sim::Activity,
};

use crate::screen::Screen;

/// Takes so many `steps` of the lesson, each to its end.
pub fn take(screen: &mut Screen, steps: usize) {
    for _ in 0..steps {
        screen.press("n");
        screen.until(|screen| {
            let playback = screen.playback();
            !playback.is_catching_up() && (playback.activity != Activity::Train || !playback.is_busy())
        });
        screen.frames(3);
    }
}

fn at_full_speed(scene: &str) -> Screen {
    let mut screen = Screen::new(scene);
    screen.press(".");
    screen
}

#[test]
fn the_lessons_alone_lead_through_every_scene_and_reach_every_conclusion() {
    let mut screen = at_full_speed(builtin::ALL[0].name);
    let mut in_order = Vec::from_iter(builtin::ALL);
    in_order.sort_by_key(|builtin| course::order().position(|name| name == builtin.name).unwrap_or(usize::MAX));
    for builtin in in_order {
        let (lesson, mut seen) = (builtin.scene().lesson, String::new());
        assert_eq!(screen.lab().slot, builtin.name);
        for step in &lesson.steps {
            assert!(step.press.is_some(), "{}", step.say);
            take(&mut screen, 1);
            seen.extend(screen.texts.iter().map(|text| text.0.as_str()));
        }
        for conclusion in lesson.steps.iter().map(|step| &step.then).chain([&lesson.notice]) {
            let ending = conclusion.rsplit(['}', '`']).next().unwrap();
            assert!(seen.contains(ending), "{conclusion}");
        }
        take(&mut screen, 1);
    }
    assert_eq!(screen.lab().slot, builtin::ALL[0].name);
}

#[test]
fn on_a_phone_each_setup_and_conclusion_comes_into_view_with_no_scrolling() {
    for builtin in builtin::ALL {
        let (lesson, mut screen, mut seen) = (builtin.scene().lesson, at_full_speed(builtin.name), String::new());
        screen.size = vec2(390.0, 844.0);
        screen.frames(3);
        for steps in [0].into_iter().chain(lesson.steps.iter().map(|_| 1)) {
            take(&mut screen, steps);
            seen.extend(screen.texts.iter().filter(|text| text.1.height() > 10.0).map(|text| text.0.as_str()));
        }
        for words in lesson.steps.iter().map(|step| &step.then).chain([&lesson.setup, &lesson.notice]) {
            assert!(seen.contains(words.rsplit(['}', '`']).next().unwrap()), "{words}");
        }
    }
}

#[test]
fn on_a_phone_a_conclusion_does_not_cover_the_curves_that_it_is_about() {
    let mut screen = Screen::new("pong");
    screen.size = vec2(390.0, 844.0);
    take(&mut screen, 1);
    screen.frames(20);
    screen.find("episode 0");
}

#[test]
fn a_step_presses_the_controls_that_it_speaks_of() {
    for (scene, steps, words) in [("robot", 5, "max"), ("stones", 5, "Pause")] {
        let mut screen = at_full_speed(scene);
        take(&mut screen, steps);
        screen.find(words);
    }
}

#[test]
fn a_step_that_is_done_by_hand_counts() {
    for (scene, steps, button, words) in [
        ("pong", 3, "Stack 2 frames", "Two photographs show motion"),
        ("pong", 3, "Add vx and vy", "sees the motion too"),
        ("key-door", 4, "Add key", "One remembered fact"),
        ("tic-tac-toe", 2, "Learn by playing", "It chose half of its moves itself"),
    ] {
        let mut screen = at_full_speed(scene);
        take(&mut screen, steps);
        screen.until(|screen| screen.shows(button));
        screen.click(button);
        screen.until(|screen| screen.shows(words));
        take(&mut screen, 1);
        assert_ne!(screen.lab().slot, scene);
    }
}

#[test]
fn starting_again_takes_back_a_step_that_was_done_by_hand_but_no_other_edit() {
    let mut screen = at_full_speed("pong");
    screen.edit(|scene| scene.agents[1].frames = 2);
    let before = screen.lab().scene().clone();
    take(&mut screen, 3);
    screen.until(|screen| screen.shows("Add vx and vy"));
    screen.click("Add vx and vy");
    screen.until(|screen| screen.shows("sees the motion too") && screen.shows("Start again"));
    screen.click("Start again");
    screen.frames(3);
    assert_eq!((screen.lab().scene(), screen.lab().steps_taken()), (&before, 0));
}

#[test]
fn an_earlier_step_takes_back_what_a_later_one_set_but_no_edit_of_ones_own() {
    for (seed, verdict) in [(1, "Not Markov"), (2, "Back to what it saw at first")] {
        let mut screen = at_full_speed("key-door");
        take(&mut screen, 7);
        screen.edit(|scene| scene.seed = seed);
        screen.until(|screen| screen.shows("One remembered fact"));
        screen.click("See why position is not Markov.");
        screen.until(|screen| screen.shows(verdict));
        assert_eq!((screen.lab().scene().seed, screen.lab().is_unsaved()), (seed, seed == 2));
    }
}

#[test]
fn an_edit_leaves_the_sliders_where_they_are() {
    let mut screen = at_full_speed("key-door");
    screen.size.y = 1000.0;
    take(&mut screen, 2);
    let before = screen.find("γ  discount");
    screen.frame(vec![Event::PointerMoved(before)]);
    screen.edit(|scene| scene.agents[0].frames = 2);
    screen.until(|screen| screen.lab().is_trained() && screen.shows("no longer the agents"));
    assert_eq!(screen.find("γ  discount"), before);
}

#[test]
fn an_edit_that_is_put_back_by_hand_brings_the_conclusion_back() {
    let mut pong = at_full_speed("pong");
    pong.edit(|scene| scene.agents[0].observe.as_mut().unwrap().rotate_left(1));
    let mut cliff = at_full_speed("cliff");
    for alpha in ["0.3", "linear:0.5:0.02:1000"] {
        cliff.edit(|scene| scene.set(None, "alpha", alpha).unwrap());
    }
    for (mut screen, words) in [(pong, "In one photograph"), (cliff, "The edge is the better policy")] {
        screen.train();
        assert!(screen.shows(words), "{words}");
    }
}

#[test]
fn a_step_shows_the_agent_that_it_is_about_whichever_was_last_looked_at() {
    let mut screen = at_full_speed("key-door");
    screen.until(|screen| screen.shows("✓ Markov"));
    screen.click("✓ Markov");
    screen.until(|screen| screen.shows("seeing position, key"));
    screen.click("See why position is not Markov.");
    screen.until(|screen| screen.shows("Two histories"));

    screen.edit(|scene| {
        scene.lesson.steps[3].press = Some(Press::All(vec![Press::Tab(TabId::Markov), Press::Agent("key".to_owned())]));
    });
    screen.click("See why position is not Markov.");
    screen.until(|screen| screen.shows("seeing position, key"));
}

#[test]
fn a_conclusion_stays_while_the_agents_that_it_needs_are_unchanged() {
    for (needs, stays) in [(&["key"][..], true), (&["position", "key"], false), (&[], false)] {
        let mut scene = builtin::find("key-door").unwrap().scene();
        (scene.name, scene.lesson.notice) = ("mine".to_owned(), "So it goes.".to_owned());
        scene.lesson.needs = needs.iter().map(|name| name.to_string()).collect();
        let mut screen = at_full_speed("pong");
        screen.paste(&format!("#{}", link::write(&scene)));
        screen.edit(|scene| scene.agents[0].frames = 2);
        screen.train();
        assert_eq!(screen.shows("So it goes."), stays, "{needs:?}");
    }
}

#[test]
fn a_step_with_a_label_that_matches_nothing_says_so() {
    let mut screen = at_full_speed("gridworld");
    screen.edit(|scene| scene.lesson.steps[0].press = Some(Press::Choose("Blue".to_owned())));
    take(&mut screen, 1);
    assert!(screen.shows("This step asks for"));
}

#[test]
fn a_painted_map_begins_its_own_lesson() {
    let mut screen = at_full_speed("frozen-lake");
    take(&mut screen, 3);
    screen.press("x");
    screen.click("Map");
    screen.arrows("→");
    screen.press("dn");
    assert_eq!((screen.lab().slot.as_str(), screen.playback().activity), ("frozen-lake", Activity::Play));
}

#[test]
fn a_step_sets_nothing_for_an_agent_of_ones_own() {
    for (name, steps) in [("key-door", 7), ("cliff", 3)] {
        let (mut screen, mut plain) = (at_full_speed(name), at_full_speed(name));
        screen.edit(|scene| scene.agents.push(AgentSpec { name: "mine".to_owned(), ..scene.agents[0].clone() }));
        let before = screen.lab().scene().clone();
        take(&mut screen, steps);
        take(&mut plain, steps);
        let (after, plain) = (screen.lab().scene(), plain.lab().scene());
        assert_eq!((&after.agents[2].observe, after.settings(2)), (&before.agents[2].observe, before.settings(2)));
        assert_eq!((&after.agents[..2], after.training), (&plain.agents[..], plain.training));
    }
}

#[test]
fn a_step_still_sets_an_agent_that_was_renamed() {
    let mut screen = at_full_speed("frozen-lake-8x8");
    screen.edit(|scene| scene.agents[0].name = "skater".to_owned());
    screen.click("Make it impatient: γ 0.9.");
    assert_eq!(screen.lab().scene().settings(0).gamma, 0.9);
}

#[test]
fn each_step_has_the_settings_of_those_up_to_it_and_no_others() {
    let mut scene = builtin::find("gridworld").unwrap().scene();
    let set = |key: &str, value: &str| LessonStep {
        say: format!("Set {key}."),
        press: Some(Press::Set(key.to_owned(), value.to_owned())),
        then: format!("So much for {key}."),
        ..LessonStep::default()
    };
    (scene.name, scene.lesson.steps) = ("mine".to_owned(), vec![set("gamma", "0.5"), set("frames", "2")]);
    let mut screen = at_full_speed("pong");
    screen.paste(&format!("#{}", link::write(&scene)));
    for (key, frames) in [("frames", 2), ("gamma", 1), ("frames", 2)] {
        screen.click(&format!("Set {key}."));
        assert_eq!((screen.lab().scene().training.gamma, screen.lab().scene().agents[0].frames), (0.5, frames));
        screen.until(|screen| screen.shows(&format!("So much for {key}.")));
    }
}

#[test]
fn a_step_chooses_among_tools_that_are_out_of_sight() {
    for (scene, steps, choice) in [("robot", 4, "Exact"), ("gridworld", 2, "Q-values")] {
        let mut screen = at_full_speed(scene);
        screen.size = vec2(390.0, 844.0);
        screen.press("h");
        take(&mut screen, steps);
        screen.frames(5);
        assert!(screen.texts.iter().all(|text| text.0 != choice));
        screen.press("h");
        screen.find(choice);
    }
}

#[test]
fn the_summary_leads_to_the_evidence_as_it_was_before_the_repair() {
    let mut screen = at_full_speed("checkpoints");
    take(&mut screen, 8);
    screen.until(|screen| screen.shows("Evidence →"));
    screen.click("Evidence →");
    screen.until(|screen| screen.shows("Not Markov"));
    assert_eq!(*screen.lab().scene(), builtin::find("checkpoints").unwrap().scene());
    assert!(screen.shows("before the lesson's repair"));
    take(&mut screen, 1);
    assert_ne!(*screen.lab().scene(), screen.lab().original, "the repair is the next step again");
}

#[test]
fn the_summary_leads_to_the_built_in_scene_beside_an_edited_one() {
    let mut screen = at_full_speed("checkpoints");
    screen.edit(|scene| scene.training.gamma = 0.5);
    screen.click("Summary");
    screen.until(|screen| screen.texts.iter().filter(|text| text.0 == "Evidence →").count() == 3);
    screen.click("Evidence →");
    screen.frames(3);
    assert_eq!(*screen.lab().scene(), builtin::find("checkpoints").unwrap().scene());
    screen.press("3");
    assert_eq!(screen.lab().scene().training.gamma, 0.5);
}

#[test]
fn with_large_text_each_step_brings_its_subject_into_view() {
    for (scene, steps, words) in
        [("pong", 1, "episode 0"), ("pong", 2, "Q now"), ("gridworld", 1, "Choose a"), ("robot", 2, "∑")]
    {
        let mut screen = at_full_speed(scene);
        screen.size = vec2(726.0, 408.0);
        take(&mut screen, steps);
        screen.frames(60);
        assert!(screen.texts.iter().any(|text| text.0 == words && text.1.is_positive()), "{scene}: {words}");
    }
}
