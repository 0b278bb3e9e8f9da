//! A file of each stored format keeps opening, and keeps its meaning.

use markov_lab::{
    experiment::Run,
    files::{link, saved},
};

use crate::{AGENT, LINK, sample};

/// Of each agent of the sample scene, fully trained.
const FINGERPRINTS: [&str; 5] =
    ["355b28cd439ca1ab", "1af3d3d2ef6eebc8", "4b046cb1dadc92fe", "872fafb37ab28b7d", "9ba6795fa46b855e"];

#[test]
fn a_version_1_scene_trains_the_same_tables() {
    let tables = sample().agents.into_iter().map(|agent| Run::complete(&agent, 7).1.fingerprint());
    assert_eq!(tables.collect::<Vec<_>>(), FINGERPRINTS);
}

#[test]
fn version_1_agents_saved_within_an_episode_resume_to_those_tables() {
    let saved = saved::read("agent.ron", AGENT).unwrap();
    assert_eq!(saved.experiment.scene, sample().scene);
    let tables = saved.runs.into_iter().map(|(mut run, mut table)| {
        assert!(run.episodes() == 20 && run.trainer.progress().episode.steps > 0);
        while !run.advance(&mut table, u64::MAX, u64::MAX) {}
        table.fingerprint()
    });
    assert_eq!(tables.collect::<Vec<_>>(), FINGERPRINTS);
}

#[test]
fn a_version_1_link_opens_that_scene() {
    assert_eq!(link::read(LINK).unwrap().unwrap().scene, sample().scene);
}
