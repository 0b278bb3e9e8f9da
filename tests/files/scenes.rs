//! Reading scene files, sound and broken.

use markov_lab::{
    experiment::{AgentSpec, Experiment, MAX_AGENTS},
    files::{builtin, scene},
};
use proptest::prelude::*;

use crate::{SCENE, edit, refusal, sample, seeded};

/// Makes the `old` text of the sample `new`, and expects a fault at the `§` whose cause holds these `words`.
#[track_caller]
fn assert_fault(old: &str, new: &str, words: &str) {
    let (text, place) = edit(SCENE, old, new);
    for text in [text.clone(), text.replace('\n', "\r"), format!("\u{feff}{}", text.replace('\n', "\r\n"))] {
        let error = refusal(scene::read("mine.ron", &text));
        assert!(error.cause.contains(words) && error.place == place, "expected `{words}` at {place:?}, not {error}");
        assert!(error.to_string().starts_with("mine.ron:"));
    }
}

#[test]
fn every_built_in_scene_has_its_name_and_a_lesson_and_reads_back() {
    for builtin in builtin::ALL {
        let scene = builtin.experiment().scene;
        assert_eq!(scene.name, builtin.name);
        assert!(
            scene.lesson.question.ends_with('?') && !scene.lesson.steps.is_empty(),
            "{} needs a lesson with a question and a step",
            scene.name
        );
        assert_eq!(scene::parse("again.ron", &scene::write(&scene)).unwrap(), scene);
    }
}

#[test]
fn every_file_in_the_scenes_folder_is_listed() {
    for entry in std::fs::read_dir(concat!(env!("CARGO_MANIFEST_DIR"), "/scenes")).unwrap() {
        let file = entry.unwrap().file_name().into_string().unwrap();
        if let Some(name) = file.strip_suffix(".ron").filter(|name| !name.starts_with('.')) {
            assert!(builtin::find(name).is_some(), "add `{name}` to the list in src/files/builtin.rs");
        }
    }
}

#[test]
fn a_slip_of_syntax_gets_its_place_and_cause() {
    assert_fault("seed: 7,\n    seeds", "seed: 7\n    §seeds", "expected a comma or a closing bracket (found `seeds`)");
    assert_fault("\"sample\"", "§“sample”", "straight double quotes (found `“`)");
    assert_fault("\"q-learning\"", "§Sarsa", "double quotes");
    assert_fault("step: -0.02", "step: §−0.02", "expected a number");
    assert_fault("gamma: 0.9", "gamma: 0,§9", "Decimals take a point");
    assert_fault("episodes: 40", "episodes: 4§e1", "whole number");
    assert_fault("seeds: 1", "§seed: 1", "`seed` is given twice");
    assert_fault("// A scene", "# §A scene", "a comment begins with //");
    assert_fault("// A scene", "§/ A scene", "a comment begins with //");
    assert_fault("slip: 0.25", "slip: 2§/3", "write a decimal");
    assert_fault("seeds: 1,\n)", "seeds: 1,\n)§,", "nothing after the closing bracket");
    assert_fault("seeds: 1,\n)", "seeds: 1,§", "cut off");
}

#[test]
fn an_unknown_name_gets_the_nearest_known_one() {
    assert_fault("gamma: 0.9", "§gama: 0.9", "unknown key `gama`: did you mean `gamma`?");
    assert_fault("Grid", "§grid", "did you mean `Grid`?");
    assert_fault("Left", "§left", "did you mean `Left`?");
    assert_fault("[\"position\"]", "[§\"positon\"]", "did you mean `position`?");
    assert_fault("\"dyna-q\"", "\"dynaq\"§", "did you mean `dyna-q`?");
}

#[test]
fn a_broken_map_gets_its_row() {
    assert_fault("map: [\n            \"KS.D\"", "§map: [\n            \"K..D\"", "no start");
    assert_fault("\"H.XG\"", "§\"H.XG.\"", "ragged: row 2 has 5 cells, but the first has 4");
    assert_fault("\"H.XG\"", "§\"H?XG\"", "unknown symbol `?`");
    assert_fault("\"KS.D\"", &format!("§\"{}\"", "S".repeat(257)), "at most 256 × 256");
}

