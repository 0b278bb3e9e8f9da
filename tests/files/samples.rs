//! A file of each stored format keeps opening, and keeps its meaning.

use markov_lab::{
    experiment::Run,
    files::{link, saved},
};

use crate::{AGENT, LINK, sample};

/// Of each agent of the sample scene, fully trained.
const FINGERPRINTS: [&str; 5] =
    ["5baa40ef719e4919", "88bc8740fb667763", "9378ebafc782a41d", "40c6e8ab9d73bd09", "58aa0f8044185606"];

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
