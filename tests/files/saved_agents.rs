//! Reading saved agents that are cut off, edited or from elsewhere.

use markov_lab::{
    experiment::{Experiment, Scene},
    files::saved,
};

use crate::{AGENT, SCENE, builtin, edit, refusal, sample, trained};

#[test]
fn a_file_cut_off_anywhere_says_so() {
    let ends = (0..AGENT.trim_end().len()).filter(|&end| AGENT.is_char_boundary(end) && (end < 150 || end % 37 == 0));
    for end in ends {
        let error = refusal(saved::read("agent.ron", &AGENT[..end]));
        assert!(error.cause.contains("cut off"), "at byte {end}: {error}");
    }
}

#[test]
fn what_cannot_have_been_saved_is_refused_with_its_cause() {
    for (old, new, words) in [
        ("version: 1", "version: 2", "use a later release"),
        ("\"KS.D\"", "\".S.D\"", "in this world"),
        ("\"r0c0\": ", "\"r9c9\": ", "another world"),
        ("agent: \"plain\"", "agent: \"plane\"", "did you mean `plain`?"),
        ("(q: [", "(q: [1.0, ", "must have 3 values"),
        ("observation: ", "observation: 99", "progress cannot have come"),
        ("(episode: 0,", "(episode: 99,", "must rise"),
        ("traces: [(", "traces: [(99", "memory does not belong"),
    ] {
        let error = refusal(saved::read("agent.ron", &edit(AGENT, old, new).0));
        assert!(error.cause.contains(words) && error.place.is_some(), "{new}: {error}");
    }
    assert!(refusal(saved::read("scene.ron", SCENE)).cause.contains("not an agent"));
}

#[test]
fn a_bad_value_is_placed_in_the_run_of_its_own_seed() {
    let scene = sample().scene;
    let text = trained(&Experiment::new(Scene { seeds: 3, agents: scene.agents[..1].into(), ..scene }).unwrap());
    let last_row = text.lines().rfind(|line| line.contains("(q: [")).unwrap().trim();
    let label = last_row.split(':').next().unwrap();
    let (before, after) = text.rsplit_once(last_row).unwrap();
    let (text, place) =
        edit(&format!("{before}ROW{after}"), "ROW", &format!("§{label}: (q: [NaN, 0, 0], visits: [0, 0, 0]),"));
    let error = refusal(saved::read("agent.ron", &text));
    assert!(error.cause.contains("not a finite number") && error.place == place, "{error}");
}

#[test]
fn runs_that_would_not_fit_a_file_are_refused_before_training() {
    for (scene, settings) in [
        ("taxi", &[("algorithm", "double-q")][..]),
        ("frozen-lake", &[("algorithm", "dyna-q"), ("episodes", "2000")]),
        ("gridworld", &[("curve_points", "1000"), ("episodes", "1000")]),
        ("key-door", &[("frames", "8")]),
    ] {
        let mut scene = builtin(scene).scene;
        scene.agents.truncate(1);
        settings.iter().for_each(|(key, value)| scene.agents[0].set(&scene.training, key, value).unwrap());
        let experiment = Experiment::new(scene).unwrap();
        let seeds_that_fit = (saved::MAX_BYTES / trained(&experiment).len() as u64) as u32;
        assert!(saved::check_room("agent.ron", &experiment, seeds_that_fit + 1).is_err(), "{settings:?}");
        assert!(saved::check_room("agent.ron", &experiment, seeds_that_fit / 4).is_ok(), "{settings:?}");
    }
}