#[test]
fn a_value_out_of_range_is_found_where_it_stands_and_not_at_a_namesake() {
    assert_fault("gamma: 0.9", "§gamma: 1.5", "gamma must be from 0 to 1, not 1.5");
    assert_fault("gamma: 0.8", "§gamma: NaN", "gamma must be from 0 to 1");
    assert_fault("frames: 2", "§frames: 9", "frames must be from 1 to 8");
    assert_fault("goal: 1", "§goal: inf", "goal must be within");
    assert_fault("slip: 0.25", "§slip: 2", "slip must be from 0 to 1");
    assert_fault("max_steps: 20", "§max_steps: 0", "max_steps must be from 1");
    assert_fault("seeds: 1", "§seeds: 100001", "seeds must be from 1 to 100000");
    assert_fault("\"model\"", "§\"traces\"", "two agents are called `traces`");
}

#[test]
fn a_later_format_is_refused_before_its_keys() {
    assert_fault("version: 1,", "§version: 2, novelty: true,", "use a later release");
}

#[test]
fn what_is_no_scene_says_what_it_is() {
    for (text, words) in [(" \n", "empty"), ("// To do\n", "nothing but comments"), (crate::AGENT, "a saved agent")] {
        let cause = refusal(scene::read("mine.ron", text)).cause;
        assert!(cause.contains(words), "{cause}");
    }
}

#[test]
fn a_scene_as_people_type_it_means_the_same() {
    let model = |experiment: Experiment| format!("{:?}", (experiment.world.model(), experiment.agents));
    for (old, new) in [
        ("\n", "\r\n"),
        ("\n", "\r"),
        ("    ", "\t"),
        ("\"KS.D\",", "\"k s . d\", \"\","),
        ("\"double-q\"", "\"Double_Q\""),
        ("[\"position\"]", "[\" Position \"]"),
        ("\n(\n", "\n/* (c) */ Scene(\n"),
        ("temperature: 0.2", "temperature: \"0.2\""),
    ] {
        assert!(model(scene::read("mine.ron", &SCENE.replace(old, new)).unwrap()) == model(sample()), "{new}");
    }
}

#[test]
fn sizes_past_their_limits_are_refused() {
    let padded = format!("{SCENE}{}", " ".repeat(scene::MAX_BYTES as usize));
    assert!(refusal(scene::read("mine.ron", &padded)).cause.contains("larger than 8 MB"));

    let mut crowd = sample().scene;
    crowd.agents = (0..=MAX_AGENTS).map(|number| AgentSpec::named(&number.to_string())).collect();
    assert!(refusal(scene::read("mine.ron", &scene::write(&crowd))).cause.contains("1000 agents"));

    for resolution in ["(4000, 60000)", "(4294967295, 4294967295)"] {
        let text = builtin::find("mountain-car").unwrap().text.replace("(40, 600)", resolution);
        assert!(refusal(scene::read("mine.ron", &text)).cause.contains("the limit"));
    }
}

proptest! {
    #![proptest_config(seeded(200))]

    #[test]
    fn any_words_and_numbers_read_back(title: String, name in "(?s).{1,12}", gamma in 0.0..=1.0, seed: u64) {
        let mut scene = sample().scene;
        (scene.title, scene.agents[0].name, scene.training.gamma, scene.seed) = (title, name, gamma, seed);
        prop_assert_eq!(scene::parse("mine.ron", &scene::write(&scene)).unwrap(), scene);
    }
}

#[test]
fn spaces_in_a_map_are_spacing_only_where_they_cannot_be_meant_as_floor() {
    let cells = |rows: &[&str]| {
        let read = scene::read("mine.ron", &format!(r#"(version: 1, name: "mine", world: Grid(map: {rows:?}))"#));
        read.map(|experiment| experiment.world.description.features[0].labels.len())
    };
    for rows in [["S..", "..G"], ["S . .", ". . G"], ["S  .  .", ".  .  G"], ["  S.. ", "  ..G "], ["S\t.\t.", " ..G"]]
    {
        assert_eq!(cells(&rows), Ok(6), "{rows:?}");
    }
    for rows in [["S  G", "F  F"], ["#S G#", "## ##"], ["S. ", " .G"], ["####", "S  G"]] {
        let error = refusal(cells(&rows));
        assert!(error.cause.contains("write . for floor") && error.place.is_some(), "{rows:?}: {error}");
    }
}

#[test]
fn a_copy_of_a_built_in_scene_may_have_other_agents_than_its_lesson() {
    let text = builtin::find("cliff").unwrap().text.replace("(name: \"sarsa\"", "(name: \"mine\"");
    assert_eq!(scene::read("mine.ron", &text).unwrap().scene.agents[1].name, "mine");
    let edited = text.replace("Run them", "Now run them");
    assert!(scene::read("mine.ron", &edited).err().unwrap().cause.contains("unknown agent `sarsa`"));
}
