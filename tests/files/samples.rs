//! A file of each stored format keeps opening, and keeps its meaning.

use markov_lab::{
    experiment::Run,
    files::{link, saved, scene},
    worlds::WorldSpec,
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

#[test]
fn version_1_agents_and_links_keep_the_map_that_their_spaces_gave() {
    let read = |map: &str| scene::read("", &format!("(version: 1, name: \"row\", world: Grid(map: [\"{map}\"]))"));
    let (experiment, mut spaced) = (read("SG").unwrap(), read("SG").unwrap().scene);
    let WorldSpec::Grid(grid) = &mut spaced.world else { unreachable!() };
    grid.map = vec!["S  G".to_owned()];
    assert!(read("S  G").is_err());
    assert_eq!(link::read(&link::write(&spaced)).unwrap().unwrap().scene, experiment.scene);
    let (run, table) = Run::complete(&experiment.agents[0], 1);
    let text = saved::write("", &experiment, [(&run, &table)].into_iter()).unwrap().replace("\"SG\"", "\"S  G\"");
    assert!(text.contains("S  G"));
    assert_eq!(saved::read("", &text).unwrap().experiment.scene, experiment.scene);
}
