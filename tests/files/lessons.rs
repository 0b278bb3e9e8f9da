//! How a lesson names tabs, controls and agents, now and in release 0.1.

use markov_lab::{
    experiment::{ControlId, Metric, Press, Run, TabId},
    files::{builtin, link, saved, scene},
};

use crate::{AGENT, SCENE, edit, refusal, sample};

fn with_press(press: &str) -> String {
    SCENE.replace("press: Train", &format!("press: {press}"))
}

#[test]
fn an_unknown_id_gets_its_place_and_the_nearest_name() {
    let (step, notice) = ("press: Train", r#"notice: "{plain.success}""#);
    for (old, new, words) in [
        (step, "press: Tab(§Markvo)", "did you mean `Markov`?"),
        (step, "press: All([Train, Control(§Qvalues)])", "did you mean `QValues`?"),
        (step, "press: Chart(§Sucess)", "did you mean `Success`?"),
        (step, r#"press: Agent(§"plian")"#, "did you mean `plain`?"),
        (step, r#"then: "So.", needs: ["plain", §"trace"]"#, "did you mean `traces`?"),
        (step, r#"or: [(set: [], then: "So.", needs: [§"modle"])]"#, "did you mean `model`?"),
        (notice, r#"notice: "So.", needs: [§"positon"]"#, "did you mean `position`?"),
        (notice, r#"notice: §"{plane.success}", needs: ["plain"]"#, "did you mean `plain`?"),
        (notice, r#"notice: §"{model.steps}", needs: ["plain"]"#, "add that agent to its `needs`"),
    ] {
        let (text, place) = edit(SCENE, old, new);
        let error = refusal(scene::read("mine.ron", &text));
        assert!(error.cause.contains(words) && error.place == place, "expected `{words}` at {place:?}, not {error}");
    }
}

#[test]
fn labels_from_release_0_1_become_ids() {
    use Press::*;
    for (old, new) in [
        (r#"Open("Markov")"#, vec![Tab(TabId::Markov)]),
        (r#"All([Episode, Choose("Q-values")])"#, vec![Episode, Control(ControlId::QValues)]),
        (r#"All([Open("Search"), Choose("Search")])"#, vec![Tab(TabId::Search), Control(ControlId::StartSearch)]),
        (r#"Choose("Search")"#, vec![Tab(TabId::Search)]),
        (r#"Choose("Gap to Q*")"#, vec![Chart(Metric::Distance)]),
        (r#"Choose("traces")"#, vec![Agent("traces".to_owned())]),
        (r#"Open("Stage")"#, vec![]),
    ] {
        let scene = scene::read("mine.ron", &with_press(old)).unwrap().scene;
        assert_eq!(scene.lesson.steps[0].presses(), Vec::from_iter(&new), "{old}");
        let agent = AGENT.replacen("press: Train", &format!("press: {old}"), 1);
        assert_eq!(saved::read("agent.ron", &agent).unwrap().experiment.scene, scene, "{old}");
    }
}

#[test]
fn a_label_or_a_result_that_matched_nothing_in_release_0_1_still_opens_and_is_kept() {
    let text = with_press(r#"All([Open("Markvo"), Choose("Blue")])"#).replace("{plain.success}", "{plane.success}");
    let scene = scene::read("mine.ron", &text).unwrap().scene;
    let written = scene::write(&scene);
    assert!(["Markvo", "Blue", "{plane.success}"].iter().all(|word| written.contains(word)));
    assert_eq!(scene::read("again.ron", &written).unwrap().scene, scene);
}

#[test]
fn a_conclusion_without_needs_needs_the_agents_that_it_names() {
    let text = SCENE.replace("{plain.success}", "`Markov`, `model` and {plain.success}");
    assert_eq!(scene::parse("mine.ron", &text).unwrap().lesson.needs, ["plain", "model"]);
}

#[test]
fn a_scene_opens_again_after_an_agent_of_its_lesson_is_removed() {
    let mut own = sample().scene;
    own.lesson.steps[0].press = Some(Press::Agent("plain".to_owned()));
    for mut scene in [own, builtin::find("key-door").unwrap().scene()] {
        scene.agents.remove(0);
        let experiment = scene::read("mine.ron", &scene::write(&scene)).unwrap();
        assert_eq!(experiment.scene.lesson.needs, scene.lesson.needs);
        assert_eq!(link::read(&link::write(&scene)).unwrap().unwrap().scene, scene);
        let (run, table) = Run::new(&experiment.agents[0], 1);
        saved::read("agent.ron", &saved::write("agent.ron", &experiment, [(&run, &table)].into_iter()).unwrap())
            .unwrap();
    }
}

#[test]
fn renaming_an_agent_renames_it_throughout_the_lesson() {
    let mut scene = builtin::find("pong").unwrap().scene();
    scene.lesson.steps[0].press = Some(Press::All(vec![Press::Agent("position".to_owned())]));
    scene.agents[0].name = "photo".to_owned();
    scene.lesson.rename_agent("position", "photo");
    let written = scene::write(&scene);
    assert!(!written.contains("position"));
    assert_eq!(scene::read("mine.ron", &written).unwrap().scene, scene);
}
