//! Changing a scene, and changing scenes.

use markov_lab::{
    experiment::{Experiment, Run},
    sim::{Document, Lab, Notices, QTables, Request, Requests, Speed},
};

use super::{Bench, headless, scene};

#[test]
fn an_edit_gives_what_the_edited_scene_would_have_given() {
    let mut bench = Bench::new(&scene("pong", &[]));
    bench.finish(Request::Batch);
    bench.finish(Request::Edit(Box::new(scene("pong", &[("alpha", "0.5")]))));
    assert!(bench.tables() == headless(&scene("pong", &[("alpha", "0.5"), ("episodes", "250")])));

    bench.train(Speed::Full);
    let longer = scene("pong", &[("episodes", "6000")]);
    bench.finish(Request::Edit(Box::new(longer.clone())));
    assert!(bench.lab().is_trained() && bench.tables() == headless(&longer));
}

#[test]
fn an_edit_before_any_training_leaves_nothing_to_pause() {
    let mut bench = Bench::new(&scene("pong", &[]));
    bench.send(Request::Edit(Box::new(scene("pong", &[("alpha", "0.5")]))));
    assert!(!bench.0.world().resource::<markov_lab::sim::Playback>().is_busy());
}

#[test]
fn a_refused_edit_says_why_and_loses_nothing() {
    let mut scene = scene("gridworld", &[]);
    let mut bench = Bench::new(&scene);
    bench.train(Speed::Full);
    let before = bench.tables();
    scene.training.gamma = 1.5;
    bench.finish(Request::Edit(Box::new(scene)));
    assert!(
        bench.0.world().resource::<Notices>().as_ref().unwrap().text.contains("gamma must be from 0 to 1, not 1.5")
    );
    assert!(bench.tables() == before);
}

#[test]
fn a_scene_keeps_its_training_while_another_is_on_stage() {
    let scene = scene("gridworld", &[]);
    let mut bench = Bench::new(&scene);
    bench.finish(Request::Batch);
    bench.finish(Request::Step);
    let before = bench.tables();
    bench.send(Request::Switch("key-door".to_owned()));
    bench.train(Speed::Full);
    bench.send(Request::Switch("gridworld".to_owned()));
    assert!(bench.tables() == before);
    (0..50).for_each(|_| bench.send(Request::Step));
    bench.train(Speed::Full);
    assert!(bench.tables() == headless(&scene));
}

#[test]
fn opening_a_namesake_keeps_the_trained_one() {
    let scene = scene("gridworld", &[]);
    let mut bench = Bench::new(&scene);
    bench.train(Speed::Full);
    bench.send(Request::Open(Box::new(Document::linked(Experiment::new(scene).unwrap()).unwrap())));
    assert!(bench.lab().is_untouched());
    assert!(Lab::all(bench.0.world()).any(|lab| lab.slot == "gridworld" && lab.is_trained()));
}

#[test]
fn an_edit_stays_with_its_scene_when_the_same_frame_goes_to_another() {
    let mut bench = Bench::new(&scene("gridworld", &[]));
    let edited = scene("gridworld", &[("gamma", "0.5")]);
    bench.0.world().resource::<Requests>().send(Request::Switch("cliff".to_owned()));
    bench.finish(Request::Edit(Box::new(edited.clone())));
    assert_eq!(*bench.lab().scene(), scene("cliff", &[]));
    bench.finish(Request::Switch("gridworld".to_owned()));
    assert_eq!(*bench.lab().scene(), edited);
}

#[test]
fn an_agent_keeps_its_entity_and_table_when_the_agents_are_reordered() {
    let mut scene = scene("pong", &[]);
    let mut bench = Bench::new(&scene);
    bench.finish(Request::Batch);
    let agents = |bench: &Bench| Vec::from_iter(bench.lab().agents().map(|it| (it.entity, it.table.fingerprint())));
    let mut before = agents(&bench);
    scene.agents.reverse();
    before.reverse();
    bench.finish(Request::Edit(Box::new(scene)));
    assert_eq!(agents(&bench), before);
}

#[test]
fn closing_a_scene_despawns_its_agents_and_their_tables() {
    let mut bench = Bench::new(&scene("pong", &[]));
    bench.finish(Request::Edit(Box::new(scene("pong", &[("alpha", "0.5")]))));
    bench.finish(Request::Reset);
    let closed = bench.lab().entity;
    bench.finish(Request::Close { then: "gridworld".to_owned() });

    let agents = bench.lab().agents().len();
    let world = bench.0.world_mut();
    assert!(world.get_entity(closed).is_err());
    assert_eq!((world.query::<&Run>().iter(world).count(), world.resource::<QTables>().len()), (agents, agents));
}

#[test]
fn only_an_edit_or_a_switch_marks_the_experiment_as_changed() {
    let mut bench = Bench::new(&scene("gridworld", &[]));
    let entity = bench.lab().entity;
    let mut changes = |request: Request| {
        let before = bench.lab().revision();
        bench.finish(request);
        bench.lab().revision() != before
    };
    assert!(!changes(Request::Batch) && !changes(Request::Reset));
    assert!(!changes(Request::Stored(entity, Box::new(scene("gridworld", &[("gamma", "0.5")])))));
    assert!(changes(Request::Edit(Box::new(scene("gridworld", &[("gamma", "0.5")])))));
    assert!(changes(Request::Switch("cliff".to_owned())) && changes(Request::Switch("gridworld".to_owned())));
    let before = bench.lab().revision();
    bench.0.world_mut().trigger(markov_lab::sim::LessonProgress { scene: entity, taken: Some(0), next: 1 });
    assert_eq!((bench.lab().steps_taken(), bench.lab().revision()), (1, before));
}
